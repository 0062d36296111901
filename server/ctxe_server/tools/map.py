"""project_map: a repository's overview, or where to look for a task."""

import os
from collections.abc import Sequence
from typing import NotRequired, TypedDict

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.view import View
from ctxe_index.model.facts import Symbol
from ctxe_index.queries.map.locate import locate
from ctxe_index.queries.map.overview import Overview
from ctxe_index.queries.map.places import MAX_PLACES, MIN_PLACES, Focus, RankedFile
from ctxe_index.queries.symbols import file_filter, find_symbols, names_near
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument, root_argument
from ctxe_server.render import map_text
from ctxe_server.render.coverage import gaps
from ctxe_server.render.map_text import cost_of, most_that_fit
from ctxe_server.render.task_map import TaskMap
from ctxe_server.render.text import clipped, counted, shown

MAX_QUERY_BYTES = 100 * 1024
MAX_FOCUS = 100
MAX_QUOTED_QUERY = 30
FOLDERS_SHARE = 0.25
TOKENS_A_CENTRAL_FILE = 10
TOKENS_A_MATCH = 100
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


class PassageEntry(TypedDict):
    file: str
    line: int
    endLine: int


class Map(Result):
    files: list[MapFile]
    passages: NotRequired[list[PassageEntry]]
    tokens: int
    html: NotRequired[str]


def run(arguments: Arguments, call: Call) -> Map:
    call.enter(arguments.root, *arguments.focus[:MAX_FOCUS])
    if len(arguments.query.encode()) > MAX_QUERY_BYTES:
        raise InputError("query is over 100 KB; keep the description and the traceback, and drop the rest")
    if len(arguments.focus) > MAX_FOCUS:
        raise InputError(f"focus has over {MAX_FOCUS} items; name their folder, or a glob")
    return call.query(lambda view: answer(view, arguments, call))


def answer(view: View, arguments: Arguments, call: Call) -> Map:
    focus = _focus(view, arguments.focus, call)
    result = (_for_task if arguments.query.strip() else _overview)(view, arguments, focus, call)
    if arguments.html:
        from ctxe_server.graph_page import render_page

        result["html"] = render_page(view, os.path.basename(view.root))
    return result


def _for_task(view: View, arguments: Arguments, focus: Focus, call: Call) -> Map:
    located = locate(view, arguments.query, focus, _most_places(arguments.budget // TOKENS_A_MATCH))
    if not located.places:
        lines = ["No match. Try other words, or no query for an overview.", *call.other_roots()]
        return _result([lines, lines[:1]], [], arguments, call)
    text, matching = TaskMap(view, located), sum(place.score > 0 for place in located.places)
    room = int(call.room_in(arguments.budget) * USABLE_SHARE)
    lines = text.lines(room - estimate_tokens(_rest(located.matches, "file", arguments, call)))
    left = max(located.matches, matching) - len({each.file for each in text.shown}) - len(text.named)
    rest = [_rest(left, "file", arguments, call, can_grow=len(text.named) < MAX_PLACES)] if left else []
    entries = [_entry(place, text.symbols_shown(place.file)) for place in located.places]
    result = _result([lines + rest] * bool(lines) + [[shown(located.places[0].file)]], entries, arguments, call)
    shown_passages = text.shown if lines and result["text"].startswith(lines[0]) else []
    result["passages"] = [PassageEntry(file=each.file, line=each.first, endLine=each.last) for each in shown_passages]
    return result


def _overview(view: View, arguments: Arguments, focus: Focus, call: Call) -> Map:
    overview, most = Overview(view), _most_places(arguments.budget // TOKENS_A_CENTRAL_FILE)
    places = overview.places(focus, most)
    missed = gaps(view, unread=not places)
    if not places:
        return _result([["No source files.", *missed], ["No source files."]], [], arguments, call)
    head = [] if focus else map_text.head_lines(view, overview, int(arguments.budget * FOLDERS_SHARE))
    pieces = map_text.overview_pieces(places)
    was_limited = most < MAX_PLACES and sum(place.score > 0 for place in places) >= most

    def whole(count: int) -> list[str]:
        files = len(overview.roles) - len({piece.place for piece in pieces[:count]})
        left, noun = (files, "file") if files > 0 else (len(pieces) - count, "symbol")
        rest = [_rest(left, noun, arguments, call, can_grow=was_limited or count < len(pieces))] if left else []
        return head + map_text.place_lines(view, places, pieces[:count]) + rest + missed

    count = most_that_fit(len(pieces), int(arguments.budget * USABLE_SHARE), lambda n: whole(n) + call.notes)
    symbols = map_text.symbols_by_place(pieces[: max(count, 1)])
    listed = places[: max(MIN_PLACES, max(symbols, default=0) + 1)]
    entries = [_entry(place, symbols.get(at, [])) for at, place in enumerate(listed)]
    shortest = [map_text.place_lines(view, places, pieces[:1]), [shown(places[0].file)]]
    return _result([whole(count)] * bool(count) + shortest, entries, arguments, call)


def _most_places(affordable: int) -> int:
    return min(max(affordable, MIN_PLACES), MAX_PLACES)


def _result(choices: Sequence[list[str]], files: list[MapFile], arguments: Arguments, call: Call) -> Map:
    """With the first text that fits. A tight budget leaves the best file's path alone."""
    for lines in choices:
        if (needed := cost_of(lines + call.notes)) <= arguments.budget:
            return Map(text="\n".join(lines), files=files, tokens=needed)
    raise InputError(f"budget {arguments.budget} is too small for one line; give at least {needed}")


def _rest(count: int, noun: str, arguments: Arguments, call: Call, *, can_grow: bool = True) -> str:
    left, budget = counted(count, f"more {noun}"), 2 * max(arguments.budget, MIN_PLACES * TOKENS_A_MATCH)
    if not can_grow:
        return f"{left}: name them in focus"
    if len(arguments.query) > MAX_QUOTED_QUERY:
        return f"{left}: the same call with budget {budget}"
    again = attrs.asdict(arguments, recurse=False) | {"budget": budget, "html": False}
    return f"{left}: {call.continuation(TOOL.name, **again)}"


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
    is_path = "/" in item or "\\" in item or view.parses(item)
    nearest = view.files_near(call.project_path(item, "focus")) if is_path else names_near(view, item)
    cure = f"did you mean {', '.join(nearest)}?" if nearest else "put plain words in query"
    return shown(f"focus {clipped(item, 200)} names no indexed file or symbol; {cure}")


def _entry(place: RankedFile, symbols: Sequence[Symbol]) -> MapFile:
    entries = []
    for symbol in symbols or [symbol for symbol, _ in place.symbols[:1]]:
        entries.append(MapSymbol(name=symbol.name, kind=symbol.kind, line=symbol.line, endLine=symbol.end_line))
        if symbol.container:
            entries[-1]["container"] = symbol.container
    return MapFile(file=place.file, score=float(f"{place.score:.3g}"), symbols=entries)


TOOL = Tool("project_map", "The likeliest code for a task. With no query, an overview.", Arguments, run)
