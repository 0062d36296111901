"""Reads a file in the middle of a merge. Markers and sides are blanked, so every byte keeps its position."""

from collections.abc import Callable, Sequence

from ctxe_index.base.conflicts import Conflict, Span, conflicts_in
from ctxe_index.model.facts import Facts, Symbol
from ctxe_index.syntax.masking import erase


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
