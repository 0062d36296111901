"""Glob patterns as matchers."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

import bracex
from wcmatch import glob

from ctxe_index.base.errors import InputError

MAX_PATTERN_LENGTH = 1024
_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX | glob.CASE


class Globs:
    """Several patterns, tried at once. `ignore_case` folds ASCII letters alone, as git does."""

    def __init__(self, patterns: Sequence[str], ignore_case: bool = False) -> None:
        expressions = (f"({glob.translate(pattern, flags=_FLAGS)[0][0]})" for pattern in patterns)
        self._expression = re.compile("|".join(expressions) or "(?!)", re.IGNORECASE | re.ASCII if ignore_case else 0)

    def first(self, path: str) -> int | None:
        """The position of the first pattern that matches the whole path."""
        match = self._expression.fullmatch(path)
        return match.lastindex - 1 if match and match.lastindex else None


@lru_cache(maxsize=64)
def path_matcher(pattern: str) -> Callable[[str], bool]:
    """A caller's glob. One without a slash matches a file's name in any folder."""
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise InputError(f"a glob has at most {MAX_PATTERN_LENGTH} characters")
    pattern = pattern.replace("\\", "/").removeprefix("./")
    try:
        globs = Globs(bracex.expand(pattern + "**" if pattern.endswith("/") else pattern, limit=64))
    except bracex.ExpansionLimitException:
        raise InputError("a glob's braces may stand for at most 64 patterns") from None

    def matches(path: str) -> bool:
        return globs.first(path if "/" in pattern else path.rpartition("/")[2]) is not None

    return matches
