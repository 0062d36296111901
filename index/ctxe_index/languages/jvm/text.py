"""Source text, as both languages need it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blank(text: bytes) -> bytes:
    """Spaces in its place, so that all else keeps its position."""
    return text.translate(_BLANKS)


def masked(source: bytes, skipped: re.Pattern[bytes]) -> bytes:
    """With comments, which are the pattern's first group, blanked, and all else that it matches filled in."""

    def mask(found: re.Match[bytes]) -> bytes:
        return blank(found[0]) if found[1] else found[0][:1] + b"_" * (len(found[0]) - 2) + found[0][1:][-1:]

    return skipped.sub(mask, source)


def child(node: Node | None, *types: str) -> Node | None:
    """The first child of one of the types."""
    return next((found for found in node.children if found.type in types), None) if node else None


def children(node: Node | None, *types: str) -> list[Node]:
    return [found for found in node.children if found.type in types] if node else []


def parts(node: Node | None) -> list[Node]:
    """The named children, comments left out."""
    return [found for found in node.named_children if not found.is_extra or found.is_error] if node else []
