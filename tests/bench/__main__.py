"""Prints the tables of speed, growth and trust in docs/benchmarks.md. Run it on an idle Linux machine.

    python -m tests.bench

Needs `ctags` (Universal), `rg` and `git`, and downloads Django and Home Assistant with pip.
"""

from tests.bench import growth, speed, trust

for benchmark in (speed, growth, trust):
    benchmark.main()
    print()
