"""The tools on installed packages."""

from contextlib import closing

import pytest

from ctxe_index.base.errors import InputError
from tests.support import Tools, write_tree

SITE = ".venv/lib/python3.12/site-packages"
KILN = {
    "kiln/__init__.py": "from ._oven import Oven\n",
    "kiln/_oven.py": "class Oven:\n    def fire(self, heat):\n        return heat\n",
    "kiln/glaze.py": "class Glaze:\n    def fire(self): ...\n    def fired(self): ...\n",
}
MAIN = "from kiln import Oven\n\nclass Mine(Oven): ...\n\nOven().fire(1)\n"


def installed(site, files):
    return {f"{site}/{path}": text for path, text in files.items()}


@pytest.fixture
def project(root):
    return write_tree(root, {"main.py": MAIN, **installed(SITE, KILN)})


@pytest.mark.parametrize("name", ["kiln.Oven.fire", "kiln._oven.Oven.fire", "Oven.fire", "Mine.fire"])
def test_a_packages_symbol_is_read_by_any_name_that_leads_to_it(project, tools, name):
    reading = tools("project_read", symbol=name)
    assert [(part["file"], part["line"]) for part in reading["parts"]] == [(f"{SITE}/kiln/_oven.py", 2)]
    assert "return heat" in reading["text"]


def test_a_symbol_that_the_package_does_not_export_is_found_in_its_files(project, tools):
    assert tools("project_read", symbol="kiln.Glaze.fire")["parts"][0]["file"] == f"{SITE}/kiln/glaze.py"


def test_the_projects_own_symbol_wins(project, tools):
    write_tree(project, {"oven.py": "class Oven: ...\n"})
    assert tools("project_read", symbol="Oven")["parts"][0]["file"] == "oven.py"


def test_only_a_find_that_names_the_package_sees_it(project, tools):
    assert tools("project_symbols_find", name="fire")["hits"] == []
    hits = tools("project_symbols_find", name="fire", package="Kiln")["hits"]
    assert [(hit["container"], hit["name"]) for hit in hits] == [
        ("Oven", "fire"),
        ("Glaze", "fire"),
        ("Glaze", "fired"),
    ]
    with pytest.raises(InputError, match="package clay is not installed"):
        tools("project_symbols_find", name="fire", package="clay")


def test_the_uses_of_a_packages_symbol_are_the_projects(project, tools):
    write_tree(project, installed(SITE, {"kiln/_oven.py": KILN["kiln/_oven.py"] + "Oven().fire(0)\n"}))
    uses = tools("project_references", symbol="kiln.Oven.fire")["uses"]
    assert [(use["file"], use["line"], use["certain"]) for use in uses] == [("main.py", 5, True)]


def test_an_upgrade_is_seen_at_the_next_call(project, tools):
    assert "heat" in tools("project_read", symbol="kiln.Oven.fire")["text"]
    write_tree(project, installed(SITE, {"kiln/_oven.py": "class Oven:\n    def fire(self, cone): ...\n"}))
    assert "cone" in tools("project_read", symbol="kiln.Oven.fire")["text"]


def test_a_file_that_is_too_large_is_named(project):
    write_tree(project, installed(SITE, {"kiln/_oven.py": KILN["kiln/_oven.py"] + "# padding\n" * 100}))
    with closing(Tools(project, maxScanBytes=500)) as tools:
        lines = tools("project_read", symbol="kiln.Oven.fire")["text"].split("\n")
        assert f"Not searched: {SITE}/kiln/_oven.py (unparsed)" in lines
        assert "kiln/_oven.py (unparsed)" in tools("project_symbols_find", name="fire", package="kiln")["text"]


def test_an_active_environment_is_read_and_its_continuations_work(root, tools, monkeypatch):
    environment = write_tree(root.parent / "env", installed("lib/python3.12/site-packages", KILN))
    write_tree(root, {"main.py": MAIN})
    monkeypatch.setenv("VIRTUAL_ENV", str(environment))
    [part] = tools("project_read", symbol="kiln.Oven.fire")["parts"]
    assert part["file"] == f"{environment}/lib/python3.12/site-packages/kiln/_oven.py"
    assert "return heat" in tools("project_read", path=part["file"], lines="3")["text"]


def test_a_repository_cannot_name_an_environment(root, tools):
    environment = write_tree(root.parent / "env", installed("lib/python3.12/site-packages", KILN))
    write_tree(root, {"main.py": MAIN, ".ctxe.toml": f'environments = ["{environment}"]'})
    reading = tools("project_read", symbol="kiln.Oven.fire")
    assert reading["parts"] == [] and "cannot be set by a repository" in reading["text"]


def test_node_modules_are_read_alike(root, tools):
    files = {
        "node_modules/@pots/kiln.io/package.json": '{"types": "index.d.ts"}',
        "node_modules/@pots/kiln.io/index.d.ts": "export interface Oven {\n  fire(): void;\n}\n"
        "export default function light(): Oven;\n",
        "main.ts": 'import start from "@pots/kiln.io";\nstart().fire();\n',
    }
    write_tree(root, files)
    assert tools("project_read", symbol="@pots/kiln.io.Oven.fire")["parts"][0]["line"] == 2
    assert [hit["name"] for hit in tools("project_symbols_find", name="ov", package="@pots/kiln.io")["hits"]] == [
        "Oven"
    ]
    assert [use["line"] for use in tools("project_references", symbol="start")["uses"]] == [1, 2]


@pytest.mark.parametrize("place", [{}, {"line": 2}])
def test_a_packages_file_narrows_references(project, tools, place):
    uses = tools("project_references", symbol="fire", file=f"{SITE}/kiln/_oven.py", **place)["uses"]
    assert [(use["file"], use["line"]) for use in uses] == [("main.py", 5)]


def test_an_environment_behind_a_link_is_named_and_not_read(root, tools):
    environment = write_tree(root.parent / "env", installed("lib/python3.12/site-packages", KILN))
    (write_tree(root, {"main.py": MAIN}) / ".venv").symlink_to(environment)
    for tool in ("project_read", "project_references"):
        text = tools(tool, symbol="kiln.Oven.fire")["text"]
        assert "Not read: .venv (leads outside the root" in text and "heat" not in text


def test_a_cycle_of_links_in_a_package_is_named(project, tools):
    (project / SITE / "kiln/_oven.py").unlink()
    (project / SITE / "kiln/_oven.py").symlink_to("_oven.py")
    (project / SITE / "kiln/again").symlink_to(".")
    assert "kiln/_oven.py (a link that loops" in tools("project_read", symbol="kiln.Oven.fire")["text"]
    assert len(tools("project_symbols_find", name="fired", package="kiln")["hits"]) == 1


def test_a_type_that_never_ends_gives_an_answer(root, tools):
    endless = """
        T = TypeVar("T")
        Nest = Union[T, list["Nest[list[T]]"]]
        class Deep(Generic[T]):
            def __getattr__(self, name) -> "Deep[Deep[T]]": ...
            def __iter__(self) -> "Deep[T]": ...
            def __next__(self) -> "Deep[Deep[T]]": ...
        class Loop(Loop.inner, Deep["Loop"]): ...
        @flat
        def flat(nest: Nest[T]) -> T: ...
    """
    main = "from kiln import *\nclass Pot:\n    def fill(self): ...\nPot().fill()\nlist(flat(Loop()).a.b)[0].fill()\n"
    write_tree(root, {"main.py": main, f"{SITE}/kiln.py": endless})
    uses = tools("project_references", symbol="Pot.fill")
    assert [use["line"] for use in uses["uses"] if use["certain"]] == [4]
    assert "5" in uses["text"]
