"""The storms of `tests.storms` at full length, and 20,000 files changed at once.

python -m tests.bench.trust
"""

from tests.bench.growth import row
from tests.bench.projects import scratch
from tests.storms import EVERYTHING, Crowd, damage_at_random, kill_at_random, module
from tests.support import write_tree
from tests.wire import Wire

MANY = 20_000


def stale_after_mass_change(root, home):
    with Wire(root, home) as server:
        server.initialize()
        for version in (1, 2):
            write_tree(root, {f"p{number % 100}/m{number}.py": module(number, version) for number in range(MANY)})
            fresh = server.tool("project_symbols_find", name=f"_v{version}", limit=EVERYTHING)["total"]
        return MANY - fresh + server.tool("project_symbols_find", name="_v1")["total"]


def main():
    print("| | |\n| --- | --- |")
    with scratch() as root, scratch() as folder:
        wrong, lost = kill_at_random(root, folder, rounds=100, longest_life=1.2)
        row("`kill -9` at 100 random moments: wrong indexes; acknowledged calls lost", f"{wrong}; {lost}")
    with scratch() as root, scratch() as folder:
        row("a cache file cut or overwritten 200 times: wrong answers", damage_at_random(root, folder, rounds=200))
    with scratch() as root, scratch() as home:
        checked = Crowd(root, home).run(servers=5, shells=3, questions=150)
        row("5 servers and 3 shells under a writer: answers checked, with no error", checked)
    with scratch() as root, scratch() as home:
        row("20,000 files rewritten at once: stale symbols", stale_after_mass_change(root, home))


if __name__ == "__main__":
    main()
