import json

import pytest

from tests.index.languages.checks import empty, targets
from tests.support import write_tree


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
        "./Photo.JPG": "s/Photo.JPG",
        "./data": "s/data.json",
        "./Tab": "s/Tab.ios.js s/Tab.android.js",
        "./Index": "unresolved",
        "../../up": "outside",
        "../node_modules/x": "external",
        "node:fs": "external",
        "lib": "external",
        "@/nothing": "unresolved",
    }
    paths = "s.ts s/index.ts s/lib/start.js s/logo.svg s/Photo.JPG s/data.json s/Tab.ios.js s/Tab.android.js"
    check("s/a.ts", expected, paths, {"s/lib/package.json": {"main": "start"}})


def test_what_the_compiler_finds_wins_over_what_only_a_bundler_would(check):
    expected = {"./b": "b/index.ts", "./c": "c.ts", "./d": "d/index.js", "./e.d.ts": "e.ts", "./f.ts": "f.js"}
    expected |= {"./g.tsx": "g.ts", "./V.svelte": "V.svelte", "./s.css": "s.d.css.ts s.css"}
    paths = (
        "b.json b.mts b/index.ts c c.ts d.vue d/index.js e.ts e.d.ts f.js g.ts V.svelte V.svelte.ts s.css s.d.css.ts"
    )
    check("a.ts", expected, paths)


@pytest.mark.parametrize(
    ("suffixes", "expected"),
    [
        ([".tv", ""], {"./b.js": "b.tv.ts", "./c": "c.ts", "./d": "d.ts", "@/b": "b.tv.ts", "#b": "b.tv.ts"}),
        (["", ".tv"], {"./b": "b.ts", "./e": "e.tv.ts", "./f": "f/index.tv.ts"}),
    ],
)
def test_module_suffixes_are_tried_for_each_extension(check, suffixes, expected):
    files = {
        "tsconfig.json": options(moduleSuffixes=suffixes, paths={"@/*": ["./*"]}),
        "package.json": {"imports": {"#b": "./b.js"}},
    }
    check("a.ts", expected, "b.ts b.tv.ts c.ts c.tv.js d.ts d/index.tv.ts e.tv.ts f/index.tv.ts", files)


def test_details_of_paths(check):
    paths = {"@/*": ["one/*"], "@/*.js": ["two/*"], "exact": ["b.js"], "both/*": ["one/*", "two/*"]}
    expected = {"@/c.js": "one/c.ts", "exact": "b.js", "both/d": "two/d.ts"}
    check("a.ts", expected, "b.js b.ts one/c.ts two/c.ts one/d.json two/d.ts", {"tsconfig.json": options(paths=paths)})


def test_type_roots_serve_a_name_that_is_no_dependency(check):
    files = {"tsconfig.json": options(typeRoots=["types"]), "package.json": {"dependencies": {"real": "1"}}}
    check("a.ts", {"made": "types/made/index.d.ts", "real": "external"}, "types/made/index.d.ts types/real.d.ts", files)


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


def test_details_of_exports_and_imports(check):
    imports = {"#old/": "./parts/", "#t/*": "./*/*.js", "#t/*.js": "./parts/*.js", "#alias": "@/b", "#loop": "#loop"}
    imports |= {"#typed": {"types@<5": "./gone.d.ts", "types@>=5": "./m.d.ts"}, "#next": ["./c.d.ts", "./parts/b.js"]}
    expected = {"#old/b.js": "parts/b.ts", "#t/x": "x/x.ts", "#t/b.js": "parts/b.ts", "#alias": "parts/b.ts"}
    expected |= {"#loop": "unresolved", "#typed": "m.d.ts", "#next": "parts/b.ts"}
    files = {"package.json": {"imports": imports}, "tsconfig.json": options(paths={"@/*": ["parts/*"]})}
    check("a.ts", expected, "parts/b.ts x/x.ts gone.d.ts m.d.ts m.ts c.ts", files)


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        ({"types": "b.d.ts", "typings": "c.d.ts"}, {"p": "p/c.d.ts"}),
        ({"exports": {"import": "./m.js", "default": "./c.js"}}, {"p": "p/c.d.ts"}),
        ({"module": "m.js"}, {"p": "p/index.ts"}),
        ({"typesVersions": {"<5": {"*": ["gone/*"]}, "*": {"*": ["v/*"]}}}, {"p": "p/v/index.ts", "p/b": "p/v/b.ts"}),
        ({"typesVersions": {">=4.2": {"e": ["v/b.ts"]}}}, {"p": "p/index.ts", "p/e": "p/v/b.ts"}),
    ],
)
def test_entries_of_a_package(check, manifest, expected):
    files = {"package.json": {"workspaces": ["p"]}, "p/package.json": {"name": "p"} | manifest}
    check("a.ts", expected, "p/index.ts p/b.d.ts p/c.d.ts p/m.js p/gone/b.ts p/v/index.ts p/v/b.ts", files)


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
        ("made/b.d.mts", options(declarationDir="made", rootDir="code"), "p/code/b.mts"),
        ("made/code/b.js", options(outDir="made", composite=True) | {"include": ["code"]}, "p/code/b.ts"),
        ("made/b.js", options(outDir="made") | {"include": ["code/x", "code/*.ts"]}, "p/code/b.ts"),
        ("../made/p/b.js", options(outDir="../made/p", rootDir="code"), "p/code/b.ts"),
        ("kept/b.js", options(outDir="kept", rootDir="code"), "p/code/b.ts"),
        ("kept/b.js", {}, "p/kept/b.js"),
        ("dist/esm/b.mjs", {}, "p/src/b.ts"),
        ("dist/p.bundle.js", {}, "p/src/index.ts"),
    ],
)
def test_build_output_leads_to_its_source(check, entry, config, source):
    files = {"package.json": {"workspaces": ["p"]}, "p/package.json": {"name": "p", "main": entry}}
    paths = "p/b.js p/code/b.ts p/code/b.mts p/kept/b.js p/src/b.ts p/src/index.ts"
    check("a.ts", {"p": source}, paths, files | {"p/tsconfig.build.json": config})


def test_the_output_of_a_referenced_project_leads_to_its_source(check):
    files = {
        "app/tsconfig.json": options(paths={"core": ["../made/core"]}) | {"references": [{"path": "../core"}]},
        "core/tsconfig.json": options(outDir="../made/core"),
    }
    check("app/a.ts", {"core": "core/index.ts", "../made/core/b.js": "core/b.ts"}, "core/index.ts core/b.ts", files)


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
        ('{"references": [{"path": "./.nuxt"}]}', 'refers to "./.nuxt", which does not exist'),
        ('{"extends": "./tsconfig.json"}', "extends itself"),
    ],
)
def test_a_broken_config_is_reported(root, tools, config, cause):
    write_tree(root, {"tsconfig.json": config, "a.ts": 'import "./b"', "b.ts": ""})
    assert "tsconfig.json" in (status := tools("project_index_status")["text"])
    assert cause in status
    assert [edge["to"] for edge in tools("project_imports", file="a.ts", direction="out")["edges"]] == ["b.ts"]
