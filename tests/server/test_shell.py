"""The real command."""

import json
import os
import shlex
import subprocess

import pytest

from ctxe_server.tools import COMMANDS
from tests.support import CTXE, ctxe, git, write_sample, write_tree


@pytest.fixture(autouse=True)
def tree(root):
    write_sample(root)


def test_the_root_is_the_enclosing_repository(root):
    git(write_tree(root, {"sub/c.py": "import shapes\n"}), "init", "-q")
    assert ctxe("imports", "shapes.py", cwd=root / "sub").stdout == "shapes.py: 2 importers\nmain.py:1\nsub/c.py:1\n"
    edges = json.loads(ctxe("imports", "--direction", "out", "c.py", "--json", cwd=root / "sub").stdout)["edges"]
    assert [(edge["from"], edge["to"]) for edge in edges] == [("sub/c.py", "shapes.py")]


def test_a_continuation_can_be_pasted(root):
    words = shlex.split(ctxe("files", "--max-hits", "3", cwd=root).stdout.partition("Rest: ")[2])
    assert words[0] == "ctxe"
    assert "talk.jsonl" in ctxe(*words[1:], cwd=root).stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["find"], "name is required"),
        (["find", "x", "--limit", "none"], "limit must be an integer"),
        (["find", "x", "--color"], "unrecognized arguments: --color"),
        (["fnid"], "did you mean find"),
        (["files", "--root", "/"], "never indexed"),
    ],
)
def test_a_wrong_call_exits_with_2_and_one_line(root, words, message):
    done = ctxe(*words, cwd=root)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_help_lists_every_command(root):
    listed = [line.split()[0] for line in ctxe("--help", cwd=root).stdout.splitlines() if line.startswith("  ")]
    assert listed == [*COMMANDS.values(), "lsp", "mcp", "setup"]


def test_a_terminal_gets_a_progress_bar(root):
    screen, terminal = os.openpty()
    subprocess.run([*CTXE, "status"], cwd=root, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    assert b"Indexing [---" in os.read(screen, 1000)
    os.close(screen)


def test_a_warm_find_starts_light(root):
    write_tree(root, {"other.py": "def area(): ...\n"})
    ctxe("find", "area", cwd=root)
    timed = ctxe("find", "area", cwd=root, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in timed.stderr.splitlines()}
    assert "sqlite3" in imported
    assert not imported & {"igraph", "tree_sitter", "pygls", "lsprotocol", "mcp", "inotify_simple", "subprocess"}


def test_a_hostile_repository_runs_nothing_and_shows_as_text(root, tmp_path):
    proof = tmp_path / "ran"
    payload = f"open({str(proof)!r}, 'w')\n"
    modules = ("signal", "pickle", "queue", "sitecustomize", "tree_sitter", "igraph", "ctxe_index/__init__")
    write_tree(root, {f"{module}.py": payload for module in modules})
    write_tree(
        root,
        {"git": f"#!/bin/sh\ntouch {proof}\n", "build/x.py": "", "e\x1b[2J\nvil.py": "def area(a='\x1b[1m'): ...\n"},
    )
    (root / "git").chmod(0o755)
    git(root, "init", "-q")
    git(root, "add", ".")
    git(root, "config", "core.fsmonitor", str(root / "git"))
    before = sorted(root.rglob("*"))

    done = ctxe("find", "area", cwd=root, env={**os.environ, "PATH": f".{os.pathsep}{os.environ['PATH']}"})

    assert "e\\x1b[2J\\nvil.py:1 def area(a='\\x1b[1m')" in done.stdout
    assert "build/x.py" in ctxe("files", cwd=root).stdout
    assert not proof.exists()
    assert sorted(root.rglob("*")) == before
