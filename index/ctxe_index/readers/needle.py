"""Finds a literal in bytes, whatever its case, at its original byte positions."""

from bisect import bisect_right

from ctxe_index.readers.windows import byte_length

DOTTED_I = "İ"
"""The one character whose lower case is two."""
# Characters that fold to a letter without being its upper or title case: final sigma, capital theta symbol,
# capital sharp s, and the ohm, kelvin and angstrom signs.
STRAYS = DOTTED_I + "\u03c2\u03f4\u1e9e\u2126\u212a\u212b"


def fold(text: str) -> str:
    """Lower case that does not depend on a letter's neighbours, as that of sigma does."""
    return text.lower().replace("ς", "σ")


class Needle:
    """Decoding and folding is exact but slow, so a sieve on the raw bytes first rules most chunks out.

    The sieve maps the bytes of each letter's spellings to the same bytes. A spelling of another length
    cannot be mapped so, and is replaced first.
    """

    def __init__(self, literal: str) -> None:
        self._folded = fold(literal)
        self._sieve = bytes(range(256))
        self._irregular: dict[bytes, bytes] = {}
        self._last_bytes: set[frozenset[int]] = set()
        longest = {}
        for letter in set(self._folded):
            plain = letter.encode()
            spellings = _spellings(letter)
            longest[letter] = max(map(len, spellings))
            self._last_bytes.add(frozenset(spelling[-1] for spelling in spellings))
            for spelling in spellings:
                if len(spelling) == len(plain) and spelling != DOTTED_I.encode():
                    self._equate(spelling, plain)
                else:
                    self._irregular[spelling] = fold(spelling.decode()).encode()
        self._sieved = self._folded.encode().translate(self._sieve)
        self.most_bytes = sum(map(longest.__getitem__, self._folded))
        """No hit is longer."""

    def find_in(self, chunk: bytes) -> range | None:
        if not self._may_be_in(chunk):
            return None
        text = chunk.decode(errors="surrogateescape")
        index = fold(text).find(self._folded)
        if index < 0:
            return None
        first, last = _unfolded(text, index), _unfolded(text, index + len(self._folded) - 1)
        start = byte_length(text[:first])
        return range(start, start + byte_length(text[first : last + 1]))

    def _may_be_in(self, chunk: bytes) -> bool:
        # Looking for one byte is many times quicker than looking for several, or than mapping them.
        if not all(any(byte in chunk for byte in letter) for letter in self._last_bytes):
            return False
        for spelling, folded in self._irregular.items():
            if spelling[0] in chunk:
                chunk = chunk.replace(spelling, folded)
        return self._sieved in chunk.translate(self._sieve)

    def _equate(self, one: bytes, other: bytes) -> None:
        for a, b in zip(one, other, strict=True):
            self._sieve = self._sieve.replace(self._sieve[a : a + 1], self._sieve[b : b + 1])


def _spellings(letter: str) -> set[bytes]:
    candidates = (letter, letter.upper(), letter.title(), *STRAYS)
    return {spelling.encode() for spelling in candidates if len(spelling) == 1 and letter in fold(spelling)}


def _unfolded(text: str, index: int) -> int:
    """Which character of the text gave this one of the folded text."""
    if DOTTED_I not in text:
        return index
    return bisect_right(range(index + 1), index, key=lambda place: place + text.count(DOTTED_I, 0, place)) - 1
