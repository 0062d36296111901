"""Ruby's syntax tree, as both the symbols and navigation read it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.syntax.parsing import first_part, parse, parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

CONSTRUCTOR = "initialize"
READERS = ("attr", "attr_reader", "attr_accessor")
WRITERS = ("attr_writer", "attr_accessor")
METHOD_MAKERS = ("alias_method", "define_method", "define_singleton_method")
MIXERS = ("include", "prepend", "extend")
REOPENERS = ("class_eval", "class_exec", "module_eval", "module_exec")
RECORD_MAKERS = ("Struct.new", "Data.define")
TYPE_MAKERS = ("Class.new", "Module.new", *RECORD_MAKERS)

_METHOD_NAME = re.compile(r"[^\W\d]\w*[?!=]?|[-+*/%&|^<>=!~\[\]@]+")


class Name(NamedTuple):
    """A name that may stand inside a symbol or a string."""

    text: str
    at: int
    point: tuple[int, int]


def parse_ruby(source: bytes) -> Node:
    return parse(source, "ruby")


def arguments_of(call: Node) -> list[Node]:
    return parts(call.child_by_field_name("arguments"))


def called(call: Node) -> str:
    """`method` for a call on `self`, `Receiver.method` for one on a constant or a global, else `.method`."""
    receiver, method = call.child_by_field_name("receiver"), call.child_by_field_name("method")
    name = text_of(method) if method else "call"
    if not receiver or receiver.type == "self":
        return name
    is_named = receiver.type in ("constant", "scope_resolution", "global_variable")
    return f"{text_of(receiver).removeprefix('::') if is_named else ''}.{name}"


def name_in(node: Node | None) -> Name | None:
    """What an identifier, a symbol or a plain string spells, if a method can be called so."""
    if node and node.type in ("string", "delimited_symbol", "bare_symbol"):
        node = first_part(node) if node.named_child_count == 1 else None
    if not node:
        return None
    skipped = int(node.type == "simple_symbol")
    text, (row, column) = text_of(node)[skipped:], node.start_point
    return Name(text, node.start_byte + skipped, (row, column + skipped)) if _METHOD_NAME.fullmatch(text) else None


def without_equals(name: Name) -> tuple[Name, bool]:
    """A setter's name as its uses spell it, and whether it is a setter's."""
    is_setter = name.text.endswith("=") and name.text not in ("==", "===", "!=", "<=", ">=")
    return name._replace(text=name.text[:-1]) if is_setter else name, is_setter


def quoted_name(node: Node) -> Name | None:
    return name_in(node) if node.type in ("simple_symbol", "delimited_symbol", "string") else None


def quoted_names(call: Node) -> list[Name]:
    return [name for argument in arguments_of(call) if (name := quoted_name(argument))]


def constant_path(node: Node | None) -> list[Node] | None:
    """The constants of `A::B::C`. None where it starts with anything else."""
    path: list[Node] = []
    while node and node.type == "scope_resolution" and (name := node.child_by_field_name("name")):
        path.insert(0, name)
        node = node.child_by_field_name("scope")
    if node and node.type == "constant":
        return [node, *path]
    return path if path and (not node or node.type == "self") else None


def qualified(*names: str) -> str:
    return "::".join(filter(None, names))


def declared_path(node: Node, nesting: Sequence[str]) -> str | None:
    """The full name that `class A::B` or `A::B = 1` declares, inside modules of these full names.

    `A` is taken to be the enclosing module of that name, or else to lie in the innermost.
    """
    if not (constants := constant_path(node)):
        return None
    names = [text_of(constant) for constant in constants]
    if not nesting or text_of(node).startswith("::"):
        return qualified(*names)
    for outer in reversed(nesting) if len(names) > 1 else ():
        if names[0] in (inner := outer.split("::")):
            return qualified(*inner[: inner.index(names[0])], *names)
    return qualified(nesting[-1], *names)


def type_maker(value: Node | None) -> str:
    """Which of `TYPE_MAKERS` a value calls, or ""."""
    return name if value and value.type == "call" and (name := called(value)) in TYPE_MAKERS else ""


def record_fields(value: Node) -> list[Name]:
    """The members that `Struct.new(:a, :b)` names. A string there names the class."""
    arguments = arguments_of(value) if type_maker(value) in RECORD_MAKERS else ()
    return [name for argument in arguments if argument.type == "simple_symbol" and (name := name_in(argument))]


def is_wrapper(definition: Node) -> bool:
    """Whether a class or module is opened only to declare constants in it."""
    if definition.child_by_field_name("superclass"):
        return False
    statements = parts(definition.child_by_field_name("body"))
    return bool(statements) and all(map(_adds_no_member, statements))


def _adds_no_member(statement: Node) -> bool:
    if statement.type == "call":
        return called(statement) in ("autoload", "private_constant", "require", "require_relative")
    if statement.type == "assignment":
        return bool(constant_path(statement.child_by_field_name("left")))
    return statement.type in ("class", "module")
