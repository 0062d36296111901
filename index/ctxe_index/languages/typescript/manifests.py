"""Reading the JSON files that steer resolution. A value of the wrong type counts as absent."""

from collections.abc import Sequence
from typing import Any

Json = dict[str, Any]


def table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def best_pattern(patterns: Json, name: str) -> tuple[str, str] | None:
    """The key that equals the name, else the one whose star leaves the longest prefix; and what the star took."""
    if name in patterns:
        return name, ""
    matches = []
    for key in patterns:
        prefix, star, suffix = key.partition("*")
        if star and len(name) >= len(key) - 1 and name.startswith(prefix) and name.endswith(suffix):
            matches.append((len(prefix), len(key), key, name[len(prefix) : len(name) - len(suffix)]))
    return max(matches)[2:] if matches else None


def matches_globs(path: str, patterns: Sequence[str], excluded: Sequence[str] = ()) -> bool:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX
    return glob.globmatch(path, patterns, flags=flags, exclude=excluded or None, limit=0)
