import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxe_index.base.errors import InputError
from ctxe_server.conversations.layout import tokens
from tests.server.conversations.logs import (
    EXAMPLES,
    codex,
    dsh,
    event,
    header,
    message,
    reply,
    report,
    rows,
    slots,
    text,
    token_count,
)
from tests.support import SHARED

SAMPLES = SHARED / "samples" / "conversations"
WRONG_VALUES = [None, True, -1, 10**400, float("nan"), "\ud800", [[]], [{}], {"type": []}]


def windowed(version, window):
    return dsh(event("request/context", contextWindow=window), header(config={"maxTokens": 8000}), version=version)


@pytest.mark.parametrize(
    ("log", "arguments", "trigger"),
    [
        (windowed(0, 20_001), {}, 16_000),
        (windowed(2, 128_000), {}, 102_400),
        (windowed(3, 128_000), {}, 54_464),
        (windowed(9, 1_000_000), {}, 800_000),
        (windowed(4, 64_000), {}, None),
        (windowed(4, None), {}, None),
        (windowed(4, None), {"window": 128_000}, 54_464),
        (windowed(0, 100_000), {"compactRatio": 0.9, "compactHeadroom": 5000}, 87_000),
        (windowed(4, 1_000_000), {"compactRatio": 0.5}, 500_000),
        (windowed(4, 100_000), {"compactHeadroom": 0}, 80_000),
        ([reply("a", None)], {}, 167_000),
        ([reply("a", None)], {"compactHeadroom": 10_000}, 190_000),
        (codex(token_count(1)), {}, 244_800),
    ],
)
def test_the_trigger(tools, log, arguments, trigger):
    result = report(tools, log, **arguments)
    assert result.get("compactionTrigger") == trigger
    assert ("Compaction trigger" in result["text"]) == bool(trigger)
    assert ("(default policy)" in result["text"]) == bool(trigger and arguments.keys() <= {"window"})


@pytest.mark.parametrize(("top", "count"), [(None, 5), (2, 2), (99, 20)])
def test_the_largest_nodes_are_cut_and_ties_keep_their_order(tools, top, count):
    log = dsh(*(message("user/message", text(1), turn=turn) for turn in range(30)))
    assert [node["turn"] for node in report(tools, log, top=top)["largest"]] == list(range(count))


def check_sums(result):
    whole = sum(rows(result).values())
    assert all(count > 0 for count in rows(result).values())
    assert whole == result["total"] if "Unaccounted" in rows(result) else whole >= result["total"]
    assert f"By category (of {tokens(whole)} tokens)" in result["text"] if whole else "By" not in result["text"]


@pytest.mark.parametrize("format", EXAMPLES)
@given(data=st.data())
def test_the_rows_of_any_log_add_up_to_the_heading(tools, format, data):
    first, *others = EXAMPLES[format]
    usable = [record for record in others if not isinstance(record.get("surfaceOp"), dict)]
    records = copy.deepcopy(data.draw(st.lists(st.sampled_from(usable), min_size=1, max_size=25)))
    for holder, key in slots(records):
        if str(key).lower().endswith("tokens"):
            holder[key] = data.draw(st.integers(0, 5000))
    check_sums(report(tools, [first, *records]))


@pytest.mark.parametrize("format", EXAMPLES)
def test_a_wrong_type_anywhere_gives_a_report_or_a_refusal(tools, format):
    records = copy.deepcopy(EXAMPLES[format])
    for holder, key in list(slots(records)):
        right = holder[key]
        for holder[key] in WRONG_VALUES:
            try:
                check_sums(report(tools, records, top=20))
            except InputError as error:
                assert "not on the surface" in str(error) or "not a conversation" in str(error)
        holder[key] = right


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="needs the shared samples")
def test_real_logs_give_their_agents_figures(tools):
    keys = list(SAMPLES.rglob("*.expected.json"))
    assert keys
    for key in keys:
        [log] = key.parent.glob(key.name.replace(".expected.json", ".jsonl*"))
        result, expected = report(tools, log.read_bytes()), json.loads(key.read_bytes())
        result["categories"] = rows(result)
        assert {name: result.get(name) for name in expected} == expected, log
