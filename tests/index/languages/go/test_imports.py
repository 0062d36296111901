import pytest

from tests.index.languages.checks import targets
from tests.support import write_tree

PACKAGE = "package p\n"


def importing(*paths):
    return "package main\n" + "".join(f'import "{path}"\n' for path in paths)


def test_an_import_reaches_the_files_that_build_into_the_package(root):
    files = {
        "go.mod": b'\xef\xbb\xbf// A comment.\r\nmodule "x.io/m" // Another.\r\n',
        "main.go": importing("x.io/m/p", "x.io/m/gone", "fmt", "x.io/more/p"),
        **dict.fromkeys(["p/a.go", "p/b_windows.go", "p/a_test.go", "p/_old.go", "fmt/a.go"], PACKAGE),
        "p/generate.go": "//go:build ignore\n\npackage main\n",
    }
    assert targets(root, "main.go", files) == ["p/a.go p/b_windows.go", "unresolved", "external", "external"]


def test_another_module_of_the_tree_is_reached_only_through_a_replacement(root):
    files = {
        "go.mod": """
            module x.io/m
            require (
                x.io/m/published v1.0.0
            )
            replace (
                x.io/lib v1.0.0 => ./third/lib
                x.io/far => ../far
                x.io/fork => y.io/fork v1.2.3
            )
        """,
        "main.go": importing("x.io/m/published", "x.io/m/nested", "x.io/lib/p", "x.io/far", "x.io/fork"),
        "published/go.mod": "module x.io/m/published\n",
        "nested/go.mod": "module x.io/m/nested\n",
        **dict.fromkeys(["published/a.go", "nested/a.go", "third/lib/p/a.go"], PACKAGE),
    }
    assert targets(root, "main.go", files) == ["external", "unresolved", "third/lib/p/a.go", "outside", "external"]


def test_a_workspace_joins_the_modules_that_it_uses(root):
    files = {
        "go.work": "go 1.22\nuse (\n\t./app\n\t./lib\n)\n",
        "app/go.mod": "module x.io/app\nrequire x.io/lib/v2 v2.0.0\nreplace x.io/lib/v2 => ../old\n",
        "lib/go.mod": "module x.io/lib/v2\n",
        "other/go.mod": "module x.io/other\n",
        "app/main.go": importing("x.io/lib/v2", "x.io/other"),
        **dict.fromkeys(["lib/a.go", "other/a.go", "old/a.go"], PACKAGE),
    }
    assert targets(root, "app/main.go", files) == ["lib/a.go", "external"]


def test_without_a_module_packages_lie_under_src(root):
    files = {"src/app/main.go": importing("lib", "./p", "os"), "src/lib/a.go": PACKAGE, "src/app/p/a.go": PACKAGE}
    assert targets(root, "src/app/main.go", files) == ["src/lib/a.go", "src/app/p/a.go", "external"]


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("go 1.22\n", "no module directive"),
        ("module m\nrequire (\n", "the require block is not closed"),
        ("module m\n<<<<<<< HEAD\n", "line 2 is not a valid directive"),
    ],
)
def test_a_broken_manifest_is_named_and_symbols_are_still_found(root, tools, manifest, cause):
    write_tree(root, {"go.mod": manifest, "main.go": importing("fmt") + "func Run() {}\n"})
    assert cause in tools("project_index_status")["text"]
    assert tools("project_symbols_find", name="Run")["hits"]
