"""Looks inside one file: where do a task's terms come together?"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from ctxe_index.model.facts import Symbol
from ctxe_index.text.terms import count_terms, terms_by_line

HALF_WINDOW = 20
NAME_COUNT = 4
"""A term in a symbol's own name counts as so many in its body."""
TYPICAL_LINES = 30


class Passages:
    def __init__(self, text: str, weights: Mapping[str, float]) -> None:
        self._weights = weights
        self._lines = list(terms_by_line(text, weights.keys()))

    def best_window(self) -> float:
        """The score of the best run of lines, so that words scattered over a long file count for less."""
        halves: defaultdict[int, list[str]] = defaultdict(list)
        for number, terms in self._lines:
            halves[number // HALF_WINDOW] += terms
        windows = (Counter(terms + halves.get(half + 1, [])) for half, terms in halves.items())
        return max((self._score(counts, 1) for counts in windows), default=0)

    def symbol_scores(self, symbols: Sequence[Symbol]) -> dict[Symbol, float]:
        """Each line counts for the innermost symbol that holds it."""
        owners = {line: symbol for symbol in symbols for line in range(symbol.start_line, symbol.end_line + 1)}
        sizes = Counter(owners.values())
        counts: defaultdict[Symbol, Counter[str]] = defaultdict(Counter)
        for number, terms in self._lines:
            if number in owners:
                counts[owners[number]].update(terms)
        for symbol, own in counts.items():
            own.update({term: NAME_COUNT for term in count_terms(symbol.name) if term in self._weights})
        return {symbol: self._score(own, 1.5 + sizes[symbol] / TYPICAL_LINES / 2) for symbol, own in counts.items()}

    def _score(self, counts: Mapping[str, int], saturation: float) -> float:
        return sum(self._weights[term] * count / (count + saturation) for term, count in counts.items())
