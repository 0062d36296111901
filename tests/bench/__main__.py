"""Prints the tables of speed, growth and trust in docs/benchmarks.md. Run it on an idle Linux machine.

    python -m tests.bench

Needs `ctags` (Universal), `rg`, `git` and `npm`, and downloads the projects. RUNS=1 gives a first look.
"""

from tests.bench import growth, shell, speed, trust

for benchmark in (speed, shell, growth, trust):
    benchmark.main()
    print()
