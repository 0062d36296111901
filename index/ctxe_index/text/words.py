"""The words of a text: its runs of ASCII letters, digits and underscores, in their own letter case.

Every other character ends a word, so a name that holds one, such as `$scope` or `grüße`, is found by its ASCII parts.
"""

import re

_WORD_BYTES = bytes(byte if byte < 128 and (chr(byte).isalnum() or chr(byte) == "_") else 32 for byte in range(256))
_PART = re.compile(rb"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")

_ODD_LETTERS = "İıſK"
"""Letters beyond ASCII that match an ASCII letter when case is ignored."""


def split_words(source: bytes) -> list[bytes]:
    return source.translate(_WORD_BYTES).split()


def parts_of(word: bytes) -> list[bytes]:
    """`get`, `HTTP` and `Server` for `get_HTTPServer`."""
    return _PART.findall(word)


def without_odd_letters(text: str) -> str:
    """The text with the ASCII letter that each of them matches. It keeps its length."""
    for odd, plain in zip(_ODD_LETTERS, "iisk", strict=True):
        text = text.replace(odd, plain)
    return text
