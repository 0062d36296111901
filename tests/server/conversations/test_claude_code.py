import pytest

from tests.server.conversations.logs import (
    IMAGE,
    boundary,
    claude,
    prompt,
    read,
    reply,
    report,
    rows,
    text,
    tool_result,
    tool_use,
    words,
    write_log,
)


@pytest.fixture
def surface(root):
    return lambda *records: [node[1:] for node in read(write_log(root / "log", records)).conversation.surface]


def test_dead_branches_sidechains_and_repeats_are_left_out(surface):
    assert surface(
        prompt("side", None, words(70), isSidechain=True),
        prompt("a", None, words(1)),
        prompt("a", None, words(80)),
        reply("dead", "a", text(90)),
        claude("progress", "p", "a"),
        reply("b", "p", text(2)),
        reply("side2", "b", text(99), isSidechain=True),
    ) == [("user", 9, 1), ("assistant", 10, 1)]


def test_a_subagents_own_log_is_all_sidechain(surface):
    assert surface(prompt("a", None, words(1), isSidechain=True)) == [("user", 9, 1)]


def test_a_loop_of_parents_ends(surface):
    assert surface(prompt("a", "b", words(1)), prompt("b", "a", words(2))) == [("user", 9, 1), ("user", 10, 2)]


def test_parallel_calls_lie_off_the_chain(surface):
    assert surface(
        reply("a", None, tool_use("1", "Read"), id="m"),
        reply("b", "a", tool_use("2", "Grep"), id="m"),
        prompt("c", "b", [tool_result("2", words(20))], toolUseResult=words(999)),
        prompt("d", "a", [tool_result("1", [text(10)]), tool_result("3", None), text(1)]),
    ) == [("assistant", 16, None), ("Grep", 32, None), ("Read", 22, None), ("node", 8, None), ("user", 9, 1)]


def test_base64_and_signatures_are_never_priced(surface):
    cipher = "A" * 9000
    thinking = {"type": "thinking", "thinking": words(3), "signature": cipher}
    assert surface(
        prompt("a", None, [IMAGE]),
        reply("b", "a", thinking, {"type": "redacted_thinking", "data": cipher}),
        claude("attachment", "c", "b", attachment={"type": "queued_command", "prompt": [IMAGE]}),
    ) == [("user", 1604, 1), ("assistant", 15, 1), ("developer", 1619, 2)]


def test_only_a_prompt_begins_a_turn(surface):
    texts = ["one", "[Request interrupted]", "<local-command-stdout>", "<system-reminder>", "two"]
    records = [prompt(str(i), str(i - 1), content) for i, content in enumerate(texts)]
    assert [turn for _, _, turn in surface(*records, prompt("m", "4", "meta", isMeta=True))] == [1, 1, 1, 1, 2, 2]


def test_attachments(tools):
    rendered = {"rendered": [{"content": words(2)}]}
    attachments = [
        ({"type": "prompt_snapshot", "systemPrompt": [words(50)], "tools": [1]}, {}),
        ({"type": "prompt_snapshot", "systemPrompt": ["ab", "cd"]}, {}),
        ({"type": "nested_memory"}, {}),
        ({"type": "invoked_skills"}, rendered),
        ({"type": "todo"}, rendered),
        ({"type": "todo"}, {}),
    ]
    log = [claude("attachment", str(i), str(i - 1), attachment=a, **more) for i, (a, more) in enumerate(attachments)]
    expected = {"System prompt": 5, "Memory files": 14, "Skills": 10, "Injected context": 10, "Tool definitions": 5}
    assert rows(report(tools, log)) == expected


def compacted(parent, **metadata):
    return [
        prompt("old", None, words(500)),
        prompt("head", "old", words(2)),
        reply("tail", "head", text(12), usage=150_000),
        boundary("cut", **metadata) | {"logicalParentUuid": "tail"},
        prompt("summary", "cut", words(22), isCompactSummary=True),
        prompt("new", parent, words(32)),
    ]


@pytest.mark.parametrize("parent", ["summary", "tail"])
@pytest.mark.parametrize(
    "metadata",
    [
        {"preservedMessages": {"uuids": ["head", "tail"], "anchorUuid": "summary"}},
        {"preservedSegment": {"headUuid": "head", "tailUuid": "tail", "anchorUuid": "summary"}},
    ],
)
def test_a_compaction_keeps_what_it_preserves_but_not_its_usage(tools, parent, metadata):
    result = report(tools, compacted(parent, **metadata))
    assert rows(result) == {"Injected context": 30, "User messages": 50, "Assistant replies": 20}
    assert (result["total"], result["basis"]) == (100, "estimated")


def test_the_total_after_a_compaction(tools):
    log = compacted("summary", postTokens=700)
    assert rows(report(tools, log)) == {"Injected context": 30, "User messages": 40, "Unaccounted": 630}
    measured = reply("a", "new", usage=1)
    measured["message"]["usage"] |= {"cache_creation_input_tokens": 20, "cache_read_input_tokens": 300}
    result = report(tools, [*log, measured, reply("b", "a"), reply("c", "b", usage=5, model="<synthetic>")])
    assert (result["total"], result["basis"], result["model"]) == (321, "measured", "claude-opus-4-6")


@pytest.mark.parametrize(
    ("model", "earlier", "window"),
    [
        ("claude-3-5-sonnet-20241022", [], 200_000),
        ("claude-opus-4-5", [reply("x", None, usage=200_000)], 200_000),
        ("us.anthropic.claude-sonnet-4-5-v1:0", [], 200_000),
        ("claude-opus-4-5", [reply("x", None, usage=200_001)], 1_000_000),
        ("claude-opus-4-5", [boundary("x", preTokens=200_001)], 1_000_000),
        ("claude-opus-5", [], 1_000_000),
        ("glm[1m]", [], 1_000_000),
        ("gpt-5", [], None),
    ],
)
def test_the_assumed_window(tools, model, earlier, window):
    for record in earlier:
        record.get("message", {})["model"] = model
    assert report(tools, [*earlier, reply("a", None, model=model)]).get("window") == window


@pytest.mark.parametrize(
    ("requested", "version", "window", "trigger"),
    [
        ("claude-opus-4-7", "2.1.358", 1_000_000, 367_000),
        ("us.anthropic.claude-opus-4-8-v1:0", "2.1.358", 1_000_000, 367_000),
        ("claude-haiku-5-5", "2.1.358", 1_000_000, 367_000),
        ("claude-sonnet-4-6", "2.1.358", 200_000, 167_000),
        ("claude-opus-4-20250514", "2.1.38", 200_000, 167_000),
        ("claude-haiku-4-5", "2.1.358", 200_000, 200_000),
        ("claude-opus-4-6[1m]", "2.1.38", 1_000_000, 967_000),
        ("claude-opus-4-6[1m]", "2.2.0", 1_000_000, 1_000_000),
        ("glm-5", "2.1.358", 1_000_000, 967_000),
    ],
)
def test_the_window_and_trigger_of_each_model(tools, requested, version, window, trigger):
    earlier = reply("a", None, model="claude-opus-5", usage=300_000)
    last = reply("b", "a", model=requested.removesuffix("[1m]"), usage=9, requestedModel=requested, version=version)
    result = report(tools, [earlier, last])
    assert (result["window"], result["compactionTrigger"]) == (window, trigger)


def test_the_window_holds_the_last_iteration_of_the_model_itself(tools):
    record = reply("a", None, usage=250_000)
    steps = [("message", 120_000), ("message", 130_000), ("advisor_message", 7000)]
    record["message"]["usage"]["iterations"] = [
        {"type": kind, "input_tokens": n, "output_tokens": 9} for kind, n in steps
    ]
    result = report(tools, [record])
    assert (result["total"], result["window"]) == (130_009, 200_000)


def test_a_total_above_the_window_gets_a_warning(tools):
    result = report(tools, [reply("a", None, usage=200_001, requestedModel="claude-opus-4-6")])
    [warning] = result["warnings"]
    assert f"warning: {warning}" in result["text"]
    assert "above the window" in warning


def test_the_first_reply_tells_the_fixed_overhead(tools):
    log = [prompt("a", None, words(92)), reply("b", "a", text(2), usage=20_100), reply("c", "b", text(2), usage=21_000)]
    expected = {"User messages": 100, "Assistant replies": 20, "Fixed overhead": 20_000, "Unaccounted": 880}
    assert rows(report(tools, log)) == expected
    assert "Fixed overhead" not in rows(report(tools, log[1:]))
    log = [*compacted("summary"), reply("a", "new", usage=5070), reply("b", "a", usage=6000)]
    assert rows(report(tools, log))["Fixed overhead"] == 5000
