"""A file's text, in the one form that everything else works on."""

import hashlib
import os
import stat
from typing import BinaryIO, NamedTuple

import webencodings


class Source(NamedTuple):
    """Text with no byte order mark and only LF line ends."""

    text: str
    digest: bytes
    unsaved: bool = False

    @classmethod
    def from_bytes(cls, data: bytes) -> "Source":
        return cls(decode(data), digest_of(data))

    @classmethod
    def from_buffer(cls, text: str) -> "Source":
        data = text.encode(errors="replace")
        return cls(decode(data), digest_of(data), unsaved=True)

    @property
    def lines(self) -> list[str]:
        """Split anew on each use. Unlike `splitlines`, a form feed ends no line."""
        return self.text.split("\n")


class NotAFile(OSError):
    """A folder, FIFO, socket or device."""


def decode(data: bytes) -> str:
    text: str = webencodings.decode(data, "utf-8")[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:12]


def open_regular(path: str | os.PathLike[str]) -> BinaryIO:
    """Open a regular file for reading. A plain `open` would wait for ever on a FIFO."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0))
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise NotAFile(0, "not a regular file")
    return open(descriptor, "rb")
