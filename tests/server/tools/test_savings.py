import json
import os
import subprocess
import sys

import pytest

from ctxe_index.base.errors import InputError
from ctxe_server.cli.savings import chart, drawn
from tests.server.ledger.support import write_ledger
from tests.support import CTXE, ctxe

WITH_BASELINES = pytest.mark.parametrize("ledger", [2], indirect=True)


@pytest.fixture(autouse=True)
def ledger(home, request):
    write_ledger(home, getattr(request, "param", 1))


def test_sums_by_tool_root_and_day(tools):
    savings = tools("project_savings")
    saved = {name: totals["savedTokens"] for name, totals in (savings["byTool"] | savings["byRoot"]).items()}
    assert saved == {
        "project_read": 29_400,
        "project_map": -900,
        "mcp_schemas": -1000,
        "/old/shop": 28_400,
        "/old/blog": -900,
    }
    assert [day["savedTokens"] for day in savings["trend"]] == [28_400, -900]
    assert savings["text"].splitlines()[:3] == [
        "With no grep baseline: 2,500 tokens spent, on 6 calls and any MCP schemas.",
        "Upper bound, against whole files: +27,500 (91.7%) over 6 calls (1 failed, 1 repeated).",
        "project_read 600 spent with no baseline (5 calls)",
    ]
    assert "not of a bill" in savings["text"]


@WITH_BASELINES
def test_the_saving_against_grep_leads(tools):
    assert tools("project_savings")["text"].splitlines()[:4] == [
        "Saved 600 tokens (40.0%) against grep and short reads: 900 returned instead of 1,500, over 4 calls.",
        "With no grep baseline: 2,520 tokens spent, on 7 calls and any MCP schemas.",
        "Upper bound, against whole files: +39,580 (92.0%) over 11 calls (2 failed, 1 repeated).",
        "project_references +700, 20 spent with no baseline (4 calls)",
    ]
    assert "Latest days: 2025-03-04 +700, 2025-03-05 -100" in tools("project_savings")["text"]


def test_limit_cuts_the_recent_calls_and_no_total(tools):
    savings = tools("project_savings", limit=1)
    assert (savings["total"], savings["returned"], savings["aggregate"]["calls"]) == (3, 1, 6)
    assert savings["recent"][0]["at"] == "2025-03-03T12:01:00.000Z"
    assert "2025-03-03T12:01:00Z project_map 900 spent with no baseline" in savings["text"]


@pytest.mark.parametrize(
    ("arguments", "calls"),
    [
        ({"tool": "project_map"}, 1),
        ({"tool": "read"}, 5),
        ({"root": "/old/./shop/"}, 5),
        ({"root": "."}, 0),
        ({"since": "2025-02-01"}, 6),
        ({"since": "2025-03-01T12:00:00.500Z"}, 6),
        ({"since": "2025-03-01T12:06Z"}, 2),
        ({"since": "2025-03-02T13:00+01:00"}, 1),
        ({"since": "7d"}, 0),
        ({"since": "999999w"}, 6),
    ],
)
def test_selects(tools, arguments, calls):
    assert tools("project_savings", **arguments)["aggregate"]["calls"] == calls


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"since": "lately"}, "since must be a date"),
        ({"tool": "project_raed"}, "did you mean project_read"),
        ({"tool": "' OR 1=1 --"}, "unknown tool"),
        ({"root": "/never/seen"}, "root /never/seen is outside"),
        ({"limit": 0}, "limit must be"),
    ],
)
def test_refuses(tools, arguments, message):
    with pytest.raises(InputError, match=message):
        tools("project_savings", **arguments)


@pytest.mark.skipif(sys.platform == "win32", reason="needs TZ")
def test_days_are_local(root):
    ended = ctxe("savings", "--json", cwd=root, env=os.environ | {"TZ": "EAST-13"})
    assert [day["day"] for day in json.loads(ended.stdout)["trend"]] == ["2025-03-02", "2025-03-04"]


def test_the_chart_shows_idle_days_and_losses():
    trend = [{"day": "2025-03-01", "savedVsGrep": 900}, {"day": "2025-03-03", "savedVsGrep": -300}]
    assert chart(trend, 31) == [
        "2025-03-01 +900    │█████████",
        "2025-03-02         │",
        "2025-03-03 -300 ▒▒▒│",
    ]


@WITH_BASELINES
@pytest.mark.parametrize("width", [64, 80, 100])
def test_the_drawing_fits_the_terminal(tools, width):
    assert max(map(len, drawn(tools("project_savings"), width).splitlines())) <= width


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@WITH_BASELINES
def test_a_terminal_gets_the_chart_and_a_pipe_the_text(tools, root):
    assert ctxe("savings", cwd=root).stdout == tools("project_savings")["text"] + "\n"
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as output:
        subprocess.run([*CTXE, "savings"], cwd=root, stdout=output, check=True)
        text = shown.read(1 << 16).decode()
    assert all(part in text for part in ("Saved 600", "project_read", "no baseline", "+700", "│███"))
