"""What a name, a line or a path stands for when it is read: excerpts, an outline, or a choice."""

from __future__ import annotations

import os
from collections.abc import Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.base.errors import InputError
from ctxe_index.indexing.barrier import EARLY, FACTS
from ctxe_index.model.answers import qualified
from ctxe_index.model.facts import CALLABLE_KINDS
from ctxe_index.model.languages import CONFIG_FORMATS
from ctxe_index.queries.keys import keys_called, keys_in_project
from ctxe_index.queries.names import (
    Match,
    Narrowing,
    matches_in_file,
    matches_in_project,
    namesakes,
    own_name,
    with_copies_joined,
)
from ctxe_server.calls import naming
from ctxe_server.calls.call import Call
from ctxe_server.calls.source_file import (
    JSON_EXTENSIONS,
    cells_of,
    indexed_file,
    named_file,
    on_disk,
    unsaved_text,
)
from ctxe_server.calls.workspace import is_too_wide
from ctxe_server.inputs.ranges import Range
from ctxe_server.render.coverage import unread_configs
from ctxe_server.render.excerpts import LINES_AROUND, Excerpt, SourceFile, excerpts_of
from ctxe_server.render.places import Place, places_of
from ctxe_server.render.text import counted, shown

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View

MAX_NAMES = 50
WHOLE_LINES = 60
"""A line gives all of a symbol of this length, and of a function of any length that fits."""
KEYS_SHOWN = 5


class Choice(NamedTuple):
    """A name or a path that gave no source: why, and what it may mean."""

    name: str
    message: str
    places: Sequence[Place] = ()
    is_ambiguous: bool = False


class Outline(NamedTuple):
    file: SourceFile


Found = Excerpt | Outline | Choice


def in_scopes(call: Call, names: Sequence[str], paths: Sequence[str]) -> list[Found]:
    """Each name from every path that has it."""
    if len(paths) < 2:
        return by_name(call, names, paths[0] if paths else None, None)
    found: list[Found] = []
    unused = dict.fromkeys(paths)
    for name in names:
        answers = {path: by_name(call, [name], path, None) for path in paths}
        settled = {path: own for path, own in answers.items() if not isinstance(own[0], Choice) or own[0].is_ambiguous}
        found += [item for own in settled.values() for item in own] or answers[paths[0]]
        unused = {path: None for path in unused if path not in settled}
    return found + ([Choice("", shown(f"None of these names is in {', '.join(unused)}."))] if unused else [])


def checked_names(given: Sequence[str]) -> list[str]:
    if len(given) > MAX_NAMES:
        raise InputError(f"symbol takes at most {MAX_NAMES} names; ask for the others in another call")
    return list(dict.fromkeys(map(naming.checked_name, given)))


def _file(call: Call, path: str, *, parsed: bool, line: int = 0) -> SourceFile:
    if not on_disk(call, path) and not unsaved_text(call, path) and _is_indexable(call, path):
        path = call.query(lambda view: _ending_in(view, call, path, line), EARLY)
    return named_file(call, path, parsed=parsed)


def _ending_in(view: View, call: Call, path: str, line: int) -> str:
    """Answers shorten a place to `app.ts:40`. Unless one file fits that, the error names the nearest."""
    files = [file for file in view.files() if line and file.endswith(f"/{path}")]
    if 1 < len(files) <= MAX_NAMES:
        files = [file for file in files if not (text := view.source(file)) or text.text.count("\n", 0, -1) >= line - 1]
    return os.path.join(view.root, files[0] if len(files) == 1 else call.listed_file(view, path, "path"))


def _is_indexable(call: Call, path: str) -> bool:
    try:
        call.project_path(path, "path")
    except InputError:
        return False
    return call.root is not None and not is_too_wide(call.root)


def in_place(call: Call, path: str, ranges: Sequence[Range]) -> list[Found]:
    last = max((each.first for each in ranges), default=0)
    file = _file(call, path, parsed=not ranges or any(each.is_line for each in ranges), line=last)
    if ranges:
        return [found for each in ranges for found in (_around if each.is_line else _range)(file, each)]
    if not file.lines:
        return [Choice(file.path, f"{file.title()} is empty")]
    if file.symbols or cells_of(file):
        return [Outline(file)]
    is_json = file.unparsed and file.extension in JSON_EXTENSIONS
    cure = f"; {call.name_of('project_json_read')} pages it" if is_json else ""
    return [Excerpt(file, 1, len(file.lines), f"(not outlined: {file.unparsed or 'no symbols'}{cure})")]


def _range(file: SourceFile, lines: Range) -> list[Excerpt]:
    if lines.first > len(file.lines):
        raise InputError(f"lines start at {lines.first}, but {file.title()} has {counted(len(file.lines), 'line')}")
    return [Excerpt(file, lines.first, min(lines.last or len(file.lines), len(file.lines)))]


def _around(file: SourceFile, lines: Range) -> list[Excerpt]:
    """The innermost symbol that holds the line; of a long one, the lines around it."""
    line = lines.first
    if line > len(file.lines):
        raise InputError(f"path names line {line}, but {file.title()} has {counted(len(file.lines), 'line')}")
    symbols = [symbol for symbol in file.symbols if symbol.start_line <= line <= symbol.end_line]
    holders = symbols or [cell for cell in cells_of(file) if cell.line <= line <= cell.end_line]
    if not holders:
        note = f"(not outlined: {file.unparsed})" if file.unparsed else f"(line {line} is in no symbol)"
        return [Excerpt(file, 1, len(file.lines), note, focus=line).around_focus(LINES_AROUND)]
    # A key of one line says nothing that the caller has not seen.
    holders = [symbol for symbol in holders if symbol.kind != "key" or symbol.end_line > symbol.line] or holders
    # Of the symbols that start on one line, the first is the one that the line declares.
    innermost = max(holders, key=lambda symbol: symbol.start_line)
    excerpts = list(excerpts_of(file, Match(file.path, namesakes(file.symbols, innermost) or [innermost])))
    if line <= innermost.line:
        return excerpts
    own = next(each for each in excerpts if each.first <= line <= each.last)._replace(focus=line)
    if innermost.kind not in CALLABLE_KINDS and own.last - own.first >= WHOLE_LINES:
        return [own.around_focus(LINES_AROUND)]
    return [own if each.first == own.first else each for each in excerpts]


def by_name(call: Call, names: Sequence[str], path: str | None, line: int | None) -> list[Found]:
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
    if file.extension in CONFIG_FORMATS and not file.unparsed:
        return _in_config(call, file, name, line)
    here = [symbol for symbol in file.symbols if line and symbol.start_line <= line <= symbol.end_line]
    matches = matches_in_file(file.path, here, name) or matches_in_file(file.path, file.symbols, name)
    matches = matches or matches_in_file(file.path, [*file.symbols, *cells_of(file)], name, any_case=True)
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


def _in_config(call: Call, file: SourceFile, name: str, line: int | None) -> Sequence[Found]:
    matches = keys_called(file.path, file.symbols, name) or keys_called(file.path, file.symbols, name, any_case=True)
    here = [match for match in matches if any(key.start_line <= (line or 0) <= key.end_line for key in match.symbols)]
    if len(matches := here or matches) > KEYS_SHOWN:
        return [_ambiguous(name, matches)]
    if matches:
        return [excerpt for match in matches for excerpt in excerpts_of(file, match)]
    if several := _listed_in(name):
        return [found for each in several for found in _in_config(call, file, each, line)]
    ends = {
        ".".join(qualified(key).split(".")[-name.count(".") - 1 :]): qualified(key) for key in file.symbols[:20_000]
    }
    nearest = ", ".join(ends[end] for end in get_close_matches(name[:100], ends))
    return [Choice(name, shown(f"No key {name} in {file.title()}." + (nearest and f" Nearest: {nearest}")))]


def _in_project(view: View, call: Call, name: str, wanted: Narrowing) -> Sequence[Found]:
    matches = with_copies_joined(view, matches_in_project(view, name, wanted))
    if len(matches) == 1:
        call.stands_for(view, [matches[0].file])
        return list(excerpts_of(indexed_file(view, matches[0].file), matches[0]))
    if matches:
        return [_ambiguous(name, matches)]
    if several := _listed_in(name):
        return [found for each in several for found in _in_project(view, call, each, wanted)]
    if wanted and (elsewhere := matches_in_project(view, name)):
        return [Choice(name, shown(f"No symbol {name} in that path. Elsewhere:"), places_of(elsewhere))]
    keys, unread = keys_in_project(view, name, wanted)
    doubts = unread_configs(unread)
    if 0 < len(keys) <= KEYS_SHOWN:
        call.lossy_files.update(match.file for match in keys if view.words.rows[match.file].lossy)
        excerpts = [excerpt for match in keys for excerpt in excerpts_of(indexed_file(view, match.file), match)]
        return [*excerpts, *(Choice(name, doubt) for doubt in doubts)]
    if keys:
        return [_ambiguous(name, keys), *(Choice(name, doubt) for doubt in doubts)]
    return [Choice(name, "\n".join([naming.not_found(view, call, name), *doubts]))]


def _listed_in(name: str) -> list[str]:
    """The names in "a, b". A heading may hold a comma, so this is tried last."""
    return checked_names([each for each in name.split(",") if each.strip()]) if "," in name else []


def _ambiguous(name: str, matches: Sequence[Match]) -> Choice:
    message = shown(f"{len(matches)} symbols match {name}; give its container, or path:line")
    return Choice(name, message, places_of(matches), is_ambiguous=True)
