"""Reads the manifest formats that several languages share."""

import json
from contextlib import suppress
from typing import Any

from ctxe_index.model.links import Tree


def read_toml(tree: Tree, path: str) -> dict[str, Any] | None:
    """None where there is no such file. A broken one is reported, and reads as empty."""
    if (text := tree.read(path)) is None:
        return None
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        tree.report(path, f"not valid TOML: {error}")
        return {}


def read_json(tree: Tree, path: str) -> dict[str, Any] | None:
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
        return {}
    return value


def _loads(text: str) -> object:
    with suppress(ValueError):
        return json.loads(text)
    from ctxe_index.readers.json.comments import as_strict

    strict = as_strict(data := text.encode(), b" ")[0]
    with suppress(ValueError):
        if len(strict) == len(data):
            return json.loads(strict)
    import json5  # It allows more, and says where the fault is, but takes a second for 40 kB.

    return json5.loads(text)
