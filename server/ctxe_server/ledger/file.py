"""The ledger's file: shared by processes, set aside when damaged, and left alone when a newer version wrote it."""

import errno
import os
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from ctxe_index.base.errors import Cancellation
from ctxe_index.base.stamps import stamp_of
from ctxe_index.store.lock import file_lock
from ctxe_index.store.read_only import copy_to_memory
from ctxe_server.ledger.tables import APPLICATION_ID, FORMAT_1, VERSION, migrate

T = TypeVar("T")

WAIT_SECONDS = 1.0
# SQLite's own wait backs off to 100 ms between tries, which starves one of many busy writers.
POLL_SECONDS = 0.001
JOURNALS = ("-wal", "-shm")
# Our statements are fixed, so a plain error means that a table or column is gone.
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Unusable(Exception):
    """The ledger cannot be used now. The message ends a sentence that begins with the file's name."""


class Damaged(Unusable):
    def __init__(self, cause: object) -> None:
        super().__init__(f"is damaged ({cause})")


class ReadOnly(Unusable):
    """This process may not write there, as in an agent's sandbox."""


class _Deadline(Cancellation):
    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._end = time.monotonic() + seconds

    def check(self) -> None:
        if time.monotonic() >= self._end:
            raise Unusable("is locked by another process")


class LedgerFile:
    """Belongs to one thread at a time. The connection is kept: closing the last one waits for the disk."""

    def __init__(self, folder: Path, on_set_aside: Callable[[Path], None]) -> None:
        self.path = folder / "ledger.sqlite"
        self._on_set_aside = on_set_aside
        self._db: sqlite3.Connection | None = None
        self._status: os.stat_result | None = None
        self._sound_stamp: str | None = None

    def write(self, action: Callable[[sqlite3.Connection], None], wait: float = WAIT_SECONDS) -> None:
        """One transaction. Once this returns, it outlives the process. Raises `Unusable`."""
        self._run("BEGIN IMMEDIATE", partial(_migrated, action), _Deadline(wait), repair=True)

    def read(self, action: Callable[[sqlite3.Connection], T], *, repair: bool) -> T:
        """One snapshot. No file is made for it: where there is none, it is of an empty ledger."""
        if not os.path.exists(self.path):
            return read_empty(action)
        try:
            return self._run("BEGIN", partial(_as_if_migrated, action), _Deadline(WAIT_SECONDS), repair=repair)
        except ReadOnly:
            if copy := copy_to_memory(self.path):
                with closing(copy), suppress(sqlite3.Error):
                    return _migrated(action, copy)
            raise

    def files_set_aside(self) -> list[Path]:
        return sorted(self.path.parent.glob("ledger-damaged-*.sqlite"))

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
        self._db = None

    def _run(self, begin: str, action: Callable[[sqlite3.Connection], T], deadline: _Deadline, *, repair: bool) -> T:
        try:
            try:
                return self._when_free(begin, action, deadline)
            except Damaged:
                if not repair:
                    raise
                self._set_aside(deadline)
            return self._when_free(begin, action, deadline)
        except (OSError, sqlite3.Error) as error:
            self.close()
            fault = ReadOnly if self._is_read_only(error) else Unusable
            raise fault(f"cannot be used ({getattr(error, 'strerror', None) or error})") from error

    def _is_read_only(self, error: OSError | sqlite3.Error) -> bool:
        if isinstance(error, OSError):
            return error.errno in (errno.EROFS, errno.EACCES, errno.EPERM)
        return _code(error) in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) and not self.path.is_dir()

    def _when_free(self, begin: str, action: Callable[[sqlite3.Connection], T], deadline: _Deadline) -> T:
        while True:
            try:
                db = self._connection(deadline)
                with db:
                    db.execute(begin)
                    return action(db)
            except sqlite3.Error as error:
                # An older SQLite takes a sound ledger with STRICT tables for a damaged one.
                if '"STRICT"' in str(error):
                    raise Unusable(f"needs SQLite 3.37 or later; this Python has {sqlite3.sqlite_version}") from error
                if _code(error) in DAMAGE:
                    raise Damaged(error) from error
                if _code(error) != sqlite3.SQLITE_BUSY:
                    raise
            deadline.check()
            time.sleep(POLL_SECONDS)

    def _connection(self, deadline: _Deadline) -> sqlite3.Connection:
        """Commits go to the log, so the file itself changes only at a checkpoint, or by another hand."""
        if not self._holds_data():
            self._create(deadline)
        known, self._status = self._status, os.stat(self.path)
        if known is None or not os.path.samestat(known, self._status):
            self.close()
        if self._db is None or self._sound_stamp != stamp_of(self._status):
            self._check_header()
            self._sound_stamp = stamp_of(self._status)
        if self._db is None:
            db = _connect(self.path, "mode=rw")
            try:
                db.execute("PRAGMA synchronous = NORMAL")
            except sqlite3.Error:
                db.close()
                raise
            self._db = db
        return self._db

    def _check_header(self) -> None:
        """Look at the file without its log, which would hide the damage, and later be copied over it."""
        try:
            with closing(_connect(self.path, "immutable=1")) as db:
                _format_of(db)
        except sqlite3.Error as error:
            # A sound file looks cut short while another process's checkpoint extends it.
            if _code(error) != sqlite3.SQLITE_CORRUPT:
                raise

    def _holds_data(self) -> bool:
        return os.path.exists(self.path) and os.path.getsize(self.path) > 0

    def _create(self, deadline: _Deadline) -> None:
        self.close()
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._locked(deadline):
            if self._holds_data():
                return
            draft = self.path.with_suffix(".draft")
            for leftover in (draft, *(Path(f"{file}{suffix}") for file in (draft, self.path) for suffix in JOURNALS)):
                leftover.unlink(missing_ok=True)
            with closing(sqlite3.connect(draft, isolation_level=None)) as db:
                db.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {FORMAT_1}")
                migrate(db, 1)
                db.executescript("PRAGMA journal_mode = WAL")
            draft.replace(self.path)

    def _set_aside(self, deadline: _Deadline) -> None:
        # Closing copies the log into a file that has not moved. But Windows moves no file that is open.
        if sys.platform == "win32":
            self.close()
        with self._locked(deadline):
            # Another process may have done it meanwhile, and begun a sound one.
            if self._status and os.path.exists(self.path) and os.path.samestat(self._status, os.stat(self.path)):
                name = f"ledger-damaged-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}.sqlite"
                aside = self.path.rename(self.path.with_name(name))
                for suffix in JOURNALS:
                    if os.path.exists(f"{self.path}{suffix}"):
                        os.rename(f"{self.path}{suffix}", f"{aside}{suffix}")
                self._on_set_aside(aside)
        self.close()

    def _locked(self, deadline: _Deadline) -> AbstractContextManager[None]:
        return file_lock(str(self.path.with_suffix(".lock")), deadline)


def read_empty(action: Callable[[sqlite3.Connection], T]) -> T:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(FORMAT_1)
        return _migrated(action, db)


def _migrated(action: Callable[[sqlite3.Connection], T], db: sqlite3.Connection) -> T:
    migrate(db, _format_of(db))
    return action(db)


def _as_if_migrated(action: Callable[[sqlite3.Connection], T], db: sqlite3.Connection) -> T:
    """Reading changes nothing, so an older format is read through a copy."""
    if _format_of(db) == VERSION:
        return action(db)
    with closing(sqlite3.connect(":memory:")) as copy:
        db.backup(copy)
        return _migrated(action, copy)


def _connect(file: Path, mode: str) -> sqlite3.Connection:
    uri = f"{file.absolute().as_uri()}?{mode}"
    return sqlite3.connect(uri, uri=True, timeout=0, isolation_level=None, check_same_thread=False)


def _format_of(db: sqlite3.Connection) -> int:
    [version] = db.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise Unusable(f"has format {version}, from a newer version of ctxe, and is left untouched; upgrade ctxe")
    if version < 1 or db.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise Damaged("it is not a ledger")
    return int(version)


def _code(error: sqlite3.Error) -> int:
    """The module's own errors, such as for text that is not UTF-8, carry no code."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
