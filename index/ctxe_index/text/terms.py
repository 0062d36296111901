"""The terms of a text: the stem of each word in its identifiers, and of each compound identifier whole."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Set
from functools import lru_cache
from itertools import filterfalse

MAX_IDENTIFIER_LENGTH = 80
MIN_STEM = 3
MIN_DIGITS = 3
MAX_ENDING = 7
"""The most letters that stemming takes off a word."""

_IDENTIFIER_BYTES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_\n" else 32 for byte in range(256)
)
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+")
# Thai, kana, Han and Hangul put no space between words, so each pair of neighbouring characters counts as one.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_SPACED = re.compile(r"\w+")
# Compiled on first use, since it takes milliseconds and most commands meet no such text.
_UNSPACED_RUN = rf"([{_UNSPACED}]+)"
_ENDINGS = (
    re.compile(r"(?<![sui])s$"),
    re.compile(r"(?:ation|ating|ated|ator|ate|ing|ion|ied|ie|ed|er|or|ly|e|y)$"),
    re.compile(r"(?<=([a-z]))\1$"),
)


def count_terms(text: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    counted = counts.get
    for identifier, times in Counter(_identifiers(text).split()).items():
        for term in _terms_of(identifier):
            counts[term] = counted(term, 0) + times
    return counts


def other_scripts(data: bytes) -> tuple[Counter[str], list[str]]:
    """The terms beyond ASCII, and apart from them the runs of scripts that put no space between words."""
    identifiers = filterfalse(bytes.isascii, data.translate(_IDENTIFIER_BYTES).split())
    text = unicodedata.normalize("NFKC", b" ".join(identifiers).decode())
    pieces, counts = re.split(_UNSPACED_RUN, text), Counter[str]()
    for word, times in Counter(filterfalse(str.isascii, _SPACED.findall(" ".join(pieces[::2])))).items():
        for term in filterfalse(str.isascii, _stems_of(word)):
            counts[term] += times
    return counts, pieces[1::2]


def is_unspaced(term: str) -> bool:
    return not term.isascii() and bool(re.match(_UNSPACED_RUN, term))


def terms_by_line(text: str, wanted: Set[str]) -> Iterator[tuple[int, list[str]]]:
    """Each line that holds wanted terms, with them."""
    identifiers = _identifiers(text)
    held = {
        identifier: [term for term in terms if term in wanted]
        for identifier in set(identifiers.split())
        if not wanted.isdisjoint(terms := _terms_of(identifier))
    }
    for number, line in enumerate(identifiers.split(b"\n"), 1):
        if terms_here := [term for identifier in line.split() if identifier in held for term in held[identifier]]:
            yield number, terms_here


def _identifiers(text: str) -> bytes:
    return text.encode(errors="replace").translate(_IDENTIFIER_BYTES)


@lru_cache(maxsize=1 << 15)
def _terms_of(identifier: bytes) -> tuple[str, ...]:
    text = identifier.decode()
    if identifier.isascii():
        return _stems_of(text)
    terms: list[str] = []
    for unspaced, spaced in re.findall(rf"{_UNSPACED_RUN}|([^\W{_UNSPACED}]+)", unicodedata.normalize("NFKC", text)):
        terms += _stems_of(spaced) if spaced else [unspaced[at : at + 2] for at in range(max(len(unspaced) - 1, 1))]
    return tuple(terms)


def _stems_of(identifier: str) -> tuple[str, ...]:
    words = _WORD.findall(identifier) if len(identifier) <= MAX_IDENTIFIER_LENGTH else []
    if len(words) > 1:
        words.append("".join(words))
    return tuple(stem_of(word.casefold()) for word in words if len(word) >= (MIN_DIGITS if word.isdigit() else 2))


@lru_cache(maxsize=1 << 15)
def stem_of(word: str) -> str:
    for ending in _ENDINGS:
        if found := ending.search(word, MIN_STEM):
            word = word[: found.start()]
    return word
