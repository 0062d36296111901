import gc
import json
import subprocess

import pytest

from ctxe_server.cli import main
from tests.server.conversations.logs import codex, encoded, said, token_count, write_log
from tests.support import CTXE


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
