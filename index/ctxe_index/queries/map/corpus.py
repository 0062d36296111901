"""The searchable files of one view, and BM25 over them."""

from __future__ import annotations

import json
import math
from collections.abc import Container, Hashable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ctxe_index.base.errors import NotReady
from ctxe_index.indexing.view import View
from ctxe_index.queries.map.roles import Role, shipped_test_support
from ctxe_index.queries.map.tables import BODY, CURRENT, FIELDS, NAMES, PATH, document_of

MAX_TERMS = 64
RARITY_POWER = 1.2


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
    if latest is None or latest[0] != view.version:
        latest = kept.latest = view.version, Corpus(view)
    return latest[1]


def stands_for_folder(path: str) -> bool:
    return path.rpartition(".")[0].endswith(("/__init__", "/index", "/mod"))


def module_parts(path: str) -> tuple[str, ...]:
    """The path's names, without its extension, and without a last one that only stands for its folder."""
    return tuple(path.rpartition("/" if stands_for_folder(path) else ".")[0].split("/"))


class Corpus:
    """Stored documents, and loose ones: unsaved text, and files that changed while the tables were brought up."""

    def __init__(self, view: View) -> None:
        execute = view.store.connection.execute
        if not execute("SELECT 1 FROM sqlite_master WHERE name = 'documents'").fetchone():
            raise NotReady  # Another process has just replaced the file.
        rows = execute(
            f"""SELECT id, sources.path, role, body, names, path_terms
                FROM sources LEFT JOIN documents ON {CURRENT} WHERE state = 'parsed'"""
        ).fetchall()
        stored = [row for row in rows if row[2] and row[1] not in view.overlay]
        self.roles: dict[str, Role] = {row[1]: row[2] for row in stored}
        self._paths: dict[int, str] = {row[0]: row[1] for row in stored}
        self._loose: dict[str, list[tuple[int, int, str]]] = {}
        self._loose_declarations: dict[str, list[Declaration]] = {}
        lengths = {row[1]: row[3:] for row in stored}
        for path in view.overlay.union(row[1] for row in rows if not row[2]):
            if (source := view.source(path)) and not view.unparsed(path):
                lengths[path] = self._add_loose(view, path, source.text)
        tests = [path for path, role in self.roles.items() if role == "test"]
        self.roles.update(dict.fromkeys(shipped_test_support(view, tests), "source"))
        self._norms = [_norms({path: own[field] for path, own in lengths.items()}, BM25[field]) for field in FIELDS]

    def _add_loose(self, view: View, path: str, text: str) -> tuple[int, ...]:
        symbols = view.symbols_in(path)
        document = document_of(path, text, " ".join(symbol.name for symbol in symbols))
        self.roles[path] = document.role
        for posting in document.postings.text.decode().split():
            term, field, count = _parts_of(posting)
            self._loose.setdefault(term, []).append((field, count, path))
        for symbol in symbols:
            self._loose_declarations.setdefault(symbol.name, []).append(
                Declaration(path, symbol.kind, symbol.container)
            )
        return document.lengths

    @cached_property
    def by_module_name(self) -> dict[str, list[str]]:
        """The files, by the last of their `module_parts`."""
        files: dict[str, list[str]] = {}
        for path in self.roles:
            files.setdefault(module_parts(path)[-1], []).append(path)
        return files

    def files_of(self, roles: Container[str]) -> set[str]:
        return {path for path, role in self.roles.items() if role in roles}

    def declarations(self, view: View, name: str) -> list[Declaration]:
        rows = view.store.connection.execute("SELECT source, kind, container FROM symbols WHERE name = ?", (name,))
        stored = [Declaration(self._paths[source], *rest) for source, *rest in rows if source in self._paths]
        return stored + self._loose_declarations.get(name, [])

    def search(self, view: View, terms: Mapping[str, float]) -> tuple[dict[str, float], list[dict[str, float]]]:
        """The weights of the most telling terms, by their rarity too, and each field's BM25 score of each file."""
        found = {term: postings for term in terms if (postings := list(self._postings(view, term)))}
        rarities = {term: self._rarities(postings) for term, postings in found.items()}
        weights = {term: terms[term] * rarities[term][BODY] for term in found}
        telling = sorted(found, key=lambda term: (-weights[term], term))[:MAX_TERMS]
        scores: list[dict[str, float]] = [{} for _ in FIELDS]
        for term in telling:
            for field, count, paths in found[term]:
                gain, own, norms = terms[term] * rarities[term][field] * count, scores[field], self._norms[field]
                for path in paths:
                    own[path] = own.get(path, 0.0) + gain / (count + norms[path])
        return {term: weights[term] for term in telling}, scores

    def _postings(self, view: View, term: str) -> Iterator[tuple[int, int, list[str]]]:
        """A field, a count, and files that hold the term so often there."""
        view.cancellation.check()
        rows = view.store.connection.execute(
            "SELECT term, json_group_array(doc) FROM posting_lists WHERE term >= ? AND term <= ? GROUP BY term",
            (term + "$", term + "%"),
        )
        for posting, sources in rows:
            if paths := list(filter(None, map(self._paths.get, json.loads(sources)))):
                yield *_parts_of(posting)[1:], paths
        for field, count, path in self._loose.get(term, ()):
            yield field, count, [path]

    def _rarities(self, postings: list[tuple[int, int, list[str]]]) -> list[float]:
        holders = [sum(len(paths) for own, _, paths in postings if own == field) for field in FIELDS]
        # Few files declare a name with "get" or "of" in it, which does not make those words telling.
        holders[NAMES] = holders[BODY]
        return [math.log((len(self.roles) + 1) / (count + 0.5)) ** RARITY_POWER for count in holders]


def _norms(lengths: Mapping[str, int], bm25: Bm25) -> dict[str, float]:
    mean = sum(lengths.values()) / max(len(lengths), 1) or 1
    base, slope = bm25.saturation * (1 - bm25.length_bias), bm25.saturation * bm25.length_bias / mean
    return {path: base + slope * length for path, length in lengths.items()}


def _parts_of(posting: str) -> tuple[str, int, int]:
    term, _, digits = posting.partition("$")
    return term, int(digits[0]), int(digits[1:])
