"""The ledger's `savedVsGrep` over 100 calls of project_references, beside ripgrep's real output counted in o200k.

python -m tests.bench.savings [PROJECT...]
"""

import random
import subprocess
import sys
from statistics import median

from tests.bench.keyed import keyed_project
from tests.bench.keys import LIBRARIES
from tests.bench.o200k import o200k

CALLS = 100


def ripgrep(name, root):
    search = ["rg", "-nwF", "--", name]
    return subprocess.run(search, cwd=root, stdin=subprocess.DEVNULL, capture_output=True).stdout.decode(
        errors="replace"
    )


def main():
    print("| project | savedVsGrep | true | error | true median of a call | savedTokens |\n" + "| --- " * 6 + "|")
    for project in sys.argv[1:] or LIBRARIES:
        with keyed_project(project) as (root, key, client):
            savings = []
            for each in random.Random(1).sample(key["references"], CALLS):
                answer = client.project_references(each["name"], file=each["path"], line=each["line"] + 1)
                savings.append(o200k(ripgrep(each["name"], root)) - o200k(answer["text"]))
            totals = client.project_savings()["aggregate"]
        claimed, true = totals["savedVsGrep"], sum(savings)
        error = f"{claimed / true - 1:+.1%}"
        print(f"| {project} | {claimed:,} | {true:,} | {error} | {median(savings):,.0f} | {totals['savedTokens']:,} |")


if __name__ == "__main__":
    main()
