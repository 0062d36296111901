"""Parsing, for every language. Call it only in a worker: some input crashes or stalls a parser."""

from __future__ import annotations

from collections.abc import Container, Iterable
from functools import cache
from importlib import import_module
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.model.facts import Kind, Symbol

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

MAX_SIGNATURE = 400
MAX_VALUE = 48
"""How many bytes of a variable's value its signature shows."""


class Owner(NamedTuple):
    """What encloses a declaration."""

    container: str = ""
    depth: int = 0
    kind: Kind | None = None


TOP = Owner()


class _Errors:
    """How many parses have met a syntax error. A worker does one job at a time, so a rise belongs to that job."""

    count = 0


ERRORS = _Errors()


class Collector:
    """Gathers a file's symbols, in any order."""

    def __init__(self) -> None:
        self._symbols: list[Symbol] = []

    def __len__(self) -> int:
        return len(self._symbols)

    def add(
        self, owner: Owner, name: str, kind: Kind, point: tuple[int, int], first: int, last: int, signature: str
    ) -> Owner:
        """Take the name's point and the first and last row as tree-sitter counts them. Returns the members' owner."""
        container, depth, _ = owner
        row, column = point
        self._symbols.append(Symbol(name, kind, container, depth, first + 1, row + 1, column, last + 1, signature))
        return Owner(f"{container}.{name}" if container else name, depth + 1, kind)

    def in_order(self) -> list[Symbol]:
        return sorted(self._symbols, key=attrgetter("line", "column"))


def parse(source: bytes, grammar: str, entry: str = "language") -> Node:
    """The root of the tree, by the wheel `tree_sitter_<grammar>` and its function `entry`."""
    root = _parser(grammar, entry).parse(source).root_node
    ERRORS.count += root.has_error
    return root


def parse_part(source: bytes, start: int, end: int, row: int, grammar: str, entry: str = "language") -> Node:
    """Parse whole lines as if they were alone, with the file's positions. `row` is that of `start`."""
    return parse_stretches(source, source, [(start, end)], row, grammar, entry)


def parse_stretches(
    text: bytes, source: bytes, stretches: Iterable[tuple[int, int]], row: int, grammar: str, entry: str = "language"
) -> Node:
    """Parse adjoining stretches of an altered copy of the source. Each starts where a line of the source does."""
    from tree_sitter import Parser, Range

    parts = []
    for start, end in stretches:
        first, row = row, row + source.count(b"\n", start, end)
        parts.append(Range((first, 0), (row, end - source.rfind(b"\n", 0, end) - 1), start, end))
    return Parser(_parser(grammar, entry).language, included_ranges=parts).parse(text).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def one_line(source: bytes, start: int, end: int) -> str:
    """A stretch of source as a signature: white space folded, and cut where it is very long."""
    text = " ".join(source[start : min(end, start + 4 * MAX_SIGNATURE)].decode(errors="ignore").split())
    return text if len(text) <= MAX_SIGNATURE else text[: MAX_SIGNATURE - 1] + "…"


def header(source: bytes, node: Node, start: int, end: int, comment_mark: bytes = b"/") -> str:
    """A stretch of a declaration as a signature, without comments or what one parameter a line leaves behind."""
    end = min(end, start + 16 * MAX_SIGNATURE)
    kept, at = b"", start
    while (mark := source.find(comment_mark, at, end)) >= 0:
        found = node.named_descendant_for_byte_range(mark, mark + 1)
        at = mark + 1
        if found is not None and found.type.endswith("comment"):
            kept += source[start:mark]
            start = at = found.end_byte
    kept = (kept + source[start:end]).rstrip()
    text = one_line(kept, 0, len(kept))
    return text.replace("( ", "(").replace(", )", ")").replace(" )", ")") if b"\n" in kept else text


def short_head(source: bytes, start: int, value: int, end: int) -> str:
    """A variable's signature: all that stands before its value, and the start of the value's first line."""
    stop = min(end, value + MAX_VALUE)
    line_end = source.find(b"\n", value, stop)
    if line_end >= 0:
        stop = line_end
    return one_line(source, start, stop) + ("…" if stop < end else "")


def child(node: Node | None, *types: str) -> Node | None:
    """The first child of one of the types."""
    return next((found for found in node.children if found.type in types), None) if node else None


def children(node: Node | None, *types: str) -> list[Node]:
    return [found for found in node.children if found.type in types] if node else []


def parts(node: Node | None) -> list[Node]:
    """The named children, comments left out."""
    return [found for found in node.named_children if not found.is_extra or found.is_error] if node else []


def first_part(node: Node) -> Node | None:
    """The first named child. `Node.named_child` raises where there is none."""
    return node.named_child(0) if node.named_child_count else None


def last_row(node: Node) -> int:
    """Some grammars end a node after its line break, which is not on a line of its own."""
    row, column = node.end_point
    return row if column or row == node.start_point[0] else row - 1


def doc_start(node: Node, leading: Container[str] = ("comment",)) -> int:
    """The first row of the comments or attributes (the types in `leading`) that stand directly above a node."""
    row = node.start_point[0]
    above = node.prev_sibling
    while above is not None and above.type in leading and last_row(above) >= row - 1:
        first = above.start_point[0]
        above = above.prev_sibling
        if above is not None and above.type not in leading and last_row(above) == first:
            break  # It trails the code before it.
        row = first
    return row


@cache
def _parser(grammar: str, entry: str) -> Parser:
    # Imported here, since the asking process loads a language for its import rules alone.
    from tree_sitter import Language, Parser

    return Parser(Language(getattr(import_module(f"tree_sitter_{grammar}"), entry)()))
