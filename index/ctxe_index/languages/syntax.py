"""Parsing, for every language. Call it only in a worker: some input crashes or stalls a parser."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

MAX_SIGNATURE = 400


def parse(source: bytes, grammar: str, entry: str = "language") -> Node:
    """The root of the tree, by the wheel `tree_sitter_<grammar>` and its function `entry`."""
    return _parser(grammar, entry).parse(source).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def one_line(source: bytes, start: int, end: int) -> str:
    """A stretch of source as a signature: white space folded, and cut where it is very long."""
    text = " ".join(source[start : min(end, start + 4 * MAX_SIGNATURE)].decode(errors="ignore").split())
    return text if len(text) <= MAX_SIGNATURE else text[: MAX_SIGNATURE - 1] + "…"


@cache
def _parser(grammar: str, entry: str) -> Parser:
    # Imported here, since the asking process loads a language for its import rules alone.
    from tree_sitter import Language, Parser

    return Parser(Language(getattr(import_module(f"tree_sitter_{grammar}"), entry)()))
