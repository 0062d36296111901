"""Lowers names, literals and operators."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ctxe_index.languages.python.scopes.lowering.builder import PythonBuilder
from ctxe_index.languages.python.scopes.lowering.types import STRING, annotated, quoted, union_of
from ctxe_index.languages.python.scopes.vocabulary import Text
from ctxe_index.model import terms
from ctxe_index.model.terms import Term

_NUMBER = terms.External("int")
_OPERATORS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "%": "__mod__", "&": "__and__"}
_PLAIN_STRING = re.compile(rb"""(["'])([^"'\\\n]{1,160})\1""")


def on_identifier(builder: PythonBuilder, node: Node) -> Term | None:
    use = builder.name(node)
    return annotated(builder, use) if builder.in_annotation else use


def on_attribute(builder: PythonBuilder, node: Node) -> Term | None:
    children = node.children
    receiver = builder.visit(children[0])
    use = builder.member(receiver, children[-1])
    if use.name == "__class__":
        return terms.static(receiver)
    return annotated(builder, use) if builder.in_annotation else use


on_member_type = on_attribute


def on_string(builder: PythonBuilder, node: Node) -> Term | None:
    if builder.in_annotation:
        return quoted(builder, node)
    if plain := _PLAIN_STRING.fullmatch(builder.source, node.start_byte, node.end_byte):
        builder.texts.append(Text(plain[2].decode(errors="replace"), plain.start(2), builder.scope.index))
    elif builder.source[node.start_byte] not in b"\"'":
        for child in node.named_children:
            if child.type == "interpolation":
                builder.visit_children(child)
    return STRING


def on_concatenated_string(builder: PythonBuilder, node: Node) -> Term | None:
    builder.visit_children(node)
    return STRING


def on_integer(builder: PythonBuilder, node: Node) -> Term | None:
    if builder.fragments and node.start_byte in builder.fragments:
        return builder.visit(builder.fragments.pop(node.start_byte))
    return _NUMBER


on_float = on_true = on_false = on_integer


on_comment = on_none = on_ellipsis = on_pass_statement = PythonBuilder.skip


on_type = on_parenthesized_expression = on_list_splat = PythonBuilder.visit_last


def on_binary_operator(builder: PythonBuilder, node: Node) -> Term | None:
    children = node.children
    left, right = builder.visit(children[0]), builder.visit(children[-1])
    operator = children[1].type
    if operator == "|":
        return union_of([left, right])
    if left is STRING or left is _NUMBER:
        return left if left is STRING else None
    return terms.invoke(terms.attribute(left, _OPERATORS[operator]), right) if operator in _OPERATORS else None


def on_await(builder: PythonBuilder, node: Node) -> Term | None:
    return terms.unwrap(builder.visit_last(node))


def on_tuple(builder: PythonBuilder, node: Node) -> Term | None:
    if any(_is_starred(builder, child) for child in node.named_children):
        return _collection(builder, "tuple", node)
    return terms.tuple_of(builder.visit_children(node))


on_expression_list = on_tuple


def on_list(builder: PythonBuilder, node: Node) -> Term | None:
    return terms.tuple_of(builder.visit_children(node)) if builder.in_annotation else _collection(builder, "list", node)


def on_set(builder: PythonBuilder, node: Node) -> Term | None:
    return _collection(builder, "set", node)


def _collection(builder: PythonBuilder, name: str, node: Node) -> Term:
    items = [
        terms.element(builder.visit(child)) if _is_starred(builder, child) else builder.visit(child)
        for child in node.named_children
    ]
    return terms.standard(name, _item_type(items))


def _is_starred(builder: PythonBuilder, node: Node) -> bool:
    """By the text, since the grammar reads `[*a.b]` as `[(*a).b]`."""
    return builder.source.startswith(b"*", node.start_byte)


def on_dictionary(builder: PythonBuilder, node: Node) -> Term | None:
    pairs = [builder.visit_children(child) for child in node.named_children]
    keys, values = ([pair[side] for pair in pairs if len(pair) == 2] for side in (0, 1))
    return terms.standard("dict", _item_type(keys), _item_type(values))


def _item_type(items: Sequence[Term | None]) -> Term | None:
    return terms.type_of(terms.union(dict.fromkeys(items)))
