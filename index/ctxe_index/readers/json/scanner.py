"""Checks one JSON document a token at a time. It can stop and go on anywhere, also inside a token or a comment."""

import re
from codecs import BOM_UTF8, utf_8_decode
from collections.abc import Callable
from enum import IntEnum
from typing import Literal, NamedTuple

from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.json.comments import as_strict
from ctxe_index.readers.json.dialects import Dialect
from ctxe_index.readers.json.leaps import ARRAY, OBJECT, Leap, leap_items, leap_string

MAX_DEPTH = 128
LOOKAHEAD = 8
"""A step needs to see this many bytes, or the end of the file."""
STEP_BYTES = 1024
SHORTEST_LEAP, LONGEST_LEAP = 1 << 10, 64 << 10

Kind = Literal["object", "array", "string", "number", "boolean", "null"]

_SPACE = b" \t\n\r"
_WORDS: dict[bytes, Kind] = {b"true": "boolean", b"false": "boolean", b"null": "null"}
_STRING_BODY = re.compile(rb'(?:[^"\\\x00-\x1f]+|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*')
_NUMBER_START = re.compile(rb"-?(?:0(?![0-9])|[1-9])")
_FRACTION_START = re.compile(rb"\.[0-9]")
_EXPONENT_START = re.compile(rb"[eE][-+]?[0-9]")
_VALUE_START = re.compile(rb'[-0-9"{\[]|true|false|null')
_PLAIN_STRING = rb'"[ !#-\[\]-~]*"'
_PLAIN_ENTRY = re.compile(
    rb",[ \t\n\r]*(?:(?P<key>%b): ?)?(?P<value>%b|true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?=,))"
    % (_PLAIN_STRING, _PLAIN_STRING)
)
_LINE_END = re.compile(rb"[\r\n]")
_NOT_UTF8 = "a byte that is not UTF-8; JSON must be saved as UTF-8"
_BAD_NUMBER = "a malformed number"
_FOREIGN = (
    ((b"//", b"/*"), "a comment, which JSON does not allow"),
    ((b"#",), "a # comment, which JSON does not allow"),
    ((b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>"), "the marker of a merge conflict"),
    ((b"'",), "a single quote; JSON has only double quotes"),
    ((b"NaN", b"Infinity", b"-Inf"), "NaN or Infinity, which JSON does not allow"),
    ((b"\0",), "a NUL byte, as in UTF-16 or a binary file; JSON must be saved as UTF-8"),
)


class Expect(IntEnum):
    VALUE = 0
    FIRST_ITEM = 1
    NEXT_ITEM = 2
    FIRST_KEY = 3
    NEXT_KEY = 4
    COLON = 5
    SEPARATOR = 6
    """A value has just ended."""
    # The rest are inside a token.
    KEY_TEXT = 7
    STRING_TEXT = 8
    INTEGER = 9
    FRACTION = 10
    EXPONENT = 11


class Skipping(IntEnum):
    NOTHING = 0
    LINE = 1
    """The rest of a line: a comment, or a record of JSON Lines that is not wanted."""
    BLOCK = 2


class ScanState(NamedTuple):
    position: int = 0
    stack: bytes = b""
    """The opening bracket of each open container."""
    expect: Expect = Expect.VALUE
    skipping: Skipping = Skipping.NOTHING


class Fault(Exception):
    """Why, and at which byte, the scan cannot go on."""

    def __init__(self, cause: str, position: int, *, is_limit: bool = False) -> None:
        super().__init__(cause)
        self.cause = cause
        self.position = position
        self.is_limit = is_limit
        """The document may well be valid."""


class Scanner:
    """Never moves past `stop`. In JSON Lines, the document ends with its line."""

    def __init__(self, file: FileBytes, dialect: Dialect, state: ScanState, stop: int) -> None:
        self.position, self.stack, self.expect, self.skipping = state
        self.met_comment = False
        self._file = file
        self._allows_comments = dialect is Dialect.COMMENTS
        self._ends_with_line = dialect is Dialect.LINES
        self._stop = stop
        self._reach = SHORTEST_LEAP
        self._walk_until = 0

    @property
    def state(self) -> ScanState:
        return ScanState(self.position, self.stack, self.expect, self.skipping)

    @property
    def finished(self) -> bool:
        if self.stack or self.expect is not Expect.SEPARATOR or self.skipping:
            return False
        following = self._file.read(self.position, self.position + 1)
        return not following or (self._ends_with_line and following == b"\n")

    @property
    def at_stop(self) -> bool:
        return self.position + LOOKAHEAD > self._stop and self._stop < self._file.size

    @property
    def at_comma(self) -> bool:
        return self.expect is Expect.SEPARATOR and not self.skipping and self._peek(1) == b","

    @property
    def at_next_entry(self) -> bool:
        """Whether a key or an item starts here, after a comma."""
        if self.skipping or self.expect not in (Expect.NEXT_KEY, Expect.NEXT_ITEM):
            return False
        data = self._peek(LOOKAHEAD)
        return data.startswith(b'"') or (self.expect is Expect.NEXT_ITEM and _VALUE_START.match(data) is not None)

    def ahead(self, length: int) -> bytes:
        return self._file.read(self.position, min(self.position + length, self._stop))

    def step(self) -> Kind | Literal["key"] | None:
        """Take white space, one token or comment, or part of a long one. Says what began at the first byte taken."""
        data = self._peek(STEP_BYTES)
        if self.skipping:
            self._comment(data)
        elif self.expect >= Expect.INTEGER:
            self._number(data)
        elif self.expect >= Expect.KEY_TEXT:
            self._long_string(data)
        elif space := len(data) - len(data.lstrip(_SPACE)):
            self.position += space
        elif self.position == 0 and data.startswith(BOM_UTF8):
            self.position = len(BOM_UTF8)
        elif self._allows_comments and data.startswith((b"//", b"/*")):
            self.position += 2
            self.skipping = Skipping.LINE if data.startswith(b"//") else Skipping.BLOCK
        elif self.expect is Expect.SEPARATOR:
            self._separator(data)
        elif self.expect is Expect.COLON:
            if not data.startswith(b":"):
                raise self._unexpected(data, "expected a colon")
            self._take(1, Expect.VALUE)
        elif self.expect is not Expect.VALUE and data.startswith(self._closer):
            if self.expect in (Expect.NEXT_ITEM, Expect.NEXT_KEY) and not self._allows_comments:
                raise Fault("a trailing comma, which JSON does not allow", self.position)
            self._close()
        elif self.expect in (Expect.FIRST_KEY, Expect.NEXT_KEY):
            if not data.startswith(b'"'):
                raise self._unexpected(data, "expected a key in double quotes")
            self._take(1, Expect.KEY_TEXT)
            self._string(data[1:])
            return "key"
        else:
            return self._value(data)
        return None

    def leap(self, floor: int, accept: Callable[[Leap], bool] | None = None) -> bool:
        """From a comma, try to take many tokens at once, but none past the end of the container `stack[floor]`."""
        if self.position < self._walk_until or not 0 <= floor < len(self.stack) or not self.at_comma:
            return False
        data = self._peek(self._reach)
        strict, first_comment = as_strict(data, b" ") if self._allows_comments else (data, len(data))
        leap = leap_items(strict, self.stack[floor:], MAX_DEPTH - floor)
        # Reaching far is wasted on a small value, so the reach grows as the value goes on.
        self._reach = SHORTEST_LEAP if leap and not leap.stack else min(2 * self._reach, LONGEST_LEAP)
        if leap is None or (accept and not accept(leap)):
            self._walk_until = self.position + len(data)
            return False
        self.met_comment |= first_comment < leap.length
        self.position += leap.length
        self.stack = self.stack[:floor] + leap.stack
        return True

    def plain_entry(self) -> tuple[int, int, int] | None:
        """From a comma, take a short ASCII scalar and its key at once: the key's start and end, the value's start."""
        start = self.position
        if self.expect is not Expect.SEPARATOR or not self.stack or self.skipping:
            return None
        entry = _PLAIN_ENTRY.match(self._peek(STEP_BYTES))
        if entry is None or (entry["key"] is None) != (self.stack[-1] == ARRAY):
            return None
        self.position += entry.end()
        return start + entry.start("key"), start + entry.end("key"), start + entry.start("value")

    def _value(self, data: bytes) -> Kind:
        if data.startswith(b'"'):
            self._take(1, Expect.STRING_TEXT)
            self._string(data[1:])
            return "string"
        if data.startswith((b"[", b"{")):
            if len(self.stack) == MAX_DEPTH:
                raise Fault(f"nesting is deeper than {MAX_DEPTH} levels", self.position, is_limit=True)
            self.stack += data[:1]
            self._take(1, Expect.FIRST_ITEM if data[0] == ARRAY else Expect.FIRST_KEY)
            return "array" if data[0] == ARRAY else "object"
        if number := _NUMBER_START.match(data):
            self._take(number.end(), Expect.INTEGER)
            return "number"
        for word, kind in _WORDS.items():
            if data.startswith(word):
                self._take(len(word), Expect.SEPARATOR)
                return kind
        raise self._unexpected(data, _BAD_NUMBER if data.startswith((b"-", b"+", b".", b"0")) else "expected a value")

    def _separator(self, data: bytes) -> None:
        if not self.stack:
            if _VALUE_START.match(data):
                where = "on its line" if self._ends_with_line else "as in JSON Lines, which is read from .jsonl files"
                raise Fault(f"a second value follows the first, {where}", self.position)
            raise self._unexpected(data, "text follows the end of the document")
        if data.startswith(b","):
            self._take(1, Expect.NEXT_KEY if self.stack[-1] == OBJECT else Expect.NEXT_ITEM)
        elif data.startswith(self._closer):
            self._close()
        else:
            raise self._unexpected(data, f"expected a comma or {self._closer.decode()}")

    def _comment(self, data: bytes) -> None:
        self.met_comment = True
        is_last = self.position + len(data) == self._file.size
        if self.skipping is Skipping.LINE:
            line_end = _LINE_END.search(data)
            self.position += line_end.start() if line_end else len(data)
            if line_end or is_last:
                self.skipping = Skipping.NOTHING
        elif (end := data.find(b"*/")) >= 0:
            self.position += end + 2
            self.skipping = Skipping.NOTHING
        elif is_last:
            raise Fault("the file ends inside a comment", self._file.size)
        else:
            self.position += len(data) - 1  # The last byte may be the star of the comment's end.

    def _long_string(self, data: bytes) -> None:
        start = self.position
        self.position += leap_string(self._peek(LONGEST_LEAP))
        if self.position == start:
            self._string(data)
        if self.position == start:
            if len(data) < LOOKAHEAD and b'"' not in data:
                raise Fault(self._ends_early, start + len(data))
            control = "a line break or control character inside a string"
            raise Fault("a bad escape in a string" if data.startswith(b"\\") else control, start)

    def _string(self, data: bytes) -> None:
        """Take what is sound of a string's text, and the closing quote if that comes next."""
        body = _STRING_BODY.match(data)
        assert body is not None
        try:
            length = utf_8_decode(body[0], "strict", body.end() < len(data))[1]
        except UnicodeDecodeError as error:
            raise Fault(_NOT_UTF8, self.position + error.start) from None
        self.position += length
        if data.startswith(b'"', length):
            self._take(1, Expect.COLON if self.expect is Expect.KEY_TEXT else Expect.SEPARATOR)

    def _number(self, data: bytes) -> None:
        if digits := len(data) - len(data.lstrip(b"0123456789")):
            self.position += digits
        elif self.expect is Expect.INTEGER and (part := _FRACTION_START.match(data)):
            self._take(part.end(), Expect.FRACTION)
        elif self.expect is not Expect.EXPONENT and (part := _EXPONENT_START.match(data)):
            self._take(part.end(), Expect.EXPONENT)
        elif data.startswith((b".", b"e", b"E")) or (self.stack and not data):
            raise self._unexpected(data, _BAD_NUMBER)
        else:
            self.expect = Expect.SEPARATOR

    @property
    def _closer(self) -> bytes:
        return b"}" if self.stack[-1] == OBJECT else b"]"

    @property
    def _ends_early(self) -> str:
        return (
            "the line ends before its record does" if self._ends_with_line else "the file ends before the document does"
        )

    def _close(self) -> None:
        self.stack = self.stack[:-1]
        self._take(1, Expect.SEPARATOR)

    def _take(self, length: int, then: Expect) -> None:
        self.position += length
        self.expect = then

    def _peek(self, length: int) -> bytes:
        data = self._file.read(self.position, min(self.position + length, self._stop))
        return data.partition(b"\n")[0] if self._ends_with_line else data

    def _unexpected(self, data: bytes, otherwise: str) -> Fault:
        if not data:
            return Fault(self._ends_early if self.stack else "the file holds no value", self.position)
        if "\udc80" <= data[:LOOKAHEAD].decode(errors="surrogateescape")[0] <= "\udcff":
            return Fault(_NOT_UTF8, self.position)
        return Fault(next((cause for starts, cause in _FOREIGN if data.startswith(starts)), otherwise), self.position)
