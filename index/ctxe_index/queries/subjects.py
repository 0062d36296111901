"""Which declaration a line, or a name that several have, stands for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.model.answers import Declaration, Occurrence
from ctxe_index.model.facts import Symbol
from ctxe_index.queries.names import Match, matches_in_file, namesakes, own_name

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View
    from ctxe_index.queries.navigation.navigator import Navigator, Position

MAX_ALIASES = 50
_VARIABLES = ("variable", "constant")


class OnLine(NamedTuple):
    symbols: list[Symbol]
    """Those that the line declares. They come before anything else on it."""
    meanings: dict[Declaration, Position]
    """Else the locals that it declares, or else what it uses; each with its place on the line."""
    spelled: list[str]
    """The names on the line that were asked for, or else all."""
    has_name: bool


def on_line(view: View, navigator: Navigator, path: str, line: int, name: str) -> OnLine:
    """With no name, any counts."""
    declared = [symbol for symbol in view.symbols_in(path) if symbol.line == line]
    if chosen := [symbol for symbol in declared if not name or matches_in_file(path, [symbol], name)]:
        return OnLine(chosen, {}, [], True)
    everything = navigator.names_on(path, line)
    names = [each for each in everything if not name or each.name == own_name(name)]
    declaring = [each for each in names if each.role == "declaration"]
    meanings = _meanings(navigator, declaring) or _meanings(navigator, names)
    if len(meanings) > 1:
        meanings = {found: at for found, at in meanings.items() if _is_shared(view, found)} or meanings
    return OnLine([], meanings, list(dict.fromkeys(each.name for each in names or everything)), bool(names))


def other_meanings(
    navigator: Navigator, chosen: Sequence[Position], path: str, line: int, name: str
) -> list[Declaration]:
    """As in `self.size = size`, where the declaration wins."""
    spelled = [each for each in navigator.names_on(path, line) if each.name == own_name(name)]
    meant = {found for position in chosen for found in navigator.definition(*position)}
    return [found for found in _meanings(navigator, spelled) if found not in meant]


def without_aliases(navigator: Navigator, matches: list[Match]) -> list[Match]:
    """`const { pay } = require("./till")` is no rival to the function that it imports."""
    places = [(match.file, match.symbols[0].line, match.symbols[0].column) for match in matches]
    variables = [at for at, match in zip(places, matches, strict=True) if match.symbols[0].kind in _VARIABLES]
    if len(matches) < 2 or len(variables) > MAX_ALIASES:
        return matches
    aliases = {at for at in variables if {found[:3] for found in navigator.namesakes(*at)} & (set(places) - {at})}
    return [match for at, match in zip(places, matches, strict=True) if at not in aliases] or matches


def _meanings(navigator: Navigator, names: Sequence[Occurrence]) -> dict[Declaration, Position]:
    return {found: each[:3] for each in names for found in navigator.definition(*each[:3])[:1]}


def _is_shared(view: View, found: Declaration) -> bool:
    """Whether other code can use it: it is no local, parameter or module."""
    return found.kind in ("field", "property") or bool(namesakes(view.symbols_in(found.path), found))
