"""Which declarations a name such as `Class.method` means."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.facts import TYPE_KINDS, Symbol
from ctxe_index.model.shortfall import Shortfall
from ctxe_index.queries.symbols import find_symbols, ranked

if TYPE_CHECKING:
    from ctxe_index.model.answers import Declaration

MAX_OWNERS = 20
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
    shortfall: Shortfall | None = None
    """Why the search of the heir's ancestors may have missed a nearer declaration."""

    @property
    def name(self) -> str:
        return qualified(self.symbols[0])


def qualified(symbol: Symbol | Declaration) -> str:
    return f"{symbol.container}.{symbol.name}" if symbol.container else symbol.name


def own_name(name: str) -> str:
    """The `c` of `a.b.c` or `a::c`."""
    return _SEPARATOR.sub(".", name).rpartition(".")[2]


def matches_in_file(file: str, symbols: Sequence[Symbol], name: str, *, any_case: bool = False) -> list[Match]:
    fold = str.casefold if any_case else str
    return _preferring_full_name(_grouped((file, each) for each in symbols if _is_called(each, name, fold)), name)


def matches_in_project(view: View, name: str, wanted: Narrowing = None) -> list[Match]:
    """Exact letter case wins, then an inherited member, then any case. The likeliest come first."""
    hits = [hit for hit in find_symbols(view, name, exact=True) if wanted is None or wanted(hit.file)]
    exact = [hit for hit in hits if _is_called(hit.symbol, name, str)]
    if not exact and (inherited := _inherited(view, name, wanted, Shortfall())):
        return _with_twins_joined(view, inherited)
    best = exact or [hit for hit in hits if hit.symbol.name == own_name(name)] or hits
    matches = _with_twins_joined(view, _grouped((hit.file, hit.symbol) for hit in ranked(view, best)))
    return _preferring_full_name(matches, name) if wanted else matches


def inheritance_shortfall(view: View, name: str) -> Shortfall:
    """What the search for `Type.member` among the type's ancestors leaves out."""
    shortfall = Shortfall()
    _inherited(view, name, None, shortfall)
    return shortfall


def namesakes(symbols: Iterable[Symbol], like: Symbol | Declaration) -> list[Symbol]:
    return [symbol for symbol in symbols if (symbol.name, symbol.container) == (like.name, like.container)]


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


def _inherited(view: View, name: str, wanted: Narrowing, shortfall: Shortfall) -> list[Match]:
    owner, _, member = _SEPARATOR.sub(".", name).rpartition(".")
    types = [
        hit
        for hit in (find_symbols(view, owner, exact=True) if owner and member else [])
        if hit.symbol.kind in TYPE_KINDS and hit.symbol.name == own_name(owner) and (wanted is None or wanted(hit.file))
    ]
    if len(types) > MAX_OWNERS:
        shortfall.crowded[owner] = len(types)
    if not 0 < len(types) <= MAX_OWNERS:
        return []
    from ctxe_index.queries.navigation.navigator import Navigator  # Few reads need it, and the shell starts light.

    navigator, matches = Navigator(view, shortfall), {}
    for file, heir, _, _ in types:
        for found in navigator.member(file, heir.line, heir.column, member):
            # An attribute that a method sets is no symbol.
            field = Symbol(
                found.name, "field", found.container, 0, found.start_line, found.line, found.column, found.end_line, ""
            )
            symbols = namesakes(view.symbols_in(found.path), found) or [field]
            # A Go method or a Rust impl may stand apart from its type, where a base of the same name cannot.
            is_apart = not any(each.kind in TYPE_KINDS for each in namesakes(view.symbols_in(found.path), heir))
            is_own = found.container == qualified(heir) and (found.path == file or is_apart)
            matches[found.path, found.container] = Match(found.path, symbols, "" if is_own else heir.name)
    return [match._replace(shortfall=shortfall) for match in matches.values()]
