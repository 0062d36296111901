"""The map with no query."""

import pytest

from ctxe_index.base.errors import InputError
from tests.support import write_tree

VIEWS = {
    f"app/web/view{n}.py": f"from app.db import Record\n# When asked.\ndef view{n}(): return Record()\n"
    for n in range(12)
}
APP = VIEWS | {
    "app/db/__init__.py": "from app.db.base import Record",
    "app/db/base.py": "class When:\n    a = 1\n    b = 2\nclass Record:\n    def save(self): ...\n",
    "app/jobs/runner.py": "from app.jobs.clock import tick\ndef run(): tick()\n",
    "app/jobs/clock.py": "def wind(a):\n    return a\ndef tick(): ...\n",
    "app/static/vendor/widgets.js": "".join(f"export function widget{n}() {{}}\n" for n in range(300)),
    "app/schema.py": "# @generated\nclass Schema:\n" + "    x = 1\n" * 300,
    "tests/test_app.py": "class TestApp:\n" + "    x = 1\n" * 300,
}


@pytest.fixture
def overview(root, tools):
    write_tree(root, APP)
    return lambda **arguments: tools("project_map", **arguments)


def test_it_shows_the_folders_and_the_source_alone(overview):
    text = overview()["text"]
    assert text.splitlines()[0] == "Files: 18 python, 1 third-party. By folder:"
    assert "app/: db/ 2, web/ 12, jobs/ 2" in text
    assert "4 class Record" in text
    assert not any(name in text for name in ("widget", "vendor", "Schema", "TestApp"))


def test_the_most_used_declaration_is_first(overview):
    answer = overview(budget=12)
    assert answer["text"] == "app/db/base.py:4 class Record"
    assert len(answer["files"]) == 10


@pytest.mark.parametrize("query", ["", " \n"])
def test_an_empty_query_gives_the_overview(overview, query):
    assert overview(query=query) == overview()


@pytest.mark.parametrize("focus", ["app/jobs/runner.py", "app\\jobs\\runner.py", "run", "**/runner.*"])
def test_focus_comes_first_then_what_it_uses(overview, focus):
    answer = overview(focus=[focus])
    assert [entry["file"] for entry in answer["files"][:2]] == ["app/jobs/runner.py", "app/jobs/clock.py"]
    assert len(answer["files"]) == 10
    assert answer["text"].startswith("app/jobs/runner.py:2 def run()\napp/jobs/clock.py")
    assert "Record" not in answer["text"]
    assert overview(focus=[focus], budget=14)["files"][1]["symbols"][0]["name"] == "tick"


def test_focus_may_be_a_folder_a_test_or_a_member(overview, root):
    assert {entry["file"] for entry in overview(focus=["app/jobs"])["files"][:2]} == {
        "app/jobs/runner.py",
        "app/jobs/clock.py",
    }
    assert overview(focus=[str(root / "tests/test_app.py")])["files"][0]["file"] == "tests/test_app.py"
    assert overview(focus=["Record.save"], budget=15)["text"] == "app/db/base.py:5 Record: def save(self)"


@pytest.mark.parametrize(("focus", "nearest"), [("Recrod", "Record"), ("app/jobs/clok.py", "app/jobs/clock.py")])
def test_an_unknown_focus_suggests_the_nearest(overview, focus, nearest):
    with pytest.raises(InputError, match=f"focus {focus} .* did you mean {nearest}"):
        overview(focus=[focus])


def test_other_code_only_fills_the_list_of_a_small_project(root, tools):
    write_tree(
        root, {path: APP[path] for path in ("app/jobs/clock.py", "app/schema.py", "app/static/vendor/widgets.js")}
    )
    answer = tools("project_map")
    assert [(entry["file"].rpartition("/")[2], entry["score"]) for entry in answer["files"]] == [
        ("clock.py", 1),
        ("schema.py", 0),
        ("widgets.js", 0),
    ]
    assert answer["text"].endswith("3 def tick()\n2 more files: name them in focus")


def test_a_chain_of_single_folders_takes_one_line(root, tools):
    write_tree(root, {f"src/main/shop/{name}/a.py": "" for name in ("cart", "mail")})
    assert tools("project_map")["text"].splitlines()[1] == "src/main/shop/: cart/ 1, mail/ 1"


def test_a_project_without_source_says_so(root, tools):
    write_tree(root, {"a.hs": "main = 1"})
    answer = tools("project_map")
    assert (answer["files"], answer["text"]) == (
        [],
        "No source files.\nNot searched: 1 .hs file (unsupported language)",
    )
