"""Reads a database in a folder that cannot be written, as in an agent's sandbox."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from ctxe_index.base.stamps import stamp_at

ATTEMPTS = 3


def copy_to_memory(file: Path) -> sqlite3.Connection | None:
    """One consistent state of a database in WAL mode, or None where it cannot be read.

    SQLite reads such a file only through its log, and cannot make one here. But where there is no log, the file
    holds every commit, and is read as it stands.
    """
    for _ in range(ATTEMPTS):
        stamp, has_log = stamp_at(str(file)), os.path.exists(f"{file}-wal")
        uri = f"{file.absolute().as_uri()}?mode=ro" + ("" if has_log else "&immutable=1")
        memory = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as source:
            # A backup would wait for ever on a lock, so the read that holds its snapshot comes first.
            source.execute("BEGIN")
            source.execute("PRAGMA schema_version")
            source.backup(memory)
            if has_log or stamp_at(str(file)) == stamp:
                return memory
        memory.close()
    return None
