"""Gets records from workers, and keeps the recent ones."""

from __future__ import annotations

import sys
import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from ctxe_index.languages import extension_of
from ctxe_index.languages.conflicts import as_one_program
from ctxe_index.navigation.record import Record
from ctxe_index.navigation.rules import Rules, rules_for
from ctxe_index.workers.pool import Failure

if TYPE_CHECKING:
    from ctxe_index.view import View

CACHE_BYTES = 36 << 20
LOWERING_SECONDS = 20
MAX_NESTING = 10_000
# What a record takes in memory, for each of its parts.
_BYTES_PER_USE, _BYTES_PER_SCOPE, _BYTES_PER_RECORD = 420, 700, 2_000


class RecordCache:
    """The latest record of each file, with the digest of its text, so that none can be stale.

    None stands for a file that a worker failed on.
    """

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, tuple[Hashable, Record | None, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def find(self, key: Hashable, digest: Hashable = None) -> Record | None:
        """Raises KeyError where it has none for this text."""
        with self._lock:
            kept_digest, record, _ = self._entries[key]
            if kept_digest != digest:
                raise KeyError(key)
            self._entries.move_to_end(key)
            return record

    def keep(self, key: Hashable, digest: Hashable, record: Record | None) -> None:
        size = _BYTES_PER_RECORD
        if record:
            size += _BYTES_PER_USE * sum(map(len, record.uses.values())) + _BYTES_PER_SCOPE * len(record.scopes)
        with self._lock:
            self._bytes += size - self._entries.pop(key, (None, None, 0))[2]
            self._entries[key] = (digest, record, size)
            while self._bytes > CACHE_BYTES and len(self._entries) > 1:
                self._bytes -= self._entries.popitem(last=False)[1][2]


def load(view: View, paths: Iterable[str]) -> dict[str, Record | None]:
    """The records of those files that exist and have navigation, lowered in parallel."""
    cache = view.kept(RecordCache)
    records: dict[str, Record | None] = {}
    waiting: list[tuple[str, Hashable]] = []
    jobs = []
    for path in paths:
        if not (rules := rules_for(path)):
            continue
        try:
            records[path] = cache.find(path, view.digest(path))
        except KeyError:
            if source := view.source(path):
                waiting.append((path, source.digest))
                jobs.append((rules, source.text.encode(), extension_of(path)))
    if jobs:
        for position, result in view.workers.map(_lower, jobs, view.cancellation, LOWERING_SECONDS):
            path, digest = waiting[position]
            records[path] = None if isinstance(result, Failure) else result
            cache.keep(path, digest, records[path])
    return records


def load_prelude(view: View, rules: Rules) -> Record:
    cache = view.kept(RecordCache)
    try:
        record = cache.find(rules)
    except KeyError:
        record = None
    if not record:
        job = (rules, rules.prelude.encode(), rules.prelude_extension)
        result = view.workers.call(_lower, job, view.cancellation, LOWERING_SECONDS)
        if isinstance(result, Failure):
            raise RuntimeError(f"the prelude of {type(rules).__name__} {result.reason}")
        record = result
        cache.keep(rules, None, record)
    return record


def _lower(rules: Rules, source: bytes, extension: str) -> Record:
    # Generated code chains thousands of operators, and both the walk and pickle recurse into them.
    sys.setrecursionlimit(MAX_NESTING)
    return rules.lower(as_one_program(source), extension)
