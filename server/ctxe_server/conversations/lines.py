"""The JSON records of a log that may still be growing."""

import io
import json
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import BinaryIO

from ctxe_index.base.errors import Cancellation
from ctxe_server.conversations.records import Json
from ctxe_server.conversations.stream import Stream

MAX_NAMED_LINES = 10
NEWLINE, OPENING_BRACE = b"\n{"
WHITE_SPACE = b" \t\r\n"

_decode_prefix = json.JSONDecoder().raw_decode


class Lines:
    def __init__(self) -> None:
        self.stream = Stream()
        self.retracted = False
        """Whether a last line, given as a record, has since grown into something else."""
        self._unfinished = bytearray()
        self._unfinished_given = False
        self._number = 1
        self._last_filled = 0
        self._skipped: list[int] = []
        self._skipped_count = 0
        self._last_skipped = 0

    def records(self, file: BinaryIO, cancellation: Cancellation) -> Iterator[Json]:
        """The records that were added since the last call."""
        for piece in self.stream.pieces(file, cancellation):
            for part in io.BytesIO(piece):
                if self._unfinished_given:
                    self._extend_given_line(part)
                elif part[-1] != NEWLINE:
                    self._unfinished += part
                else:
                    line: bytes | bytearray = part
                    if self._unfinished:
                        self._unfinished += part
                        line, self._unfinished = self._unfinished, bytearray()
                    if (record := _parse(line)) is not None:
                        self._last_filled = self._number
                        yield record
                    elif not line.isspace() and line.strip() != BOM_UTF8:
                        self.skip()
                    self._number += 1
        if self._unfinished.strip():
            self._last_filled = self._number
            if (record := _parse(self._unfinished)) is not None:
                self._unfinished, self._unfinished_given = bytearray(), True
                yield record

    def skip(self) -> None:
        """Note the current line as bad."""
        self._last_filled = self._last_skipped = self._number
        self._skipped_count += 1
        if len(self._skipped) < MAX_NAMED_LINES:
            self._skipped.append(self._number)

    def warnings(self) -> list[str]:
        # A bad last line is the agent in the middle of a write.
        count = self._skipped_count - (0 < self._last_skipped == self._last_filled)
        warnings = [f"skipped line {number}: not a readable JSON object in UTF-8" for number in self._skipped[:count]]
        if count > MAX_NAMED_LINES:
            warnings.append(f"skipped {count - MAX_NAMED_LINES} more like these")
        if self.stream.damaged:
            warnings.append(f"the zstd data is damaged; line {self._number} and the rest are left out")
        return warnings

    def _extend_given_line(self, part: bytes) -> None:
        self.retracted |= bool(part.strip(WHITE_SPACE))
        if part.endswith(b"\n"):
            self._unfinished_given = False
            self._number += 1


def _parse(line: bytes | bytearray) -> Json | None:
    if line[0] != OPENING_BRACE:
        line = line.removeprefix(BOM_UTF8).lstrip(WHITE_SPACE)
        if not line.startswith(b"{"):
            return None
    try:
        text = line.decode("utf-8", "surrogatepass")
        record: Json
        record, end = _decode_prefix(text)
    except (ValueError, RecursionError):
        return None
    rest = text[end:]
    return record if rest == "\n" or not rest.strip(" \t\r\n") else None
