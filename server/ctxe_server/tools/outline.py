"""Outlines, which shed detail before they shed a name."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from ctxe_index.languages.facts import Symbol
from ctxe_server.tools.budget import budget_for, fits, most_that_fit
from ctxe_server.tools.text import clipped, counted, shown

TYPE_KINDS = ("class", "interface", "struct", "trait", "enum", "namespace")
CALLABLE_KINDS = ("function", "method", "constructor")
_PIECE = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|::|[-=]>|\w+|.""")


class Shed(IntEnum):
    """Each level also sheds what those before it do."""

    NOTHING = 0
    ANNOTATIONS = 1
    PARAMETERS = 2
    END_LINES = 3
    MEMBER_LINES = 4
    REPEATED_MEMBER_NAMES = 5
    MEMBERS = 6


class Entry(NamedTuple):
    symbol: Symbol
    depth: int
    name: str
    """With its container, where the nesting does not show that."""


def outline(title: str, symbols: Sequence[Symbol], budget: int, width: int, again: Callable[[int], str]) -> str:
    """`again` spells the call that gives this outline with another budget."""
    entries = list(_entries(symbols))
    whole = "\n".join([title, *_rows(entries, Shed.NOTHING, width)])
    if fits(whole, budget):
        return whole
    cure = again(budget_for(whole))
    # Without its members, the outline of one type would say nothing.
    levels = list(Shed)[1 : None if sum(not entry.depth for entry in entries) > 1 else -1]
    for level in levels:
        text = "\n".join([title, *_rows(entries, level, width), f"Shed {_shed_words(level)}. All: {cure}"])
        if fits(text, budget):
            return text

    def cut(taken: int) -> str:
        rest = f"{counted(len(entries) - taken, 'more symbol')} from line {entries[taken].symbol.line}"
        rows = _rows(entries[:taken], levels[-1], width)
        return "\n".join([title, *rows, f"Shed {_shed_words(levels[-1])}; {rest}. All: {cure}"])

    return cut(most_that_fit(len(entries) - 1, cut, budget))


def without_annotations(signature: str, name: str) -> str | None:
    """`name(a, b)` for `def name(a: int, b=1) -> str`. A parameter with its type in front keeps it."""
    start = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", signature)
    parameters: list[str] = []
    depth, is_name = 0, False
    for piece in _PIECE.findall(signature, start.end() if start else 0):
        depth -= piece in ")]}>" and depth > 0
        if depth == 0 and piece == "(":
            parameters, is_name = [""], True
        elif depth == 0 and parameters:
            return f"{name}({', '.join(filter(None, map(str.strip, parameters)))})"
        elif depth == 1 and parameters and piece == ",":
            parameters, is_name = [*parameters, ""], True
        elif depth == 1 and piece in ":=":
            is_name = False
        elif is_name:
            parameters[-1] += piece
        depth += piece in "([{<"
    return f"{name}(…)" if parameters else None


def _entries(symbols: Sequence[Symbol]) -> Iterator[Entry]:
    top = symbols[0].depth
    for symbol in symbols:
        is_detached = symbol.container and not symbol.depth
        yield Entry(
            symbol, max(symbol.depth - top, 0), f"{symbol.container}.{symbol.name}" if is_detached else symbol.name
        )


def _rows(entries: Sequence[Entry], level: Shed, width: int) -> list[str]:
    if level >= Shed.MEMBER_LINES:
        return _packed_rows(entries, level)
    rows = []
    for entry in entries:
        first, last = entry.symbol.line, entry.symbol.end_line
        lines = f"{first}-{last}" if last > first and level < Shed.END_LINES else first
        rows.append(f"{' ' * entry.depth}{lines} {shown(_label(entry, level, width))}")
    return rows


def _packed_rows(entries: Sequence[Entry], level: Shed) -> list[str]:
    """A row for each outermost symbol, with its members' names after it and a count of those left out."""
    families: list[tuple[Entry, list[str]]] = []
    for entry in entries:
        if entry.depth and families:
            families[-1][1].append(entry.name)
        else:
            families.append((entry, []))
    rows, seen = [], set[str]()
    for head, members in families:
        names = [name for name in dict.fromkeys(members) if name not in seen and level < Shed.MEMBERS]
        seen.update(names if level >= Shed.REPEATED_MEMBER_NAMES else ())
        left_out = len(set(members)) - len(names)
        separator = ", " if any(" " in name for name in names) else " "
        listed = separator.join([*names, f"+{left_out}"] if left_out else names)
        rows.append(shown(f"{head.symbol.line} {head.name}: {listed}" if listed else f"{head.symbol.line} {head.name}"))
    return rows


def _label(entry: Entry, level: Shed, width: int) -> str:
    symbol = entry.symbol
    is_type = symbol.kind in TYPE_KINDS
    if level == Shed.NOTHING or (level == Shed.ANNOTATIONS and is_type):
        signature = clipped(symbol.signature, width)
        return signature if symbol.name in signature else f"{entry.name} {signature}".rstrip()
    if symbol.kind not in CALLABLE_KINDS:
        return f"{symbol.kind} {entry.name}" if is_type else entry.name
    bare = without_annotations(symbol.signature, symbol.name) if level == Shed.ANNOTATIONS else None
    return entry.name + (clipped(bare.removeprefix(symbol.name), width) if bare else "")


def _shed_words(level: Shed) -> str:
    if level == Shed.MEMBERS:
        return "all but the outermost names"
    return ", ".join(step.name.lower().replace("_", " ") for step in Shed if Shed.NOTHING < step <= level)
