"""Reads the manifest formats that several languages share."""

from typing import Any

from ctxe_index.languages.links import Tree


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
