"""Rust's syntax tree, as both the symbols and navigation read it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxe_index.languages.rust.imports import MOD, PLACED
from ctxe_index.languages.rust.modules import PATH_ATTRIBUTE
from ctxe_index.model.facts import Import, Kind
from ctxe_index.syntax.brackets import without_strays
from ctxe_index.syntax.parsing import first_part, parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

LEADING = ("line_comment", "block_comment", "attribute_item")
TYPE_KINDS: dict[str, Kind] = {
    "struct_item": "struct",
    "union_item": "struct",
    "enum_item": "enum",
    "trait_item": "trait",
}
SLICE = "Slice"
"""The prelude's type for `[T]` and `[T; N]`."""

_COMMENT_OR_LITERAL = (
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|\b[bc]?r(#*)".*?(?:"\1|\Z)|"(?>[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.[^'\n]{0,8})'"""
)
_NEWER_QUALIFIER = re.compile(rb"(?m)^([ \t]*(?:pub(?:\([^()\n]*\))? )?)(safe|unsafe(?= static)|gen)(?= fn| static)")
_WRAPPERS = {"reference_type": "type", "pointer_type": "type", "generic_type": "type", "dynamic_type": "trait"}


def parse_rust(source: bytes) -> Node:
    root = parse(source, "rust")
    if not root.has_error:
        return root
    repaired = _NEWER_QUALIFIER.sub(lambda found: found[1].ljust(len(found[0])), source)
    repaired = without_strays(repaired, _COMMENT_OR_LITERAL)
    return root if repaired == source else parse(repaired, "rust")


def plain_name(node: Node) -> str:
    return text_of(node).removeprefix("r#")


def attributes(item: Node) -> Iterator[str]:
    above = item.prev_sibling
    while above and above.type in LEADING:
        if above.type == "attribute_item":
            yield text_of(above)
        above = above.prev_sibling


def module_imports(item: Node, name: str, inline: tuple[str, ...]) -> list[Import]:
    """One for each file that `mod name;` may stand for."""
    line = item.start_point[0] + 1
    placing = [attribute for attribute in attributes(item) if re.search(PATH_ATTRIBUTE, attribute)]
    placed = [Import(path, line, inline, PLACED) for text in placing for path in re.findall(PATH_ATTRIBUTE, text)]
    is_conditional = all("cfg_attr" in attribute for attribute in placing)
    return [Import(name, line, inline, MOD), *placed] if is_conditional else placed


def type_name(node: Node | None) -> str:
    """The `T` of `&mut a::T<B>`, or ""."""
    while node and node.type in (*_WRAPPERS, "bounded_type"):
        node = first_part(node) if node.type == "bounded_type" else node.child_by_field_name(_WRAPPERS[node.type])
    if node and node.type == "scoped_type_identifier":
        node = node.child_by_field_name("name")
    if node and node.type == "array_type":
        return SLICE
    return text_of(node) if node and node.type in ("type_identifier", "primitive_type") else ""
