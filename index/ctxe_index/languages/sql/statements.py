"""Where the statements that declare something start and end, in any dialect."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ctxe_index.syntax.masking import blank

NAME = rb'"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]|[A-Za-z_\x80-\xff](?>[\w\x80-\xff]|\$(?!\$))*+'
_ROUTINES = b"function", b"procedure", b"proc", b"trigger", b"package", b"event", b"macro", b"aggregate"
_HEAD = re.compile(
    rb"(?im)(?:^|(?<=;))[ \t]*(?P<statement>(?P<verb>create|alter(?=\s+table))\s+"
    rb"(?:(?:or|replace|alter|temp|temporary|global|local|unlogged|materialized|virtual|external|foreign|unique|recursive"
    rb"|(?:non)?clustered|constraint|secure|transient|force|(?:non)?editionable|(?:definer|algorithm)\s*=\s*\S+"
    rb"|sql\s+security\s+\w+)\s+)*"
    rb"(?P<noun>table|view|type|domain|schema|index|sequence|policy|%s)\s+"
    rb"(?>(?:concurrently|body|only|if\s+(?:not\s+)?exists)\s+)*+"
    rb"(?!on\b)(?P<name>(?:%s)(?:\s*\.\s*(?:%s))*))" % (b"|".join(_ROUTINES), NAME, NAME)
)
_ROWS = re.compile(
    rb"(?i)\n(?>insert into [^\n]*+(?<=\);)\n|[ \t]*\([^\n]*+(?<=\),)\n){8,}+"
    rb"|\n(?<=from stdin;\n)(?>(?!\\\.\n)[^\n]*+\n)*+"
)
_BATCH_END = re.compile(rb"(?im)^[ \t]*(?:go|/|delimiter[ \t]+\S+)[ \t]*;?$")
_DELIMITER = re.compile(rb"(?im)^[ \t]*delimiter[ \t]+(\S+)")
_BLOCK = re.compile(
    rb"(?i);|\b(?:end(?P<other>\s+(?:if|loop|while|repeat)\b)?(?:\s+case\b)?|case|begin(?!\s+tran|\s*;))\b"
)


class Statement(NamedTuple):
    verb: bytes
    noun: bytes
    start: int
    name: tuple[int, int]
    """Where it starts and ends, with its schema."""
    end: int


@cache
def _skipped(has_backslashes: bool) -> re.Pattern[bytes]:
    # A string that is never closed ends before the next statement.
    escaped, plain = rb"'(?>[^'\\\n]++|\\.|\n(?!CREATE ))*+'?", rb"'(?>[^'\n]++|\n(?!CREATE ))*+'?"
    return re.compile(
        rb"(?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z)|^[ \t]*\#\s[^\n]*)|(?P<data>(?<=FROM stdin;)\n.*?^\\\.$)"
        rb'|(?P<name>"[^"\n]*"|`[^`\n]*`|^[ \t]*delimiter[ \t]+\S+)'
        rb"|(?P<do>\bdo\s+)?(?P<tag>(?<!\w)\$\w*\$)(?P<body>.*?)(?P=tag)"
        rb"|\bE%s|%s" % (escaped, escaped if has_backslashes else plain),
        re.DOTALL | re.MULTILINE | re.IGNORECASE,
    )


def without_data(source: bytes) -> bytes:
    """With runs of rows emptied, so that a dump or a fixture costs little. Lines keep their numbers."""
    return _ROWS.sub(lambda rows: b"\n" * rows[0].count(b"\n"), source)


def code_of(source: bytes) -> bytes:
    """With comments blanked, and the insides of strings too. Every byte keeps its place."""
    has_delimiter = bool(_DELIMITER.search(source))

    def mask(found: re.Match[bytes]) -> bytes:
        if found["do"] or (found["tag"] and has_delimiter):  # Statements, and no string.
            inner = code_of(found["body"])
            return found[0][: found.start("body") - found.start()] + inner + found["tag"]
        if found["comment"] or found["data"]:
            return blank(found[0])
        return found[0] if found["name"] or len(found[0]) < 2 else b"'" + blank(found[0][1:-1]) + b"'"

    return _tokens(source).sub(mask, source)


def comments_in(source: bytes) -> list[tuple[int, int]]:
    """MySQL runs what stands in `/*! */`, and `/*+ */` holds hints."""
    found = (token for token in _tokens(source).finditer(source) if token["comment"])
    return [token.span() for token in found if not token[0].startswith((b"/*!", b"/*+"))]


def _tokens(source: bytes) -> re.Pattern[bytes]:
    """Only MySQL, which quotes names with backticks, escapes with a backslash."""
    return _skipped(bool(re.search(rb"(?i)(?:table|into|exists) `", source)))


def statements_in(code: bytes) -> Iterator[Statement]:
    heads, end = list(_HEAD.finditer(code)), 0
    delimiters = [(found.start(), found[1]) for found in _DELIMITER.finditer(code)]
    has_batches = not delimiters and bool(_BATCH_END.search(code))
    for position, head in enumerate(heads):
        start, noun = head.start("statement"), head["noun"].lower()
        if start < end:
            continue  # A routine's own temporary table.
        limit = heads[position + 1].start() if position + 1 < len(heads) else len(code)
        delimiter = next((mark for at, mark in reversed(delimiters) if at < start), b";")
        if noun in _ROUTINES and (has_batches or delimiter != b";"):
            found = (
                _BATCH_END.search(code, start) if has_batches else re.compile(re.escape(delimiter)).search(code, start)
            )
            end = found.start() if found else limit
        else:
            end = (_block_end(code, head.end()) if noun in _ROUTINES else code.find(b";", start, limit) + 1) or limit
            end = batch.start() if (batch := _BATCH_END.search(code, start, end)) else end
        end = start + len(code[start:end].rstrip())
        yield Statement(head["verb"].lower(), noun, start, head.span("name"), end)


def _block_end(code: bytes, start: int) -> int:
    """After the first `;` outside `BEGIN … END`, or 0."""
    depth = 0
    for word in _BLOCK.finditer(code, start):
        if word[0] == b";" and depth <= 0:
            return word.end()
        if word[0] != b";" and not word["other"]:
            depth += -1 if word[0][:1] in b"eE" else 1
    return 0
