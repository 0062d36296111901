"""Which lines two texts share, by patience diff. Unlike `difflib`, it is never quadratic."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence

MAX_DEPTH = 12


def matching(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """For each item of `new` that was kept, its position in `old`. The kept items are in the same order in both."""
    kept: dict[int, int] = {}
    gaps = [(0, len(old), 0, len(new), 0)]
    while gaps:
        old_start, old_end, new_start, new_end, depth = gaps.pop()
        while old_start < old_end and new_start < new_end and old[old_start] == new[new_start]:
            kept[new_start] = old_start
            old_start, new_start = old_start + 1, new_start + 1
        while old_start < old_end and new_start < new_end and old[old_end - 1] == new[new_end - 1]:
            old_end, new_end = old_end - 1, new_end - 1
            kept[new_end] = old_end
        before, after = _unique(old, old_start, old_end), _unique(new, new_start, new_end)
        anchors = _longest_rising([(before[item], at) for item, at in after.items() if item in before])
        kept.update((new_at, old_at) for old_at, new_at in anchors)
        for old_at, new_at in [*anchors, (old_end, new_end)] if anchors and depth < MAX_DEPTH else ():
            if old_start < old_at and new_start < new_at:
                gaps.append((old_start, old_at, new_start, new_at, depth + 1))
            old_start, new_start = old_at + 1, new_at + 1
    return kept


def _unique(items: Sequence[Hashable], start: int, end: int) -> dict[Hashable, int]:
    counts = Counter(items[start:end])
    return {items[at]: at for at in range(start, end) if counts[items[at]] == 1}


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest subsequence whose first members rise."""
    ends: list[int] = []
    lengths = []
    for value, _ in pairs:
        length = bisect_left(ends, value)
        ends[length : length + 1] = [value]
        lengths.append(length)
    chosen: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(chosen):
            chosen.append(pair)
    return chosen[::-1]
