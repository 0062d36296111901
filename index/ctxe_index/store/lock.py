"""A lock between processes that dies with its holder."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ctxe_index.base.errors import Cancellation

POLL_SECONDS = 0.02


@contextmanager
def file_lock(file: str, cancellation: Cancellation) -> Iterator[None]:
    """An open transaction on an empty database: SQLite locks on every system, and is already imported."""
    with closing(sqlite3.connect(file, timeout=POLL_SECONDS, isolation_level=None)) as connection:
        while True:
            try:
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("BEGIN IMMEDIATE")
                break
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                    os.truncate(file, 0)
                elif error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
            cancellation.check()
        yield
