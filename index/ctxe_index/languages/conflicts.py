"""Reads a file in the middle of a merge. Markers and sides are blanked, so every byte keeps its position."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ctxe_index.languages.facts import Facts, Symbol
from ctxe_index.languages.masking import erase

_MARKER = re.compile(rb"^(?:([<|>])\1{6,}(?: .*)?|={7,})$", re.MULTILINE)

Span = tuple[int, int]


class Conflict(NamedTuple):
    first_line: int
    last_line: int
    whole: Span
    ours: Span
    theirs: Span


def conflicts_in(source: bytes) -> list[Conflict]:
    """In the merge and diff3 styles. Markers of another length belong to a conflict within a side."""
    conflicts = []
    open_markers: list[re.Match[bytes]] = []
    line, counted = 1, 0
    for marker in _MARKER.finditer(source) if b"<<<<<<<" in source else ():
        if open_markers and _length(marker) != _length(open_markers[0]):
            continue
        if marker[1] == b"<":
            open_markers = [marker]
        elif open_markers:
            open_markers.append(marker)
            if b"".join(each[0][:1] for each in open_markers) in (b"<=>", b"<|=>"):
                first, after_ours, before_theirs = open_markers[0], open_markers[1], open_markers[-2]
                line, counted = line + source.count(b"\n", counted, first.start()), first.start()
                whole = first.start(), marker.end()
                ours, theirs = (first.end(), after_ours.start()), (before_theirs.end(), marker.start())
                conflicts.append(Conflict(line, line + source.count(b"\n", *whole), whole, ours, theirs))
                open_markers = []
    return conflicts


def facts_of_both_sides(source: bytes, extract: Callable[[bytes], Facts]) -> Facts:
    """Each side is a program, and the two together often are not. So each is read alone."""
    if not (conflicts := conflicts_in(source)):
        return extract(source)
    ours = extract(_keeping(source, conflicts, lambda conflict: [conflict.ours]))
    theirs = extract(_keeping(source, conflicts, lambda conflict: [conflict.theirs]))
    symbols: dict[tuple[int, int, str], Symbol] = {}
    for symbol in (_widened(symbol, conflicts) for symbol in (*ours.symbols, *theirs.symbols)):
        known = symbols.get(place := (symbol.line, symbol.column, symbol.name), symbol)
        first, last = min(known.start_line, symbol.start_line), max(known.end_line, symbol.end_line)
        symbols[place] = known._replace(start_line=first, end_line=last, uncertain=known.uncertain or symbol.uncertain)
    return Facts(
        sorted(symbols.values(), key=lambda symbol: (symbol.line, symbol.column)),
        sorted(dict.fromkeys([*ours.imports, *theirs.imports]), key=lambda statement: statement.line),
        sorted({*ours.provides, *theirs.provides}),
    )


def as_one_program(source: bytes) -> bytes:
    """Both sides of each conflict, but only ours where they open or close brackets that the other does too."""

    def sides(conflict: Conflict) -> list[Span]:
        text = source[slice(*conflict.theirs)]
        is_whole = all(text.count(opener) == text.count(closer) for opener, closer in (b"()", b"[]", b"{}"))
        return [conflict.ours, conflict.theirs] if is_whole else [conflict.ours]

    return _keeping(source, conflicts_in(source), sides)


def _keeping(source: bytes, conflicts: Sequence[Conflict], kept: Callable[[Conflict], list[Span]]) -> bytes:
    text = bytearray(source)
    for conflict in conflicts:
        erase(text, *conflict.whole)
        for start, end in kept(conflict):
            text[start:end] = source[start:end]
    return bytes(text)


def _widened(symbol: Symbol, conflicts: Sequence[Conflict]) -> Symbol:
    """A symbol that reaches into a conflict takes in all of it."""
    for first, last, *_ in conflicts:
        if symbol.start_line < first <= symbol.end_line < last:
            symbol = symbol._replace(end_line=last)
        elif first < symbol.start_line <= last < symbol.end_line:
            symbol = symbol._replace(start_line=first)
    return symbol


def _length(marker: re.Match[bytes]) -> int:
    return len(marker[0].partition(b" ")[0])
