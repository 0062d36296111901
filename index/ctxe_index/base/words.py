"""The words of a text."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

_WORD_BYTES = bytes(
    byte if byte > 127 else ord(chr(byte).lower()) if chr(byte).isalnum() or chr(byte) in "_$" else 32
    for byte in range(256)
)


class Words(NamedTuple):
    text: bytes
    packed: bytes

    @classmethod
    def of(cls, words: Iterable[bytes], *, compress: bool = True) -> "Words":
        text = b" ".join(sorted(words))
        return cls(text, zlib.compress(text, 1 if compress else 0))


def split_words(source: bytes) -> list[bytes]:
    """The identifier-like runs, in lower case."""
    return source.translate(_WORD_BYTES).split()


def words_of(source: bytes) -> Words:
    return Words.of(set(split_words(source)))
