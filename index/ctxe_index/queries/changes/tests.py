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
from ctxe_index.text.terms import count_terms

# Fitted by softmax regression to 275 commits of three projects, none among those that the benchmark asks about.
# The first three are set by judgement, since the fit saw no edited test and no resolved use.
WEIGHTS = {
    "edited": 20.0,
    "uses": 1.5,
    "namesake": 0.8,
    "uses caller": 0.9,
    "imports": 1.2,
    "reaches": 1.3,
    "like file": 1.0,
    "like symbol": 0.5,
    "like words": 1.5,
    "names symbol": 1.0,
    "names words": 3.9,
    "together": 2.5,
    "busy": 0.8,
    "near": 0.9,
    "language": 2.4,
}
LINKS = ("edited", "uses", "namesake")
"""These leave no doubt that a test concerns the change."""
MAX_NAMES = 60
MAX_WORDS = 120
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
    """The surest, then the weightiest, each with its detail."""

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
        lines = [
            line for file in self._files for side in (file.added_lines, file.removed_lines) for line in side.values()
        ]
        text = "\n".join(lines)[:200_000]
        liken("like words", count_terms(text), "")
        self._by_words([word for word, _ in Counter(_IDENTIFIER.findall(text)).most_common(MAX_WORDS)])

    def _by_words(self, words: Sequence[str]) -> None:
        """The words of the changed lines that few tests hold, and few other files."""
        gains: defaultdict[str, list[tuple[float, str]]] = defaultdict(list)
        for word in words:
            everywhere = self._view.words.holding(word)
            holders = everywhere & self._tests
            rarity = 1 - len(everywhere) / (COMMON_SHARE * max(len(self._view.words.rows), 1))
            for path in holders if rarity > 0 else ():
                gains[path].append((rarity / math.sqrt(len(holders) * math.sqrt(len(everywhere))), word))
        totals = {path: sum(gain for gain, _ in own) for path, own in gains.items()}
        for path, total in totals.items():
            self._note(path, "names words", total / (max(totals.values()) + 0.3), max(gains[path])[1])

    def by_history(self) -> None:
        changed = {file.old_path for file in self._files} | {file.path for file in self._files}
        chances: defaultdict[str, float] = defaultdict(float)
        together: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
        busy: defaultdict[str, float] = defaultdict(float)
        for age, commit in enumerate(recent_commits(self._view)):
            tests = self._tests.intersection(commit.files)
            weight = 0.5 ** (age / HALF_LIFE) / math.sqrt(len(commit.files))
            for test in tests:
                busy[test] += 0.5 ** (8 * age / HALF_LIFE) / len(tests)
            for path in changed.intersection(commit.files) if tests else ():
                chances[path] += weight
                for test in tests - {path}:
                    together[test, path].append(weight)
        for (test, path), weights in together.items():
            share = sum(weights) / (chances[path] + 0.2)
            self._note(test, "together", math.sqrt(share), f"{_name(path)} {len(weights)}×")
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
