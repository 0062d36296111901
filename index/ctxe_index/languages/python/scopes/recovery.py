"""Keeps a half-typed statement from costing more than itself."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.python.grammar import parse_python
from ctxe_index.languages.python.statements import split_statements

if TYPE_CHECKING:
    from tree_sitter import Node

_NOT_A_LINE_BREAK = re.compile(rb"[^\n]")
_DEFINITION = re.compile(rb"(?:async[ \t]+)?(?:def|class)[ \t]+[\w\x80-\xff]+")


def parse_with_recovery(source: bytes) -> tuple[Node, dict[int, Node]]:
    """The tree, with a `0` for each statement that does not parse, and by its offset what that statement gave alone."""
    root = parse_python(source)
    if not root.has_error:
        return root, {}
    patched, fragments = bytearray(source), {}
    pending = split_statements(source)
    while pending:
        statement = pending.pop()
        head, end = statement.head, statement.head_end
        if not parse_python(source, statement.start, statement.end, statement.first_row).has_error:
            continue
        pending += statement.body
        if statement.body and _is_header(source[head:end]):
            continue
        patched[head:end] = _NOT_A_LINE_BREAK.sub(b" ", source[head:end])
        if statement.body:
            # What a definition's body declares must stay inside it.
            named = _DEFINITION.match(source, head)
            opener = b"if 0:" if not named else named[0] + (b"():" if b"def" in named[0].split() else b":")
            if len(opener) <= len(source[head:end].partition(b"\n")[0]):
                patched[head : head + len(opener)] = opener
                continue
        patched[head : head + 1] = b"0"
        fragments[head] = parse_python(source, source.rfind(b"\n", 0, head) + 1, end, statement.row)
    return parse_python(bytes(patched)), fragments


def _is_header(line: bytes) -> bool:
    """Whether the first line of a compound statement is sound, given what its keyword needs around it."""
    word = re.match(rb"\w*", line)
    before, after = _SURROUNDINGS.get(word[0] if word else b"", (b"", b""))
    return not parse_python(before + line + (after or b"\n  pass\n")).has_error


_SURROUNDINGS = {
    b"elif": (b"if 0: pass\n", b""),
    b"else": (b"if 0: pass\n", b""),
    b"except": (b"try: pass\n", b""),
    b"finally": (b"try: pass\n", b""),
    b"try": (b"", b"\n  pass\nfinally: pass\n"),
    b"match": (b"", b"\n  case 0: pass\n"),
    b"case": (b"match 0:\n ", b""),
}
