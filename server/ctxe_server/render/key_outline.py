"""The outline of a config: a row for each key that holds others, as deep as is worth its tokens."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ctxe_index.model.facts import Symbol
from ctxe_server.render.budget import budget_for, fits, most_that_fit
from ctxe_server.render.text import clipped, counted, shown

FIRST_LEVELS = 2
"""These are shown where the budget allows. A deeper one has to fit in a token for each line that is outlined."""
MIN_ALLOWANCE = 150
MAX_NAME = 80


class _Key(NamedTuple):
    symbol: Symbol
    name: str
    """As its parent's row, or its own, spells it."""
    children: list["_Key"]


def key_outline(title: str, symbols: Sequence[Symbol], budget: int, again: Callable[[int], str]) -> str:
    """`again` spells the call that gives this outline with another budget."""
    keys = _tree(symbols)
    deepest = max(symbol.depth for symbol in symbols) - symbols[0].depth + 1
    allowance = min(budget, max(keys[-1].symbol.end_line - symbols[0].line, MIN_ALLOWANCE))

    def text(levels: int, *, names: bool = True) -> str:
        return "\n".join([title, *_rows(keys, levels, names)])

    deeper = most_that_fit(max(deepest - FIRST_LEVELS, 0), lambda more: text(FIRST_LEVELS + more), allowance)
    if fits(whole := text(FIRST_LEVELS + deeper), budget):
        return whole
    cure = again(budget_for(whole))
    for levels, names in ((2, False), (1, True), (1, False)):
        if fits(shed := f"{text(levels, names=names)}\nShed inner keys. All: {cure}", budget):
            return shed

    def packed(taken: int) -> str:
        left = keys[taken:]
        rest = f"; {counted(len(left), 'more key')} from line {left[0].symbol.line}" if left else ""
        return "\n".join([title, shown(_listed(keys[:taken])), f"Shed inner keys, lines{rest}. All: {cure}"])

    return packed(most_that_fit(min(len(keys), budget), packed, budget))


def _tree(symbols: Sequence[Symbol]) -> list[_Key]:
    levels: list[tuple[str, list[_Key]]] = [("", [])]
    for symbol in symbols:
        del levels[symbol.depth - symbols[0].depth + 1 :]
        (parent, siblings), full = levels[-1], ".".join(filter(None, [symbol.container, symbol.name]))
        siblings.append(_Key(symbol, clipped(full.removeprefix(parent), MAX_NAME), []))
        levels.append((f"{full}.", siblings[-1].children))
    return levels[0][1]


def _rows(keys: Sequence[_Key], levels: int, names: bool, depth: int = 0) -> Iterator[str]:
    """A key that has no row is named in its parent's, or else counted there."""
    for symbol, name, children in keys:
        spread = list(filter(_is_section, children)) if depth + 1 < levels else []
        if rest := [key for key in children if not spread or not _is_section(key)]:
            is_list = all(key.name.isdecimal() and key.symbol.signature.startswith("[") for key in rest)
            name += f": {_listed(rest)}" if names and not is_list else f": +{len(rest)}"
        elif not children and symbol.line == symbol.end_line and names and not symbol.signature.startswith("["):
            name = symbol.signature
        lines = f"{symbol.line}-{symbol.end_line}" if symbol.end_line > symbol.line else symbol.line
        yield f"{' ' * depth}{lines} {shown(name)}"
        yield from _rows(spread, levels, names, depth + 1)


def _is_section(key: _Key) -> bool:
    return bool(key.children) and key.symbol.end_line > key.symbol.line


def _listed(keys: Sequence[_Key]) -> str:
    return (", " if any(" " in key.name for key in keys) else " ").join(key.name for key in keys)
