"""Lowered files, kept by content in one file that all projects share. Whatever goes wrong with it is only a miss."""

import os
import sqlite3
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ctxe_index.base.source import digest_of
from ctxe_index.store.database import UNWRITABLE, remove_database
from ctxe_index.store.eviction import RECORDS_STEM, UNUSED_SECONDS

SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS records(
        key BLOB NOT NULL UNIQUE, origin BLOB NOT NULL, used_at INTEGER NOT NULL, checksum INTEGER NOT NULL,
        data BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS records_by_use ON records(used_at);
    COMMIT;
"""
SHARE_OF_CACHE = 0.25
KEPT_BY_A_TRIM = 0.75
BUSY_SECONDS = 2
NOTE_USE_SECONDS = 3600
"""A read notes its time only this often, so that most reads write nothing."""
KEYS_A_QUERY = 500


class Entry(NamedTuple):
    key: bytes
    origin: str
    """The absolute path of the file that it was made from. Only a hash of it is stored."""
    data: bytes


class RecordStore:
    """It has a rollback journal and no write-ahead log, so it can also be read in a folder that cannot be written."""

    def __init__(self, folder: str, max_cache_bytes: int) -> None:
        self._file = Path(folder, f"{RECORDS_STEM}.db")
        self._max_bytes = int(max_cache_bytes * SHARE_OF_CACHE)

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        if not keys or not os.path.exists(self._file):
            return found
        now, to_note = int(time.time()), []
        with self._mending(), closing(self._connect()) as connection:
            for start in range(0, len(keys), KEYS_A_QUERY):
                some = keys[start : start + KEYS_A_QUERY]
                query = f"SELECT key, used_at, checksum, data FROM records WHERE key IN ({','.join('?' * len(some))})"
                for key, used_at, checksum, data in connection.execute(query, some):
                    if checksum == _checksum(key, data):
                        found[key] = data
                        to_note += [(now, key)] * (now - used_at > NOTE_USE_SECONDS)
            if to_note:
                with connection:
                    connection.executemany("UPDATE records SET used_at = ? WHERE key = ?", to_note)
        return found

    def put(self, entries: Sequence[Entry]) -> None:
        now = int(time.time())
        rows = [(key, _hashed(origin), now, _checksum(key, data), data) for key, origin, data in entries]
        if rows and self._max_bytes:
            with self._mending(), closing(self._connect()) as connection, connection:
                connection.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)", rows)
                connection.execute("DELETE FROM records WHERE used_at < ?", (now - UNUSED_SECONDS,))
                self._trim(connection)

    def purge(self, origins: Sequence[str]) -> None:
        """Erase what was made from any version of these files."""
        if origins and os.path.exists(self._file):
            hashed = set(map(_hashed, origins))
            with self._mending(), closing(self._connect()) as connection, connection:
                rows = connection.execute("SELECT rowid, origin FROM records").fetchall()
                connection.executemany("DELETE FROM records WHERE rowid = ?", [r[:1] for r in rows if r[1] in hashed])

    def _trim(self, connection: sqlite3.Connection) -> None:
        """The least recently used go. It frees more than it must, so that it is seldom needed."""
        [(size,)] = connection.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if size > self._max_bytes:
            rows = connection.execute("SELECT rowid, length(data) FROM records ORDER BY used_at, rowid").fetchall()
            excess = sum(length for _, length in rows) * (1 - KEPT_BY_A_TRIM * self._max_bytes / size)
            for rowid, length in rows:
                if excess > 0:
                    connection.execute("DELETE FROM records WHERE rowid = ?", (rowid,))
                    excess -= length

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._file, timeout=BUSY_SECONDS, isolation_level="IMMEDIATE")
        try:
            # A power cut may damage the file, which the checksums notice.
            connection.executescript("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON")
            if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                connection.executescript(SCHEMA)
        except sqlite3.DatabaseError:
            connection.close()
            raise
        return connection

    @contextmanager
    def _mending(self) -> Iterator[None]:
        """A damaged file is removed. Overwritten pages may also yield values of the wrong type."""
        try:
            yield
        except (sqlite3.DatabaseError, TypeError, UnicodeError) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code not in (*UNWRITABLE, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                with suppress(OSError):
                    remove_database(self._file)


def _checksum(key: bytes, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key))


def _hashed(origin: str) -> bytes:
    return digest_of(os.fsencode(origin))
