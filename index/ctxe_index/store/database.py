"""The index's file: made, shared, replaced when damaged, and given up for memory when unwritable."""

import json
import os
import sqlite3
import threading
import zlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path

from ctxe_index.base.errors import Cancellation, InputError
from ctxe_index.store import eviction
from ctxe_index.store.lock import file_lock
from ctxe_index.store.read_only import copy_to_memory
from ctxe_index.store.schema import SCHEMA

OLDEST_SQLITE = (3, 34)
BUSY_SECONDS = 30
UNWRITABLE = (
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR),
    *(sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM, sqlite3.SQLITE_NOLFS),
)
StoreError = sqlite3.DatabaseError
# What reading overwritten pages may raise, besides SQLite's own errors.
STORE_ERRORS = (sqlite3.DatabaseError, zlib.error, json.JSONDecodeError)


class Database:
    """A connection lasts one call. None is then left on a file that was deleted, cut or replaced meanwhile."""

    def __init__(self, folder: str, stem: str, root: str) -> None:
        self.write_error: str | None = None
        self._file = Path(folder, f"{stem}.sqlite")
        self._lock_file = Path(folder, f"{stem}.lock")
        self._root = root
        self._identity: str | None = None
        self._memory: sqlite3.Connection | None = None
        self._memory_lock = threading.RLock()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """One snapshot, or one write that is committed at the end."""
        with self._connection() as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                self._identity = _identity_in(connection)
                yield connection
                connection.commit()
            finally:
                connection.rollback()

    def keep_weights(self, edges_version: str, weights: Mapping[str, float]) -> None:
        """They could be computed again, so they are not stored where that would mean waiting."""
        if self._memory is None:
            with suppress(sqlite3.DatabaseError), closing(_connect(self._file, busy_seconds=0)) as connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.execute("DELETE FROM ranks")
                stored = json.dumps(weights, separators=(",", ":"))
                connection.execute("INSERT INTO ranks VALUES (?, ?)", (edges_version, stored))
                connection.commit()

    def locked(self, cancellation: Cancellation, name: str = "lock") -> AbstractContextManager[None]:
        """Held for a whole refresh, which may commit several times. Other work has a lock of another name."""
        return nullcontext() if self._memory else file_lock(str(self._file.with_suffix(f".{name}")), cancellation)

    def mark_verified(self) -> None:
        """The lock file's time is that of the last check, so that a check writes nothing to the database."""
        with suppress(OSError):
            os.utime(self._lock_file)

    def trim_cache(self, max_bytes: int) -> None:
        eviction.trim(self._file, max_bytes)

    def prepare(self, cancellation: Cancellation) -> None:
        """Make the file, where there is none."""
        if self._memory is None and not os.path.exists(self._file):
            _check_sqlite()
            self._renew("the index file was deleted" if self._identity else None, cancellation)

    def recover(self, error: Exception, cancellation: Cancellation) -> None:
        """Make the next attempt possible, or raise the error again."""
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if self._memory or code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise error
        if code not in UNWRITABLE:
            self._renew(f"the index file was damaged ({error})", cancellation)
        elif os.path.exists(self._file):
            self._use_memory(error)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if self._memory:
            with self._memory_lock:
                yield self._memory
        else:
            with closing(_connect(self._file)) as connection:
                yield connection

    def _renew(self, reason: str | None, cancellation: Cancellation) -> None:
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.locked(cancellation):
                eviction.note_root(self._file, self._root)
                if _identity_of(self._file) not in (None, self._identity):
                    return  # Another process has just done it.
                draft = self._file.with_suffix(".draft")
                for leftover in (draft, self._file):
                    remove_database(leftover)
                with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
                    connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                    _initialise(connection, reason, copied=reason is None and self._copy_sibling(connection))
                    connection.execute("PRAGMA journal_mode = WAL")
                draft.replace(self._file)
            eviction.remove_superseded(self._file, self._root)
        except (OSError, sqlite3.DatabaseError) as error:
            self._use_memory(error)

    def _copy_sibling(self, connection: sqlite3.Connection) -> bool:
        """Start from an index of the same family. The refresh then parses only the files whose bytes differ."""
        for sibling in self._family():
            with suppress(sqlite3.DatabaseError), closing(_connect(sibling)) as source:
                source.execute("BEGIN")
                if _is_complete(source):
                    source.backup(connection)
                    return True
        return False

    def _family(self) -> list[Path]:
        """The latest first."""
        family = self._file.name.partition("-")[0]
        with suppress(OSError):
            return sorted(self._file.parent.glob(f"{family}-*.sqlite"), key=os.path.getmtime, reverse=True)
        return []

    def _use_memory(self, error: Exception) -> None:
        with self._memory_lock:
            if self._memory is None:
                memory = self._base_in_memory()
                cause = getattr(error, "strerror", None) or error
                self.write_error = f"{self._file.parent} cannot be written ({cause}); the index is held in memory"
                self._memory = memory

    def _base_in_memory(self) -> sqlite3.Connection:
        """A copy of this index, else of its family's latest, so that only what has changed is parsed."""
        for file in (self._file, *self._family()):
            if memory := copy_to_memory(file):
                with suppress(sqlite3.DatabaseError):
                    if _is_complete(memory):
                        if file != self._file:
                            _initialise(memory, None, copied=True)
                        return memory
                memory.close()
        memory = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        _initialise(memory, None, copied=False)
        return memory


def _check_sqlite() -> None:
    try:
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.executescript("CREATE VIRTUAL TABLE t USING fts5(c); SELECT * FROM json_each('[]')")
        is_enough = sqlite3.sqlite_version_info >= OLDEST_SQLITE
    except sqlite3.OperationalError:
        is_enough = False
    if not is_enough:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise InputError(f"needs SQLite {needed} or later with FTS5 and JSON; this Python has {sqlite3.sqlite_version}")


def _connect(file: Path, busy_seconds: float = BUSY_SECONDS) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True, timeout=busy_seconds, isolation_level=None)
    try:
        connection.execute("PRAGMA synchronous = NORMAL")
    except sqlite3.DatabaseError:
        connection.close()
        raise
    return connection


def _initialise(connection: sqlite3.Connection, invalid_reason: str | None, *, copied: bool) -> None:
    if copied:
        connection.executescript("DELETE FROM history; DELETE FROM inputs WHERE role NOT IN ('config', 'absent')")
    else:
        connection.executescript(f"PRAGMA auto_vacuum = FULL; BEGIN; {SCHEMA} COMMIT")
    meta = {"identity": os.urandom(8).hex(), "stage": "copied" if copied else "new", "invalid_reason": invalid_reason}
    connection.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", meta.items())


def _is_complete(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("SELECT value FROM meta WHERE key = 'stage'").fetchone() == ("complete",))


def _identity_in(connection: sqlite3.Connection) -> str:
    row = connection.execute("SELECT value FROM meta WHERE key = 'identity'").fetchone()
    if row is None:
        raise sqlite3.DatabaseError("it has no identity")
    return str(row[0])


def _identity_of(file: Path) -> str | None:
    with suppress(sqlite3.DatabaseError), closing(_connect(file)) as connection:
        return _identity_in(connection)
    return None


def remove_database(file: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{file}{suffix}").unlink(missing_ok=True)
