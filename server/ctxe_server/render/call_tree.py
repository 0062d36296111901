"""The text of a tree of callers or callees. Over budget it drops source lines, then the deepest functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from ctxe_index.queries.names import qualified
from ctxe_server.render.budget import budget_for, fits, most_that_fit
from ctxe_server.render.text import clipped, counted, shown
from ctxe_server.render.use_list import Quoter

if TYPE_CHECKING:
    from ctxe_index.queries.navigation.flow import Node

QUOTE_WIDTH = 100
NAMED_UNRESOLVED = 6


class CallTreeText:
    """A row is a function with its place, and the line of its call. A path stands only where the file changes."""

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
            return "\n".join([heading, *self._lines(self._root, kept, 0), *notes, *footer])

        if fits(whole := text(count, count), budget):
            return whole
        cure = again(budget_for(whole))

        def quoting(quoted: int) -> str:
            return text(count, quoted, f"{counted(count - quoted, 'source line')} left out. All: {cure}")

        def naming(named: int) -> str:
            return text(named, 0, f"Source lines and {counted(count - named, noun)} left out. All: {cure}")

        render = quoting if fits(quoting(0), budget) else naming
        return render(most_that_fit(count, render, budget))

    def _lines(self, parent: Node, kept: dict[int, bool], indent: int) -> Iterator[str]:
        above = parent.function.path if parent.function else ""
        children = [child for child in parent.children if id(child) in kept]
        for child in children:
            row = self._caller(child, above) if self._inward else self._callee(child, above)
            quote = self._quotes.get(id(child)) if kept[id(child)] else None
            yield " " * indent + shown(
                row + self._remarks(child) + (f": {clipped(quote.text, QUOTE_WIDTH)}" if quote else "")
            )
            yield from self._lines(child, kept, indent + 1)
        if left := len(parent.children) - len(children):
            yield from [f"{' ' * indent}+{left} more"] if children or not indent else []

    def _caller(self, node: Node, above: str) -> str:
        path, label = node.sites[0].path, self._quotes[id(node)].label
        via = f" (through {node.via.container})" if node.via else "" if node.is_certain else " (possible)"
        return f"{_place(path, above)}{_numbers(node)}{f' in {label}' if label else ''}{via}"

    def _callee(self, node: Node, above: str) -> str:
        assert node.function
        function = node.function
        lines = f"{function.line}-{function.end_line}" if function.end_line > function.line else str(function.line)
        return f"{_numbers(node) or 'or'} {qualified(function)} ({_place(function.path, above)}{lines})"

    def _remarks(self, node: Node) -> str:
        names = list(dict.fromkeys(site.name for site in node.unresolved))
        unresolved = ", ".join(names[:NAMED_UNRESOLVED]) + "…" * (len(names) > NAMED_UNRESOLVED)
        remarks = [
            "again" * node.is_repeat,
            "not followed" * node.is_cut,
            counted(node.mentions, "mention") * bool(node.mentions),
            f"unresolved: {unresolved}" * bool(names),
            counted(node.overrides_left, "override") * bool(node.overrides_left),
        ]
        return f" [{'; '.join(filter(None, remarks))}]" if any(remarks) else ""


def _place(path: str, above: str) -> str:
    return "" if path == above else f"{path}:"


def _numbers(node: Node) -> str:
    return ",".join(dict.fromkeys(str(site.line) for site in node.sites))
