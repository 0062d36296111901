"""Which sources asked a question of the tree: an inverted index, on FTS5."""

import json
import sqlite3
from collections.abc import Iterable

SCHEMA = """
    CREATE VIRTUAL TABLE probes USING fts5(words, content='', detail=none, columnsize=0, tokenize=ascii);
    -- A contentless table deletes a document only when given its words again.
    CREATE TABLE probes_asked(document INTEGER PRIMARY KEY, words BLOB NOT NULL);
"""
MAX_PROBES_A_QUERY = 200
MAX_PENDING = 1000
MIN_DEAD = 50
DEAD_SHARE = 0.1


class Probes:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute, self._many = connection.execute, connection.executemany
        self._pending: dict[int, bytes] = {}

    def put(self, document: int, probes: Iterable[bytes]) -> None:
        """It is written at the next `flush`, at the latest."""
        self._pending[document] = b" ".join(sorted(probes))
        if len(self._pending) >= MAX_PENDING:
            self.flush()

    def flush(self) -> None:
        """FTS5 starts a segment at each document out of order, and at many statements on other tables."""
        pending, self._pending = self._pending, {}
        if not pending:
            return
        query = "SELECT * FROM probes_asked WHERE document IN (SELECT value FROM json_each(?))"
        stored = dict(self._execute(query, (json.dumps(list(pending)),)))
        changed = [
            (document, words) for document, words in sorted(pending.items()) if words != stored.get(document, b"")
        ]
        old = [(document, stored[document]) for document, _ in changed if document in stored]
        new = [(document, words) for document, words in changed if words]
        self._many("DELETE FROM probes_asked WHERE document = ?", [row[:1] for row in old])
        self._many("INSERT INTO probes_asked VALUES (?, ?)", new)
        self._many("INSERT INTO probes(probes, rowid, words) VALUES ('delete', ?, ?)", old)
        self._many("INSERT INTO probes(rowid, words) VALUES (?, ?)", new)
        if old:
            self._compact(len(old))

    def holding_any(self, probes: Iterable[bytes]) -> set[int]:
        self.flush()
        listed = [f'"{probe.decode()}"' for probe in probes]
        return {
            document
            for at in range(0, len(listed), MAX_PROBES_A_QUERY)
            for (document,) in self._execute(
                "SELECT rowid FROM probes(?)", (" OR ".join(listed[at : at + MAX_PROBES_A_QUERY]),)
            )
        }

    def _compact(self, replaced: int) -> None:
        """A deletion is only noted. The room comes back when the whole table is merged."""
        [(dead,)] = self._execute("SELECT total(value) + ? FROM meta WHERE key = 'dead_probes'", (replaced,))
        if dead >= MIN_DEAD and dead >= DEAD_SHARE * self._execute("SELECT count(*) FROM probes_asked").fetchone()[0]:
            self._execute("INSERT INTO probes(probes) VALUES ('optimize')")
            dead = 0
        self._execute("INSERT OR REPLACE INTO meta VALUES ('dead_probes', ?)", (dead,))
