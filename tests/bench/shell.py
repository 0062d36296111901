"""What an agent with only a shell waits for, in seconds; on the monorepo, also against the last release.

python -m tests.bench.shell [PROJECT...]
"""

import os
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import median

from tests.bench.projects import FOLDER, export, project, scratch
from tests.bench.speed import CTAGS, RUNS, medians, output, print_table, seconds
from tests.support import CTXE

PROJECTS = ("django", "excalidraw", "monorepo")
RELEASE = "301a18f"
RIPGREP = ["rg", "--no-require-git", "-wF"]


def widely_used_names(root):
    """Of 200 sampled classes and functions that are declared once, the seven that the most files name."""
    tags = (line.split("\t") for line in output(CTAGS, root).splitlines())
    declared = Counter(tag[0] for tag in tags if tag[3] in ("c", "f") and re.fullmatch(r"\w{8,}", tag[0]))
    once = sorted(name for name, times in declared.items() if times == 1)
    sampled = random.Random(1).sample(once, min(len(once), 200))
    return sorted(sampled, key=lambda name: -output([*RIPGREP, "-l", name, "."], root).count("\n"))[:7]


def released_command():
    """The release's code from this repository's history, with the libraries that are installed now."""
    source = FOLDER / f"release-{RELEASE}"
    if not (source / "server").is_dir():
        source.mkdir(exist_ok=True)
        export(Path(__file__).parents[2], RELEASE, ["index", "server"], source)
    return ["env", f"PYTHONPATH={source}/index:{source}/server", *CTXE]


def measure(command, root, names):
    with scratch() as home:
        options = {"cwd": root, "env": {**os.environ, "CTXE_HOME": str(home)}, "check": True, "capture_output": True}

        def waited(*words):
            return seconds(subprocess.run, [*command, *words], **options)

        return {
            "ripgrep": median(seconds(output, [*RIPGREP, "-n", name, "."], root) for name in names),
            "the first index": waited("find", names[0]),
            "the first map": waited("map", "retry after a timeout"),
            "`refs` of a widely used name": median(waited("refs", name) for name in names),
            "the same again": median(waited("refs", name) for name in names),
            "`find`": median(waited("find", name) for name in names),
        }


def main(projects=PROJECTS):
    columns = {}
    for name in projects:
        root = project(name)
        names = widely_used_names(root)
        commands = {name: CTXE} | ({"the release": released_command()} if name == "monorepo" else {})
        runs = [{title: measure(command, root, names) for title, command in commands.items()} for _ in range(RUNS)]
        columns |= {title: medians([run[title] for run in runs]) for title in commands}
    if before := columns.pop("the release", None):
        columns["monorepo / the release"] = {row: now / before[row] for row, now in columns["monorepo"].items()}
    print_table(columns)


if __name__ == "__main__":
    main(sys.argv[1:] or PROJECTS)
