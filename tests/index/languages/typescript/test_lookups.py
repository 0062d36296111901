"""What `module`, `moduleResolution`, the file's format and the form of an import decide."""

import json

import pytest

from ctxe_index.languages.typescript.versions import installed_for, satisfies
from tests.index.languages.checks import empty, targets
from tests.index.queries.navigation.fixture import check_definition

FORMS = """
import "#mode";
import("#mode").then(f);
import m = require("#mode");
type T = import("#mode").T;
let t: typeof import("#mode");
import type { U } from "#mode" with { "resolution-mode": "require" };
export type { U } from "#mode" with { "resolution-mode": "import" };
type V = import("#mode", { with: { "resolution-mode": "require" } }).V;
"""
BUNDLER = {"moduleResolution": "Bundler"}


@pytest.mark.parametrize(
    ("options", "package_type", "path", "statement", "call"),
    [
        ({"module": "NodeNext"}, "module", "a.ts", "m.ts", "m.ts"),
        ({"module": "nodenext"}, None, "a.ts", "c.ts", "m.ts"),
        ({"module": "node18"}, None, "a.mts", "m.ts", "m.ts"),
        ({"module": "node16"}, "module", "a.cts", "c.ts", "m.ts"),
        ({"module": "esnext"} | BUNDLER, "commonjs", "a.ts", "m.ts", "m.ts"),
        ({"module": "esnext"} | BUNDLER, None, "a.cts", "c.ts", "c.ts"),
        ({"module": "preserve"}, None, "a.cts", "c.ts", "m.ts"),
        ({"module": "commonjs"} | BUNDLER, "module", "a.ts", "c.ts", "c.ts"),
    ],
)
def test_an_import_takes_the_condition_of_what_it_is_compiled_to(root, options, package_type, path, statement, call):
    manifest = {"type": package_type, "imports": {"#mode": {"import": "./m.js", "require": "./c.js"}}}
    files = {"package.json": json.dumps(manifest), "tsconfig.json": json.dumps({"compilerOptions": options})}
    found = targets(root, path, empty("m.ts c.ts") | files | {path: FORMS})
    assert found == [statement, call, "c.ts", statement, statement, "c.ts", "m.ts", "c.ts"]


def test_a_definition_follows_the_form_of_its_import():
    check_definition("""
        //- tsconfig.json
        {"compilerOptions": {"module": "nodenext"}}
        //- package.json
        {"imports": {"#mode": {"import": "./m.js", "require": "./c.js"}}}
        //- c.ts
        export class Kit {}
        //- m.ts
        export class Kit {}
        //           ^^^
        //- a.ts
        import type { Kit } from "#mode" with { "resolution-mode": "import" };
        let kit: K$0it;
        import("#mode").then(loaded => loaded.K$0it);
    """)


@pytest.mark.parametrize(
    ("config", "version", "expected"),
    [
        ({"compilerOptions": BUNDLER}, "^5.4.0", "p/web.ts"),
        ({"compilerOptions": BUNDLER | {"customConditions": ["dev"]}}, "^5.4.0", "p/dev.ts"),
        ({"compilerOptions": BUNDLER | {"resolvePackageJsonExports": False}}, "^5.4.0", "p/main.ts"),
        ({"compilerOptions": {"module": "preserve"}}, "^5.4.0", "p/web.ts"),
        ({"compilerOptions": {"module": "node20"}}, "^5.4.0", "p/node.ts"),
        ({"compilerOptions": {"moduleResolution": "node"}}, "^6.0.0", "p/main.ts"),
        ({"compilerOptions": {"module": "commonjs"}}, "^5.4.0", "p/main.ts"),
        ({"compilerOptions": {"module": "commonjs"}}, "^6.0.0", "p/web.ts"),
        ({"compilerOptions": {"module": "esnext"}}, "~5.4", "p.ts"),
        ({"compilerOptions": {"module": "amd"}}, "^6.0.0", "p.ts"),
        ({}, "catalog:", "p/web.ts"),
        ({"extends": "not-installed", "compilerOptions": {"module": "esnext"}}, "^5.4.0", "p/node.ts"),
    ],
)
def test_module_resolution_and_its_defaults(check, config, version, expected):
    exports = {"dev": "./dev.ts", "node": "./node.ts", "default": "./web.ts"}
    files = {
        "package.json": {"workspaces": ["p"], "devDependencies": {"typescript": version}},
        "p/package.json": {"name": "p", "main": "main.ts", "exports": exports},
        "app/tsconfig.json": config,
    }
    check("app/a.ts", {"p": expected}, "p.ts p/dev.ts p/node.ts p/web.ts p/main.ts", files)


@pytest.mark.parametrize(("resolution", "expected"), [("node10", "b/index.ts"), ("bundler", "b.js")])
def test_node10_looks_everywhere_for_typescript_first(check, resolution, expected):
    files = {"tsconfig.json": {"compilerOptions": {"moduleResolution": resolution}}}
    check("a.ts", {"./b": expected}, "b.js b/index.ts", files)


def test_node10_still_follows_exports_where_nothing_else_leads(check):
    files = {
        "tsconfig.json": {"compilerOptions": {"moduleResolution": "node10"}},
        "package.json": {"name": "me", "exports": {"./x": "./b.js"}, "imports": {"#b": "./b.js"}},
    }
    check("a.ts", {"me/x": "b.ts", "#b": "b.ts"}, "b.ts", files)


@pytest.mark.parametrize(("path", "expected"), [("a.mts", "libs/p/index.ts"), ("a.cts", "p.ts")])
def test_a_module_of_node_adds_no_extension(check, path, expected):
    files = {
        "tsconfig.json": {"compilerOptions": {"module": "nodenext", "baseUrl": "."}},
        "package.json": {"workspaces": ["libs/p"]},
        "libs/p/package.json": {"name": "p"},
    }
    check(path, {"p": expected, "./p": "p.ts"}, "p.ts libs/p/index.ts", files)


@pytest.mark.parametrize(
    ("dependency", "met", "unmet"),
    [
        (
            "~5.4.2",
            ["*", "5.x", "<=5.4", ">= 4.2 <6", "4.9 - 5.4", "^5.1", "<4 || ~5.4"],
            ["<5.4", ">5.4", "5.3", "^4"],
        ),
        ("^5.0.0", [">=5.5", "<6"], ["<=5.0", ">5"]),
        (">=4", [">=7"], ["<6"]),
    ],
)
def test_version_ranges(dependency, met, unmet):
    assert [wanted for wanted in met + unmet if satisfies(installed_for(dependency), wanted)] == met
