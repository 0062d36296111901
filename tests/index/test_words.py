import sqlite3
from contextlib import closing

from ctxe_index.base.words import words_of
from ctxe_index.store.schema import SCHEMA
from ctxe_index.store.words import WordIndex


def test_rewritten_documents_are_found_by_their_latest_words_and_take_no_more_room():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(SCHEMA)
        index, sizes = WordIndex(connection, "mentions"), []
        for version in range(10):
            for document in range(1, 101):
                index.put(document, words_of(b"Shared v%d_%d" % (version, document)))
                index.flush()
            connection.commit()
            sizes.append(connection.execute("SELECT sum(length(block)) FROM mentions_data").fetchone()[0])

        assert index.holding_all([b"shared", b"v9_7"]) == {7}
        assert index.holding_any([b"v8_7", b"v9_8"]) == {8}
        assert sizes[-1] < 1.2 * sizes[0]
