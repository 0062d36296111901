"""The index's file may be damaged, removed or unwritable at any time."""

import json
import os
import resource
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from ctxe_index.base.errors import InputError
from tests.support import Tools, ctxe, ctxe_in_sandbox, write_tree


@pytest.fixture(autouse=True)
def tree(root):
    write_tree(root, {f"m{number}.py": f"import m0\ndef name_{number}(): ...\n" for number in range(60)})


def cut_in_half(file):
    os.truncate(file, file.stat().st_size // 2)


def overwrite(file):
    file.write_bytes(b"garbage " * 2000)


def overwrite_all_but_the_head(file):
    data = file.read_bytes()
    file.write_bytes(data[:8192] + b"\xa5" * (len(data) - 8192))


@pytest.mark.parametrize(
    "damage", [cut_in_half, overwrite, overwrite_all_but_the_head, lambda f: f.write_bytes(b""), os.remove]
)
def test_damage_under_a_running_server_is_mended_and_reported(tools, home, damage):
    before = tools("project_symbols_find", name="name_")["hits"]
    tools("project_search", pattern="name_")  # It waits for the words, which are read in the background.
    for file in (home / "cache/index").iterdir():
        damage(file)

    assert tools("project_symbols_find", name="name_")["hits"] == before
    status = tools("project_index_status")
    assert status["cacheInvalidReason"].startswith("the index file was")
    assert status["cacheWriteError"] is None


def test_the_whole_cache_may_be_removed(tools, home):
    tools("project_search", pattern="name_")
    shutil.rmtree(home / "cache")
    assert tools("project_imports", file="m0.py")["total"] == 59


def test_a_shell_reports_the_damage_that_an_earlier_one_mended(root, home):
    ctxe("status", cwd=root)
    overwrite(*home.rglob("index/*.sqlite"))
    assert "m7.py:2" in ctxe("find", "name_7", cwd=root).stdout
    assert "Rebuilt: the index file was damaged" in ctxe("status", cwd=root).stdout


def test_an_unwritable_cache_gives_way_to_memory(root, home):
    (home / "blocked").write_text("")
    with closing(Tools(root, cacheDir=str(home / "blocked/cache"))) as tools:
        write_tree(root, {"new.py": "import m0\n"})
        result = tools("project_imports", file="m0.py", limit=1)
        assert (result["total"], "spillPath" in result) == (60, False)
        assert "set limit to 60" in result["text"]
        assert "held in memory" in tools("project_index_status")["cacheWriteError"]


@pytest.mark.parametrize("is_open", [False, True])
def test_a_read_only_cache_is_the_base_of_an_index_in_memory(root, home, is_open):
    ctxe("status", cwd=root)
    with closing(sqlite3.connect(next(home.rglob("index/*.sqlite")))) as server:
        if is_open:
            server.execute("SELECT * FROM meta").fetchall()
        write_tree(root, {"new.py": "def added(): ...\n"})
        assert ctxe_in_sandbox("find", "added", cwd=root, read_only=home) == "new.py:1 def added()\n"
        status = json.loads(ctxe_in_sandbox("status", "--json", cwd=root, read_only=home))
    assert "held in memory" in status["cacheWriteError"]
    assert [(heal["addedFiles"], heal["rescannedFiles"]) for heal in status["history"]] == [(1, 0), (60, 0)]


@pytest.mark.parametrize("room", [1000, 120_000])
def test_a_full_disk_gives_way_to_memory(root, room):
    write_tree(root, {"many.py": "".join(f"def filler_{number}(): ...\n" for number in range(5000))})
    done = ctxe("status", cwd=root, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "5060 symbols" in done.stdout
    assert "held in memory" in done.stdout


def stems_after(home, folder, *flags):
    ctxe("status", *flags, cwd=folder)
    return {file.stem for file in home.rglob("index/*.sqlite")}


def age(home, stem, days):
    for file in home.rglob(f"index/{stem}.*"):
        os.utime(file, (0, time.time() - days * 24 * 3600))


def test_other_settings_have_another_file_and_the_superseded_one_is_removed(root, home):
    [old] = stems_after(home, root)
    [recent] = stems_after(home, root, "--exclude", "m1.py") - {old}
    age(home, old, 2)

    stems = stems_after(home, root, "--exclude", "m2.py")
    assert (len(stems), old in stems, recent in stems) == (2, False, True)


def test_the_index_of_a_root_that_is_gone_or_long_unused_is_removed(root, home, tmp_path):
    [own] = stems_after(home, root)
    stems_after(home, gone := write_tree(tmp_path / "gone", {"a.py": ""}))
    shutil.rmtree(gone)
    [unused] = stems_after(home, write_tree(tmp_path / "unused", {"a.py": ""})) - {own}
    age(home, unused, 31)

    stems_after(home, root)
    assert {file.stem for file in home.rglob("index/*")} == {own}


def test_past_the_cap_the_least_recently_used_index_goes(root, home, tmp_path):
    [oldest] = stems_after(home, write_tree(tmp_path / "a", {"a.py": ""}))
    [newer] = stems_after(home, write_tree(tmp_path / "b", {"a.py": ""})) - {oldest}
    [own] = stems_after(home, root) - {oldest, newer}
    age(home, oldest, 3)
    total = sum(file.stat().st_size for file in home.rglob("index/*"))

    assert stems_after(home, root, "--max-cache-bytes", total - 1000) == {newer, own}
    assert stems_after(home, root, "--max-cache-bytes", 0) == {own}


def test_an_index_that_names_no_root_is_removed(root, home):
    write_tree(home, {"cache/index/earlier.sqlite": "rows of ignored files", "cache/index/earlier.lock": ""})
    assert "earlier" not in stems_after(home, root)


def test_an_sqlite_that_is_too_old_is_named_in_one_line(tools, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 31, 1))
    with pytest.raises(InputError, match=r"needs SQLite 3\.34 or later"):
        tools("project_files")
