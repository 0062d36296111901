"""Gets records from workers, and keeps the recent ones."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterable
from typing import NamedTuple, Protocol

from ctxe_index.base.caches import SharedCache
from ctxe_index.base.errors import Cancellation
from ctxe_index.base.paths import extension_of
from ctxe_index.base.source import Source
from ctxe_index.languages import rules_for
from ctxe_index.model.record import Record
from ctxe_index.resolve.rules import Rules
from ctxe_index.syntax.conflicts import as_one_program
from ctxe_index.workers.pool import Failure, WorkerPool

CACHE_BYTES = 36 << 20
LOWERING_SECONDS = 20
MAX_NESTING = 10_000
# What a record takes in memory, for each of its parts.
_BYTES_PER_USE, _BYTES_PER_SCOPE, _BYTES_PER_RECORD = 420, 700, 2_000


class Texts(Protocol):
    workers: WorkerPool
    cancellation: Cancellation

    def digest(self, path: str) -> bytes | None: ...

    def source(self, path: str) -> Source | None: ...


class _Kept(NamedTuple):
    digest: bytes | None
    record: Record | None
    """None for a file that ran out of time. One whose worker died is not kept, since the machine may be at fault."""


class Records:
    """The latest record of each file, with the digest of its text, so that none can be stale."""

    def __init__(self) -> None:
        self._kept = SharedCache[Hashable, _Kept](CACHE_BYTES, _size_of)

    def of_files(self, texts: Texts, paths: Iterable[str]) -> dict[str, Record | None]:
        """Of those files that exist and have navigation, lowered in parallel."""
        records: dict[str, Record | None] = {}
        waiting: list[tuple[str, bytes]] = []
        jobs = []
        for path in paths:
            if not (rules := rules_for(path)):
                continue
            if (kept := self._kept.get(path)) and kept.digest == texts.digest(path):
                records[path] = kept.record
            elif source := texts.source(path):
                waiting.append((path, source.digest))
                jobs.append((rules, source.text.encode(), extension_of(path)))
        for position, result in texts.workers.map(_lower, jobs, texts.cancellation, LOWERING_SECONDS) if jobs else ():
            path, digest = waiting[position]
            records[path] = None if isinstance(result, Failure) else result
            if not isinstance(result, Failure) or result.timed_out:
                self._kept.put(path, _Kept(digest, records[path]))
        return records

    def of_prelude(self, texts: Texts, rules: Rules) -> Record:
        if (kept := self._kept.get(rules)) and kept.record:
            return kept.record
        job = (rules, rules.prelude.encode(), rules.prelude_extension)
        result = texts.workers.call(_lower, job, texts.cancellation, LOWERING_SECONDS)
        if isinstance(result, Failure):
            raise RuntimeError(f"the prelude of {type(rules).__name__} {result.reason}")
        self._kept.put(rules, _Kept(None, result))
        return result


def _size_of(kept: _Kept) -> int:
    if kept.record is None:
        return _BYTES_PER_RECORD
    uses = sum(map(len, kept.record.uses.values()))
    return _BYTES_PER_RECORD + _BYTES_PER_USE * uses + _BYTES_PER_SCOPE * len(kept.record.scopes)


def _lower(rules: Rules, source: bytes, extension: str) -> Record:
    # Generated code chains thousands of operators, and both the walk and pickle recurse into them.
    sys.setrecursionlimit(MAX_NESTING)
    return rules.lower(as_one_program(source), extension)
