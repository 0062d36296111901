"""Reading the JSON files that steer resolution. A value of the wrong type counts as absent."""

import json
from collections.abc import Sequence
from typing import Any

from ctxe_index.languages.links import Tree

Json = dict[str, Any]


def read_json(tree: Tree, path: str) -> Json | None:
    """None where there is no such file. A broken one is reported, and is empty."""
    text = tree.read(path)
    if text is None:
        return None
    try:
        value = _loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        tree.report(path, f"not valid JSON: {str(error).replace('<string>:', 'line ')}")
        return {}
    if not isinstance(value, dict):
        tree.report(path, "not a JSON object")
    return table(value)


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


def _loads(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        import json5  # Allows comments and trailing commas, but is far slower.

        return json5.loads(text)
