"""Lowers the classes that a call makes from a list of fields, as `namedtuple("Point", "x y")` does."""

from __future__ import annotations

import re
from sys import intern
from typing import TYPE_CHECKING

from ctxe_index.languages.python.scopes.lowering.builder import PythonBuilder
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Scope

if TYPE_CHECKING:
    from tree_sitter import Node

_FACTORY = re.compile(rb"(?:\w+\.)?(namedtuple|NamedTuple|TypedDict|(?:Int|Str)?Enum|(?:Int)?Flag)\(")
_FIELD = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")


def declare_record_class(builder: PythonBuilder, name: Node | None, call: Node, whole: Node) -> Scope | None:
    """None, with nothing visited, unless the node is such a call. One that is a base class has no name."""
    factory = _FACTORY.match(builder.source, call.start_byte) if call.type == "call" else None
    if not factory or call.children[0].end_byte != factory.end(1):
        return None
    arguments = [child for child in call.children[-1].named_children if not child.is_extra]
    if len(arguments) < 2 or arguments[1].type not in ("string", "list", "tuple", "dictionary"):
        return None
    builder.call(call, builder.visit(call.children[0]))
    scope = builder.add_scope("type", call, name and builder.declare(name, "class", whole))
    base = factory[1].decode().replace("namedtuple", "NamedTuple")
    scope.bases = (terms.External(base),)
    member = terms.Object(scope.index) if base.endswith(("Enum", "Flag")) else None
    for item in arguments[1:2] if arguments[1].type == "string" else arguments[1].named_children:
        key, *rest = item.named_children if item.type in ("tuple", "pair") and item.named_child_count else [item]
        if key.type != "string":
            builder.visit(item)
            continue
        declared = builder.annotation(rest[-1]) if rest and not member else None
        for word in _FIELD.finditer(builder.source, key.children[0].end_byte, key.end_byte):
            text = intern(word[0].decode(errors="replace"))
            builder.bind(Binding(text, "field", word.start(), 0, *item.byte_range, type=declared, value=member), scope)
    for argument in (arguments[0], *arguments[2:]):
        builder.visit(argument.children[-1] if argument.type == "keyword_argument" else argument)
    return scope
