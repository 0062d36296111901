"""Fits the token estimator to o200k, and scores the shipped one on projects that it was not fitted on.

    python -m tests.bench.tokens --fit FOLDER... --held-out FOLDER...

Each folder is one project. With --fit, it prints the table of costs for `ctxe_index.base.tokens`.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import bpe_openai
import numpy as np

from ctxe_index.base.tokens import CLASSES, COSTS, class_pairs, estimate_tokens
from tests.bench.token_samples import SOURCE, samples_of

# A budget is a ceiling, so answers are fitted a little high.
ANSWER_MARGIN = 1.04
# A pair that the samples hardly hold stays near this many tokens.
PRIOR, PRIOR_WEIGHT = 0.5, 0.01
SWEEPS = 2000


def fit(samples, count):
    """Least squares on the relative error, with each cost kept above zero and within what a byte holds."""
    rows = []
    for kind, text in samples:
        wanted = count(text) * (ANSWER_MARGIN if kind.startswith("answer") else 1)
        rows.append(np.bincount(np.frombuffer(class_pairs(text), np.uint8), minlength=256) / wanted)
    shares = np.array(rows)
    gram = shares.T @ shares + PRIOR_WEIGHT * np.eye(256)
    target = shares.sum(axis=0) + PRIOR_WEIGHT * PRIOR
    costs = np.zeros(256)
    for _ in range(SWEEPS):
        for pair in range(256):
            step = (target[pair] - gram[pair] @ costs) / gram[pair, pair]
            costs[pair] = min(2.55, max(0.01, costs[pair] + step))
    return bytes(round(100 * cost) for cost in costs)


def print_costs(costs):
    for row, name in enumerate(CLASSES):
        print("    " + " ".join(f"{cost:3}," for cost in costs[16 * row : 16 * row + 16]) + f"  # {name}")
    print(f"{sum(abs(new - old) > 1 for new, old in zip(costs, COSTS, strict=True))} costs differ from those shipped\n")


def print_errors(samples, count):
    errors = defaultdict(list)
    for kind, text in samples:
        error = estimate_tokens(text) / count(text) - 1
        errors[kind].append(error)
        if kind in SOURCE.values():
            errors["all source"].append(error)
    print("| text | samples | within 10% | median error | 5th percentile | 95th percentile |\n" + "| --- " * 6 + "|")
    for kind, values in sorted(errors.items()):
        spread = " | ".join(f"{value:+.1%}" for value in np.percentile(values, [50, 5, 95]))
        print(f"| {kind} | {len(values)} | {np.mean(np.abs(values) <= 0.1):.1%} | {spread} |")


def print_speed(samples, count):
    megabytes = sum(len(text.encode()) for _, text in samples) / 1e6
    for name, function in (("estimator", estimate_tokens), ("o200k", count)):
        started = time.process_time()
        for _, text in samples:
            function(text)
        print(f"{name}: {megabytes / (time.process_time() - started):.0f} MB/s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", type=Path, nargs="+", default=[])
    parser.add_argument("--held-out", type=Path, nargs="+", required=True)
    options = parser.parse_args()
    encoding = bpe_openai.get_encoding("o200k_base")

    def count(text):
        return len(encoding.encode(text, disallowed_special=()))

    if options.fit:
        print_costs(fit([sample for project in options.fit for sample in samples_of(project)], count))
    held_out = [sample for project in options.held_out for sample in samples_of(project)]
    print_errors(held_out, count)
    print_speed(held_out, count)


if __name__ == "__main__":
    main()
