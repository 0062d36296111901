"""Parses Swift so that an error, or syntax newer than the grammar, costs only its own statement."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxe_index.syntax.masking import blank
from ctxe_index.syntax.parsing import parse
from ctxe_index.syntax.recovery import Recovery

if TYPE_CHECKING:
    from tree_sitter import Node

_PLAIN_STRING = rb'"(?>[^"\\\n]|\\.)*+"'
_SKIPPED = re.compile(
    rb'(//[^\n]*|/\*.*?(?:\*/|\Z))|(#++)".*?"\2|""".*?"""'
    rb'|"(?>[^"\\\n]|\\\((?>[^"()\n]|%s|\((?>[^"()\n]|%s)*+\))*+\)|\\.)*+"?' % (_PLAIN_STRING, _PLAIN_STRING),
    re.DOTALL,
)
# The grammar takes `#if` only between whole declarations, and every branch is wanted.
_DIRECTIVE = re.compile(rb"(?m)^[ \t]*+#(?:if|elseif|else|endif|error|warning)\b[^\n]*")
_EMPTY_TUPLE = re.compile(rb"(?:(?<=\()|(?<=[:,=] )|(?<=return ))\(\)(?=[,)\n])")
_DECLARATION = re.compile(
    rb"\b(?:(func \w+|init)|(?:class|struct|enum|actor|protocol|extension|var|let) (?!func|var)[\w.]+)"
)
_ACCESS = re.compile(rb"\b(?:public|open|package|private|fileprivate|static)(?= )")


def parse_swift(source: bytes) -> tuple[Node, bytes]:
    """The tree, and the text that it is of: the source with some stretches blanked."""
    text = without_directives(source)
    root = parse(text, "swift")
    if not _is_damaged(root):
        return root, text
    text = Recovery(_EMPTY_TUPLE.sub(b"__", text), _SKIPPED, "swift", _plainer).repaired()
    return parse(text, "swift"), text


def without_directives(source: bytes) -> bytes:
    return _DIRECTIVE.sub(lambda found: blank(found[0]), source)


def _is_damaged(root: Node) -> bool:
    """The grammar misses a `!` in every empty tuple, which harms nothing."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_error or (node.is_missing and node.type != "!"):
            return True
        waiting += [part for part in node.children if part.has_error]
    return False


def _plainer(header: bytes) -> Iterator[bytes]:
    """Without unknown modifiers; then with nothing after the name; then as a mere block."""
    if found := _DECLARATION.search(header):
        start = bytearray(blank(header[: found.start()]))
        for word in _ACCESS.finditer(header, 0, found.start()):
            start[slice(*word.span())] = word[0]
        yield bytes(start) + header[found.start() :]
        rest = blank(header[found.end() :])
        yield bytes(start) + found[0] + (rest.replace(b"  ", b"()", 1) if found[1] else rest)
    yield b"do".join(blank(header).rsplit(b"  ", 1))
