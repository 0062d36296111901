"""Parsing TypeScript and JavaScript, around the gaps of their grammars."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.syntax.parsing import parse

if TYPE_CHECKING:
    from tree_sitter import Node

Grammar = tuple[str, str]

_TYPESCRIPT = ("typescript", "language_typescript")
_TSX = ("typescript", "language_tsx")
_JAVASCRIPT = ("javascript", "language")
_GRAMMARS = {".ts": _TYPESCRIPT, ".mts": _TYPESCRIPT, ".cts": _TYPESCRIPT, ".tsx": _TSX}

# Valid TypeScript that the grammar refuses. Each group is overwritten, so that no position moves.
_BLANKED = re.compile(
    rb"[<,/\n][ \t]*+(?:const\s+)?((?:in\s+)?out|in)\s+(?=[\w$]+\s*(?:[,>=]|extends\b))"
    rb"|export\s+(type)\s+\*"
    rb"|import\s+(defer)\s+\*"
    rb"|export\s+(?:\*[\w$ ]*|\{[^{}]*\}\s*from\s*)['\"][^'\"\n]*['\"][ \t]*((?:with|assert)\s*\{[^{}]*\})"
    rb"|(export)\s+import\s+[\w$]+\s*=\s*require\b"
    rb"|(?:static|abstract|override)\s+(accessor)\s+[\w$#]"
    rb"|(?:abstract|declare)\s+(override)\s+[\w$#\[]"
    rb"|(\\[\\`])"
)
_IMPORT_TYPE = re.compile(rb"""\bimport\(\s*["'][^"'\n]*["']\s*\)""")
# The grammar runs a generic call signature, or a `global` block in a module, into the words before it.
_GENERIC_LINE = re.compile(rb"\n[ \t]+<")
_ENDS_A_TYPE = re.compile(rb".[\w$\])}\"']|[^=]>", re.DOTALL)
_INNER_GLOBAL = re.compile(rb"\n[ \t]+global \{")
_NOT_A_LINE_BREAK = re.compile(rb"[^\n]")


def parse_script(source: bytes, extension: str) -> tuple[Node, Grammar]:
    """The best tree for a file, and its grammar. Slice the source for a node's text: the tree's own may be mended."""
    grammar = _GRAMMARS.get(extension, _JAVASCRIPT)
    root = parse(source, *grammar)
    if not root.has_error:
        return root, grammar
    if grammar != _JAVASCRIPT:
        return parse_mended(source, grammar), grammar
    # JavaScript with type annotations, as in Flow, is close to TypeScript.
    typed = parse_mended(source, _TSX)
    return (typed, _TSX) if not typed.has_error or b"@flow" in source else (root, grammar)


def parse_mended(source: bytes, grammar: Grammar) -> Node:
    if grammar == _JAVASCRIPT:
        return parse(source, *grammar)
    mended = bytearray(source)
    for found in _BLANKED.finditer(source):
        start, end = found.span(found.lastindex or 0)
        mended[start:end] = _NOT_A_LINE_BREAK.sub(b" ", source[start:end])
    for found in _IMPORT_TYPE.finditer(source):
        mended[found.start() : found.end()] = b"import_" + _NOT_A_LINE_BREAK.sub(b" ", found[0][7:])
    for found in _INNER_GLOBAL.finditer(source):
        mended[found.end() - 2] = ord(";")
    for found in _GENERIC_LINE.finditer(source) if grammar == _TYPESCRIPT else ():
        if _ENDS_A_TYPE.fullmatch(_code_before(source, found.start())):
            mended[found.end() - 2] = ord(";")
    return parse(bytes(mended), *grammar)


def _code_before(source: bytes, end: int) -> bytes:
    """The last two bytes of the nearest line above that is not blank or part of a comment."""
    while end > 0:
        start = max(source.rfind(b"\n", 0, end), 0)
        line = source[start:end].strip()
        if line and not line.startswith((b"//", b"/*", b"*")):
            return line[-2:].rjust(2)
        end = start
    return b""
