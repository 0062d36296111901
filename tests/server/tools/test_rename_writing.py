"""A rename changes all files or none, and no byte but the name's."""

import errno
import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.base.errors import InputError
from ctxe_index.indexing import rewriting
from tests.support import ctxe, write_tree

POSIX = pytest.mark.skipif(os.name == "nt", reason="needs modes, links and signals")
FILES = {"a.py": "def old(): ...\n", **{f"{name}.py": "from a import old\n" for name in "bc"}}
BEFORE = {path: text.encode() for path, text in FILES.items()}
AFTER = {path: data.replace(b"old", b"fresh") for path, data in BEFORE.items()}


def contents(root):
    return {file.name: file.read_bytes() for file in root.iterdir()}


def rename(tools, old="old", new="fresh"):
    return tools("project_rename", symbol=old, to=new, write=True)


NAMES = st.sampled_from(["x", "größe", "名前", "𝒳_1", "a_rather_long_name"])
FILLER = st.text("aé中😀\u2028\f \t", max_size=4)
ENDS = st.sampled_from(["\n", "\r\n", "\r"])
ENCODINGS = st.sampled_from([("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")])


@settings(max_examples=25)
@given(st.lists(NAMES, min_size=2, max_size=2, unique=True), st.data())
def test_a_rename_and_its_reverse_give_the_same_bytes(tools, root, names, data):
    old, new = names
    rows = {
        "a.ts": ["export const {0} = '{1}';", "const o = {{ k: '{1}', {2} }}, p = ['{1}', {0}, {0}];"],
        "b.ts": ["import {{ {0} }} from './a';", "f('{1}', {0}, '{1}', {0});"],
    }
    forms = {
        path: (data.draw(ENCODINGS), [(data.draw(FILLER), data.draw(ENDS)) for _ in own]) for path, own in rows.items()
    }

    def stored(name, shorthand):
        return {
            path: (
                mark
                + "".join(
                    row.format(name, text, shorthand) + end for row, (text, end) in zip(rows[path], own, strict=True)
                )
            ).encode(codec)
            for path, ((mark, codec), own) in forms.items()
        }

    write_tree(root, stored(old, old))
    tools("project_rename", file="a.ts", line=1, to=new, write=True)
    assert contents(root) == stored(new, f"{old}: {new}")
    tools("project_rename", file="a.ts", line=1, to=old, write=True)
    assert contents(root) == stored(old, old)


def test_other_encodings_and_stray_bytes_stay(tools, root):
    files = {
        "a.py": b"# coding: latin-1\nx = '\xe9'; old = 1",
        "b.py": b"from a import old\nprint('\xff\xf0\x9f', 'bold', old)\r\n",
        "c.py": b"\xef\xbb\xbf# coding: utf-8\nfrom a import old\n",
    }
    write_tree(root, files)
    with pytest.raises(InputError, match=r"encoding of a\.py lacks"):
        rename(tools, new="名前")
    rename(tools)
    assert contents(root) == {path: data.replace(b" old", b" fresh") for path, data in files.items()}


def test_a_notebook_stays_json(tools, root):
    cell = {"cell_type": "code", "source": ["from a import n\n", 'print("\\"é\\n", n)\n'], "outputs": []}
    write_tree(root, {"a.py": "n = 1\n", "b.ipynb": json.dumps({"cells": [cell]}, indent=1)})
    rename(tools, "n", "count")
    source = json.loads((root / "b.ipynb").read_text())["cells"][0]["source"]
    assert source == ["from a import count\n", 'print("\\"é\\n", count)\n']


@POSIX
def test_modes_and_links_stay(tools, root, tmp_path):
    write_tree(root, FILES)
    (root / "a.py").chmod(0o751)
    os.link(root / "b.py", tmp_path / "hard.py")
    (root / "soft.py").symlink_to("c.py")
    rename(tools)
    assert contents(root) == AFTER | {"soft.py": AFTER["c.py"]}
    assert (root / "a.py").stat().st_mode & 0o777 == 0o751 and (root / "soft.py").is_symlink()
    assert (root / "b.py").samefile(tmp_path / "hard.py")


def test_a_read_only_file_leaves_every_file_as_it_was(tools, root):
    write_tree(root, FILES)
    (root / "c.py").chmod(0o444)
    with pytest.raises(InputError, match=r"c\.py is read-only"):
        rename(tools)
    assert contents(root) == BEFORE


@pytest.mark.parametrize(("step", "count"), [("fsync", 1), ("fsync", 6), ("replace", 3), ("replace", 5)])
def test_a_full_disk_leaves_every_file_as_it_was(tools, root, monkeypatch, step, count):
    write_tree(root, FILES)
    tools("project_files")
    real, calls = getattr(os, step), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == count:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(*arguments)

    def rewrite(*arguments, inner=rewriting.rewrite):
        with monkeypatch.context() as patch:
            patch.setattr(os, step, failing)
            inner(*arguments)

    monkeypatch.setattr(rewriting, "rewrite", rewrite)
    with pytest.raises(InputError, match=r"No space left on device\), so no file was changed"):
        rename(tools)
    assert contents(root) == BEFORE
    assert rename(tools)["written"] and contents(root) == AFTER


@pytest.mark.parametrize("step", ["rewrites_of", "rewrite", "_put"])
def test_a_file_that_changed_since_it_was_read_stops_everything(tools, root, monkeypatch, step):
    write_tree(root, FILES)
    real, other = getattr(rewriting, step), {"c.py": b"# mine\nfrom a import old\n"}
    monkeypatch.setattr(rewriting, step, lambda *arguments: write_tree(root, other) and real(*arguments))
    with pytest.raises(InputError, match=r"c\.py changed after it was read"):
        rename(tools)
    assert contents(root) == BEFORE | other


def test_unsaved_text_is_never_written_over(tools, root):
    write_tree(root, FILES)
    tools.workspace.buffers.change(str(root / "b.py"), "\nfrom a import old\n")
    with pytest.raises(InputError, match=r"b\.py has unsaved text"):
        rename(tools)
    assert contents(root) == BEFORE


KILLED = """
import os, signal, sys
from ctxe_index.indexing import rewriting
from ctxe_server.cli import main

step, calls = getattr(rewriting, sys.argv[1]), []

def dying(*arguments):
    if calls:
        os.kill(os.getpid(), signal.SIGKILL)
    calls.append(step(*arguments))

setattr(rewriting, sys.argv[1], dying)
main(["rename", "old", "fresh", "--write"])
"""


def kill_in(step, root):
    write_tree(root, FILES)
    assert subprocess.run([sys.executable, "-P", "-c", KILLED, step], cwd=root).returncode == -9


@POSIX
@pytest.mark.parametrize(("way", "expected"), [("finish", AFTER), ("undo", BEFORE)])
def test_after_a_kill_the_next_run_says_how_to_finish_or_undo(tools, root, way, expected):
    kill_in("_put", root)
    assert contents(root).items() >= (BEFORE | {"a.py": AFTER["a.py"]}).items()
    refused = ctxe("rename", "old", "fresh", cwd=root)
    assert refused.returncode == 2 and "ctxe rename --recover finish, or --recover undo" in refused.stderr
    assert "a rename has not finished" in tools("project_files")["text"]
    assert "not finished" not in tools("project_rename", recover=way)["text"]
    assert contents(root) == expected
    assert tools("project_rename", recover=way)["text"] == "No rename is unfinished."


@POSIX
def test_recovery_spares_what_was_edited_since(tools, root):
    kill_in("_put", root)
    write_tree(root, {"a.py": "mine\n"})
    assert "left as they are: a.py" in tools("project_rename", recover="undo")["text"]
    assert contents(root) == BEFORE | {"a.py": b"mine\n"}


@POSIX
def test_a_kill_before_any_file_is_replaced_leaves_only_drafts_to_clear(tools, root):
    kill_in("_stage", root)
    assert "none was changed" in tools("project_rename", recover="finish")["text"]
    assert contents(root) == BEFORE
