"""The patterns of one ignore file, by git's rules."""

import re
from functools import lru_cache
from typing import NamedTuple

from ctxe_index.tree.globs import MAX_PATTERN_LENGTH, Globs

MAX_PATTERNS = 5000
_TRAILING_SPACES = re.compile(r"(?<!\\) +$")


class _Rule(NamedTuple):
    order: int
    ignores: bool
    glob: str
    anchored: bool
    folders_only: bool


class _Group:
    def __init__(self, rules: list[_Rule], ignore_case: bool) -> None:
        self._rules = rules[::-1]
        self._globs = Globs([rule.glob for rule in self._rules], ignore_case=ignore_case)

    def last_match(self, path: str) -> list[_Rule]:
        position = self._globs.first(path) if self._rules else None
        return [] if position is None else [self._rules[position]]


class IgnoreRules:
    def __init__(self, text: str, ignore_case: bool) -> None:
        rules = [rule for order, line in enumerate(_bytewise(text).split("\n")) if (rule := _rule(order, line))]
        if len(rules) > MAX_PATTERNS:
            raise ValueError(f"it has over {MAX_PATTERNS} patterns")
        # Most patterns look at a name alone, and names repeat, so those are matched apart and remembered.
        self._by_name, self._by_path = {}, {}
        for is_folder in (False, True):
            fitting = [rule for rule in rules if is_folder or not rule.folders_only]
            by_name = _Group([rule for rule in fitting if not rule.anchored], ignore_case)
            self._by_name[is_folder] = lru_cache(4096)(by_name.last_match)
            self._by_path[is_folder] = _Group([rule for rule in fitting if rule.anchored], ignore_case).last_match

    def verdict(self, path: str, name: str, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches ignores the entry; None where none matches."""
        matches = self._by_name[is_folder](_bytewise(name)) + self._by_path[is_folder](_bytewise(path))
        return max(matches).ignores if matches else None


@lru_cache(maxsize=256)
def rules_of(text: str, ignore_case: bool) -> IgnoreRules:
    return IgnoreRules(text, ignore_case)


def _bytewise(text: str) -> str:
    """To git, `?` and `[…]` match one byte."""
    return text if text.isascii() else text.encode(errors="surrogateescape").decode("latin-1")


def _rule(order: int, line: str) -> _Rule | None:
    if line.startswith("#") or len(line) > MAX_PATTERN_LENGTH:
        return None
    pattern = _TRAILING_SPACES.sub("", line).removeprefix("!")
    glob = pattern.removesuffix("/")
    if not glob.strip("/"):
        return None
    # To git, "a/**" is what lies inside a, and not a itself.
    inside = glob + "/*" if glob.endswith("/**") else glob
    return _Rule(order, not line.startswith("!"), inside.removeprefix("/"), "/" in glob, pattern.endswith("/"))
