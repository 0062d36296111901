"""project_read: a symbol's source, a file's outline, or a range of lines."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, NotRequired

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.barrier import EARLY, FACTS
from ctxe_index.queries.names import Match, Narrowing, matches_in_file, matches_in_project, namesakes, own_name
from ctxe_server.calls import naming
from ctxe_server.calls.baselines import grep_tokens, read_tokens
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument, budget_argument, root_argument
from ctxe_server.calls.source_file import (
    credit,
    indexed_file,
    named_file,
    on_disk,
    slice_within_line,
    split_place,
    unsaved_text,
)
from ctxe_server.calls.workspace import is_too_wide
from ctxe_server.render.budget import fits, shares
from ctxe_server.render.excerpts import Continuations, Excerpt, Part, SourceFile, excerpts_of, fitted
from ctxe_server.render.outline import outline
from ctxe_server.render.places import Place, places_of
from ctxe_server.render.text import counted, shown

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View

MAX_NAMES = 50
LINES_AROUND = 10
_RANGE = re.compile(r"\s*L?(\d{1,9})\s*(?:(-|:|,|\.\.)\s*L?(\d{1,9})?)?\s*")


@attrs.frozen
class Arguments:
    symbol: tuple[str, ...] = argument("names or Class.method", (), everyday=True)
    path: str | None = argument("alone: outline; path:line: its symbol", None, everyday=True)
    lines: str | None = argument("as 10-40", None, everyday=True)
    budget: int = budget_argument()
    root: str | None = root_argument()


class Reading(Result):
    parts: list[Part]
    candidates: NotRequired[list[Place]]
    tokens: int


class Choice(NamedTuple):
    """A name that gave no source: why, and what it may mean."""

    name: str
    message: str
    places: Sequence[Place] = ()


Found = Excerpt | Choice


def run(arguments: Arguments, call: Call) -> Reading:
    call.enter_to_read(arguments.root, arguments.path)
    path, place = split_place(call, arguments.path) if arguments.path else (None, None)
    if place and arguments.lines:
        raise InputError(f"lines is given twice; drop :{place} from path")
    lines = arguments.lines or (place if place and "-" in place else None)
    # Some models fill in every argument, and leave the unused ones blank.
    if arguments.symbol and (any(arguments.symbol) or not path):
        if lines:
            raise InputError("lines does not go with symbol; give one of them")
        found = _by_name(call, _names(arguments.symbol), path, int(place) if place else None)
        return _reading(found, arguments, call)
    if not path:
        raise InputError("path is required with lines" if lines else "symbol or path is required: what to read")
    file = _file(call, path, parsed=not lines)
    if lines:
        return _reading([Excerpt(file, *_range(file, lines))], arguments, call)
    if place:
        return _reading(_around(file, int(place)), arguments, call)
    return _outline(file, arguments, call)


def _names(given: Sequence[str]) -> list[str]:
    if len(given) > MAX_NAMES:
        raise InputError(f"symbol takes at most {MAX_NAMES} names; ask for the others in another call")
    return list(dict.fromkeys(map(naming.checked_name, given)))


def _file(call: Call, path: str, *, parsed: bool) -> SourceFile:
    if not on_disk(call, path) and not unsaved_text(call, path) and _is_indexable(call, path):
        # For its error, which names the nearest files of the whole project.
        call.query(lambda view: call.listed_file(view, path, "path"), EARLY)
    return named_file(call, path, parsed=parsed)


def _is_indexable(call: Call, path: str) -> bool:
    try:
        call.project_path(path, "path")
    except InputError:
        return False
    return call.root is not None and not is_too_wide(call.root)


def _range(file: SourceFile, text: str) -> tuple[int, int]:
    given = _RANGE.fullmatch(text)
    first = int(given[1]) if given else 0
    last = int(given[3]) if given and given[3] else first if given and not given[2] else max(len(file.lines), first)
    if not 1 <= first <= last:
        raise InputError(f'lines must be a range such as "10-40", counted from 1, not "{shown(text[:40])}"')
    if first > len(file.lines):
        raise InputError(f"lines start at {first}, but {file.title()} has {counted(len(file.lines), 'line')}")
    return first, min(last, len(file.lines))


def _around(file: SourceFile, line: int) -> list[Excerpt]:
    """The innermost symbol that holds the line."""
    if not 1 <= line <= len(file.lines):
        raise InputError(f"path names line {line}, but {file.title()} has {counted(len(file.lines), 'line')}")
    holders = [symbol for symbol in file.symbols if symbol.start_line <= line <= symbol.end_line]
    if not holders:
        note = f"(not outlined: {file.unparsed})" if file.unparsed else f"(line {line} is in no symbol)"
        return [Excerpt(file, max(line - LINES_AROUND, 1), min(line + LINES_AROUND, len(file.lines)), note)]
    # Of the symbols that start on one line, the first is the one that the line declares.
    innermost = max(holders, key=lambda symbol: symbol.start_line)
    return list(excerpts_of(file, Match(file.path, namesakes(file.symbols, innermost))))


def _outline(file: SourceFile, arguments: Arguments, call: Call) -> Reading:
    if not file.lines:
        return _result(f"{file.title()} is empty", [])
    if not file.symbols:
        note = f"(not outlined: {file.unparsed or 'no symbols'})"
        return _reading([Excerpt(file, 1, len(file.lines), note)], arguments, call)

    room = call.room_in(arguments.budget)

    def again(budget: int) -> str:
        return _again(arguments, call, path=file.path, budget=budget + arguments.budget - room)

    credit(call, file)
    call.instead_of(grep_tokens(("", each.line, each.signature) for each in file.symbols))
    title = f"{file.title()}: {counted(len(file.lines), 'line')}"
    text = outline(title, file.symbols, room, call.settings.max_context_len, again)
    return _result(text, [Part(file=file.path, line=1, endLine=len(file.lines))])


def _by_name(call: Call, names: Sequence[str], path: str | None, line: int | None) -> list[Found]:
    there = on_disk(call, path) if path else None
    if path and (unsaved_text(call, path) or (there and not os.path.isdir(there)) or not _is_indexable(call, path)):
        file = named_file(call, path, parsed=True)
        return [found for name in names for found in _in_file(call, file, name, line)]

    def answer(view: View) -> list[Found]:
        wanted = naming.narrowing(view, call, path, "path")
        return [found for name in names for found in _in_project(view, call, name, wanted)]

    return call.query(answer, FACTS)


def _in_file(call: Call, file: SourceFile, name: str, line: int | None) -> Sequence[Found]:
    """The index is asked only for a name that the file does not declare, which may be inherited or elsewhere."""
    here = [symbol for symbol in file.symbols if line and symbol.start_line <= line <= symbol.end_line]
    matches = matches_in_file(file.path, here, name) or matches_in_file(file.path, file.symbols, name)
    matches = matches or matches_in_file(file.path, file.symbols, name, any_case=True)
    if len(matches) == 1:
        return list(excerpts_of(file, matches[0]))
    if matches:
        return [_ambiguous(name, matches)]
    if file.unparsed:
        return [Choice(name, f"{file.title()} is not parsed ({file.unparsed}); read it by lines.")]
    if several := _listed_in(name):
        return [found for each in several for found in _in_file(call, file, each, line)]
    if _is_indexable(call, file.path):
        return call.query(lambda view: _in_project(view, call, name, file.path.__eq__), FACTS)
    known = {symbol.name for symbol in file.symbols}
    return [Choice(name, naming.no_symbol(name, get_close_matches(own_name(name)[:100], known)))]


def _in_project(view: View, call: Call, name: str, wanted: Narrowing) -> Sequence[Found]:
    matches = matches_in_project(view, name, wanted)
    if len(matches) == 1:
        call.stands_for(view, [matches[0].file])
        return list(excerpts_of(indexed_file(view, matches[0].file), matches[0]))
    if matches:
        return [_ambiguous(name, matches)]
    if several := _listed_in(name):
        return [found for each in several for found in _in_project(view, call, each, wanted)]
    if wanted and (elsewhere := matches_in_project(view, name)):
        return [Choice(name, shown(f"No symbol {name} in that path. Elsewhere:"), places_of(elsewhere))]
    return [Choice(name, naming.not_found(view, call, name))]


def _listed_in(name: str) -> list[str]:
    """The names in "a, b". A heading may hold a comma, so this is tried last."""
    return _names([each for each in name.split(",") if each.strip()]) if "," in name else []


def _ambiguous(name: str, matches: Sequence[Match]) -> Choice:
    message = shown(f"{len(matches)} symbols match {name}; give its container, or path:line")
    return Choice(name, message, places_of(matches))


def _reading(found: Sequence[Found], arguments: Arguments, call: Call) -> Reading:
    more = Continuations(partial(_again, arguments, call), partial(slice_within_line, call))

    def render(item: Found, budget: int) -> tuple[str, Part | None]:
        if isinstance(item, Excerpt):
            return fitted(item, budget, call.settings.max_context_len, more)
        return naming.candidate_list(call, item.name, item.message, item.places, budget), None

    # Two names may mean the same lines.
    found = list(
        {(item.file.path, *item[1:3]) if isinstance(item, Excerpt) else item.name: item for item in found}.values()
    )
    for file in {item.file.path: item.file for item in found if isinstance(item, Excerpt)}.values():
        credit(call, file)
    room = call.room_in(arguments.budget)
    rendered = [render(item, room) for item in found]
    if len(found) > 1 and not fits("\n\n".join(text for text, _ in rendered), room):
        needs = [estimate_tokens(text) for text, _ in rendered]
        rendered = list(map(render, found, shares(needs, max(room - 2 * len(found), 0))))
    result = _result("\n\n".join(text for text, _ in rendered), [part for _, part in rendered if part])
    if ranges := [
        (item.file.path, item.file.lines, item.first, item.last) for item in found if isinstance(item, Excerpt)
    ]:
        call.instead_of(read_tokens(result["text"], ranges))
    if candidates := [place for item in found if isinstance(item, Choice) for place in item.places]:
        result["candidates"] = candidates[: call.settings.max_hits]
    return result


def _result(text: str, parts: list[Part]) -> Reading:
    return Reading(text=text, parts=parts, tokens=estimate_tokens(text))


def _again(arguments: Arguments, call: Call, /, **changed: object) -> str:
    return call.continuation(TOOL.name, **{"budget": arguments.budget, "root": call.root_to_name, **changed})


TOOL = Tool(
    "project_read", "Read symbols' source by name, or a file's outline. Use before opening a file.", Arguments, run
)
