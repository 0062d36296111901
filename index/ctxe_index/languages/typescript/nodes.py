"""Shapes of expressions that decide what a declaration is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxe_index.syntax.parsing import doc_start

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
CLASSES = frozenset({"class"})
LEADING = ("comment", "decorator")

_TRANSPARENT = frozenset({"as_expression", "non_null_expression", "parenthesized_expression", "satisfies_expression"})
_STANDS_ALONE = re.compile(rb"@(?:callback|file|fileoverview|import|license|module|packageDocumentation|typedef)\b")
_NAMES = frozenset({"identifier", "shorthand_property_identifier_pattern"})
_BINDS_IN_FIELD = {"pair_pattern": "value", "assignment_pattern": "left", "object_assignment_pattern": "left"}


def unwrapped(node: Node) -> Node:
    """The value inside brackets and casts."""
    while node.type in _TRANSPARENT:
        inner = next((part for part in node.named_children if part.type != "comment"), None)
        if inner is None:
            break
        node = inner
    return node


def first_row(source: bytes, node: Node) -> int:
    """Where a declaration's comments and decorators start. A blank line may follow JSDoc, unless it opens the file."""
    row = doc_start(node, LEADING)
    above = node.prev_sibling
    if above and above.type == "comment" and above.start_byte and above.end_point[0] == row - 2:
        start, end = above.byte_range
        if source.startswith(b"/**", start) and not _STANDS_ALONE.search(source, start, end):
            return above.start_point[0]
    return row


def code_end(node: Node) -> Node:
    """The last token. Where a semicolon is left out, the grammar counts the comments that follow as part of a node."""
    while count := node.child_count:
        parts = map(node.child, reversed(range(count)))
        last = next((part for part in parts if part and part.type != "comment"), None)
        if last is None:
            break
        node = last
    return node


def bound_names(pattern: Node) -> Iterator[Node]:
    parts = [pattern]
    for part in parts:  # The list grows by the parts of each pattern.
        if part.type in _NAMES:
            yield part
        elif part.type in _BINDS_IN_FIELD:
            parts += part.children_by_field_name(_BINDS_IN_FIELD[part.type])
        else:
            parts += part.named_children


def literal_in(value: Node) -> Node | None:
    """The object that a value is, or that a call such as `Object.freeze({})` ends with."""
    if value.type == "call_expression" and (arguments := value.child_by_field_name("arguments")):
        last = next((part for part in reversed(arguments.named_children) if part.type != "comment"), arguments)
        value = unwrapped(last)
    return value if value.type == "object" else None


def is_required(source: bytes, value: Node | None) -> bool:
    return value is not None and source.startswith(b"require(", value.start_byte)


def wrapper_bodies(source: bytes, node: Node) -> list[Node]:
    """The bodies of a function that is called at once, and of the factories that it or AMD's `define` is given."""
    node = unwrapped(node)
    if node.type == "unary_expression":
        node = unwrapped(node.child_by_field_name("argument") or node)
    callee, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if callee is None or arguments is None:
        return []
    callee = unwrapped(callee)
    if callee.type == "member_expression" and source.endswith((b".call", b".apply"), 0, callee.end_byte):
        callee = unwrapped(callee.child_by_field_name("object") or callee)
    if callee.type not in FUNCTIONS and source[callee.start_byte : callee.end_byte] != b"define":
        return []
    functions = [part for part in map(unwrapped, [callee, *arguments.named_children]) if part.type in FUNCTIONS]
    bodies = [function.child_by_field_name("body") for function in functions]
    return [body for body in bodies if body is not None and body.type == "statement_block"]
