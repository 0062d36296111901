"""project_savings: the ledger's account of tokens spent and spared."""

import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from operator import attrgetter
from pathlib import Path
from typing import TypedDict

import attrs

from ctxe_index.base.errors import InputError
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument
from ctxe_server.calls.recording import SCHEMAS, root_key
from ctxe_server.calls.roots import project_of
from ctxe_server.inputs.paths import parse_path, real
from ctxe_server.ledger.book import Book
from ctxe_server.ledger.reports import Selection, grouped, report, summed
from ctxe_server.ledger.tables import Counts, Entry
from ctxe_server.render.text import counted, shown

ESTIMATES = "Estimates of reading, not of a bill."
ROOTS_SHOWN = 5
DAYS_SHOWN = 7
SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


@attrs.frozen
class Arguments:
    root: str | None = argument("only this project (default: all)", None)
    tool: str | None = argument("only this tool", None)
    since: str | None = argument("an ISO date or time, or an age such as 30m, 12h, 7d, 4w", None, everyday=True)
    limit: int | None = argument("most recent calls to return (default: maxHits), and to show", None, minimum=1)


class Tokens(TypedDict):
    outputTokens: int
    naiveTokens: int
    savedTokens: int
    grepCalls: int
    grepTokens: int
    savedVsGrep: int


class Totals(Tokens):
    calls: int
    failures: int
    dupCalls: int
    savedPct: float


class Day(Totals):
    day: str


class RecentCall(Tokens):
    at: str
    root: str
    tool: str
    failed: bool
    duplicate: bool


class Savings(Result):
    aggregate: Totals
    byTool: dict[str, Totals]
    byRoot: dict[str, Totals]
    trend: list[Day]
    recent: list[RecentCall]
    total: int
    returned: int
    problems: list[str]


def run(arguments: Arguments, call: Call) -> Savings:
    root, unknown = _root(arguments.root, call)
    tool = arguments.tool if arguments.tool in (None, SCHEMAS) else call.catalog.named(arguments.tool or "")
    named, project = (root_key(root), root_key(project_of(root))) if root else (None, None)
    selection = Selection(named, project, tool, _since(arguments.since) if arguments.since else 0)
    enabled, limit = call.settings.savings_enabled, arguments.limit or call.settings.max_hits
    found, problems = call.workspace.kept(Book).read(lambda db: report(db, selection, limit), repair=enabled)
    if unknown and {named, project}.isdisjoint(found.roots):
        raise unknown
    savings = Savings(
        text="",
        aggregate=_totals(summed(found.cells)),
        byTool=_best_first(grouped(found.cells, attrgetter("tool"))),
        byRoot=_best_first(grouped(found.cells, attrgetter("root"))),
        trend=[Day(day=day, **_totals(sums)) for day, sums in grouped(found.cells, attrgetter("day")).items()],
        recent=[_recent(entry) for entry in found.recent],
        total=found.kept,
        returned=len(found.recent),
        problems=problems if enabled else [*problems, "savingsEnabled is false, so new calls are not counted"],
    )
    savings["text"] = "\n".join(map(shown, _lines(savings, list_recent=arguments.limit is not None)))
    return savings


def saved_percent(saved: int, naive: int) -> float:
    """Where nothing was spared there is no share to give, and the loss shows in the tokens alone."""
    return round(100 * saved / naive, 1) if naive else 0.0


def headlines(totals: Totals) -> list[str]:
    """The saving against grep, what that leaves out, and last the saving against whole files."""
    compared, saved, baseline = totals["grepCalls"], totals["savedVsGrep"], totals["grepTokens"]
    lines = []
    if compared:
        lines.append(
            f"{'Saved' if saved >= 0 else 'Lost'} {abs(saved):,} tokens{_share(saved, baseline)} against grep and short"
            f" reads: {baseline - saved:,} returned instead of {baseline:,}, over {counted(compared, 'call')}."
        )
    if cost := uncompared_tokens(totals):
        others = counted(totals["calls"] - compared, "call")
        lines.append(f"With no grep baseline: {cost:,} tokens spent, on {others} and any MCP schemas.")
    saved, whole = totals["savedTokens"], totals["naiveTokens"]
    return [
        *lines,
        f"Upper bound, against whole files: {saved:+,}{_share(saved, whole)} over {counted(totals['calls'], 'call')}"
        f" ({totals['failures']} failed, {totals['dupCalls']} repeated).",
    ]


def uncompared_tokens(tokens: Tokens) -> int:
    """The output that `savedVsGrep` does not cover."""
    return tokens["outputTokens"] - (tokens["grepTokens"] - tokens["savedVsGrep"])


def recent_line(entry: RecentCall) -> str:
    marks = " failed" * entry["failed"] + " repeat" * entry["duplicate"]
    return f"{entry['at'][:19]}Z {entry['tool']} {_figures(entry)}{marks}"


def _share(saved: int, baseline: int) -> str:
    return f" ({saved_percent(saved, baseline)}%)" if baseline else ""


def _figures(tokens: Tokens) -> str:
    saved = [f"{tokens['savedVsGrep']:+,}"] if tokens["grepCalls"] else []
    spent = [f"{cost:,} spent with no baseline"] if (cost := uncompared_tokens(tokens)) else []
    return ", ".join(saved + spent) or "0"


def _root(name: str | None, call: Call) -> tuple[Path | None, InputError | None]:
    """The root to select, and the error to give unless the ledger knows it: a project may be closed, or gone."""
    try:
        call.enter(name)
    except InputError as error:
        return (real(parse_path(name, "root")), error) if name else (None, None)
    return call.root if name else None, None


def _since(text: str) -> int:
    """Milliseconds since 1970. A date or time with no zone is local."""
    try:
        if age := re.fullmatch(r"(\d{1,9}) ?([mhdw])", text.strip()):
            seconds = time.time() - int(age[1]) * SECONDS[age[2]]
        else:
            seconds = datetime.fromisoformat(text.strip()).timestamp()
    except (ValueError, OverflowError, OSError):
        cure = "a date (2026-01-31), a time (2026-01-31T09:00Z) or an age (30m, 12h, 7d, 4w)"
        raise InputError(f"since must be {cure}, not {text[:60]!r}") from None
    return max(0, round(seconds * 1000))


def _tokens(counts: Counts) -> Tokens:
    return Tokens(
        outputTokens=counts.output_tokens,
        naiveTokens=counts.naive_tokens,
        savedTokens=counts.naive_tokens - counts.output_tokens,
        grepCalls=counts.grep_calls,
        grepTokens=counts.grep_tokens,
        savedVsGrep=counts.grep_tokens - counts.grep_output_tokens,
    )


def _totals(sums: Counts) -> Totals:
    percent = saved_percent(sums.naive_tokens - sums.output_tokens, sums.naive_tokens)
    return Totals(calls=sums.calls, failures=sums.failures, dupCalls=sums.repeats, **_tokens(sums), savedPct=percent)


def _best_first(groups: Mapping[str, Counts]) -> dict[str, Totals]:
    totals = [(name, _totals(sums)) for name, sums in groups.items()]
    return dict(sorted(totals, key=lambda item: (-item[1]["savedVsGrep"], -item[1]["savedTokens"])))


def _recent(entry: Entry) -> RecentCall:
    at = datetime.fromtimestamp(entry.at / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    failed, duplicate = bool(entry.counts.failures), bool(entry.counts.repeats)
    return RecentCall(
        at=at, root=entry.root, tool=entry.tool, failed=failed, duplicate=duplicate, **_tokens(entry.counts)
    )


def _lines(savings: Savings, *, list_recent: bool) -> list[str]:
    warnings = [f"warning: {problem}" for problem in savings["problems"]]
    if not savings["byTool"]:
        return [f"No calls are recorded. {ESTIMATES}", *warnings]
    lines = [*headlines(savings["aggregate"]), *(_line(*item) for item in savings["byTool"].items())]
    if len(roots := list(savings["byRoot"].items())) > 1:
        lines += [_line(root or "no root", totals) for root, totals in roots[:ROOTS_SHOWN]]
        if more := len(roots[ROOTS_SHOWN:]):
            lines.append(f"{counted(more, 'more root')}; name one with root")
    if len(days := [day for day in savings["trend"] if day["grepCalls"]][-DAYS_SHOWN:]) > 1:
        lines.append("Latest days: " + ", ".join(f"{day['day']} {day['savedVsGrep']:+,}" for day in days))
    return [*lines, *(map(recent_line, savings["recent"]) if list_recent else ()), ESTIMATES, *warnings]


def _line(name: str, totals: Totals) -> str:
    calls = f" ({counted(totals['calls'], 'call')})" if totals["calls"] else ""
    return f"{name} {_figures(totals)}{calls}"


TOOL = Tool("project_savings", "Tokens that these tools have saved or lost so far.", Arguments, run, recorded=False)
