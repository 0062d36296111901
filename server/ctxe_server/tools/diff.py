"""project_diff: what a change consists of, what it affects and broke, and which tests to run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple, NotRequired, TypedDict

import attrs

from ctxe_index.model.answers import Occurrence, qualified
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import (
    DEFAULT_BUDGET,
    Result,
    Tool,
    argument,
    budget_argument,
    limit_argument,
    root_argument,
)
from ctxe_server.calls.filters import change_filter, within_argument
from ctxe_server.render.review_text import Listed, ReviewText, reason_for
from ctxe_server.render.text import shown
from ctxe_server.render.use_list import Quoter, Row, Section

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View
    from ctxe_index.queries.changes.review import Review
    from ctxe_index.queries.changes.symbols import SymbolChange

FEWEST_TESTS = 5
MOST_ROWS = 5000
"""For the text, where `limit` is lower."""


@attrs.frozen
class Arguments:
    revision: str | None = argument("default HEAD; or main..., A..B, A^!", None, positional=True, everyday=True)
    within: tuple[str, ...] = within_argument(everyday=False)
    budget: int = budget_argument(everyday=False)
    limit: int | None = limit_argument()
    root: str | None = root_argument()


class ChangedSymbol(TypedDict):
    name: str
    container: NotRequired[str]
    kind: str
    file: str
    line: int
    change: Literal["added", "removed", "moved", "signature", "body"]
    oldFile: NotRequired[str]


class ChangedFile(TypedDict):
    file: str
    change: Literal["added", "removed", "moved", "modified"]
    oldFile: NotRequired[str]
    folded: NotRequired[str]


class AffectedUse(TypedDict):
    file: str
    line: int
    column: int
    container: NotRequired[str]
    context: str
    certain: bool
    symbol: str
    via: NotRequired[str]
    implements: NotRequired[bool]


class TestEntry(TypedDict):
    file: str
    reason: str


class DiffTotals(TypedDict):
    changed: int
    files: int
    callers: int
    broken: int


class Diff(Result):
    changed: list[ChangedSymbol]
    files: list[ChangedFile]
    callers: list[AffectedUse]
    broken: list[AffectedUse]
    tests: list[TestEntry]
    totals: DiffTotals
    caveats: list[str]


class _Place(NamedTuple):
    title: str
    row: Row
    symbol: str
    certain: bool
    via: str = ""
    implements: bool = False


def run(arguments: Arguments, call: Call) -> Diff:
    call.enter(arguments.root, *arguments.within[:10])
    return call.query(lambda view: _answer(view, arguments, call))


def _answer(view: View, arguments: Arguments, call: Call) -> Diff:
    from ctxe_index.queries.changes.review import review  # Every bridge loads this module to list it.

    found = review(view, arguments.revision, change_filter(view, call, arguments.within))
    limit, quoter = arguments.limit or call.settings.max_hits, Quoter(view, call.settings.max_context_len)
    lists = [list(_broken(found, quoter)), *(list(_affected(found, quoter, signature=each)) for each in (True, False))]
    broken, of_signatures, of_bodies = lists
    linked = [test for test in found.tests[FEWEST_TESTS:] if test.is_linked]
    tests = [*found.tests[:FEWEST_TESTS], *linked][: max(limit, FEWEST_TESTS)]
    most = max(limit, MOST_ROWS)
    sections = [_sections(places[:most]) for places in lists]
    listed = Listed(sections[0], sections[1], sections[2], tests, sum(len(places[most:]) for places in lists))

    def again(budget: int) -> str:
        raised = {"budget": budget, "root": call.root_to_name} | ({"limit": most + listed.cut} if listed.cut else {})
        return call.continuation(TOOL.name, **attrs.asdict(arguments, recurse=False) | raised)

    room, is_raised = call.room_in(arguments.budget), arguments.budget > DEFAULT_BUDGET
    changes, files, callers = found.symbols.changes, found.files.files, of_signatures + of_bodies
    call.stands_for(view, {place.row.path for place in (broken + of_signatures)[:limit]})
    text = ReviewText(view, found, listed)
    result = Diff(
        text=text.within(room, again, is_raised=is_raised),
        caveats=text.caveats(),
        changed=list(map(_changed_symbol, changes[:limit])),
        files=[],
        callers=list(map(_entry, callers[:limit])),
        broken=list(map(_entry, broken[:limit])),
        tests=[TestEntry(file=test.path, reason=reason_for(test)) for test in tests],
        totals=DiffTotals(changed=len(changes), files=len(files), callers=len(callers), broken=len(broken)),
    )
    for file in files[:limit]:
        result["files"].append(entry := ChangedFile(file=file.path, change=file.status))
        if file.status == "moved":
            entry["oldFile"] = file.old_path
        if file.fold:
            entry["folded"] = file.fold
    return result


def _broken(found: Review, quoter: Quoter) -> Iterator[_Place]:
    certain, possible, mentions, _ = found.breakage
    yield from (_Place("Broken", quoter.use(use), use.name, True) for use in certain)
    yield from (_Place("Possibly broken", quoter.use(use), use.name, False) for use in possible)
    yield from (_Place("Possibly broken", quoter.mention(each), name, False) for name, each in mentions)


def _affected(found: Review, quoter: Quoter, *, signature: bool) -> Iterator[_Place]:
    for name, is_signature, callers, implementations, mentions, _, _, only_certain in found.impacts.found:
        if is_signature != signature:
            continue
        prefix = "Untouched uses" if signature else "Certain uses" if only_certain else "Uses"
        for use, certain, base in callers:
            doubt = "" if certain else f" through {qualified(base)}" if base else ", possible"
            yield _Place(f"{prefix} of {name}{doubt}", quoter.use(use), name, certain, qualified(base) if base else "")
        for each in implementations:
            row = quoter.use(Occurrence(*each[:5], "declaration", None))._replace(
                container=each.container, label=each.container
            )
            yield _Place(f"Untouched implementations of {name}", row, name, True, implements=True)
        yield from (_Place(f"Mentions of {name}", quoter.mention(each), name, False) for each in mentions)


def _sections(places: list[_Place]) -> list[Section]:
    rows: dict[str, list[Row]] = {}
    for place in places:
        rows.setdefault(shown(place.title), []).append(place.row)
    return [Section(*item) for item in rows.items()]


def _changed_symbol(change: SymbolChange) -> ChangedSymbol:
    path, symbol = change.latest[:2]
    entry = ChangedSymbol(name=symbol.name, kind=symbol.kind, file=path, line=symbol.line, change=change.how)
    if symbol.container:
        entry["container"] = symbol.container
    if change.old and change.old.path != path:
        entry["oldFile"] = change.old.path
    return entry


def _entry(place: _Place) -> AffectedUse:
    row = place.row
    entry = AffectedUse(
        file=row.path,
        line=row.line,
        column=row.column + 1,
        context=row.text,
        certain=place.certain,
        symbol=place.symbol,
    )
    if row.container:
        entry["container"] = row.container
    if place.via:
        entry["via"] = place.via
    if place.implements:
        entry["implements"] = True
    return entry


TOOL = Tool(
    "project_diff", "After edits: changed symbols, untouched callers, what broke, tests to run.", Arguments, run
)
