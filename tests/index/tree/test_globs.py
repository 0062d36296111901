import subprocess
import sys

from ctxe_index.tree.globs import Globs

NEAR_MISSES = """
from ctxe_index.tree.globs import Globs

for pattern, path in [
    ("*a" * 200 + "*[bc]*", "a" * 250),
    ("*?" * 100 + "b", "a" * 250),
    ("**/a/" * 100 + "b", "a/" * 200 + "c"),
    ("**/*/" * 100 + "b", "a/" * 250 + "c"),
    ("*a*a*/" * 100 + "b", "aaaaaaaaaa/" * 100 + "c"),
    ("**/*a*a*a*/" * 50 + "b", "aaaaaaaaaa/" * 100 + "c"),
]:
    print(Globs([pattern]).first(path), Globs([pattern], ignore_case=True).first(path))
"""


def test_no_pattern_backtracks():
    # Backtracking would take years, and only another process can be stopped in the middle of a match.
    answers = subprocess.check_output([sys.executable, "-c", NEAR_MISSES], text=True, timeout=120)
    assert answers.split() == ["None"] * 12


def test_the_first_pattern_that_matches_the_whole_path_is_named():
    globs = Globs(["a", "*.py", "**/*.py"])
    assert [globs.first(path) for path in ("a", "b.py", "a/b.py", "ab", "a\n")] == [0, 1, 2, None, None]


def test_case_is_ignored_on_request_and_only_in_ascii():
    patterns, paths = ["Build/*.LOG", "[a-c]x", "é", "k"], ["build/A.log", "BX", "É", "\u212a"]
    assert [Globs(patterns).first(path) for path in paths] == [None] * 4
    assert [Globs(patterns, ignore_case=True).first(path) for path in paths] == [0, 1, None, None]
