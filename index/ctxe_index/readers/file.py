"""Reads parts of one file, as large as it was when opened."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from ctxe_index.base.errors import InputError
from ctxe_index.base.source import open_regular
from ctxe_index.base.stamps import FINE_TICK_NS, UNSETTLED, settled_stamp, stamp_of

READ_AHEAD = 16 << 10
CHANGED = "path changed while it was being read; call again"


class FileBytes:
    """Keeps the last block that it read, so that small reads near each other are cheap."""

    def __init__(self, path: str) -> None:
        try:
            self._stream = open_regular(path)
        except OSError as error:
            raise _unreadable(error) from None
        self.path = path
        self.status = os.fstat(self._stream.fileno())
        self.size = self.status.st_size
        self.bytes_read = 0
        self._block_start = 0
        self._block = b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stream.close()

    @contextmanager
    def unchanged(self, *, may_grow: bool = False) -> Iterator[None]:
        """Make sure that what is read meanwhile is the content that `status` stands for. A log may grow."""
        if settled_stamp(self.status).endswith(UNSETTLED):
            # Another write in this clock tick would leave the times as they are.
            time.sleep(FINE_TICK_NS / 1e9)
        try:
            yield
        finally:
            now = os.fstat(self._stream.fileno())
            if stamp_of(now) != stamp_of(self.status) and not (may_grow and now.st_size > self.size):
                raise InputError(CHANGED)

    def read(self, start: int, end: int) -> bytes:
        """Exactly these bytes, or those of them before the end of the file."""
        length = max(min(end, self.size) - start, 0)
        offset = start - self._block_start
        if offset < 0 or offset + length > len(self._block):
            kept = self._block[offset:] if offset >= 0 else b""
            self._block = kept + self._from_disk(start + len(kept), max(length - len(kept), READ_AHEAD))
            self._block_start, offset = start, 0
            if len(self._block) < length:
                raise InputError(CHANGED)
        return self._block[offset : offset + length]

    def _from_disk(self, start: int, length: int) -> bytes:
        try:
            self._stream.seek(start)
            data = self._stream.read(length)
        except OSError as error:
            raise _unreadable(error) from None
        self.bytes_read += len(data)
        return data


def _unreadable(error: OSError) -> InputError:
    return InputError(f"path cannot be read ({error.strerror}); name a readable regular file")
