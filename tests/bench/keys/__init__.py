"""Answer keys: what compilers say about a project.

A key is JSON. A place has a `path`, and a `line` and UTF-16 `character` that count from 0.

    symbols      places with a `name` and `kind`; a function also has its `endLine`
    imports      the files that each file imports
    definitions  places with a `name`, a `class` and `targets`
    outside      places with a `name` whose definition is not in the project, where any answer is wrong
    references   places with a `name` and `uses`, and perhaps a `class`, and under `maybe` lines that count neither way
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.bench.projects import FOLDER, NPM_INSTALL, PIP, project

LIBRARIES = ("django", "scrapy", "rxjs", "three")
APPLICATIONS = ("mealie", "excalidraw")
IN_PYTHON = ("django", "scrapy", "mealie")
WHEELS = ("grimp==3.21", "jedi==0.20.2", "parso==0.8.8")
MODULES = ("pyright@1.1.414", "typescript@5.9.3")
KEYS = Path(os.environ.get("KEYS", FOLDER / "keys"))
TOOLS = FOLDER / "key-tools"
HERE = Path(__file__).parent


def key_of(name):
    file = KEYS / f"{name}.json"
    return json.loads(file.read_bytes() if file.exists() else make_key(name))


def make_key(name):
    if name in IN_PYTHON:
        command = [sys.executable, "-m", "tests.bench.keys.python"]
    else:
        command = ["node", HERE / "typescript.mjs"]
    key = subprocess.check_output([*command, project(name), name], cwd=HERE.parents[2], env=_with_tools())
    KEYS.mkdir(parents=True, exist_ok=True)
    (KEYS / f"{name}.json").write_bytes(key)
    return key


def _with_tools():
    """An environment that has the pinned compilers."""
    modules, wheels = TOOLS / "node_modules", TOOLS / "wheels"
    if not wheels.is_dir():
        subprocess.run([*NPM_INSTALL, "--prefix", TOOLS, *MODULES], check=True, stdout=subprocess.DEVNULL)
        subprocess.run([*PIP, "install", "-t", wheels, *WHEELS], check=True)
    programs = os.pathsep.join([str(modules / ".bin"), os.environ["PATH"]])
    return {**os.environ, "PATH": programs, "NODE_PATH": str(modules), "PYTHONPATH": str(wheels)}
