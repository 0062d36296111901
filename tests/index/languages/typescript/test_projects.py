"""Which config governs a file, and what it inherits. Each config here sends the name `own` to a file of its own."""

import posixpath

import pytest

from ctxe_index.languages.typescript.wildcards import matcher
from tests.support import write_tree


@pytest.fixture
def owner(check):
    def owner(path, expected, configs, files=None):
        written = {}
        for name, config in configs.items():
            options = config.get("compilerOptions", {}) | {"paths": {"own": [f"./{posixpath.basename(name)}.ts"]}}
            written[name] = config | {"compilerOptions": options}
        check(path, {"own": f"{expected}.ts"}, " ".join(f"{name}.ts" for name in configs), written | (files or {}))

    return owner


def refers(*paths):
    return {"references": [{"path": path} for path in paths]}


@pytest.mark.parametrize(
    ("lists", "path", "is_included"),
    [
        ({}, "x/a.ts", True),
        ({}, ".x/a.ts", False),
        ({}, "x/a.js", False),
        ({"compilerOptions": {"checkJs": True}}, "x/a.js", True),
        ({"compilerOptions": {"outDir": "x"}}, "x/a.ts", False),
        ({"compilerOptions": {"exclude": ["x"]}}, "x/a.ts", True),
        ({"include": ["src"]}, "src2/a.ts", False),
        ({"include": ["./src/"]}, "src/[id]/a.tsx", True),
        ({"include": ["src/*"]}, "src/x/a.ts", False),
        ({"include": ["*/[id]/?.ts"]}, "src/[id]/a.ts", True),
        ({"include": [".x/**/*"]}, ".x/a.ts", True),
        ({"exclude": ["**/*.test.*"]}, "x/a.test.ts", False),
        ({"exclude": ["**/mocks"]}, "x/mocks/y/a.ts", False),
        ({"files": ["a.ts"], "exclude": ["a.ts"]}, "a.ts", True),
        ({"files": ["x"]}, "x/a.ts", False),
    ],
)
def test_a_file_that_the_nearest_config_leaves_out_takes_one_above(owner, lists, path, is_included):
    outer = {"include": ["p", "p/.x/*"], "compilerOptions": {"allowJs": True}}
    configs = {"tsconfig.json": outer, "p/tsconfig.json": lists}
    owner(f"p/{path}", "p/tsconfig.json" if is_included else "tsconfig.json", configs)


@pytest.mark.parametrize(
    ("path", "expected", "configs"),
    [
        ("a.js", "jsconfig.json", {"tsconfig.json": {}, "jsconfig.json": {}}),
        ("a.ts", "tsconfig.json", {"tsconfig.json": {}, "jsconfig.json": {}}),
        ("a.ts", "c/tsconfig.json", {"tsconfig.json": refers("c"), "c/tsconfig.json": {"include": ["../*.ts"]}}),
        (
            "p/a.ts",
            "p/deep.json",
            {
                "tsconfig.json": {"files": []} | refers("./p/solution.json"),
                "p/tsconfig.json": {"include": ["src"]},
                "p/solution.json": {"files": []} | refers("../tsconfig.json", "deep.json"),
                "p/deep.json": {},
            },
        ),
        # No config that an editor would find includes these.
        ("a.js", "app.json", {"tsconfig.json": {"files": []} | refers("app.json"), "app.json": {}}),
        ("a.ts", "tsconfig.json", {"tsconfig.json": {"include": ["src"]}, "tsconfig.base.json": {}}),
        ("a.ts", "tsconfig.t.json", {"tsconfig.json": {"include": ["src"]}, "tsconfig.t.json": {"include": ["*.ts"]}}),
        ("shared/a.ts", "app/tsconfig.json", {"app/tsconfig.json": {"include": ["../shared"]}, "b/tsconfig.json": {}}),
    ],
)
def test_the_config_that_governs(owner, path, expected, configs):
    owner(path, expected, configs)


def test_the_nearest_config_serves_a_name_that_the_owner_does_not_know(owner):
    owner("p/b.ts", "p/tsconfig.json", {"p/tsconfig.json": {"files": ["a.ts"]}}, {"tsconfig.json": {}})


def test_an_ignored_project_counts_once_it_is_generated(root, tools):
    files = {".gitignore": ".made", "tsconfig.json": '{"files": [], "references": [{"path": ".made"}]}'}
    write_tree(root, files | {"a.ts": 'import "~/b"', "b.ts": ""})
    assert tools("project_imports", file="b.ts", direction="in")["edges"] == []
    write_tree(root, {".made/tsconfig.json": '{"include": ["../*"], "compilerOptions": {"paths": {"~/*": ["../*"]}}}'})
    assert [edge["from"] for edge in tools("project_imports", file="b.ts", direction="in")["edges"]] == ["a.ts"]


@pytest.mark.parametrize(
    ("name", "manifest"),
    [
        ("kit", {"exports": {"import": "./wrong.json", "require": "./right.json"}}),
        ("kit", {"exports": "./right.json"}),
        ("kit/x", {"exports": {"./*": {"browser": "./wrong.json", "node": ["./gone.json", "./right.json"]}}}),
        ("kit", {"tsconfig": "right.json"}),
        ("kit/right", {}),
        ("#base", {}),
        ("./base.jsonc", {}),
    ],
)
def test_what_extends_may_name(check, name, manifest):
    right, wrong = ({"compilerOptions": {"paths": {"own": [f"${{configDir}}/{to}"]}}} for to in ("b", "c"))
    files = {"tsconfig.json": {"extends": name}, "package.json": {"imports": {"#base": "./base.json"}}}
    files |= {"base.json": right, "base.jsonc": right, "node_modules/kit/package.json": manifest}
    files |= {"node_modules/kit/right.json": right, "node_modules/kit/wrong.json": wrong}
    check("a.ts", {"own": "b.ts"}, "b.ts c.ts", files | {"node_modules/kit/tsconfig.json": wrong})


def test_many_wildcards_do_not_stall_the_match():
    pattern = matcher("**/*a*a*a*a*a*a*a*a/" * 20 + "b", excludes=False)
    folders = f"{'a' * 50}/" * 60
    assert pattern.match(f"{folders}b/")
    assert not pattern.match(f"{folders}c/")
