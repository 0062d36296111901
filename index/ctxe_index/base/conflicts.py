"""Finds the conflicts in a file that is in the middle of a merge."""

import re
from typing import NamedTuple

_MARKER = re.compile(rb"^(?:([<|>])\1{6,}(?: .*)?|={7,})$", re.MULTILINE)
Span = tuple[int, int]


class Conflict(NamedTuple):
    first_line: int
    last_line: int
    whole: Span
    ours: Span
    theirs: Span


def conflicts_in(source: bytes) -> list[Conflict]:
    """In the merge and diff3 styles. Markers of another length belong to a conflict within a side."""
    conflicts = []
    open_markers: list[re.Match[bytes]] = []
    line, counted = 1, 0
    for marker in _MARKER.finditer(source) if b"<<<<<<<" in source else ():
        if open_markers and _length(marker) != _length(open_markers[0]):
            continue
        if marker[1] == b"<":
            open_markers = [marker]
        elif open_markers:
            open_markers.append(marker)
            if b"".join(each[0][:1] for each in open_markers) in (b"<=>", b"<|=>"):
                first, after_ours, before_theirs = open_markers[0], open_markers[1], open_markers[-2]
                line, counted = line + source.count(b"\n", counted, first.start()), first.start()
                whole = first.start(), marker.end()
                ours, theirs = (first.end(), after_ours.start()), (before_theirs.end(), marker.start())
                conflicts.append(Conflict(line, line + source.count(b"\n", *whole), whole, ours, theirs))
                open_markers = []
    return conflicts


def _length(marker: re.Match[bytes]) -> int:
    return len(marker[0].partition(b" ")[0])
