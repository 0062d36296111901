"""The recent commits of a repository."""

import pytest

from ctxe_index.base.errors import Cancellation
from ctxe_index.indexing import history
from ctxe_index.tree.history import MAX_FILES
from tests.support import commit, git, indexed, open_index


def listed(root):
    with indexed(root) as view:
        return [(each.subject, *each.files) for each in history.recent_commits(view)]


@pytest.fixture
def repository(root):
    git(root, "init", "-q")
    commit(root, "Start", {"src/a.py": "", "src/é b.py": "", "README": ""})
    commit(root, "Fix the café", {"src/a.py": "1", "src/é b.py": "1"})
    commit(root, "M", {"README": "1"})
    return root


def test_commits_come_newest_first_with_their_files(repository):
    assert listed(repository) == [("M", "README"), ("Fix the café", "src/a.py", "src/é b.py")]


def test_a_root_below_the_top_gets_its_own_commits_and_paths(repository):
    assert listed(repository / "src") == [("Fix the café", "a.py", "é b.py")]


def test_a_sweep_is_left_out_but_its_moves_are_followed(repository):
    git(repository, "mv", "src", "lib")
    commit(repository, "Sweep", {f"{n}.txt": "" for n in range(MAX_FILES)} | {"lib/a.py": "edited"})
    assert listed(repository) == [("M", "README"), ("Fix the café", "lib/a.py", "lib/é b.py")]


def test_there_is_none_without_a_repository_or_a_commit(root):
    assert listed(root) == []
    git(root, "init", "-q")
    assert listed(root) == []


def test_a_shallow_clone_has_what_it_holds(repository, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=1", repository.as_uri(), "clone")
    with open_index(tmp_path / "clone", tmp_path / "cache") as index, index.view(Cancellation()) as view:
        assert not history.recent_commits(view)
        git(tmp_path / "clone", "fetch", "-q", "--unshallow")
        assert len(history.recent_commits(view)) == 2


def test_git_lists_them_once_for_a_head_even_across_processes(repository, tmp_path, monkeypatch):
    reads, read = [], history.read_commits
    monkeypatch.setattr(history, "read_commits", lambda *arguments: reads.append(1) or read(*arguments))

    def subjects():
        with open_index(repository, tmp_path / "cache") as index, index.view(Cancellation()) as view:
            return [each.subject for each in history.recent_commits(view)]

    assert subjects() == subjects() and len(reads) == 1
    commit(repository, "More", {"README": "2"})
    assert subjects()[0] == "More"
    next((tmp_path / "cache").glob("*.history")).write_text("[1")
    assert subjects()[0] == "More"
