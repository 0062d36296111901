"""Which declaration a name means, and the list to choose from where it means several."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, NotRequired, TypedDict

from ctxe_index.errors import InputError
from ctxe_index.languages.facts import Symbol
from ctxe_index.lookup import file_filter, find_symbols, names_near, ranked
from ctxe_server.shortfalls import shortfall_lines
from ctxe_server.tools.budget import most_that_fit
from ctxe_server.tools.call import Call
from ctxe_server.tools.coverage import gaps
from ctxe_server.tools.outline import TYPE_KINDS
from ctxe_server.tools.text import by_folder, shown

if TYPE_CHECKING:
    from ctxe_index.navigation.answers import Declaration
    from ctxe_index.view import View

MAX_NAME_LENGTH = 1000
MAX_OWNERS = 20
CANDIDATES_SHOWN = 20
STUBS = ((".pyi", ".py"), (".d.ts", ".js"), (".d.ts", ".jsx"), (".d.mts", ".mjs"), (".d.cts", ".cjs"))
_SEPARATOR = re.compile(r"::|(?<=\w)#|->|\\")

Narrowing = Callable[[str], bool] | None


class Match(NamedTuple):
    """The declarations of one name in one container: its overloads, or a property and its setter."""

    file: str
    symbols: list[Symbol]
    heir: str = ""
    """The type that was asked for, where it inherits the member."""
    twins: tuple[Match, ...] = ()
    """The same thing under other paths: in a stub beside the file, or a link to it."""
    doubts: Sequence[str] = ()
    """Why the search of the heir's ancestors may have missed a nearer declaration."""

    @property
    def name(self) -> str:
        return qualified(self.symbols[0])

    @property
    def label(self) -> str:
        remarks = [f"inherited by {self.heir}"] if self.heir else []
        remarks += [f"also in {twin.file}" for twin in self.twins]
        remarks += self.doubts
        return f"{self.name} ({', '.join(remarks)})" if remarks else self.name


class Place(TypedDict):
    name: str
    container: NotRequired[str]
    kind: str
    file: str
    line: int
    endLine: int


def qualified(symbol: Symbol | Declaration) -> str:
    return f"{symbol.container}.{symbol.name}" if symbol.container else symbol.name


def checked_name(text: str) -> str:
    name = text.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"symbol must have 1 to {MAX_NAME_LENGTH} characters; give a name or Class.method")
    return name


def own_name(name: str) -> str:
    """The `c` of `a.b.c` or `a::c`."""
    return _SEPARATOR.sub(".", name).rpartition(".")[2]


def place_of(file: str, symbol: Symbol | Declaration) -> Place:
    place = Place(name=symbol.name, kind=symbol.kind, file=file, line=symbol.line, endLine=symbol.end_line)
    if symbol.container:
        place["container"] = symbol.container
    return place


def places_of(matches: Iterable[Match]) -> list[Place]:
    return [place_of(match.file, match.symbols[0]) for match in matches]


def narrowing(view: View, call: Call, text: str | None, argument: str) -> Narrowing:
    """The files that a path, a folder or a glob stands for."""
    if not text:
        return None
    return file_filter(view, call.project_path(text, argument)) or call.listed_file(view, text, argument).__eq__


def matches_in_file(file: str, symbols: Sequence[Symbol], name: str, *, any_case: bool = False) -> list[Match]:
    fold = str.casefold if any_case else str
    return _preferring_full_name(_grouped((file, each) for each in symbols if _is_called(each, name, fold)), name)


def matches_in_project(view: View, name: str, wanted: Narrowing = None) -> list[Match]:
    """Exact letter case wins, then an inherited member, then any case. The likeliest come first."""
    hits = [hit for hit in find_symbols(view, name, exact=True) if wanted is None or wanted(hit.file)]
    exact = [hit for hit in hits if _is_called(hit.symbol, name, str)]
    if not exact and (inherited := _inherited(view, name, wanted)[0]):
        return _with_twins_joined(view, inherited)
    best = exact or [hit for hit in hits if hit.symbol.name == own_name(name)] or hits
    matches = _with_twins_joined(view, _grouped((hit.file, hit.symbol) for hit in ranked(view, best)))
    return _preferring_full_name(matches, name) if wanted else matches


def namesakes(symbols: Iterable[Symbol], like: Symbol | Declaration) -> list[Symbol]:
    return [symbol for symbol in symbols if (symbol.name, symbol.container) == (like.name, like.container)]


def not_found(view: View, call: Call, name: str) -> str:
    if view.tree.is_file(file := name.partition(":")[0]):
        return shown(f"No symbol {name}. {file} is a file; give its path apart from the symbol.")
    own = own_name(name) or name
    holding = ranked(view, find_symbols(view, own, exact=False))
    similar = names_near(view, name) if all(hit.symbol.name != own for hit in holding) else []
    nearest = list(dict.fromkeys([*similar, *(qualified(hit.symbol) for hit in holding[:3])]))
    doubts = _inherited(view, name, None)[1]
    return "\n".join([no_symbol(name, nearest), *doubts, *gaps(view, unread=True), *call.other_roots()])


def no_symbol(name: str, nearest: Sequence[str]) -> str:
    return shown(f"No symbol {name}." + (f" Nearest: {', '.join(nearest)}" if nearest else ""))


def root_to_name(call: Call) -> str | None:
    """A continuation's `root`. Without one, its relative path could mean a file of the first folder."""
    return None if call.root == call.workspace.roots[0] else str(call.root)


def candidate_list(call: Call, name: str, heading: str, places: Sequence[Place], budget: int) -> str:
    find = {"name": name, "exact": True, "limit": len(places), "root": root_to_name(call)}

    def render(taken: int) -> str:
        rows: dict[str, list[str]] = {}
        for place in places[:taken]:
            full = ".".join(filter(None, [place.get("container"), place["name"]]))
            rows.setdefault(place["file"], []).append(f"{place['line']} {place['kind']} {full}")
        lines = [heading, *(shown(f"{file}:{', '.join(own)}") for file, own in rows.items())]
        if left := places[taken:]:
            folders = by_folder((place["file"] for place in left), most=4)
            lines.append(f"{len(left)} more ({folders}): {call.continuation('project_symbols_find', **find)}")
        return "\n".join(lines)

    most = min(len(places), CANDIDATES_SHOWN)
    return render(max(most_that_fit(most, render, budget), 1))


def _is_called(symbol: Symbol, name: str, fold: Callable[[str], str]) -> bool:
    full = fold(f".{qualified(symbol)}")
    # A heading's own name may hold dots, and its last word does not name it.
    return len(name) >= len(symbol.name) and full.endswith((fold(f".{name}"), fold(f".{_SEPARATOR.sub('.', name)}")))


def _grouped(found: Iterable[tuple[str, Symbol]]) -> list[Match]:
    groups: dict[tuple[str, str], Match] = {}
    for file, symbol in found:
        groups.setdefault((file, qualified(symbol)), Match(file, [])).symbols.append(symbol)
    # Where a constructor has the name of its class, that name means the class.
    names = {name for _, name in groups}
    return [
        match
        for match in groups.values()
        if match.symbols[0].kind != "constructor" or match.symbols[0].container not in names
    ]


def _with_twins_joined(view: View, matches: list[Match]) -> list[Match]:
    """A stub's or a link's declaration is no rival to that in the file which it stands for."""
    if len(matches) < 2:
        return matches
    joined = {(match.file, match.name): match for match in matches}
    for match in matches:
        keys = ((file, match.name) for file in _files_behind(view, match.file))
        if key := next(filter(joined.__contains__, keys), None):
            twin = joined.pop((match.file, match.name))
            joined[key] = joined[key]._replace(twins=(*joined[key].twins, twin, *twin.twins))
    return list(joined.values())


def _files_behind(view: View, file: str) -> list[str]:
    if os.path.islink(link := os.path.join(view.root, file)):
        return [os.path.relpath(os.path.realpath(link), view.root).replace(os.sep, "/")]
    return [file.removesuffix(stub) + source for stub, source in STUBS if file.endswith(stub)]


def _preferring_full_name(matches: list[Match], name: str) -> list[Match]:
    """Within one file, a function `get` has no longer name that would tell it from a method `get`."""
    in_full = [match for match in matches if match.name == _SEPARATOR.sub(".", name)]
    return in_full if in_full and len({match.file for match in matches}) == 1 else matches


def _inherited(view: View, name: str, wanted: Narrowing) -> tuple[list[Match], list[str]]:
    """The members that types inherit, and what the search for them left out."""
    owner, _, member = _SEPARATOR.sub(".", name).rpartition(".")
    types = [
        hit
        for hit in (find_symbols(view, owner, exact=True) if owner and member else [])
        if hit.symbol.kind in TYPE_KINDS and hit.symbol.name == own_name(owner) and (wanted is None or wanted(hit.file))
    ]
    if not types:
        return [], []
    if len(types) > MAX_OWNERS:
        return [], [
            shown(f"Incomplete: {len(types)} types are named {owner}; give the file to search what it inherits")
        ]
    from ctxe_index.navigation.navigator import Navigator  # Few reads need it, and the shell starts light.

    navigator, matches = Navigator(view), {}
    for file, heir, _, _ in types:
        for found in navigator.member(file, heir.line, heir.column, member):
            # An attribute that a method sets is no symbol.
            field = Symbol(
                found.name, "field", found.container, 0, found.start_line, found.line, found.column, found.end_line, ""
            )
            symbols = namesakes(view.symbols_in(found.path), found) or [field]
            is_own = (found.path, found.container) == (file, qualified(heir))
            matches[found.path, found.container] = Match(found.path, symbols, "" if is_own else heir.name)
    doubts = shortfall_lines(navigator.shortfall)
    return [match._replace(doubts=doubts) for match in matches.values()], doubts
