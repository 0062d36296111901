"""A declaration, as results name it."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict

from ctxe_index.model.answers import Declaration
from ctxe_index.model.facts import Symbol
from ctxe_index.queries.names import Match
from ctxe_server.render.shortfalls import shortfall_lines

NAMED_TWINS = 3


class Place(TypedDict):
    name: str
    container: NotRequired[str]
    kind: str
    file: str
    line: int
    endLine: int


class LineEntry(TypedDict):
    file: str
    line: int
    container: NotRequired[str]
    context: str


def line_entry(file: str, line: int, context: str, container: str) -> LineEntry:
    entry = LineEntry(file=file, line=line, context=context)
    if container:
        entry["container"] = container
    return entry


def place_of(file: str, symbol: Symbol | Declaration) -> Place:
    place = Place(name=symbol.name, kind=symbol.kind, file=file, line=symbol.line, endLine=symbol.end_line)
    if symbol.container:
        place["container"] = symbol.container
    return place


def places_of(matches: Iterable[Match]) -> list[Place]:
    return [place_of(match.file, match.symbols[0]) for match in matches]


def label_of(match: Match) -> str:
    remarks = [f"inherited by {match.heir}"] if match.heir else []
    remarks += [f"also in {twin.file}" for twin in match.twins[:NAMED_TWINS]]
    remarks += [f"and in {len(match.twins) - NAMED_TWINS} more"] if len(match.twins) > NAMED_TWINS else []
    remarks += shortfall_lines(match.shortfall) if match.shortfall else []
    return f"{match.name} ({', '.join(remarks)})" if remarks else match.name
