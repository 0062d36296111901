"""PHP's syntax tree, as both the symbols and navigation read it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.model.facts import Kind
from ctxe_index.syntax.brackets import without_strays
from ctxe_index.syntax.parsing import child, first_part, parse, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

TYPE_KINDS: dict[str, Kind] = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "trait_declaration": "trait",
    "enum_declaration": "enum",
}
NAMES = ("name", "qualified_name", "relative_name")
CONSTRUCTOR = "__construct"

_NOT_CODE = (
    rb"(?:\A(?!<\?)|\?>).*?(?=<\?|\Z)|(?://|#(?!\[))(?:(?!\?>)[^\n])*|/\*.*?(?:\*/|\Z)"
    rb"""|"(?>[^"\\]|\\.)*+"|'(?>[^'\\]|\\.)*+'|<<<[ \t]*['"]?(\w+).*?\n[ \t]*\1\b"""
)
_IDENTIFIER = re.compile(r"[^\W\d]\w*")


class Use(NamedTuple):
    """One name that a `use` statement imports."""

    form: str
    """One of "class", "function" and "const"."""
    namespace: str
    name: Node
    alias: Node | None

    @property
    def path(self) -> str:
        return qualified(self.namespace, text_of(self.name))


def parse_php(source: bytes) -> Node:
    root = parse(source, "php", "language_php")
    repaired = without_strays(source, _NOT_CODE) if root.has_error else source
    return root if repaired == source else parse(repaired, "php", "language_php")


def qualified(*names: str) -> str:
    return "\\".join(filter(None, names))


def split_name(node: Node) -> tuple[str, Node]:
    """What stands before a name's last part, with its backslashes, and that part."""
    last = node if node.type == "name" else node.named_children[-1]
    return (node.text or b"")[: last.start_byte - node.start_byte].decode(errors="replace"), last


def bare_name(variable: Node | None) -> Node | None:
    """The `x` of `$x` and `&$x`."""
    while variable and variable.type in ("variable_name", "by_ref"):
        variable = first_part(variable)
    return variable if variable and variable.type == "name" and not variable.is_missing else None


def namespace_name(definition: Node) -> str:
    name = definition.child_by_field_name("name")
    return text_of(name) if name else ""


def uses_in(statement: Node) -> Iterator[Use]:
    shared = child(statement, "namespace_name")
    form = "class"
    for clause in parts(statement.child_by_field_name("body") or statement):
        if clause.type == "namespace_use_clause" and (written := child(clause, *NAMES)):
            keyword = clause.child_by_field_name("type") or statement.child_by_field_name("type")
            # Outside a group, the grammar gives the statement's keyword to its first clause.
            form = text_of(keyword).lower() if keyword else "class" if shared else form
            prefix, name = split_name(written)
            namespace = qualified(text_of(shared) if shared else "", prefix.strip("\\"))
            yield Use(form, namespace, name, clause.child_by_field_name("alias"))


def called_name(call: Node) -> str:
    """In lower case, for a function that may be a global one."""
    function = call.child_by_field_name("function")
    return text_of(function).lstrip("\\").lower() if function and function.type in NAMES else ""


def arguments_of(call: Node) -> list[Node]:
    return [inner[-1] for argument in parts(call.child_by_field_name("arguments")) if (inner := parts(argument))]


def defined_by(call: Node) -> tuple[Node, Node] | None:
    """The name and value in `define('NAME', value)`."""
    arguments = arguments_of(call) if called_name(call) == "define" else []
    if len(arguments) < 2 or len(content := parts(arguments[0])) != 1 or content[0].type != "string_content":
        return None
    return (content[0], arguments[1]) if _IDENTIFIER.fullmatch(text_of(content[0])) else None
