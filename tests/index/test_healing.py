"""What one check of the tree does, and leaves alone."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from ctxe_index.base import stamps
from ctxe_index.base.errors import Cancellation
from ctxe_index.indexing import refresh
from ctxe_index.indexing.barrier import PLAIN, Barrier
from ctxe_index.indexing.scan import scan_file
from ctxe_index.queries.health import health_of
from tests.index.faults import scan_or_die
from tests.support import git, open_index, write_tree


def ask(index, answer, barrier=PLAIN):
    return index.query(answer, Cancellation(), barrier)


def names(view):
    return sorted(symbol.name for _, symbol in view.symbols_matching("", whole=False))


def last_heal(view):
    return view.store.history(1)[0]


@pytest.fixture(params=[True, False], ids=["watching", "sweeping"])
def index(request, root, home):
    write_tree(root, {"a.py": "def one(): ...\n", "pkg/b.py": "def two(): ...\n"})
    with open_index(root, home / "index", watch=request.param) as index:
        assert ask(index, names) == ["one", "two"]
        yield index


def test_a_rewrite_of_the_same_size_and_time_is_seen(index, root):
    before = (root / "a.py").stat()
    (root / "a.py").write_text("def uno(): ...\n")
    os.utime(root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))

    assert ask(index, names) == ["two", "uno"]
    assert ask(index, last_heal)[2:6] == (0, 1, 0, 15)


def test_a_file_written_in_the_tick_of_its_scan_is_read_again(root):
    status = write_tree(root, {"a.py": ""}).joinpath("a.py").stat()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "time_ns", lambda: status.st_ctime_ns + 1000)
        assert stamps.settled_stamp(status) != stamps.stamp_of(status)
        patch.setattr(time, "time_ns", lambda: status.st_ctime_ns + 10**10)
        assert stamps.settled_stamp(status) == stamps.stamp_of(status)


def test_a_check_that_finds_nothing_writes_only_its_time(index, home):
    time.sleep(2 * stamps.FINE_TICK_NS / 1e9)
    ask(index, names, Barrier(reconcile=True))
    [file] = home.rglob("*.sqlite")
    stored, verified = file.read_bytes(), index.verified_at

    for barrier in (PLAIN, Barrier(sweep=True), Barrier(reconcile=True)):
        ask(index, names, barrier)

    assert file.read_bytes() == stored
    assert index.verified_at > verified


def test_a_touched_file_is_not_parsed_again(index, root):
    os.utime(root / "a.py", (1, 1))
    assert len(ask(index, lambda view: view.store.history(10))) == 1


def test_a_replaced_root_is_followed(index, root, tmp_path):
    root.rename(tmp_path / "old")
    write_tree(root, {"pkg/b.py": "def three(): ...\n"})
    assert ask(index, names) == ["three"]
    write_tree(root, {"pkg/c.py": "def four(): ...\n"})
    assert ask(index, names) == ["four", "three"]


def test_more_changes_than_the_watcher_can_queue(index, root):
    for number in range(20_000):
        os.utime(root / ("a.py" if number % 2 else "pkg"))
    write_tree(root, {"pkg/b.py": "def last(): ...\n"})
    assert ask(index, names) == ["last", "one"]


def test_an_exhausted_watch_limit_falls_back_to_sweeps(root, home, monkeypatch):
    inotify = pytest.importorskip("inotify_simple")

    def exhausted(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(inotify.INotify, "add_watch", exhausted)
    with open_index(root, home / "index", watch=True) as index:
        ask(index, names)
        write_tree(root, {"a.py": "def one(): ...\n"})
        assert ask(index, names) == ["one"]
        assert not index.watcher.watching


def test_a_failed_read_stays_pending_until_it_works(index, root, monkeypatch):
    def denied(file):
        if file.endswith("a.py"):
            raise PermissionError(13, "Permission denied")
        return open(file, "rb")

    write_tree(root, {"a.py": "def changed(): ...\n"})
    with monkeypatch.context() as patch:
        patch.setattr("ctxe_index.indexing.scan.open_regular", denied)
        assert ask(index, health_of).pending == {"a.py": "Permission denied"}
        assert ask(index, names) == ["two"]
    assert ask(index, names) == ["changed", "two"]
    assert ask(index, health_of).pending == {}


def test_binary_huge_and_minified_files_cost_only_themselves(root, home):
    files = {
        "binary.py": b"\x7fELF\0\0\0\0def x(): ...",
        "huge.py": "x = 1\n" * 2000,
        "bundle.js": "function a(){b();}" * 200,
        "mail.js": f"const BODY = '{'<td style=a:b;>' * 400}';\n",
        "data.py": f"def kept(): ...\nBLOB = '{'x' * 5000}'\n",
    }
    with open_index(write_tree(root, files), home / "index", max_scan_bytes=10_000) as index:
        assert ask(index, names) == ["BLOB", "BODY", "kept"]
        reasons = {path: reason.partition(":")[0] for path, reason in ask(index, health_of).unparsed.items()}
        assert reasons == {"binary.py": "binary", "bundle.js": "minified", "huge.py": "too large"}


def test_a_file_that_kills_or_stalls_its_worker_is_skipped_for_a_while(index, root, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    index.workers.close()
    monkeypatch.setattr(refresh, "scan_file", scan_or_die)
    monkeypatch.setattr(refresh, "PARSE_SECONDS", 0.5)
    write_tree(root, {"c.py": "crash = 1\n", "d.py": "stall = 1\n", **{f"e{n}.py": "" for n in range(30)}})
    write_tree(root, {"e0.py": "# wait\n"})

    failed = ask(index, health_of).failed
    assert failed == {"c.py": "the parser failed: crashed its worker", "d.py": "the parser failed: took over 0.5 s"}
    assert ask(index, health_of).languages == {"python": 34}
    assert len(ask(index, lambda view: view.store.history(10))) == 2
    write_tree(root, {"c.py": "mended = 1\n"})
    assert ask(index, names) == ["mended", "one", "two"]

    monkeypatch.setattr(refresh, "scan_file", scan_file)
    later = time.time() + refresh.FIRST_RETRY_SECONDS
    monkeypatch.setattr("time.time", lambda: later)
    assert ask(index, names) == ["mended", "one", "stall", "two"]


def test_workers_that_cannot_start_blame_no_file(index, root, monkeypatch):
    write_tree(root, {"c.py": "three = 3\n"})
    index.workers.close()
    with monkeypatch.context() as patch, pytest.raises(ChildProcessError, match="do not start"):
        patch.setattr("sys.executable", shutil.which("false"))
        ask(index, names)
    assert ask(index, names) == ["one", "three", "two"]


def test_a_fault_in_import_rules_costs_one_import_and_is_reported(index, root, monkeypatch):
    monkeypatch.setattr("ctxe_index.languages.python.link", lambda *_: {}["unforeseen"])
    write_tree(root, {"c.py": "import a\nthree = 3\n"})
    assert ask(index, names) == ["one", "three", "two"]
    assert ask(index, health_of).errors == ["c.py: the import of a could not be followed (KeyError('unforeseen'))"]


def test_a_file_rewritten_during_a_query_gives_matching_text_and_facts(index, root):
    def racing(view):
        text = (root / "a.py").read_text()
        (root / "a.py").write_text("\n" + text)
        [symbol] = view.symbols_in("a.py")
        return view.source("a.py").lines[symbol.line - 1]

    assert ask(index, racing) == "def one(): ..."


def test_a_new_worktree_parses_only_what_differs(root, home, tmp_path):
    write_tree(root, {"a.py": "import b\ndef one(): ...\n", "b.py": "def two(): ...\n"})
    git(root, "init", "-q")
    git(root, "add", ".")
    git(root, "commit", "-qm", "start")
    other = tmp_path.resolve() / "other"
    git(root, "worktree", "add", "-q", str(other))
    write_tree(root, {"b.py": "def sibling(): ...\n", "mine.py": "def private(): ...\n"})

    with open_index(root, home / "index") as first, open_index(other, home / "index") as second:
        assert ask(first, names) == ["one", "private", "sibling"]
        assert ask(second, names) == ["one", "two"]
        assert ask(second, last_heal).scanned_bytes == len("def two(): ...\n")
        assert ask(second, lambda view: view.importers(["b.py"])) == {"a.py"}
        assert ask(first, names) == ["one", "private", "sibling"]


def test_a_check_that_finds_nothing_writes_nothing(root, tmp_path):
    with open_index(write_tree(root, {"a.py": "import b\n"}), tmp_path / "cache") as index:
        time.sleep(0.05)  # Until the file's stamp has settled.
        ask(index, lambda view: None)
        [file] = tmp_path.glob("cache/*.sqlite")
        with closing(sqlite3.connect(file)) as other:
            before = other.execute("PRAGMA data_version").fetchone()
            ask(index, lambda view: None)
            assert other.execute("PRAGMA data_version").fetchone() == before
