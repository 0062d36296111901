"""Which declarations a name such as `Class.method` means."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.answers import qualified
from ctxe_index.model.facts import TYPE_KINDS, Kind, Symbol
from ctxe_index.model.shortfall import Shortfall
from ctxe_index.queries import packages
from ctxe_index.queries.symbols import EXACT, Hit, closeness_of, find_symbols, generated_copies, is_schema, ranked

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


def own_name(name: str) -> str:
    """The `c` of `a.b.c` or `a::c`."""
    return _SEPARATOR.sub(".", name).rpartition(".")[2]


def matches_in_file(file: str, symbols: Sequence[Symbol], name: str, *, any_case: bool = False) -> list[Match]:
    fold = str.casefold if any_case else str
    return _preferring_full_name(_grouped((file, each) for each in symbols if _is_called(each, name, fold)), name)


def matches_in_project(view: View, name: str, wanted: Narrowing = None) -> list[Match]:
    """Exact letter case wins, then an inherited member, a package's, and any case. The likeliest come first."""
    hits = [hit for hit in find_symbols(view, name, exact=True) if wanted is None or wanted(hit.file)]
    exact = [hit for hit in hits if _is_called(hit.symbol, name, str)]
    if not exact and (inherited := _inherited(view, name, wanted, Shortfall())):
        return _with_twins_joined(view, inherited)
    best = exact or [hit for hit in hits if hit.symbol.name == own_name(name)]
    if not best and (installed := _installed(view, name, wanted, Shortfall())):
        return installed
    matches = _with_twins_joined(view, _grouped((hit.file, hit.symbol) for hit in ranked(view, best or hits)))
    return _preferring_full_name(matches, name) if wanted else matches


def find_in_package(view: View, package: str, query: str, shortfall: Shortfall, *, exact: bool) -> list[Hit] | None:
    """As `find_symbols`, in a package: what it exports, then what the project names most. None if it is missing."""
    entries, shortfall.refused = packages.package_entries(view, package), view.installed.refused
    if not entries:
        return None
    dotted = _SEPARATOR.sub(".", query)
    owner, _, own = dotted.rpartition(".")
    exported = _matches_of(view, packages.exported_by_package(view, f"{package}.{dotted}", shortfall))
    declared = _grouped(
        (view.spelled(path), symbol)
        for path, symbol in packages.symbols_in_package(view, entries[0], own, shortfall)
        if not owner or f".{symbol.container}".casefold().endswith(f".{owner}".casefold())
    )
    first = [Hit(match.file, symbol, EXACT, True) for match in exported for symbol in match.symbols]
    # Of the others' overloads, the first stands for all.
    rest = [
        Hit(file, symbol._replace(end_line=symbols[-1].end_line), closeness_of(symbol.name, own), own in symbol.name)
        for file, symbols, *_ in declared
        if (symbol := symbols[0]) and not any(hit[:2] == (file, symbol) for hit in first)
    ]
    uses = cache(lambda name: len(view.mentioning(name)))
    rest = [hit for hit in rest if hit.closeness == EXACT or not exact]
    rest.sort(key=lambda hit: (hit.closeness, not hit.same_case, -uses(qualified(hit.symbol).partition(".")[0])))
    return first + rest


def with_copies_joined(view: View, matches: list[Match]) -> list[Match]:
    """What is generated from a schema is no rival to the declaration in the schema."""
    copies = generated_copies(view, {match.file for match in matches})
    twins = tuple({match.file: match for match in matches if match.file in copies}.values())
    own = [match for match in matches if match.file not in copies]
    return [match._replace(twins=match.twins + twins) if is_schema(view, match.file) else match for match in own]


def inheritance_shortfall(view: View, name: str) -> Shortfall:
    """What the search for `Type.member` among the type's ancestors, and in installed packages, leaves out."""
    shortfall = Shortfall(refused=view.installed.refused)
    _inherited(view, name, None, shortfall)
    _installed(view, name, None, shortfall)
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
        for match in _matches_of(view, navigator.member(file, heir.line, heir.column, member)):
            container = match.symbols[0].container
            # A Go method or a Rust impl may stand apart from its type, where a base of the same name cannot.
            is_apart = not any(each.kind in TYPE_KINDS for each in namesakes(view.symbols_in(match.file), heir))
            is_own = container == qualified(heir) and (match.file == file or is_apart)
            matches[match.file, container] = match._replace(heir="" if is_own else heir.name)
    return [match._replace(shortfall=shortfall) for match in matches.values()]


def _installed(view: View, name: str, wanted: Narrowing, shortfall: Shortfall) -> list[Match]:
    """`package.Type.member` as the package exports it; `Type.member` as the project imports it; or else as declared."""
    dotted = _SEPARATOR.sub(".", name)
    first, _, rest = dotted.partition(".")
    found = [] if wanted else packages.exported_by_package(view, dotted, shortfall)
    if not found and re.fullmatch(r"[\w$]+", first):
        found = packages.imported_from_packages(view, dotted, list(filter(wanted, view.mentioning(first))), shortfall)
    if found or wanted or not rest:
        return _matches_of(view, found)
    hits = find_in_package(view, first, rest, shortfall, exact=True) or []
    named = [hit for hit in hits if _is_called(hit.symbol, rest, str)]
    return [Match(hit.file, namesakes(view.symbols_in(hit.file), hit.symbol)) for hit in named]


def _matches_of(view: View, declarations: Iterable[Declaration]) -> list[Match]:
    matches = {}
    for found in declarations:
        # A module is no symbol, nor is an attribute that a method sets.
        kind: Kind = "namespace" if found.kind == "module" else "field"
        name = view.spelled(found.name) if found.kind == "module" else found.name
        unlisted = Symbol(
            name, kind, found.container, 0, found.start_line, found.line, found.column, found.end_line, ""
        )
        listed = view.symbols_in(found.path)
        here = [symbol for symbol in listed if (symbol.line, symbol.column) == (found.line, found.column)]
        symbols = namesakes(listed, here[0] if here else found) or [unlisted]
        matches[found.path, qualified(symbols[0])] = Match(view.spelled(found.path), symbols)
    return list(matches.values())
