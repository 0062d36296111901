import sqlite3
import threading
from contextlib import closing

import pytest

from ctxe_index.base.errors import Cancellation
from ctxe_index.indexing import texts
from ctxe_index.indexing.barrier import FACTS, PLAIN
from ctxe_index.indexing.refresh import Refresh
from ctxe_index.text.patterns import pattern_of
from ctxe_index.text.terms import count_terms
from tests.support import indexed, open_index, write_tree


def test_words_and_fragments_rule_files_out(root):
    write_tree(root, {"a.py": "getUser()", "b.html": "“getuser” $scope", "c.txt": "forgetUsers", "getUser.txt": ""})
    with indexed(root) as view:
        assert view.words.holding("getUser") == {"a.py"}
        assert view.words.holding("getUser", any_case=True) == {"a.py", "b.html"}
        assert view.words.holding("$scope") == {"b.html"}
        assert view.words.matching(pattern_of([r"etUse\w"])) == {"a.py", "c.txt"}
        assert view.words.matching(pattern_of([r"\w+"])) == set(view.files())


def test_edits_leave_few_segments_and_no_dead_weight(root, home):
    write_tree(root, {f"{n}.txt": f"word_{n}" for n in range(30)})
    with open_index(root, home / "index", watch=True) as index:
        for version in range(60):
            write_tree(root, {f"{version % 30}.txt": f"version_{version}"})
            held = index.query(lambda view, word=f"version_{version}": view.words.holding(word), Cancellation())
            assert held == {f"{version % 30}.txt"}
    with closing(sqlite3.connect(*home.glob("index/*.sqlite"))) as database:
        assert database.execute("SELECT count(*) FROM segments").fetchone() == (1,)


def test_terms_in_other_scripts_are_counted_as_in_the_text(root):
    text = "# 计算订单的总价，订单 的 ｶﾅ Größe größe getЗаказ\n"
    write_tree(root, {"a.py": text, "b.py": text})
    expected = count_terms(text)
    with indexed(root) as view:
        found = view.words.term_counts([*expected, "单价", "算"])
    in_b = {term: count for term, places in found.items() for path, _, count in places if path == "b.py"}
    assert in_b.items() >= {(term, count) for term, count in expected.items() if not term.isascii()}
    assert (in_b["订单"], in_b["的"], found["单价"], found["算"]) == (2, 1, [], [])


@pytest.mark.parametrize("watch", [True, False])
def test_symbols_are_found_while_words_are_read_and_what_changes_meanwhile_counts(root, home, monkeypatch, watch):
    write_tree(root, {"a.py": "def first(): ...\n", "b.txt": "old", "secret.txt": "password", "z.txt": "z" * 200})
    was_read, may_go_on, read_all = threading.Event(), threading.Event(), texts._read_all

    def held_up(job, batches):
        results = list(read_all(job, batches))
        was_read.set()
        assert may_go_on.wait(60)
        return results

    monkeypatch.setattr(texts, "SMALL_BYTES", 10)
    monkeypatch.setattr(texts, "LARGE_BYTES", 10)
    monkeypatch.setattr(texts, "_read_all", held_up)
    with open_index(root, home / "index", watch=watch) as index:
        index.start_check(PLAIN)
        assert was_read.wait(60)
        write_tree(root, {"a.py": "def second(): ...\n", ".gitignore": "secret.txt\n"})
        assert index.start_check(FACTS).done.wait(60)
        write_tree(root, {"b.txt": "newer"})
        assert index.start_check(FACTS).done.wait(60)
        may_go_on.set()
        with index.view(Cancellation()) as view:
            assert [view.words.holding(word) for word in ("first", "second", "newer")] == [set(), {"a.py"}, {"b.txt"}]
    assert b"password" not in b"".join(file.read_bytes() for file in home.glob("index/*"))


def test_a_letter_that_matches_an_ascii_one_in_any_case_hides_no_file_and_adds_none(root):
    with indexed(write_tree(root, {"a.txt": "İSTANBUL claſs", "b.txt": "kırmızı"})) as view:
        assert view.words.matching(pattern_of(["istanbul.*class"], ignore_case=True)) == {"a.txt"}


def test_a_first_index_that_stopped_after_its_listing_still_gets_every_word(root, home, monkeypatch):
    def stop(*_):
        raise RuntimeError("stopped")

    write_tree(root, {"a.py": "zebra", "b.txt": "zebra"})
    with monkeypatch.context() as patched, open_index(root, home / "index") as index, pytest.raises(RuntimeError):
        patched.setattr(Refresh, "_parse", stop)
        index.query(lambda view: view.files(), Cancellation())
    with open_index(root, home / "index") as index:
        assert index.query(lambda view: view.words.holding("zebra"), Cancellation()) == {"a.py", "b.txt"}
