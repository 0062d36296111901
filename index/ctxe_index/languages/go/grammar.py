"""Go's syntax tree, as both the symbols and navigation read it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxe_index.model.facts import Import, Kind
from ctxe_index.syntax.brackets import without_strays
from ctxe_index.syntax.parsing import first_part, parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_COMMENT_OR_LITERAL = rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?>[^"\\\n]|\\.)*+"?|'(?>[^'\\\n]|\\.)*+'?|`[^`]*`"""
_GENERIC_METHOD = re.compile(rb"(?m)^(func \([^()\n]*\) \w+)(\[[^\n]*?\])(?=\()")
_BUILD_LINE = re.compile(rb"(?m)^//go:build[ \t]+(.*)")
_TYPE_KINDS: dict[str, Kind] = {"struct_type": "struct", "interface_type": "interface"}


def parse_go(source: bytes) -> Node:
    root = parse(source, "go")
    if not root.has_error:
        return root
    # The grammar has no type parameters on methods.
    repaired = _GENERIC_METHOD.sub(lambda found: found[1].ljust(len(found[0])), source)
    repaired = without_strays(repaired, _COMMENT_OR_LITERAL)
    return root if repaired == source else parse(repaired, "go")


def build_constraint(source: bytes, package_clause: Node) -> str:
    found = _BUILD_LINE.search(source, 0, package_clause.start_byte)
    return found[1].decode().strip() if found else ""


def import_of(path: Node) -> Import:
    return Import(text_of(path)[1:-1], path.start_point[0] + 1)


def type_kind(spec: Node) -> Kind:
    written = spec.child_by_field_name("type")
    return _TYPE_KINDS.get(written.type, "type") if written else "type"


def named(node: Node, field: str) -> Iterator[Node]:
    """The grammar counts the commas of a list as part of its field."""
    return (child for child in node.children_by_field_name(field) if child.is_named and not child.is_missing)


def bare_type(node: Node | None) -> Node | None:
    """Without stars and parentheses."""
    while node and node.type in ("pointer_type", "parenthesized_type"):
        node = first_part(node)
    return node


def type_name(node: Node | None) -> Node | None:
    """The `T` of `*p.T[A]`."""
    node = bare_type(node)
    if node and node.type == "generic_type":
        node = node.child_by_field_name("type")
    if node and node.type == "qualified_type":
        node = node.child_by_field_name("name")
    return node if node and node.type == "type_identifier" else None


def receiver_of(method: Node) -> Node | None:
    parameters = method.child_by_field_name("receiver")
    return next((p for p in parameters.named_children if not p.is_extra), None) if parameters else None


def with_keyword(spec: Node) -> Node:
    """The whole declaration, where it is not a group."""
    before = spec.prev_sibling
    return spec.parent if spec.parent and before and before.type in ("type", "const", "var") else spec
