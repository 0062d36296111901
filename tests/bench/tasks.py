"""Whole tasks, answered three ways: with the tools, with ripgrep and short reads, and with whole files.

    python -m tests.bench.tasks [--seed N] [--losses] [PROJECT...]

The steps are scripted (task_scripts.py), not chosen by a model. Only what comes back is counted, in o200k tokens.
"""

import argparse
import random
from collections import defaultdict
from pathlib import PurePosixPath
from statistics import median
from typing import NamedTuple

from ctxe_server.mcp.listing import listing
from tests.bench.keyed import keyed_project
from tests.bench.keys import LIBRARIES
from tests.bench.o200k import o200k
from tests.bench.task_scripts import Place, Question, with_ripgrep, with_tools, with_whole_files

QUESTIONS_A_KIND = 15
WAYS = ("tools", "ripgrep", "lucky ripgrep", "whole files")


class Cost(NamedTuple):
    tokens: int
    calls: int
    right: int


class Trial(NamedTuple):
    project: str
    question: Question
    costs: dict[str, Cost]


def questions(key, client, seed):
    def sample(items):
        return random.Random(seed).sample(items, QUESTIONS_A_KIND)

    for symbol in sample([symbol for symbol in key["symbols"] if "endLine" in symbol]):
        at = _place(symbol)
        # The key has no classes, so the question's wording is taken from the index.
        hits = client.project_symbols_find(symbol["name"], exact=True, file=at.path)["hits"]
        owners = [hit["container"] for hit in hits if hit["line"] == at.line and "container" in hit]
        lines = [Place(at.path, line) for line in range(at.line, symbol["endLine"] + 2)]
        yield Question("function", ".".join([*owners[:1], symbol["name"]]), at, lines)
    for use in sample(key["definitions"]):
        yield Question("definition", use["name"], _place(use), [*map(_place, use["targets"])])
    for symbol in sample(key["references"]):
        yield Question("callers", symbol["name"], _place(symbol), [*map(_place, symbol["uses"])])
    importers = defaultdict(list)
    for path, targets in key["imports"].items():
        for target in set(targets) - {path}:
            importers[target].append(Place(path))
    for path in sample(sorted(importers)):
        file = PurePosixPath(path)
        name = file.parent.name if file.stem in ("__init__", "index") else file.name.partition(".")[0]
        yield Question("importers", name, Place(path), importers[path])


def trials_of(project, seed):
    with keyed_project(project) as (root, key, client):
        for question in questions(key, client, seed):
            outcomes = (
                with_tools(question, root, client),
                with_ripgrep(question, root),
                with_ripgrep(question, root, wrong_reads=0),
                with_whole_files(question, root),
            )
            costs = [Cost(sum(map(o200k, texts)), len(texts), right) for texts, right in outcomes]
            yield Trial(project, question, dict(zip(WAYS, costs, strict=True)))


def print_row(label, trials, schema_tokens=0):
    totals = {way: Cost(*map(sum, zip(*(trial.costs[way] for trial in trials), strict=True))) for way in WAYS}
    ours = totals["tools"].tokens + schema_tokens
    totals["tools"] = totals["tools"]._replace(tokens=ours)
    cells = [f"{cost.tokens:,}; {cost.calls}; {cost.right}" for cost in totals.values()]
    fewer = [f"{1 - ours / totals[way].tokens:.1%}" for way in WAYS[1:]]
    print("|", " | ".join([label, str(len(trials)), *cells, *fewer]), "|")


def print_report(trials, *, list_losses):
    schemas, projects = o200k(listing().text), list(dict.fromkeys(trial.project for trial in trials))
    print(f"Each way: tokens; calls; right answers. The schemas and instructions are {schemas} tokens.\n")
    headings = ["", "questions", *WAYS, *(f"fewer than {way}" for way in WAYS[1:])]
    print("|", " | ".join(headings), "|\n" + "| --- " * len(headings) + "|")
    for kind in dict.fromkeys(trial.question.kind for trial in trials):
        print_row(f"{kind}, no schemas", [trial for trial in trials if trial.question.kind == kind])
    for project in projects:
        print_row(f"{project}, schemas once", [trial for trial in trials if trial.project == project], schemas)
    print_row("all, schemas once a project", trials, schemas * len(projects))
    print_row("all, schemas on every question", trials, schemas * len(trials))
    ratios = [trial.costs["tools"].tokens / max(trial.costs["ripgrep"].tokens, 1) for trial in trials]
    dearer, wrong = sum(ratio > 1 for ratio in ratios), sum(not trial.costs["tools"].right for trial in trials)
    print(f"\nThe median question costs {median(ratios):.2f} of ripgrep's tokens. Dearer: {dearer}. Wrong: {wrong}.")
    for (project, question, costs), ratio in zip(trials, ratios, strict=True):
        if list_losses and (ratio > 1 or not costs["tools"].right):
            print(project, question.kind, question.name, *question.at, costs["tools"], costs["ripgrep"])


def _place(entry):
    return Place(entry["path"], entry["line"] + 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", default=LIBRARIES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--losses", action="store_true", help="list each question that is wrong, or dearer than ripgrep"
    )
    options = parser.parse_args()
    trials = [trial for project in options.projects for trial in trials_of(project, options.seed)]
    print_report(trials, list_losses=options.losses)


if __name__ == "__main__":
    main()
