"""What the tests with real clients share."""

import os
import re
import shutil
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from tests.support import write_tree

SHOP = {
    "pyproject.toml": "",
    "cart.py": '''
        class Cart:
            def total(self):
                """The sum to pay."""
                return 0


        class GiftCart(Cart):
            def total(self):
                return 1
    ''',
    # The emoji sets the three units of a column apart.
    "till.py": """
        from cart import Cart


        def pay():
            return "🛒", Cart().total()
    """,
    "prices.json": '{"tea": 3, "cake": [4, 5]}',
}


def write_shop(root):
    return write_tree(root, SHOP)


def missing(what):
    """Skip, unless the client is required, as it is in CI."""
    end = pytest.fail if os.environ.get("CTXE_REQUIRE_CLIENTS") else pytest.skip
    end(f"{what} is not installed; .ci/install-clients installs it")


def program(name, version_pattern, description):
    """The path of a client whose `--version` matches."""
    found = shutil.which(name)
    version = subprocess.run([found, "--version"], capture_output=True, text=True).stdout if found else ""
    return found if re.match(version_pattern, version) else missing(description)


def left_after_killing(client):
    """Kill a client, and return what is left of the processes below it after at most five seconds."""
    ours = psutil.Process(client.pid).children(recursive=True)
    assert ours
    client.kill()
    client.wait()
    deadline = time.monotonic() + 5
    while (left := list(filter(_is_alive, ours))) and time.monotonic() < deadline:
        time.sleep(0.05)
    for process in left:
        process.kill()
    return left


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
