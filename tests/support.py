"""What tests of the index and the tools share."""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from textwrap import dedent

import pytest

from ctxe_index.base.errors import Cancellation
from ctxe_index.indexing.buffers import Buffers
from ctxe_index.indexing.index import Index
from ctxe_index.model.options import IndexOptions
from ctxe_index.workers.pool import WorkerPool
from ctxe_server.calls.roots import Caller
from ctxe_server.calls.runner import run_tool
from ctxe_server.calls.workspace import Workspace
from ctxe_server.inputs.settings import client_layer
from ctxe_server.tools import CATALOG

CTXE = [sys.executable, "-P", "-m", "ctxe_server"]
SHARED = Path(__file__).resolve().parents[2] / "shared"
# One pool for the whole run: starting workers for each test would take most of the time.
WORKERS = WorkerPool()


def write_tree(root, files):
    """Write {path: text or bytes}. Text is dedented, and loses a first newline."""
    for path, content in files.items():
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else dedent(content).removeprefix("\n").encode())
    return root


def open_index(root, cache, *, watch=False, buffers=None, **options):
    return closing(Index(str(root), IndexOptions(str(cache), **options), WORKERS, buffers or Buffers(), watch=watch))


@contextmanager
def indexed(root, **options):
    """A view of a fresh index of the folder."""
    with (
        tempfile.TemporaryDirectory() as cache,
        open_index(root, cache, **options) as index,
        index.view(Cancellation()) as view,
    ):
        yield view


class Tools:
    """The tools on a server's workspace, in this process: `tools("project_files", limit=3)`."""

    def __init__(self, *folders, shell=False, **settings):
        self.workspace = Workspace(folders, client_layer(settings), watch=not shell, workers=WORKERS)
        self.caller = Caller(Path.cwd() if shell else None)

    def __call__(self, tool, /, **arguments):
        return run_tool(CATALOG, self.workspace, tool, arguments, caller=self.caller)

    def close(self):
        self.workspace.workers = WorkerPool()
        self.workspace.close()


def ctxe(*words, cwd, **options):
    """Run the real command."""
    return subprocess.run([*CTXE, *map(str, words)], cwd=cwd, capture_output=True, encoding="utf-8", **options)


def ctxe_in_sandbox(*words, cwd, read_only):
    """What the real command prints while one folder is mounted read-only, as in Codex's sandbox."""
    mounted = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mounted, read_only]
    if not shutil.which("unshare") or subprocess.run([*command, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    done = subprocess.run([*command, *CTXE, *words], cwd=cwd, capture_output=True, encoding="utf-8", check=True)
    return done.stdout + done.stderr


def git(root, *words):
    settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false", "gc.auto=0"]
    options = [word for setting in settings for word in ("-c", setting)]
    return subprocess.run(["git", *options, *words], cwd=root, check=True, capture_output=True, text=True).stdout


def commit(root, subject, files):
    write_tree(root, files)
    git(root, "add", "-A")
    git(root, "commit", "-qm", subject)


def write_sample(root):
    """A project on which each call of `EVERY_TOOL` has something to say."""
    said = {"uuid": "1", "sessionId": "s", "type": "user", "message": {"role": "user", "content": "hello"}}
    files = {
        "shapes.py": "class Square:\n    def area(self):\n        return 4\n",
        "main.py": "from shapes import Square\n\nprint(Square().area())\n",
        "data.json": '{"sides": [1, 2]}',
        "talk.jsonl": json.dumps(said) + "\n",
    }
    git(root, "init", "-q")
    return write_tree(root, files)


EVERY_TOOL = {
    "project_index_status": {},
    "project_files": {},
    "project_symbols_find": {"name": "area"},
    "project_imports": {"file": "shapes.py"},
    "project_read": {"symbol": "Square.area"},
    "project_slice_read": {"path": "main.py"},
    "project_json_read": {"path": "data.json"},
    "project_references": {"symbol": "Square"},
    "project_search": {"pattern": "area"},
    "project_map": {"query": "area of a square"},
    "project_diff": {},
    "project_rename": {"symbol": "Square", "to": "Box"},
    "project_cost_probe": {"symbol": "Square"},
    "project_savings": {},
    "context_report": {"log": "talk.jsonl"},
}


def steady(result):
    """A result without the fields that follow the clock."""
    return {key: value for key, value in result.items() if key not in ("verifiedAt", "staleMs")}
