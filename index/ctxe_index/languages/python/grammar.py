"""Parses Python, and makes up for faults of the grammar: it ends a block at a line that is indented less, even
inside brackets, and it lacks the defaults of type parameters."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from ctxe_index.languages.python.statements import breaks_before_outdented
from ctxe_index.syntax.parsing import parse, parse_part, parse_stretches

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE_PARAMETERS = re.compile(
    rb"^[ \t]*+(?:class|type|(?:async[ \t]+)?def)[ \t]+[\w\x80-\xff]++[ \t]*+(?=\[)", re.MULTILINE
)
_BRACKET_OR_EQUALS = re.compile(rb"[\[({]|[\])}]|=")
MAX_TYPE_PARAMETERS_BYTES = 4000


def parse_python(source: bytes, start: int = 0, end: int | None = None, row: int = 0) -> Node:
    """The tree of the source, or of some of its whole lines. `row` is that of `start`."""
    root = parse(source, "python") if end is None else parse_part(source, start, end, row, "python")
    if root.has_error and (respelled := _with_defaults_as_bounds(source, start, end)):
        return parse_python(respelled, start, end, row)
    breaks = breaks_before_outdented(source[start:end]) if root.has_error else []
    if not breaks:
        return root
    joined = bytearray(source[:end])
    for first, last in breaks:
        joined[start + first : start + last] = b" " * (last - first)
    # The parser is told the position of each joined line, so rows and columns stay those of the file.
    cuts = [start, *(start + last for _, last in breaks), len(joined)]
    return parse_stretches(bytes(joined), source, pairwise(cuts), row, "python")


def _with_defaults_as_bounds(source: bytes, start: int, end: int | None) -> bytes | None:
    """`[T: int]` for `[T = int]`. None if there is no default."""
    equals = []
    for head in _TYPE_PARAMETERS.finditer(source, start, len(source) if end is None else end):
        depth = 0
        for mark in _BRACKET_OR_EQUALS.finditer(source, head.end(), head.end() + MAX_TYPE_PARAMETERS_BYTES):
            depth += (mark[0] in b"[({") - (mark[0] in b"])}")
            equals += [mark.start()] * (mark[0] == b"=" and depth == 1)
            if not depth:
                break
    respelled = bytearray(source) if equals else bytearray()
    for at in equals:
        respelled[at] = ord(":")
    return bytes(respelled) or None
