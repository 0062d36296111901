import pytest

from ctxe_server.conversations.layout import tokens
from tests.server.conversations.logs import (
    codex,
    dsh,
    event,
    header,
    message,
    prompt,
    reply,
    report,
    text,
    token_count,
)

FULL_REPORT = """\
Context: deepseek-v4.1-flash (myapi)
[##########----------]  500.0k / 1.00M tokens (50.0%)  measured
Free space: 500.0k tokens (50.0%)

By category (of 500.0k tokens)
  System prompt        4.0k  (0.8%)
  Memory files         1.0k  (0.2%)
  Skills               3.0k  (0.6%)
  Injected context     1.0k  (0.2%)
  User messages       30.0k  (6.0%)
  Assistant replies  160.0k  (32.0%)
  Tool results       101.0k  (20.2%)
  Tool definitions   100.0k  (20.0%)
  Unaccounted        100.0k  (20.0%)

Compaction trigger (default policy): ~800.0k tokens (80.0%), 300.0k headroom

Largest nodes
  read       41.6k  turn 4
  assistant  18.4k  turn 9
  user        8.1k  turn 5"""


def costing(price, kind, opening="", **data):
    return message(kind, text(opening.ljust(4 * (price - 8), ".")), **data)


def test_the_whole_layout(tools):
    log = dsh(
        event("request/context", model="deepseek-v4.1-flash", provider="myapi", contextWindow=1_000_000),
        header(tools=["t" * (4 * 99_996 - 4)]),
        message("system/message", text(3996)),
        costing(1000, "user/message", "<system-reminder>Instructions from:"),
        costing(3000, "user/message", "<system-reminder><available_skills>"),
        costing(1000, "user/message", "<system-reminder>"),
        event("tool/call", callId="c", name="read"),
        costing(41_600, "tool/result", call="c", turn=4),
        *[costing(5940, "tool/result")] * 10,
        costing(8100, "user/message", turn=5),
        *[costing(7300, "user/message")] * 3,
        *[costing(7080, "assistant/message")] * 20,
        costing(18_400, "assistant/message", turn=9, usage={"inputTokens": 500_000}),
    )
    assert report(tools, log, top=3)["text"] == FULL_REPORT
    assert report(tools, log)["text"] == FULL_REPORT.partition("\n\nLargest")[0]


@pytest.mark.parametrize(
    ("count", "spelled"),
    [(999, "999"), (1000, "1.0k"), (1150, "1.1k"), (1250, "1.3k"), (999_950, "1000.0k"), (1_125_000, "1.13M")],
)
def test_tokens_round_as_in_javascript(count, spelled):
    assert tokens(count) == spelled


def test_an_empty_session(tools):
    result = report(tools, dsh(), top=5)
    assert result.pop("text").split("\n") == [
        "Context: unknown model",
        "  used 0 tokens  estimated",
        "Context window unknown: this session has no request/context record yet.",
        "",
        "Largest nodes: none",
    ]
    expected = {"format": "dsh", "model": "unknown model", "total": 0, "basis": "estimated", "log": "log.jsonl"}
    assert result == expected | {"categories": [], "largest": []}


def test_rows_over_the_total_and_a_total_over_the_window(tools):
    log = [prompt("a", None, [text(1992)]), reply("b", "a", text(992), usage=1500)]
    assert report(tools, log, window=1000, compactRatio=0.5, compactHeadroom=0)["text"].split("\n") == [
        "Context: claude-opus-4-6",
        "[####################]  1.5k / 1.0k tokens (150.0%)  measured",
        "Free space: 0 tokens (0.0%)",
        "warning: the total is above the window; if the window is larger, give its size",
        "",
        "By category (of 3.0k tokens)",
        "  User messages      2.0k  (66.7%)",
        "  Assistant replies  1.0k  (33.3%)",
        "",
        "Compaction trigger passed: ~500 tokens (50.0%)",
    ]


def test_an_assumed_and_an_unknown_window_say_so(tools):
    assert report(tools, [reply("a", None)])["text"].split("\n")[3].startswith("Window size assumed from the model")
    assert report(tools, codex())["text"].endswith("\nContext window unknown: this log does not record it.")


def test_half_a_cell_is_filled(tools):
    assert "[#-------------------]" in report(tools, codex(token_count(25, window=1000)))["text"]


def test_names_are_ascii_in_the_text_alone(tools):
    log = dsh(
        event("request/context", model="模型\x1b\n "),
        event("tool/call", callId="c", name="lé😀"),
        message("tool/result", call="c"),
    )
    result = report(tools, log, top=1)
    lines = result["text"].split("\n")
    assert (lines[0], lines[-1]) == ("Context: ????", "  l??  4")
    assert result["largest"] == [{"label": "lé😀", "tokens": 4, "turn": None}]
