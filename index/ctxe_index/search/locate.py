"""Where to look for a task: fuses its words, what it names, and the import graph."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ctxe_index.graph.ranks import file_weights, import_graph
from ctxe_index.languages.facts import Symbol
from ctxe_index.search.corpus import corpus_of
from ctxe_index.search.naming import named_in
from ctxe_index.search.passages import Passages
from ctxe_index.search.places import MIN_PLACES, Focus, Place, best_first
from ctxe_index.search.roles import Role, role_of
from ctxe_index.search.task import read_task
from ctxe_index.view import View

SHORTLIST = 24
SEEDS = 10
RELATED_TESTS = 2
RESTART = 0.15
SIDELINED: tuple[Role, ...] = ("test", "generated", "vendored")


class Weights(NamedTuple):
    """A file's score is a sum of signals, most of them from 0 to 1. A point more makes it e times as likely."""

    body: float = 2.6
    names: float = 2.7
    path: float = 3.3
    passage: float = 3.1
    named_path: float = 3.9
    named_frame: float = 2.6
    named_module: float = 2.0
    named_symbol: float = 1.9
    graph: float = 4.8
    requested: float = 6.0
    focus: float = 6.0
    not_source: float = -2.5


WEIGHTS = Weights()


def locate(view: View, text: str, focus: Focus, most: int) -> tuple[list[Place], int]:
    """The likeliest files, and how many match at all. The view must have passed `update_search_tables`."""
    search = _Search(view, text, focus)
    return search.places(most), len(search.scores)


class _Search:
    def __init__(self, view: View, text: str, focus: Focus) -> None:
        self._view, self._focus = view, focus
        self._task, self._corpus = read_task(text), corpus_of(view)
        self._named = named = named_in(view, self._corpus, self._task)
        self._terms, fields = self._corpus.search(view, self._task.terms)
        self._passages: dict[str, Passages] = {}
        self._near: dict[str, float] = {}
        self.scores: defaultdict[str, float] = defaultdict(float)

        best = max((score for field in fields for path, score in field.items() if self._leads(path)), default=0)
        self._unit = 1 / (best or max((max(field.values()) for field in fields if field), default=1))
        for field, weight in zip(fields, (WEIGHTS.body, WEIGHTS.names, WEIGHTS.path), strict=True):
            self._add(field, weight * self._unit)
        self._add(named.paths, WEIGHTS.named_path)
        self._add(named.frames, WEIGHTS.named_frame)
        self._add(named.modules, WEIGHTS.named_module)
        self._add(named.symbols, WEIGHTS.named_symbol)
        self._add(dict.fromkeys(focus, 1), WEIGHTS.focus)
        self._add(dict.fromkeys(named.outright if self._task.is_request else (), 1), WEIGHTS.requested)
        wanted = "source", *self._task.asks_for
        self._add({path: 1 for path in self.scores if self._role(path) not in wanted}, WEIGHTS.not_source)
        shortlist = self._order()[:SHORTLIST]
        self._add({path: self._passages_of(path).best_window() for path in shortlist}, WEIGHTS.passage * self._unit)
        if shortlist:
            self._near = self._neighbourhood(self._order()[:SEEDS])
            self._add(
                {path: math.sqrt(rank) for path, rank in self._near.items() if path in self.scores}, WEIGHTS.graph
            )

    def places(self, most: int) -> list[Place]:
        order = self._order()
        tests = [path for path in order[most:] if self._role(path) == "test" and not self._leads(path)]
        places: list[Place] = []
        for path in order[:most] + tests[:RELATED_TESTS]:
            score = math.exp(self.scores[path] - self.scores[order[0]])
            score = min(score, places[-1].score) if places else score
            places.append(Place(path, self._role(path), score, self._symbols(path, score)))
        return places + self._fillers(MIN_PLACES - len(places)) if places else []

    def _add(self, signal: Mapping[str, float], weight: float) -> None:
        for path, value in signal.items():
            self.scores[path] += weight * value

    def _role(self, path: str) -> Role:
        return self._corpus.roles.get(path) or role_of(path)

    def _leads(self, path: str) -> bool:
        """Tests, vendored and generated code come after the source, unless they are asked for."""
        role = self._role(path)
        return (
            role not in SIDELINED or role in self._task.asks_for or path in self._named.outright or path in self._focus
        )

    def _order(self) -> list[str]:
        return sorted(best_first(self.scores), key=self._leads, reverse=True)

    def _passages_of(self, path: str) -> Passages:
        if path not in self._passages:
            self._view.cancellation.check()
            source = self._view.source(path) if path in self._corpus.roles else None
            self._passages[path] = Passages(source.text if source else "", self._terms)
        return self._passages[path]

    def _neighbourhood(self, leaders: list[str]) -> dict[str, float]:
        """PageRank personalised to the likeliest files, less what each of them gives itself."""
        top = max(self.scores[path] for path in leaders)
        seeds = {path: math.exp(self.scores[path] - top) for path in leaders}
        total = sum(seeds.values())
        ranks = import_graph(self._view).personalised(seeds, directed=False)
        return {path: max(rank - RESTART * seeds.get(path, 0) / total, 0) for path, rank in ranks.items()}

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

    def _fillers(self, count: int) -> list[Place]:
        """Where few files match: their neighbours, then the most central."""
        if count <= 0:
            return []
        weights = file_weights(self._view)
        rest = sorted(
            self._corpus.roles.keys() - self.scores.keys(),
            key=lambda path: (not self._leads(path), -self._near.get(path, 0), -weights.get(path, 1), path),
        )
        return [Place(path, self._role(path), 0) for path in rest[:count]]
