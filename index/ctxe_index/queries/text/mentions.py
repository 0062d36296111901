"""The whole-word occurrences of a name that the resolver does not explain, in text files of every kind."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from typing import Literal, NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.queries.text.search import Matches, Wanted, is_document, rank, search
from ctxe_index.text.patterns import Pattern, pattern_of
from ctxe_index.text.prose import Comments
from ctxe_index.text.scanning import MARGIN, Hit

MentionKind = Literal["code", "comment", "document"]
"""Code includes its strings, and templates and configs."""
KINDS: tuple[MentionKind, ...] = ("code", "comment", "document")

Spans = Mapping[int, Collection[tuple[int, int]]]
"""For each line, the start and end of its explained names, in UTF-8 bytes."""


class Mention(NamedTuple):
    path: str
    hit: Hit
    """Its column in the whole line is `hit.cut + hit.column`, in characters."""
    kind: MentionKind


class Mentions(NamedTuple):
    listed: list[Mention]
    """Code first, and within a kind the files most worth reading."""
    unlisted: Counter[str]
    """How many more each file has. In a flood, a line may count as one."""
    matches: Matches
    """For what the search left out."""

    @property
    def total(self) -> int:
        return len(self.listed) + self.unlisted.total()


def word_pattern(name: str) -> Pattern:
    """A sigil, as in `$scope` or `#own`, needs no boundary beside it."""
    start, end = (r"\b" if re.match(r"\w", edge) else "" for edge in (name[0], name[-1]))
    return pattern_of([start + re.escape(name) + end])


def word_regex(name: str) -> re.Pattern[str]:
    """The same for `re`, which finds a pattern ten times sooner if it starts with plain text."""
    text = re.escape(name)
    before = rf"(?<!\w{text})" if re.match(r"\w", name[0]) else ""
    return re.compile(text + before + (r"\b" if re.match(r"\w", name[-1]) else ""))


def find_mentions(view: View, name: str, explained: Mapping[str, Spans], wanted: Wanted, keep: int) -> Mentions:
    """`explained` has every file that the resolver read, so their text is at hand."""
    pattern = word_pattern(name)
    word = word_regex(name)
    found = search(view, pattern, wanted, keep, view.words.holding(name) - explained.keys())
    searched = {file.path: file for file in found.files}
    paths = [*searched, *(path for path in explained if path in view.words.rows and (not wanted or wanted(path)))]
    listed: list[Mention] = []
    unlisted: Counter[str] = Counter()
    for path in sorted(paths, key=lambda path: rank(view, path)):
        view.cancellation.check()
        file = searched.get(path)
        if file and (not file.hits or len(listed) >= keep):
            unlisted[path] = file.total
        elif source := view.source(path):
            extension = None if is_document(view, path) else view.types.extension(path)
            own = _unexplained(source.text, word, explained.get(path, {}))
            listed += _described(path, source.text, list(islice(own, max(keep - len(listed), 0))), extension)
            unlisted[path] = sum(1 for _ in own)
        elif file:  # Too large to hold.
            listed += [Mention(path, hit, "document" if is_document(view, path) else "code") for hit in file.hits]
            unlisted[path] = file.total - len(file.hits)
    return Mentions(sorted(listed, key=lambda mention: KINDS.index(mention.kind)), +unlisted, found)


def _unexplained(text: str, word: re.Pattern[str], explained: Spans) -> Iterator[tuple[int, int, int, int]]:
    """The offset of each, and the number, start and end of its line."""
    number, start, end = 1, 0, -1
    spans: Collection[tuple[int, int]] = ()
    byte_columns: list[int] = []
    for match in word.finditer(text):
        if (at := match.start()) > end:
            number += text.count("\n", start, at)
            start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) % (len(text) + 1)
            spans = explained.get(number, ())
            is_wide = spans and not text[start:end].isascii()
            byte_columns = [0, *accumulate(len(letter.encode()) for letter in text[start:end])] if is_wide else []
        first = byte_columns[at - start] if byte_columns else at - start
        if not spans or not any(begin < first + len(match[0]) and first < stop for begin, stop in spans):
            yield at, number, start, end


def _described(
    path: str, text: str, found: Sequence[tuple[int, int, int, int]], extension: str | None
) -> Iterator[Mention]:
    """`extension` is None for a document."""
    comments = Comments(text, extension) if found and extension is not None else None
    for at, number, start, end in found:
        first = max(at - MARGIN, start)
        kind: MentionKind = "document" if comments is None else "comment" if comments.hold(at) else "code"
        yield Mention(path, Hit(number, at - first, text[first : min(at + MARGIN, end)], first - start), kind)
