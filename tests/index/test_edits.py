"""Any sequence of edits equals a fresh index of the result."""

import os
import shutil
from contextlib import closing, suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import Tools, git, write_tree

PYTHON = [
    "def alpha(): ...\n",
    "from pkg import core\n\nclass Beta:\n    def alpha(self):\n        return core.gamma()\n",
    "from . import util, core\nfrom .sub.leaf import alpha\n# parses dates\ngamma = alpha()\n",
    "import pkg.sub.leaf\nimport util\ndef broken(:\n",
    "\0\0binary",
]
SCRIPT = [
    "export function alpha() {}\n",
    'import { alpha } from "@/lib";\nimport "./data.json";\nexport const beta = alpha();\n',
    'export * from "./lib";\nimport "kit";\nexport class Gamma {}\n',
]
ALIASES = '{"compilerOptions": {"paths": {"@/*": ["./%s*"]}}}'
JAVA = ["package a;\nclass A {}\n", "package a;\nimport a.*;\nimport b.*;\n", "package b;\nimport a.*;\nclass B {}\n"]
IGNORES = ["", "sub/\n", "*.ts\n!lib.ts\n", "core.py\nbase.json\n"]
CONTENTS = {
    **dict.fromkeys(
        ["main.py", "util.py", "pkg.py", "pkg/__init__.py", "pkg/core.py", "pkg/util.py", "pkg/sub/leaf.py"], PYTHON
    ),
    **dict.fromkeys(["src/pkg/__init__.py", "src/pkg/core.py", "build/util.py"], PYTHON),
    **dict.fromkeys(["lib.ts", "web/app.ts", "web/lib.ts", "web/lib/index.js", "kit/index.ts"], SCRIPT),
    **dict.fromkeys([".gitignore", "pkg/.gitignore", "web/.gitignore"], IGNORES),
    **dict.fromkeys(["A.java", "B.java", "pkg/A.java", "web/C.java", "src/test/D.java"], JAVA),
    "web/data.json": ["{}"],
    "pkg/pyvenv.cfg": [""],
    "base.json": [ALIASES % "", ALIASES % "web/"],
    "tsconfig.json": [ALIASES % "", ALIASES % "web/", '{"extends": "./base.json"}'],
    "package.json": ['{"workspaces": ["kit"]}', "{}"],
    "kit/package.json": ['{"name": "kit", "main": "index.ts"}', '{"name": "other"}'],
}
FOLDERS = ["pkg", "pkg/sub", "src", "src/pkg", "web", "web/lib", "kit", "build"]

FILE = st.sampled_from(sorted(CONTENTS))
FOLDER = st.sampled_from(FOLDERS)
WRITE = FILE.flatmap(lambda path: st.tuples(st.just("write"), st.just(path), st.sampled_from(CONTENTS[path])))
EDIT = st.one_of(
    WRITE,
    WRITE,
    st.tuples(st.just("remove"), FILE | FOLDER),
    st.tuples(st.just("move"), FILE, FILE),
    st.tuples(st.just("move"), FOLDER, FOLDER),
    st.tuples(st.just("link"), FILE, FILE),
    st.tuples(st.just("track")),
)
# After each batch of edits, one of the two processes heals.
STEPS = st.lists(st.tuples(st.lists(EDIT, min_size=1, max_size=4), st.booleans()), min_size=2, max_size=5)


def apply(root, action, *arguments):
    with suppress(OSError):
        if action == "write":
            write_tree(root, {arguments[0]: arguments[1].encode()})
        elif action == "remove":
            (shutil.rmtree if (root / arguments[0]).is_dir() else os.remove)(root / arguments[0])
        elif action == "move":
            os.rename(root / arguments[0], root / arguments[1])
        elif action == "link":
            (root / arguments[0]).symlink_to(root / arguments[1])
        else:
            git(root, "init", "-q", "--template=")
            git(root, "add", "-A", "-f")


def answers(tools):
    status = tools("project_index_status")
    files = tools("project_files")["files"]
    return {
        "status": [status[key] for key in ("files", "symbols", "imports", "languages", "reasons")],
        "files": files,
        "find": [tools("project_symbols_find", name=name)["hits"] for name in ("a", "alpha")],
        "edges": [tools("project_imports", file=f["file"], direction=d)["edges"] for f in files for d in ("in", "out")],
        "graph": [tools("project_imports", direction=direction)["items"] for direction in ("hotspots", "orphans")],
        "map": [tools("project_map", query=query)["files"] for query in ("", "alpha parses dates")],
    }


@settings(max_examples=40)
@given(st.lists(WRITE, min_size=8, max_size=20), STEPS)
def test_any_sequence_of_edits_equals_a_fresh_index(tmp_path_factory, first, steps):
    root, cache, fresh_cache = (tmp_path_factory.mktemp(name).resolve() for name in ("tree", "cache", "fresh"))
    for edit in first:
        apply(root, *edit)
    with (
        closing(Tools(root, cacheDir=str(cache), savingsEnabled=False)) as watching,
        closing(Tools(root, shell=True, cacheDir=str(cache), savingsEnabled=False)) as sweeping,
        closing(Tools(root, cacheDir=str(fresh_cache), savingsEnabled=False)) as fresh,
    ):
        watching("project_map", query="alpha")
        for edits, by_watcher in steps:
            for edit in edits:
                apply(root, *edit)
            (watching if by_watcher else sweeping)("project_map", query="alpha")
        assert answers(watching) == answers(fresh)
