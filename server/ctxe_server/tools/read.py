"""project_read: symbols' source, files' outlines, and ranges of lines."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, NotRequired

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.model.facts import Symbol
from ctxe_server.calls import naming
from ctxe_server.calls.baselines import grep_tokens, read_tokens
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import DEFAULT_BUDGET, Result, Tool, argument, root_argument
from ctxe_server.calls.passages import Choice, Found, Outline, by_name, checked_names, in_place, in_scopes
from ctxe_server.calls.source_file import (
    cells_of,
    credit,
    on_disk,
    slice_within_line,
    styled,
    unsaved_text,
)
from ctxe_server.inputs.ranges import PATH_AND_NAME, PLACES, Range, joined_ranges, ranges_in, ranges_of_lines
from ctxe_server.render.budget import fits, shares
from ctxe_server.render.excerpts import Continuations, Excerpt, Part, SourceFile, fitted
from ctxe_server.render.outline import outline
from ctxe_server.render.places import Place
from ctxe_server.render.text import counted, shown

if TYPE_CHECKING:
    pass

MAX_PATHS = 20
RANGES_BUDGET = 10_000
"""Of the ranges that are asked for outright, where no budget is given. Agents cut a longer answer themselves."""
TOKENS_A_NAME = 600


@attrs.frozen
class Arguments:
    symbol: tuple[str, ...] = argument("names, Class.method or a.key", (), everyday=True)
    path: tuple[str, ...] = argument("alone: outline; path:line: its symbol; path:10-40,60-70", (), everyday=True)
    lines: str | None = argument("as 10-40, or 10-40,60-70", None, everyday=True, convert=joined_ranges)
    numbered: bool = argument("line numbers", False, everyday=True)
    comments: bool = argument("keep comments and docstrings", True)
    budget: int | None = argument("most tokens", None, minimum=1, everyday=True)
    root: str | None = root_argument()


class Reading(Result):
    parts: list[Part]
    candidates: NotRequired[list[Place]]
    tokens: int


class Asked(NamedTuple):
    """A path, with the lines or the name that follow it."""

    path: str
    ranges: Sequence[Range] = ()
    name: str = ""


def run(arguments: Arguments, call: Call) -> Reading:
    # Some models fill in every argument, and leave the unused ones blank.
    paths = list(dict.fromkeys(filter(None, arguments.path)))
    call.enter_to_read(arguments.root, paths[0] if paths else None)
    if len(paths) > MAX_PATHS:
        raise InputError(f"path takes at most {MAX_PATHS} files; ask for the others in another call")
    names = checked_names(arguments.symbol) if any(arguments.symbol) or not paths else []
    asked = [_asked(call, path, arguments.lines) for path in paths]
    if names and arguments.lines:
        raise InputError("lines does not go with symbol; give one of them, or path:10-40")
    if not names and not asked:
        raise InputError(
            "path is required with lines" if arguments.lines else "symbol or path is required: what to read"
        )
    if names and len(asked) == 1 and [each.is_line for each in asked[0].ranges] == [True]:
        return _reading(by_name(call, names, asked[0].path, asked[0].ranges[0].first), arguments, call)
    scopes = [each.path for each in asked if names and not each.ranges and not each.name]
    found = in_scopes(call, names, scopes) if names else []
    others = [each for each in asked if not names or each.ranges or each.name]
    for each in others:
        try:
            found += (
                by_name(call, [each.name], each.path, None) if each.name else in_place(call, each.path, each.ranges)
            )
        except InputError as error:
            if len(others) + len(names) == 1:
                raise
            found.append(Choice(each.path, shown(str(error))))  # One wrong path does not cost the others.
    return _reading(found, arguments, call)


def _asked(call: Call, text: str, lines: str | None) -> Asked:
    """A file that has the whole name wins over any reading of its end."""
    is_whole = on_disk(call, text) or unsaved_text(call, text)
    place = None if is_whole else PLACES.fullmatch(text)
    if place and lines:
        raise InputError(f"lines is given twice; drop :{place[2]} from path")
    if place or lines:
        ranges = (
            ranges_in(place[2]) if place else [each._replace(is_line=False) for each in ranges_of_lines(lines or "")]
        )
        return Asked(place[1] if place else text, ranges)
    named = None if is_whole else PATH_AND_NAME.fullmatch(text)
    is_named = named and (on_disk(call, named[1]) or unsaved_text(call, named[1]))
    return Asked(named[1], name=naming.checked_name(named[2])) if named and is_named else Asked(text)


def _reading(found: Sequence[Found], arguments: Arguments, call: Call) -> Reading:
    more = Continuations(partial(_again, arguments, call), partial(slice_within_line, call))
    width, budget = call.settings.max_context_len, arguments.budget or _default_budget(arguments)

    def render(item: Found, room: int) -> tuple[str, Part | None]:
        if isinstance(item, Excerpt):
            return fitted(item, room, width, more)
        if isinstance(item, Choice):
            return naming.candidate_list(call, item.name, item.message, item.places, room), None
        file, notes = item.file, budget - call.room_in(budget)
        title = f"{file.title()}: {counted(len(file.lines), 'line')}"
        text = outline(title, _outlined(file), room, width, lambda need: more.read(path=file.path, budget=need + notes))
        return text, Part(file=file.path, line=1, endLine=len(file.lines))

    found = _styled(found, arguments, call)
    rendered: dict[int, tuple[str, Part | None]] = {}
    is_outright = [isinstance(item, Excerpt) and not item.note and not arguments.budget for item in found]
    for outright, most in ((False, budget), (True, RANGES_BUDGET)):
        own = {position: item for position, item in enumerate(found) if is_outright[position] == outright}
        room = call.room_in(most)
        pieces = [render(item, room) for item in own.values()]
        if len(own) > 1 and not fits("\n\n".join(text for text, _ in pieces), room):
            needs = [estimate_tokens(text) for text, _ in pieces]
            pieces = list(map(render, own.values(), shares(needs, max(room - 2 * len(own), 0))))
        rendered.update(zip(own, pieces, strict=True))
    pieces = [rendered[position] for position in range(len(found))]
    text = "\n\n".join(text for text, _ in pieces)
    result = Reading(text=text, parts=[part for _, part in pieces if part], tokens=estimate_tokens(text))
    sources = (text for item, (text, _) in zip(found, pieces, strict=True) if isinstance(item, Excerpt))
    _state_baselines(found, "\n\n".join(sources), call)
    if candidates := [place for item in found if isinstance(item, Choice) for place in item.places]:
        result["candidates"] = candidates[: call.settings.max_hits]
    return result


def _default_budget(arguments: Arguments) -> int:
    """A cut function costs another call, so a longer list of names gets more."""
    return min(max(DEFAULT_BUDGET, TOKENS_A_NAME * len(set(arguments.symbol))), RANGES_BUDGET // 2)


def _styled(found: Sequence[Found], arguments: Arguments, call: Call) -> list[Found]:
    """Each thing once: two names, or two lines, may mean the same excerpt."""
    files = {item.file.path: item.file for item in found if isinstance(item, Excerpt)}
    looks = {
        path: styled(call, file, numbered=arguments.numbered, comments=arguments.comments)
        for path, file in files.items()
    }
    items: dict[object, Found] = {}
    for item in found:
        if not isinstance(item, Excerpt):
            items[item[:2] if isinstance(item, Choice) else item.file.path] = item
            continue
        # The files of two excerpts differ only in whether they were parsed.
        item = item._replace(file=looks[item.file.path]._replace(symbols=item.file.symbols))
        is_narrowed = item.focus and not fits(item.whole(), (arguments.budget or DEFAULT_BUDGET) // len(found))
        items[item.file.path, item.first, item.last, is_narrowed and item.focus] = item
    return list(items.values())


def _outlined(file: SourceFile) -> Sequence[Symbol]:
    """A notebook's symbols stand under its cells."""
    if not (cells := cells_of(file)):
        return file.symbols
    inside = (symbol._replace(depth=symbol.depth + 1) for symbol in file.symbols)
    return sorted([*cells, *inside], key=lambda symbol: symbol.line)


def _state_baselines(found: Sequence[Found], text: str, call: Call) -> None:
    for file in {item.file.path: item.file for item in found if not isinstance(item, Choice)}.values():
        credit(call, file)
    ranges = [(item.file.path, item.file.lines, item.first, item.last) for item in found if isinstance(item, Excerpt)]
    outlined = [item.file for item in found if isinstance(item, Outline)]
    declarations = [("", each.line, each.signature) for file in outlined for each in file.symbols]
    if ranges or outlined:
        call.instead_of((read_tokens(text, ranges) if ranges else 0) + (grep_tokens(declarations) if outlined else 0))


def _again(arguments: Arguments, call: Call, /, **changed: object) -> str:
    kept = {"numbered": arguments.numbered, "comments": arguments.comments, "budget": arguments.budget}
    return call.continuation(TOOL.name, **{**kept, "root": call.root_to_name, **changed})


TOOL = Tool(
    "project_read", "Read symbols' source by name, or a file's outline. Use before opening a file.", Arguments, run
)
