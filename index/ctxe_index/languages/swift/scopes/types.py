"""Lowers Swift's types and generic clauses."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ctxe_index.languages.swift.grammar import parts
from ctxe_index.languages.swift.scopes.vocabulary import OptionalOf, SwiftNotes
from ctxe_index.model import terms
from ctxe_index.model.record import Binding
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term
from ctxe_index.syntax.builder import Builder
from ctxe_index.syntax.parsing import child, children

if TYPE_CHECKING:
    from tree_sitter import Node


def is_type(node: Node) -> bool:
    return node.type.endswith(("_type", "metatype")) or (node.type.startswith("type_pa") and "pack" in node.type)


def optional(wrapped: Term | None) -> Term | None:
    return wrapped and OptionalOf(wrapped)


class TypeBuilder(Builder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.notes = self.record.notes = SwiftNotes()

    def text(self, node: Node) -> str:
        return super().text(node).strip("`")

    def type_in(self, node: Node | None) -> Term | None:
        """The last type among a node's children. The grammar's fields do not tell types from names."""
        return self.visit(next(filter(is_type, reversed(node.named_children)), None)) if node else None

    on_type_annotation = on_existential_type = on_opaque_type = on_inheritance_specifier = type_in

    def on_user_type(self, node: Node) -> Term | None:
        found: Term | None = None
        for position, part in enumerate(parts(node)):
            if part.type == "type_arguments":
                found = terms.apply(found, self.visit_children(part))
            elif not position:
                found = self.on_type_identifier(part)
            elif part.text in (b"Type", b"Protocol"):
                found = terms.static(found)
            else:
                found = self.member(found, part, TYPE)
        return found

    def on_type_identifier(self, node: Node) -> Term | None:
        return self.this() if node.text == b"Self" else self.name(node, TYPE)

    def on_metatype(self, node: Node) -> Term | None:
        return terms.static(self.type_in(node))

    def on_optional_type(self, node: Node) -> Term | None:
        return optional(self.type_in(node))

    def on_array_type(self, node: Node) -> Term | None:
        return terms.standard("Array", self.type_in(node))

    def on_dictionary_type(self, node: Node) -> Term | None:
        return terms.standard("Dictionary", *map(self.visit, filter(is_type, node.named_children)))

    def on_protocol_composition_type(self, node: Node) -> Term | None:
        return terms.union(self.visit_children(node))

    def on_tuple_type(self, node: Node) -> Term | None:
        items = [(child(item, "simple_identifier"), self.type_in(item)) for item in children(node, "tuple_type_item")]
        return items[0][1] if len(items) == 1 else self.tuple_of(node, items)

    def tuple_of(self, node: Node, items: list[tuple[Node | None, Term | None]]) -> Term:
        """A nameless type, whose `parameters` are its items in order."""
        scope = self.add_scope("type", node)
        for label, written in items:
            if label:
                self.declare(label, "field", space=VALUE, type=written, scope=scope)
            scope.parameters += (Binding("", "field", NOWHERE, scope.index, 0, 0, type=written),)
        return terms.Object(scope.index)

    def on_function_type(self, node: Node) -> Term | None:
        listed = node.child_by_field_name("params")
        with self.open("function", node) as scope:
            taken: Iterable[Term | None] = [self.visit(listed)] if listed and listed.type != "tuple_type" else []
            if listed and listed.type == "tuple_type":
                taken = map(self.type_in, children(listed, "tuple_type_item"))
            scope.parameters = tuple(Binding("", "parameter", NOWHERE, scope.index, 0, 0, type=one) for one in taken)
            scope.returns = self.type_in(node)
        return terms.Function(scope.index)

    def generics(self, declaration: Node) -> list[Binding]:
        """Declares the type parameters, and notes the `where` clause."""
        listed = child(declaration, "type_parameters")
        declared = {}
        for parameter in children(listed, "type_parameter"):
            if name := child(child(parameter, "type_parameter_pack") or parameter, "type_identifier"):
                binding = declared[self.text(name)] = self.type_parameter(name)
                binding.type = self.type_in(parameter)
        clause = child(declaration, "type_constraints")
        for constraint in children(clause, "type_constraint"):
            for condition in parts(constraint):
                subject, bound = (
                    self._subject(condition.child_by_field_name("constrained_type")),
                    self.type_in(condition),
                )
                if subject in declared:
                    declared[subject].type = terms.union([declared[subject].type, bound])
                elif bound:
                    self.notes.constraints.setdefault(self.scope.index, {}).setdefault(subject, []).append(bound)
        return list(declared.values())

    def _subject(self, path: Node | None) -> str:
        if path is None:
            return ""
        if (first := child(path, "simple_identifier", "type_identifier")) and first.text != b"Self":
            self.name(first, TYPE)
        return self.text(path)
