"""How costs grow: with ten times the code, in a new worktree, while idle, and over 10,000 requests.

python -m tests.bench.growth [size|packages|worktree|idle|endurance...]    (Linux)
"""

import os
import random
import re
import shutil
import sys
import time
from functools import partial
from statistics import median

import psutil

from tests.bench.projects import copy_of, project, scratch
from tests.bench.speed import disk_mib, first_answer, heal_times, memory_mib, sampled_names, seconds
from tests.support import ctxe, git, write_tree
from tests.wire import Wire

PACKAGES = {
    "Go": ("a/f{0}.go", "package a\nfunc F{0}() {{}}\n", "u/p{0}/u.go", 'package p\nimport "m/a"\nvar V = a.F{0}\n'),
    "Java": ("a/C{0}.java", "package a;\nclass C{0} {{}}\n", "b/S{0}.java", "import a.*;\nclass S{0} {{}}\n"),
    "C#": ("a/C{0}.cs", "namespace A;\nclass C{0} {{}}\n", "b/S{0}.cs", "using A;\nclass S{0} {{}}\n"),
}


def row(subject, figure):
    print(f"| {subject} | {figure} |", flush=True)


def size():
    """Ten packages, each a copy of Django that imports itself. Every name then has ten times the hits."""
    names = sampled_names(project("django"))
    costs = []
    for copies in (1, 10):
        with scratch() as root, scratch() as home:
            for number in range(copies):
                for file in shutil.copytree(project("django") / "django", root / f"django{number}").rglob("*.py"):
                    file.write_bytes(re.sub(rb"(?<=from |port )django\b", b"django%d" % number, file.read_bytes()))
            cold, _ = first_answer(root, home, names[0])
            with Wire(root, home) as server:
                server.initialize().tool("project_index_status")
                find = median(seconds(server.tool, "project_symbols_find", name=name) for name in names)
                costs.append((cold, find, median(heal_times(server))))
    for subject, small, large in zip(("first index", "find", "one-file heal"), *costs, strict=True):
        row(f"{subject}: ten Djangos / one", f"{large / small:.1f}")


def packages():
    """One package of 200 or 2,000 files, with half as many importers."""
    for language, (member, body, user, use) in PACKAGES.items():
        costs = []
        for files in (200, 2000):
            with scratch() as root, scratch() as home:
                write_tree(root, {member.format(n): body.format(n) for n in range(files)} | {"go.mod": "module m\n"})
                write_tree(root, {user.format(n): use.format(n) for n in range(files // 2)})
                find = partial(ctxe, "find", "0", cwd=root, env={**os.environ, "CTXE_HOME": str(home)}, check=True)
                cold, disk = seconds(find), disk_mib(home)
                write_tree(root, {member.format(files): body.format(files)})
                costs.append((cold, disk, seconds(find)))
        ratios = ", ".join(f"{large / small:.1f}" for small, large in zip(*costs, strict=True))
        row(f"a {language} package of ten times the files: first index, disk, a new file", ratios)


def worktree():
    for name in ("django", "homeassistant"):
        with copy_of(name) as root, scratch() as home:
            for command in ("init -q", "add -A", "commit -qm start", "worktree add -q ../other"):
                git(root, *command.split())
            (root.parent / "other/extra.py").write_text("def only_here(): ...\n")
            first_answer(root, home, "setup")
            warm = median(first_answer(root, home, "setup")[0] for _ in range(3))
            new, _ = first_answer(root.parent / "other", home, "setup")
            with Wire(root.parent / "other", home) as server:
                parsed = server.initialize().tool("project_index_status")["history"][-1]["scannedBytes"]
        row(f"a new worktree of {name}: first answer / restart; bytes parsed", f"{new / warm:.2f}; {parsed}")


def idle(wait=30):
    with scratch() as home, Wire(project("homeassistant"), home) as server:
        server.initialize().tool("project_index_status")
        server.tool("project_search", pattern="setup")  # It waits for the words to be read.
        process = psutil.Process(server.process.pid)
        family = [process, *process.children()]
        before = sum(sum(member.cpu_times()[:2]) for member in family)
        time.sleep(wait)
        used = sum(sum(member.cpu_times()[:2]) for member in family) - before
    row("an idle server on homeassistant, share of a core", f"{used / wait:.2%}")


def endurance(steps=10_000):
    chance = random.Random(0)
    with copy_of("django") as root, scratch() as home, Wire(root, home) as server:
        names = sampled_names(root)
        files = sorted(file.relative_to(root).as_posix() for file in root.rglob("*.py"))
        texts = {file: (root / file).read_text("utf-8") for file in files}
        server.initialize()
        sizes = []
        for step in range(1, steps + 1):
            name, file = chance.choice(names), chance.choice(files)
            edited = f"{texts[file]}\nimport django.{chance.choice(['db', 'http', 'urls'])}\ndef edit_{step}(): ...\n"
            tool, arguments = chance.choice(
                [
                    ("project_symbols_find", {"name": name}),
                    ("project_symbols_find", {"name": name[:4]}),
                    ("project_read", {"symbol": name}),
                    ("project_read", {"path": file}),
                    ("project_imports", {"file": file}),
                    ("project_references", {"symbol": name}),
                    ("project_slice_read", {"path": file}),
                    ("project_map", {"query": f"{name} fails in {file}"}),
                ]
            )
            if step % 10 == 0:
                (root / file).write_text(edited, "utf-8")
            elif step % 10 == 5:
                server.open(file, edited)
            server.tool(tool, **arguments)
            server.close(file)
            if step in (steps // 10, steps):
                sizes.append((memory_mib(server, "VmRSS"), disk_mib(home / "cache/index")))
    for subject, early, late in zip(("memory", "index"), *sizes, strict=True):
        row(f"{subject} after 10,000 requests and 2,000 edits / after a tenth", f"{late / early:.2f} ({late:.0f} MiB)")


PARTS = {part.__name__: part for part in (size, packages, worktree, idle, endurance)}


def main(parts=PARTS):
    print("| | |\n| --- | --- |")
    for part in parts:
        PARTS[part]()


if __name__ == "__main__":
    main(sys.argv[1:] or PARTS)
