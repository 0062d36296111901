"""project_map: a repository's overview, or where to look for a task."""

import os
from collections.abc import Sequence
from typing import NamedTuple, NotRequired, TypedDict

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.base.paths import extension_of
from ctxe_index.indexing.view import View
from ctxe_index.model.facts import Symbol
from ctxe_index.queries.map.locate import locate
from ctxe_index.queries.map.overview import Overview
from ctxe_index.queries.map.places import MAX_PLACES, MIN_PLACES, Focus, Place
from ctxe_index.queries.symbols import file_filter, find_symbols, names_near
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument, root_argument
from ctxe_server.render import map_text
from ctxe_server.render.coverage import gaps
from ctxe_server.render.map_text import Piece, cost_of, most_that_fit
from ctxe_server.render.text import clipped, counted, shown

MAX_QUERY_BYTES = 100 * 1024
MAX_FOCUS = 100
MAX_QUOTED_QUERY = 80
FOLDERS_SHARE = 0.25
TOKENS_A_CENTRAL_FILE = 10
TOKENS_A_MATCH = 100
TOKENS_A_SYMBOL_OF_BEST = 160
# The estimator runs a few percent low on paths and signatures.
USABLE_SHARE = 0.94


@attrs.frozen
class Arguments:
    query: str = argument("task or bug report", "", positional=True, everyday=True)
    focus: tuple[str, ...] = argument("files or symbols", (), everyday=True)
    budget: int = argument("tokens", 1000, minimum=1, everyday=True)
    html: bool = argument("also return the import graph as a web page", False)
    root: str | None = root_argument()


class MapSymbol(TypedDict):
    name: str
    container: NotRequired[str]
    kind: str
    line: int
    endLine: int


class MapFile(TypedDict):
    file: str
    score: float
    symbols: list[MapSymbol]


class Map(Result):
    files: list[MapFile]
    tokens: int
    html: NotRequired[str]


class Draft(NamedTuple):
    """A map before it is cut to its budget."""

    head: list[str]
    places: list[Place]
    pieces: list[Piece]
    total: int
    """How many files it could name."""
    most: int
    """How many the budget let it consider."""


def run(arguments: Arguments, call: Call) -> Map:
    call.enter(arguments.root, *arguments.focus[:MAX_FOCUS])
    if len(arguments.query.encode()) > MAX_QUERY_BYTES:
        raise InputError("query is over 100 KB; keep the description and the traceback, and drop the rest")
    if len(arguments.focus) > MAX_FOCUS:
        raise InputError(f"focus has over {MAX_FOCUS} items; name their folder, or a glob")
    return call.query(lambda view: answer(view, arguments, call))


def answer(view: View, arguments: Arguments, call: Call) -> Map:
    focus = _focus(view, arguments.focus, call)
    draft = _for_task(view, arguments, focus) if arguments.query.strip() else _overview(view, arguments, focus)
    lines, pieces = _fitted(view, draft, arguments, call)
    symbols = map_text.symbols_by_place(pieces)
    listed = draft.places[: max(MIN_PLACES, max(symbols, default=0) + 1)]
    result = Map(
        text="\n".join(lines),
        files=[_entry(place, symbols.get(at, [])) for at, place in enumerate(listed)],
        tokens=cost_of(lines + call.notes),
    )
    if arguments.html:
        from ctxe_server.graph_page import render_page

        result["html"] = render_page(view, os.path.basename(view.root))
    return result


def _for_task(view: View, arguments: Arguments, focus: Focus) -> Draft:
    most = _most_places(arguments.budget // TOKENS_A_MATCH)
    places, total = locate(view, arguments.query, focus, most)
    head = [] if places else ["No match. Try other words, or no query for an overview."]
    pieces = map_text.task_pieces(places, max(arguments.budget // TOKENS_A_SYMBOL_OF_BEST, 1))
    return Draft(head, places, pieces, total, most)


def _overview(view: View, arguments: Arguments, focus: Focus) -> Draft:
    overview, most = Overview(view), _most_places(arguments.budget // TOKENS_A_CENTRAL_FILE)
    places = overview.places(focus, most)
    head = [] if places else ["No source files."]
    if places and not focus:
        head = map_text.head_lines(overview, int(arguments.budget * FOLDERS_SHARE))
    return Draft(head, places, map_text.overview_pieces(places), len(overview.roles), most)


def _most_places(affordable: int) -> int:
    return min(max(affordable, MIN_PLACES), MAX_PLACES)


def _fitted(view: View, draft: Draft, arguments: Arguments, call: Call) -> tuple[list[str], list[Piece]]:
    """The text's lines, and the pieces in them. A tight budget leaves the best file, then its path alone."""
    budget, missed = int(arguments.budget * USABLE_SHARE), gaps(view, unread=not draft.places)

    def rows(pieces: Sequence[Piece]) -> list[str]:
        return map_text.place_lines(view, draft.places, pieces, ranges=bool(arguments.query.strip()))

    def whole(count: int) -> list[str]:
        return draft.head + rows(draft.pieces[:count]) + _rest(draft, count, arguments, call) + missed

    count = most_that_fit(len(draft.pieces), budget, lambda n: whole(n) + call.notes)
    first = draft.pieces[:1]
    bare = [piece._replace(symbol=None) for piece in first]
    choices = [(whole(count), draft.pieces[:count])] if count else []
    choices += [(rows(first), first), (rows(bare), bare)] if first else [(whole(0), []), (draft.head, [])]
    for lines, pieces in choices:
        if (needed := cost_of(lines + call.notes)) <= arguments.budget:
            return lines, pieces
    raise InputError(f"budget {arguments.budget} is too small for one line; give at least {needed}")


def _rest(draft: Draft, count: int, arguments: Arguments, call: Call) -> list[str]:
    files = draft.total - len({piece.place for piece in draft.pieces[:count]})
    if files <= 0 and count == len(draft.pieces):
        return []
    left = counted(files, "more file") if files > 0 else counted(len(draft.pieces) - count, "more symbol")
    was_limited = draft.most < MAX_PLACES and sum(place.score > 0 for place in draft.places) >= draft.most
    if count == len(draft.pieces) and not was_limited:
        return [f"{left}: name them in focus"]
    budget = 2 * max(arguments.budget, MIN_PLACES * TOKENS_A_MATCH)
    if len(arguments.query) > MAX_QUOTED_QUERY:
        return [f"{left}: the same call with budget {budget}"]
    again = attrs.asdict(arguments, recurse=False) | {"budget": budget, "html": False}
    return [f"{left}: {call.continuation(TOOL.name, **again)}"]


def _focus(view: View, items: Sequence[str], call: Call) -> Focus:
    focus: dict[str, list[Symbol]] = {}
    for item in filter(None, map(str.strip, items)):
        if files := _files_named(view, item, call):
            focus = {file: [] for file in files} | focus
            continue
        hits = find_symbols(view, item, exact=True)
        if not hits:
            raise InputError(_unknown(view, item, call))
        for hit in [hit for hit in hits if hit.same_case] or hits:
            focus.setdefault(hit.file, []).append(hit.symbol)
    return focus


def _files_named(view: View, item: str, call: Call) -> list[str]:
    """A file, or the sources of a folder or glob."""
    path = call.project_path(item, "focus")
    if view.is_file(path):
        return [path]
    wanted = file_filter(view, path)
    return [file for file in view.files() if view.parses(file) and wanted(file)] if wanted else []


def _unknown(view: View, item: str, call: Call) -> str:
    is_path = "/" in item or "\\" in item or extension_of(item) in view.options.extensions
    nearest = view.files_near(call.project_path(item, "focus")) if is_path else names_near(view, item)
    cure = f"did you mean {', '.join(nearest)}?" if nearest else "put plain words in query"
    return shown(f"focus {clipped(item, 200)} names no indexed file or symbol; {cure}")


def _entry(place: Place, symbols: Sequence[Symbol]) -> MapFile:
    entries = []
    for symbol in symbols or [symbol for symbol, _ in place.symbols[:1]]:
        entries.append(MapSymbol(name=symbol.name, kind=symbol.kind, line=symbol.line, endLine=symbol.end_line))
        if symbol.container:
            entries[-1]["container"] = symbol.container
    return MapFile(file=place.file, score=float(f"{place.score:.3g}"), symbols=entries)


TOOL = Tool("project_map", "Rank the files and symbols for a task. With no query, an overview.", Arguments, run)
