"""Format 1 of the ledger, and the writes to it. It is user data: a change to `SCHEMA` needs a new version."""

import sqlite3
from typing import NamedTuple

VERSION = 1
APPLICATION_ID = int.from_bytes(b"ctxe")
# Every time zone's day starts on a quarter of an hour, so totals can be read by day wherever their reader is.
PERIOD_MS = 15 * 60 * 1000
SHELL_MEMORY_MS = 3600 * 1000

# Times are milliseconds since 1970, UTC. No table holds an argument or an answer: either may quote source.
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE totals (
    period INTEGER NOT NULL, root TEXT NOT NULL, tool TEXT NOT NULL, first_at INTEGER NOT NULL,
    calls INTEGER NOT NULL, failures INTEGER NOT NULL, repeats INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL, naive_tokens INTEGER NOT NULL,
    PRIMARY KEY (period, root, tool)
) WITHOUT ROWID;
CREATE TABLE recent (
    root TEXT NOT NULL, number INTEGER NOT NULL, tool TEXT NOT NULL, at INTEGER NOT NULL,
    calls INTEGER NOT NULL, failures INTEGER NOT NULL, repeats INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL, naive_tokens INTEGER NOT NULL,
    PRIMARY KEY (root, number)
) WITHOUT ROWID;
CREATE TABLE seen_in_shell (digest BLOB PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
"""


class Entry(NamedTuple):
    """One call, or a charge that is no call."""

    at: int
    root: str
    tool: str
    output_tokens: int
    naive_tokens: int = 0
    calls: int = 1
    failures: int = 0
    repeats: int = 0


def add(db: sqlite3.Connection, entry: Entry, max_rows: int) -> None:
    """Rows are trimmed by root, so that one repository's settings cannot drop another's."""
    [number] = db.execute("SELECT coalesce(max(number), 0) + 1 FROM recent WHERE root = ?", [entry.root]).fetchone()
    values = entry._asdict() | {"period": entry.at - entry.at % PERIOD_MS, "number": number}
    db.execute(
        """INSERT INTO totals
        VALUES (:period, :root, :tool, :at, :calls, :failures, :repeats, :output_tokens, :naive_tokens)
        ON CONFLICT (period, root, tool) DO UPDATE SET
            first_at = min(first_at, :at), calls = calls + :calls, failures = failures + :failures,
            repeats = repeats + :repeats, output_tokens = output_tokens + :output_tokens,
            naive_tokens = naive_tokens + :naive_tokens""",
        values,
    )
    db.execute(
        """INSERT INTO recent
        VALUES (:root, :number, :tool, :at, :calls, :failures, :repeats, :output_tokens, :naive_tokens)""",
        values,
    )
    db.execute("DELETE FROM recent WHERE root = ? AND number <= ?", [entry.root, number - max_rows])


class ShellMemory:
    """What the shell saw in the hour before `now`. Each command is a new process, so the ledger remembers for it."""

    def __init__(self, db: sqlite3.Connection, now: int) -> None:
        self._db, self._now = db, now
        db.execute("DELETE FROM seen_in_shell WHERE abs(at - ?) >= ?", [now, SHELL_MEMORY_MS])

    def is_new(self, digest: bytes) -> bool:
        return self._db.execute("INSERT OR IGNORE INTO seen_in_shell VALUES (?, ?)", [digest, self._now]).rowcount > 0
