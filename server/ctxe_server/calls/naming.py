"""A name among a call's arguments: its check, and the answer where it means no symbol or several."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ctxe_index.base.errors import InputError
from ctxe_index.model.answers import qualified
from ctxe_index.model.shortfall import Shortfall
from ctxe_index.queries.names import Narrowing, find_in_package, inheritance_shortfall, own_name
from ctxe_index.queries.symbols import Hit, file_filter, find_symbols, names_near, ranked
from ctxe_server.calls.call import Call
from ctxe_server.render.budget import most_that_fit
from ctxe_server.render.coverage import gaps
from ctxe_server.render.places import Place
from ctxe_server.render.shortfalls import shortfall_lines
from ctxe_server.render.text import by_folder, shown

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View

MAX_NAME_LENGTH = 1000
CANDIDATES_SHOWN = 20


def checked_name(text: str) -> str:
    name = text.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"symbol must have 1 to {MAX_NAME_LENGTH} characters; give a name or Class.method")
    return name


def installed_file(view: View, call: Call, text: str, argument: str) -> str | None:
    """A path argument as answers spell it, if it names a source file of an installed package."""
    path = view.library_path(call.absolute(text, argument).as_posix())
    return view.spelled(path) if path and view.parses(path) else None


def narrowing(view: View, call: Call, text: str | None, argument: str) -> Narrowing:
    """The files that a path, a folder or a glob stands for."""
    if not text:
        return None
    return file_filter(view, call.project_path(text, argument)) or call.listed_file(view, text, argument).__eq__


def in_package(view: View, package: str, name: str, shortfall: Shortfall, exact: bool) -> list[Hit]:
    hits = find_in_package(view, checked_name(package), name, shortfall, exact=exact)
    if hits is None:
        cure = "give the name by which it is imported, or set environments if it lies outside the root"
        raise InputError(". ".join([shown(f"package {package} is not installed; {cure}"), *shortfall_lines(shortfall)]))
    return hits


def not_found(view: View, call: Call, name: str, *, with_gaps: bool = True) -> str:
    if view.is_file(file := name.partition(":")[0]):
        return shown(f"No symbol {name}. {file} is a file; give its path apart from the symbol.")
    own = own_name(name) or name
    holding = ranked(view, find_symbols(view, own, exact=False))
    similar = names_near(view, name) if all(hit.symbol.name != own for hit in holding) else []
    nearest = list(dict.fromkeys([*similar, *(qualified(hit.symbol) for hit in holding[:3])]))
    doubts = shortfall_lines(inheritance_shortfall(view, name))
    return "\n".join(
        [no_symbol(name, nearest), *doubts, *(gaps(view, unread=True) if with_gaps else ()), *call.other_roots()]
    )


def no_symbol(name: str, nearest: Sequence[str]) -> str:
    return shown(f"No symbol {name}." + (f" Nearest: {', '.join(nearest)}" if nearest else ""))


def candidate_list(call: Call, name: str, heading: str, places: Sequence[Place], budget: int) -> str:
    find = {"name": name, "exact": True, "limit": len(places), "root": call.root_to_name}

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
