"""Replacements within the lines of a file."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    """Columns are 0-based UTF-8 bytes into a line of `Source.text`."""

    path: str
    line: int
    column: int
    old: str
    new: str

    @property
    def end_column(self) -> int:
        return self.column + len(self.old.encode())


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The edits are of one file, and do not overlap."""
    lines = text.encode().split(b"\n")
    for edit in sorted(edits, reverse=True):
        line = lines[edit.line - 1]
        lines[edit.line - 1] = line[: edit.column] + edit.new.encode() + line[edit.end_column :]
    return b"\n".join(lines).decode()
