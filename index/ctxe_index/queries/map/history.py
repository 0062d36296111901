"""The files that past commits changed, where those commits' subjects resemble a task."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ctxe_index.indexing.history import recent_commits
from ctxe_index.indexing.view import View
from ctxe_index.text.terms import count_terms
from ctxe_index.tree.history import Commit

HALF_LIFE = 500
"""In commits."""
GAIN = 4


class _Latest:
    def __init__(self) -> None:
        self.latest: tuple[Sequence[Commit], dict[str, list[int]]] = (), {}


def changed_for_similar(view: View, terms: Iterable[str]) -> dict[str, float]:
    """About 1 for a file that one recent commit changed alone, with half of the task's words in its subject."""
    commits, kept = recent_commits(view), view.kept(_Latest)
    known, holders = kept.latest
    if known is not commits:
        holders = {}
        for age, commit in enumerate(commits):
            for term in count_terms(commit.subject):
                holders.setdefault(term, []).append(age)
        kept.latest = commits, holders
    rarities = {term: math.log((len(commits) + 1) / (len(holders[term]) + 0.5)) for term in terms if term in holders}
    likeness: defaultdict[int, float] = defaultdict(float)
    total = sum(rarities.values())
    for term, rarity in rarities.items():
        for age in holders[term]:
            likeness[age] += rarity / total
    scores: defaultdict[str, float] = defaultdict(float)
    for age, share in sorted(likeness.items()):
        for path in commits[age].files:
            scores[path] += share**2 * 0.5 ** (age / HALF_LIFE) / math.sqrt(len(commits[age].files))
    return {path: math.log1p(GAIN * score) for path, score in scores.items()}
