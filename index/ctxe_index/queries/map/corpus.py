"""The searchable files of one view, and BM25 over them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Container, Hashable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from ctxe_index.base.paths import extension_of
from ctxe_index.indexing.view import View
from ctxe_index.model.roles import Role, role_of
from ctxe_index.text.segments import BODY, FIELDS, NAMES, PATH

MAX_TERMS = 64
DATA_ENDINGS = (
    *(".json", ".jsonc", ".jsonl", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf", ".env", ".properties", ".xml"),
    *(".po", ".pot", ".xlf", ".xliff", ".strings", ".resx", ".arb", ".ftl", ".txt", ".csv", ".tsv", ".svg", ".log"),
    *(".lock", ".snap", ".map"),
)


class Bm25(NamedTuple):
    saturation: float
    length_bias: float


BM25 = {BODY: Bm25(3.0, 0.6), NAMES: Bm25(1.0, 0.5), PATH: Bm25(1.0, 0.3)}


class Declaration(NamedTuple):
    file: str
    kind: str
    container: str


class _Latest:
    def __init__(self) -> None:
        self.latest: tuple[Hashable, Corpus] | None = None


def corpus_of(view: View) -> Corpus:
    kept = view.kept(_Latest)
    latest = kept.latest
    if latest is None or latest[0] != view.words.version:
        latest = kept.latest = view.words.version, Corpus(view)
    return latest[1]


def stands_for_folder(path: str) -> bool:
    return path.rpartition(".")[0].endswith(("/__init__", "/index", "/mod"))


def module_parts(path: str) -> tuple[str, ...]:
    """The path's names, without its extension, and without a last one that only stands for its folder."""
    return tuple(path.rpartition("/" if stands_for_folder(path) else ".")[0].split("/"))


class Corpus:
    def __init__(self, view: View) -> None:
        unparsed = {row.path for row in view.store.unread_sources()} - view.overlay
        rows = [row for path, row in view.words.rows.items() if row.state == "indexed" and path not in unparsed]
        self.roles: dict[str, Role] = {row.path: row.role for row in rows}
        self.data = {row.path for row in rows if _is_data(view, row.path)}
        """Configs, translations and the like: neither code, markup nor prose."""
        tests = [path for path, role in self.roles.items() if role == "test"]
        self.roles.update(dict.fromkeys(shipped_test_support(view, tests), "source"))
        self.lengths = {row.path: (row.body, row.names, row.path_words) for row in rows}
        # A thousand translations of one message must not make its words seem common.
        self._typical = self.lengths.keys() - self.data or set(self.lengths)
        self._norms = [self._norms_of(field) for field in FIELDS]

    @cached_property
    def by_module_name(self) -> dict[str, list[str]]:
        """The files, by the last of their `module_parts`."""
        files: dict[str, list[str]] = {}
        for path in self.roles:
            if path not in self.data:
                files.setdefault(module_parts(path)[-1], []).append(path)
        return files

    def files_of(self, roles: Container[str]) -> set[str]:
        return {path for path, role in self.roles.items() if role in roles}

    def declarations(self, view: View, name: str) -> list[Declaration]:
        stored = [Declaration(*row) for row in view.store.declarations(name) if row[0] not in view.overlay]
        unsaved = [(path, symbol) for path in view.overlay for symbol in view.symbols_in(path) if symbol.name == name]
        found = stored + [Declaration(path, symbol.kind, symbol.container) for path, symbol in unsaved]
        return [declaration for declaration in found if declaration.file in self.roles]

    def search(self, view: View, terms: Mapping[str, float]) -> tuple[dict[str, float], list[dict[str, float]]]:
        """The weights of the most telling terms, by their rarity too, and each field's BM25 score of each file."""
        counts = view.words.term_counts(terms).items()
        found = {term: known for term, every in counts if (known := [one for one in every if one[0] in self.roles])}
        rarities = {term: self._rarities(postings) for term, postings in found.items()}
        weights = {term: terms[term] * rarities[term][BODY] for term in found}
        telling = sorted(found, key=lambda term: (-weights[term], term))[:MAX_TERMS]
        scores: list[dict[str, float]] = [{} for _ in FIELDS]
        for term in telling:
            gains = [terms[term] * rarity for rarity in rarities[term]]
            for path, field, count in found[term]:
                own = scores[field]
                own[path] = own.get(path, 0.0) + gains[field] * count / (count + self._norms[field][path])
        return {term: weights[term] for term in telling}, scores

    def _rarities(self, postings: list[tuple[str, int, int]]) -> list[float]:
        fields = Counter(field for path, field, _ in postings if path in self._typical)
        holders = [fields[field] for field in FIELDS]
        # Few files declare a name with "get" or "of" in it, which does not make those words telling.
        holders[NAMES] = holders[BODY]
        return [math.log((len(self._typical) + 1) / (max(count, 1) + 0.5)) for count in holders]

    def _norms_of(self, field: int) -> dict[str, float]:
        saturation, length_bias = BM25[field]
        mean = sum(self.lengths[path][field] for path in self._typical) / max(len(self._typical), 1) or 1
        base, slope = saturation * (1 - length_bias), saturation * length_bias / mean
        return {path: base + slope * lengths[field] for path, lengths in self.lengths.items()}


def _is_data(view: View, path: str) -> bool:
    return path.lower().endswith(DATA_ENDINGS) or not (extension_of(path) or view.parses(path))


def shipped_test_support(view: View, tests: Iterable[str]) -> set[str]:
    """Those "tests" that are part of the product: the plain files of a folder named `test` that source imports."""
    folders: dict[str, list[str]] = {}
    for path in tests:
        above, found, below = path.partition("/test/")
        if found and role_of(f"{above}/{below}") == "source":
            folders.setdefault(above, []).append(path)
    return {
        path
        for paths in folders.values()
        if any(role_of(importer) == "source" for importer in view.importers(paths))
        for path in paths
    }
