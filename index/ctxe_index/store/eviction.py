"""Keeps the cache folder within its bound. An index is the files that share one stem."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ctxe_index.base.errors import Cancellation, Cancelled
from ctxe_index.store.lock import file_lock

DAY_SECONDS = 24 * 3600
UNUSED_SECONDS = 30 * DAY_SECONDS
RECORDS_STEM = "records"
"""The store of lowered files belongs to no root. It is otherwise evicted as an index is."""


class _Entry(NamedTuple):
    used_at: float
    stem: str
    size: int
    files: list[str]
    root: str | None


def note_root(index_file: Path, root: str) -> None:
    """In a file of its own, so that no other index need be opened to trim the cache."""
    index_file.with_suffix(".root").write_bytes(os.fsencode(root))


def trim(own: Path, max_bytes: int) -> None:
    """Remove the indexes whose root is gone, those long unused, and then the least recently used."""
    total, now = 0, time.time()
    for entry in sorted(_entries(own.parent), key=lambda entry: (entry.stem != own.stem, -entry.used_at)):
        is_dead = entry.used_at < now - UNUSED_SECONDS or (entry.root and not os.path.isdir(entry.root))
        if entry.stem != own.stem and (is_dead or total + entry.size > max_bytes):
            _remove(own.parent, entry)
        else:
            total += entry.size


def remove_superseded(own: Path, root: str) -> None:
    """For when an index is made. One that is in use is checked at least daily, by its server's timer."""
    for entry in _entries(own.parent):
        is_superseded = entry.root == root and entry.used_at < time.time() - DAY_SECONDS
        if entry.stem not in (own.stem, RECORDS_STEM) and (is_superseded or entry.root is None):
            _remove(own.parent, entry)


def _entries(folder: Path) -> Iterator[_Entry]:
    by_stem: dict[str, list[str]] = {}
    with suppress(OSError):
        for name in os.listdir(folder):
            by_stem.setdefault(name.partition(".")[0], []).append(os.path.join(folder, name))
    for stem, files in by_stem.items():
        with suppress(OSError):  # Another process is removing it.
            noted = folder / f"{stem}.root"
            root = os.fsdecode(noted.read_bytes()) if str(noted) in files else None
            statuses = list(map(os.stat, files))
            used_at = max(status.st_mtime for status in statuses)
            yield _Entry(used_at, stem, sum(status.st_size for status in statuses), files, root)


def _remove(folder: Path, entry: _Entry) -> None:
    """Unless it is being written."""
    at_once = Cancellation()
    at_once.set()
    lock = str(folder / f"{entry.stem}.lock")
    with suppress(OSError, Cancelled, sqlite3.DatabaseError):
        with file_lock(lock, at_once):
            for file in set(entry.files) - {lock}:
                Path(file).unlink(missing_ok=True)
        os.remove(lock)
