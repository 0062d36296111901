"""Counts the calls and tokens of a model that works on real bug reports. You bring the model.

    python -m tests.bench.trial RUN brief [--ctxe]    what to tell the model
    python -m tests.bench.trial RUN task N            check out a task's tree, and print its report
    python -m tests.bench.trial RUN call COMMAND      run a shell command there, and log it
    python -m tests.bench.trial RUN sum

Check the model's answers against each task's fix by reading both.
"""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

from ctxe_server.cli.setups import guidance
from tests.bench.o200k import o200k
from tests.bench.projects import FOLDER, git, origin_of
from tests.bench.score.history import borrow_objects

TASKS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["task"]
MOST_CHARACTERS = 30_000
BRIEF = """\
For each N from 1 to {count}, run `{me} task N`, which prints a bug report. Investigate only through
`{me} call 'COMMAND'`, one a tool call. You have {tools}ripgrep, sed and the usual shell tools. Do not use git, and do
not edit or run the code. Stop when you have seen the lines to change, and know which other code depends on them.
End with the file, lines, fix and dependants for each task."""


def start(folder, number):
    """The tree has no ref that leads to the fix."""
    task = TASKS[number - 1]
    tree, (clone, _) = folder / task["project"], origin_of(task["project"])
    if not tree.is_dir():
        tree.mkdir(parents=True)
        borrow_objects(tree, clone)
    git(tree, "checkout", "-qf", "--detach", f"{task['fix']}^")
    (folder / "current").write_text(str(tree))
    return task["report"]


def call(folder, command):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(["bash", "-c", command], cwd=(folder / "current").read_text(), errors="replace", **pipes)
    with open(folder / "calls.jsonl", "a") as log:
        print(json.dumps([command, done.stdout[:MOST_CHARACTERS]]), file=log)
    return done.stdout[:MOST_CHARACTERS]


def main(run, action, *words):
    folder = FOLDER / "trials" / run
    if action == "brief":
        brief = BRIEF.format(count=len(TASKS), me=f"python -m tests.bench.trial {run}", tools="ctxe, " * bool(words))
        return f"{brief}\n\n{guidance(shell=True)}" if words else brief
    if action == "sum":
        outputs = [json.loads(line)[1] for line in (folder / "calls.jsonl").read_text().splitlines()]
        return f"{len(outputs)} calls, {sum(map(o200k, outputs))} tokens"
    return start(folder, int(words[0])) if action == "task" else call(folder, words[0])


if __name__ == "__main__":
    print(main(*sys.argv[1:]))
