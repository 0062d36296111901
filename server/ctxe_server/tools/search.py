"""project_search: the lines that match a pattern, in every listed text file."""

from collections import Counter
from collections.abc import Callable
from typing import Literal

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.view import View
from ctxe_index.queries.text.enclosing import Enclosures
from ctxe_index.queries.text.search import Matches, count_searched, search
from ctxe_index.text.patterns import Pattern, pattern_of, spans_lines
from ctxe_server.calls.baselines import grep_tokens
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
from ctxe_server.calls.filters import path_filter, tests_argument, within_argument
from ctxe_server.render.budget import budget_for, fits, most_that_fit
from ctxe_server.render.coverage import unsearched_text
from ctxe_server.render.hits import HitList, More, Row, Span, enclosing_span
from ctxe_server.render.places import LineEntry, line_entry
from ctxe_server.render.text import by_folder, counted, folder_lines

MAX_PATTERN_LENGTH = 10_000
MAX_HITS = 100_000
MAX_CONTEXT = 1000
RANKED_HITS = 1000
"""At least so many are kept, so that a declaration among them comes first."""
FEW_HITS = 3
FEW_HITS_BUDGET = 900
TOKENS_A_HIT = 10


@attrs.frozen
class Arguments:
    pattern: tuple[str, ...] = argument("regex", positional=True, everyday=True)
    fixed: bool = argument("take the pattern as it is", False)
    ignore_case: bool = argument("any case", False, everyday=True)
    word: bool = argument("only whole words", False)
    within: tuple[str, ...] = within_argument()
    glob: tuple[str, ...] = argument("also, files must match one of these", ())
    tests: bool = tests_argument()
    show: Literal["auto", "lines", "code", "files", "counts"] = argument(
        "code: the enclosing code too; auto: that, for few hits", "auto"
    )
    before: int = argument("lines to show before a hit", 0, minimum=0, maximum=MAX_CONTEXT)
    after: int = argument("lines to show after a hit", 0, minimum=0, maximum=MAX_CONTEXT)
    budget: int = budget_argument(everyday=False)
    limit: int | None = limit_argument()
    root: str | None = root_argument()


class Hits(Result):
    hits: list[LineEntry]
    total: int
    returned: int


def run(arguments: Arguments, call: Call) -> Hits:
    call.enter(arguments.root, *arguments.within[:10])
    given = arguments.pattern
    if not given or not all(given) or sum(map(len, given)) > MAX_PATTERN_LENGTH:
        raise InputError(f"pattern must have 1 to {MAX_PATTERN_LENGTH} characters; to match every line, give ^")
    if any("\n" in each or (not arguments.fixed and spans_lines(each)) for each in given):
        raise InputError("pattern holds a line break, but a match never spans lines; search for one of its lines")
    pattern = pattern_of(given, fixed=arguments.fixed, ignore_case=arguments.ignore_case, word=arguments.word)
    return call.query(lambda view: _answer(view, pattern, arguments, call))


def _answer(view: View, pattern: Pattern, arguments: Arguments, call: Call) -> Hits:
    limit = min(arguments.limit or call.settings.max_hits, MAX_HITS)
    wanted = path_filter(view, call, arguments.within, tests=arguments.tests, globs=arguments.glob)
    found = search(view, pattern, wanted, max(limit, RANKED_HITS))
    rows = _rows(view, found, limit)
    call.lossy_files.update(file.path for file in found.files if file.lossy)
    call.stands_for(view, {row.path for row in rows})
    notes = unsearched_text(view, found, pattern) + ([] if found.files else call.other_roots())
    text = _text(view, found, rows, notes, arguments, call)
    call.instead_of(_baseline(rows, text, arguments))
    width = call.settings.max_context_len
    hits = [line_entry(row.path, row.hit.line, row.quote(width), row.enclosure.container) for row in rows]
    return Hits(text=text, hits=hits, total=found.total, returned=len(hits))


def _baseline(rows: list[Row], text: str, arguments: Arguments) -> int:
    """A flood counts up to the limit, as with `rg | head`. Files, counts and context are what ripgrep prints too."""
    if rows and (arguments.show in ("files", "counts") or _span(arguments)):
        return estimate_tokens(text)
    return grep_tokens((row.path, row.hit.line, row.hit.text) for row in rows)


def _rows(view: View, found: Matches, limit: int) -> list[Row]:
    rows: list[Row] = []
    for file in found.files:
        view.cancellation.check()
        enclosures = Enclosures(view, file.path)
        for hit in file.hits[: limit - len(rows)]:
            enclosure = enclosures.at(hit.line)
            rows.append(Row(file.path, hit, enclosure, bool(enclosure.symbol and enclosure.symbol.line == hit.line)))
        if len(rows) == limit:
            break
    return rows


def _text(view: View, found: Matches, rows: list[Row], notes: list[str], arguments: Arguments, call: Call) -> str:
    if not found.files:
        searched = count_searched(view, found)
        is_filtered_out = not searched and not found.stopped and (arguments.glob or arguments.within)
        opening = f"No hit in {counted(searched, 'text file')}."
        return "\n".join(["No text file passes the filters." if is_filtered_out else opening, *notes])
    heading = f"{counted(found.total, 'hit')} in {counted(len(found.files), 'file')}"
    room = room_at_first = call.room_in(arguments.budget)

    def frame(lines: list[str]) -> str:
        return "\n".join([heading, *lines, *notes])

    def again(**changed: object) -> str:
        given = attrs.asdict(arguments, recurse=False) | {"root": call.root_to_name}
        return call.continuation(TOOL.name, **given | changed)

    def more(needed: int = 0) -> str:
        """`needed` is the budget for all, where that is known."""
        if needed:
            return f"All: {again(budget=needed + arguments.budget - room_at_first)}"
        limit = min(3 * max(len(rows), call.settings.max_hits), MAX_HITS)
        return f"Narrow with within, or: {again(budget=3 * arguments.budget, limit=limit)}"

    if arguments.show in ("files", "counts"):
        return _files(found, arguments.show == "counts", frame, room, more)
    listing = HitList(
        view,
        found.files,
        rows[: max(room // TOKENS_A_HIT * 3 + 1, call.settings.max_hits)],
        call.settings.max_context_len,
    )
    span = _span(arguments)
    if found.total > len(rows) and arguments.budget == DEFAULT_BUDGET and not arguments.limit:
        room //= 2  # A flood is narrowed more often than read.
    if arguments.show == "auto" and not span and found.total <= FEW_HITS:
        with_code = listing.within(frame, MAX_HITS, more, enclosing_span)
        if fits(with_code, min(room, FEW_HITS_BUDGET)):
            return with_code
    return listing.within(frame, room, more, span)


def _span(arguments: Arguments) -> Span | None:
    if arguments.before or arguments.after:
        return lambda row: (row.hit.line - arguments.before, row.hit.line + arguments.after)
    return enclosing_span if arguments.show == "code" else None


def _files(found: Matches, with_counts: bool, frame: Callable[[list[str]], str], budget: int, more: More) -> str:
    def text(count: int, cure: str = "") -> str:
        named = folder_lines((file.path, f":{file.total}" * with_counts) for file in found.files[:count])
        left = Counter({file.path: file.total if with_counts else 1 for file in found.files[count:]})
        return frame([*named, f"{counted(len(left), 'more file')}: {by_folder(left)}", cure] if left else named)

    count = len(found.files)
    if fits(whole := text(count), budget):
        return whole
    cure = more(budget_for(whole))
    return text(most_that_fit(min(count, budget), lambda taken: text(taken, cure), budget), cure)


TOOL = Tool("project_search", "Grep every text file; hits come with their enclosing code.", Arguments, run)
