import os
import sys
import threading
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.base.errors import Cancellation, Cancelled, InputError
from ctxe_index.readers import search
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.needle import Needle, fold
from ctxe_index.readers.search import Budget, find_literal, find_pattern
from tests.support import WORKERS

LETTERS = "aAiIİkK\u212aσΣςßẞяЯ中😀"
TEXTS = st.text(LETTERS, max_size=6).map(str.encode) | st.sampled_from([b"\xff", b"\xc4", b"\xb0"])
AMPLE = Budget(1 << 20, 10)


def naive_hits(data, literal):
    text = data.decode(errors="surrogateescape")
    starts = [index for index in range(len(text)) if fold(text[index:]).startswith(fold(literal))]
    return [len(text[:index].encode(errors="surrogateescape")) for index in starts]


@settings(max_examples=400)
@given(
    pieces=st.lists(TEXTS | st.none(), max_size=10),
    literal=st.text(LETTERS, min_size=1, max_size=3),
    chunk=st.integers(1, 12),
    budget=st.builds(Budget, st.integers(1, 40), st.sampled_from([0, 10])),
)
def test_following_a_search_finds_what_a_naive_one_does(tmp_path, pieces, literal, chunk, budget):
    data = b"".join(literal.swapcase().encode() if piece is None else piece for piece in pieces)
    (tmp_path / "file").write_bytes(data)
    hits, start = [], 0
    with FileBytes(str(tmp_path / "file")) as file, patch.object(search, "CHUNK_BYTES", chunk):
        while (found := find_literal(file, literal, start, budget, Cancellation())).status != "not_found":
            if found.hit:
                hits.append(found.hit.start)
                assert fold(literal) in fold(data[found.hit.start : found.hit.stop].decode())
            assert found.resume > start
            start = found.resume
    assert hits == naive_hits(data, literal)


def test_every_letter_is_found_by_its_lower_case():
    letters = [letter for letter in map(chr, range(sys.maxunicode)) if fold(letter) != letter]
    assert len(letters) > 1000
    for letter in letters:
        needle = Needle(fold(letter))
        assert needle.find_in(f"-{letter}-".encode()) == range(1, 1 + len(letter.encode())), letter
        assert needle.most_bytes >= len(letter.encode())


@pytest.fixture
def file(tmp_path):
    (tmp_path / "file").write_bytes(b"a" * 100_000 + b"!")
    with FileBytes(str(tmp_path / "file")) as file:
        yield file


def test_cancelling_stops_a_literal_search(file):
    cancellation = Cancellation()
    cancellation.set()
    with pytest.raises(Cancelled):
        find_literal(file, "b", 0, AMPLE, cancellation)


def test_cancelling_stops_a_regex_and_the_next_one_works(file):
    cancellation = Cancellation()
    threading.Timer(0.1, cancellation.set).start()
    with pytest.raises(Cancelled):
        find_pattern(file, "(a|aa)+$", 0, AMPLE, cancellation, WORKERS)
    assert find_pattern(file, "!", 0, AMPLE, Cancellation(), WORKERS).hit == range(100_000, 100_001)


def test_a_file_that_shrinks_before_the_worker_reads_it_is_refused(file):
    file.read(0, file.size)
    os.truncate(file.path, 10)
    with pytest.raises(InputError, match="changed"):
        find_pattern(file, "!", 0, AMPLE, Cancellation(), WORKERS)
