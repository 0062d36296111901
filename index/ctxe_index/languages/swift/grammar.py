"""Swift's syntax tree, as both the symbols and navigation read it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ctxe_index.model.facts import Import, Kind
from ctxe_index.syntax.parsing import child, children, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

COMMENTS = ("comment", "multiline_comment")
TYPE_KINDS: dict[str, Kind] = {
    "class": "class",
    "actor": "class",
    "struct": "struct",
    "enum": "enum",
    "protocol": "interface",
}
SUGAR = {"array_type": "Array", "dictionary_type": "Dictionary", "optional_type": "Optional"}


def code_in(node: Node) -> list[Node]:
    """The children, without comments."""
    return [part for part in node.children if part.type not in COMMENTS]


def parts(node: Node) -> list[Node]:
    return [part for part in node.named_children if part.type not in COMMENTS]


def split(tokens: Iterable[Node], separator: str) -> list[list[Node]]:
    """At each separator outside parentheses."""
    groups: list[list[Node]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.type == "(") - (token.type == ")")
        if token.type == separator and not depth:
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


def labelled(tokens: Iterable[Node]) -> Iterator[tuple[Node | None, Node]]:
    """Each value in a flat list such as `a: 1, 2`, with its label."""
    label = None
    for token in tokens:
        if token.next_sibling and token.next_sibling.type == ":":
            label = token
        elif token.is_named and token.type not in COMMENTS:
            yield label, token
            label = None


def name_of(node: Node) -> str:
    return text_of(node).strip("`")


def keyword_of(declaration: Node) -> str:
    keyword = declaration.child_by_field_name("declaration_kind")
    return keyword.type if keyword else ""


def declared_name(declaration: Node) -> Node | None:
    """The grammar calls a declaration's types its `name` too, and gives some names no field."""
    if declaration.type in ("subscript_declaration", "deinit_declaration"):
        return child(declaration, "subscript", "deinit")
    if declaration.type == "macro_declaration":
        return child(declaration, "simple_identifier")
    name = declaration.child_by_field_name("name")
    return name if name and not name.is_missing else None


def extended_names(written: Node) -> list[str]:
    """The path of the type that an extension is of."""
    return [SUGAR[written.type]] if written.type in SUGAR else list(map(name_of, children(written, "type_identifier")))


def pattern_names(pattern: Node) -> Iterator[Node]:
    """The names that the pattern of a `let` or `var` declares."""
    for part in pattern.named_children:
        if part.type == "pattern":
            yield from pattern_names(part)
        elif part.type == "simple_identifier" and not (part.next_sibling and part.next_sibling.type == ":"):
            yield part


def import_of(declaration: Node) -> Import | None:
    """`import struct A.B` takes the name `B` from the module `A`."""
    path = child(declaration, "identifier")
    if not path or not path.named_child_count:
        return None
    module, *below = map(name_of, path.named_children)
    has_kind = path.prev_sibling is not None and path.prev_sibling.type != "import"
    return Import(module, path.start_point[0] + 1, tuple(below[:1]) if has_kind else ())
