"""C#'s syntax tree, as both the symbols and navigation read it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.csharp.conditionals import COMMENT_OR_LITERAL, Conditionals
from ctxe_index.model.facts import Kind
from ctxe_index.syntax.parsing import child, children, parse, text_of
from ctxe_index.syntax.recovery import Recovery

if TYPE_CHECKING:
    from tree_sitter import Node

TYPE_KINDS: dict[str, Kind] = {
    "class_declaration": "class",
    "record_declaration": "class",
    "struct_declaration": "struct",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
}
_NOT_IN_A_NAME = re.compile(r"global\s*::|<.*>|[\s@]", re.DOTALL)


def parse_csharp(source: bytes) -> tuple[Node, bytes]:
    """The tree, and the text that it is of: the source with some stretches blanked."""
    conditionals = Conditionals(source)
    text = conditionals.every_branch()
    root = parse(text, "c_sharp")
    if root.has_error and (fitting := conditionals.fitting_branches()) != text:
        root = parse(text := fitting, "c_sharp")
    if root.has_error:
        root = parse(text := Recovery(text, COMMENT_OR_LITERAL, "c_sharp").repaired(), "c_sharp")
    return root, text


def type_kind(declaration: Node) -> Kind:
    return "struct" if child(declaration, "struct") else TYPE_KINDS[declaration.type]


def modifiers(node: Node) -> set[str]:
    return set(map(text_of, children(node, "modifier")))


def dotted(name: Node) -> str:
    """`A.B` for `global::A.B<T>`."""
    return _NOT_IN_A_NAME.sub("", text_of(name))


def operator_name(declaration: Node) -> tuple[str, Node] | None:
    """The name under which an operator or an indexer is listed, and the word where it stands."""
    if word := child(declaration, "this"):
        return "this", word
    word = child(declaration, "operator")
    what = declaration.child_by_field_name("operator") or declaration.child_by_field_name("type")
    return (f"operator {text_of(what)}", word) if word and what else None
