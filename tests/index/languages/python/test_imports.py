import pytest

from tests.index.languages.checks import empty, targets
from tests.support import write_tree

MAIN = '\nif __name__ == "__main__":\n    pass\n'


def test_from_import_reaches_submodules_and_the_package(root):
    source = "from p import NAME, sub, deep\nimport p.deep.leaf\nfrom p.sub import x\nfrom p import *\nimport p.gone"
    files = empty("p/__init__.py p/sub.py p/deep/__init__.py p/deep/leaf.py p/deep.py")
    assert targets(root, "a.py", files | {"a.py": source}) == [
        "p/__init__.py p/sub.py p/deep/__init__.py",
        "p/deep/leaf.py",
        "p/sub.py",
        "p/__init__.py",
        "unresolved",
    ]


def test_a_data_folder_does_not_take_a_name_from_its_package(root):
    files = empty("p/__init__.py p/templates/page.html") | {"a.py": "from p import templates"}
    assert targets(root, "a.py", files) == ["p/__init__.py"]


def test_relative_statuses(root):
    names = [".b", "..top", ".B", "...up", ".b.made_up", ".fast"]
    source = "".join(f"from {name} import x\n" for name in names) + "from . import b, space\nfrom . import gone"
    files = empty("p/b.py top.py p/space/c.py p/fast.abi3.so") | {"p/a.py": source}
    expected = ["p/b.py", "top.py", "unresolved", "outside", "p/b.py", "p/fast.abi3.so", "p/b.py", "unresolved"]
    assert targets(root, "p/a.py", files) == expected


@pytest.mark.parametrize(("path", "expected"), [("a.py", "both.py"), ("a.pyi", "both.pyi")])
def test_stubs(root, path, expected):
    files = empty("both.py both.pyi only.pyi") | {path: "import both, only"}
    assert targets(root, path, files) == [expected, "only.pyi"]


@pytest.mark.parametrize(
    ("manifest", "text"),
    [
        ("pyproject.toml", '[tool.setuptools.packages.find]\nwhere = ["code"]'),
        ("pyproject.toml", '[tool.setuptools]\npackage-dir = {"" = "code"}'),
        ("pyproject.toml", '[tool.poetry]\npackages = [{include = "p", from = "code"}]'),
        ("pyproject.toml", '[tool.hatch.build.targets.wheel]\npackages = ["code/p"]'),
        ("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["code"]'),
        ("pytest.ini", "[pytest]\npythonpath = . code"),
        (".pytest.ini", "[pytest]\npythonpath = 'no such' 'code'"),
        ("pytest.toml", '[pytest]\npythonpath = ["code"]'),
        (".pytest.toml", '[pytest]\npythonpath = ["code"]'),
        ("tox.ini", "[pytest]\npythonpath = code"),
        ("pyproject.toml", '[tool.pytest]\npythonpath = ["code"]'),
        ("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ". code"'),
        ("pyrightconfig.json", '\ufeff// Roots.\r\n{"extraPaths": [".\\\\code",],}'),
        ("pyrightconfig.json", '{"executionEnvironments": [{"root": "tests", "extraPaths": ["code"]}]}'),
        ("pyproject.toml", '[tool.basedpyright]\nextraPaths = ["code"]'),
        ("pyproject.toml", '[[tool.pyright.executionEnvironments]]\nroot = "."\nextraPaths = ["code"]'),
        ("pyproject.toml", '[tool.hatch.build]\nsources = ["code"]'),
        ("pyproject.toml", '[tool.hatch.build.targets.wheel.sources]\n"code" = ""'),
        ("pyproject.toml", '[tool.hatch.build.sources]\n"code/p" = "p"'),
        ("hatch.toml", '[build.targets.wheel]\npackages = ["code/p"]'),
        ("pyproject.toml", '[tool.mypy]\nmypy_path = "stubs:code"'),
        ("pyproject.toml", '[tool.mypy]\nmypy_path = ["${MYPY_CONFIG_FILE_DIR}/code"]'),
        ("mypy.ini", "[mypy]\nmypy_path = stubs,\n  $MYPY_CONFIG_FILE_DIR/code"),
        ("setup.cfg", "[mypy]\nmypy_path = stubs, code"),
        ("ty.toml", '[environment]\nroot = ["./code"]'),
        ("setup.cfg", "[options]\npackage_dir =\n    =code"),
        ("setup.py", "setup(package_dir={'p': 'code/p'})"),
    ],
)
@pytest.mark.parametrize("top", ["", "inner/"])
def test_roots_that_a_manifest_names(root, top, manifest, text):
    files = empty("code/p/__init__.py code/p/m.py") | {manifest: text, "tests/test_m.py": "from p import m"}
    files = {top + path: content for path, content in files.items()}
    assert targets(root, f"{top}tests/test_m.py", files) == [f"{top}code/p/m.py"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"pytest.ini": "[pytest]\npythonpath = . one"}, "m.py"),
        ({"pytest.ini": "[pytest]\npythonpath = one ."}, "one/m.py"),
        ({"pytest.toml": 'pytest.pythonpath = ["two"]', "pytest.ini": "[pytest]\npythonpath = one"}, "two/m.py"),
        ({"pyrightconfig.json": '{"extraPaths": ["one"]}'}, "m.py"),
        ({"pyrightconfig.json": '{"extends": "pyrightconfig.json", "executionEnvironments": [1, {}]}'}, "m.py"),
    ],
)
def test_roots_are_searched_in_the_order_of_their_tool(root, settings, expected):
    files = empty("m.py one/m.py two/m.py") | settings | {"tests/a.py": "import m"}
    assert targets(root, "tests/a.py", files) == [expected]


@pytest.mark.parametrize(("path", "expected"), [("web/x/a.py", "one/m.py"), ("jobs/a.py", "two/m.py")])
def test_each_of_pyrights_environments_has_its_own_roots(root, path, expected):
    base = '[{"root": "../web", "extraPaths": ["../one"]}, {"root": "..", "extraPaths": ["../two"]}]'
    files = {
        "pyrightconfig.json": '{"extends": "ci/base.json"}',
        "ci/base.json": f'{{"executionEnvironments": {base}}}',
    }
    assert targets(root, path, empty("one/m.py two/m.py") | files | {path: "import m"}) == [expected]


def test_hatch_installs_a_folder_under_another_name(root):
    files = empty("code/m.py") | {"pyproject.toml": 'tool.hatch.build.sources = {"code" = "acme/kit"}'}
    assert targets(root, "a.py", files | {"a.py": "import acme.kit.m, m"}) == ["code/m.py", "external"]


def test_settings_that_name_no_root_make_no_project(root):
    files = empty("p/__init__.py p/aid.py") | {"p/mypy.ini": "[mypy]\nstrict = true", "p/a.py": "import aid"}
    assert targets(root, "p/a.py", files) == ["external"]


def test_a_mirror_in_the_tests_does_not_hide_the_package(root):
    files = empty("src/p/__init__.py src/p/m.py tests/p/__init__.py tests/aid.py")
    files["tests/test_m.py"] = "import p.m, aid"
    assert targets(root, "tests/test_m.py", files) == ["src/p/m.py", "tests/aid.py"]


def test_several_projects(root):
    files = empty(
        "one/pyproject.toml one/util/__init__.py two/pyproject.toml two/util/__init__.py two/src/lib/__init__.py "
        "two/src/ns/x/__init__.py two/loose.py two/twin/__init__.py three/setup.py three/twin/__init__.py "
        "three/ns/y/__init__.py"
    )
    files["one/a.py"] = "import util, lib, twin, loose\nfrom ns import x, y"
    assert targets(root, "one/a.py", files) == [
        "one/util/__init__.py",
        "two/src/lib/__init__.py",
        "external",
        "external",
        "two/src/ns/x/__init__.py three/ns/y/__init__.py",
    ]


@pytest.mark.parametrize(
    ("path", "tail", "expected"),
    [
        ("a.py", "", "queue.py"),
        ("tools/a.py", MAIN, "tools/queue.py"),
        ("tools/a.py", "", "queue.py"),
        ("p/a.py", "", "queue.py"),
        ("queue.py", "", "external"),
        ("other/p/a.py", "", "external"),
    ],
)
def test_only_the_folders_of_projects_and_scripts_shadow_the_standard_library(root, path, tail, expected):
    files = empty("queue.py os.py tools/queue.py p/__init__.py p/queue.py other/setup.py other/p/queue.py")
    files[path] = "import queue, os" + tail
    assert targets(root, path, files) == [expected, "external"]


@pytest.mark.parametrize(("tail", "expected"), [("", "external"), (MAIN, "p/aid.py")])
def test_in_a_package_only_a_script_sees_its_siblings(root, tail, expected):
    assert targets(root, "p/a.py", empty("p/__init__.py p/aid.py") | {"p/a.py": "import aid" + tail}) == [expected]


def test_a_file_named_like_a_library_takes_none_of_its_imports(root):
    files = empty("app/routes/pay.py app/core.py") | {"requirements.txt": "pay==1.0"}
    files["app/routes/mail.py"] = "import pay, mail, app.core"
    assert targets(root, "app/routes/mail.py", files) == ["external", "external", "app/core.py"]


def test_a_folder_without_init_in_a_package_is_no_root(root):
    files = empty("p/__init__.py p/plugins/cache/__init__.py") | {"p/plugins/cache/hook.py": "import cache"}
    assert targets(root, "p/plugins/cache/hook.py", files) == ["external"]


def test_a_root_that_is_a_package(root):
    files = empty("__init__.py util.py db/__init__.py") | {"db/a.py": f"import {root.name}.util, other.util"}
    assert targets(root, "db/a.py", files) == ["util.py", "external"]


def test_a_broken_manifest_is_reported(root, tools):
    write_tree(root, {"pyproject.toml": "[project", "a.py": "import b", "b.py": ""})
    assert "pyproject.toml" in (status := tools("project_index_status")["text"])
    assert "not valid TOML" in status
    assert [edge["to"] for edge in tools("project_imports", file="a.py", direction="out")["edges"]] == ["b.py"]
