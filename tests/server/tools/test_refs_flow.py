"""Trees of callers and callees."""

import pytest

from ctxe_index.base.tokens import estimate_tokens
from tests.server.tools.pasting import paste
from tests.support import write_tree

FILES = {
    "store.py": """
        class Store:
            def save(self): ...

        class Disk(Store):
            def save(self):
                write(self)

        def write(what):
            write(what.rest)
        """,
    "app.py": """
        from store import Store

        def checkout(store: Store, other):
            store.save()
            other.write()
            print("done")

        def main():
            checkout(Store(), None)
        """,
    "routes.yml": "pay: checkout\n",
}


@pytest.fixture
def refs(root, tools):
    write_tree(root, FILES)
    return lambda **arguments: tools("project_references", **arguments)


def test_callees_are_followed_through_a_base(refs):
    result = refs(symbol="checkout", direction="out", depth=3)
    assert result["text"].split("\n") == [
        "app.py:3 checkout: 2 callees [unresolved: write]",
        "4 Store.save (store.py:2): store.save()",
        "or Disk.save (store.py:5-6)",
        " 6 write (8-9): write(self)",
        "  9 write (8-9) [again]: write(what.rest)",
    ]
    assert [(use["depth"], use["callee"]["name"]) for use in result["uses"]] == [
        (1, "save"),
        (2, "write"),
        (3, "write"),
    ]


def test_callers_are_followed_through_a_base_and_mentions_are_counted(refs):
    assert refs(symbol="write", depth=3)["text"].split("\n") == [
        "store.py:8 write: 2 callers [1 mention]",
        "6 in Disk.save: write(self)",
        " app.py:4 in checkout (through Store) [1 mention]: store.save()",
        "  9 in main: checkout(Store(), None)",
        "9 in write [again]: write(what.rest)",
    ]


def test_a_wide_tree_ends_within_the_budget_and_says_what_is_left(refs, root, tools):
    calls = "".join(f"    step{n}()\n" for n in range(100))
    steps = "".join(f"def step{n}():\n{calls}" for n in range(100))
    write_tree(root, {"wide.py": steps})
    text = refs(symbol="step0", direction="out", depth=10, budget=500)["text"]
    assert estimate_tokens(text) <= 500 and "callees left out" in text
    assert "[not followed]" in paste(tools, text)["text"]


def test_a_call_of_a_class_is_followed_into_its_constructor(refs, root):
    write_tree(root, {"a.py": "def make(): Box()\nclass Box:\n    def __init__(self): fill()\ndef fill(): ...\n"})
    uses = refs(symbol="make", direction="out", depth=2)["uses"]
    assert [use["callee"]["name"] for use in uses] == ["__init__", "fill"]


def test_callers_are_followed_through_a_variable_that_wraps_a_function(refs, root):
    write_tree(root, {"a.ts": "function draw() {}\nconst row = memo(() => draw())\nfunction page() { row() }\n"})
    assert [(use["line"], use["depth"]) for use in refs(symbol="draw", depth=2)["uses"]] == [(2, 1), (3, 2)]


def test_an_empty_tree_says_what_it_may_miss(refs, root):
    write_tree(root, {"a.py": "@app.route('/')\ndef home(): ...\n"})
    assert "@app.route may hand it" in refs(symbol="home", depth=2)["text"]
    assert "1 callee [1 filtered out]" in refs(symbol="main", direction="out", within="store.py")["text"]
    assert "filtered out]" in refs(symbol="Store.save", depth=2, within="app.py")["text"].split("\n")[0]


def test_a_tree_marks_unsaved_files(refs, root, tools):
    tools.workspace.buffers.change(str(root / "new.py"), "from app import main\ndef start(): main()\n")
    assert "new.py (unsaved):2 in start" in refs(symbol="main", depth=2)["text"]
