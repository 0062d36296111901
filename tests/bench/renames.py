"""Makes seeded renames in a copy of a project, and asks its type checker for new errors.

    python -m tests.bench.renames FOLDER "tsc -p . --noEmit" [COUNT [SEED]]
    python -m tests.bench.renames FOLDER pyright

The renames are independent, so all go into one copy and the checker runs twice. An error counts unless it stands on a
line that the rename which it names had listed as left. One that names none is traced by bisection, with BISECT=1.
"""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from ctxe_index.base.errors import Cancellation, InputError
from ctxe_index.base.source import digest_of
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.barrier import PLAIN
from ctxe_index.queries.navigation.navigator import Navigator
from tests.bench.projects import FOLDER, scratch
from tests.support import Tools

INSTALLED = ("node_modules", ".venv")
LOCAL_SHARE = 0.2
TSC = r"(?m)^(?P<file>\S.*?)\((?P<line>\d+),\d+\): error (?P<code>TS\d+): (?P<message>.*(?:\n .*)*)"
PYRIGHT = r"(?m)^ +(?P<file>\S.*?):(?P<line>\d+):\d+ - (?P<code>error): (?P<message>.*(?:\n +\xa0.*)*)"


@contextmanager
def copied(folder):
    installed = [folder / name for name in INSTALLED if (folder / name).is_dir()]
    with scratch() as parent:
        tree = shutil.copytree(folder, parent / "tree", ignore=lambda at, _: INSTALLED * (Path(at) == folder))
        for packages in installed:
            (tree / packages.name).symlink_to(packages)
        with closing(Tools(tree, savingsEnabled=False, environments=list(map(str, installed)))) as tools:
            yield tree, tools


def errors_in(tree, checker):
    done = subprocess.run(shlex.split(checker), cwd=tree, capture_output=True, text=True)
    output = done.stdout.replace(f"{tree}/", "")
    found = [match for pattern in (TSC, PYRIGHT) for match in re.finditer(pattern, output)]
    assert found or not done.returncode, output + done.stderr
    return [(match["file"], int(match["line"]), match["code"], match["message"]) for match in found]


def first_errors(folder, tree, checker):
    """Kept beside the downloaded projects. Delete the file after changing the project."""
    file = FOLDER / f"errors-{digest_of(f'{folder} {checker}'.encode()).hex()}.json"
    if not file.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(errors_in(tree, checker)))
    return Counter(tuple(error[:3]) for error in json.loads(file.read_text()))


def candidates(tools, tree, seed):
    """Symbols of every kind, and the parameters and locals of functions, in a seeded order."""

    def listed(view):
        files = [path for path in view.files() if path.endswith((".py", ".ts", ".tsx")) and not path.endswith(".d.ts")]
        symbols = [(path, symbol) for path in files for symbol in view.symbols_in(path)]
        chance, chosen = random.Random(seed), []
        for path, symbol in chance.sample(symbols, min(len(symbols), 1000))[:300]:
            name, line = symbol.name, symbol.line
            if chance.random() < LOCAL_SHARE and symbol.kind in ("function", "method"):
                navigator, lines = Navigator(view), range(line, min(symbol.end_line, line + 20) + 1)
                inner = [each for at in lines for each in navigator.names_on(path, at) if each.role == "declaration"]
                name, line = (lambda each: (each.name, each.line))(chance.choice(inner)) if inner else (name, line)
            chosen.append({"symbol": name, "file": path, "line": line})
        return chosen

    return tools.workspace.query(tree, listed, Cancellation(), PLAIN)


def new_errors(tree, checker, known):
    allowed, found = known.copy(), []
    for error in errors_in(tree, checker):
        allowed[error[:3]] -= 1
        found += [error] * (allowed[error[:3]] < 0)
    return found


def is_excused(error, renames):
    named = [each for each in renames if re.search(rf"\b({re.escape(each['symbol'])}|{each['to']})\b", error[3])]
    return any(error[:2] in each["left"] for each in named or renames)


def culprit(folder, checker, known, renames, error):
    while len(renames) > 1:
        half = renames[: len(renames) // 2]
        with copied(folder) as (tree, tools):
            for each in half:
                tools("project_rename", **{key: each[key] for key in ("symbol", "file", "line", "to")}, write=True)
            is_there = error[:3] in [found[:3] for found in new_errors(tree, checker, known)]
        renames = half if is_there else renames[len(half) :]
    return renames[0]


def main(folder, checker, count="50", seed="0"):
    folder, renames, refused = Path(folder).resolve(), [], 0
    with copied(folder) as (tree, tools):
        known = first_errors(folder, tree, checker)
        for asked in candidates(tools, tree, int(seed)):
            if len(renames) == int(count):
                break
            if any(each["symbol"] == asked["symbol"] for each in renames):
                continue
            asked["to"], started = f"{asked['symbol']}_r{len(renames)}", time.process_time()
            try:
                answer = tools("project_rename", **asked, write=True)
            except InputError as error:
                refused += 1
                print(f"refused {asked['symbol']}: {error}")
                continue
            measured = {"edits": len(answer["edits"]), "tokens": estimate_tokens(answer["text"])}
            left = {(each["file"], each["line"]) for each in answer["left"]}
            renames.append(asked | measured | {"left": left, "seconds": time.process_time() - started})
        errors = new_errors(tree, checker, known)
    wrong = [error for error in errors if not is_excused(error, renames)]
    for error in wrong:
        blamed = culprit(folder, checker, known, renames, error) if os.environ.get("BISECT") else {}
        print(f"{error[0]}:{error[1]} {error[3][:400]}", blamed.get("symbol", ""))
    print(
        f"{folder.name}: {len(renames)} renames ({refused} more refused),"
        f" {sum(each['edits'] for each in renames)} edits;"
        f" new errors: {len(errors) - len(wrong)} on lines listed as left, {len(wrong)} elsewhere;"
        f" median {median(each['tokens'] for each in renames)} tokens"
        f" and {median(each['seconds'] for each in renames):.2f} s of the server's processor time"
    )
    if os.environ.get("VERBOSE"):
        print(*(f"left {error[0]}:{error[1]} {error[3][:150]!r}" for error in errors if error not in wrong), sep="\n")
        print(*({key: each[key] for key in each if key != "left"} for each in renames), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
