"""What the text says of a declaration where the tree cannot, since macros and directives were blanked."""

import re

from ctxe_index.languages.c.tokens import COMMENT, LITERAL
from ctxe_index.syntax.parsing import MAX_SIGNATURE, MAX_VALUE, one_line

_NOISE = re.compile(rb"(?P<kept>%b)|%b|\\\n|(?<=\n)[ \t]*\#[^\n]*" % (LITERAL, COMMENT), re.DOTALL)
_EXPORT_MACRO = re.compile(r"\b((?:class|struct) )[A-Z_0-9]+_(?:API|EXPORT)_? (?=\w)")
_WRAPPER = re.compile(rb"\b\w+\s*\(\s*$")
_DECORATIONS = re.compile(rb"[ \t]*(?:(?:[A-Z_][A-Z0-9_]+|__\w+)(?:\s*\(.*\))?\s*|\[\[.*\]\]\s*)+")
_ATTRIBUTE_LINE = re.compile(rb"\s*(?:\[\[.*\]\]|__(?:attribute__|declspec)\s*\(.*\))\s*")


def signature(source: bytes, start: int, end: int, value: int | None = None) -> str:
    """On one line, without comments. Of a value it shows the start."""
    text = _EXPORT_MACRO.sub(r"\1", _plain(source, start, end if value is None else value))
    if value is not None:
        shown = _plain(source, value, end).rstrip(";").rstrip()
        gap = " " if source[value - 1 : value].isspace() or source[value : value + 1].isspace() else ""
        if len(shown) > MAX_VALUE:
            shown = "{…" if shown.startswith("{") else shown[:MAX_VALUE].rstrip() + "…"
        text = f"{text}{gap}{shown}"
    return text.rstrip("; ")


def _plain(source: bytes, start: int, end: int) -> str:
    stretch = source[start : min(end, start + 16 * MAX_SIGNATURE)]
    kept = _NOISE.sub(lambda found: found["kept"] or b" ", stretch)
    return one_line(kept, 0, len(kept)).replace("( ", "(").replace(" )", ")").replace(" ,", ",")


def declaration_start(source: bytes, start: int) -> tuple[int, int]:
    """Where the signature starts, and where the declaration does with the macros before it on its line."""
    line = source.rfind(b"\n", max(0, start - 200), start) + 1
    if line == start or start - line > 200:
        return start, start
    if wrapper := _WRAPPER.search(source, line, start):
        start = wrapper.start()
    return start, line if _DECORATIONS.fullmatch(source, line, start) else start


def doc_row(lines: list[bytes], row: int) -> int:
    """The first row of the comments and attributes that stand directly above a row."""
    while row:
        above = row - 1
        line = lines[above].strip()
        if line.endswith(b"*/") and not line.startswith(b"//"):
            while above and b"/*" not in lines[above]:
                above -= 1
            if not lines[above].lstrip().startswith(b"/*"):
                break
        elif not line.startswith(b"//") and not _ATTRIBUTE_LINE.fullmatch(line):
            break
        row = above
    return row
