"""One consistent state of a project: a snapshot of the store, with unsaved text laid over it."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.base.caches import Keeper
from ctxe_index.base.errors import Cancellation, Interruption, NotReady
from ctxe_index.base.paths import extension_of, is_inside
from ctxe_index.base.source import Source
from ctxe_index.conventions import rules_of
from ctxe_index.indexing.installed import LIBRARY_FOLDERS, Digests, Installed
from ctxe_index.indexing.link_tree import Answers, LinkTree
from ctxe_index.indexing.overlay import LooseScans
from ctxe_index.indexing.scan import Unreadable, read_file
from ctxe_index.model.facts import Import, Symbol
from ctxe_index.model.languages import CONFIG_FORMATS
from ctxe_index.model.links import EXTERNAL, Link, links_to
from ctxe_index.model.options import IndexOptions
from ctxe_index.model.origins import is_library
from ctxe_index.model.rows import Bundle, Edge, SourceRow
from ctxe_index.model.scans import Scan, statements_in
from ctxe_index.store.database import Database
from ctxe_index.store.snapshot import Linked, Snapshot
from ctxe_index.store.writer import targets_of
from ctxe_index.tree.file_types import FileTypes
from ctxe_index.tree.listing import Lister
from ctxe_index.workers.pool import WorkerPool

if TYPE_CHECKING:
    from ctxe_index.indexing.word_index import WordIndex
    from ctxe_index.model.record import Record
    from ctxe_index.resolve.rules import Rules


class Outdated(Interruption):
    """A file changed after the snapshot was taken, so its text and its stored facts disagree."""

    def __init__(self, path: str, source: Source) -> None:
        super().__init__(path)
        self.path, self.source = path, source


class NeedsWords(NotReady):
    """The barrier left out the index of words."""


class Resources(NamedTuple):
    """What the views of one index share."""

    root: str
    options: IndexOptions
    workers: WorkerPool
    kept: Keeper
    database: Database


class Watch(NamedTuple):
    """How the index learns of changes."""

    verified_at: float | None
    is_watching: bool
    problem: str | None
    covers_words: bool
    """Whether the last check brought the index of words up to date."""


class _LatestAnswers:
    def __init__(self) -> None:
        self.latest: tuple[Hashable, Answers] = None, Answers()


class View:
    """Belongs to one thread. An early view raises `NotReady` for whatever needs every file's facts."""

    def __init__(
        self,
        resources: Resources,
        watch: Watch,
        store: Snapshot,
        texts: Mapping[str, Source],
        cancellation: Cancellation,
    ) -> None:
        self.root, self.options, self.workers, self.kept, self.database = self._resources = resources
        self.watch = watch
        self.meta = meta = store.meta()
        self.cancellation = cancellation
        self.version: Hashable = meta[:3], tuple(sorted((path, text.digest) for path, text in texts.items()))
        self.types = FileTypes(self.root, self.options, texts)
        self._store = store
        self._complete = meta.stage == "complete"
        self._texts = texts
        self._links: dict[str, dict[Import, Sequence[Link]]] = {}
        self._sources: dict[str, Source | None] = dict(texts)
        self._supposed: Mapping[str, Source] = {}
        self._scans: dict[str, Scan] = {}
        self.loose = {path: text for path, text in texts.items() if self._joins_index(path)}
        """The text that stands in for a file on disk: unsaved, or pinned."""
        self.overlay = frozenset(filter(self.types.may_parse, self.loose))
        """The files whose stored facts are hidden, or that exist only as unsaved text."""

    def with_texts(self, texts: Mapping[str, Source]) -> View:
        """The project as it would be if these files held other text. One that is not on disk must be `unsaved`."""
        other = View(self._resources, self.watch, self._store, {**self._texts, **texts}, self.cancellation)
        other._sources, other._supposed = {**self._sources, **texts}, texts
        return other

    @property
    def store(self) -> Snapshot:
        """What is stored, without the overlay."""
        if not self._complete:
            raise NotReady
        return self._store

    @cached_property
    def tree(self) -> LinkTree:
        kept = self.kept(_LatestAnswers)
        version, answers = kept.latest
        if version != self.version or not answers.configs_unchanged(self.root):
            answers = Answers()
            kept.latest = self.version, answers
        unsaved = {
            path: partial(self._provides, path) for path in self.overlay.union(self._supposed.keys() & self.loose)
        }
        return LinkTree(
            self.root,
            self._store,
            self.types,
            answers,
            unsaved,
            complete=self._complete,
            installed=self.installed,
            configs=self._supposed,
        )

    @cached_property
    def installed(self) -> Installed:
        return Installed(self.root, self.options, self.kept(Digests))

    def spelled(self, path: str) -> str:
        """How an answer names a file: a library's too is relative to the root, where it lies inside."""
        return (self.installed.in_root(path) if is_library(path) else None) or path

    def library_path(self, path: str) -> str | None:
        """The other way round. None unless it is an installed package's file."""
        path = self.spelled(path)
        is_installed = is_library(path) or (not LIBRARY_FOLDERS.isdisjoint(path.split("/")) and not self.is_file(path))
        real = self.tree.installed(path) if is_installed else None
        return real if real and is_library(real) else None

    def link(self, path: str, statement: Import) -> Sequence[Link]:
        """Unlike a stored link, it leads on into installed packages."""
        links = EXTERNAL if is_library(path) else self._link_in_project(path, statement)
        if any(link.status != "external" for link in links):
            return links
        return self.tree.cached(LinkTree.link_installed, path, statement._replace(line=0))

    def _link_in_project(self, path: str, statement: Import) -> Sequence[Link]:
        statement = statement._replace(line=0)
        return self._stored_links(path).get(statement) or self.tree.cached(LinkTree.link, path, statement)

    def _stored_links(self, path: str) -> Mapping[Import, Sequence[Link]]:
        """They spare a new process the reading of every config. An unsaved file may change any of them."""
        if path not in self._links:
            is_as_stored = self._complete and not self.overlay and not self._supposed
            stored = dict(self._store.imports_of([path])) if is_as_stored else {}
            self._links[path] = {written._replace(line=0): links for (written, _), links in stored.get(path, ())}
        return self._links[path]

    def rules_for(self, path: str) -> Rules | None:
        return rules_of(self.types.language(path) or CONFIG_FORMATS.get(extension_of(path)))

    def records(self, paths: Iterable[str]) -> dict[str, Record | None]:
        from ctxe_index.indexing.records import Records  # It brings in the resolver, which most calls do without.

        paths = list(paths)
        unreadable = dict.fromkeys(path for path in paths if is_library(path) and self.rules_for(path))
        return unreadable | self.kept(Records).of_files(self, paths)

    def prelude(self, rules: Rules) -> Record:
        from ctxe_index.indexing.records import Records

        return self.kept(Records).of_prelude(self, rules)

    def is_file(self, path: str) -> bool:
        """Whether it is listed, or exists as unsaved text."""
        return self.tree.is_file(path)

    def is_folder(self, path: str) -> bool:
        return self.tree.is_folder(path)

    def parses(self, path: str) -> bool:
        """Whether the file is of a language that this index reads."""
        return self.types.parses(path)

    def is_unsaved(self, path: str) -> bool:
        return path in self._texts and self._texts[path].unsaved

    def lossy_files(self) -> list[str]:
        """The sources in which bytes that are not UTF-8 were replaced."""
        return self._store.lossy_sources()

    def files(self) -> list[str]:
        return sorted(self.overlay.union(self._store.files()))

    def files_near(self, path: str) -> list[str]:
        """The listed files that a mistyped path most likely means."""
        from difflib import get_close_matches

        by_name: dict[str, list[str]] = {}
        for file in self.files():
            by_name.setdefault(file.rpartition("/")[2].casefold(), []).append(file)
        name = path.rpartition("/")[2].casefold()[:200]
        names = [name] if name in by_name else get_close_matches(name, by_name, n=5)
        return get_close_matches(path[-200:], [file for near in names for file in by_name[near][:2000]], cutoff=0)

    def source(self, path: str) -> Source | None:
        """The text that this view's facts came from. None for a file that is missing, too large or unparsable."""
        if path not in self._sources:
            self._sources[path] = self._read(path)
        return self._sources[path]

    def digest(self, path: str) -> bytes | None:
        if path not in self._sources and is_library(path) and (known := self.installed.known_digest(path)):
            return known
        if path not in self._sources and (row := self._row(path)):
            return row.digest if row.state == "parsed" else None
        source = self.source(path)
        return source.digest if source else None

    def unparsed(self, path: str) -> str | None:
        """Why a file of a parsed language has no facts."""
        return (self._row(path) or self._loose_scan(path)).reason

    def file_tokens(self, paths: Iterable[str]) -> list[tuple[str, str, int]]:
        """The path, stamp and estimated tokens of each parsed file, as it is on disk."""
        return [(row.path, row.stamp, row.tokens) for row in self._store.sources(set(paths)) if row.state != "plain"]

    def symbols_in(self, path: str) -> list[Symbol]:
        return self._store.symbols_in(path) if self._row(path) else self._loose_scan(path).symbols

    def symbols_matching(self, text: str, *, whole: bool) -> list[tuple[str, Symbol]]:
        """The symbols whose name is, or holds, the text in any case. In no order."""
        folded = text.casefold()
        found = [hit for hit in self.store.symbols_matching(folded, whole=whole) if hit[0] not in self.overlay]
        for path in self.overlay:
            names = ((symbol, symbol.name.casefold()) for symbol in self.symbols_in(path))
            found += [(path, symbol) for symbol, name in names if name == folded or (not whole and folded in name)]
        return found

    def symbols_named(self, name: str) -> list[tuple[str, Symbol]]:
        named = [hit for hit in self.symbols_matching(name, whole=True) if hit[1].name == name]
        return sorted(named, key=lambda hit: (hit[0], hit[1].line, hit[1].column))

    @cached_property
    def words(self) -> WordIndex:
        if not self.watch.covers_words or not self._complete:
            raise NeedsWords
        from ctxe_index.indexing.word_index import LooseText, WordIndex

        def loose() -> dict[str, LooseText]:
            names = {path: " ".join(symbol.name for symbol in self.symbols_in(path)) for path in self.overlay}
            return {path: LooseText(text.text, names.get(path, ""), path in names) for path, text in self.loose.items()}

        return WordIndex(self._store.texts, self.kept, (self.meta.texts_version, self.version), loose)

    def mentioning(self, name: str, *, configs: bool = False) -> list[str]:
        """The parsed files, and perhaps the configs, whose text may hold the name as a word, in any letter case."""
        paths = self.words.holding(name, any_case=True) - self._unparsed_paths
        return sorted(p for p in paths if self.parses(p) or (configs and extension_of(p) in CONFIG_FORMATS))

    @cached_property
    def _unparsed_paths(self) -> set[str]:
        return {row.path for row in self.store.unread_sources()} - self.overlay

    def imports_of(self, path: str) -> list[Linked]:
        if self._row(path):
            return dict(self.store.imports_of([path])).get(path, [])
        statements = statements_in(self._loose_scan(path).statements)
        return [(statement, self._link_in_project(path, statement.written)) for statement in statements]

    def edges_from(self, paths: Iterable[str], to: Set[str] | None = None) -> list[Edge]:
        wanted = set(paths)
        linked = dict(self.store.imports_of(wanted - self.overlay))
        linked.update((path, self.imports_of(path)) for path in wanted & self.overlay)
        return [
            Edge(path, written.specifier, status, target, written.line, context)
            for path in sorted(linked)
            for (written, context), links in linked[path]
            for status, target in (links if to is None else links_to(to, links))
        ]

    def importers(self, paths: Iterable[str]) -> set[str]:
        targets = set(paths)
        unsaved = {source for source, target, _ in self._overlay_edges if target in targets}
        return (self.store.importers(targets) - self.overlay) | unsaved

    def bundles(self) -> list[Bundle]:
        """All resolved edges. Unlike a list of them, it grows with a package's files plus its importers."""
        bundles = self.store.bundles()
        if self.overlay:
            saved = (([each for each in sources if each[0] not in self.overlay], to) for sources, to in bundles)
            bundles = [Bundle(sources, targets) for sources, targets in saved if sources]
        return bundles + [Bundle([(source, count)], (target,)) for source, target, count in self._overlay_edges]

    def edge_counts(self) -> list[tuple[str, str, int]]:
        """Source, target, and the number of resolved edges between them."""
        counts: Counter[tuple[str, str]] = Counter()
        for sources, targets in self.bundles():
            for source, count in sources:
                for target in targets:
                    counts[source, target] += count
        return [(source, target, count) for (source, target), count in counts.items()]

    @cached_property
    def _overlay_edges(self) -> list[tuple[str, str, int]]:
        return [
            (path, target, count)
            for path in self.overlay
            for target, count in targets_of(path, (links for _, links in self.imports_of(path))).items()
        ]

    def _row(self, path: str) -> SourceRow | None:
        row = self._store.source(path) if self._complete and path not in self._texts else None
        return row if row and row.state != "plain" else None

    def _joins_index(self, path: str) -> bool:
        """A buffer of an ignored file can be navigated from, but is no part of the project."""
        folder, _, name = path.rpartition("/")
        listed = self._store.folder(folder)
        if listed and name in listed.files:
            return True
        is_new = self._texts[path].unsaved and not os.path.lexists(os.path.join(self.root, path))
        return is_new and Lister(self.root, self.options).would_list(path)

    def _read(self, path: str) -> Source | None:
        if is_library(path):
            return self.installed.source(path)
        file, row = os.path.join(self.root, path), self._row(path)
        if (row and row.state != "parsed") or not is_inside(self.root, file):
            return None
        try:
            source = Source.from_bytes(read_file(file, self.options.max_scan_bytes)[1], path)
        except Unreadable:
            source = None
        if row and row.digest != (source and source.digest):
            raise Outdated(path, source or Source.from_bytes(b""))
        return source

    def _loose_scan(self, path: str) -> Scan:
        source = self.source(path) if self.parses(path) else None
        if source is None or len(source.text) > self.options.max_scan_bytes:
            return Scan("", None, "unparsed", "too large or unreadable" if self.parses(path) else None)
        if path not in self._scans:  # The shared cache may be smaller than this view's overlay.
            scans = self.kept(LooseScans)
            self._scans[path] = scans.of(path, self.types.extension(path), source, self.workers, self.cancellation)
        return self._scans[path]

    def _provides(self, path: str) -> Sequence[str]:
        return self._loose_scan(path).provides
