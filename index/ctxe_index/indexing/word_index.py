"""Which files hold a word, in one view: the stored segments, and one more for unsaved text."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, cast

from ctxe_index.base.caches import Keeper, SharedCache
from ctxe_index.model.roles import role_of
from ctxe_index.model.rows import TextRow
from ctxe_index.store.texts import Texts
from ctxe_index.text.patterns import Pattern
from ctxe_index.text.segments import MAX_FILES, Packed, Part, Segment, SegmentBuilder, slot_and_field
from ctxe_index.text.words import split_words

CACHE_BYTES = 96 << 20
MIN_FRAGMENT = 3
FRAGMENTS_A_BRANCH = 3


class LooseText(NamedTuple):
    """Text that the store does not hold."""

    text: str
    names: str
    is_source: bool


class _Layout(NamedTuple):
    rows: dict[str, TextRow]
    slots: dict[int, dict[int, str]]
    """The path in each live slot of each segment. A loose segment has a negative id."""
    unindexed: frozenset[str]
    loose: dict[int, Packed]


class _Kept:
    def __init__(self) -> None:
        self.latest: tuple[Hashable, _Layout] | None = None
        self.blobs = SharedCache[tuple[int, str], bytes](CACHE_BYTES, len)


class WordIndex:
    """It may name too many files, but never too few. A file that is too large to index is always named."""

    def __init__(
        self, texts: Texts, keeper: Keeper, version: Hashable, loose: Callable[[], Mapping[str, LooseText]]
    ) -> None:
        self._texts, self._kept = texts, keeper(_Kept)
        latest = self._kept.latest
        if latest is None or latest[0] != version:
            latest = self._kept.latest = version, _layout_of(texts, loose())
        self._layout = latest[1]
        self.version = version
        self.rows = self._layout.rows
        """Of every listed file."""
        self._segments = [(self._segment(id), slots) for id, slots in self._layout.slots.items()]

    def text_files(self) -> set[str]:
        return {path for path, row in self.rows.items() if row.state != "binary"}

    def holding(self, name: str, *, any_case: bool = False) -> set[str]:
        """The files that may hold the name as a whole word."""
        words = set(split_words(name.encode(errors="replace")))
        if not words:  # An operator's name is not a word, so any file may hold it.
            return self.text_files()
        return self._files(lambda segment: set.intersection(*(segment.holding(w, any_case=any_case) for w in words)))

    def matching(self, pattern: Pattern) -> set[str]:
        """The files in which the pattern may match."""
        branches = []
        for literals in pattern.branches:
            words = {word for literal in literals for word in split_words(literal.encode(errors="replace"))}
            branches.append(sorted((w for w in words if len(w) >= MIN_FRAGMENT), key=len)[-FRAGMENTS_A_BRANCH:])
        if not all(branches):
            return self.text_files()

        def slots_in(segment: Segment) -> Iterator[int]:
            for fragments in branches:
                found = [segment.containing(fragment, any_case=pattern.any_case) for fragment in fragments]
                yield from set(range(MAX_FILES)).intersection(*(slots for slots in found if slots is not None))

        return self._files(slots_in)

    def term_counts(self, terms: Iterable[str]) -> dict[str, list[tuple[str, int, int]]]:
        """For each term: a file, a field, and how often the term stands there."""
        found: dict[str, list[tuple[str, int, int]]] = {term: [] for term in terms}
        for segment, paths in self._segments:
            for term, counts in segment.term_counts(found):
                places = ((*slot_and_field(key), count) for key, count in counts.items())
                found[term] += [(paths[slot], field, count) for slot, field, count in places if slot in paths]
        return found

    def _files(self, slots_in: Callable[[Segment], Iterable[int]]) -> set[str]:
        found = {paths[slot] for segment, paths in self._segments for slot in slots_in(segment) if slot in paths}
        return found | self._layout.unindexed

    def _segment(self, id: int) -> Segment:
        return Segment(partial(self._blob, id))

    def _blob(self, id: int, part: Part) -> bytes:
        if id < 0:
            return cast(bytes, getattr(self._layout.loose[id], part))
        if (data := self._kept.blobs.get((id, part))) is None:
            self._kept.blobs.put((id, part), data := self._texts.segment(id, part))
        return data


def _layout_of(texts: Texts, loose: Mapping[str, LooseText]) -> _Layout:
    rows = {row.path: row for row in texts.rows()}
    packed = {}
    for number, (path, (text, names, is_source)) in enumerate(loose.items(), 1):
        builder = SegmentBuilder()
        body, named, path_words = builder.add(path, text, names, is_source=is_source)
        rows[path] = TextRow(
            path, "indexed", "", None, role_of(path, text), len(text), -number, 0, body, named, path_words
        )
        packed[-number] = builder.pack()
    slots: dict[int, dict[int, str]] = {}
    for row in rows.values():
        if row.state == "indexed" and row.segment is not None:
            slots.setdefault(row.segment, {})[row.slot] = row.path
    unindexed = frozenset(path for path, row in rows.items() if row.state in ("unindexed", "waiting"))
    return _Layout(rows, slots, unindexed, packed)
