"""A log's bytes, decompressed and held to the limits, in pieces that resume where the last call ended."""

from collections.abc import Iterator
from typing import BinaryIO

import zstandard

from ctxe_index.base.errors import Cancellation
from ctxe_server.conversations.records import UnusableLog

MAX_LINE_BYTES = 256 * 2**20
MAX_EXPANDED_BYTES = 4 * 2**30
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
PLAIN_STEP = 64 * 1024
# The resumable decoder has no limit on its output, and four bytes can stand for 128 KiB. This bounds it at 8 MiB.
ZSTD_STEP = 256


class Stream:
    def __init__(self) -> None:
        self.offset = 0
        """How much of the file has been taken."""
        self.damaged = False
        """Whether zstd refused some data; nothing after it can be read."""
        self._decompressor: zstandard.ZstdDecompressor | None = None
        self._frame: zstandard.ZstdDecompressionObj | None = None
        self._expanded = 0
        self._line_bytes = 0

    def pieces(self, file: BinaryIO, cancellation: Cancellation) -> Iterator[bytes]:
        if self.offset == 0:
            file.seek(0)
            start = file.read(len(ZSTD_MAGIC))
            if len(start) < len(ZSTD_MAGIC):
                return
            self._decompressor = zstandard.ZstdDecompressor() if start == ZSTD_MAGIC else None
        file.seek(self.offset)
        while not self.damaged:
            cancellation.check()
            data = file.read(ZSTD_STEP if self._decompressor else PLAIN_STEP)
            if not data:
                return
            piece = self._expand(self._decompressor, data) if self._decompressor else data
            self.offset += len(data)
            if piece:
                self._check_line_length(piece)
                yield piece

    def _expand(self, decompressor: zstandard.ZstdDecompressor, data: bytes) -> bytes:
        # One frame at a time, so that damage loses nothing of the frames before it.
        parts = []
        try:
            while data:
                if self._frame is None or self._frame.eof:
                    self._frame = decompressor.decompressobj()
                parts.append(self._frame.decompress(data))
                data = self._frame.unused_data
        except zstandard.ZstdError:
            self.damaged = True
        piece = b"".join(parts)
        self._expanded += len(piece)
        if self._expanded > MAX_EXPANDED_BYTES:
            raise UnusableLog(f"expands past the limit of {MAX_EXPANDED_BYTES >> 30} GiB")
        return piece

    def _check_line_length(self, piece: bytes) -> None:
        # A piece is far shorter than the limit, so only the line that runs into it can be too long.
        first_end = piece.find(b"\n")
        self._line_bytes += len(piece) if first_end < 0 else first_end
        if self._line_bytes > MAX_LINE_BYTES:
            raise UnusableLog(f"has a line over the limit of {MAX_LINE_BYTES >> 20} MiB")
        if first_end >= 0:
            self._line_bytes = len(piece) - piece.rfind(b"\n") - 1
