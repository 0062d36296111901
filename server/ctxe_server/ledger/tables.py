"""The ledger's tables, and the writes to them. It is user data: a change to them is a new entry in `MIGRATIONS`."""

import sqlite3
from typing import NamedTuple

APPLICATION_ID = int.from_bytes(b"ctxe")
# Every time zone's day starts on a quarter of an hour, so totals can be read by day wherever their reader is.
PERIOD_MS = 15 * 60 * 1000
SHELL_MEMORY_MS = 3600 * 1000

# Times are milliseconds since 1970, UTC. No table holds an argument or an answer: either may quote source.
FORMAT_1 = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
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
MIGRATIONS = [
    [
        f"ALTER TABLE {table} ADD COLUMN {column} INTEGER NOT NULL DEFAULT 0"
        for table in ("totals", "recent")
        for column in ("grep_calls", "grep_tokens", "grep_output_tokens")
    ],
]
"""The statements that lead from each format to the next."""
VERSION = 1 + len(MIGRATIONS)


class Counts(NamedTuple):
    """Of one call, or summed. Each is a column of both `totals` and `recent`."""

    calls: int = 0
    failures: int = 0
    repeats: int = 0
    output_tokens: int = 0
    naive_tokens: int = 0
    grep_calls: int = 0
    """The calls that are set against grep and short reads. The next two counts cover only them."""
    grep_tokens: int = 0
    grep_output_tokens: int = 0


class Entry(NamedTuple):
    """One call, or a charge that is no call."""

    at: int
    root: str
    tool: str
    counts: Counts

    def counting(self, **changed: int) -> "Entry":
        return self._replace(counts=self.counts._replace(**changed))


COUNTS = ", ".join(Counts._fields)
_VALUES = ", ".join(f":{name}" for name in Counts._fields)
_ADD_TO_TOTALS = f"""
INSERT INTO totals (period, root, tool, first_at, {COUNTS}) VALUES (:period, :root, :tool, :at, {_VALUES})
ON CONFLICT (period, root, tool) DO UPDATE SET
    first_at = min(first_at, :at), {", ".join(f"{name} = {name} + :{name}" for name in Counts._fields)}
"""
_ADD_TO_RECENT = f"INSERT INTO recent (root, number, tool, at, {COUNTS}) VALUES (:root, :number, :tool, :at, {_VALUES})"


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Runs in the caller's transaction, so a kill leaves one whole format or the other."""
    for number, statements in enumerate(MIGRATIONS[version - 1 :], version + 1):
        for statement in (*statements, f"PRAGMA user_version = {number}"):
            db.execute(statement)


def add(db: sqlite3.Connection, entry: Entry, max_rows: int) -> None:
    """Rows are trimmed by root, so that one repository's settings cannot drop another's."""
    [number] = db.execute("SELECT coalesce(max(number), 0) + 1 FROM recent WHERE root = ?", [entry.root]).fetchone()
    values = entry._asdict() | entry.counts._asdict() | {"period": entry.at - entry.at % PERIOD_MS, "number": number}
    db.execute(_ADD_TO_TOTALS, values)
    db.execute(_ADD_TO_RECENT, values)
    db.execute("DELETE FROM recent WHERE root = ? AND number <= ?", [entry.root, number - max_rows])


class ShellMemory:
    """What the shell saw in the hour before `now`. Each command is a new process, so the ledger remembers for it."""

    def __init__(self, db: sqlite3.Connection, now: int) -> None:
        self._db, self._now = db, now
        db.execute("DELETE FROM seen_in_shell WHERE abs(at - ?) >= ?", [now, SHELL_MEMORY_MS])

    def is_new(self, digest: bytes) -> bool:
        return self._db.execute("INSERT OR IGNORE INTO seen_in_shell VALUES (?, ?)", [digest, self._now]).rowcount > 0
