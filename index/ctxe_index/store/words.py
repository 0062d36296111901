"""Inverted indexes of words, on FTS5."""

import sqlite3
import zlib
from collections.abc import Iterable
from typing import NamedTuple

_WORD_BYTES = bytes(
    byte if byte > 127 else ord(chr(byte).lower()) if chr(byte).isalnum() or chr(byte) in "_$" else 32
    for byte in range(256)
)
MAX_WORDS_A_QUERY = 200


class Words(NamedTuple):
    text: bytes
    packed: bytes

    @classmethod
    def of(cls, words: Iterable[bytes]) -> "Words":
        text = b" ".join(sorted(words))
        return cls(text, zlib.compress(text, 1))


def split_words(source: bytes) -> list[bytes]:
    """The identifier-like runs, in lower case."""
    return source.translate(_WORD_BYTES).split()


def words_of(source: bytes) -> Words:
    return Words.of(set(split_words(source)))


class WordIndex:
    """Which documents hold a word. A contentless table deletes only when given the words again, so they are kept.

    Writing in rising order of document is several times faster than in any other.
    """

    def __init__(self, connection: sqlite3.Connection, table: str) -> None:
        self._execute = connection.execute
        self._table = table

    @staticmethod
    def schema(table: str) -> str:
        return f"""
            CREATE VIRTUAL TABLE {table} USING fts5(
                words, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_$'");
            CREATE TABLE {table}_packed(document INTEGER PRIMARY KEY, words BLOB NOT NULL);
        """

    def put(self, document: int, words: Words | None) -> None:
        table = self._table
        old = self._execute(f"SELECT words FROM {table}_packed WHERE document = ?", (document,)).fetchone()
        if old:
            if words and old[0] == words.packed:
                return
            delete = f"INSERT INTO {table}({table}, rowid, words) VALUES ('delete', ?, ?)"
            self._execute(delete, (document, zlib.decompress(old[0])))
            self._execute(f"DELETE FROM {table}_packed WHERE document = ?", (document,))
        if words:
            self._execute(f"INSERT INTO {table}(rowid, words) VALUES (?, ?)", (document, words.text))
            self._execute(f"INSERT INTO {table}_packed VALUES (?, ?)", (document, words.packed))

    def holding_all(self, words: Iterable[bytes]) -> set[int]:
        return self._match(" AND ", list(words))

    def holding_any(self, words: Iterable[bytes]) -> set[int]:
        listed = list(words)
        starts = range(0, len(listed), MAX_WORDS_A_QUERY)
        return {found for at in starts for found in self._match(" OR ", listed[at : at + MAX_WORDS_A_QUERY])}

    def _match(self, operator: str, words: list[bytes]) -> set[int]:
        query = operator.join(f'"{word.decode()}"' for word in words)
        rows = self._execute(f"SELECT rowid FROM {self._table}(?)", (query,)) if words else ()
        return {document for (document,) in rows}
