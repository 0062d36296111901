import json

import pytest

from tests.index.languages.checks import empty, targets
from tests.support import write_tree


@pytest.fixture
def check(root):
    """Takes the importer, each specifier with what it must reach, the empty files, and the JSON or text files."""

    def check(path, expected, paths="", files=None):
        texts = {name: text if isinstance(text, str) else json.dumps(text) for name, text in (files or {}).items()}
        source = "".join(f'import "{specifier}";\n' for specifier in expected)
        found = targets(root, path, empty(paths) | texts | {path: source})
        assert dict(zip(expected, found, strict=True)) == expected

    return check


def options(**values):
    return {"compilerOptions": values}


@pytest.mark.parametrize("extension", ["ts", "js"])
def test_each_language_prefers_its_own_files(check, extension):
    expected = {"./b": f"b.{extension}", "./b.js": f"b.{extension}", "./c": f"c/index.{extension}", "./d.mjs": "d.mts"}
    check(f"a.{extension}", expected, "b.ts b.js c/index.ts c/index.js d.mts")


def test_relative_paths(check):
    expected = {
        ".": "s/index.ts",
        "../s": "s.ts",
        "../s/": "s/index.ts",
        "./lib": "s/lib/start.js",
        "./logo.svg?raw": "s/logo.svg",
        "raw-loader!./logo.svg": "s/logo.svg",
        "./data": "s/data.json",
        "./Tab": "s/Tab.ios.js s/Tab.android.js",
        "./Index": "unresolved",
        "../../up": "outside",
        "../node_modules/x": "external",
        "node:fs": "external",
        "lib": "external",
        "@/nothing": "unresolved",
    }
    paths = "s.ts s/index.ts s/lib/start.js s/logo.svg s/data.json s/Tab.ios.js s/Tab.android.js"
    check("s/a.ts", expected, paths, {"s/lib/package.json": {"main": "start"}})


def test_paths(check):
    paths = {"*": ["types/*"], "@/*": ["gone/*", "src/*"], "@/ui/*": ["kit/*"], "up": ["../x"], "n": ["node_modules/m"]}
    expected = {"@/b": "src/b.ts", "@/ui/c": "kit/c.ts", "@/no": "unresolved", "t": "types/t.d.ts", "pkg": "external"}
    expected |= {"up": "outside", "n": "external"}
    check("a.ts", expected, "src/b.ts src/ui/c.ts kit/c.ts types/t.d.ts", {"jsconfig.json": options(paths=paths)})


def test_extends_arrays_packages_and_config_dir(check):
    files = {
        "package.json": {"workspaces": ["tools/*"]},
        "tools/ts/package.json": {"name": "@x/ts"},
        "tools/ts/base.json": options(paths={"~/*": ["${configDir}/src/*"]}),
        "first.json": options(paths={"~/*": ["wrong/*"]}, baseUrl="libs"),
        "app/tsconfig.json": '// Shared.\n{"extends": ["../first", "@x/ts/base.json",],}',
    }
    check("app/a.ts", {"~/b": "app/src/b.ts", "c": "libs/c.ts"}, "app/src/b.ts libs/wrong/b.ts libs/c.ts", files)


def test_the_referenced_project_that_includes_the_file(check):
    files = {
        "tsconfig.json": {"files": [], "references": [{"path": "./tsconfig.node.json"}, {"path": "tsconfig.app.json"}]},
        "tsconfig.node.json": {"include": ["*.ts"]} | options(paths={"@/*": ["./*"]}),
        "tsconfig.app.json": {"include": ["src"]} | options(paths={"@/*": ["./src/*"]}),
    }
    check("src/[id]/a.ts", {"@/b": "src/b.ts"}, "b.ts src/b.ts", files)


def test_root_dirs_and_module_suffixes(check):
    config = options(rootDirs=["src", "made"], moduleSuffixes=[".tv", ""])
    expected = {"./b": "made/v/b.ts", "./c": "src/v/c.tv.ts"}
    check("src/v/a.ts", expected, "made/v/b.ts src/v/c.ts src/v/c.tv.ts", {"tsconfig.json": config})


def test_exports_imports_and_self_reference(check):
    exports = {
        ".": {"require": "./c.cjs", "browser": "./web.js", "import": "./m.js"},
        "./x/*": "./parts/*.js",
        "./x/secret": None,
    }
    manifest = {"name": "me", "exports": exports, "imports": {"#p/*": "./parts/*", "#dep": "other"}}
    expected = {"me": "m.ts", "me/x/b": "parts/b.ts", "me/x/secret": "unresolved", "me/m.js": "unresolved"}
    expected |= {"#p/b.js": "parts/b.ts", "#dep": "external", "#no": "unresolved"}
    check("a.ts", expected, "c.cjs web.js m.ts parts/b.ts parts/secret.ts", {"package.json": manifest})


def test_require_takes_its_own_condition(root):
    manifest = json.dumps({"name": "me", "exports": {"import": "./m.js", "require": "./c.js"}})
    files = empty("m.js c.js") | {"package.json": manifest, "a.js": 'require("me"); import("me")'}
    assert targets(root, "a.js", files) == ["c.js", "m.js"]


@pytest.mark.parametrize(
    "workspace",
    [
        {"package.json": {"workspaces": ["./libs/*", "!libs/off"]}},
        {"package.json": {"workspaces": {"packages": ["libs/on"]}}},
        {"pnpm-workspace.yaml": "packages:\n  # all\n  - 'libs/**'\n  - \"!**/off/**\"\nother:\n  - demo/*\n"},
        {"pnpm-workspace.yaml": "packages: [libs/on]"},
        {"app/package.json": {"dependencies": {"on": "file:../libs/on"}}},
    ],
)
def test_only_members_of_the_workspace_are_packages(check, workspace):
    folders = ["libs/on", "libs/off", "demo/apart"]
    manifests = {f"{folder}/package.json": {"name": folder.partition("/")[2]} for folder in folders}
    expected = {"on": "libs/on/index.js", "off": "external", "apart": "external"}
    check("app/a.ts", expected, " ".join(f"{folder}/index.js" for folder in folders), manifests | workspace)


@pytest.mark.parametrize(("version", "expected"), [("^2.1.0", "p/index.js"), ("^1.0.0", "external")])
def test_another_major_version_comes_from_the_registry(check, version, expected):
    files = {
        "package.json": {"workspaces": ["p"], "dependencies": {"p": version}},
        "p/package.json": {"name": "p", "version": "2.3.0"},
    }
    check("a.ts", {"p": expected}, "p/index.js", files)


@pytest.mark.parametrize(
    ("entry", "config", "source"),
    [
        ("made/b.js", options(outDir="made", rootDir="code"), "p/code/b.ts"),
        ("made/b.d.ts", options(outDir="made") | {"include": ["code/**/*"]}, "p/code/b.ts"),
        ("dist/esm/b.mjs", {}, "p/src/b.ts"),
        ("dist/p.bundle.js", {}, "p/src/index.ts"),
    ],
)
def test_build_output_that_is_not_there(check, entry, config, source):
    files = {"package.json": {"workspaces": ["p"]}, "p/package.json": {"name": "p", "main": entry}}
    check("a.ts", {"p": source}, "p/code/b.ts p/src/b.ts p/src/index.ts", files | {"p/tsconfig.build.json": config})


def test_values_of_the_wrong_type_count_as_absent(check):
    config = {"extends": 1, "references": [1], "compilerOptions": {"paths": {"b": 1}, "baseUrl": [], "rootDirs": 2}}
    files = {"tsconfig.json": config, "package.json": {"name": [], "workspaces": 3, "imports": [], "dependencies": 1}}
    check("a.ts", {"./b": "b.ts", "c": "external", "#d": "unresolved"}, "b.ts", files)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('{"compilerOptions": {', "not valid JSON"),
        ("[]", "not a JSON object"),
        ('{"extends": "./gone"}', "does not exist"),
        ('{"extends": "./tsconfig.json"}', "extends itself"),
    ],
)
def test_a_broken_config_is_reported(root, tools, config, cause):
    write_tree(root, {"tsconfig.json": config, "a.ts": 'import "./b"', "b.ts": ""})
    assert "tsconfig.json" in (status := tools("project_index_status")["text"])
    assert cause in status
    assert [edge["to"] for edge in tools("project_imports", file="a.ts", direction="out")["edges"]] == ["b.ts"]
