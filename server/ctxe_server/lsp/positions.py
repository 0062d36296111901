"""Columns, in the three units that we meet: the client's, Python's code points, and the index's UTF-8 bytes."""

import re

from lsprotocol import types as lsp

# The codec whose code units the client counts, and their width in bytes.
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
# LSP ends a line at these alone; `str.splitlines` also does at a form feed.
_LINE_END = re.compile(r"\r\n|\r|\n")


def to_units(text: str, encoding: str) -> int:
    """The length of a text for the client."""
    codec, width = UNITS[encoding]
    return len(text) if text.isascii() else len(text.encode(codec, "surrogatepass")) // width


def before(line: str, units: int, encoding: str) -> str:
    """The part of a line before a client's column. A column inside a character stands before it."""
    if line.isascii():
        return line[:units]
    codec, width = UNITS[encoding]
    return line[: len(line.encode(codec, "replace")[: units * width].decode(codec, "ignore"))]


def byte_column(line: str, units: int, encoding: str) -> int:
    """The index's column for the client's. One past the end of the line stands at that end."""
    return len(before(line, units, encoding).encode())


def client_column(line: str, column: int, encoding: str) -> int:
    """The client's column for the index's."""
    return min(column, len(line)) if line.isascii() else to_units(before(line, column, "utf-8"), encoding)


def offset_at(text: str, position: lsp.Position, encoding: str) -> int:
    """The index of a position in the client's text. One past the end of a line, or of the text, stands at that end."""
    start = 0
    for number, line_end in enumerate(_LINE_END.finditer(text)):
        if number == position.line:
            return start + len(before(text[start : line_end.start()], position.character, encoding))
        start = line_end.end()
    is_last_line = position.line == len(_LINE_END.findall(text))
    return start + len(before(text[start:], position.character, encoding)) if is_last_line else len(text)


def edited(text: str, change: lsp.TextDocumentContentChangeEvent, encoding: str) -> str:
    if isinstance(change, lsp.TextDocumentContentChangeWholeDocument):
        return change.text
    start, end = sorted(offset_at(text, position, encoding) for position in (change.range.start, change.range.end))
    return text[:start] + change.text + text[end:]
