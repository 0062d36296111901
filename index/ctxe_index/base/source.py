"""A file's text, in the one form that everything else works on."""

import hashlib
import io
import os
import stat
from contextlib import suppress
from typing import BinaryIO, NamedTuple

import webencodings

from ctxe_index.base.notebooks import NOTEBOOK, cells_as_script
from ctxe_index.base.paths import extension_of

PYTHON_EXTENSIONS = (".py", ".pyi", ".pyw", ".wsgi")


class Source(NamedTuple):
    """Text with no byte order mark and only LF line ends. That of a notebook is its cells, as a script."""

    text: str
    digest: bytes
    unsaved: bool = False
    lossy: bool = False
    """Whether bytes that could not be decoded were replaced."""

    @classmethod
    def from_bytes(cls, data: bytes, path: str = "") -> "Source":
        try:
            text, lossy = decode_exactly(data, path)[0], False
        except UnicodeError:
            text, lossy = webencodings.decode(data, "utf-8")[0], True
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        return cls(cells_as_script(text) if extension_of(path) == NOTEBOOK else text, digest_of(data), lossy=lossy)

    @classmethod
    def from_buffer(cls, text: str, path: str = "") -> "Source":
        # The editor has already decoded it, so only a notebook's name matters.
        name = path if extension_of(path) == NOTEBOOK else ""
        return cls.from_bytes(text.encode(errors="replace"), name)._replace(unsaved=True)

    @property
    def lines(self) -> list[str]:
        """Split anew on each use. Unlike `splitlines`, a form feed ends no line."""
        return self.text.split("\n")


class NotAFile(OSError):
    """A folder, FIFO, socket or device."""


def decode(data: bytes, path: str = "") -> str:
    return Source.from_bytes(data, path).text


def decode_exactly(data: bytes, path: str) -> tuple[str, str]:
    """The text with its own line ends, and its codec: UTF-8, unless a byte order mark or Python's coding line says."""
    if extension_of(path) in PYTHON_EXTENSIONS and b"coding" in data:
        import tokenize

        # Python refuses such a file too: an unknown codec, one that makes no text, or bytes that do not fit it.
        with suppress(SyntaxError, LookupError, UnicodeError):
            codec = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
            return data.decode(codec).encode().decode(), codec
    text, encoding = webencodings.decode(data, "utf-8", "strict")
    return text, encoding.codec_info.name


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:12]


def open_regular(path: str | os.PathLike[str]) -> BinaryIO:
    """Open a regular file for reading. A plain `open` would wait for ever on a FIFO."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0))
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise NotAFile(0, "not a regular file")
    return open(descriptor, "rb")


def is_binary(data: bytes) -> bool:
    # Real sources hold a stray NUL in a string now and then.
    return data.count(b"\0", 0, 8192) > min(len(data), 8192) // 500
