"""Which declaration a name means."""

import pytest

from tests.support import write_tree

STORE = "class Store:\n    def save(self): pass\n"


def test_a_stub_and_a_link_are_no_rivals_to_the_source(root, tools):
    write_tree(root, {"a.py": STORE, "a.pyi": "class Store:\n    def save(self) -> None: ...\n"})
    (root / "link.py").symlink_to("a.py")
    result = tools("project_read", symbol="Store.save")
    assert result["text"].startswith("a.py:2 Store.save (also in a.pyi, also in link.py)\n")
    assert "candidates" not in result
    assert tools("project_read", symbol="Store.save", path="a.pyi")["parts"][0]["file"] == "a.pyi"


def test_uses_come_through_the_source_and_its_stub(root, tools):
    use = 'import {go} from "./a";\ngo();\n'
    files = {"a.js": "export function go() {}", "a.d.ts": "export function go(): void;", "b.js": use, "c.ts": use}
    write_tree(root, files)
    result = tools("project_references", symbol="go")
    assert result["definition"]["file"] == "a.js"
    assert {use["file"] for use in result["uses"] if use["line"] == 2} == {"b.js", "c.ts"}


def test_a_stub_elsewhere_is_another_symbol(root, tools):
    write_tree(root, {"a.py": STORE, "b.pyi": STORE})
    assert len(tools("project_read", symbol="Store")["candidates"]) == 2


@pytest.mark.parametrize(
    ("name", "files"),
    [("app.db.Store.save", ["app/db/base.py"]), ("db.Store", ["app/db/base.py"]), ("db.save", []), ("Db.Store", [])],
)
def test_a_package_narrows_a_name(root, tools, name, files):
    write_tree(root, {"app/db/base.py": STORE, "app/web/base.py": STORE})
    assert [part["file"] for part in tools("project_read", symbol=name)["parts"]] == files


@pytest.mark.parametrize(
    ("name", "text"),
    [("def save(self)", "No match. Nearest: save"), ("s*e", "No match; name is plain text, not a pattern.")],
)
def test_a_search_meant_for_grep_is_put_right(root, tools, name, text):
    write_tree(root, {"a.py": STORE})
    assert tools("project_symbols_find", name=name)["text"].splitlines()[0] == text


def test_a_path_given_as_a_symbol_is_pointed_out(root, tools):
    write_tree(root, {"a.py": STORE})
    assert "a.py is a file" in tools("project_read", symbol="a.py::Store")["text"]


def test_a_blank_symbol_beside_a_place_is_absent(root, tools):
    write_tree(root, {"a.py": STORE})
    assert tools("project_read", symbol="", path="a.py") == tools("project_read", path="a.py")
    assert tools("project_references", symbol="", file="a.py", line=2)["definition"]["name"] == "save"
