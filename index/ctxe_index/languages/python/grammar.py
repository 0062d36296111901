"""Parses Python, and makes up for a fault of the grammar: it ends a block at a line that is indented less, even
inside brackets."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from ctxe_index.languages.python.statements import breaks_before_outdented
from ctxe_index.syntax.parsing import parse, parse_part, parse_stretches

if TYPE_CHECKING:
    from tree_sitter import Node


def parse_python(source: bytes, start: int = 0, end: int | None = None, row: int = 0) -> Node:
    """The tree of the source, or of some of its whole lines. `row` is that of `start`."""
    root = parse(source, "python") if end is None else parse_part(source, start, end, row, "python")
    breaks = breaks_before_outdented(source[start:end]) if root.has_error else []
    if not breaks:
        return root
    joined = bytearray(source[:end])
    for first, last in breaks:
        joined[start + first : start + last] = b" " * (last - first)
    # The parser is told the position of each joined line, so rows and columns stay those of the file.
    cuts = [start, *(start + last for _, last in breaks), len(joined)]
    return parse_stretches(bytes(joined), source, pairwise(cuts), row, "python")
