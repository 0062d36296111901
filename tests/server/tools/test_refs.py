import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from tests.server.tools.pasting import paste
from tests.support import ctxe, write_tree

FILES = {
    "store.py": """
        class Store:
            def save(self, item):
                return item

            def flush(self):
                self.save(1)

        def connect():
            return Store()
        """,
    "app/main.py": """
        from store import Store, connect

        def run(other):
            # connect() in a comment
            connect().save("connect")
            other.save(2)

        class Cache(Store): ...
        """,
    "app/exports.py": "from store import connect\n",
}


@pytest.fixture
def refs(root, tools):
    write_tree(root, FILES)
    return lambda **arguments: tools("project_references", **arguments)


def test_possible_uses_stand_apart_from_certain_ones(refs):
    result = refs(symbol="Store.save")
    assert result["text"].split("\n") == [
        "store.py:2 Store.save: 2 certain uses, 1 possible",
        "6 in Store.flush: self.save(1)",
        'app/main.py:5 in run: connect().save("connect")',
        "Possible: app/main.py:6 in run: other.save(2)",
    ]
    place = {"name": "save", "container": "Store", "kind": "method", "file": "store.py", "line": 2, "endLine": 3}
    assert result["definition"] == place
    assert [(use["file"], use["line"], use["column"], use["container"], use["certain"]) for use in result["uses"]] == [
        ("app/main.py", 5, 15, "run", True),
        ("store.py", 6, 14, "Store.flush", True),
        ("app/main.py", 6, 11, "run", False),
    ]
    assert (result["total"], result["returned"], result["uses"][1]["context"]) == (3, 3, "self.save(1)")


def test_imports_fold_to_their_numbers_and_comments_and_strings_are_mentions(refs):
    assert refs(symbol="connect")["text"].split("\n") == [
        "store.py:8 connect: 3 certain uses, 2 mentions",
        "app/main.py import 1",
        '5 in run: connect().save("connect")',
        "import app/exports.py:1",
        'Mentions: app/main.py:5 in run: connect().save("connect")',
        "In comments and docs: app/main.py:4",
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        {"symbol": "save"},
        {"symbol": "Cache.save"},
        {"symbol": "save", "file": "store.py"},
        {"file": "store.py", "line": 2},
        {"file": "store.py", "line": 6},
        {"file": "app/main.py", "line": 5, "symbol": "save"},
        {"file": "app/main.py:5", "symbol": "Store.save"},
        {"symbol": "store.py:2"},
        {"symbol": "save", "file": "store.py", "line": 3},
    ],
)
def test_ways_to_name_a_declaration(refs, arguments):
    assert refs(**arguments)["uses"] == refs(symbol="Store.save")["uses"]


def test_a_declaration_wins_its_line_unless_symbol_picks_another_name(refs):
    assert refs(file="app/main.py", line=8)["definition"]["name"] == "Cache"
    assert refs(file="app/main.py", line=8, symbol="Store")["definition"]["name"] == "Store"
    assert [use["line"] for use in refs(file="store.py", line=2, symbol="item")["uses"]] == [3]


def test_a_line_that_declares_several_says_so(refs, root):
    write_tree(root, {"pair.py": "left, right = 1, 2\n"})
    assert "also declares right" in refs(file="pair.py", line=1)["text"]


def test_what_is_ambiguous_lists_candidates(refs, root):
    assert [each["name"] for each in refs(file="app/main.py", line=5)["candidates"]] == ["connect", "save"]
    write_tree(root, {"other.py": "def connect(): ...\n"})
    result = refs(symbol="connect")
    assert (result["definition"], result["uses"]) == (None, [])
    assert [each["file"] for each in result["candidates"]] == ["store.py", "other.py"]


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"symbol": "conect"}, "No symbol conect. Nearest: connect"),
        ({"symbol": "flush"}, "store.py:5 Store.flush: 0 uses"),
        ({"file": "store.py", "line": 4}, "store.py:4 holds no name."),
        ({"file": "store.py", "line": 400}, "store.py:400 holds no name."),
        ({"file": "store.py", "line": 9, "symbol": "x"}, "store.py:9 holds no name x, only Store."),
    ],
)
def test_an_empty_answer_says_why(refs, arguments, text):
    result = refs(**arguments)
    assert (result["text"].partition("\nSearched ")[0], result["uses"]) == (text, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "symbol is required"),
        ({"file": "store.py"}, "symbol is required"),
        ({"line": 3}, "file is required"),
        ({"file": "stor.py", "line": 1}, "did you mean store.py"),
        ({"file": "store.py", "line": 0}, "line must be"),
    ],
)
def test_a_wrong_call_names_its_cure(refs, arguments, message):
    with pytest.raises(InputError, match=message):
        refs(**arguments)


def test_every_hit_of_find_can_be_asked_by_its_line(refs, root, tools):
    source = "export default class { 'a b'() {}\n[key]() {}\n#own = 1;\nconstructor() {} }\nenum E {\nA }\n"
    write_tree(root, {"odd.ts": source + "declare module 'x/y' {}\n"})
    hits = [hit for letter in "aeoy" for hit in tools("project_symbols_find", name=letter)["hits"]]
    assert len(hits) > 10
    for hit in hits:
        assert refs(file=hit["file"], line=hit["line"])["definition"]["line"] == hit["line"]


def test_source_lines_are_dropped_before_any_position(refs, root, tools):
    calls = "from store import connect\n" + "".join(f"connect().save('the item number {n}')\n" for n in range(20))
    write_tree(root, {f"many/m{number}.py": calls for number in range(4)})
    whole = refs(symbol="connect", budget=10**6)

    @given(st.integers(90, 2000))
    def check(budget):
        result = refs(symbol="connect", budget=budget)
        text = result["text"]
        assert estimate_tokens(text) <= budget and result["uses"] == whole["uses"]
        if "the item" in text:
            assert (
                len(re.findall(r"m\d\.py", text)) == 4 and len(re.findall(r"(?:^|,)21\b(?! source)", text, re.M)) == 4
            )
        assert text == whole["text"] or paste(tools, text)["text"] == whole["text"]

    check()


def test_uses_past_the_limit_are_spilled(refs):
    result = refs(symbol="Store.save", limit=1)
    assert (result["total"], result["returned"], result["spillCount"]) == (3, 1, 2)
    spilled = "store.py:6 self.save(1)\napp/main.py:6 (possible) other.save(2)\n"
    assert Path(result["spillPath"]).read_text() == spilled


def test_a_long_line_is_cut_around_the_name(refs, root):
    write_tree(root, {"wide.py": f"import store\nx = ['{'é' * 500}', store.connect(), '{'z' * 500}']\n"})
    [context] = [use["context"] for use in refs(symbol="connect")["uses"] if use["file"] == "wide.py"]
    assert "store.connect()" in context and len(context) <= 240


def test_unsaved_uses_count_and_say_so(refs, root, tools):
    tools.workspace.buffers.change(str(root / "app/exports.py"), "import store\nstore.Store().flush()\n")
    assert refs(symbol="flush")["text"].endswith("app/exports.py (unsaved)\n2 store.Store().flush()")


def test_what_could_hold_a_use_and_was_not_searched_is_named(refs, root):
    write_tree(root, {"job.scala": "connect()\n", "blob.py": bytes(100), "blob.js": bytes(100)})
    text = refs(symbol="connect")["text"]
    assert "job.scala:1 connect()" in text and text.endswith("Not searched: blob.js, blob.py (binary)")


def test_a_type_and_a_value_of_one_name_are_asked_together(refs, root):
    write_tree(root, {"both.ts": "export type Id = number;\nexport const Id = 1;\nlet a: Id;\nlet b = Id;\n"})
    assert [use["line"] for use in refs(symbol="Id")["uses"]] == [3, 4]


def test_the_shell_gives_the_same_answer(refs, root):
    assert json.loads(ctxe("refs", "Store.save", "--json", cwd=root).stdout) == refs(symbol="Store.save")


def test_a_second_meaning_of_the_name_on_the_line_is_pointed_out(tools, root):
    write_tree(root, {"box.py": "class Box:\n    def __init__(self, size):\n        self.size = size\n"})
    text = tools("project_references", file="box.py", line=3, symbol="size")["text"]
    assert text.endswith("The line also uses Box.__init__.size (box.py:2).")


def test_the_answer_says_where_inference_gave_up(tools, root):
    code = "class A:\n    def f(self): return self\n    def g(self): ...\nx = A()" + ".f()" * 300 + "\nx.g()\n"
    write_tree(root, {"a.py": code})
    note = "Incomplete: inference reached its limit at a.py:5"
    assert tools("project_references", symbol="A.g")["text"].split("\n")[-2:] == ["Possible: a.py:5 x.g()", note]
    assert tools("project_references", symbol="g", file="a.py", line=5)["text"].endswith(note)


@pytest.mark.parametrize("tool", ["project_references", "project_read"])
def test_a_search_of_ancestors_that_gave_up_is_no_plain_miss(tools, root, tool):
    heirs = "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(300))
    write_tree(root, {"a.py": f"class C0:\n    def run(self): ...\n{heirs}"})
    write_tree(root, {f"m{n}.py": "from a import C0\nclass Meta(C0): ...\n" for n in range(21)})
    assert "Incomplete: inference reached its limit" in tools(tool, symbol="C300.run")["text"]
    assert "Incomplete: 21 types are named Meta" in tools(tool, symbol="Meta.run")["text"]
    assert "Incomplete" not in tools(tool, symbol="C3.missing")["text"]
