import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxe_index.base.errors import InputError
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.windows import read_window

PIECES = st.text("a\né中😀", max_size=4).map(str.encode) | st.binary(max_size=3) | st.just(b"\x80\x80\x80\x80")


@given(data=st.lists(PIECES).map(b"".join), length=st.integers(1, 9))
def test_windows_tile_any_file(tmp_path, data, length):
    (tmp_path / "file").write_bytes(data)
    position, whole = 0, ""
    with FileBytes(str(tmp_path / "file")) as file:
        while position < len(data):
            window = read_window(file, position, position + length)
            assert position == window.start < window.end <= position + length + 3
            text = data[window.start : window.end].decode(errors="surrogateescape")
            assert (window.invalid_at is None) == (text == window.text)
            position, whole = window.end, whole + text
    assert whole == data.decode(errors="surrogateescape")


@given(spans=st.lists(st.tuples(st.integers(0, 50_000), st.integers(0, 40_000)), max_size=8))
def test_reads_in_any_order_give_the_bytes_on_disk(tmp_path, spans):
    data = bytes(range(251)) * 190
    (tmp_path / "file").write_bytes(data)
    with FileBytes(str(tmp_path / "file")) as file:
        for start, length in spans:
            assert file.read(start, start + length) == data[start : start + length]


def test_a_file_that_shrinks_is_refused(tmp_path):
    (tmp_path / "log").write_bytes(b"x" * 100_000)
    with FileBytes(str(tmp_path / "log")) as file:
        os.truncate(tmp_path / "log", 10)
        with pytest.raises(InputError, match="changed while it was being read"):
            read_window(file, 50_000, 50_010)


def test_a_file_that_grows_keeps_its_first_size(tmp_path):
    (tmp_path / "log").write_bytes(b"one")
    with FileBytes(str(tmp_path / "log")) as file:
        (tmp_path / "log").write_bytes(b"one two")
        assert read_window(file, 0, 99).text == "one"


def test_a_write_during_a_guarded_read_is_noticed(tmp_path):
    (tmp_path / "file").write_bytes(b"one")
    with FileBytes(str(tmp_path / "file")) as file, pytest.raises(InputError, match="changed"), file.unchanged():
        (tmp_path / "file").write_bytes(b"two")
