"""The declaration that a call's `symbol`, `file` and `line` name, or why they name none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.base.errors import InputError
from ctxe_index.model.answers import qualified
from ctxe_index.model.roles import role_of
from ctxe_index.queries.names import Match, matches_in_file, matches_in_project, own_name
from ctxe_index.queries.subjects import on_line, other_meanings, without_aliases
from ctxe_server.calls import naming
from ctxe_server.calls.call import Call
from ctxe_server.calls.source_file import split_place
from ctxe_server.render.places import Place, label_of, place_of, places_of
from ctxe_server.render.text import shown

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View
    from ctxe_index.queries.navigation.navigator import Navigator, Position

NAMED_RIVALS = 2


class Asked(NamedTuple):
    name: str
    file: str | None
    line: int | None


class Subject(NamedTuple):
    place: Place
    label: str
    positions: Sequence[Position]
    """One for each declaration of the name, since a type and a value may share it."""
    notes: Sequence[str] = ()


class Unsettled(NamedTuple):
    message: str
    places: Sequence[Place] = ()
    """The declarations that the call may mean."""
    undeclared: str = ""
    """The name, where no declaration of it is known."""


def asked_by(call: Call, symbol: str | None, file: str | None, line: int | None) -> Asked:
    """Answers spell a place as `path:line`, so that is accepted for `file`, or for `symbol` alone."""
    given = file or symbol
    path, place = split_place(call, given) if given and not line else (None, None)
    if place is not None:
        symbol, file, line = symbol if file else None, path, int(place.partition("-")[0])
    if line and not file:
        raise InputError("file is required with line")
    if not symbol and not line:
        raise InputError("symbol is required: a name or Class.method; or give file and line")
    return Asked(naming.checked_name(symbol) if symbol else "", file, line)


def subject_of(view: View, navigator: Navigator, call: Call, asked: Asked) -> Subject | Unsettled:
    name, file, line = asked
    if not (file and line):
        return _by_name(view, navigator, call, name, file)
    path = naming.installed_file(view, call, file, "file") or call.listed_file(view, file, "file")
    subject = _on_line(view, navigator, path, line, name)
    if not name or isinstance(subject, Unsettled):
        return subject
    others = other_meanings(navigator, subject.positions, path, line, name)
    notes = [shown(f"The line also uses {qualified(found)} ({found.path}:{found.line}).") for found in others]
    return subject._replace(notes=[*subject.notes, *dict.fromkeys(notes)])


def _by_name(view: View, navigator: Navigator, call: Call, name: str, file: str | None) -> Subject | Unsettled:
    installed = naming.installed_file(view, call, file, "file") if file else None
    wanted = installed.__eq__ if installed else naming.narrowing(view, call, file, "file")
    matches = matches_in_file(installed, view.symbols_in(installed), name) if installed else []
    matches = matches or without_aliases(navigator, matches_in_project(view, name, wanted))
    if len(matches) == 1:
        return _declared(matches[0])
    if len(own := [match for match in matches if role_of(match.file) == "source"]) == 1:
        rivals = [match for match in matches if match is not own[0]]
        named = ", ".join(f"{match.file}:{match.symbols[0].line}" for match in rivals[:NAMED_RIVALS])
        more = f" and {len(rivals) - NAMED_RIVALS} more" * (len(rivals) > NAMED_RIVALS)
        return _declared(own[0])._replace(notes=[shown(f"Also declared outside the source: {named}{more}")])
    if matches:
        message = f"{len(matches)} symbols match {name}; give its container, or file and line"
        return Unsettled(shown(message), places_of(matches))
    if wanted and (elsewhere := matches_in_project(view, name)):
        return Unsettled(shown(f"No symbol {name} in that file. Elsewhere:"), places_of(elsewhere))
    if view.is_file(name.partition(":")[0]):
        return Unsettled(naming.not_found(view, call, name))
    return Unsettled(naming.not_found(view, call, name, with_gaps=False), undeclared=own_name(name) or name)


def _declared(match: Match) -> Subject:
    positions = [(each.file, symbol.line, symbol.column) for each in (match, *match.twins) for symbol in each.symbols]
    return Subject(place_of(match.file, match.symbols[0]), label_of(match), positions)


def _on_line(view: View, navigator: Navigator, path: str, line: int, name: str) -> Subject | Unsettled:
    symbols, meanings, names, has_name = on_line(view, navigator, path, line, name)
    if symbols:
        others = dict.fromkeys(symbol.name for symbol in symbols if symbol.name != symbols[0].name)
        notes = [shown(f"The line also declares {', '.join(others)}; pick one with symbol.")] if others else []
        return _declared(Match(path, symbols[:1]))._replace(notes=notes)
    where, spelled = shown(f"{path}:{line}"), shown(", ".join(names))
    if len(meanings) == 1:
        [(found, position)] = meanings.items()
        return Subject(place_of(view.spelled(found.path), found), qualified(found), [position])
    if meanings:
        places = [place_of(view.spelled(found.path), found) for found in meanings]
        return Unsettled(f"{where} names {len(places)} symbols; pick one with symbol", places)
    if reason := view.unparsed(path) if view.parses(path) else "unsupported language":
        return Unsettled(f"{shown(path)} is not parsed ({reason}), so its names are unknown.", (), own_name(name))
    if has_name:
        return Unsettled(f"{where}: no declaration is known for {spelled}.", (), names[0] if len(names) == 1 else "")
    if name and len(matches := matches_in_file(path, view.symbols_in(path), name)) == 1:  # An edit may have moved it.
        return _declared(matches[0])._replace(notes=[shown(f"Line {line} does not hold {name}.")])
    message = f"{where} holds no name {shown(name)}".rstrip() + (f", only {spelled}." if spelled else ".")
    # It may stand in a string or a comment there, or be declared in a way that is not understood.
    source = view.source(path)
    is_there = bool(name and source and own_name(name) in "".join(source.lines[line - 1 : line]))
    return Unsettled(message, (), own_name(name) * is_there)
