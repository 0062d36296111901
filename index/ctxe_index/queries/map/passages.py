"""Looks inside one file: where do a task's terms come together?"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise

from ctxe_index.base.paths import extension_of
from ctxe_index.model.facts import CALLABLE_KINDS, TYPE_KINDS, Symbol
from ctxe_index.queries.map.places import Passage
from ctxe_index.text.prose import Comments
from ctxe_index.text.terms import count_terms, terms_by_line

HALF_WINDOW = 8
NAME_COUNT = 4
"""A term in a symbol's own name counts as so many in its body."""
TYPICAL_LINES = 30
STEP = 6
"""A passage is two steps long, and starts one step after the last."""
NEAR_STEPS = 3
COMMON_LINES = 12
"""A term on so many of a file's lines says less about where in the file to look."""
WHOLE_LINES = 20
"""A function of this length is shown whole."""
KEPT = 12
# What a passage's log-odds gain by: its own terms and those near it, each against the file's best; pairs of terms;
# its symbol's name; a symbol that the task names; a line that it points to.
OWN, NEAR, PAIRS, NAME, DECLARED, POINTED = 1.2, 1.3, 1.3, 1.4, 1.5, 8.0
COMMENTS = -0.8
"""For a passage that is all comment: prose shares many words with any task."""
PATH_SHARE = 0.5
"""A term of the file's name led to the file, and says less about where in it to look."""
TYPE_SHARE = 0.3
"""A type's name says little for its first lines."""
SAME_FILE = 0.1
CROWDING = 0.65
"""A long file is likelier, but each of its passages is less so."""

IMPORT = re.compile(r"\s*(import\b|from \S+ import|\} from |export .* from |#include|using |use |require\b)")


class Passages:
    def __init__(self, text: str, weights: Mapping[str, float], pairs: Collection[tuple[str, str]]) -> None:
        self._text, self._weights, self._pairs = text, weights, pairs
        self._terms = dict(terms_by_line(text, weights.keys()))

    def best_window(self) -> float:
        """The score of the best run of lines, so that words scattered over a long file count for less."""
        halves = _in_steps(self._terms, HALF_WINDOW)
        windows = (Counter(terms + halves.get(half + 1, [])) for half, terms in halves.items())
        return max((_score(counts, self._weights, 1) for counts in windows), default=0)

    def pair_score(self, lines: Collection[int] | None = None) -> float:
        """For terms that follow each other here as they do in the task."""
        chosen = self._terms.values() if lines is None else (self._terms.get(line, ()) for line in lines)
        found = {pair for terms in chosen for pair in pairwise(terms) if pair in self._pairs}
        return sum(min(map(self._weights.__getitem__, pair)) for pair in sorted(found))

    def symbol_scores(self, symbols: Sequence[Symbol]) -> dict[Symbol, float]:
        """Each line counts for the innermost symbol that holds it."""
        owners = _owners(symbols)
        sizes = Counter(owners.values())
        counts: defaultdict[Symbol, Counter[str]] = defaultdict(Counter)
        for number, terms in self._terms.items():
            if number in owners:
                counts[owners[number]].update(terms)
        for symbol, own in counts.items():
            own.update({term: NAME_COUNT for term in count_terms(symbol.name) if term in self._weights})
        return {
            symbol: _score(own, self._weights, 1.5 + sizes[symbol] / TYPICAL_LINES / 2)
            for symbol, own in counts.items()
        }

    def likeliest(
        self, path: str, symbols: Sequence[Symbol], declared: Mapping[Symbol, float], pointed: Mapping[int, float]
    ) -> list[Passage]:
        """Each with its log-odds within the file. `pointed` has the lines that the task quotes or names."""
        top, owners, total = self._header_end(symbols), _owners(symbols), sum(self._weights.values()) or 1
        body = {line: terms for line, terms in self._terms.items() if line > top}
        spread = Counter(term for terms in body.values() for term in set(terms))
        in_path = count_terms(path.rpartition("/")[2])
        own_weights = {term: weight * (PATH_SHARE if term in in_path else 1) for term, weight in self._weights.items()}
        weights = {term: own_weights[term] / math.sqrt(1 + count / COMMON_LINES) for term, count in spread.items()}
        comments = Comments(self._text, extension_of(path))
        starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        steps = _in_steps(body, STEP)

        def score(first: int, last: int, saturation: int) -> float:
            terms = chain.from_iterable(steps.get(step, ()) for step in range(first, last + 1))
            return _score(Counter(terms), weights, saturation)

        centres = {(step + shift) * STEP for step in steps for shift in (0, 1)}
        centres.update(pointed, (symbol.line + STEP - 1 for symbol in declared))
        scores = {
            centre: (score(step - 1, step, 1), score(step - 1 - NEAR_STEPS, step + NEAR_STEPS, 2))
            for centre in sorted(centres or [top + STEP + 1])
            for step in [round(centre / STEP)]
        }
        best_own, best_near = (max(column) or 1 for column in zip(*scores.values(), strict=True))
        crowding = CROWDING * math.log(max(len(self._lines) - top, STEP) / STEP) * (not pointed)
        found = []
        for centre, (own, near) in scores.items():
            window = range(centre - STEP, centre + STEP)
            hits = [line for line in window if line in body] or [min(centre, len(self._lines))]
            line = centre if centre in pointed else max(hits, key=lambda at: _worth(body.get(at, ()), weights))
            symbol = owners.get(line)
            share = 0 if not symbol else TYPE_SHARE if symbol.kind in TYPE_KINDS else 1
            named = share * _worth(count_terms(symbol.name), own_weights) if symbol else 0
            odds = (
                OWN * own / best_own
                + NEAR * near / best_near
                + (PAIRS * self.pair_score(window) + NAME * named) / total
            )
            odds += DECLARED * share * (declared.get(symbol, 0) if symbol else 0)
            inside = range(max(window.start, 1), min(window.stop, len(starts)))
            is_comment = [comments.hold(starts[at] - 2) for at in inside if self._lines[at - 1].strip()]
            odds += COMMENTS * sum(is_comment) / max(len(is_comment), 1)
            if centre in pointed:  # Its words count less, since a key's users share none with its message.
                odds = max(odds, POINTED * pointed[centre] + odds / 4)
            first = max(window.start, 1 if centre in pointed else top + 1)
            found.append((odds - crowding, first, window.stop - 1, line, symbol))
        best = sorted(found, key=lambda each: (-each[0], each[1]))[:KEPT]
        passages = (passage for each in best for passage in self._passage(path, *each))
        # Where the best of a file is wrong, so probably is the file.
        return [
            each._replace(odds=each.odds - SAME_FILE * at * (each.line not in pointed))
            for at, each in enumerate(passages)
        ]

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.removesuffix("\n").split("\n")

    def _header_end(self, symbols: Sequence[Symbol]) -> int:
        """The last line of the imports, which repeat the words of the code below."""
        head = self._lines[: min((symbol.start_line for symbol in symbols), default=1) - 1]
        return max((number for number, line in enumerate(head, 1) if IMPORT.match(line)), default=0)

    def _passage(
        self, path: str, odds: float, first: int, last: int, line: int, symbol: Symbol | None
    ) -> Iterator[Passage]:
        """A window, moved to lie within its function."""
        if symbol and (symbol.kind in CALLABLE_KINDS or symbol.end_line - symbol.line >= STEP):
            start, end = min(symbol.line, line), symbol.end_line
            first = max(min(first, end - 2 * STEP + 1), start)
            first, last = (start, end) if end - start < WHOLE_LINES else (first, min(first + 2 * STEP - 1, end))
        last = min(last, len(self._lines))
        # Lines that only close a bracket say nothing.
        telling = [at for at in range(first, last + 1) if at == line or re.search(r"\w", self._lines[at - 1])]
        if telling:
            is_whole = symbol is not None and last == symbol.end_line
            yield Passage(path, telling[0], last if is_whole else telling[-1], line, symbol, odds)


def _in_steps(terms: Mapping[int, list[str]], step: int) -> dict[int, list[str]]:
    steps: dict[int, list[str]] = {}
    for number, own in terms.items():
        steps.setdefault(number // step, []).extend(own)
    return steps


def _owners(symbols: Sequence[Symbol]) -> dict[int, Symbol]:
    return {line: symbol for symbol in symbols for line in range(symbol.start_line, symbol.end_line + 1)}


def _worth(terms: Collection[str], weights: Mapping[str, float]) -> float:
    return sum(weights.get(term, 0) for term in dict.fromkeys(terms))


def _score(counts: Mapping[str, int], weights: Mapping[str, float], saturation: float) -> float:
    return sum(weights[term] * count / (count + saturation) for term, count in counts.items())
