"""Checks long stretches of a document with the standard parser, which is many times quicker than tokens.

A stretch is made a whole document by opening, before it, the containers that it starts in, and closing,
after it, those that it ends in. A leap only ever accepts: what it refuses, the scanner walks through.
"""

import json
from codecs import utf_8_decode
from typing import Any, NamedTuple, NoReturn

ARRAY, OBJECT = b"[{"
FILLER_KEY = "\ud800"
"""No pointer can name a lone surrogate."""
LONGEST_ESCAPE = len(r"\u0000")

_OPENING = {ARRAY: "[", OBJECT: f'{{"{FILLER_KEY}":'}
_FILLER = {ARRAY: ",0", OBJECT: f',"{FILLER_KEY}":0'}
_CLOSERS = bytes.maketrans(b"[{", b"]}")
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'"[]{}')


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


_parse = json.JSONDecoder(parse_constant=_refuse).raw_decode


class Leap(NamedTuple):
    """Ends just after a value."""

    length: int
    stack: bytes
    """The containers that are then open; empty where the outermost has closed."""
    outermost: Any
    """What was parsed of the outermost container, with fillers."""

    @property
    def items_begun(self) -> int:
        """How many items of the outermost container, an array, begin in the stretch."""
        return len(self.outermost) - 1 - (len(self.stack) == 1)


def leap_items(data: bytes, stack: bytes, most_depth: int) -> Leap | None:
    """From a comma to the last comma in the data, or to the end of the outermost container if that comes first."""
    masked = data.replace(b"\\\\", b"__").replace(b'\\"', b"__") if b"\\" in data else data
    cut = masked.rfind(b",")
    marks = masked[:cut].translate(None, _NOT_STRUCTURE)
    while cut > 0 and marks.count(b'"') % 2:
        earlier = masked.rfind(b",", 0, masked.rfind(b'"', 0, cut))
        marks = marks[: len(marks) - len(masked[earlier:cut].translate(None, _NOT_STRUCTURE))]
        cut = earlier
    after = _stack_after(marks, stack, most_depth) if cut > 0 else None
    if after is None:
        return None
    opening = "".join(_OPENING[container] for container in stack) + "0"
    try:
        # The filler keeps the closers from completing an empty container, as in `[,`.
        closing = _FILLER[after[-1]] + after[::-1].translate(_CLOSERS).decode() if after else ""
        text = data[:cut].decode()
        outermost, end = _parse(opening + text + closing)
    except (ValueError, KeyError):
        return None
    if (parsed := end - len(opening)) <= len(text):
        return Leap(len(text[:parsed].encode()), b"", outermost)
    return Leap(cut, after, outermost)


def leap_string(data: bytes) -> int:
    """How many of these bytes, which start inside a string, are surely sound and still inside it."""
    if (backslash := data.rfind(b"\\", -LONGEST_ESCAPE)) >= 0:
        # Leave out an escape that may be cut. In a run of backslashes, every other one starts an escape.
        run = backslash - len(data[:backslash].rstrip(b"\\"))
        data = data[: backslash - run % 2]
    try:
        # As Latin-1, each byte is one character.
        length = _parse(f'"{data.decode("latin-1")}"')[1] - 2
        return length if data.isascii() else utf_8_decode(data[:length], "strict", False)[1]
    except ValueError:
        return 0


def _stack_after(marks: bytes, stack: bytes, most_depth: int) -> bytes | None:
    """The open containers after these quotes and brackets; None where they may nest too deep on the way."""
    brackets = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    for height in range(most_depth + 1):
        # Each round takes away one level of matched pairs.
        fewer = brackets.replace(b"[]", b"-").replace(b"{}", b"").replace(b"-", b"")
        if fewer == brackets:
            opened = brackets.lstrip(b"]}")
            kept = len(stack) - (len(brackets) - len(opened))
            after = stack[:kept] + opened if kept > 0 else b""
            return after if max(len(stack), len(after)) + height <= most_depth else None
        brackets = fewer
    return None
