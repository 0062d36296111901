"""Gets records from workers, and keeps them: the recent ones in memory, and all on disk."""

from __future__ import annotations

import os
import pickle
import sys
import zlib
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from ctxe_index.base.caches import SharedCache
from ctxe_index.base.errors import Cancellation
from ctxe_index.base.source import Source, digest_of
from ctxe_index.indexing.fingerprint import lowering_version
from ctxe_index.model.options import IndexOptions
from ctxe_index.model.record import Record
from ctxe_index.resolve.rules import Rules
from ctxe_index.store.records import Entry, RecordStore
from ctxe_index.syntax.conflicts import as_one_program
from ctxe_index.tree.file_types import FileTypes
from ctxe_index.workers.pool import Failure, WorkerPool

CACHE_BYTES = 36 << 20
LOWERING_SECONDS = 20
MAX_NESTING = 10_000
# What a record takes in memory, for each of its parts.
_BYTES_PER_USE, _BYTES_PER_SCOPE, _BYTES_PER_RECORD = 420, 700, 2_000


class Texts(Protocol):
    root: str
    options: IndexOptions
    types: FileTypes
    workers: WorkerPool
    cancellation: Cancellation

    def rules_for(self, path: str) -> Rules | None: ...

    def digest(self, path: str) -> bytes | None: ...

    def source(self, path: str) -> Source | None: ...


class _Kept(NamedTuple):
    digest: bytes | None
    record: Record | None
    """None for a file that ran out of time. One whose worker died is not kept, since the machine may be at fault."""


class _Wanted(NamedTuple):
    name: Hashable
    """What it is kept by in memory: its path, or the rules of a prelude."""
    rules: Rules
    extension: str
    digest: bytes

    @property
    def key(self) -> bytes:
        return digest_of(lowering_version() + self.digest + f"{type(self.rules)} {self.extension}".encode())


class Records:
    """The latest record of each file, with the digest of its text, so that none can be stale."""

    def __init__(self) -> None:
        self._kept = SharedCache[Hashable, _Kept](CACHE_BYTES, _size_of)

    def of_files(self, texts: Texts, paths: Iterable[str]) -> dict[str, Record | None]:
        """Of those files that exist and have navigation: from memory, from disk, or lowered in parallel."""
        records: dict[str, Record | None] = {}
        wanted: dict[str, _Wanted] = {}
        for path in paths:
            if (rules := texts.rules_for(path)) and (digest := texts.digest(path)):
                if (kept := self._kept.get(path)) and kept.digest == digest:
                    records[path] = kept.record
                else:
                    wanted[path] = _Wanted(path, rules, texts.types.extension(path), digest)
        if not wanted:
            return records
        stored = _store_of(texts).get([file.key for file in wanted.values()])
        sources: list[tuple[str, Source]] = []
        for path, file in wanted.items():
            if data := stored.get(file.key):
                records[path] = self._keep(file, data)
            elif source := texts.source(path):
                sources.append((path, source))
        records.update(self._lower_files(texts, sources, wanted))
        return records

    def of_prelude(self, texts: Texts, rules: Rules) -> Record:
        if (kept := self._kept.get(rules)) and kept.record:
            return kept.record
        source, store = rules.prelude.encode(), _store_of(texts)
        prelude = _Wanted(rules, rules, rules.prelude_extension, digest_of(source))
        if data := store.get([prelude.key]).get(prelude.key):
            return self._keep(prelude, data)
        result = texts.workers.call(_lower, (rules, source, prelude.extension), texts.cancellation, LOWERING_SECONDS)
        if isinstance(result, Failure):
            raise RuntimeError(f"the prelude of {type(rules).__name__} {result.reason}")
        store.put([Entry(prelude.key, "", result)])
        return self._keep(prelude, result)

    def _lower_files(
        self, texts: Texts, sources: Sequence[tuple[str, Source]], wanted: Mapping[str, _Wanted]
    ) -> Iterator[tuple[str, Record | None]]:
        jobs = [(wanted[path].rules, source.text.encode(), wanted[path].extension) for path, source in sources]
        made = []
        try:
            for position, result in texts.workers.map(_lower, jobs, texts.cancellation, LOWERING_SECONDS):
                path, source = sources[position]
                if isinstance(result, Failure):
                    if result.timed_out:
                        self._kept.put(path, _Kept(source.digest, None))
                    yield path, None
                    continue
                if not source.unsaved:
                    made.append(Entry(wanted[path].key, os.path.join(texts.root, path), result))
                yield path, self._keep(wanted[path], result)
        finally:
            _store_of(texts).put(made)

    def _keep(self, wanted: _Wanted, data: bytes) -> Record:
        record: Record = pickle.loads(zlib.decompress(data))
        self._kept.put(wanted.name, _Kept(wanted.digest, record))
        return record


def _store_of(texts: Texts) -> RecordStore:
    return RecordStore(texts.options.folder, texts.options.max_cache_bytes)


def _size_of(kept: _Kept) -> int:
    if kept.record is None:
        return _BYTES_PER_RECORD
    uses = sum(map(len, kept.record.uses.values()))
    return _BYTES_PER_RECORD + _BYTES_PER_USE * uses + _BYTES_PER_SCOPE * len(kept.record.scopes)


def _lower(rules: Rules, source: bytes, extension: str) -> bytes:
    """Runs in a worker. Returns the record as it is stored."""
    # Generated code chains thousands of operators, and both the walk and pickle recurse into them.
    sys.setrecursionlimit(MAX_NESTING)
    return zlib.compress(pickle.dumps(rules.lower(as_one_program(source), extension)), 1)
