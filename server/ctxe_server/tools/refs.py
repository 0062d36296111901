"""project_references: the uses of a declaration, resolved as a compiler would."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, NotRequired, TypedDict, cast

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.model.answers import Declaration, Occurrence, References
from ctxe_index.model.shortfall import Shortfall
from ctxe_index.queries.health import unparsed_relatives
from ctxe_index.queries.names import (
    Match,
    Narrowing,
    matches_in_file,
    matches_in_project,
    namesakes,
    own_name,
    qualified,
)
from ctxe_server.calls import naming
from ctxe_server.calls.baselines import grep_tokens
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument, budget_argument, limit_argument, root_argument
from ctxe_server.calls.paging import Counts, page
from ctxe_server.calls.source_file import split_place
from ctxe_server.inputs.paths import PLACE
from ctxe_server.render.coverage import gaps
from ctxe_server.render.places import Place, label_of, place_of, places_of
from ctxe_server.render.shortfalls import shortfall_lines
from ctxe_server.render.text import counted, shown
from ctxe_server.render.use_list import Quoter, Use, UseList

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View
    from ctxe_index.queries.navigation.navigator import Navigator


@attrs.frozen
class Arguments:
    symbol: str | None = argument("name or Class.method", None, positional=True, everyday=True)
    file: str | None = argument("narrows symbol", None, everyday=True)
    line: int | None = argument("in file: a declaration, or a use to resolve", None, minimum=1, everyday=True)
    budget: int = budget_argument()
    limit: int | None = limit_argument()
    root: str | None = root_argument()


class UseEntry(TypedDict):
    file: str
    line: int
    column: int
    container: NotRequired[str]
    context: str
    certain: bool


class Uses(Result, Counts):
    definition: Place | None
    uses: list[UseEntry]
    candidates: NotRequired[list[Place]]


class Subject(NamedTuple):
    """What the call asks about."""

    place: Place
    label: str
    positions: Sequence[tuple[str, int, int]]
    """One for each declaration of the name, since a type and a value may share it."""
    notes: Sequence[str] = ()


class Unsettled(NamedTuple):
    """Why the call names no one declaration, and those that it may mean."""

    message: str
    places: Sequence[Place] = ()


def run(arguments: Arguments, call: Call) -> Uses:
    is_place = PLACE.fullmatch(arguments.symbol or "")
    call.enter(arguments.root, arguments.file, arguments.symbol if is_place else None)
    arguments = _with_place_split(arguments, call)
    if arguments.line and not arguments.file:
        raise InputError("file is required with line")
    if not arguments.symbol and not arguments.line:
        raise InputError("symbol is required: a name or Class.method; or give file and line")
    return call.query(lambda view: _answer(view, arguments, call))


def _with_place_split(arguments: Arguments, call: Call) -> Arguments:
    """Answers spell a place as `path:line`, so that is accepted for `file`, or for `symbol` alone."""
    given = arguments.file or arguments.symbol
    file, place = split_place(call, given) if given and not arguments.line else (None, None)
    if place is None:
        return arguments
    symbol = arguments.symbol if arguments.file else None
    return attrs.evolve(arguments, symbol=symbol, file=file, line=int(place.partition("-")[0]))


def _answer(view: View, arguments: Arguments, call: Call) -> Uses:
    from ctxe_index.queries.navigation.navigator import (
        Navigator,  # Here, since every bridge loads this module to list it.
    )

    navigator = Navigator(view)
    name = naming.checked_name(arguments.symbol) if arguments.symbol else ""
    if arguments.file and arguments.line:
        path = call.listed_file(view, arguments.file, "file")
        subject = _on_line(view, navigator, path, arguments.line, name)
        if name and isinstance(subject, Subject):
            subject = subject._replace(
                notes=[*subject.notes, *_other_meanings(navigator, subject, path, arguments.line, name)]
            )
    else:
        subject = _by_name(view, call, name, naming.narrowing(view, call, arguments.file, "file"))
    if isinstance(subject, Subject):
        return _uses(view, subject, _references(navigator, subject), navigator.shortfall, arguments, call)
    message = "\n".join([subject.message, *shortfall_lines(navigator.shortfall)])
    text = naming.candidate_list(call, name, message, subject.places, call.room_in(arguments.budget))
    result = Uses(text=text, definition=None, uses=[], total=0, returned=0)
    if subject.places:
        result["candidates"] = list(subject.places[: arguments.limit or call.settings.max_hits])
    return result


def _by_name(view: View, call: Call, name: str, wanted: Narrowing) -> Subject | Unsettled:
    matches = matches_in_project(view, name, wanted)
    if len(matches) == 1:
        return _declared(matches[0])
    if matches:
        message = f"{len(matches)} symbols match {name}; give its container, or file and line"
        return Unsettled(shown(message), places_of(matches))
    if wanted and (elsewhere := matches_in_project(view, name)):
        return Unsettled(shown(f"No symbol {name} in that file. Elsewhere:"), places_of(elsewhere))
    return Unsettled(naming.not_found(view, call, name))


def _declared(match: Match) -> Subject:
    positions = [(each.file, symbol.line, symbol.column) for each in (match, *match.twins) for symbol in each.symbols]
    return Subject(place_of(match.file, match.symbols[0]), label_of(match), positions)


def _on_line(view: View, navigator: Navigator, path: str, line: int, name: str) -> Subject | Unsettled:
    """A symbol that the line declares; else a local that it declares; else the one thing that it uses."""
    declared = [symbol for symbol in view.symbols_in(path) if symbol.line == line]
    if chosen := [symbol for symbol in declared if not name or matches_in_file(path, [symbol], name)]:
        others = dict.fromkeys(symbol.name for symbol in chosen if symbol.name != chosen[0].name)
        notes = [shown(f"The line also declares {', '.join(others)}; pick one with symbol.")] if others else []
        return _declared(Match(path, chosen[:1]))._replace(notes=notes)
    everything = navigator.names_on(path, line)
    names = [each for each in everything if not name or each.name == own_name(name)]
    meanings = _meanings(navigator, [each for each in names if each.role == "declaration"]) or _meanings(
        navigator, names
    )
    if len(meanings) > 1:
        meanings = {found: at for found, at in meanings.items() if _is_shared(view, found)} or meanings
    where = shown(f"{path}:{line}")
    if len(meanings) == 1:
        [(found, at)] = meanings.items()
        return Subject(place_of(found.path, found), qualified(found), [at[:3]])
    if meanings:
        places = [place_of(found.path, found) for found in meanings]
        return Unsettled(f"{where} names {len(places)} symbols; pick one with symbol", places)
    if reason := view.unparsed(path) if view.parses(path) else "unsupported language":
        return Unsettled(f"{shown(path)} is not parsed ({reason}), so its names are unknown.")
    spelled = shown(", ".join(dict.fromkeys(each.name for each in names or everything)))
    if names:
        return Unsettled(f"{where}: no declaration in the project is known for {spelled}.")
    return Unsettled(f"{where} holds no name {shown(name)}".rstrip() + (f", only {spelled}." if spelled else "."))


def _other_meanings(navigator: Navigator, subject: Subject, path: str, line: int, name: str) -> list[str]:
    """As in `self.size = size`, where the declaration wins."""
    spelled = [each for each in navigator.names_on(path, line) if each.name == own_name(name)]
    chosen = {found for position in subject.positions for found in navigator.definition(*position)}
    others = [found for found in _meanings(navigator, spelled) if found not in chosen]
    return [shown(f"The line also uses {qualified(found)} ({found.path}:{found.line}).") for found in others]


def _meanings(navigator: Navigator, names: Sequence[Occurrence]) -> dict[Declaration, Occurrence]:
    return {found: each for each in names for found in navigator.definition(*each[:3])[:1]}


def _is_shared(view: View, found: Declaration) -> bool:
    """Whether other code can use it: it is no local, parameter or module."""
    return found.kind in ("field", "property") or bool(namesakes(view.symbols_in(found.path), found))


def _references(navigator: Navigator, subject: Subject) -> References:
    answers: list[References] = []
    for position in subject.positions:
        if not any(found[:3] == position for answer in answers for found in answer.declarations):
            answers.append(navigator.references(*position))
    if len(answers) == 1:
        return answers[0]
    certain = {use[:3]: use for answer in answers for use in answer.certain}
    possible = {use[:3]: use for answer in answers for use in answer.possible if use[:3] not in certain}
    return References(
        [found for answer in answers for found in answer.declarations],
        [certain[position] for position in sorted(certain)],
        [possible[position] for position in sorted(possible)],
    )


def _uses(
    view: View, subject: Subject, found: References, shortfall: Shortfall, arguments: Arguments, call: Call
) -> Uses:
    quoter = Quoter(view, call.settings.max_context_len)
    uses = [*(Use(each, True) for each in found.certain), *(Use(each, False) for each in found.possible)]
    first = page(call, uses, arguments.limit, lambda use: use.name.path, quoter.spill_line)
    certain = counted(len(found.certain), "certain use" if found.possible else "use")
    count = certain if found.declarations else "its uses cannot be resolved"
    room = call.room_in(arguments.budget)

    def again(budget: int) -> str:
        changed = {"budget": budget + arguments.budget - room, "root": call.root_to_name}
        return call.continuation(TOOL.name, **attrs.asdict(arguments) | changed)

    footer = [*first.footer, *subject.notes, *_left_out(view, subject.place["file"], shortfall)]
    listing = UseList(quoter, subject.place, f"{subject.label}: {count}", first.items, len(found.possible), footer)
    call.stands_for(view, {use.name.path for use in first.items})
    text = listing.within(room, again)
    entries = [_entry(use, quoter) for use in first.items]
    call.instead_of(grep_tokens(((use["file"], use["line"], use["context"]) for use in entries), len(uses)))
    return cast(Uses, {"text": text, "definition": subject.place, "uses": entries, **first.counts})


def _left_out(view: View, home: str, shortfall: Shortfall) -> list[str]:
    """The shortfall, the files with no facts whose language could use the declaration, and unsupported languages."""
    return shortfall_lines(shortfall, unparsed_relatives(view, home)) + gaps(view, unread=False)


def _entry(use: Use, quoter: Quoter) -> UseEntry:
    name = use.name
    entry = UseEntry(
        file=name.path, line=name.line, column=quoter.column(name) + 1, context=quoter.quote(name), certain=use.certain
    )
    if name.enclosing:
        entry["container"] = qualified(name.enclosing)
    return entry


TOOL = Tool(
    "project_references", "Who uses a symbol: resolved uses, with their lines. Use instead of grep.", Arguments, run
)
