import pytest

from tests.clients.support import write_shop
from tests.support import git, write_tree


@pytest.fixture
def shop(root):
    """A repository with a subfolder, and a file that is past each agent's output limit."""
    big = "".join(f'line "{number}" of the file\n' for number in range(9000))
    git(write_tree(write_shop(root), {"sub/notes.py": "def note(): ...\n", "big.txt": big}), "init", "-q")
    git(root, "add", ".")
    git(root, "commit", "-m", "first")
    return root
