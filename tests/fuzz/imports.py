"""Fuzzes import resolution: whatever the manifests and specifiers say, a link leads to a listed file or says why not.

pip install atheris; python -m tests.fuzz.imports -max_total_time=180
"""

import json
import sys

import atheris

with atheris.instrument_imports(include=["ctxe_index.languages"]):
    from ctxe_index.base.paths import folder_of
    from ctxe_index.languages import load_language
    from ctxe_index.model.languages import LANGUAGES, language_of

    for language in LANGUAGES:
        load_language(language)

JSON_MANIFESTS = {
    "tsconfig.json": {
        "extends": ["./a/tsconfig.json", "kit/base"],
        "references": [{"path": "./a"}],
        "include": ["a/**/*"],
        "compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["a/*"]}, "rootDirs": ["a", "b"], "outDir": "dist"},
    },
    "package.json": {
        "name": "kit",
        "main": "dist/x.js",
        "typesVersions": {">=4.2": {"*": ["a/*"]}},
        "workspaces": ["a", "b/*"],
        "exports": {".": {"types": "./x.d.ts", "default": ["./x.js"]}, "./*": "./a/*.js"},
        "imports": {"#x/*": "./a/*"},
        "dependencies": {"kit": "workspace:*", "typescript": "^5.4.0"},
    },
    "pyrightconfig.json": {
        "extends": "a/pyrightconfig.json",
        "executionEnvironments": [{"root": "a", "extraPaths": ["b"]}],
    },
    "composer.json": {"autoload": {"psr-4": {"Kit\\": ["a/"]}, "files": ["x.php"], "classmap": ["b"]}},
}
TEXT_MANIFESTS = {
    "pyproject.toml": 'project.name = "kit"\nproject.dependencies = ["x"]\ntool.setuptools.package-dir = {"" = "a"}\n',
    "setup.cfg": "[options]\npackage_dir =\n  =a\n[tool:pytest]\npythonpath = b\n",
    "pnpm-workspace.yaml": "packages:\n  - 'a/*'\n",
    "go.mod": "module kit\nrequire x v1.0.0\nreplace x => ./a\n",
    "go.work": "use (\n./a\n)\n",
    "Cargo.toml": 'package.name = "kit"\nlib.path = "x.rs"\ndependencies.x = {path = "a"}\nworkspace.members = ["a"]\n',
}
SOURCES = {
    "x.py": "import kit.x\nfrom ..a import x\n",
    "__init__.py": "from . import x\n",
    "x.ts": 'import "kit/x"; import "@/x"; import "#x/x.js"; import "../x";\n',
    "x.go": 'package x\nimport "kit/a"\n',
    "x.rs": '#[path = "a/x.rs"] mod x;\nuse crate::x::y;\nuse kit::x;\n',
    "x.java": "package a;\nimport a.x;\n",
    "x.kt": "package a\nimport a.*\n",
    "x.cs": "using A;\nnamespace A;\n",
    "x.swift": "import Kit\n",
    "x.h": '#include "../x.h"\n#include <a/x.h>\n',
    "x.php": "<?php use Kit\\x; require __DIR__ . '/../x.php';\n",
    "x.rb": 'require "a/x"\nrequire_relative "../x"\n',
    "x.sh": 'source "$(dirname "$0")/../x.sh"\n',
}
FOLDERS = ["", "a/", "b/", "a/b/", "src/"]
ODD_VALUES = [None, True, 5, "", "*", "**", "..", "../../x", "/etc", "\ud800", "\0", [], [5], [[]], {}, {"*": None}]
ODD_TOML = ["5", "true", '""', '"../.."', '"/etc"', "[]", "[5]", "[[]]", "{}", "{x = 5}", "[{}]"]
IMPORTS = {
    name: load_language(language).extract(text.encode(), name[name.rindex(".") :]).imports
    for name, text in SOURCES.items()
    if (language := language_of(name))
}


class Files:
    """A `Tree` in memory."""

    def __init__(self, texts):
        self._texts = texts

    def root_name(self):
        return "kit"

    def is_file(self, path):
        return path in self._texts

    def is_folder(self, path):
        return not path or any(file.startswith(path + "/") for file in self._texts)

    def files_in(self, folder):
        return sorted(file for file in self._texts if folder_of(file) == folder)

    def files_named(self, name):
        return sorted(file for file in self._texts if file.rpartition("/")[2] == name)

    def providers(self, key):
        return []

    def read(self, path):
        return self._texts.get(path)

    def report(self, path, problem):
        assert problem

    def cached(self, function, *arguments):
        return function(self, *arguments)


def spliced(choices, text):
    start = choices.ConsumeIntInRange(0, len(text))
    return text[:start] + choices.ConsumeUnicodeNoSurrogates(6) + text[start + choices.ConsumeIntInRange(0, 4) :]


def mutated_value(choices, value):
    if choices.ConsumeIntInRange(0, 9) == 9:
        return choices.PickValueInList(ODD_VALUES)
    if isinstance(value, dict):
        return {key: mutated_value(choices, inner) for key, inner in value.items()}
    return [mutated_value(choices, inner) for inner in value] if isinstance(value, list) else value


def mutated_manifest(choices, name):
    if name in JSON_MANIFESTS:
        text = json.dumps(mutated_value(choices, JSON_MANIFESTS[name]))
    else:
        lines = TEXT_MANIFESTS[name].split("\n")
        odd = choices.ConsumeIntInRange(0, len(lines) - 1)
        if " = " in lines[odd]:
            lines[odd] = f"{lines[odd].partition(' = ')[0]} = {choices.PickValueInList(ODD_TOML)}"
        text = "\n".join(lines)
    return spliced(choices, text) if choices.ConsumeBool() else text


def check(data):
    choices = atheris.FuzzedDataProvider(data)
    name = choices.PickValueInList(sorted(IMPORTS))
    path = choices.PickValueInList(FOLDERS) + name
    texts = {folder + file: "" for folder in FOLDERS for file in SOURCES} | {path: SOURCES[name]}
    for _ in range(choices.ConsumeIntInRange(1, 4)):
        manifest = choices.PickValueInList([*JSON_MANIFESTS, *TEXT_MANIFESTS])
        texts[choices.PickValueInList(FOLDERS) + manifest] = mutated_manifest(choices, manifest)
    for written in IMPORTS[name]:
        for specifier in (written.specifier, spliced(choices, written.specifier)):
            for link in load_language(language_of(path)).link(
                Files(texts), path, written._replace(specifier=specifier)
            ):
                assert link.target in texts if link.status == "resolved" else link.target is None, link


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
