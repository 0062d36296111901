"""Outlines, which shed detail before they shed a name."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from ctxe_index.model.facts import CALLABLE_KINDS, TYPE_KINDS, Symbol
from ctxe_server.render.budget import budget_for, fits, most_that_fit
from ctxe_server.render.key_outline import key_outline
from ctxe_server.render.text import UNCERTAIN_END, clipped, counted, shown

# A later overload, and a longer signature, is always shown without annotations.
FULL_OVERLOADS = 2
LONG_SIGNATURE = 180
# Strings, arrows and comparisons are single pieces, so that only real brackets nest.
_PIECE = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'(?!\w)|::|[-=]>| [<>]=? |\w+|.""")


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
    overload: int
    """How many declarations of the same name stand directly before it."""


def outline(title: str, symbols: Sequence[Symbol], budget: int, width: int, again: Callable[[int], str]) -> str:
    """`again` spells the call that gives this outline with another budget."""
    if any(symbol.kind == "key" for symbol in symbols[:2]):
        return key_outline(title, symbols, budget, again)
    entries = list(_entries(symbols))
    whole = "\n".join([title, *_rows(entries, Shed.NOTHING, width)])
    if fits(whole, budget):
        return whole
    cure = again(budget_for(whole))

    def text(rows: Sequence[str], level: Shed, more: str = "") -> str:
        return "\n".join([title, *rows, f"Shed {_shed_words(level)}{more}. All: {cure}"])

    for level in (Shed.ANNOTATIONS, Shed.PARAMETERS, Shed.END_LINES):
        if fits(spread := text(_rows(entries, level, width), level), budget):
            return spread

    # Members lose their lines one by one, the shortest first.
    members = sorted(
        (entry for entry in entries if entry.depth), key=lambda entry: entry.symbol.line - entry.symbol.end_line
    )

    def placing(placed: int) -> str:
        rows = _packed_rows(entries, Shed.MEMBER_LINES, set(members[:placed]))
        return text(rows, Shed.MEMBER_LINES if placed < len(members) else Shed.END_LINES)

    if fits(placing(0), budget):
        return placing(most_that_fit(len(members), placing, budget))
    # Without its members, the outline of one type would say nothing.
    last = Shed.MEMBERS if len(entries) - len(members) > 1 else Shed.REPEATED_MEMBER_NAMES
    for level in (Shed.REPEATED_MEMBER_NAMES, last):
        if fits(packed := text(_packed_rows(entries, level), level), budget):
            return packed

    def cut(taken: int) -> str:
        rest = f"; {counted(len(entries) - taken, 'more symbol')} from line {entries[taken].symbol.line}"
        return text(_packed_rows(entries[:taken], last), last, rest)

    return cut(most_that_fit(len(entries) - 1, cut, budget))


def bare_parameters(signature: str, name: str) -> str:
    """`(a, b)` for `def name(a: int, b=1) -> str`. A parameter with its type in front keeps it."""
    start = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", signature)
    parameters: list[str] = []
    depth, is_name = 0, False
    for piece in _PIECE.findall(signature, start.end() if start else 0):
        depth -= piece in ")]}>" and depth > 0
        if depth == 0 and piece == "(":
            parameters, is_name = [""], True
        elif depth == 0 and parameters:
            return f"({', '.join(filter(None, map(str.strip, parameters)))})"
        elif depth == 1 and parameters and piece == ",":
            parameters, is_name = [*parameters, ""], True
        elif depth == 1 and piece in ":=":
            is_name = False
        elif is_name:
            parameters[-1] += piece
        depth += piece in "([{<"
    return "(…)" if parameters else ""


def _entries(symbols: Sequence[Symbol]) -> Iterator[Entry]:
    for (container, name), run in groupby(symbols, key=lambda symbol: (symbol.container, symbol.name)):
        for overload, symbol in enumerate(run):
            spelled = f"{container}.{name}" if container and not symbol.depth else name
            yield Entry(symbol, max(symbol.depth - symbols[0].depth, 0), spelled, overload)


def _rows(entries: Sequence[Entry], level: Shed, width: int) -> list[str]:
    rows = []
    for entry, *others in _by_declaration(entries):
        first, last = entry.symbol.line, entry.symbol.end_line
        lines = f"{first}-{last}" if last > first and level < Shed.END_LINES else first
        doubt = UNCERTAIN_END if entry.symbol.uncertain and level < Shed.END_LINES else ""
        label = clipped(_label(entry, level, width), width)
        if others and not {each.symbol.name for each in (entry, *others)} <= set(re.findall(r"[\w$]+", label)):
            label = ", ".join(each.name for each in (entry, *others))
        rows.append(f"{' ' * entry.depth}{lines} {shown(label)}{doubt}")
    return rows


def _by_declaration(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """The names that one statement declares, as in `const { a, b } = c`, share a row."""

    def statement(entry: Entry) -> object:
        symbol = entry.symbol
        is_alone = symbol.kind in CALLABLE_KINDS or not symbol.signature
        return entry if is_alone else (entry.depth, symbol.end_line, symbol.signature)

    return (list(run) for _, run in groupby(entries, key=statement))


def _packed_rows(entries: Sequence[Entry], level: Shed, placed: Container[Entry] = ()) -> list[str]:
    """A row for each outermost symbol, with its members after it and a count of those left out."""
    families: list[tuple[Entry, dict[str, None]]] = []
    for entry in entries:
        if entry.depth and families:
            families[-1][1][f"{entry.name}:{entry.symbol.line}" if entry in placed else entry.name] = None
        else:
            families.append((entry, {}))
    rows, seen = [], set[str]()
    for head, members in families:
        names = [name for name in members if name not in seen and level < Shed.MEMBERS]
        seen.update(names if level >= Shed.REPEATED_MEMBER_NAMES else ())
        separator = ", " if any(" " in name for name in names) else " "
        listed = separator.join([*names, f"+{len(members) - len(names)}"] if len(names) < len(members) else names)
        rows.append(shown(f"{head.symbol.line} {head.name}" + (f": {listed}" if listed else "")))
    return rows


def _label(entry: Entry, level: Shed, width: int) -> str:
    symbol = entry.symbol
    signature = symbol.signature if symbol.name in symbol.signature else f"{entry.name} {symbol.signature}".rstrip()
    if symbol.kind in TYPE_KINDS:
        return signature if level < Shed.PARAMETERS else f"{symbol.kind} {entry.name}"
    if symbol.kind not in CALLABLE_KINDS:
        return signature if level == Shed.NOTHING else entry.name
    # All of the parameters' names say more than a signature that is cut short.
    if level == Shed.NOTHING and len(signature) <= min(width, LONG_SIGNATURE) and entry.overload < FULL_OVERLOADS:
        return signature
    if level >= Shed.PARAMETERS:
        return entry.name
    parameters = bare_parameters(symbol.signature, symbol.name)
    return entry.name + parameters if parameters or level > Shed.NOTHING else signature


def _shed_words(level: Shed) -> str:
    if level == Shed.MEMBERS:
        return "all but the outermost names"
    return ", ".join(step.name.lower().replace("_", " ") for step in Shed if Shed.NOTHING < step <= level)
