"""The text of a tree of callers or callees. Over budget it drops source lines, then the deepest functions."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from ctxe_index.model.answers import qualified
from ctxe_server.render.budget import budget_for, fits, most_that_fit
from ctxe_server.render.text import UNSAVED, clipped, counted, shown
from ctxe_server.render.use_list import Quoter

if TYPE_CHECKING:
    from ctxe_index.queries.navigation.flow import Node

QUOTE_WIDTH = 100
NAMED_UNRESOLVED = 6
_BARE_CALL = re.compile(r"[\w.]+\(")


class CallTreeText:
    """A row is a function with its place, and the line of its call. A file is named only where it changes."""

    def __init__(self, quoter: Quoter, root: Node, *, inward: bool) -> None:
        self._quoter, self._root, self._inward = quoter, root, inward
        # Within a depth, the first children of every function come before the later ones of any.
        order = {id(child): at for node in root.walk() for at, child in enumerate(node.children)}
        self._nodes = sorted(list(root.walk())[1:], key=lambda node: (node.depth, order[id(node)]))
        self._quotes = {id(node): quoter.use(node.sites[0]) for node in self._nodes if node.sites}

    def within(self, heading: str, footer: Sequence[str], budget: int, again: Callable[[int], str]) -> str:
        count, noun = len(self._nodes), "caller" if self._inward else "callee"
        heading = f"{heading}: {counted(len(self._root.children), noun)}{self._remarks(self._root)}"

        def text(named: int, quoted: int, *notes: str) -> str:
            kept = {id(node): at < quoted for at, node in enumerate(self._nodes[:named])}
            return "\n".join([heading, *self._lines(self._root, kept, {}, 0), *notes, *footer])

        if fits(whole := text(count, count), budget):
            return whole
        cure = again(budget_for(whole))

        def quoting(quoted: int) -> str:
            return text(count, quoted, f"{counted(count - quoted, 'source line')} left out. All: {cure}")

        def naming(named: int) -> str:
            return text(named, 0, f"Source lines and {counted(count - named, noun)} left out. All: {cure}")

        render = quoting if fits(quoting(0), budget) else naming
        return render(most_that_fit(count, render, budget))

    def _lines(self, parent: Node, kept: dict[int, bool], named: dict[str, str], indent: int) -> Iterator[str]:
        above = parent.function.path if parent.function else ""
        children = [child for child in parent.children if id(child) in kept]
        for child in children:
            path = child.sites[0].path if self._inward or not child.function else child.function.path
            unsaved = UNSAVED * self._quoter.view.is_unsaved(path)
            place = "" if path == above else f"{_short_path(path, named)}{unsaved}:"
            row = (self._caller if self._inward else _callee)(child, place) + self._remarks(child)
            quote = self._quotes[id(child)].text if kept[id(child)] and child.sites else ""
            is_telling = quote and not _BARE_CALL.fullmatch(quote)
            yield " " * indent + shown(f"{row}: {clipped(quote, QUOTE_WIDTH)}" if is_telling else row)
            yield from self._lines(child, kept, named, indent + 1)
        if left := len(parent.children) - len(children):
            yield f"{' ' * indent}+{left} more"

    def _caller(self, node: Node, place: str) -> str:
        label = self._quotes[id(node)].label or (node.function and qualified(node.function))
        via = f" (through {node.via.container})" if node.via else "" if node.is_certain else " (possible)"
        return f"{place}{_numbers(node)}{f' in {label}' if label else ''}{via}"

    def _remarks(self, node: Node) -> str:
        names = list(dict.fromkeys(site.name for site in node.unresolved))
        unresolved = ", ".join(names[:NAMED_UNRESOLVED]) + "…" * (len(names) > NAMED_UNRESOLVED)
        remarks = [
            "again" * node.is_repeat,
            "not followed" * node.is_cut,
            f"{node.possible} possible" * bool(node.possible),
            counted(node.mentions, "mention") * bool(node.mentions),
            f"unresolved: {unresolved}" * bool(names),
            counted(node.overrides_left, "override") * bool(node.overrides_left),
            f"{node.filtered} filtered out" * bool(node.filtered),
        ]
        return f" [{'; '.join(filter(None, remarks))}]" if any(remarks) else ""


def _callee(node: Node, place: str) -> str:
    assert node.function
    first, last = node.function.line, node.function.end_line
    return f"{_numbers(node) or 'or'} {qualified(node.function)} ({place}{first}{f'-{last}' * (last > first)})"


def _short_path(path: str, named: dict[str, str]) -> str:
    """A file's name alone stands for the last path that ended in it."""
    name = path.rpartition("/")[2]
    is_known, named[name] = named.get(name) == path, path
    return name if is_known else path


def _numbers(node: Node) -> str:
    return ",".join(dict.fromkeys(str(site.line) for site in node.sites))
