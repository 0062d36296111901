"""Paths by their folder, for import rules. The root is the empty path."""

from ctxe_index.languages.links import folders_above


def child(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def folders_from(folder: str) -> list[str]:
    """The folder itself, and those above it up to the root."""
    return [folder, *folders_above(folder)]
