"""Seeded abuse of real processes. The tests run short storms, and `tests.bench.trust` long ones."""

import json
import os
import random
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from tests.support import Tools, ctxe, git, write_tree
from tests.wire import Wire

EVERYTHING = 1_000_000
PAGE_BYTES = 4096
QUESTIONS = [
    ("project_symbols_find", {"name": "item_1"}),
    ("project_references", {"symbol": "shared"}),
    ("project_search", {"pattern": "item_2"}),
]


def module(number, version):
    """Its name, its line and its body all tell its version, so that a mixed answer shows."""
    return "#\n" * (version % 7) + f"import m{version % 5}\ndef item_{number}_v{version}():\n    return {version}\n"


def sample(numbers, version):
    """Modules, and what fills the other stores: uses of one function, a package, and words enough for a worker."""
    return {
        **{f"m{number}.py": module(number, version) for number in numbers},
        **{f"use{number}.py": "#\n" * version + "from core import shared\nshared()\n" for number in numbers[:8]},
        **{f"java/C{number}.java": f"package p{number % 2};\nimport p0.*;\n" for number in numbers[:4]},
        **{f"notes{number}.txt": f"note_{version} " + "filler " * 30_000 for number in range(3)},
        "core.py": "def shared(): ...\n",
    }


def contents(tool):
    status = tool("project_index_status")
    return (
        [status[key] for key in ("files", "symbols", "imports", "reasons")],
        tool("project_symbols_find", name="e", limit=EVERYTHING)["hits"],
        tool("project_imports", direction="hotspots", limit=EVERYTHING)["items"],
        tool("project_references", symbol="shared", limit=EVERYTHING)["uses"],
        [
            (hit["file"], hit["line"])
            for hit in tool("project_search", pattern=r"note_\d+|_v\d+", limit=EVERYTHING)["hits"]
        ],
        tool("project_map", query="shared item")["files"],
    )


def kill_at_random(root, scratch, rounds, longest_life):
    """Kill servers as they index and record. Returns the wrong indexes, and the acknowledged calls that were lost."""
    chance, home = random.Random(0), scratch / "home"
    wrong = lost = 0
    for version in range(rounds):
        write_tree(root, sample(chance.sample(range(400), 150), version))
        for file in home.glob("cache/index/*") if version % 2 else ():
            file.unlink()
        recorded, acknowledged = _recorded_calls(root, home), 0
        with Wire(root, home) as server, suppress(EOFError, OSError):
            server.initialize()
            threading.Timer(chance.uniform(0, longest_life), server.process.kill).start()
            while True:
                tool, arguments = QUESTIONS[(version + acknowledged) % len(QUESTIONS)]
                server.tool(tool, **arguments)
                acknowledged += 1
        lost += max(0, recorded + acknowledged - _recorded_calls(root, home))
        wrong += _contents_of(root, home / "cache") != _contents_of(root, scratch / f"fresh{version}")
    return wrong, lost


def damage_at_random(root, scratch, rounds):
    """Cut a file of the cache short, or overwrite a page's worth of it. Returns the answers that then differ."""
    chance, cache = random.Random(0), scratch / "cache"
    expected = _contents_of(write_tree(root, sample(range(60), 1)), cache)
    wrong = 0
    for _ in range(rounds):
        file = chance.choice(sorted([*cache.glob("index/*.sqlite"), *cache.glob("index/*.db")]))
        data = file.read_bytes()
        at = chance.randrange(len(data) // PAGE_BYTES) * PAGE_BYTES
        file.write_bytes(data[:at] + chance.choice([b"", chance.randbytes(PAGE_BYTES) + data[at + PAGE_BYTES :]]))
        wrong += _contents_of(root, cache) != expected
    return wrong


def _contents_of(root, cache):
    with closing(Tools(root, cacheDir=str(cache), savingsEnabled=False)) as tools:
        return contents(tools)


def _recorded_calls(root, home):
    return _shell(root, home, "savings")["aggregate"]["calls"]


def _shell(root, home, *words):
    done = ctxe(*words, "--json", cwd=root, env={**os.environ, "CTXE_HOME": str(home)})
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


class Crowd:
    """Servers and shells ask about one file while a writer rewrites it, renames others and switches branches."""

    def __init__(self, root, home):
        self._root, self._home = root, home
        self._written = 0
        self._done = threading.Event()
        git(root, "init", "-q")
        for branch, version in (("one", 1), ("two", 2)):
            git(root, "checkout", "-qb", branch)
            write_tree(root, {f"lib/m{number}.py": module(number, version) for number in range(1, 40)})
            git(root, "add", "-A")
            git(root, "commit", "-qm", branch)
        write_tree(root, {"core.py": "def shared(): ...\n"})
        self._write(0)

    def run(self, servers, shells, questions):
        """Returns how many answers were checked. A lock error, or a stale, mixed or leaked answer, raises."""
        with ThreadPoolExecutor(servers + shells + 1) as pool:
            writer = pool.submit(self._keep_writing)
            readers = [pool.submit(self._serve, number, questions) for number in range(servers)]
            readers += [pool.submit(self._ask_shells, questions // 10) for _ in range(shells)]
            try:
                checked = sum(reader.result() for reader in readers)
            finally:
                self._done.set()
            writer.result()
        return checked

    def _write(self, version):
        write_tree(self._root, {"draft": module(0, version) + f"from core import shared\nshared(v{version})\n"})
        (self._root / "draft").replace(self._root / "m0.py")
        self._written = version

    def _keep_writing(self):
        chance = random.Random(0)
        while not self._done.wait(0.02):
            self._write(self._written + 1)
            if chance.random() < 0.2:
                git(self._root, "checkout", "-q", chance.choice(["one", "two"]))
            elif chance.random() < 0.2:
                (self._root / "lib").rename(self._root / "moved")
                (self._root / "moved").rename(self._root / "lib")

    def _serve(self, number, questions):
        with Wire(self._root, self._home) as server:
            server.initialize().open("secret.py", "def unsaved_secret(): ...\n" if number == 0 else "")
            for _ in range(questions):
                written = self._written
                [hit] = server.tool("project_symbols_find", name="item_0_v")["hits"]
                self._check(written, hit["name"], hit["line"])
                written, read = self._written, server.tool("project_read", path="m0.py", lines="1-10")["text"]
                assert int(read.rpartition("return ")[2].split()[0]) >= written
                assert server.tool("project_symbols_find", name="unsaved_secret")["total"] == (number == 0)
                written = self._written
                [hit] = server.tool("project_search", pattern=r"def item_0_v\d+")["hits"]
                self._check(written, re.search(r"item_0_v\d+", hit["context"])[0], hit["line"])
                written, found = self._written, server.tool("project_references", symbol="shared")
                [use] = [use for use in found["uses"] if "shared(" in use["context"]]
                self._check(written, re.search(r"v\d+", use["context"])[0], use["line"] - 3)
        return 5 * questions

    def _ask_shells(self, questions):
        for _ in range(questions):
            written = self._written
            [hit] = _shell(self._root, self._home, "find", "item_0_v")["hits"]
            self._check(written, hit["name"], hit["line"])
            assert _shell(self._root, self._home, "find", "unsaved_secret")["total"] == 0
            written = self._written
            [use] = [use for use in _shell(self._root, self._home, "refs", "shared")["uses"] if "(" in use["context"]]
            self._check(written, re.search(r"v\d+", use["context"])[0], use["line"] - 3)
        return 3 * questions

    def _check(self, written, name, line):
        version = int(name.rpartition("v")[2])
        assert version >= written, "stale"
        assert line == version % 7 + 2, "mixed"
