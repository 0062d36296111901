"""Lowers Swift's types and generic clauses."""

from collections.abc import Iterable
from functools import partial

from tree_sitter import Node

from ctxe_index.languages.swift.grammar import parts
from ctxe_index.languages.swift.scopes.lowering.builder import SwiftBuilder
from ctxe_index.languages.swift.scopes.vocabulary import OptionalOf
from ctxe_index.model import terms
from ctxe_index.model.record import Binding
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term
from ctxe_index.syntax.parsing import child, children


def is_type(node: Node) -> bool:
    return node.type.endswith(("_type", "metatype")) or (node.type.startswith("type_pa") and "pack" in node.type)


def optional(wrapped: Term | None) -> Term | None:
    return wrapped and OptionalOf(wrapped)


def type_in(builder: SwiftBuilder, node: Node | None) -> Term | None:
    """The last type among a node's children. The grammar's fields do not tell types from names."""
    return builder.visit(next(filter(is_type, reversed(node.named_children)), None)) if node else None


on_type_annotation = on_existential_type = on_opaque_type = on_inheritance_specifier = type_in


def on_user_type(builder: SwiftBuilder, node: Node) -> Term | None:
    found: Term | None = None
    for position, part in enumerate(parts(node)):
        if part.type == "type_arguments":
            found = terms.apply(found, builder.visit_children(part))
        elif not position:
            found = on_type_identifier(builder, part)
        elif part.text in (b"Type", b"Protocol"):
            found = terms.static(found)
        else:
            found = builder.member(found, part, TYPE)
    return found


def on_type_identifier(builder: SwiftBuilder, node: Node) -> Term | None:
    return builder.this() if node.text == b"Self" else builder.name(node, TYPE)


def on_metatype(builder: SwiftBuilder, node: Node) -> Term | None:
    return terms.static(type_in(builder, node))


def on_optional_type(builder: SwiftBuilder, node: Node) -> Term | None:
    return optional(type_in(builder, node))


def on_array_type(builder: SwiftBuilder, node: Node) -> Term | None:
    return terms.standard("Array", type_in(builder, node))


def on_dictionary_type(builder: SwiftBuilder, node: Node) -> Term | None:
    return terms.standard("Dictionary", *map(builder.visit, filter(is_type, node.named_children)))


def on_protocol_composition_type(builder: SwiftBuilder, node: Node) -> Term | None:
    return terms.union(builder.visit_children(node))


def on_tuple_type(builder: SwiftBuilder, node: Node) -> Term | None:
    items = [(child(item, "simple_identifier"), type_in(builder, item)) for item in children(node, "tuple_type_item")]
    return items[0][1] if len(items) == 1 else tuple_of(builder, node, items)


def tuple_of(builder: SwiftBuilder, node: Node, items: list[tuple[Node | None, Term | None]]) -> Term:
    """A nameless type, whose `parameters` are its items in order."""
    scope = builder.add_scope("type", node)
    for label, written in items:
        if label:
            builder.declare(label, "field", space=VALUE, type=written, scope=scope)
        scope.parameters += (Binding("", "field", NOWHERE, scope.index, 0, 0, type=written),)
    return terms.Object(scope.index)


def on_function_type(builder: SwiftBuilder, node: Node) -> Term | None:
    listed = node.child_by_field_name("params")
    with builder.open("function", node) as scope:
        taken: Iterable[Term | None] = [builder.visit(listed)] if listed and listed.type != "tuple_type" else []
        if listed and listed.type == "tuple_type":
            taken = map(partial(type_in, builder), children(listed, "tuple_type_item"))
        scope.parameters = tuple(Binding("", "parameter", NOWHERE, scope.index, 0, 0, type=one) for one in taken)
        scope.returns = type_in(builder, node)
    return terms.Function(scope.index)


def generics(builder: SwiftBuilder, declaration: Node) -> list[Binding]:
    """Declares the type parameters, and notes the `where` clause."""
    listed = child(declaration, "type_parameters")
    declared = {}
    for parameter in children(listed, "type_parameter"):
        if name := child(child(parameter, "type_parameter_pack") or parameter, "type_identifier"):
            binding = declared[builder.text(name)] = builder.type_parameter(name)
            binding.type = type_in(builder, parameter)
    clause = child(declaration, "type_constraints")
    for constraint in children(clause, "type_constraint"):
        for condition in parts(constraint):
            subject, bound = (
                _subject(builder, condition.child_by_field_name("constrained_type")),
                type_in(builder, condition),
            )
            if subject in declared:
                declared[subject].type = terms.union([declared[subject].type, bound])
            elif bound:
                builder.notes.constraints.setdefault(builder.scope.index, {}).setdefault(subject, []).append(bound)
    return list(declared.values())


def _subject(builder: SwiftBuilder, path: Node | None) -> str:
    if path is None:
        return ""
    if (first := child(path, "simple_identifier", "type_identifier")) and first.text != b"Self":
        builder.name(first, TYPE)
    return builder.text(path)
