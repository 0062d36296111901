"""The cost probe on 100 sampled names of each project, and how far its estimates lie from o200k.

python -m tests.bench.probe
"""

import random
import subprocess
from statistics import median

from ctxe_index.model.languages import BY_EXTENSION
from tests.bench.keyed import keyed_project
from tests.bench.keys import LIBRARIES
from tests.bench.o200k import o200k

NAMES = 100
FIELDS = ("outputTokens", "naiveTokens", "grepTokens")


def true_counts(name, root, client):
    found = client.project_symbols_find(name)
    files = {hit["file"] for hit in found["hits"]}
    sources = [f"--glob=*{extension}" for extension in BY_EXTENSION]
    search = ["rg", "-nwF", *sources, "--", name]
    grep = subprocess.run(search, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8").stdout
    return o200k(found["text"]), sum(o200k((root / file).read_text("utf-8")) for file in files), o200k(grep)


def accuracy(pairs):
    total = sum(estimate for estimate, _ in pairs) / sum(true for _, true in pairs) - 1
    errors = [abs(estimate / true - 1) for estimate, true in pairs if true]
    return f"{total:+.1%}; {median(errors):.1%}; {sum(error <= 0.1 for error in errors)}"


def main():
    print(f"Each count: the error of the sum; the median error; how many of {NAMES} are within 10%.\n")
    print("| project | median savedPct |", " | ".join(FIELDS), "|\n" + "| --- " * 5 + "|")
    for project in LIBRARIES:
        with keyed_project(project) as (root, key, client):
            names = random.Random(1).sample(sorted({symbol["name"] for symbol in key["symbols"]}), NAMES)
            probes = [client.project_cost_probe(name) for name in names]
            truths = [dict(zip(FIELDS, true_counts(name, root, client), strict=True)) for name in names]
        pairs = [[(probe[field], true[field]) for probe, true in zip(probes, truths, strict=True)] for field in FIELDS]
        saved = median(probe["savedPct"] for probe in probes)
        print(f"| {project} | {saved:.1f} |", " | ".join(map(accuracy, pairs)), "|")


if __name__ == "__main__":
    main()
