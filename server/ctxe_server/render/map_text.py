"""The text of an overview. What is worth most goes in first, until the budget is spent."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.view import View
from ctxe_index.model.facts import Symbol
from ctxe_index.model.roles import Role
from ctxe_index.queries.map.overview import Folder, Overview
from ctxe_index.queries.map.places import RankedFile
from ctxe_server.render.text import UNSAVED, clipped, shown

MAX_SIGNATURE = 80
NAMED_LANGUAGES = 4
SAME_FILE_DECAY = 0.5
MIN_PIECE_TOKENS = 2


class Piece(NamedTuple):
    """A file's path, or one of its symbols."""

    place: int
    symbol: Symbol | None


def most_that_fit(count: int, budget: int, render: Callable[[int], Sequence[str]]) -> int:
    """How many of `count` things the budget holds, where `render(n)` gives the lines for the first n."""
    counts = range(1, min(count, budget // MIN_PIECE_TOKENS + 1) + 1)
    return bisect_right(counts, budget, key=lambda n: cost_of(render(n)))


def cost_of(lines: Sequence[str]) -> int:
    return estimate_tokens("\n".join(lines))


def overview_pieces(places: Sequence[RankedFile]) -> list[Piece]:
    """A file enters with its best symbol. Each further one has to be worth more to get in."""
    worths: dict[Piece, float] = {}
    for at, place in enumerate(places):
        worths[Piece(at, place.symbols[0][0] if place.symbols else None)] = place.score
        for nth, (symbol, worth) in enumerate(place.symbols):
            worths[Piece(at, symbol)] = worth / (1 + SAME_FILE_DECAY * nth)
    return sorted((piece for piece in worths if places[piece.place].score), key=lambda piece: -worths[piece])


def symbols_by_place(pieces: Sequence[Piece]) -> dict[int, list[Symbol]]:
    chosen: dict[int, list[Symbol]] = {}
    for at, symbol in sorted(pieces, key=lambda piece: piece.place):
        chosen.setdefault(at, []).extend([symbol] if symbol else [])
    return chosen


def place_lines(view: View, places: Sequence[RankedFile], pieces: Sequence[Piece]) -> list[str]:
    lines = []
    for at, symbols in symbols_by_place(pieces).items():
        place = places[at]
        marks = marks_of(view, place)
        rows = [_row(symbol) for symbol in sorted(symbols, key=lambda symbol: (symbol.line, symbol.column))]
        path = shown(place.file)
        lines += [f"{path}:{rows[0]}{marks}"] if len(rows) == 1 else [path + marks, *rows]
    return lines


def marks_of(view: View, place: RankedFile) -> str:
    return f" ({place.role})" * (place.role not in ("source", "docs")) + UNSAVED * view.is_unsaved(place.file)


def head_lines(view: View, overview: Overview, budget: int) -> list[str]:
    """The languages, and as many of the main folders as fit."""
    folders, census = overview.folders(), _census(view, overview.roles)
    total = sum(role != "vendored" for role in overview.roles.values())

    def lines(count: int) -> list[str]:
        return [f"{census}. By folder:", *_tree_lines(folders, total, count)] if count else [census]

    return lines(most_that_fit(len(folders), budget, lines)) if cost_of([census]) <= budget else []


def _census(view: View, roles: Mapping[str, Role]) -> str:
    languages = Counter(
        language.name for path, role in roles.items() if role != "vendored" and (language := view.types.language(path))
    )
    parts = [f"{count} {name}" for name, count in languages.most_common(NAMED_LANGUAGES)]
    named = sum(count for _, count in languages.most_common(NAMED_LANGUAGES))
    if others := sum(role != "vendored" for role in roles.values()) - named:
        parts.append(f"{others} others")
    if copies := list(roles.values()).count("vendored"):
        parts.append(f"{copies} third-party")
    return f"Files: {', '.join(parts)}"


def _tree_lines(folders: Sequence[Folder], total: int, count: int) -> list[str]:
    """The first folders with their numbers of files, a line for each parent: "src/: db 40, web 7, +3"."""
    siblings = Counter(folder.path.rpartition("/")[0] for folder in folders)
    files = {folder.path: folder.files for folder in folders}
    children: dict[str, list[str]] = {}
    for folder in folders[:count]:
        children.setdefault(folder.path.rpartition("/")[0], []).append(folder.path)
    lines = []
    for parent, paths in sorted(children.items()):
        if len(paths) == siblings[parent] == 1 and paths[0] in children and files[paths[0]] == files.get(parent, total):
            continue  # A mere step on the way, which the next line spells out.
        names = [f"{path.rpartition('/')[2]}/ {files[path]}" for path in paths]
        names += [f"+{unlisted}"] if (unlisted := siblings[parent] - len(paths)) else []
        lines.append(shown(f"{parent or '.'}/: {', '.join(names)}"))
    return lines


def _row(symbol: Symbol) -> str:
    signature = clipped(symbol.signature, MAX_SIGNATURE)
    named = signature if symbol.name in signature else clipped(f"{symbol.name} {signature}", MAX_SIGNATURE)
    return shown(f"{symbol.line} {symbol.container}: {named}" if symbol.container else f"{symbol.line} {named}")
