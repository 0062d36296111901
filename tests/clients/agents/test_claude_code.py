"""The real Claude Code, with what `ctxe setup --write` puts in a fresh home."""

import json
import re

import pytest

from tests.clients.agents.driving import ClaudeCode, continuation_of


@pytest.fixture
def claude(tmp_path):
    return ClaudeCode(tmp_path / "home")


def report(claude, folder):
    return json.loads(claude.ctxe("context", "--json", cwd=folder))


def test_a_turn_from_a_subfolder_and_into_a_worktree(claude, shop):
    claude.ctxe("setup", "claude-code", "--write", cwd=shop)
    worktree = shop / ".claude/worktrees/w"
    turn = claude.turn(
        shop / "sub",
        claude.call("project_read", symbol=["pay"]),
        claude.call("project_slice_read", path="big.txt", lengthBytes=60_000),
        {"tool": "EnterWorktree", "input": {"name": "w"}},
        {"tool": "Write", "input": {"file_path": str(worktree / "new.py"), "content": "def settle(): ...\n"}},
        claude.call("project_symbols_find", name="settle"),
        claude.call("project_symbols_find", name="absent"),
        flags=["--allowedTools", "Write"],
    )
    first = turn.requests[0]
    assert "mcp__ctxe__project_read" in [tool["name"] for tool in first["tools"] if not tool.get("defer_loading")]
    assert "## Reading code" in json.dumps(first["messages"])
    read, sliced, _, _, found, missed = claude.answers(turn)
    assert read.startswith("till.py:4-5 pay\ndef pay():")
    assert (shop / "big.txt").read_text()[: continuation_of(sliced)["startBytes"]] in sliced
    assert (found, missed) == ("new.py:1 def settle()", f"No match.\nSearched {worktree}")
    for folder in (worktree, shop / "sub"):
        window = report(claude, folder)
        assert (window["total"], window["basis"], window.get("remarks")) == (30_020, "measured", None)
    assert list(json.loads(claude.ctxe("savings", "--json", cwd=shop))["byRoot"]) == [str(shop)]

    claude.ctxe("setup", "claude-code", "--remove", cwd=shop)
    assert "ctxe" not in json.dumps(claude.turn(shop).requests[0]["tools"])


@pytest.mark.parametrize(
    "model",
    ["default", "haiku", "claude-opus-4-7", "claude-opus-4-6[1m]", "claude-sonnet-4-6", "claude-sonnet-4-5"],
)
def test_the_window_and_trigger_are_its_own(claude, shop, model):
    ended = claude.turn(shop, flags=["--model", model, "--output-format", "json"]).output.splitlines()[-1]
    [usage] = json.loads(ended)["modelUsage"].values()
    ours = report(claude, shop)
    own = claude.run(shop, ["-p", "/context", "--model", model]).output
    size, unit = re.search(r" / (\d+)([km]) ", own).groups()
    buffer = re.search(r"Autocompact buffer \| (\d+)k", own)
    trigger = int(size) * {"k": 1000, "m": 1_000_000}[unit] - (int(buffer[1]) * 1000 if buffer else 0)
    assert (ours["window"], ours["compactionTrigger"]) == (usage["contextWindow"], trigger)


def test_a_reply_of_several_iterations_counts_its_last(claude, shop):
    steps = [{"type": "message", "input_tokens": tokens, "output_tokens": 0} for tokens in (120_000, 130_000)]
    steps = [step | {"cache_creation_input_tokens": 0, "cache_read_input_tokens": 0} for step in steps]
    flags = ["--model", "claude-sonnet-4-6"]
    claude.turn(shop, {"text": "done", "usage": {"input_tokens": 250_000, "iterations": steps}}, flags=flags)
    assert [report(claude, shop)[key] for key in ("total", "window")] == [130_000, 200_000]
    assert "130k / 200k" in claude.run(shop, ["-p", "/context", "--continue", *flags]).output
