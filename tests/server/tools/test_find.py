import pytest

from ctxe_index.base.errors import InputError
from tests.support import write_tree


@pytest.fixture(autouse=True)
def tree(root):
    files = {
        "app.py": "import core\nimport edge\n\ndef reload(): ...\n",
        "cli.py": "import core\n\ndef loader(): ...\n",
        "core.py": "class Store:\n    def load(self, key: str) -> bytes:\n        return b''\n\nLOADED = 1\n",
        "edge.py": "def load(): ...\n",
        "pages/[id]/view.py": "def load_view(): ...\n",
    }
    write_tree(root, files)


def places(result):
    return [f"{hit['file']}:{hit['name']}" for hit in result["hits"]]


def test_exact_then_prefix_then_substring_each_by_rank(tools):
    result = tools("project_symbols_find", name="load")
    assert places(result) == [
        *("core.py:load", "edge.py:load"),
        *("core.py:LOADED", "cli.py:loader", "pages/[id]/view.py:load_view"),
        "app.py:reload",
    ]
    assert result["hits"][0] == {
        "name": "load",
        "container": "Store",
        "kind": "method",
        "file": "core.py",
        "line": 2,
        "endLine": 3,
        "context": "def load(self, key: str) -> bytes",
    }


def test_text_shows_the_exact_matches_and_counts_the_rest(tools):
    text = tools("project_symbols_find", name="load")["text"]
    assert "2-3 Store: def load(self, key: str) -> bytes" in text
    assert "reload" not in text
    assert text.endswith('1 more match: project_symbols_find {"name":"load","ranking":false}')
    assert "reload" in tools("project_symbols_find", name="load", ranking=False)["text"]


def test_ranking_changes_the_order_and_never_the_set(tools):
    ranked = places(tools("project_symbols_find", name="load"))
    plain = places(tools("project_symbols_find", name="load", ranking=False))
    boosted = places(tools("project_symbols_find", name="load", boostFiles=["edge.py"]))
    assert plain[:2] == ["app.py:reload", "cli.py:loader"]
    assert boosted[0] == "edge.py:load"
    assert sorted(ranked) == sorted(plain) == sorted(boosted)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"name": "store.LOAD"}, ["core.py:load"]),
        ({"name": "Store::load"}, ["core.py:load"]),
        ({"name": "edge.load"}, ["edge.py:load"]),
        ({"name": "LOADER", "exact": True}, ["cli.py:loader"]),
        ({"name": "load", "kind": "variable"}, ["core.py:LOADED"]),
        ({"name": "load", "file": "c*.py", "kind": "function"}, ["cli.py:loader"]),
        ({"name": "load", "file": "pages/[id]/view.py"}, ["pages/[id]/view.py:load_view"]),
        ({"name": "load", "file": "pages\\[id]"}, ["pages/[id]/view.py:load_view"]),
        ({"name": "d_v"}, ["pages/[id]/view.py:load_view"]),
        ({"name": "%' OR 1 --"}, []),
        ({"name": "l_ad"}, []),
    ],
)
def test_narrowing(tools, arguments, expected):
    assert places(tools("project_symbols_find", **arguments)) == expected


def test_a_path_may_be_absolute_or_a_uri(tools, root):
    for file in (str(root / "edge.py"), (root / "edge.py").as_uri(), "./edge.py"):
        assert places(tools("project_symbols_find", name="load", file=file)) == ["edge.py:load"]


def test_the_rest_is_spilled_where_a_slice_can_read_it(tools):
    result = tools("project_symbols_find", name="oad", limit=2)
    assert (result["total"], result["returned"], result["spillCount"]) == (6, 2, 4)
    assert "4 more: ./ 3, pages/[id]/ 1" in result["text"]
    assert len(tools("project_slice_read", path=result["spillPath"])["snippet"].splitlines()) == 4


def test_misses_suggest_the_nearest(tools):
    assert (
        tools("project_symbols_find", name="Stroe")["text"]
        == f"No match. Nearest: Store\nSearched {tools.workspace.folders[0]}"
    )
    with pytest.raises(InputError, match=r"did you mean core\.py"):
        tools("project_symbols_find", name="load", file="cor.py")


def test_code_that_was_not_searched_is_named(tools, root):
    write_tree(root, {"x.lua": "function load() end\n", "y.py": b"\0\0"})
    assert tools("project_symbols_find", name="absent")["text"].endswith(
        "Not searched: 1 .lua file (unsupported language); y.py (binary)"
    )
