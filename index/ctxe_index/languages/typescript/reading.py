"""The facts of a TypeScript or JavaScript file. One that does not parse is read piece by piece."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import pairwise
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.ambient import keys_of
from ctxe_index.languages.typescript.declarations import Declarations
from ctxe_index.languages.typescript.grammar import Grammar, parse_mended, parse_script
from ctxe_index.languages.typescript.pieces import Line, Piece, lines_of, split_pieces
from ctxe_index.languages.typescript.specifiers import imports_in
from ctxe_index.model.facts import Facts, Kind
from ctxe_index.syntax.parsing import TOP, Collector, Owner, first_part, one_line

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_NESTING = 8
"""How deep broken pieces are split further. Each level parses its lines once more."""

_NAME = rb"(?P<name>[A-Za-z_$#\x80-\xff][\w$\x80-\xff]*)"
_STATEMENT_HEAD = re.compile(
    rb"(?:(?:export|default|declare|abstract|async|const(?=\s+enum\b))\s+)*"
    rb"(?P<word>class|interface|enum|namespace|module|type|function|const|let|var)[\s*]+(?!extends\b)" + _NAME
)
_MEMBER_HEAD = re.compile(
    rb"(?:(?P<word>get|set|public|private|protected|static|readonly|abstract|override|declare|async)\s+)*\*?\s*"
    + _NAME
    + rb"[?!]?\s*(?P<mark>[(<:=;,])"
)
_WRAPPER_HEAD = re.compile(rb"[;!(\s]+(?:async\s*)?(?:function\b|\()|define\(|module\.exports\s*=|export default\b")
_FUNCTION_VALUE = re.compile(rb"\s*=\s*(?:async\s*)?(?:function\b|[(<][^\n]*=>)")
_KINDS: dict[bytes, Kind] = {
    b"class": "class",
    b"const": "constant",
    b"enum": "enum",
    b"function": "function",
    b"interface": "interface",
    b"let": "variable",
    b"module": "namespace",
    b"namespace": "namespace",
    b"type": "type",
    b"var": "variable",
}
# What a member needs before it to parse alone, by its owner's kind.
_OPENERS: dict[Kind | None, bytes] = {"class": b"class _ {\n", "interface": b"interface _ {\n", "enum": b"enum _ {\n"}


def extract(source: bytes, extension: str) -> Facts:
    root, grammar = parse_script(source, extension)
    symbols = Collector()
    if not root.has_error:
        declarations = Declarations(source, symbols)
        declarations.read(declarations.statements, root, TOP)
        return Facts(symbols.in_order(), imports_in(source, root), keys_of(source))
    recovery = _Recovery(source, grammar, symbols)
    recovery.read(_outside_sound_statements(lines_of(source), root), len(source), TOP)
    return Facts(symbols.in_order(), imports_in(source, root), keys_of(source))


def _outside_sound_statements(lines: list[Line], root: Node) -> list[Line]:
    """Leave out the lines inside unindented statements that did parse: those need no guess from indentation."""
    nodes = root.children
    at_margin = [node.start_point[1] == 0 for node in nodes] + [True]
    # One that indented lines follow was closed too early.
    sound = [node.byte_range for at, node in enumerate(nodes) if not node.has_error and all(at_margin[at : at + 2])]
    starts = [start for start, _ in sound]
    return [line for line in lines if not (at := bisect_right(starts, line.start - 1)) or sound[at - 1][1] <= line.word]


class _Recovery:
    """One stray bracket can make the parser give up on all that follows it, so each piece is parsed alone."""

    def __init__(self, source: bytes, grammar: Grammar, symbols: Collector) -> None:
        self._source, self._grammar, self._symbols = source, grammar, symbols

    def read(self, lines: list[Line], end: int, owner: Owner, nesting: int = 0, *, is_local: bool = False) -> None:
        """`is_local` is for the lines of a function, whose variables are no symbols."""
        for piece in split_pieces(self._source, lines, end):
            word = piece.lines[piece.head].word
            head = (_MEMBER_HEAD if owner.kind in _OPENERS else _STATEMENT_HEAD).match(self._source, word)
            kind = self._kind(head, owner) if head else None
            has_members = kind in _OPENERS or kind == "namespace"
            if self._read_parsed(piece, owner, is_local, must_be_sound=has_members):
                continue
            if head and kind and not (is_local and kind in ("constant", "variable")):
                inner, holds_locals = self._add(piece, head, kind, owner), not has_members
            elif owner.kind not in _OPENERS:
                inner, holds_locals = owner, is_local or not _WRAPPER_HEAD.match(self._source, word)
            else:
                continue
            if nesting < MAX_NESTING:
                self.read(*self._body(piece), inner, nesting + 1, is_local=holds_locals)

    def _read_parsed(self, piece: Piece, owner: Owner, is_local: bool, *, must_be_sound: bool) -> bool:
        """Whether the piece's own tree gave its symbols."""
        first, opener = piece.lines[0], _OPENERS.get(owner.kind, b"")
        text = opener + self._source[first.start : piece.end] + (b"\n}" if opener else b"")
        root = parse_mended(text, self._grammar)
        if root.has_error and (must_be_sound or not _is_in_one_part(root)):
            return False
        count = len(self._symbols)
        declarations = Declarations(text, self._symbols, first.row - bool(opener))
        if not opener:
            declarations.read(declarations.code if is_local else declarations.statements, root, owner)
        elif (shell := first_part(root)) and (body := shell.child_by_field_name("body")):
            declarations.read(declarations.members, body, owner)
        return not root.has_error or len(self._symbols) > count

    def _body(self, piece: Piece) -> tuple[list[Line], int]:
        """The lines between a piece's braces, and where they end."""
        source, head, below = self._source, piece.lines[piece.head], piece.lines[piece.head + 1 :]
        bounds = pairwise([head.start, *(line.start for line in below), piece.end])
        opened = next((at for at, (start, end) in enumerate(bounds) if source[start:end].rstrip().endswith(b"{")), 0)
        body, end = below[opened:], piece.end
        if body and source.startswith(b"}", body[-1].word) and _indent(body[-1]) <= _indent(head):
            end = body.pop().start
        return body, end

    def _kind(self, head: re.Match[bytes], owner: Owner) -> Kind:
        if owner.kind not in _OPENERS:
            kind = _KINDS[head["word"]]
            return "function" if kind != "type" and _FUNCTION_VALUE.match(self._source, head.end()) else kind
        if owner.kind == "enum":
            return "constant"
        if head["word"] in (b"get", b"set"):
            return "property"
        if head["name"] == b"constructor":
            return "constructor"
        return "method" if head["mark"] in b"(<" else "field"

    def _add(self, piece: Piece, head: re.Match[bytes], kind: Kind, owner: Owner) -> Owner:
        source, line = self._source, piece.lines[piece.head]
        text = source[line.start : piece.end].rstrip()
        name = head.start("name")
        point = (line.row + source.count(b"\n", line.start, name), name - source.rfind(b"\n", 0, name) - 1)
        signature = one_line(source, line.word, line.start + len(text.partition(b"\n")[0])).rstrip("{ ")
        first = piece.lines[piece.head]
        for above in reversed(piece.lines[: piece.head]):
            if source[above.start : first.start].endswith(b"\n\n"):
                break
            first = above
        last = line.row + text.count(b"\n")
        return self._symbols.add(owner, head["name"].decode(errors="replace"), kind, point, first.row, last, signature)


def _indent(line: Line) -> int:
    return line.word - line.start


def _is_in_one_part(root: Node) -> bool:
    """Whether the errors lie inside one statement, whose outline the parser kept."""
    parts = [node.type for node in root.named_children if node.type != "comment"]
    return not root.is_error and len(parts) == 1 and parts != ["ERROR"]
