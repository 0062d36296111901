import pytest

from ctxe_index.base.errors import InputError
from tests.server.conversations.logs import dsh, event, header, message, report, rows, text

REMINDER = " \n<system-reminder>"


def replacing(start, end):
    return {"op": "replace", "start": start, "end": end}


@pytest.mark.parametrize(
    ("kind", "blocks", "price"),
    [
        ("user/message", [text("12345")], 10),
        ("user/message", [text("😀😀\ud800")], 10),
        ("user/message", [], 4),
        ("user/message", [{"type": "图"}], 11),
        ("assistant/message", [text(2, "reasoning"), {"type": "tool-call", "name": "a", "arguments": "12345"}], 17),
        ("assistant/message", [], 0),
        ("developer/message", [], 0),
        ("tool/result", [{"type": "tool-result", "content": [text(3)]}], 15),
        ("system/message", [text("ab"), text("cd")], 5),
        ("system/message", [], 0),
    ],
)
def test_prices(tools, kind, blocks, price):
    assert report(tools, dsh(message(kind, *blocks)))["total"] == price


@pytest.mark.parametrize(
    ("texts", "category"),
    [
        ([" "], "User messages"),
        ([REMINDER + "skills are available", "and mine"], "User messages"),
        ([REMINDER + "memory root:", " ", REMINDER + "<available_skills>"], "Skills"),
        ([REMINDER + "workspace instructions"], "Memory files"),
        ([REMINDER + "Additional instructions from:"], "Injected context"),
    ],
)
def test_what_comes_in_the_users_role(tools, texts, category):
    assert list(rows(report(tools, dsh(message("user/message", *map(text, texts)))))) == [category]


def test_a_replacement_takes_a_range_of_positions(tools):
    log = dsh(
        message("user/message", text(100)),
        event("reasoning-chunks", texts=["a", "b", "c"]),
        message("user/message", text(200)),
        message("user/message", text(300)),
        message("user/message", text(400), op=replacing(0, 0)),
        message("user/message", text(2), op={"op": "replace", "startSeq": 6, "endSeq": 4}),
    )
    assert [node["tokens"] for node in report(tools, log)["largest"]] == [308, 10]


@pytest.mark.parametrize(("start", "end"), [(0, 2), (1, 2), (2, 7)])
def test_a_range_that_is_not_on_the_surface_is_an_error(tools, start, end):
    log = dsh(*(message("user/message", op=op) for op in ["append", "append", replacing(0, 0), replacing(start, end)]))
    with pytest.raises(InputError, match=r"log\.jsonl is damaged"):
        report(tools, log)


def step(usage):
    return [
        header(config={"model": "fallback"}),
        event("step/start"),
        message("user/message", text(92)),
        message("assistant/message", text(2), usage=usage),
        message("tool/result", text(12)),
    ]


USAGE = {"inputTokens": 900, "cacheReadTokens": 50, "cacheWriteTokens": 30, "outputTokens": 20, "reasoningTokens": 7}


@pytest.mark.parametrize(
    ("version", "events", "total", "basis"),
    [
        (4, step(USAGE), 1020, "measured"),
        (2, step(USAGE), 1120, "measured"),
        (4, step({"inputTokens": 110}), 130, "measured"),
        (4, step({"inputTokens": 109}), 130, "estimated"),
        (4, step(USAGE)[1:], 130, "estimated"),
        (4, [*step(USAGE), message("assistant/message")], 130, "estimated"),
        (4, [*step(USAGE), header(tools=[1])], 135, "estimated"),
        (4, [*step(USAGE), header(tools=[1]), step(USAGE)[0]], 1020, "measured"),
    ],
)
def test_the_total(tools, version, events, total, basis):
    result = report(tools, dsh(*events, version=version))
    assert (result["total"], result["basis"]) == (total, basis)


def test_the_header_gives_the_model_and_only_an_early_system_prompt(tools):
    events = [header(config={"model": "fallback"}, system="12345", tools="{{tools}}")]
    early = report(tools, dsh(*events, version=2))
    assert (early["model"], early["largest"]) == ("fallback", [])
    assert rows(early) == {"System prompt": 6, "Tool definitions": 7}
    assert rows(report(tools, dsh(*events, version=3))) == {"Tool definitions": 7}


def test_labels_and_turns(tools):
    log = dsh(
        event("turn/start", turn=3),
        event("tool/call", callId="c", name="old"),
        event("tool/call", callId="c", name="new"),
        message("tool/result", text(2), call="c"),
        message("tool/result", text(1), call="missing", turn=4),
    )
    assert [(node["label"], node["turn"]) for node in report(tools, log)["largest"]] == [("new", 3), ("node", 4)]
