"""Where to look for a task: fuses its words, what it names, and the import graph."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.facts import Symbol
from ctxe_index.model.roles import Role, role_of
from ctxe_index.queries.graph.ranks import file_weights, import_graph
from ctxe_index.queries.map.corpus import corpus_of
from ctxe_index.queries.map.naming import named_in
from ctxe_index.queries.map.passages import Passages
from ctxe_index.queries.map.places import MAX_PLACES, MIN_PLACES, Focus, Place, best_first
from ctxe_index.queries.map.task import read_task

SHORTLIST = 24
"""So many files are read, to score their passages."""
SEEDS = 10
RESTART = 0.15
RELATED_TESTS = 2
SIDELINED: tuple[Role, ...] = ("test", "generated", "vendored")


class Weights(NamedTuple):
    """A file's score is a sum of signals, most of them from 0 to 1. A point more makes it e times as likely."""

    body: float = 2.3
    names: float = 2.1
    path: float = 3.1
    passage: float = 2.8
    named_path: float = 3.3
    named_frame: float = 2.1
    named_module: float = 2.0
    named_symbol: float = 2.0
    graph: float = 4.3
    not_source: float = -3.0
    # Bug reports cannot tune this one: it is for a caller who points at a file.
    chosen: float = 8.0


WEIGHTS = Weights()


def locate(view: View, text: str, focus: Focus, most: int) -> tuple[list[Place], int]:
    """The likeliest files, and how many match at all."""
    search = _Search(view, text, focus)
    return search.places(most), search.matches


class _Search:
    def __init__(self, view: View, text: str, focus: Focus) -> None:
        self._view, self._focus = view, focus
        self._task, self._corpus = read_task(text), corpus_of(view)
        self._named = named_in(view, self._corpus, self._task)
        self._terms, fields = self._corpus.search(view, self._task.terms)
        self._wanted = {"source", *self._task.asks_for}
        self._sidelined = self._corpus.files_of(set(SIDELINED) - self._wanted) - self._named.outright - focus.keys()
        # BM25 has no scale of its own, so the best file's score counts as 1.
        leading = [score for field in fields for path, score in field.items() if path not in self._sidelined]
        self._unit = 1 / max(leading or [score for field in fields for score in field.values()], default=1)
        self._passages: dict[str, Passages] = {}
        self._scores = self._first_scores(fields)
        self.matches = len(self._scores)

    def places(self, most: int) -> list[Place]:
        if not self._scores:
            return []
        order = self._order()
        for path in order[:SHORTLIST]:
            self._scores[path] += WEIGHTS.passage * self._unit * self._passages_of(path).best_window()
        near = self._neighbourhood(order[:SEEDS])
        for path in order[:MAX_PLACES]:
            self._scores[path] += WEIGHTS.graph * math.sqrt(near.get(path, 0))
        order = self._order()
        places: list[Place] = []
        for path in order[:most] + self._related_tests(order[most:], self._scores[order[:most][-1]]):
            score = min(math.exp(self._scores[path] - self._scores[order[0]]), places[-1].score if places else 1.0)
            places.append(Place(path, self._role(path), score, self._symbols(path, score)))
        return places + self._fillers(near, MIN_PLACES - len(places))

    def _first_scores(self, fields: list[dict[str, float]]) -> dict[str, float]:
        """From all that needs no file to be read."""
        named, (body, names, paths) = self._named, fields
        chosen = self._focus.keys() | (named.outright if self._task.is_request else ())
        signals: list[tuple[float, Mapping[str, float]]] = [
            (WEIGHTS.body * self._unit, body),
            (WEIGHTS.names * self._unit, names),
            (WEIGHTS.path * self._unit, paths),
            (WEIGHTS.named_path, named.paths),
            (WEIGHTS.named_frame, named.frames),
            (WEIGHTS.named_module, named.modules),
            (WEIGHTS.named_symbol, named.symbols),
            (WEIGHTS.chosen, dict.fromkeys(chosen, 1)),
        ]
        scores: defaultdict[str, float] = defaultdict(float)
        for weight, signal in signals:
            for path, value in signal.items():
                scores[path] += weight * value
        for path in scores.keys() - self._corpus.files_of(self._wanted) - chosen:
            scores[path] += WEIGHTS.not_source
        return scores

    def _order(self) -> list[str]:
        """Tests, vendored and generated code come after the source, unless they are asked for."""
        return sorted(best_first(self._scores), key=self._sidelined.__contains__)

    def _role(self, path: str) -> Role:
        return self._corpus.roles.get(path) or role_of(path)

    def _passages_of(self, path: str) -> Passages:
        if path not in self._passages:
            self._view.cancellation.check()
            source = self._view.source(path) if path in self._corpus.roles else None
            self._passages[path] = Passages(source.text if source else "", self._terms)
        return self._passages[path]

    def _neighbourhood(self, leaders: list[str]) -> dict[str, float]:
        """PageRank personalised to the likeliest files, less what each of them gives itself."""
        top = max(self._scores[path] for path in leaders)
        seeds = {path: math.exp(self._scores[path] - top) for path in leaders}
        total = sum(seeds.values())
        ranks = import_graph(self._view).personalised(seeds, directed=False)
        return ranks | {path: max(ranks.get(path, 0) - RESTART * seed / total, 0) for path, seed in seeds.items()}

    def _related_tests(self, rest: list[str], last_score: float) -> list[str]:
        """The best tests that found no room, where they match about as well as the last file that did."""
        tests = (path for path in rest if path in self._sidelined and self._role(path) == "test")
        least = last_score / 2 + WEIGHTS.not_source
        return [path for path in islice(tests, RELATED_TESTS) if self._scores[path] >= least]

    def _symbols(self, path: str, score: float) -> list[tuple[Symbol, float]]:
        symbols = self._view.symbols_in(path)
        scores = defaultdict(float, self._passages_of(path).symbol_scores(symbols))
        best = max(scores.values(), default=1)
        for symbol in symbols:
            if named := self._named.declared.get((path, symbol.container, symbol.name)):
                scores[symbol] += best * named
        for symbol in self._focus.get(path, ()):
            scores[symbol] += 2 * best
        ranked = sorted(scores, key=lambda symbol: (-scores[symbol], symbol.line, symbol.column))
        return [(symbol, score * scores[symbol] / scores[ranked[0]]) for symbol in ranked]

    def _fillers(self, near: Mapping[str, float], count: int) -> list[Place]:
        """Where few files match: their neighbours, then the most central."""
        if count <= 0:
            return []
        weights = file_weights(self._view)
        rest = sorted(
            self._corpus.roles.keys() - self._scores.keys(),
            key=lambda path: (path in self._sidelined, -near.get(path, 0), -weights.get(path, 1), path),
        )
        return [Place(path, self._role(path), 0) for path in rest[:count]]
