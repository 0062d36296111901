"""The stored index of words: a row for each listed file, and the segments that hold their words."""

from __future__ import annotations

import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ctxe_index.model.rows import TextRow

if TYPE_CHECKING:
    from ctxe_index.text.segments import Packed, Part

SCHEMA = """
    CREATE TABLE texts(
        path TEXT PRIMARY KEY, state TEXT NOT NULL, stamp TEXT, digest BLOB, role TEXT, size INTEGER,
        segment INTEGER, slot INTEGER, body INTEGER, names INTEGER, path_words INTEGER, lossy INTEGER) WITHOUT ROWID;
    CREATE INDEX waiting_texts ON texts(state) WHERE state = 'waiting' OR stamp LIKE '%?';

    -- `size` is that of the files that it was made from. Each blob ends with its checksum.
    CREATE TABLE segments(id INTEGER PRIMARY KEY, size INTEGER NOT NULL);
    CREATE TABLE segment_words(id INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE segment_parts(id INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE segment_runs(id INTEGER PRIMARY KEY, data BLOB NOT NULL);
"""
_WAITING = "state = 'waiting' OR stamp LIKE '%?'"
_AMONG = "path IN (SELECT value FROM json_each(?))"


class Texts:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute, self._many = connection.execute, connection.executemany

    def rows(self) -> list[TextRow]:
        return list(map(TextRow._make, self._execute("SELECT * FROM texts")))

    def waiting(self) -> list[TextRow]:
        """The files that are new or may have changed, and those that were read in the tick of their last write."""
        return list(map(TextRow._make, self._execute(f"SELECT * FROM texts WHERE {_WAITING}")))

    def has_waiting(self) -> bool:
        return self._execute(f"SELECT 1 FROM texts WHERE {_WAITING} LIMIT 1").fetchone() is not None

    def are_waiting(self, paths: Sequence[str]) -> bool:
        [(count,)] = self._execute(f"SELECT count(*) FROM texts WHERE ({_WAITING}) AND {_AMONG}", _list(paths))
        return bool(count == len(paths))

    def stamps(self, paths: Iterable[str] | None = None) -> list[tuple[str, str]]:
        query = "SELECT path, stamp FROM texts WHERE state != 'waiting'"
        rows = self._execute(query) if paths is None else self._execute(f"{query} AND {_AMONG}", _list(paths))
        return rows.fetchall()

    def segment(self, segment: int, part: Part) -> bytes:
        query = f"SELECT data FROM segment_{part} WHERE id = ?"
        [stored] = self._execute(query, (segment,)).fetchone() or [b""]
        data: bytes = stored[:-4]
        if _checksum(data) != stored[-4:]:
            raise sqlite3.DatabaseError("its index of words does not match its checksum")
        return data


class TextWriter(Texts):
    def add(self, paths: Iterable[str]) -> None:
        self._many("INSERT OR REPLACE INTO texts(path, state) VALUES (?, 'waiting')", [(path,) for path in paths])

    def suspect(self, paths: Iterable[str]) -> None:
        self._execute(f"UPDATE texts SET state = 'waiting' WHERE {_AMONG}", _list(paths))

    def confirm(self, path: str, stamp: str) -> None:
        self._execute("UPDATE texts SET state = 'indexed', stamp = ? WHERE path = ?", (stamp, path))
        self._changed()

    def drop(self, paths: Sequence[str], *, purge: bool) -> None:
        """With `purge`, their words go at once. Otherwise they stay until their segment is merged."""
        if purge:
            # Words of a file's earlier versions may lie in any segment that is partly dead.
            self._execute(f"UPDATE texts SET state = 'waiting' WHERE {_AMONG}", _list(paths))
            for segment in [segment for segment, size, live in self.segment_sizes() if live < size]:
                self.release(segment)
        if self._execute(f"DELETE FROM texts WHERE {_AMONG}", _list(paths)).rowcount:
            self._changed()

    def segment_sizes(self) -> list[tuple[int, int, int]]:
        """Each segment, the size of its files, and that of those that still count. The smallest first."""
        query = "SELECT segment, sum(size + 1) FROM texts WHERE state = 'indexed' GROUP BY segment"
        live = dict(self._execute(query))
        sizes = [(segment, size, live.get(segment, 0)) for segment, size in self._execute("SELECT * FROM segments")]
        return sorted(sizes, key=lambda row: row[2])

    def release(self, segment: int) -> list[TextRow]:
        """Delete a segment. Returns the files that it held, which now wait."""
        held = self._execute("SELECT * FROM texts WHERE segment = ? AND state = 'indexed'", (segment,)).fetchall()
        self._execute("UPDATE texts SET state = 'waiting', segment = NULL WHERE segment = ?", (segment,))
        for table in ("segments", "segment_words", "segment_parts", "segment_runs"):
            self._execute(f"DELETE FROM {table} WHERE id = ?", (segment,))
        return list(map(TextRow._make, held))

    def put_segment(self, rows: Sequence[TextRow], packed: Packed | None) -> None:
        # A random id, since a process keeps a segment by its id, also past a rollback or a new index.
        segment, indexed = int.from_bytes(os.urandom(7)), [row for row in rows if row.state == "indexed"]
        if packed and indexed:
            self._execute("INSERT INTO segments VALUES (?, ?)", (segment, sum(row.size + 1 for row in indexed)))
            for part, data in packed._asdict().items():
                self._execute(f"INSERT INTO segment_{part} VALUES (?, ?)", (segment, data + _checksum(data)))
        placed = [row._replace(segment=segment if row.state == "indexed" else None) for row in rows]
        self._many("INSERT OR REPLACE INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", placed)
        self._changed()

    def _changed(self) -> None:
        self._execute("INSERT OR REPLACE INTO meta VALUES ('texts_version', ?)", (os.urandom(8).hex(),))


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _list(values: Iterable[object]) -> tuple[str]:
    return (json.dumps(list(values)),)
