"""Reads a macro's arguments as ordinary code, where they are that. No macro is expanded."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from ctxe_index.syntax.parsing import first_part, parse_part

if TYPE_CHECKING:
    from tree_sitter import Node

_ITEM = re.compile(rb"\b(?:fn|struct|union|enum|trait|type|mod|static|const|use|impl|macro_rules!)\s+[\w:{<]|\bif #\[")
# Two common additions to the syntax: `static ref NAME`, and branches with an attribute for a condition.
_ADDITION = re.compile(rb"(?<=\bstatic )ref(?= )|(?<=\bif )#\[[^\]]*+\](?=\s*\{)")


class MacroArguments:
    """Offsets and rows are the file's. Columns are wrong on the first line of the arguments."""

    def __init__(self, source: bytes) -> None:
        self._source = source

    def as_items(self, call: Node) -> Node | None:
        """The items of `feature! { mod a; fn b() {} }`."""
        tokens = call.children[-1]
        if tokens.type != "token_tree" or not _ITEM.search(self._source, *tokens.byte_range):
            return None
        return parse_part(self._plain, tokens.start_byte + 1, tokens.end_byte - 1, tokens.start_point[0], "rust")

    def as_expression(self, tokens: Node) -> Node | None:
        """The tuple, array or block that the arguments spell with their brackets."""
        found: Node | None = parse_part(self._source, *tokens.byte_range, tokens.start_point[0], "rust")
        # For want of a semicolon it is wrapped in an error, which may be the root itself.
        while found and found.type in ("source_file", "expression_statement", "ERROR"):
            found = first_part(found)
        return found if found and found.byte_range == tokens.byte_range and not found.has_error else None

    @cached_property
    def _plain(self) -> bytes:
        return _ADDITION.sub(_as_plain_code, self._source)


def _as_plain_code(addition: re.Match[bytes]) -> bytes:
    blank = re.sub(rb"[^\n]", b" ", addition[0])
    return blank if addition[0] == b"ref" else b"0" + blank[1:]
