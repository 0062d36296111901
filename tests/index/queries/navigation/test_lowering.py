import ast
import gc
import pickle
import re
import weakref
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.base.errors import Cancellation
from ctxe_index.conventions import rules_of
from ctxe_index.indexing import records
from ctxe_index.model.languages import BY_EXTENSION, language_of
from ctxe_index.model.record import Flag
from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import project
from tests.index.queries.navigation.test_python import WAYS_TO_A_BOX
from tests.index.queries.navigation.test_typescript import WAYS_IN_JAVASCRIPT, WAYS_IN_TYPESCRIPT
from tests.support import indexed, open_index, write_tree


def _samples():
    """By extension: the tokens of each file in the fixtures of all languages."""
    ways = {".py": WAYS_TO_A_BOX, ".tsx": WAYS_IN_TYPESCRIPT, ".js": WAYS_IN_JAVASCRIPT}
    texts = [(extension, code) for extension, codes in ways.items() for code in codes.values()]
    for module in sorted([*TESTS.glob("languages/*/test_*.py"), *TESTS.glob("conventions/test_*.py")]):
        for node in ast.walk(ast.parse(module.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                texts += FILE_OF_A_FIXTURE.findall(dedent(node.value))
    samples = {}
    for extension, text in texts:
        if rules_of(language_of(f"a{extension}")):
            code = re.sub(r"(?m)^[ #/^~]*[\^~]\n", "", dedent(text).replace("$0", ""))
            samples.setdefault(extension, []).append(re.findall(r"\w+|\s+|.", code))
    return samples


TESTS = Path(__file__).parents[2]
FILE_OF_A_FIXTURE = re.compile(r"(?ms)^(?:#|//)- \S*(\.\w+)\n(.+?)(?=^(?:#|//)- |\Z)")
SAMPLES = _samples()
SPELLINGS = {"Companion": "companion", "[]": "["}
TYPED = ["", "(", ")", "{", "}", "[", "<", ".", ",", ":", "=", '"', "é", "\n"]


def test_every_language_with_navigation_has_samples():
    sampled = {language_of(f"a{extension}").module for extension in SAMPLES}
    assert sampled == {language.module for language in BY_EXTENSION.values() if rules_of(language)}


@pytest.mark.parametrize("extension", sorted(SAMPLES))
@settings(max_examples=100)
@given(data=st.data())
def test_damaged_source_is_lowered_with_each_name_where_the_text_has_it(extension, data):
    tokens = data.draw(st.sampled_from(SAMPLES[extension]))
    at, removed = data.draw(st.integers(0, len(tokens))), data.draw(st.integers(0, 5))
    source = "".join([*tokens[:at], data.draw(st.sampled_from(TYPED)), *tokens[at + removed :]]).encode()
    record = pickle.loads(pickle.dumps(rules_of(language_of(f"a{extension}")).lower(source, extension)))
    names = [(use.name, use.at) for uses in record.uses.values() for use in uses]
    names += [(binding.name, binding.at) for binding in record.bindings() if Flag.HIDDEN not in binding.flags]
    assert [(name, at) for name, at in names if not source.startswith(SPELLINGS.get(name, name).encode(), at)] == []


def test_records_are_kept_until_their_file_changes_or_others_need_the_room(root, monkeypatch):
    monkeypatch.setattr(records, "CACHE_BYTES", 1 << 20)
    write_tree(root, dict.fromkeys(["old.py", "unused.py", "new.py"], "f()\n" * 1000))
    with open_index(root, root.parent / "cache") as index:

        def record(path):
            return index.query(lambda view: view.records([path])[path], Cancellation())

        old, unused = record("old.py"), record("unused.py")
        assert record("old.py") is old
        record("new.py")
        write_tree(root, {"new.py": "g()\n" * 1000})
        assert list(record("new.py").uses) == ["g"]
        assert record("old.py") is old
        assert record("unused.py") is not unused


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


@pytest.mark.parametrize(
    "text",
    [
        """
        //- a.ts
        type Boxed<T> = { [K in keyof T]: { held: T[K] } }
        function f(one: Boxed<{ size: { unit: string } }>) { one.size.held.$0unit }
        """,
        """
        #- a.py
        class Box:
            size = 1
        class Lazy:
            def __get__(self, instance, owner) -> Box: ...
        def wrap(function) -> Box: ...
        @wrap
        def made(): ...
        class Shelf:
            top = Lazy()
        Shelf().top.$0size, made.$0size
        """,
    ],
)
def test_terms_that_the_resolver_makes_do_not_keep_its_files_alive(text):
    with project(text) as (navigator, cursors, _, _):
        assert all(navigator.definition(*cursor) for cursor in cursors)
        file = weakref.ref(navigator.resolver.file(cursors[0][0]))
    del navigator
    gc.collect()
    assert file() is None
