"""ctxe savings: the tool's text in a pipe; tables and a chart of the days in a terminal."""

import argparse
import shutil
import sys
import textwrap
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any, cast

from ctxe_server.cli.terminal import say
from ctxe_server.cli.tool_command import ToolCommand
from ctxe_server.render.text import shown
from ctxe_server.tools.savings import ESTIMATES, TOOL, Day, Savings, Totals, headlines, recent_line

CHART_DAYS = 30
ROOTS_SHOWN = 10
MAX_WIDTH = 100
GAIN, LOSS, AXIS = "█", "▒", "│"


class SavingsCommand(ToolCommand):
    def show(self, result: dict[str, Any], options: argparse.Namespace) -> None:
        if options.json or not sys.stdout.isatty() or not result["byTool"]:
            super().show(result, options)
        else:
            width = min(shutil.get_terminal_size().columns, MAX_WIDTH)
            say(drawn(cast(Savings, result), width, list_recent=options.limit is not None))


def main(argv: Sequence[str]) -> int:
    return SavingsCommand(TOOL.name).main(argv)


def drawn(savings: Savings, width: int, *, list_recent: bool = False) -> str:
    blocks = [
        [part for line in headlines(savings["aggregate"]) for part in textwrap.wrap(line, width)],
        _table("tool", savings["byTool"], width),
    ]
    if len(roots := list(savings["byRoot"].items())) > 1:
        more = [f"and {len(roots) - ROOTS_SHOWN} more; see --root"] if len(roots) > ROOTS_SHOWN else []
        blocks.append(_table("root", dict(roots[:ROOTS_SHOWN]), width) + more)
    if days := [day for day in savings["trend"] if day["grepCalls"]]:
        blocks.append(["Tokens saved against grep, by day", *chart(days, width)])
    if list_recent:
        blocks.append([*map(recent_line, savings["recent"])])
    blocks.append([ESTIMATES, *(shown(f"warning: {problem}") for problem in savings["problems"])])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def chart(trend: Sequence[Day], width: int) -> list[str]:
    """A bar for each day up to the last one with a call. Losses grow to the left of the axis."""
    by_day = {date.fromisoformat(day["day"]): day["savedVsGrep"] for day in trend}
    first, last = min(by_day), max(by_day)
    days = [last - timedelta(back) for back in reversed(range(min((last - first).days + 1, CHART_DAYS)))]
    values = [by_day.get(day, 0) for day in days]
    labels = [f"{value:+,}" if day in by_day else "" for day, value in zip(days, values, strict=True)]
    label_width = max(map(len, labels))
    # Two cells are kept back: each side may be rounded up.
    room = max(width - len(f"{last}  {AXIS}") - label_width - 2, 1)
    tokens_per_cell = (max(0, *values) - min(0, *values)) / room or 1

    def cells(tokens: int) -> int:
        return max(round(tokens / tokens_per_cell), 1) if tokens > 0 else 0

    left = cells(-min(values))
    return [
        f"{day} {label:>{label_width}} {LOSS * cells(-value):>{left}}{AXIS}{GAIN * cells(value)}"
        for day, label, value in zip(days, labels, values, strict=True)
    ]


def _table(heading: str, groups: Mapping[str, Totals], width: int) -> list[str]:
    rows = [["calls", "returned", "vs grep", "at most"], *map(_figures, groups.values())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    figures = ["".join(f"  {cell:>{size}}" for cell, size in zip(row, widths, strict=True)) for row in rows]
    names = [heading, *(shown(name) or "(none)" for name in groups)]
    room = min(max(map(len, names)), max(width - len(figures[0]), 20))
    # The end of a path tells projects apart.
    names = [name if len(name) <= room else "…" + name[1 - room :] for name in names]
    return [f"{name:<{room}}{row}".rstrip() for name, row in zip(names, figures, strict=True)]


def _figures(totals: Totals) -> list[str]:
    saved = f"{totals['savedVsGrep']:+,}" if totals["grepCalls"] else "no baseline"
    return [f"{totals['calls']:,}", f"{totals['outputTokens']:,}", saved, f"{totals['savedTokens']:+,}"]
