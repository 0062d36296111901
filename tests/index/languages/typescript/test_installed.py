import json

import pytest

from ctxe_index.model.facts import Import
from tests.support import git, indexed, write_tree


def reached(root, importer, specifier):
    with indexed(root) as view:
        links = view.link(importer, Import(specifier, 1))
        return " ".join((link.target or link.status).rpartition("node_modules/")[2] for link in links)


def package(name, *files, **manifest):
    return {f"node_modules/{name}/package.json": json.dumps(manifest)} | {f"node_modules/{name}/{f}": "" for f in files}


EXPORTS = {".": {"require": "./a.cjs", "import": {"types": "./a.d.mts", "default": "./a.mjs"}}, "./*": "./lib/*.js"}
LAYOUTS = {
    "types": ("kiln", package("kiln", "a.js", "b.d.ts", main="a.js", types="b.d.ts"), "kiln/b.d.ts"),
    "beside main": ("kiln", package("kiln", "a.js", "a.d.ts", main="a.js"), "kiln/a.d.ts"),
    "exports": ("kiln", package("kiln", "a.cjs", "a.mjs", "a.d.mts", exports=EXPORTS), "kiln/a.d.mts"),
    "subpath": ("kiln/b", package("kiln", "lib/b.js", "lib/b.d.ts", exports=EXPORTS), "kiln/lib/b.d.ts"),
    "@types": ("kiln", package("kiln", "index.js") | package("@types/kiln", "index.d.ts"), "@types/kiln/index.d.ts"),
    "scoped @types": ("@a/b/c", package("@types/a__b", "c.d.ts"), "@types/a__b/c.d.ts"),
    "no declarations": ("kiln", package("kiln", "index.js"), "kiln/index.js"),
    "relative": ("../node_modules/kiln/a", package("kiln", "a.d.ts"), "kiln/a.d.ts"),
    "generated": (".kiln/client", package(".kiln", "client.d.ts"), ".kiln/client.d.ts"),
    "shipped sources": (
        "kiln",
        package("kiln", "src/a.ts", "out/a.d.ts", types="out/a.d.ts")
        | {"node_modules/kiln/tsconfig.json": '{"compilerOptions": {"outDir": "out", "rootDir": "src"}}'},
        "kiln/out/a.d.ts",
    ),
    "broken manifest": (
        "kiln",
        package("kiln", "index.d.ts") | {"node_modules/kiln/package.json": "{"},
        "kiln/index.d.ts",
    ),
    "half installed": ("kiln", package("kiln", types="gone.d.ts"), "external"),
    "not installed": ("kiln", {}, "external"),
}


@pytest.mark.parametrize(("specifier", "files", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_package_is_entered_by(root, specifier, files, expected):
    write_tree(root, files | {"src/a.ts": ""})
    assert reached(root, "src/a.ts", specifier) == expected


def test_a_package_of_pnpm_sees_its_own_dependencies(root):
    store = ".pnpm/kiln@1/node_modules"
    write_tree(root, package(f"{store}/kiln", "index.d.ts") | package(".pnpm/clay@2/node_modules/clay", "index.d.ts"))
    write_tree(root, package("clay", "other.d.ts", types="other.d.ts") | {"a.ts": ""})
    (root / "node_modules/kiln").symlink_to(f"{store}/kiln")
    (root / f"node_modules/{store}/clay").symlink_to("../../clay@2/node_modules/clay")
    assert reached(root, "a.ts", "kiln") == "kiln/index.d.ts"
    assert reached(root, f"{root}/node_modules/{store}/kiln/index.d.ts", "clay") == "clay/index.d.ts"


def test_a_package_imports_its_own_files(root):
    write_tree(root, package("kiln", "a.d.mts", "b.d.mts", "c/index.d.ts", imports={"#b": "./b.mjs"}))
    found = [reached(root, f"{root}/node_modules/kiln/a.d.mts", specifier) for specifier in ("./b.mjs", "./c", "#b")]
    assert found == ["kiln/b.d.mts", "kiln/c/index.d.ts", "kiln/b.d.mts"]


def test_a_part_of_a_repository_finds_the_packages_above_it(root):
    write_tree(root, package("kiln", "index.d.ts") | {"apps/web/a.ts": ""})
    git(root, "init")
    assert reached(root / "apps/web", "a.ts", "kiln") == "kiln/index.d.ts"
