"""The values and patterns in the JSON files that steer resolution. A value of the wrong type counts as absent."""

from collections.abc import Collection, Sequence
from typing import Any

Json = dict[str, Any]
MAX_EXPANSIONS = 256
"""Of the braces in glob patterns."""


def table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def best_pattern(keys: Collection[str], name: str) -> tuple[str, str] | None:
    """The key that equals the name, else the first with the longest prefix before its star; and what the star took."""
    if name in keys:
        return name, ""
    best, longest = None, -1
    for key in [key for key in keys if "*" in key]:
        prefix, _, suffix = key.partition("*")
        fits = len(name) >= len(key) - 1 and name.startswith(prefix) and name.endswith(suffix)
        if fits and len(prefix) > longest:
            best, longest = (key, name[len(prefix) : len(name) - len(suffix)]), len(prefix)
    return best


def filter_globs(paths: Sequence[str], patterns: Sequence[str], excluded: Sequence[str] = ()) -> list[str]:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.EXTGLOB | glob.FORCEUNIX
    limit = MAX_EXPANSIONS * (len(patterns) + len(excluded))
    return glob.globfilter(paths, patterns, flags=flags, exclude=excluded or None, limit=limit)
