"""The entries of a config that its grammar can parse."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.config.entries import MAX_DEPTH, Entry, toml_key, unquoted
from ctxe_index.syntax.parsing import MAX_SIGNATURE, children, last_row, parse, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_PAIRS = ("block_mapping_pair", "flow_pair", "pair")
_LISTS = ("block_sequence", "flow_sequence", "array")
_HOLDERS = ("block_node", "flow_node", "block_mapping", "flow_mapping", "object", "inline_table", "block_sequence_item")
_TRAILING_COMMA = re.compile(rb'("(?>[^"\\\n]++|\\.)*+")|,(?=(?>\s|//.*|/\*(?s:.*?)\*/)*+[\]}])')


def documents_in(source: bytes, form: str) -> list[Entry] | None:
    """None after a syntax error, around which these grammars put keys under the wrong parent."""
    root = parse(source + b"\n", form)
    if root.has_error and form == "json":
        root = parse(_TRAILING_COMMA.sub(lambda found: found[1] or b" ", source), form)
    if root.has_error:
        return None
    reader = _Reader(source, form)
    nodes = children(root, "document") if form == "yaml" else [root]
    return [Entry((), 0, 0, 0, children=[e for part in parts(node) for e in reader.entries(part, 0)]) for node in nodes]


class _Reader:
    def __init__(self, source: bytes, form: str) -> None:
        self._source, self._is_toml = source, form == "toml"

    def entries(self, node: Node, depth: int) -> list[Entry]:
        form = node.type
        if depth > MAX_DEPTH:
            return []
        if form in _HOLDERS:
            return [entry for part in parts(node) for entry in self.entries(part, depth)]
        if form in _LISTS:
            return [self._entry((), item, [item], depth, index) for index, item in enumerate(parts(node))]
        if form not in (*_PAIRS, "table", "table_array_element") or not (inside := parts(node)):
            return []
        written = self._source[inside[0].start_byte : inside[0].end_byte]
        key = toml_key(written) if self._is_toml else (unquoted(written),)
        index = 0 if form == "table_array_element" else None
        return [self._entry(key, node, inside[1:], depth, index)]

    def _entry(self, key: tuple[str, ...], node: Node, values: list[Node], depth: int, index: int | None) -> Entry:
        entry = Entry(key, *node.start_point, last_row(node), index=index)
        entry.children = [child for value in values for child in self.entries(value, depth + 1)]
        if values and not any(child.key or child.children for child in entry.children):
            start = values[0].start_byte
            entry.value = self._source[start : min(values[0].end_byte, start + MAX_SIGNATURE)]
        return entry
