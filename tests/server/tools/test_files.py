import os

import pytest

from ctxe_index.base.errors import InputError
from ctxe_server.calls import paging
from tests.support import write_tree

FILES = ["Notes.txt", "a.py", "old notes/b.py", "pages/[id]/view.ts", "pages/i/view.ts"]


@pytest.fixture(autouse=True)
def tree(root):
    write_tree(root, dict.fromkeys(FILES, "x"))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (None, FILES),
        ("NOTES", ["Notes.txt", "old notes/b.py"]),
        ("*.py", ["a.py", "old notes/b.py"]),
        ("**/*.{txt,py}", FILES[:3]),
        ("*/*.ts", []),
        ("pages/**", FILES[3:]),
        ("pages/[id]/view.ts", ["pages/[id]/view.ts"]),
        ("pages/[ij]/view.ts", ["pages/i/view.ts"]),
    ],
)
def test_patterns(tools, pattern, expected):
    assert [entry["file"] for entry in tools("project_files", pattern=pattern)["files"]] == expected


def test_text_names_each_folder_once_and_sizes_are_current(tools, root):
    assert tools("project_files", limit=3)["text"].startswith('5 files\nNotes.txt a.py\n"old notes/" b.py\n2 more: ')
    (root / "Notes.txt").write_text("longer")
    assert tools("project_files")["files"][0] == {"file": "Notes.txt", "size": 6}


@pytest.mark.parametrize(("pattern", "message"), [("*" * 2000, "at most 1024"), ("*" + "{a,b}" * 20, "at most 64")])
def test_a_glob_past_a_limit_is_refused(tools, pattern, message):
    with pytest.raises(InputError, match=message):
        tools("project_files", pattern=pattern)


def test_old_spill_files_are_removed(tools):
    old, recent = (tools("project_files", limit=limit)["spillPath"] for limit in (1, 2))
    os.utime(old, (0, os.path.getmtime(old) - paging.KEEP_SECONDS - 1))
    tools("project_files", limit=3)
    assert (os.path.exists(old), os.path.exists(recent)) == (False, True)
