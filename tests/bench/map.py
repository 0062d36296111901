"""The map: its time as a ratio to ripgrep's, its disk, and how often a bug report leads to the fixed file.

python -m tests.bench.map                  speed and disk, on Django and Home Assistant
python -m tests.bench.map ROOT REPORTS     accuracy; REPORTS has a line {"report": ..., "file": ...} for each
"""

import json
import sys
from contextlib import closing
from pathlib import Path
from statistics import mean, median

from tests.bench.projects import project, scratch
from tests.bench.speed import output, seconds
from tests.support import Tools

TASKS = (
    "a light does not turn off after a transition",
    "reloading the configuration fails when a setting is missing",
    "add a timeout to the HTTP client and retry on connection errors",
    "dates are shown in the wrong time zone",
    "Login fails after the password is changed\n\nThe session is kept, but the next request is refused with an"
    " authentication error. I would expect the user to stay logged in, or to get a form that asks for the new"
    " password. The log shows only a warning about an invalid token, and restarting the server does not help.",
)


def measure_speed(name):
    root = project(name)
    with scratch() as cache, closing(Tools(root, cacheDir=str(cache), savingsEnabled=False)) as tools:

        def mebibytes():
            return sum(file.stat().st_size for file in cache.rglob("*") if file.is_file()) / 2**20

        indexing, before = seconds(tools, "project_index_status"), mebibytes()
        overview = seconds(tools, "project_map")
        first = seconds(tools, "project_map", query="first")
        warm = median(seconds(tools, "project_map", query=task) for task in TASKS)
        ripgrep = median(seconds(output, ["rg", "-nwF", "timeout", "."], root) for _ in TASKS)
        print(
            f"{name}: a query {warm / ripgrep:.2f} and the overview {overview / ripgrep:.1f} times ripgrep;"
            f" the first query {first / indexing:.2f} times the first index;"
            f" the cache grows from {before:.1f} to {mebibytes():.1f} MiB"
        )


def measure_accuracy(root, reports):
    with scratch() as cache, closing(Tools(root, cacheDir=str(cache), savingsEnabled=False)) as tools:
        results = [
            (report["file"], [entry["file"] for entry in tools("project_map", query=report["report"])["files"]])
            for report in map(json.loads, reports.read_bytes().splitlines())
        ]
    for name, part in (("odd lines (tuned on)", results[::2]), ("even lines", results[1::2]), ("all", results)):
        first, five = (mean(file in files[:count] for file, files in part) for count in (1, 5))
        print(f"{name}: {len(part)} reports, first {first:.3f}, top five {five:.3f}")


if __name__ == "__main__":
    if sys.argv[1:]:
        measure_accuracy(*(Path(word).resolve() for word in sys.argv[1:]))
    else:
        for name in ("django", "homeassistant"):
            measure_speed(name)
