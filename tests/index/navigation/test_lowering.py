import pickle
import re
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.errors import Cancellation
from ctxe_index.navigation import loading
from ctxe_index.navigation.navigator import Navigator
from ctxe_index.navigation.record import HIDDEN
from ctxe_index.navigation.rules import rules_for
from tests.index.navigation.test_python import WAYS_TO_A_BOX
from tests.index.navigation.test_typescript import WAYS_IN_JAVASCRIPT, WAYS_IN_TYPESCRIPT
from tests.support import indexed, open_index, write_tree

SAMPLES = [
    (extension, re.findall(r"\w+|\s+|.", dedent(code).replace("$0", "")))
    for extension, ways in {".py": WAYS_TO_A_BOX, ".tsx": WAYS_IN_TYPESCRIPT, ".js": WAYS_IN_JAVASCRIPT}.items()
    for code in ways.values()
]


@settings(max_examples=500)
@given(st.sampled_from(SAMPLES), st.integers(0, 80), st.integers(0, 5), st.sampled_from(["", "(", "}", ".", "é", "\n"]))
def test_damaged_source_is_lowered_with_each_name_where_the_text_has_it(sample, at, removed, typed):
    extension, tokens = sample
    source = "".join([*tokens[:at], typed, *tokens[at + removed :]]).encode()
    record = pickle.loads(pickle.dumps(rules_for(f"a{extension}").lower(source, extension)))
    names = [use[1:3] for uses in record.uses.values() for use in uses]
    names += [(binding.name, binding.at) for binding in record.bindings() if not binding.flags & HIDDEN]
    assert [(name, at) for name, at in names if not source.startswith(name.encode(), at)] == []


def test_the_cache_drops_the_record_that_was_used_longest_ago(monkeypatch):
    record = rules_for("a.py").lower(b"f()\n" * 1000, ".py")
    monkeypatch.setattr(loading, "CACHE_BYTES", 1 << 20)
    cache = loading.RecordCache()
    cache.keep("old.py", b"1", record)
    cache.keep("unused.py", b"1", record)
    assert cache.find("old.py", b"1") is record
    cache.keep("new.py", b"1", record)
    assert cache.find("old.py", b"1") is cache.find("new.py", b"1") is record
    with pytest.raises(KeyError):
        cache.find("unused.py", b"1")


def test_an_edited_file_takes_the_place_of_its_own_record(monkeypatch):
    record = rules_for("a.py").lower(b"f()\n" * 1000, ".py")
    monkeypatch.setattr(loading, "CACHE_BYTES", 1 << 20)
    cache = loading.RecordCache()
    cache.keep("quiet.py", b"1", record)
    for digest in (b"1", b"2", b"3"):
        cache.keep("edited.py", digest, record)
    assert cache.find("quiet.py", b"1") is cache.find("edited.py", b"3") is record
    with pytest.raises(KeyError):
        cache.find("edited.py", b"2")


def test_a_file_that_cannot_be_lowered_is_named_as_unread(root):
    files = {"a.py": "def f(): ...\n", "deep.py": "from a import f\nf" + "\\\n.g" * 20_000 + "\n"}
    with indexed(write_tree(root, files)) as view:
        navigator = Navigator(view)
        navigator.references("a.py", 1, 4)
        assert navigator.shortfall.unread == {"deep.py"}


def test_an_edit_is_seen_by_the_next_view(root, tmp_path):
    with open_index(write_tree(root, {"a.py": "x = 1\nx\n"}), tmp_path / "cache") as index:
        for text, line in (("x = 1\n\nx\n", 1), ("\nx = 1\nx\n", 2)):
            write_tree(root, {"a.py": text.encode()})
            with index.view(Cancellation()) as view:
                assert [found.line for found in Navigator(view).definition("a.py", 3, 0)] == [line]
