"""The report as ASCII text."""

import math
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from ctxe_server.conversations.report import Report

BAR_CELLS = 20
_NOT_PRINTABLE_ASCII = re.compile(r"[^ -~]")


def full_text(report: Report, remarks: Sequence[str], *, with_largest: bool) -> str:
    cautions = [f"warning: {each}" for each in overflow(report)] + [f"This conversation is {each}." for each in remarks]
    sections = [
        [*_heading(report), *map(_ascii, cautions)],
        _categories(report),
        _trigger(report),
        _largest(report) if with_largest else [],
    ]
    return "\n\n".join("\n".join(line.rstrip() for line in lines) for lines in sections if lines)


def overflow(report: Report) -> list[str]:
    is_over = report.window is not None and report.total > report.window
    return ["the total is above the window; if the window is larger, give its size"] if is_over else []


def status_line(model: str, total: int, window: int | None, basis: str, remarks: Sequence[str] = ()) -> str:
    return _ascii("  ".join([model, _gauge(total, window), basis, *(f"({remark})" for remark in remarks)]))


def tokens(count: int) -> str:
    if count < 1000:
        return str(count)
    return f"{_fixed(count / 1000, '0.1')}k" if count < 1_000_000 else f"{_fixed(count / 1e6, '0.01')}M"


def _share(part: int, whole: int) -> str:
    return f"({_fixed(part / whole * 100, '0.1')}%)"


def _fixed(number: float, step: str) -> Decimal:
    """JavaScript's `toFixed`: an exact tie goes up, where Python's formatting goes to the even digit."""
    return Decimal(number).quantize(Decimal(step), ROUND_HALF_UP)


def _ascii(name: str) -> str:
    return _NOT_PRINTABLE_ASCII.sub("?", name)


def _gauge(total: int, window: int | None) -> str:
    if window is None:
        return f"used {tokens(total)} tokens"
    filled = math.floor(min(1, total / window) * BAR_CELLS + 0.5)
    return f"[{'#' * filled:-<{BAR_CELLS}}]  {tokens(total)} / {tokens(window)} tokens {_share(total, window)}"


def _heading(report: Report) -> list[str]:
    title = _ascii(f"Context: {report.model}" + (f" ({report.provider})" if report.provider else ""))
    gauge = f"{_gauge(report.total, report.window)}  {report.basis}"
    if report.window is None or report.free is None:
        dsh = report.format == "dsh"
        reason = "this session has no request/context record yet" if dsh else "this log does not record it"
        return [title, f"  {gauge}", f"Context window unknown: {reason}."]
    lines = [title, gauge, f"Free space: {tokens(report.free)} tokens {_share(report.free, report.window)}"]
    return [*lines, "Window size assumed from the model name and usage."] if report.window_assumed else lines


def _categories(report: Report) -> list[str]:
    if not report.rows:
        return []
    whole = sum(report.rows.values())
    rows = [(category.value, count, _share(count, whole)) for category, count in report.rows.items()]
    return [f"By category (of {tokens(whole)} tokens)", *_table(rows)]


def _trigger(report: Report) -> list[str]:
    if report.trigger is None or report.window is None:
        return []
    name = "Compaction trigger" + (" (default policy)" if report.default_policy else "")
    level = f"~{tokens(report.trigger)} tokens {_share(report.trigger, report.window)}"
    headroom = report.trigger - report.total
    return [f"{name}: {level}, {tokens(headroom)} headroom" if headroom > 0 else f"{name} passed: {level}"]


def _largest(report: Report) -> list[str]:
    rows = [
        (_ascii(node.label), node.tokens, "" if node.turn is None else f"turn {node.turn}") for node in report.largest
    ]
    return ["Largest nodes", *_table(rows)] if rows else ["Largest nodes: none"]


def _table(rows: list[tuple[str, int, str]]) -> list[str]:
    name_width = max(len(name) for name, _, _ in rows)
    tokens_width = max(len(tokens(count)) for _, count, _ in rows)
    return [f"  {name:<{name_width}}  {tokens(count):>{tokens_width}}  {remark}" for name, count, remark in rows]
