"""A bookmark in a document as a short word, signed so that it fits one state of one file, and one pointer.

One in JSON Lines also fits the file once it has grown, if its start, its old end and the bytes before the bookmark are
as they were. Hashing all of it would cost each page what the cursor is there to save.
"""

import base64
import hmac
import os
import zlib
from collections.abc import Iterable, Iterator
from typing import get_args

from ctxe_index.base.errors import InputError
from ctxe_index.base.stamps import stamp_of
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.json.dialects import Dialect
from ctxe_index.readers.json.page import Bookmark, Phase
from ctxe_index.readers.json.scanner import Expect, Kind, ScanState, Skipping

VERSION = 3
"""Raise it whenever a bookmark is packed or understood differently."""
SIGNATURE_BYTES = 10
MAX_CURSOR_LENGTH = 160
SAMPLE_BYTES = 4096
REFUSAL = (
    "cursor does not fit: the file has changed, or the cursor is for another file, pointer or server;"
    " start again without cursor"
)

_KINDS = (None, *get_args(Kind))
_STACK_TO_BITS, _BITS_TO_STACK = bytes.maketrans(b"[{", b"01"), bytes.maketrans(b"01", b"[{")


class Cursors:
    def __init__(self, key: bytes, file: FileBytes, dialect: Dialect, pointer: str) -> None:
        self._key = key
        reader = f"{VERSION} {dialect.name}"
        self._file, self._may_grow = file, dialect is Dialect.LINES
        state = str(file.status.st_ino) if self._may_grow else stamp_of(file.status)
        subject = (reader.encode(), os.fsencode(file.path), state.encode(), pointer.encode())
        self._subject = b"".join(len(part).to_bytes(4) + part for part in subject)

    def seal(self, bookmark: Bookmark) -> str:
        position, stack, expect, skipping = bookmark.scan
        numbers = (
            position,
            int(b"1" + stack.translate(_STACK_TO_BITS), 2),
            expect,
            skipping,
            bookmark.phase,
            _KINDS.index(bookmark.kind),
            bookmark.level,
            bookmark.count,
            bookmark.key_start,
            bookmark.key_end - bookmark.key_start,
            0 if bookmark.value_start is None else bookmark.value_start + 1,
            0 if bookmark.first_fault is None else bookmark.first_fault + 1,
            *((self._file.size, self._stamp(), self._sample(position, self._file.size)) if self._may_grow else ()),
        )
        return self._signed(bytes(_pack(numbers)))

    def open(self, cursor: str) -> Bookmark:
        try:
            payload = base64.urlsafe_b64decode(cursor[:MAX_CURSOR_LENGTH] + "==")[SIGNATURE_BYTES:]
        except ValueError:
            raise InputError(REFUSAL) from None
        # Comparing whole words also refuses the other spellings that the decoder would take.
        if not hmac.compare_digest(self._signed(payload).encode(), cursor.encode(errors="replace")):
            raise InputError(REFUSAL)
        position, bits, expect, skipping, phase, kind, level, count, key_start, key_length, *rest = _unpack(payload)
        if self._may_grow:
            *rest, size, stamp, sample = rest
            has_grown = self._file.size > size and self._sample(position, size) == sample
            if not has_grown and (size, stamp) != (self._file.size, self._stamp()):
                raise InputError(REFUSAL)
        stack = f"{bits:b}"[1:].encode().translate(_BITS_TO_STACK)
        scan = ScanState(position, stack, Expect(expect), Skipping(skipping))
        value_start, first_fault = (number - 1 if number else None for number in rest)
        key_end = key_start + key_length
        return Bookmark(scan, Phase(phase), _KINDS[kind], level, count, key_start, key_end, value_start, first_fault)

    def _stamp(self) -> int:
        return zlib.crc32(stamp_of(self._file.status).encode())

    def _sample(self, position: int, size: int) -> int:
        ends = min(SAMPLE_BYTES, size), position, size
        return zlib.crc32(b"".join(self._file.read(max(end - SAMPLE_BYTES, 0), end) for end in ends))

    def _signed(self, payload: bytes) -> str:
        signature = hmac.digest(self._key, self._subject + payload, "sha256")[:SIGNATURE_BYTES]
        return base64.urlsafe_b64encode(signature + payload).decode().rstrip("=")


def _pack(numbers: Iterable[int]) -> Iterator[int]:
    """Seven bits a byte, lowest first; the eighth says that more follow."""
    for number in numbers:
        while number > 0x7F:
            yield number & 0x7F | 0x80
            number >>= 7
        yield number


def _unpack(payload: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in payload:
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte <= 0x7F:
            yield number
            number = shift = 0
