"""The tests most worth running after a change.

Each kind of evidence is a number for each test file, and the score is their weighted sum.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ctxe_index.base.paths import folder_of
from ctxe_index.indexing.history import recent_commits
from ctxe_index.indexing.view import View
from ctxe_index.model.answers import Occurrence
from ctxe_index.model.languages import language_of
from ctxe_index.model.roles import role_of
from ctxe_index.queries.changes.files import FileChange
from ctxe_index.queries.changes.symbols import SymbolChange
from ctxe_index.text.segments import BODY
from ctxe_index.text.terms import count_terms

# Fitted by softmax regression to 300 commits of three projects, none among those that the benchmark asks about.
# The first three are set by judgement, since the fit saw no edited test and no resolved use.
WEIGHTS = {
    "edited": 20.0,
    "uses": 1.5,
    "namesake": 0.8,
    "uses caller": 0.3,
    "imports": 1.2,
    "reaches": 1.1,
    "like file": 0.8,
    "like symbol": 0.5,
    "like words": 1.2,
    "names symbol": 0.9,
    "names words": 1.5,
    "names context": 0.7,
    "terms": 2.5,
    "together": 1.6,
    "alike": 0.6,
    "busy": 0.7,
    "near": 1.0,
    "language": 2.0,
    "size": 0.2,
}
LINKS = ("edited", "uses", "namesake")
"""These leave no doubt that a test concerns the change."""
MAX_NAMES = 60
MAX_WORDS = 120
MAX_TEXT = 200_000
CONTEXT_LINES = 10
MAX_IMPORT_STEPS = 3
HALF_LIFE = 400
"""In commits."""
COMMON_SHARE = 0.25
"""A word that more of the files hold says nothing."""
NAMED_SHARE = 0.2

_IDENTIFIER = re.compile(r"[A-Za-z_]\w{3,}", re.ASCII)
_OF_ANY_TEST = frozenset(count_terms("test tests spec e2e"))


class Clue(NamedTuple):
    strength: float
    detail: str = ""
    """The file or name that it rests on."""


class RankedTest(NamedTuple):
    path: str
    score: float
    reasons: list[tuple[str, str]]
    """The surest, then the weightiest that name something, each with its detail."""

    @property
    def is_linked(self) -> bool:
        return any(kind in LINKS for kind, _ in self.reasons)


Evidence = dict[str, dict[str, Clue]]


def ranked_tests(evidence: Evidence) -> list[RankedTest]:
    ranked = []
    for path, clues in evidence.items():
        gains = sorted(((WEIGHTS[kind] * clue.strength, kind) for kind, clue in clues.items()), reverse=True)
        least = max((gain for gain, kind in gains if clues[kind].detail and kind not in LINKS), default=0) / 2
        telling = [kind for gain, kind in gains if gain >= least and kind not in LINKS]
        telling.sort(key=lambda kind: not clues[kind].detail)
        reasons = [(kind, clues[kind].detail) for kind in (*LINKS, *telling) if kind in clues]
        ranked.append(RankedTest(path, sum(gain for gain, _ in gains), reasons))
    return sorted(ranked, key=lambda test: (-test.score, test.path))


def evidence_for(
    view: View, files: Sequence[FileChange], symbols: Sequence[SymbolChange], uses: Mapping[str, Sequence[Occurrence]]
) -> Evidence:
    """`uses` has the certain uses of the changed symbols, by their names."""
    finder = _Finder(view, files)
    finder.by_uses(uses)
    finder.by_imports()
    finder.by_names(symbols)
    finder.by_history()
    finder.by_place()
    return finder.evidence


def test_files(view: View) -> set[str]:
    """Where a language's tests are told by their names, the other files of a test folder are their support."""
    by_language: defaultdict[str, list[str]] = defaultdict(list)
    for path, row in view.words.rows.items():
        if row.role == "test" and view.parses(path) and (language := language_of(path)) and not language.prose:
            by_language[language.module].append(path)
    found: set[str] = set()
    for paths in by_language.values():
        paths = [path for path in paths if not path.endswith(("conftest.py", "__init__.py", ".d.ts"))]
        named = [path for path in paths if role_of(path.rpartition("/")[2].replace("-", "_")) == "test"]
        is_convention = len(named) >= NAMED_SHARE * len(paths)
        found.update(named if is_convention else (path for path in paths if not view.importers([path])))
    return found


class _Finder:
    def __init__(self, view: View, files: Sequence[FileChange]) -> None:
        self._view = view
        self._tests = test_files(view)
        # Rust keeps a file's tests in the file.
        self._tests |= {file.path for file in files if "#[cfg(test)]" in file.after.text and view.is_file(file.path)}
        self.evidence: Evidence = {path: {} for path in self._tests}
        self._terms = Counter[str]()
        for file in files:
            self._note(file.path, "edited", 1)
        read = [file for file in files if not file.fold] or files[:MAX_NAMES]
        self._files = [file for file in read if file.path not in self._tests] or read

    def by_uses(self, uses: Mapping[str, Sequence[Occurrence]]) -> None:
        callers: dict[str, str] = {}
        for name, own in uses.items():
            self._share({use.path for use in own}, "uses", name)
            callers |= {use.enclosing.name: name for use in own if use.enclosing and use.path not in self._tests}
        for caller in list(callers)[:MAX_NAMES]:
            self._share(self._holding(caller), "uses caller", f"{caller}, which uses {callers[caller]}")

    def by_imports(self) -> None:
        for file in self._files:
            seen = frontier = {file.path}
            for step in range(MAX_IMPORT_STEPS):
                self._view.cancellation.check()
                frontier = self._view.importers(frontier) - seen
                seen = seen | frontier
                self._share(frontier, "reaches" if step else "imports", _name(file.path), 1 / max(step, 1))

    def by_names(self, symbols: Sequence[SymbolChange]) -> None:
        subjects = {path: _subject_terms(path) for path in self._tests}
        spread = Counter(term for terms in subjects.values() for term in terms)
        rarity = {term: math.log(1 + len(subjects) / count) for term, count in spread.items()}

        def liken(kind: str, terms: Iterable[str], detail: str) -> None:
            shared = rarity.keys() & terms
            for path, own in subjects.items() if shared else ():
                if not shared.isdisjoint(own):
                    self._note(
                        path, kind, sum(rarity[t] for t in own & shared) / sum(map(rarity.__getitem__, own)), detail
                    )

        for file in self._files:
            own = _subject_terms(file.path)
            self._share(
                {path for path, terms in subjects.items() if own and terms == own} - {file.path},
                "namesake",
                _name(file.path),
            )
            liken("like file", own | count_terms(_name(folder_of(file.path))).keys(), _name(file.path))
        changed = [change.latest.symbol for change in symbols if change.latest.symbol.kind != "heading"]
        names = list(dict.fromkeys(name for each in changed for name in (each.name, each.container.rpartition(".")[2])))
        for name in filter(None, names[:MAX_NAMES]):
            liken("like symbol", count_terms(name), name)
            self._share(self._holding(name), "names symbol", name)
        text = "\n".join(line for file in self._files for line in _changed_lines(file))[:MAX_TEXT]
        around = "\n".join(line for file in self._files for line in _lines_around(file))[:MAX_TEXT]
        liken("like words", count_terms(text), "")
        self._by_words("names words", text)
        self._by_words("names context", around)
        self._terms = count_terms("\n".join([text, *names, *(_name(file.path) for file in self._files)]))
        self._by_terms()

    def _by_words(self, kind: str, text: str) -> None:
        """The identifiers that few tests hold, and few other files."""
        gains: defaultdict[str, list[tuple[float, str]]] = defaultdict(list)
        for word, _ in Counter(_IDENTIFIER.findall(text)).most_common(MAX_WORDS):
            everywhere = self._view.words.holding(word)
            holders = everywhere & self._tests
            rarity = 1 - len(everywhere) / (COMMON_SHARE * max(len(self._view.words.rows), 1))
            for path in holders if rarity > 0 else ():
                gains[path].append((rarity / math.sqrt(len(holders) * math.sqrt(len(everywhere))), word))
        totals = {path: sum(gain for gain, _ in own) for path, own in gains.items()}
        best = max(totals.values(), default=0)
        for path, total in totals.items():
            self._note(path, kind, total / (best + 0.3), max(gains[path])[1])

    def _by_terms(self) -> None:
        """BM25, over the words within identifiers."""
        rows, scores = self._view.words.rows, defaultdict[str, float](float)
        mean = sum(rows[path].body for path in self._tests) / max(len(self._tests), 1) + 1
        for postings in self._view.words.term_counts(term for term, _ in self._terms.most_common(MAX_WORDS)).values():
            own = [(path, count) for path, field, count in postings if field == BODY and path in self._tests]
            rarity = math.log((len(self._tests) + 1) / (len(own) + 0.5)) ** 2
            for path, count in own:
                scores[path] += rarity * count / (count + 2 + 2 * rows[path].body / mean)
        best = max(scores.values(), default=0)
        for path, score in scores.items():
            self._note(path, "terms", score / (best + 5))
        for path in self._tests:
            self._note(path, "size", math.log(2 + rows[path].body / mean))

    def by_history(self) -> None:
        changed = {file.old_path for file in self._files} | {file.path for file in self._files}
        chances: defaultdict[str, float] = defaultdict(float)
        together: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
        busy: defaultdict[str, float] = defaultdict(float)
        alike: defaultdict[str, float] = defaultdict(float)
        commits = [
            (age, each, tests)
            for age, each in enumerate(recent_commits(self._view))
            if (tests := self._tests.intersection(each.files))
        ]
        subjects = [self._terms.keys() & count_terms(commit.subject) for _, commit, _ in commits]
        spread = Counter(term for terms in subjects for term in terms)
        for (age, commit, tests), terms in zip(commits, subjects, strict=True):
            likeness = sum(1 / math.sqrt(spread[term]) for term in terms) ** 2
            for test in tests:
                alike[test] += likeness / len(tests) * (1 if changed.intersection(commit.files) else 0.3)
            weight = 0.5 ** (age / HALF_LIFE) / math.sqrt(len(commit.files))
            for test in tests:
                busy[test] += 0.5 ** (8 * age / HALF_LIFE) / len(tests)
            for path in changed.intersection(commit.files):
                chances[path] += weight
                for test in tests - {path}:
                    together[test, path].append(weight)
        for (test, path), weights in together.items():
            share = sum(weights) / (chances[path] + 0.2)
            self._note(test, "together", math.sqrt(share), f"{_name(path)} {len(weights)}×")
        for test, weight in alike.items():
            self._note(test, "alike", math.sqrt(weight / (max(alike.values()) + 0.2)))
        for test, weight in busy.items():
            self._note(test, "busy", math.sqrt(weight / max(busy.values())))

    def by_place(self) -> None:
        for folder, module in {(folder_of(file.path), _module(file.path)) for file in self._files}:
            own = set(folder.split("/"))
            for path in self._tests:
                self._note(path, "near", len(own.intersection(path.split("/")[:-1])) / len(own))
                self._note(path, "language", module == _module(path))

    def _holding(self, name: str) -> set[str]:
        return self._view.words.holding(name) if _IDENTIFIER.fullmatch(name) else set()

    def _share(self, paths: set[str], kind: str, detail: str, strength: float = 1) -> None:
        """What holds for many tests says little of each."""
        tests = paths & self._tests
        for path in tests:
            self._note(path, kind, strength / math.sqrt(len(tests)), detail)

    def _note(self, path: str, kind: str, strength: float, detail: str = "") -> None:
        clues = self.evidence.get(path)
        if clues is not None and strength > (clues[kind].strength if kind in clues else 0):
            clues[kind] = Clue(strength, detail)


def _changed_lines(file: FileChange) -> list[str]:
    return [*file.added_lines.values(), *file.removed_lines.values()]


def _lines_around(file: FileChange) -> list[str]:
    lines: list[str] = []
    for source, changed in ((file.after, file.added_lines), (file.before, file.removed_lines)):
        near = {at for line in changed for at in range(line - CONTEXT_LINES, line + CONTEXT_LINES + 1)} - changed.keys()
        lines += [text for number, text in enumerate(source.lines, 1) if number in near]
    return lines


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _module(path: str) -> str:
    language = language_of(path)
    return language.module if language else ""


@lru_cache(maxsize=1 << 14)
def _subject_terms(path: str) -> frozenset[str]:
    """What a file is about, by its name, or by its folder's where that says nothing."""
    *folders, name = path.split("/")
    for stem in (name.rpartition(".")[0], *reversed(folders)):
        words = re.sub(r"(?<=[a-z\d])(?=[A-Z])|_", " ", stem)
        if stem not in ("index", "__init__", "mod") and (terms := count_terms(words).keys() - _OF_ANY_TEST):
            return frozenset(terms)
    return frozenset()
