"""Compares import resolution with TypeScript's, on generated workspaces. It counts the imports that tsc resolves.

npm install typescript@6 (or 5); python -m tests.fuzz.tsc_imports node_modules/typescript [TREES [FIRST_SEED]]
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from tests.support import indexed, write_tree

STEMS = ["a", "b", "c", "a/index", "b/index", "index"]
ENDINGS = [
    ".ts",
    ".ts",
    ".tsx",
    ".d.ts",
    ".js",
    ".jsx",
    ".mts",
    ".cts",
    ".mjs",
    ".d.cts",
    ".json",
    ".ios.ts",
    ".ios.js",
]
BUILT = {".ts": (".js", ".d.ts"), ".mts": (".mjs", ".d.mts"), ".cts": (".cjs", ".d.cts")}
CONDITIONS = ["import", "require", "node", "types", "browser", "dev", "default", "types@>=5.5", "types@<5"]
PREFIXES = ["./", "../gen/", "../src/", "@/", "@/", "", "#p/", "#q/", "app/", "@x/lib/", "@x/lib/", "@x/lib/src/"]
WHOLE = ["@own", "@own", ".", "..", "#e", "#e", "#dep", "app", "@x/lib", "@x/lib", "@x/lib/e", "../../lib", "one"]
FORMS = [
    'import "{}";',
    'import "{}";',
    'export * from "{}";',
    'import("{}");',
    'import("{}").then(f);',
    'import m = require("{}");',
    'type T = import("{}").T;',
    'let v: typeof import("{}");',
    'import type {{ T }} from "{}" with {{ "resolution-mode": "require" }};',
    'import type {{ T }} from "{}" with {{ "resolution-mode": "import" }};',
    'type T = import("{}", {{ with: {{ "resolution-mode": "require" }} }}).T;',
]
MODULES = [
    {},
    {"target": "es2020"},
    *({"module": module} for module in ("commonjs", "ESNext", "amd", "preserve", "Node16", "node18", "nodenext")),
    *({"module": module, "moduleResolution": "Bundler"} for module in ("esnext", "preserve", "commonjs")),
    *({"module": module, "moduleResolution": "node"} for module in ("esnext", "commonjs")),
    {"module": "nodenext", "moduleResolution": "nodenext"},
    {"module": "esnext", "moduleResolution": "classic"},
]
INCLUDES = ["src", "src/**/*", "src/*.ts", "**/*", "./test/", "**/*.spec.ts", ".hid", "*/u?e.*", "src/**/*.mts", "."]
IMPORTERS = ["src/use.ts", "src/use1.mts", "src/use2.cts", "src/use.spec.ts", "test/use.tsx", ".hid/use.ts"]


class Workspace:
    """An application that imports from itself, and from a library whose build output git ignores."""

    def __init__(self, seed, version):
        self.random = Random(seed)
        self.files = {".gitignore": "dist\n.made\nnode_modules\n"}
        self.sources = {}
        self.files["package.json"] = {"workspaces": ["app", "lib"], "devDependencies": {"typescript": version}}
        for folder in ("app/src", "app/gen", "app", "lib", "lib/old"):
            for stem in STEMS:
                self.files |= {f"{folder}/{stem}{ending}": "" for ending in self.some(ENDINGS, 0, 4)}
        self.library()
        self.application()
        self.importers = [f"app/{path}" for path in self.some(IMPORTERS, 3, 3)]
        for path in self.importers:
            self.files[path] = "".join(self.pick(FORMS).format(self.specifier()) + "\n" for _ in range(40))
        # JavaScript prefers the file that runs, so only the choice of its config is compared.
        self.importers.append("app/src/plain.js")
        self.files["app/src/plain.js"] = 'import "@own";\n'

    def pick(self, choices):
        return self.random.choice(choices)

    def some(self, choices, least, most):
        return self.random.sample(choices, self.random.randint(least, most))

    def maybe(self, chance, **fields):
        return {key: value for key, value in fields.items() if self.random.random() < chance}

    def specifier(self):
        if self.random.random() < 0.4:
            return self.pick(WHOLE)
        return (
            self.pick(PREFIXES) + self.pick("abc") + self.pick(["", "", "", ".js", ".js", ".mjs", ".cjs", ".ts", "/"])
        )

    def target(self, folders, stem=None, depth=0):
        roll = self.random.random() + depth * 0.3
        if roll < 0.6:
            return {key: self.target(folders, stem, depth + 1) for key in self.some(CONDITIONS, 2, 5)}
        if roll < 0.7:
            return [self.target(folders, stem, depth + 1) for _ in range(2)]
        return self.entry(folders, stem) if self.random.random() < 0.97 else None

    def entry(self, folders, stem=None):
        folder = self.pick(folders)
        ending = self.pick([".js", ".js", ".js", ".d.ts", ".js" if folder == "dist/" else ".ts", ".mjs", ".cjs"])
        return f"./{folder}{stem or self.pick(STEMS)}{ending}"

    def mapping(self, prefix, folders):
        patterns = {f"{prefix}*": "*", f"{prefix}*.js": "*", f"{prefix}a*": "b*", f"{prefix}b": None}
        mapping = {key: self.target(folders, patterns[key]) for key in self.some(list(patterns), 1, 3)}
        return mapping | self.maybe(0.2, **{prefix: f"./{self.pick(folders)}"} if prefix != "./" else {})

    def library(self):
        for stem in STEMS:
            for ending in BUILT:
                self.files[f"lib/src/{stem}{ending}"] = ""
                for built in BUILT[ending]:
                    self.files[f"lib/dist/{stem}{built}"] = ""
                    self.sources[f"lib/dist/{stem}{built}"] = f"lib/src/{stem}{ending}"
        folders = ["dist/", "src/", "", "old/"]
        exports = {".": self.target(folders), "./e": self.target(folders)} | self.mapping("./", folders)
        versions = {key: {self.pick(["*", "a", "e"]): [self.pick(["old/*", "old/a.js", "dist/c.d.ts"])]} for key in
                    self.some(["*", "<5.0", ">=5.2", "<=5.9", "~4.9 || >=6"], 1, 3)}  # fmt: skip
        self.files["lib/package.json"] = {
            "name": "@x/lib",
            **self.maybe(0.5, exports=self.pick([exports, exports, self.target(folders)]), main=self.entry(folders)),
            **self.maybe(0.25, types=self.entry(folders), typings=self.entry(folders), typesVersions=versions),
            **self.maybe(0.3, type="module", module=self.entry(folders)),
        }
        options = {"outDir": "dist", "rootDir": "src", "composite": True}
        self.files["lib/tsconfig.json"] = {"compilerOptions": options, "include": ["src"]}

    def application(self):
        folders = ["src/", "gen/", ""]
        imports = {"#e": self.target(folders), "#dep": self.pick(["@x/lib", "@x/lib/e", "@/a", "#e"])}
        self.files["app/package.json"] = {
            "name": "app",
            "imports": imports | self.mapping("#p/", folders) | {"#q/*": self.pick(["./src/*", "@x/lib/*"])},
            **self.maybe(0.6, exports={".": self.target(folders)} | self.mapping("./", folders)),
            **self.maybe(0.6, type=self.pick(["module", "module", "commonjs"])),
        }
        bases = {f"node_modules/kit/{name}.json": self.config("${configDir}/") for name in ("one", "two", "tsconfig")}
        offered = {key: self.pick(["./one.json", "./two.json"]) for key in self.some(CONDITIONS[:7], 2, 5)}
        offered["default"] = "./one.json"
        kit = self.maybe(0.5, exports={".": offered, "./one": offered}, tsconfig="two.json")
        self.files |= bases | {"node_modules/kit/package.json": kit, "base.jsonc": self.config("./app/")}
        inner = {"app/tsconfig.app.json": "./", "app/.made/tsconfig.json": "../", "conf/tsconfig.json": "../app/"}
        outer = {"app/tsconfig.json": "./", "app/jsconfig.json": "./", "tsconfig.json": "./app/"}
        chosen = self.some(list(inner), 0, 3)
        for path in [*chosen, *self.some(list(outer), 1, 3)]:
            up = "../" * path.count("/") or "./"
            config = self.config((inner | outer)[path])
            config |= self.maybe(0.5, extends=self.some(["kit", "kit/one", f"{up}base.jsonc"], 1, 2))
            later = chosen[chosen.index(path) + 1 :] if path in chosen else chosen
            referred = [name.removesuffix("/tsconfig.json") for name in self.some(later, 0, len(later))]
            config["references"] = [{"path": up + name} for name in referred + self.some(["lib"], 0, 1)]
            config["compilerOptions"]["composite"] = True
            self.files[path] = config

    def config(self, app):
        """`app` is the path from the config to the application."""
        base = app if app.startswith("$") else "."
        own = f"own{len(self.files)}.ts"
        self.files[f"app/{own}"] = ""
        aliases = {"@/*": ["gen/*", "src/*"], "@/*.js": ["gen/*.js"], "@/a": ["b.js"], "*": ["src/*"], "one": ["src/a"]}
        paths = {key: [app + target for target in aliases[key]] for key in self.some(list(aliases), 1, 3)}
        options = self.pick(MODULES) | self.maybe(0.8, paths=paths | {"@own": [app + own]})
        options |= self.maybe(0.3, rootDirs=[app + "src", app + "gen"], customConditions=["dev"], allowJs=True)
        options |= self.maybe(0.15, moduleSuffixes=self.pick([[".ios", ""], ["", ".ios"], [".ios"]]), baseUrl=base)
        options |= self.maybe(0.05, resolvePackageJsonExports=False, customConditions=None, paths=None)
        listed = self.maybe(0.6, include=[app + pattern for pattern in self.some(INCLUDES, 1, 2)])
        listed |= self.maybe(
            0.25, exclude=[app + self.pick(INCLUDES)], files=[app + name for name in self.some(IMPORTERS, 0, 1)]
        )
        return {"compilerOptions": options} | listed

    def write(self, root):
        write_tree(
            root, {path: text if isinstance(text, str) else json.dumps(text) for path, text in self.files.items()}
        )
        (root / "node_modules/@x").mkdir()
        (root / "node_modules/@x/lib").symlink_to("../../lib")
        (root / "node_modules/app").symlink_to("../app")


def compare(workspace, root, oracle):
    """Each import that tsc resolves: where it stands, tsc's file, and ours."""
    workspace.write(root)
    print(json.dumps([str(root / path) for path in workspace.importers]), file=oracle.stdin, flush=True)
    with indexed(root) as view:
        for path, answer in zip(workspace.importers, json.loads(oracle.stdout.readline()), strict=True):
            for (statement, text), links in view.imports_of(path) if answer else ():
                # The server makes up the declarations that a referenced project would write.
                if (found := answer["lines"].get(str(statement.line))) and Path(found).exists():
                    expected = re.sub(f"^{root}/", "", found)
                    place = f"{path}:{statement.line} under {Path(answer['config']).relative_to(root)}: {text}"
                    yield (
                        place,
                        workspace.sources.get(expected, expected),
                        [link.target or link.status for link in links],
                    )


def main(typescript, trees="200", first="0"):
    command = ["node", Path(__file__).with_suffix(".mjs"), Path(typescript).resolve()]
    total = wrong = 0
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as oracle:
        version = json.loads(oracle.stdout.readline())
        for seed in range(int(first), int(first) + int(trees)):
            with tempfile.TemporaryDirectory() as folder:
                for place, expected, found in compare(Workspace(seed, version), Path(folder).resolve(), oracle):
                    total += 1
                    if found != [expected]:
                        wrong += 1
                        print(f"seed {seed}, {place} leads to {' '.join(found)}, not {expected}")
    print(f"TypeScript {version}: {wrong} of {total} imports differ")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
