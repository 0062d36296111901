"""Inverted indexes of words, on FTS5."""

import json
import sqlite3
import zlib
from collections.abc import Iterable

from ctxe_index.base.words import Words

MAX_WORDS_A_QUERY = 200
MAX_PENDING = 1000
MIN_DEAD = 50
DEAD_SHARE = 0.1


class WordIndex:
    """Which documents hold a word. A contentless table deletes only when given the words again, so they are kept."""

    def __init__(self, connection: sqlite3.Connection, table: str) -> None:
        self._execute, self._many = connection.execute, connection.executemany
        self._pending: dict[int, Words | None] = {}
        self._table = table

    @staticmethod
    def schema(table: str) -> str:
        return f"""
            CREATE VIRTUAL TABLE {table} USING fts5(
                words, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_$'");
            CREATE TABLE {table}_packed(document INTEGER PRIMARY KEY, words BLOB NOT NULL);
        """

    def put(self, document: int, words: Words | None) -> None:
        """None removes the document. It is written at the next `flush`, at the latest."""
        self._pending[document] = words
        if len(self._pending) >= MAX_PENDING:
            self.flush()

    def flush(self) -> None:
        """FTS5 starts a segment at each document out of order, and at many statements on other tables."""
        table, pending = self._table, self._pending
        if not pending:
            return
        self._pending = {}
        query = f"SELECT * FROM {table}_packed WHERE document IN (SELECT value FROM json_each(?))"
        stored = dict(self._execute(query, (json.dumps(list(pending)),)))
        changed = [item for item in sorted(pending.items()) if (item[1] and item[1].packed) != stored.get(item[0])]
        old = [(document, zlib.decompress(stored[document])) for document, _ in changed if document in stored]
        new = [(document, words) for document, words in changed if words]
        self._many(f"DELETE FROM {table}_packed WHERE document = ?", [row[:1] for row in old])
        self._many(f"INSERT INTO {table}_packed VALUES (?, ?)", [(document, words.packed) for document, words in new])
        self._many(f"INSERT INTO {table}({table}, rowid, words) VALUES ('delete', ?, ?)", old)
        self._many(
            f"INSERT INTO {table}(rowid, words) VALUES (?, ?)", [(document, words.text) for document, words in new]
        )
        if old:
            self._compact(len(old))

    def _compact(self, replaced: int) -> None:
        """A deletion is only noted. The room comes back when the whole table is merged."""
        key = f"dead_{self._table}"
        [(dead,)] = self._execute("SELECT total(value) + ? FROM meta WHERE key = ?", (replaced, key))
        self._execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, dead))
        if dead >= MIN_DEAD:
            [(documents,)] = self._execute(f"SELECT count(*) FROM {self._table}_packed")
            if dead >= DEAD_SHARE * documents:
                self.merge()

    def merge(self) -> None:
        self._execute(f"INSERT INTO {self._table}({self._table}) VALUES ('optimize')")
        self._execute("DELETE FROM meta WHERE key = ?", (f"dead_{self._table}",))

    def holding_all(self, words: Iterable[bytes]) -> set[int]:
        return self._match(" AND ", list(words))

    def holding_any(self, words: Iterable[bytes]) -> set[int]:
        listed = list(words)
        starts = range(0, len(listed), MAX_WORDS_A_QUERY)
        return {found for at in starts for found in self._match(" OR ", listed[at : at + MAX_WORDS_A_QUERY])}

    def _match(self, operator: str, words: list[bytes]) -> set[int]:
        self.flush()
        query = operator.join(f'"{word.decode()}"' for word in words)
        rows = self._execute(f"SELECT rowid FROM {self._table}(?)", (query,)) if words else ()
        return {document for (document,) in rows}
