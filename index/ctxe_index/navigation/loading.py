"""Gets records from workers, and keeps the recent ones."""

from __future__ import annotations

import sys
import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from ctxe_index.languages import extension_of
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
    """By content, so that nothing in it can be stale. None stands for a file that a worker failed on."""

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, tuple[Record | None, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def __getitem__(self, key: Hashable) -> Record | None:
        with self._lock:
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def __setitem__(self, key: Hashable, record: Record | None) -> None:
        size = _BYTES_PER_RECORD
        if record:
            size += _BYTES_PER_USE * sum(map(len, record.uses.values())) + _BYTES_PER_SCOPE * len(record.scopes)
        with self._lock:
            self._bytes += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = (record, size)
            while self._bytes > CACHE_BYTES and len(self._entries) > 1:
                self._bytes -= self._entries.popitem(last=False)[1][1]


def load(view: View, paths: Iterable[str]) -> dict[str, Record | None]:
    """The records of those files that exist and have navigation, lowered in parallel."""
    cache = view.kept(RecordCache)
    records: dict[str, Record | None] = {}
    waiting: list[tuple[str, Hashable]] = []
    jobs = []
    for path in paths:
        if not (rules := rules_for(path)):
            continue
        extension = extension_of(path)
        try:
            records[path] = cache[view.digest(path), extension]
        except KeyError:
            if source := view.source(path):
                waiting.append((path, (source.digest, extension)))
                jobs.append((rules, source.text.encode(), extension))
    if jobs:
        for position, result in view.workers.map(_lower, jobs, view.cancellation, LOWERING_SECONDS):
            path, key = waiting[position]
            records[path] = cache[key] = None if isinstance(result, Failure) else result
    return records


def load_prelude(view: View, rules: Rules) -> Record:
    cache = view.kept(RecordCache)
    try:
        record = cache[rules]
    except KeyError:
        record = None
    if not record:
        job = (rules, rules.prelude.encode(), rules.prelude_extension)
        result = view.workers.call(_lower, job, view.cancellation, LOWERING_SECONDS)
        if isinstance(result, Failure):
            raise RuntimeError(f"the prelude of {type(rules).__name__} {result.reason}")
        record = cache[rules] = result
    return record


def _lower(rules: Rules, source: bytes, extension: str) -> Record:
    # Generated code chains thousands of operators, and both the walk and pickle recurse into them.
    sys.setrecursionlimit(MAX_NESTING)
    return rules.lower(source, extension)
