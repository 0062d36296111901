"""Scores one measure of the answers, on its usual projects or on those named.

    python -m tests.bench.score MEASURE [PROJECT...] [--misses]
    python -m tests.bench.score locate django-2.2 --reports FILE

A key that is missing is made first. FILE has a line {"id": ..., "report": ..., "file": ...} for each bug report.
"""

import argparse
import json
from pathlib import Path

from tests.bench.keys import APPLICATIONS, LIBRARIES, key_of
from tests.bench.peer import serving
from tests.bench.projects import project
from tests.bench.score import accuracy, against_grep, economy, history, list_misses, show

KEYED = (*LIBRARIES, *APPLICATIONS)
BY_KEY = {
    accuracy.imports: LIBRARIES,
    **dict.fromkeys(
        [accuracy.symbols, accuracy.definitions, accuracy.references, economy.reading, economy.uses], KEYED
    ),
}
BY_RIPGREP = dict.fromkeys([against_grep.accounted, against_grep.searching], ("paperless", "elk", "django"))
BY_HISTORY = dict.fromkeys([history.fix_sites, history.fix_tests], ("excalidraw", "paperless"))
PROJECTS = BY_KEY | BY_RIPGREP | BY_HISTORY | {economy.locate: ("django-2.2",)}


def score(measure, name, reports):
    if measure in BY_HISTORY:
        return measure(name)
    if measure is economy.locate:
        truth = [list(map(json.loads, reports.read_bytes().splitlines()))]
    else:
        truth = [key_of(name)] if measure in BY_KEY else []
    with serving(project(name)) as server:
        return measure(server, *truth)


def main():
    measures = {measure.__name__: measure for measure in PROJECTS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("projects", nargs="*")
    parser.add_argument("--misses", action="store_true", help="list each miss")
    parser.add_argument("--reports", type=Path)
    options = parser.parse_args()
    measure = measures[options.measure]
    if measure is economy.locate and not options.reports:
        parser.error("locate needs --reports")
    if options.misses:
        list_misses()
    for name in options.projects or PROJECTS[measure]:
        show(name, score(measure, name, options.reports))


main()
