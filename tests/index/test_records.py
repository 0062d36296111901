"""Lowered files are kept on disk by content."""

import os
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from ctxe_index.base.errors import Cancellation
from ctxe_index.indexing import records
from ctxe_index.indexing.buffers import Buffers
from ctxe_index.store.records import Entry, RecordStore
from tests.index.test_cache import cut_in_half, overwrite, overwrite_all_but_the_head
from tests.support import WORKERS, open_index, write_tree

FILES = {"a.py": "alpha()\n", "b.ts": "beta()\n"}


@pytest.fixture
def cache(tmp_path):
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache"


@pytest.fixture
def lowered(monkeypatch):
    """The texts that are sent to workers to be lowered."""
    sent, send = [], WORKERS.map

    def spy(function, jobs, *rest):
        sent.extend(job[1].decode() for job in jobs if function is records._lower)
        return send(function, jobs, *rest)

    monkeypatch.setattr(WORKERS, "map", spy)
    return sent


def uses(root, cache, paths=FILES, **options):
    """As a new process finds them."""
    with open_index(root, cache, **options) as index:
        found = index.query(lambda view: view.records(paths), Cancellation())
    return {path: list(record.uses) for path, record in found.items()}


def test_the_same_text_is_lowered_once_for_all_projects(root, cache, tmp_path, lowered):
    assert uses(write_tree(root, FILES), cache) == {"a.py": ["alpha"], "b.ts": ["beta"]}
    other = write_tree(tmp_path / "other", {"moved.py": "alpha()\n", "a.ts": "alpha()\n", "b.ts": "gamma()\n"})
    assert uses(other, cache, ["moved.py", "a.ts", "b.ts"])["b.ts"] == ["gamma"]
    assert lowered == ["alpha()\n", "beta()\n", "alpha()\n", "gamma()\n"]


def test_other_code_lowers_it_again(root, cache, lowered, monkeypatch):
    uses(write_tree(root, FILES), cache)
    monkeypatch.setattr(records, "lowering_version", lambda: b"another")
    uses(root, cache)
    assert len(lowered) == 4


@pytest.mark.parametrize("damage", [cut_in_half, overwrite, overwrite_all_but_the_head, os.remove])
def test_damage_is_a_miss_and_is_mended(root, cache, lowered, damage):
    before = uses(write_tree(root, FILES), cache)
    damage(cache / "records.db")
    assert uses(root, cache) == uses(root, cache) == before
    assert len(lowered) == 4


def test_a_changed_bit_is_a_miss_or_harmless(cache):
    entries = {bytes([number]) * 12: random.Random(number).randbytes(300) for number in range(40)}
    store, file = RecordStore(str(cache), 1 << 30), cache / "records.db"
    store.put([Entry(key, "", data) for key, data in entries.items()])
    sound = file.read_bytes()
    for at in range(0, len(sound), 61):
        file.write_bytes(sound[:at] + bytes([sound[at] ^ 4]) + sound[at + 1 :])
        assert store.get(list(entries)).items() <= entries.items()
        store.put([Entry(b"new", "", b"data")])


def test_a_folder_that_cannot_be_written_costs_only_time(root, cache):
    (cache / "blocked").write_text("")
    assert uses(write_tree(root, FILES), cache / "blocked/index") == {"a.py": ["alpha"], "b.ts": ["beta"]}


def test_a_store_that_another_process_holds_is_left_alone(cache, monkeypatch):
    monkeypatch.setattr("ctxe_index.store.records.BUSY_SECONDS", 0)
    store = RecordStore(str(cache), 1 << 30)
    store.put([Entry(b"key", "", b"data")])
    with closing(sqlite3.connect(cache / "records.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert store.get([b"key"]) == {}
    assert store.get([b"key"]) == {b"key": b"data"}


def test_writers_at_once_lose_nothing(cache):
    keys, store = [b"%d" % number for number in range(40)], RecordStore(str(cache), 1 << 30)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda key: store.put([Entry(key, "", key)]), keys))
    assert store.get(keys) == dict(zip(keys, keys, strict=True))


def test_past_its_share_of_the_cache_the_least_recently_used_go(cache, monkeypatch):
    store, clock = RecordStore(str(cache), 4 * 200_000), iter(range(int(time.time()), 1 << 40, 4000))
    monkeypatch.setattr("time.time", lambda: next(clock))
    for number in range(40):
        store.put([Entry(b"%d" % number, "", bytes(10_000))])
        assert store.get([b"0"])
        assert (cache / "records.db").stat().st_size <= 200_000
    assert set(store.get([b"0", b"1", b"39"])) == {b"0", b"39"}


def stored(cache):
    with closing(sqlite3.connect(cache / "records.db")) as connection:
        return connection.execute("SELECT count(*) FROM records").fetchone()[0]


def test_no_version_of_a_file_that_is_ignored_later_is_kept(root, cache):
    uses(write_tree(root, FILES), cache)
    uses(write_tree(root, {"a.py": "secret()\n"}), cache)
    assert stored(cache) == 3
    uses(write_tree(root, {".gitignore": "a.py\n"}), cache, [])
    assert stored(cache) == 1


def test_unsaved_text_never_reaches_the_disk(root, cache):
    buffers = Buffers()
    buffers.change(str(write_tree(root, FILES) / "a.py"), "draft()\n")
    assert uses(root, cache, buffers=buffers)["a.py"] == ["draft"]
    assert stored(cache) == 1
