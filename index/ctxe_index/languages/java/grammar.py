"""Java's syntax tree, as both the symbols and navigation read it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxe_index.model.facts import Kind
from ctxe_index.syntax.masking import blank
from ctxe_index.syntax.parsing import child, header, parse
from ctxe_index.syntax.recovery import Recovery

if TYPE_CHECKING:
    from tree_sitter import Node

TYPE_KINDS: dict[str, Kind] = {
    "class_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}

_SKIPPED = re.compile(
    rb'''(//[^\n]*|/\*.*?(?:\*/|\Z))|"""(?>[^"\\]|\\.|"(?!""))*+"""|"(?>[^"\\\n]|\\.)*+"?|'(?>[^'\\\n]|\\.)*+'?''',
    re.DOTALL,
)
# The grammar lacks module imports, annotated varargs, and the qualifier of a record pattern.
_BEYOND_GRAMMAR = re.compile(
    rb"(?m)^import module [\w.]+;|@\w+ *(?=\.\.\.)|(?:(?<=\bcase )|(?<=\binstanceof ))(?:\w+\.)+(?=\w+\()"
)
_ANNOTATION = re.compile(
    r'("(?:[^"\\]|\\.)*")|(?<![\w])@(?!interface\b)[\w.:]+(?:\((?:"[^"]*"|[^()"]|\([^()]*\))*\))? ?'
)


def parse_java(source: bytes) -> Node:
    root = parse(source, "java")
    if not root.has_error:
        return root
    source = _BEYOND_GRAMMAR.sub(lambda found: blank(found[0]), source)
    return parse(Recovery(source, _SKIPPED, "java").repaired(), "java")


def modifiers(node: Node) -> set[str]:
    written = child(node, "modifiers")
    return {modifier.type for modifier in written.children} if written else set()


def field_kind(node: Node) -> Kind:
    return "constant" if node.type == "constant_declaration" or {"static", "final"} <= modifiers(node) else "field"


def segments(name: Node | None) -> list[Node]:
    """The identifiers of a dotted name."""
    found = []
    while name and name.type == "scoped_identifier":
        found.append(name.child_by_field_name("name"))
        name = name.child_by_field_name("scope")
    return [part for part in reversed([*found, name]) if part and not part.is_missing]


def path_of(declaration: Node) -> list[Node]:
    """The name in a package or import declaration."""
    return segments(child(declaration, "scoped_identifier", "identifier"))


def parameter_name(parameter: Node) -> Node | None:
    return (child(parameter, "variable_declarator") or parameter).child_by_field_name("name")


def signature(source: bytes, node: Node, start: int, end: int) -> str:
    """A header without its annotations."""
    text = header(source, node, start, end)
    return (_ANNOTATION.sub(lambda found: found[1] or "", text) if "@" in text else text).rstrip(" ;")


def after_annotations(node: Node) -> int:
    """Where a declaration starts once the annotations that lead it are left out."""
    for part in _opening(node):
        if not part.type.endswith(("annotation", "comment")):
            return part.start_byte
    return node.start_byte


def _opening(node: Node) -> Iterator[Node]:
    for part in node.children:
        yield from part.children if part.type == "modifiers" else [part]
