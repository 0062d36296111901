"""Reads a declaration's header and doc comment from its text, in the forms that most languages share."""

import re
from inspect import cleandoc

from ctxe_index.syntax.parsing import MAX_SIGNATURE, one_line

_BRACKET_OR_BREAK = re.compile(rb"""[()\[\]{};\n]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
_ANNOTATION_LINES = re.compile(rb"(?:\s*(?:@|#\[).*\n)*")
_LINE_COMMENT = re.compile(r"\s*(?://[/!]?|#(?= |$)) ?(.*)")
_MAX_DOC_BYTES = 16_000


def header(source: bytes, start: int, end: int) -> str:
    """Up to the body or the end of the line, whichever comes first outside brackets."""
    if annotations := _ANNOTATION_LINES.match(source, start, end):
        start = annotations.end()
    depth = 0
    for mark in _BRACKET_OR_BREAK.finditer(source, start, min(end, start + 4 * MAX_SIGNATURE)):
        if not depth and mark[0] in b"{;\n":
            return one_line(source, start, mark.start()).removesuffix(" =")
        depth += (mark[0] in b"([{") - (mark[0] in b")]}")
    return one_line(source, start, end)


def comment_above(source: bytes, start: int) -> str:
    """The block comment, or the run of line comments, that ends just above the line of an offset."""
    line_start = source.rfind(b"\n", 0, start) + 1
    lines = source[max(0, line_start - _MAX_DOC_BYTES) : line_start].decode(errors="ignore").split("\n")[:-1]
    while lines and lines[-1].lstrip().startswith(("@", "#[")):
        lines.pop()
    if lines and lines[-1].rstrip().endswith("*/"):
        before, opening, block = "\n".join(lines).rstrip().removesuffix("*/").rpartition("/*")
        on_its_own = opening and not before.rpartition("\n")[2].strip()
        return cleandoc(re.sub(r"(?m)^[ \t]*\*+ ?", "", block)).strip() if on_its_own else ""
    run: list[str] = []
    while lines and (comment := _LINE_COMMENT.fullmatch(lines.pop())):
        run.append(comment[1])
    return "\n".join(reversed(run)).strip()
