"""Keeps half-typed code from costing more than the statement that holds it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.grammar import parse_script
from ctxe_index.languages.typescript.pieces import lines_of, split_pieces
from ctxe_index.syntax.brackets import without_strays

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_BROKEN_STATEMENTS = 12
"""Each is parsed once more. A file with more is taken as the parser left it."""

_COMMENT_OR_STRING = rb"""//[^\n]*|/\*.*?\*/|"(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'|`(?>[^`\\]|\\.)*+`|\\."""


def trees_of(source: bytes, extension: str) -> list[Node]:
    """One tree; or, where errors spread, one for the sound top-level statements and one for each broken one."""
    whole, _ = parse_script(source, extension)
    if not whole.has_error:
        return [whole]
    spans = [(piece.lines[0].start, piece.end) for piece in split_pieces(source, lines_of(source), len(source))]
    broken = [(start, end) for start, end in spans if parse_script(source[start:end], extension)[0].has_error]
    if len(broken) > MAX_BROKEN_STATEMENTS:
        return [whole]
    sound, apart = bytearray(source), []
    for start, end in broken:
        sound[start:end] = b"\n" * (end - start)
        texts = dict.fromkeys([source[start:end], without_strays(source[start:end], _COMMENT_OR_STRING)])
        apart.append(min((parse_script(b"\n" * start + text, extension)[0] for text in texts), key=_lost_bytes))
    trees = [parse_script(bytes(sound), extension)[0], *apart]
    return trees if _sound_bytes(trees) >= _sound_bytes([whole]) else [whole]


def _sound_bytes(trees: Iterable[Node]) -> int:
    return sum(node.end_byte - node.start_byte for tree in trees for node in tree.children if not node.has_error)


def _lost_bytes(node: Node) -> int:
    if node.is_error:
        return node.end_byte - node.start_byte
    return sum(_lost_bytes(child) for child in node.children if child.has_error)
