"""Times, as ratios to Universal Ctags and ripgrep in the same run; memory and disk.

python -m tests.bench.speed [PROJECT...]    (Linux)
"""

import os
import random
import re
import shutil
import subprocess
import sys
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

from tests.bench.projects import copy_of, scratch
from tests.support import ctxe, write_tree
from tests.wire import Wire

PROJECTS = ("django", "django-git", "homeassistant")
INSTALLED = ["--exclude=node_modules", "--exclude=.venv"]
CTAGS = ["ctags", "-R", *INSTALLED, "--languages=Python,JavaScript,TypeScript", "--excmd=number", "-f", "-"]
RUNS = int(os.environ.get("RUNS", 3))


def seconds(action, *arguments, **keywords):
    started = time.perf_counter()
    action(*arguments, **keywords)
    return time.perf_counter() - started


def output(command, root):
    return subprocess.run(command, cwd=root, capture_output=True, text=True, errors="replace").stdout


def sampled_names(root):
    """Sixty classes and functions, chosen by ctags and a seed."""
    tags = [line.split("\t") for line in output(CTAGS, root).splitlines()]
    names = {tag[0] for tag in tags if tag[3] in ("c", "f") and re.fullmatch(r"(?!anonymous)\w{4,}", tag[0])}
    return random.Random(1).sample(sorted(names), 60)


def first_answer(root, home, name):
    """From starting a server to its first find. Returns the seconds, and the server's peak MiB."""
    started = time.perf_counter()
    with Wire(root, home) as server:
        server.initialize().tool("project_symbols_find", name=name)
        return time.perf_counter() - started, memory_mib(server, "VmHWM")


def memory_mib(server, field):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) / 1024


def disk_mib(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 2**20


def heal_times(server, rounds=60):
    """A find straight after each of: a file in a new folder, a rewrite, a deletion. Every answer is checked."""
    times = []
    for step in range(rounds):
        expected = [f"probe_{step}_"] if step % 3 < 2 else []
        if expected:
            write_tree(server.root, {"probe/deep/a.py": f"def {expected[0]}(): ...\n"})
        else:
            shutil.rmtree(server.root / "probe")
        started = time.perf_counter()
        hits = server.tool("project_symbols_find", name="probe_")["hits"]
        times.append(time.perf_counter() - started)
        assert [hit["name"] for hit in hits if hit["file"].startswith("probe/")] == expected
    return times


def measure(root, names):
    ctags = median(seconds(output, CTAGS, root) for _ in range(3))
    rg = median(seconds(output, ["rg", "-nwF", name, "."], root) for name in names[:9])
    with scratch() as home:
        (cold, cold_peak), (warm, _) = (first_answer(root, home, names[0]) for _ in range(2))
        shell = partial(ctxe, cwd=root, env={**os.environ, "CTXE_HOME": str(home)}, check=True)
        shell("search", "import")  # The servers left before they had read the words.
        shell_find = median(seconds(shell, "find", name) for name in names[:9])
        disk = disk_mib(home)
        with Wire(root, home) as server:
            find = partial(server.initialize().tool, "project_symbols_find")
            places = [hit for name in names for hit in find(name=name, limit=1)["hits"]]
            finds = [seconds(find, name=name) for name in names]
            peak = max(cold_peak, memory_mib(server, "VmHWM"))
            refs = [seconds(server.tool, "project_references", file=hit["file"], line=hit["line"]) for hit in places]
            heals = heal_times(server)
            tasks = [f"{first} fails when {second} is empty" for first, second in pairwise(names[:12])]
            first_map, *maps = [seconds(server.tool, "project_map", query=task) for task in tasks]
            last_peak = memory_mib(server, "VmHWM")
        return {
            "ctags, s": ctags,
            "ripgrep, s": rg,
            "first index / ctags": cold / ctags,
            "restart / ctags": warm / ctags,
            "find / rg": median(finds) / rg,
            "find in the shell / rg": shell_find / rg,
            "find after a write / rg": median(heals) / rg,
            "references / rg": median(refs) / rg,
            "references, 95th percentile / rg": quantiles(refs, n=20)[-1] / rg,
            "first map / ctags": first_map / ctags,
            "map / rg": median(maps) / rg,
            "server, MiB": peak,
            "server after references and maps, MiB": last_peak,
            "disk, MiB": disk,
            "disk after references and maps, MiB": disk_mib(home),
        }


def medians(runs):
    return {row: median(run[row] for run in runs) for row in runs[0]}


def print_table(columns):
    print("| | " + " | ".join(columns) + " |\n|" + " --- |" * (len(columns) + 1))
    for row in next(iter(columns.values())):
        print(f"| {row} | " + " | ".join(f"{column[row]:.3g}" for column in columns.values()) + " |", flush=True)


def main(projects=PROJECTS):
    columns = {}
    for name in projects:
        with copy_of(name) as root:
            names = sampled_names(root)
            columns[name] = medians([measure(root, names) for _ in range(RUNS)])
    print_table(columns)


if __name__ == "__main__":
    main(sys.argv[1:] or PROJECTS)
