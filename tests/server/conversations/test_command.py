import gc
import json
import os
import subprocess
import time

import pytest

from ctxe_server.cli import main
from ctxe_server.conversations.places import claude_slugs
from tests.server.conversations.logs import codex, encoded, reply, said, token_count, write_log
from tests.support import CTXE, ctxe


@pytest.fixture
def log(root, user_home, monkeypatch):
    monkeypatch.chdir(root)
    records = codex(*[said("user", "a secret")] * 8, token_count(25_840), cwd=str(root))
    return write_log(user_home / ".codex/sessions/2026/01/02/rollout-a.jsonl", records)


@pytest.fixture
def run(log, capsys):
    def run(line):
        status = main(["context", *(str(log) if word == "LOG" else word for word in line.split())])
        return status, *capsys.readouterr()

    thresholds = gc.get_threshold()
    yield run
    gc.set_threshold(*thresholds)


@pytest.mark.parametrize(
    ("line", "count"),
    [
        *[("", 0), ("--window 3", 0), ("top", 5), ("--top", 5), ("top LOG", 5), ("LOG top --window 7", 5)],
        *[("top 3", 3), ("3", 3), ("--top 3", 3), ("--top=3 LOG", 3), ("LOG 3", 3)],
    ],
)
def test_the_ways_to_ask_for_the_largest(run, line, count):
    status, out, _ = run(line)
    assert (status, out.count("  turn ")) == (0, count)


@pytest.mark.parametrize("line", ["0", "top 0", "--top -1", "--top many", "top 2.5", "--line --json", "missing.jsonl"])
def test_a_usage_error(run, line):
    status, out, err = run(line)
    assert (status, out) == (2, "")
    assert err.startswith("ctxe context: ")


def test_notes_go_to_stderr(run, log):
    assert run("")[2] == f"Latest conversation: {log}\n"
    log.write_bytes(b"a secret\n" + log.read_bytes())
    status, out, err = run("LOG --json")
    assert (status, json.loads(out)["log"]) == (0, str(log))
    assert err.startswith(f"warning: {log}: skipped line 1")


def test_it_writes_nothing_and_prints_no_message(run, root, home):
    assert "secret" not in "".join(run("top --json")[1:])
    assert [*root.iterdir(), *home.iterdir()] == []


def test_one_line(run):
    assert run("--line")[1] == "unknown model  [##------------------]  25.8k / 258.4k tokens (10.0%)  measured\n"


def test_watching_follows_the_log_and_outlasts_its_absence(log):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*CTXE, "context", log, "--watch", "--line"], **pipes) as process:
        try:
            assert "25.8k /" in process.stdout.readline()
            away = log.rename(log.with_name("away"))
            assert process.stderr.readline().startswith("waiting: ")
            write_log(away, away.read_bytes() + encoded([token_count(50_000)])).rename(log)
            assert "50.0k /" in process.stdout.readline()
        finally:
            process.kill()


def status_line(root, status):
    ended = ctxe("context", "--line", cwd=root, input=json.dumps(status))
    assert (ended.returncode, ended.stderr) == (0, "")
    return ended.stdout


def test_the_status_line_follows_claude_codes_input(log, root):
    window = {"context_window_size": 1_000_000, "current_usage": None}
    status = {"transcript_path": str(root / "own.jsonl"), "model": {"id": "opus"}, "context_window": window}
    assert status_line(root, status) == "opus  [--------------------]  0 / 1.00M tokens (0.0%)  estimated\n"
    write_log(root / "own.jsonl", [reply("a", None, usage=50_000)])
    assert "50.0k / 1.00M" in status_line(root, status)
    assert "50.0k / 200.0k" in status_line(root, {"transcript_path": status["transcript_path"]})
    window["current_usage"] = {"input_tokens": 5, "cache_read_input_tokens": 99_995}
    assert status_line(root, status) == "opus  [##------------------]  100.0k / 1.00M tokens (10.0%)  measured\n"


def test_an_input_that_stays_open_and_silent_does_not_hang_the_line(log):
    with subprocess.Popen([*CTXE, "context", "--line"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert b"25.8k /" in process.stdout.readline()
        assert process.wait() == 0


def test_a_conversation_from_a_parent_folder_or_an_old_one_says_so(run, log, root, monkeypatch):
    assert "This conversation" not in run("")[1]
    (root / "sub").mkdir()
    monkeypatch.chdir(root / "sub")
    os.utime(log, (0, time.time() - 3.5 * 86_400))
    for words in ("", "--line"):
        assert f"from the parent folder {root}" in run(words)[1]
        assert "old: last written 3 days ago" in run(words)[1]
    assert "This conversation" not in run("LOG")[1]


def test_a_log_that_moved_with_a_worktree_is_found_from_both_folders(run, root, user_home, monkeypatch):
    (worktree := root / ".claude/worktrees/w").mkdir(parents=True)
    records = [reply("a", None, usage=7000, cwd=str(root)), {"type": "relocated", "relocatedCwd": str(worktree)}]
    moved = write_log(user_home / ".claude/projects" / claude_slugs(str(worktree))[0] / "s.jsonl", records)
    os.utime(moved, (0, time.time() + 5))
    for folder in (root, worktree):
        monkeypatch.chdir(folder)
        result = json.loads(run("--json")[1])
        assert (result["log"], result.get("remarks")) == (str(moved), None)
