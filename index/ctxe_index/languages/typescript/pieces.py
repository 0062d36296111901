"""Splits source that does not parse into statements or members, by indentation and first words alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    rb"\n(?P<indent>[ \t]*+)(?=[^\n])"
    rb"|//[^\n]*|/\*.*?(?:\*/|\Z)"
    rb"""|"(?>[^"\\\n]++|\\.)*+"?|'(?>[^'\\\n]++|\\.)*+'?|`(?>[^`\\]++|\\.)*+`"""
    rb"|[=(,:!] ?/(?![/*])(?>[^/\\\n\[]++|\\.|\[(?>[^\]\\\n]++|\\.)*+\])++/",
    re.DOTALL,
)
_CONTINUES = re.compile(rb"[)\]}>{|&?:.,=+]|(?:else|catch|finally|extends|implements)\s+(?![(:=])")
_AWAITS_MORE = (b"=>\n", b"=\n")
_STARTS_ANEW = re.compile(rb"/[/*]|(?:export|import|const|let|var|class|interface|type|enum|declare|function)\s")
_COMMENT = (b"//", b"/*")
_DECORATOR = re.compile(rb"@[\w$.]+(?:\(.*[(){\[,]|\()?")


class Line(NamedTuple):
    """One that starts outside comments and strings."""

    row: int
    start: int
    word: int
    """Where its text starts."""


class Piece(NamedTuple):
    lines: list[Line]
    """From its comments and decorators on."""
    head: int
    """The index of the line with its first own word."""
    end: int


def lines_of(source: bytes) -> list[Line]:
    lines = []
    row = counted = 0
    for token in _TOKEN.finditer(b"\n" + source):
        if token.lastgroup:
            row += source.count(b"\n", counted, token.start())
            counted = token.start()
            lines.append(Line(row, counted, token.end() - 1))
    return lines


def comment_spans(source: bytes) -> list[tuple[int, int]]:
    return [token.span() for token in _TOKEN.finditer(source) if source.startswith(_COMMENT, token.start())]


def split_pieces(source: bytes, lines: list[Line], end: int) -> Iterator[Piece]:
    """A piece starts at each line that is indented no further than the start of the one before."""
    first = 0
    head: int | None = None
    margin = None
    for index, line in enumerate(lines):
        indent = line.word - line.start
        if (margin is not None and indent > margin) or _CONTINUES.match(source, line.word):
            continue
        if source.endswith(_AWAITS_MORE, 0, line.start) and not _STARTS_ANEW.match(source, line.word):
            continue
        if head is not None:
            yield Piece(lines[first:index], head - first, line.start)
            first, head = index, None
        if source.startswith(_COMMENT, line.word) and not _has_code_after_comment(source, line):
            continue
        margin = indent
        if not _DECORATOR.fullmatch(_text(source, line)):
            head = index
    if head is not None:
        yield Piece(lines[first:], head - first, end)


def _text(source: bytes, line: Line) -> bytes:
    end = source.find(b"\n", line.word)
    return source[line.word : end if end >= 0 else len(source)].rstrip()


def _has_code_after_comment(source: bytes, line: Line) -> bool:
    text = _text(source, line)
    return text.startswith(b"/*") and bool(text.partition(b"*/")[2])
