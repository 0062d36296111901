"""Lines and ranges of lines, as callers spell them."""

import re
from typing import NamedTuple

from ctxe_index.base.errors import InputError

MAX_RANGES = 50
_RANGE = re.compile(r"L?(\d{1,9})(?:(-|:|\.\.)L?(\d{1,9})?)?")
_AS_IN_SED = re.compile(r"(\d+),(\d*)")
PLACES = re.compile(r"(.+?)(?::|#(?=L))(L?\d{1,9}(?:-L?\d{0,9})?(?:,\d{1,9}(?:-\d{0,9})?)*)(?::\d+)?:?")
"""The path and the lines of `a.py:40`, `a.py:10-40,60-`, a link's `a.py#L10-L40` or a compiler's `a.py:40:7`."""
PATH_AND_NAME = re.compile(r"(.{2,}?)::?([^:/\\].*)")
"""`a.py:Square.area`, or as pytest has it, `a.py::Square::area`."""


class Range(NamedTuple):
    first: int
    last: int | None
    """None for the end of the file."""
    is_line: bool
    """Whether it was given as one number."""


def joined_ranges(given: object) -> str:
    """The `lines` argument, which may also come as a list or as a number."""
    items = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(item, str | int) and not isinstance(item, bool) for item in items):
        raise InputError('lines must be a string, such as "10-40"')
    return ",".join(map(str, items))


def ranges_of_lines(text: str) -> list[Range]:
    """Two bare numbers are one range, as in sed."""
    pair = _AS_IN_SED.fullmatch("".join(text.split()))
    return ranges_in(f"{pair[1]}-{pair[2]}" if pair else text)


def ranges_in(text: str) -> list[Range]:
    ranges = []
    for word in re.split(r"[,;\s]+", re.sub(r" ?(-|:|\.\.) ?", r"\1", " ".join(text.split())).strip(",; ")):
        given = _RANGE.fullmatch(word)
        first = int(given[1]) if given else 0
        last = int(given[3]) if given and given[3] else None if given and given[2] else first
        if not given or first < 1 or (last is not None and last < first):
            raise InputError(f'lines must be a range such as "10-40", counted from 1, not {text[:40]!r}')
        ranges.append(Range(first, last, not given[2]))
    if len(ranges) > MAX_RANGES:
        raise InputError(f"lines takes at most {MAX_RANGES} ranges; ask for the others in another call")
    return ranges
