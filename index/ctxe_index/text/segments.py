"""An inverted index of the words in a batch of files. It is immutable, and searched in place, as stored.

A worker builds a segment and hands back three strings of bytes, so the writer does no work for each word. Unlike a
full-text table, the vocabulary can be scanned for a fragment of a word, which most patterns need.
"""

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain
from typing import Literal, NamedTuple

from ctxe_index.text.terms import MAX_ENDING, is_unspaced, other_scripts, stem_of
from ctxe_index.text.words import parts_of, split_words, without_odd_letters

BODY, NAMES, PATH = FIELDS = range(3)
MAX_FILES = 1 << 10
MAX_WORD_LENGTH = 80
MAX_WORDS_A_FRAGMENT = 2000

# A posting is 16 bits: the file's slot, the field, and how often the word stands there. BM25 needs no finer counts.
_SLOT_SHIFT, _FIELD_SHIFT = 6, 4
_COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)
_CODES = [max(bisect_right(_COUNTS, count) - 1, 0) for count in range(_COUNTS[-1] + 1)]
_IRREGULAR = b"!"
"""Stands among the words of a file that has a word too long to index, in which any fragment may match."""


class Packed(NamedTuple):
    words: bytes
    """Each word's postings."""
    parts: bytes
    """For each part of a compound word, and for all its parts joined, the numbers of the words."""
    runs: bytes
    """Each field's text in scripts with no spaces. Its pairs of characters are too many to index."""


Part = Literal["words", "parts", "runs"]


class SegmentBuilder:
    def __init__(self) -> None:
        self.files = 0
        self._postings: defaultdict[bytes, bytearray] = defaultdict(bytearray)
        self._runs: defaultdict[bytes, bytearray] = defaultdict(bytearray)

    def add(self, path: str, text: str, names: str, *, is_source: bool) -> tuple[int, ...]:
        """Give a file the next slot. Returns how many words each field holds."""
        lengths = (
            self._add_field(BODY, text, is_source),
            self._add_field(NAMES, names, True),
            self._add_field(PATH, path.rpartition(".")[0] or path, True),
        )
        self.files += 1
        return lengths

    def _add_field(self, field: int, text: str, with_other_scripts: bool) -> int:
        """Words beyond ASCII are indexed only as the map's terms. In translations they would outnumber all others."""
        data, head = text.encode(errors="replace"), self.files << _SLOT_SHIFT | field << _FIELD_SHIFT
        counts, length = Counter(words := split_words(data)), len(words)
        if with_other_scripts and not text.isascii():
            terms, runs = other_scripts(data)
            counts.update({term.encode(): count for term, count in terms.items()})
            length += terms.total() + sum(len(run) - 1 or 1 for run in runs)
            if runs:
                self._runs[f" {'  '.join(runs)} ".encode()] += head.to_bytes(2, sys.byteorder)
        if field == BODY:
            if not text.isascii() and (plain := without_odd_letters(text)) != text:
                counts.update(set(split_words(plain.encode(errors="replace"))) - counts.keys())
            is_long = max(map(len, counts), default=0) > MAX_WORD_LENGTH
            for word in [word for word in counts if len(word) > MAX_WORD_LENGTH] if is_long else ():
                del counts[word]
            if is_long:
                counts[_IRREGULAR] = 1
        postings, codes, by_code = self._postings, _CODES, _posting_bytes(head)
        for word, count in counts.items():
            postings[word] += by_code[codes[count] if count < 256 else 15]
        return length

    def pack(self) -> Packed:
        words = sorted(self._postings, key=bytes.lower)
        parts: defaultdict[bytes, bytearray] = defaultdict(bytearray)
        for number, word in enumerate(words):
            if not _is_simple(word) and (own := parts_of(word)):
                packed = number.to_bytes(4, sys.byteorder)
                for part in own if len(own) == 1 else (*own, b"".join(own)):
                    parts[part.lower()] += packed
        runs = _Table.pack(list(self._runs), self._runs, 2)
        return Packed(_Table.pack(words, self._postings, 2), _Table.pack(sorted(parts), parts, 4), runs)


class Segment:
    """Answers with the slots of files."""

    def __init__(self, load: Callable[[Part], bytes]) -> None:
        self._words = _Table(load("words"), "H")
        self._load = load

    def holding(self, word: bytes, *, any_case: bool) -> set[int]:
        if len(word) > MAX_WORD_LENGTH:
            return self.holding(_IRREGULAR, any_case=False)
        numbers = self._words.starting_with(word.lower() + b"\n")
        return self._slots(number for number in numbers if any_case or self._words.key(number) == word)

    def containing(self, fragment: bytes, *, any_case: bool) -> set[int] | None:
        """The files in which a word may hold the fragment. None where it is too common to tell files apart."""
        numbers = self._words.containing(fragment, any_case)
        return None if numbers is None else self._slots(numbers) | self.holding(_IRREGULAR, any_case=False)

    def term_counts(self, terms: Iterable[str]) -> Iterator[tuple[str, dict[int, int]]]:
        """How often each term stands in each field of each file. `slot_and_field` reads the keys."""
        words, parts = self._words, _Table(self._load("parts"), "I")
        for term in terms:
            if is_unspaced(term):
                yield term, self._counts_in_runs(term)
                continue
            numbers = [number for number in words.with_stem(term) if _is_simple(words.key(number))]
            numbers += chain.from_iterable(map(parts.values, parts.with_stem(term)))
            counts: dict[int, int] = {}
            for posting, times in Counter(chain.from_iterable(map(words.values, numbers))).items():
                key = posting >> _FIELD_SHIFT
                counts[key] = counts.get(key, 0) + times * _COUNTS[posting & 15]
            yield term, counts

    def _counts_in_runs(self, term: str) -> dict[int, int]:
        """One character is a term only where it stands alone."""
        runs, text = _Table(self._load("runs"), "H"), (term if len(term) > 1 else f" {term} ").encode()
        counts = ((number, runs.key(number).count(text)) for number in range(len(runs)))
        return {head >> _FIELD_SHIFT: count for number, count in counts if count for head in runs.values(number)}

    def _slots(self, numbers: Iterable[int]) -> set[int]:
        postings = chain.from_iterable(map(self._words.values, numbers))
        return {posting >> _SLOT_SHIFT for posting in postings if posting >> _FIELD_SHIFT & 3 == BODY}


def slot_and_field(key: int) -> tuple[int, int]:
    return key >> 2, key & 3


class _Table:
    """Keys, sorted without regard to case, each with a list of numbers.

    The layout is the keys, a line each; where each key starts; where each list starts; the lists; and two counts.
    """

    def __init__(self, data: bytes, kind: Literal["H", "I"]) -> None:
        view = memoryview(data)
        self._data = data
        self._count, self._keys_end = view[-8:].cast("I")
        length = 4 * (self._count + 1)
        self._key_starts = view[self._keys_end : self._keys_end + length].cast("I")
        self._list_starts = view[self._keys_end + length : self._keys_end + 2 * length].cast("I")
        self._lists = view[self._keys_end + 2 * length : -8].cast(kind)

    @staticmethod
    def pack(keys: Sequence[bytes], lists: Mapping[bytes, bytearray], item_size: int) -> bytes:
        text, ordered = b"\n".join([*keys, b""]), list(map(lists.__getitem__, keys))
        key_starts = array("I", accumulate((len(key) + 1 for key in keys), initial=0))
        list_starts = array("I", accumulate((len(items) // item_size for items in ordered), initial=0))
        return b"".join([text, key_starts, list_starts, *ordered, array("I", [len(keys), len(text)])])

    def __len__(self) -> int:
        return self._count

    def key(self, number: int) -> bytes:
        return self._data[self._key_starts[number] : self._key_starts[number + 1] - 1]

    def values(self, number: int) -> Sequence[int]:
        return self._lists[self._list_starts[number] : self._list_starts[number + 1]]

    def starting_with(self, prefix: bytes) -> range:
        """`prefix` is in lower case. A line break at its end asks for the whole key."""
        data, starts, length, numbers = self._data, self._key_starts, len(prefix), range(self._count)

        def head(number: int) -> bytes:
            return data[starts[number] : starts[number] + length].lower()

        first = bisect_left(numbers, prefix, key=head)
        is_there = first < self._count and head(first) == prefix
        return range(first, bisect_right(numbers, prefix, first, key=head) if is_there else first)

    def with_stem(self, term: str) -> list[int]:
        """A stem is the start of its word."""
        stem, starts = term.encode(), self._key_starts
        if not term.isascii():
            return list(self.starting_with(stem + b"\n"))
        near = (n for n in self.starting_with(stem) if starts[n + 1] - starts[n] <= len(stem) + MAX_ENDING + 1)
        return [number for number in near if stem_of(self.key(number).lower().decode()) == term]

    def containing(self, fragment: bytes, any_case: bool) -> list[int] | None:
        keys, fragment = (
            (self._data[: self._keys_end].lower(), fragment.lower()) if any_case else (self._data, fragment)
        )
        numbers, at = [], keys.find(fragment, 0, self._keys_end)
        while at >= 0:
            numbers.append(number := bisect_right(self._key_starts, at) - 1)
            if len(numbers) > MAX_WORDS_A_FRAGMENT:
                return None
            at = keys.find(fragment, self._key_starts[number + 1], self._keys_end)
        return numbers


@cache
def _posting_bytes(head: int) -> list[bytes]:
    return [(head | code).to_bytes(2, sys.byteorder) for code in range(len(_COUNTS))]


def _is_simple(word: bytes) -> bool:
    """Whether it is its own only part."""
    return (word.isalpha() and (word.islower() or word.istitle())) or word.isdigit() or not word.isascii()
