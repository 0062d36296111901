import pytest

from ctxe_index.base.errors import InputError
from tests.server.conversations.logs import (
    codex,
    codex_event,
    item,
    read,
    report,
    rows,
    said,
    text,
    token_count,
    words,
    write_log,
)


@pytest.fixture
def surface(root):
    return lambda *records: read(write_log(root / "log", codex(*records))).conversation.surface


def test_each_part_of_a_prompt_is_a_node(surface):
    nodes = surface(
        said("developer", "rules", "<skills_instructions>"),
        said("user", "# AGENTS.md instructions", "<turn_aborted>"),
        said("user", "<environment_context>", "do it", "now"),
    )
    assert [(node.category, node.label, node.turn) for node in nodes] == [
        ("Injected context", "developer", None),
        ("Skills", "developer", None),
        ("Memory files", "user", None),
        ("Injected context", "user", None),
        ("Injected context", "user", 1),
        ("User messages", "user", 1),
        ("User messages", "user", 1),
    ]


def test_prices_and_labels(surface):
    nodes = surface(
        item("custom_tool_call", name="edit", input="12345", call_id="c"),
        item("custom_tool_call_output", call_id="c", output="1234"),
        item("function_call_output", call_id="x", output=[text(2), {"type": "input_image", "image_url": "A" * 9000}]),
        item("web_search_call"),
        item("tool_search_output"),
        item("image_generation_call", result="A" * 90_000),
        item("reasoning", encrypted_content="A" * 1000, summary=[text(70)]),
        item("reasoning", summary=[text(3, "summary_text")]),
        item("compaction", encrypted_content="A" * 100),
        item("agent_message", content=[text(1), {"type": "encrypted_content"}]),
        item("ghost_snapshot"),
        codex_event("agent_message", message="a repeat"),
    )
    assert [(node.label, node.tokens) for node in nodes] == [
        *[("assistant", 11), ("edit", 9), ("node", 1610), ("assistant", 15), ("node", 16), ("assistant", 1620)],
        *[("assistant", 25), ("assistant", 11), ("developer", 0), ("developer", 9)],
    ]


TURNS = [said("developer", 1), said("user", 2), said("assistant", 3), said("user", 4), said("assistant", 5)]


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (codex_event("thread_rolled_back", num_turns=1), [(9, None), (10, 1), (11, 1)]),
        (codex_event("thread_rolled_back", num_turns=7), [(9, None)]),
        ({"type": "compacted", "payload": {"message": "sum"}}, [(10, 1), (12, 2), (9, 3)]),
        ({"type": "compacted", "payload": {"replacement_history": [said("user", 7)["payload"]]}}, [(15, 1)]),
    ],
)
def test_a_rollback_or_compaction_changes_the_surface_and_voids_the_usage(tools, surface, change, left):
    assert [(node.tokens, node.turn) for node in surface(*TURNS, change)] == left
    result = report(tools, codex(*TURNS, token_count(9000), change))
    assert (result["total"], result["basis"]) == (sum(tokens for tokens, _ in left), "estimated")


@pytest.mark.parametrize(("inputs", "basis"), [(5, "measured"), (0, "estimated")])
def test_the_total_is_the_last_count(tools, inputs, basis):
    counts = [token_count(1), token_count(9000, inputs), codex_event("token_count", info=None)]
    result = report(tools, codex(*counts, *TURNS, codex_event("task_started", model_context_window=95_000)))
    assert (result["total"], result["basis"], result["window"]) == (9000, basis, 95_000)


def test_only_the_first_session_meta_counts(tools):
    log = codex(*codex(model_provider="later"), model_provider="first", base_instructions={"text": "12345"})
    result = report(tools, log)
    assert (result["provider"], result["categories"]) == ("first", [{"name": "System prompt", "tokens": 6}])


def test_an_early_log_is_refused(tools):
    with pytest.raises(InputError, match="unsupported"):
        report(tools, [{"type": "session_meta", "id": "s"}])


def test_the_system_prompt_counts_once_and_logged_tools_count(tools):
    opening = [item("additional_tools", tools=[words(95)]), said("developer", 996), said("user", 2)]
    turn = [said("assistant", 2), item("function_call_output", output=words(2)), token_count(1700, inputs=1610)]
    expected = {"System prompt": 1000, "Tool definitions": 100, "User messages": 10, "Fixed overhead": 500}
    again = {"type": "compacted", "payload": {"replacement_history": [each["payload"] for each in opening]}}
    for more in ([], [again, *turn]):
        log = codex(*opening, *turn, *more, base_instructions={"text": words(996)})
        assert rows(report(tools, log)) == expected | {"Assistant replies": 10, "Tool results": 10, "Unaccounted": 70}
