"""Where to look for a task: fuses its words, what it names or quotes, past commits and the import graph."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ctxe_index.base.paths import folder_of
from ctxe_index.indexing.view import View
from ctxe_index.model.facts import Symbol
from ctxe_index.model.roles import Role, role_of
from ctxe_index.queries.graph.ranks import file_weights, import_graph
from ctxe_index.queries.map.corpus import corpus_of
from ctxe_index.queries.map.history import changed_for_similar
from ctxe_index.queries.map.naming import named_in
from ctxe_index.queries.map.passages import Passages
from ctxe_index.queries.map.places import MAX_PLACES, MIN_PLACES, Focus, Passage, RankedFile, best_first
from ctxe_index.queries.map.quotes import quoted_lines
from ctxe_index.queries.map.task import read_task

SHORTLIST = 20
"""So many files are read, to score their passages."""
SEEDS = 10
RESTART = 0.15
RELATED_TESTS = 2
LEADING_TESTS = 4
MIN_HISTORY = 0.5
"""With less, history only adds to a file that matches."""
SMALL_FILE_WORDS = 30
PASSAGE_SHARE = 0.6
"""Of the places, so many may show passages."""
FILE_ODDS = 0.85
REPORT_SURENESS = 0.4
"""A report quotes what was at hand, which is less often the place of the fault."""
SIDELINED: tuple[Role, ...] = ("test", "generated", "vendored")


class Weights(NamedTuple):
    """A file's score is a sum of signals, most of them from 0 to 1. A point more makes it e times as likely."""

    body: float = 4.5
    names: float = 1.6
    path: float = 2.5
    passage: float = 1.9
    pairs: float = 1.1
    named_path: float = 4.3
    named_frame: float = 2.1
    named_module: float = 3.8
    named_symbol: float = 1.3
    size: float = 0.3
    """For each e-fold of its words."""
    history: float = 1.8
    tested: float = 0.5
    """A floor, as a share of the test's score."""
    graph: float = 2.1
    not_source: float = -3.2
    data: float = -1.5
    # Past fixes cannot tune these: they are for a caller who points at a file, or quotes its text.
    chosen: float = 10.0
    quoted_in_request: float = 8.5
    quoted_in_report: float = 1.2


WEIGHTS = Weights()


class Located(NamedTuple):
    places: list[RankedFile]
    passages: list[Passage]
    """The likeliest first. They may overlap."""
    matches: int
    """How many files match at all."""


def locate(view: View, text: str, focus: Focus, most: int) -> Located:
    search = _Search(view, text, focus)
    places = search.places(most)
    return Located(places, search.passages(places), search.matches)


class _Search:
    def __init__(self, view: View, text: str, focus: Focus) -> None:
        self._view, self._focus = view, focus
        self._task, self._corpus = read_task(text), corpus_of(view)
        self._named = named_in(view, self._corpus, self._task)
        self._quoted: dict[str, dict[int, float]] = {}
        for path, number, sureness in quoted_lines(view, text.strip(), is_request=self._task.is_request):
            self._quoted.setdefault(path, {})[number] = sureness
        self._terms, fields = self._corpus.search(view, self._task.terms)
        self._wanted = {"source", *self._task.asks_for}
        self._pointed_at = (
            self._named.outright | focus.keys() | (self._quoted.keys() if self._task.is_request else set())
        )
        self._sidelined = self._corpus.files_of(set(SIDELINED) - self._wanted) - self._pointed_at
        # BM25 has no scale of its own, so the best file's score counts as 1.
        aside = self._sidelined | (self._corpus.data - self._quoted.keys())
        leading = [score for field in fields for path, score in field.items() if path not in aside]
        self._unit = 1 / max(leading or [score for field in fields for score in field.values()], default=1)
        self._passages: dict[str, Passages] = {}
        self._scores = self._first_scores(fields)
        self.matches = len(self._scores)

    def places(self, most: int) -> list[RankedFile]:
        if not self._scores:
            return []
        order = self._order()
        for path in order[:SHORTLIST]:
            passages = self._passages_of(path)
            closeness = WEIGHTS.passage * passages.best_window() + WEIGHTS.pairs * passages.pair_score()
            self._scores[path] += self._unit * closeness
        near = self._neighbourhood(order[:SEEDS])
        for path in order[:MAX_PLACES]:
            self._scores[path] += WEIGHTS.graph * math.sqrt(near.get(path, 0))
        order = self._order()
        places: list[RankedFile] = []
        for path in order[:most] + self._related_tests(order[most:], self._scores[order[:most][-1]]):
            score = min(math.exp(self._scores[path] - self._scores[order[0]]), places[-1].score if places else 1.0)
            places.append(RankedFile(path, self._role(path), score, self._symbols(path, score)))
        return places + self._fillers(near, MIN_PLACES - len(places))

    def passages(self, places: Sequence[RankedFile]) -> list[Passage]:
        found = []
        for at, (path, _, score, _) in enumerate(places):
            if (
                score
                and path in self._corpus.roles
                and (at < max(len(places) * PASSAGE_SHARE, 1) or path in self._quoted)
            ):
                symbols = self._view.symbols_in(path)
                declared = {symbol: named for symbol in symbols if (named := self._declared(path, symbol))}
                pointed = self._named.lines.get(path, {}) | self._quoted.get(path, {})
                if not self._task.is_request:
                    pointed = {line: sureness * REPORT_SURENESS for line, sureness in pointed.items()}
                for passage in self._passages_of(path).likeliest(path, symbols, declared, pointed):
                    is_pointed = passage.line in pointed
                    if path in self._corpus.data and pointed:  # An entry's neighbours have nothing to do with it.
                        found += [passage._replace(first=passage.line, last=passage.line)] * is_pointed
                    else:
                        file_odds = 0 if is_pointed and self._task.is_request else FILE_ODDS * math.log(score)
                        found.append(passage._replace(odds=passage.odds + file_odds))
        return sorted(found, key=lambda passage: -passage.odds)

    def _first_scores(self, fields: list[dict[str, float]]) -> dict[str, float]:
        """From all that needs no file to be read."""
        named, (body, names, paths) = self._named, fields
        chosen = self._focus.keys() | (
            named.outright & (named.paths | named.frames | named.modules).keys() if self._task.is_request else ()
        )
        quoted = WEIGHTS.quoted_in_request if self._task.is_request else WEIGHTS.quoted_in_report
        signals: list[tuple[float, Mapping[str, float]]] = [
            (WEIGHTS.body * self._unit, body),
            (WEIGHTS.names * self._unit, names),
            (WEIGHTS.path * self._unit, paths),
            (WEIGHTS.named_path, named.paths),
            (WEIGHTS.named_frame, named.frames),
            (WEIGHTS.named_module, named.modules),
            (WEIGHTS.named_symbol, named.symbols),
            (WEIGHTS.chosen, dict.fromkeys(chosen, 1)),
            (quoted, {path: max(lines.values()) for path, lines in self._quoted.items()}),
        ]
        scores: defaultdict[str, float] = defaultdict(float)
        for weight, signal in signals:
            for path, value in signal.items():
                scores[path] += weight * value
        for path, value in self._tested(scores).items():
            scores[path] = max(scores[path], WEIGHTS.tested * value)
        for path, value in changed_for_similar(self._view, self._task.terms).items():
            if path in scores or (value > MIN_HISTORY and self._corpus.roles.get(path) == "source"):
                scores[path] += WEIGHTS.history * value
        for path in scores:
            is_data, words = path in self._corpus.data, self._corpus.lengths.get(path, (0,))[0]
            scores[path] += WEIGHTS.data if is_data else WEIGHTS.size * math.log1p(words / SMALL_FILE_WORDS)
            if self._role(path) not in self._wanted and path not in self._pointed_at:
                scores[path] += WEIGHTS.not_source
        return scores

    def _tested(self, scores: Mapping[str, float]) -> dict[str, float]:
        """What the best matching tests import. A file that a test is named after takes most."""
        tests = {path: score for path, score in scores.items() if self._corpus.roles.get(path) == "test"}
        tested: dict[str, float] = {}
        for test in best_first(tests)[:LEADING_TESTS]:
            targets = {edge.target for edge in self._view.edges_from([test]) if edge.target}
            subject = _subject_of(test)
            # In Go or Java, a test needs no import of its own package.
            namesakes = self._corpus.by_module_name.get(subject, [])
            targets.update(path for path in namesakes if len(namesakes) == 1 or folder_of(path) == folder_of(test))
            for path in (path for path in targets if self._corpus.roles.get(path) == "source"):
                share = 1 if _subject_of(path) == subject else 1 / math.sqrt(len(targets))
                tested[path] = max(tested.get(path, 0), share * tests[test])
        return tested

    def _order(self) -> list[str]:
        """Tests, vendored and generated code come after the source, unless they are asked for."""
        return sorted(best_first(self._scores), key=self._sidelined.__contains__)

    def _role(self, path: str) -> Role:
        return self._corpus.roles.get(path) or role_of(path)

    def _passages_of(self, path: str) -> Passages:
        if path not in self._passages:
            self._view.cancellation.check()
            source = self._view.source(path) if path in self._corpus.roles else None
            self._passages[path] = Passages(source.text if source else "", self._terms, self._task.pairs)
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
            if named := self._declared(path, symbol):
                scores[symbol] += best * named
        ranked = sorted(scores, key=lambda symbol: (-scores[symbol], symbol.line, symbol.column))
        return [(symbol, score * scores[symbol] / scores[ranked[0]]) for symbol in ranked]

    def _declared(self, path: str, symbol: Symbol) -> float:
        """How surely the task or the focus names it."""
        return self._named.declared.get((path, symbol.container, symbol.name), 0) + 2 * (
            symbol in self._focus.get(path, ())
        )

    def _fillers(self, near: Mapping[str, float], count: int) -> list[RankedFile]:
        """Where few files match: their neighbours, then the most central."""
        if count <= 0:
            return []
        weights = file_weights(self._view)
        rest = sorted(
            self._corpus.roles.keys() - self._scores.keys(),
            key=lambda path: (
                path in self._sidelined or not self._view.parses(path),
                -near.get(path, 0),
                -weights.get(path, 1),
                path,
            ),
        )
        return [RankedFile(path, self._role(path), 0) for path in rest[:count]]


def _subject_of(path: str) -> str:
    """`cart` for `cart.py`, `test_cart.py`, `cart.spec.ts` and `cart_test.go`."""
    return re.sub(r"^test_|_(test|spec)$|Tests?$", "", path.rpartition("/")[2].partition(".")[0])
