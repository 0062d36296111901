"""The parts of Kotlin's declarations, which the grammar gives no field names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.model.facts import Kind
from ctxe_index.syntax.parsing import child, children, parts

if TYPE_CHECKING:
    from tree_sitter import Node

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
BODIES = ("class_body", "enum_class_body")
CLASSES = ("class_declaration", "object_declaration", "companion_object")


def name_in(source: bytes, node: Node) -> str:
    return source[node.start_byte : node.end_byte].decode(errors="replace").strip("`")


def path_of(declaration: Node) -> list[Node]:
    """The name in a package header or an import."""
    return children(child(declaration, "qualified_identifier"), "identifier")


def modifiers(node: Node) -> set[str]:
    written = parts(child(node, "modifiers"))
    return {modifier.children[0].type for modifier in written if modifier.child_count}


def class_kind(node: Node) -> Kind:
    return "interface" if child(node, "interface") else "enum" if "enum" in modifiers(node) else "class"


def after(node: Node | None, token: str) -> Node | None:
    """The named child that follows a token."""
    found = child(node, token)
    while found and (found := found.next_named_sibling) and found.is_extra:
        pass
    return found.next_named_sibling if found and found.type == "type_modifiers" else found


def receiver_of(node: Node) -> Node | None:
    """The type that a function, property or function type extends."""
    dot = child(node, ".")
    return dot.prev_named_sibling if dot else None


def variables_of(node: Node) -> list[Node]:
    return children(child(node, "multi_variable_declaration") or node, "variable_declaration")


def class_parameters(node: Node) -> list[Node]:
    return children(child(child(node, "primary_constructor"), "class_parameters"), "class_parameter")


def is_property(class_parameter: Node) -> bool:
    return child(class_parameter, "val", "var") is not None
