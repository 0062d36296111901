import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.server.ledger.support import ledger_in, run_sql, write_format_1, write_ledger, write_shop
from tests.support import Tools, ctxe, ctxe_in_sandbox

CALLER = """
import sys
from pathlib import Path
from ctxe_server.calls.runner import run_tool
from ctxe_server.calls.workspace import Workspace
from ctxe_server.tools import CATALOG

workspace = Workspace([Path(sys.argv[1])])
for start in range(int(sys.argv[2])):
    arguments = {"path": "cart.py", "startBytes": start % 1000, "lengthBytes": 8}
    run_tool(CATALOG, workspace, "project_slice_read", arguments)
    print(flush=True)
workspace.close()
"""


@pytest.fixture(autouse=True)
def shop(root):
    write_shop(root)


def start_caller(root, calls):
    return subprocess.Popen([sys.executable, "-P", "-c", CALLER, root, str(calls)], stdout=subprocess.PIPE)


def call(tools):
    return tools("project_slice_read", path="tiny.py")["text"]


def calls_counted(tools):
    return tools("project_savings")["aggregate"]["calls"]


def set_aside(home):
    return list((home / "data").glob("ledger-damaged-*.sqlite"))


def rows_of_format_1(home):
    counts = "root, tool, calls, failures, repeats, output_tokens, naive_tokens"
    with closing(sqlite3.connect(ledger_in(home))) as db:
        return [
            db.execute(f"SELECT {keys}, {counts} FROM {table} WHERE root LIKE '/old/%'").fetchall()
            for table, keys in (("totals", "period, first_at"), ("recent", "number, at"))
        ]


def format_of(home):
    with closing(sqlite3.connect(ledger_in(home))) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_a_ledger_of_format_1_is_read_unchanged_and_migrated_by_a_write(tools, home):
    write_format_1(home)
    rows, old = rows_of_format_1(home), tools("project_savings")["byRoot"]["/old/shop"]
    assert (old["savedTokens"], old["grepCalls"], old["savedVsGrep"], format_of(home)) == (28_400, 0, 0, 1)
    assert "warning" not in call(tools)
    savings = tools("project_savings")
    assert (savings["aggregate"]["calls"], savings["aggregate"]["grepCalls"]) == (7, 1)
    assert (savings["byRoot"]["/old/shop"], rows_of_format_1(home), format_of(home)) == (old, rows, 2)


def test_a_ledger_of_format_2_is_read_and_continued(tools, home):
    write_ledger(home, 2)
    assert tools("project_savings")["aggregate"]["savedVsGrep"] == 600
    assert "warning" not in call(tools)
    assert calls_counted(tools) == 12


@pytest.mark.parametrize("fatal", ["ALTER TABLE recent", "PRAGMA user_version = 2", "COMMIT"])
def test_a_migration_survives_a_kill(tools, home, root, fatal):
    write_format_1(home)
    rows = rows_of_format_1(home)
    dying = f"""
import os, sqlite3
def connect(*given, real=sqlite3.connect, **named):
    db = real(*given, **named)
    db.set_trace_callback(lambda statement: statement.startswith({fatal!r}) and os._exit(9))
    return db
sqlite3.connect = connect
"""
    assert subprocess.run([sys.executable, "-P", "-c", dying + CALLER, root, "1"]).returncode == 9
    assert (rows_of_format_1(home), format_of(home)) == (rows, 1)
    assert "warning" not in call(tools)
    assert (calls_counted(tools), rows_of_format_1(home), set_aside(home)) == (7, rows, [])


def test_an_older_server_keeps_what_it_wrote_and_learns_of_the_migration(tools, home):
    """Release 0.1 keeps one connection, and reads the version in each transaction before it writes."""
    with closing(sqlite3.connect(write_format_1(home), isolation_level=None)) as older:
        older.execute("INSERT INTO totals VALUES (0, '/old/shop', 'project_read', 0, 1, 0, 0, 10, 100)")
        assert "warning" not in call(tools)
        older.execute("BEGIN IMMEDIATE")
        assert older.execute("PRAGMA user_version").fetchone() == (2,)
    assert (calls_counted(tools), set_aside(home)) == (8, [])


def test_eight_processes_migrate_once(tools, root, home):
    write_format_1(home)
    for caller in [start_caller(root, 5) for _ in range(8)]:
        caller.communicate()
    assert (calls_counted(tools), set_aside(home)) == (46, [])


@pytest.mark.parametrize("server_is_running", [False, True])
def test_in_a_sandbox_the_shell_is_quiet_and_reads_the_ledger(root, home, tools, server_is_running):
    write_format_1(home)
    if server_is_running:
        call(tools)
    assert "warning" not in ctxe_in_sandbox("slice", "tiny.py", cwd=root, read_only=home)
    savings = json.loads(ctxe_in_sandbox("savings", "--json", cwd=root, read_only=home))
    assert (savings["aggregate"]["calls"], savings["problems"]) == (6 + server_is_running, [])


def test_eight_processes_all_count(tools, root):
    for caller in [start_caller(root, 500) for _ in range(8)]:
        caller.communicate()
    assert calls_counted(tools) == 4000


def test_an_answered_call_survives_a_kill(tools, root):
    caller = start_caller(root, 10**9)
    answered = sum(len(caller.stdout.readline()) > 0 for _ in range(50))
    caller.kill()
    answered += len(caller.stdout.readlines())
    caller.wait()
    assert answered <= calls_counted(tools) <= answered + 1
    assert tools("project_savings")["problems"] == []


def test_a_lock_is_reported_once_and_loses_no_call(tools, home):
    clean = call(tools)
    with closing(sqlite3.connect(ledger_in(home))) as other:
        other.execute("BEGIN EXCLUSIVE")
        first, second = call(tools), call(tools)
        assert first.startswith(f"{clean}\nwarning: the savings ledger {ledger_in(home)} is locked")
        assert second == clean
        assert "waiting to be written: 2" in tools("project_savings")["text"]
    assert calls_counted(tools) == 3
    assert tools("project_savings")["problems"] == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_is_reported_and_fails_no_call(root, home, tools):
    import resource

    write_format_1(home)
    ended = ctxe("slice", "tiny.py", cwd=root, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    assert (ended.returncode, "def tax" in ended.stdout) == (0, True)
    assert "this call is not counted" in ended.stdout
    assert (calls_counted(tools), set_aside(home)) == (6, [])


def test_a_data_folder_that_cannot_be_made_is_reported(tools, home):
    (home / "data").write_text("a file")
    assert "cannot be used" in call(tools)
    assert "cannot be used" in tools("project_savings")["problems"][0]


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"not a database" * 100),
        lambda file: file.write_bytes(file.read_bytes()[:5000]),
        lambda file: file.write_bytes(file.read_bytes()[:4096] + b"\xff" * 12288),
        lambda file: run_sql(file, "DROP TABLE totals"),
        lambda file: run_sql(file, "PRAGMA user_version = 0"),
    ],
    ids=["overwritten", "cut", "pages", "table", "foreign"],
)
def test_a_damaged_ledger_is_set_aside_whole(tools, home, damage):
    damage(write_format_1(home))
    damaged = ledger_in(home).read_bytes()
    text = call(tools)
    [aside] = set_aside(home)
    assert aside.read_bytes() == damaged
    assert str(aside) in text
    assert str(aside) in tools("project_savings")["text"]
    assert calls_counted(tools) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be moved")
def test_damage_under_a_running_server_is_set_aside_each_time(tools, home):
    for garbage in (b"first" * 500, b"second" * 500):
        call(tools)
        ledger_in(home).write_bytes(garbage)
        assert "set aside" in call(tools)
    assert sorted(file.read_bytes()[:5] for file in set_aside(home)) == [b"first", b"secon"]
    assert calls_counted(tools) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be removed")
def test_a_ledger_removed_under_a_running_server_begins_again(tools, home, root):
    call(tools)
    ledger_in(home).unlink()
    call(tools)
    with closing(Tools(root)) as other:
        assert calls_counted(other) == 1


def test_a_newer_ledger_is_left_untouched(tools, home):
    run_sql(write_format_1(home), "PRAGMA user_version = 3")
    before = {file.name: file.read_bytes() for file in (home / "data").iterdir()}
    assert "newer version" in call(tools)
    assert "newer version" in tools("project_savings")["text"]
    tools.close()
    assert {file.name: file.read_bytes() for file in (home / "data").iterdir()} == before
