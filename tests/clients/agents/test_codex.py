"""The real Codex, with what `ctxe setup --write` adds to its settings."""

import json
import shlex

import pytest

from ctxe_server.conversations.pricing import json_tokens
from tests.clients.agents.driving import Codex, continuation_of
from tests.support import CTXE, git, write_tree


@pytest.fixture
def codex(tmp_path):
    return Codex(tmp_path / "home")


def text_of(answer):
    return json.loads(answer.partition("Output:")[2])["content"][0]["text"]


def report(codex, folder):
    return json.loads(codex.ctxe("context", "--json", cwd=folder))


def test_a_turn_from_a_subfolder_with_the_shell_in_its_sandbox(codex, shop, tmp_path):
    codex.environment["CTXE_HOME"] = str(tmp_path / "ctxe")
    codex.ctxe("setup", "codex", "--write", cwd=shop)
    ctxe = shlex.join(CTXE)
    turn = codex.turn(
        shop / "sub",
        codex.call("project_read", symbol=["pay"]),
        codex.call("project_slice_read", path="big.txt", lengthBytes=60_000),
        codex.shell(f"{ctxe} find pay; {ctxe} status --json"),
    )
    tools, *messages = turn.requests[0]["input"]
    assert "mcp__ctxe__project_read" in json.dumps(tools)
    assert "## Reading code" in json.dumps(messages)
    read, sliced, shell = codex.answers(turn)
    assert text_of(read).startswith("till.py:4-5 pay\ndef pay():")
    assert (shop / "big.txt").read_text()[: continuation_of(text_of(sliced))["startBytes"]] in text_of(sliced)
    found, status = shell.partition("Output:")[2].strip().splitlines()
    assert found == "till.py:4-5 def pay()"
    assert "held in memory" in json.loads(status)["cacheWriteError"]
    assert [heal["trigger"] for heal in json.loads(status)["history"]] == ["start"]
    assert json.loads(codex.ctxe("savings", "--json", cwd=shop))["aggregate"]["calls"] == 2

    window = report(codex, shop / "sub")
    rows = {row["name"]: row["tokens"] for row in window["categories"]}
    assert (window["total"], window["basis"]) == (30_020, "measured")
    assert rows["Tool definitions"] == pytest.approx(json_tokens(tools), rel=0.02)
    sent = sum(json_tokens(part["text"]) for message in messages for part in message["content"])
    counted = ("System prompt", "Memory files", "Skills", "Injected context", "User messages")
    assert sum(rows.get(name, 0) for name in counted) == pytest.approx(sent, rel=0.05)

    codex.ctxe("setup", "codex", "--remove", cwd=shop)
    assert (codex.home / ".codex/config.toml").read_text() == codex.settings


def test_a_turn_in_a_worktree(codex, shop):
    codex.ctxe("setup", "codex", "--write", cwd=shop)
    git(shop, "worktree", "add", "trees/w")
    worktree = write_tree(shop / "trees/w", {"till.py": "def settle(): ...\n"})
    turn = codex.turn(shop, codex.call("project_symbols_find", name="settle"), flags=["--cd", str(worktree)])
    assert text_of(*codex.answers(turn)) == "till.py:1 def settle()"


@pytest.mark.parametrize(
    "model", [None, "gpt-6.2-sol", "gpt-6.1-terra", "gpt-6-luna", "gpt-5.6-sol", "gpt-daybreak-red-latest"]
)
def test_it_compacts_at_the_trigger_and_not_before(codex, shop, model):
    def requests_after(tokens):
        reply = {"tool": "exec", "input": "text(1)", "usage": {"input_tokens": tokens, "output_tokens": 0}}
        return len(codex.turn(shop, reply, flags=["--model", model] if model else []).requests)

    requests_after(1000)
    ours = report(codex, shop)
    [log] = codex.home.rglob("rollout-*.jsonl")
    assert f'"model_context_window":{ours["window"]}' in log.read_text()
    # The tool's result adds a few tokens. A compaction is one more request.
    assert [requests_after(ours["compactionTrigger"] + beyond) for beyond in (-100, 0)] == [2, 3]
