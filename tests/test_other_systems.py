"""The parts of macOS's and Windows's behaviour that can be shown on any system."""

import os
import sys
import time
import unicodedata
from types import SimpleNamespace

import pytest

from ctxe_index.base.errors import Cancellation
from ctxe_index.base.stamps import UNSETTLED, settled_stamp
from ctxe_index.tree import watcher
from ctxe_server.conversations.places import claude_slugs, dsh_slug
from ctxe_server.inputs.paths import PLACE, parse_path, relative_to
from tests.support import open_index, write_tree


@pytest.mark.parametrize(
    ("spelled", "path"),
    [
        ("file:///c%3A/My%20Code/a.py", "c:/My Code/a.py"),
        ("file:///C:/caf%C3%A9/a.py", "c:/café/a.py"),
        ("file://server/share/a.py", "//server/share/a.py"),
        (r"C:\code\a.py", "C:/code/a.py"),
        (r"\\server\share\a.py", "//server/share/a.py"),
    ],
)
def test_drives_and_shares(spelled, path):
    assert parse_path(spelled, "path").as_posix() == path


def test_a_drive_letter_is_no_line_number():
    assert PLACE.fullmatch(r"C:\code\a.py:40:7").groups() == (r"C:\code\a.py", "40")
    assert PLACE.fullmatch(r"C:\40") is None


def test_agents_folders_for_a_path_with_a_drive():
    assert claude_slugs(r"C:\code\my.app") == ["C--code-my-app"]
    assert dsh_slug(r"C:\code\my.app") == "C-code-my.app"


def test_a_disk_that_ignores_case_and_accents_gives_the_listed_spelling(root, monkeypatch):
    stored = unicodedata.normalize("NFD", "Docs/Café.md")
    write_tree(root, {"Shop/Cart.py": "", stored: ""})

    def folded(path):
        return unicodedata.normalize("NFD", str(path)).casefold()

    present = set(map(folded, root.rglob("*")))
    monkeypatch.setattr(os.path, "lexists", lambda path: folded(path) in present)
    assert relative_to(root / "shop/CART.py", root) == "Shop/Cart.py"
    assert relative_to(root / unicodedata.normalize("NFC", "docs/café.md"), root) == stored


@pytest.mark.skipif(sys.platform != "linux", reason="needs a disk that tells letter case apart")
def test_a_disk_that_minds_case_keeps_what_was_typed(root):
    write_tree(root, {"A.PY": "", "b.py": "", "B.PY": ""})
    assert [relative_to(root / name, root) for name in ("a.py", "b.py", "B.PY")] == ["a.py", "b.py", "B.PY"]


def test_a_disk_with_whole_seconds_is_trusted_only_after_two():
    def stamp(age, fraction):
        written = (time.time_ns() // 10**9 - age) * 10**9 + fraction
        return settled_stamp(SimpleNamespace(st_size=1, st_mtime_ns=written, st_ctime_ns=written, st_ino=1))

    assert stamp(age=0, fraction=0).endswith(UNSETTLED)
    assert not stamp(age=3, fraction=0).endswith(UNSETTLED)
    assert not stamp(age=1, fraction=1).endswith(UNSETTLED)


@pytest.mark.parametrize("system", ["darwin", "win32"])
def test_a_server_with_no_watcher_is_fresh(root, home, monkeypatch, system):
    monkeypatch.setattr(watcher, "sys", SimpleNamespace(platform=system))
    write_tree(root, {"a.py": "def old(): ...\n"})

    def names(view):
        return [symbol.name for file in view.files() for symbol in view.symbols_in(file)]

    with open_index(root, home, watch=True) as index:
        assert index.query(names, Cancellation()) == ["old"]
        write_tree(root, {"a.py": "def new(): ...\n", "deep/b.py": "def added(): ...\n"})
        assert sorted(index.query(names, Cancellation())) == ["added", "new"]
        assert not index.watcher.watching
