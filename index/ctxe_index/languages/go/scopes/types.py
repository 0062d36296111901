"""Lowers Go's types and signatures. A pointer is the type that it points to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.go import grammar
from ctxe_index.languages.go.scopes.vocabulary import CALLED, CHANNEL, MAP, NAMES, SLICE
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import Term
from ctxe_index.syntax.builder import Builder

if TYPE_CHECKING:
    from tree_sitter import Node


class TypeLowering(Builder):
    on_pointer_type = on_parenthesized_type = on_negated_type = Builder.visit_last

    def on_type_identifier(self, node: Node) -> Term | None:
        return None if self.text(node) in ("", "_") else self.name(node, NAMES)

    on_identifier = on_package_identifier = on_type_identifier

    def on_qualified_type(self, node: Node) -> Term | None:
        package, name = self.visit_field(node, "package"), node.child_by_field_name("name")
        return name and self.member(package, name, NAMES)

    def on_generic_type(self, node: Node) -> Term | None:
        arguments = node.child_by_field_name("type_arguments")
        return terms.apply(self.visit_field(node, "type"), self.visit_children(arguments) if arguments else ())

    def on_type_elem(self, node: Node) -> Term | None:
        """A union has no members."""
        alternatives = self.visit_children(node)
        return alternatives[0] if len(alternatives) == 1 else None

    on_type_constraint = on_type_elem

    def on_slice_type(self, node: Node) -> Term | None:
        self.visit_field(node, "length")
        return terms.standard(SLICE, self.visit_field(node, "element"))

    on_array_type = on_implicit_length_array_type = on_slice_type

    def on_map_type(self, node: Node) -> Term | None:
        return terms.standard(MAP, self.visit_field(node, "key"), self.visit_field(node, "value"))

    def on_channel_type(self, node: Node) -> Term | None:
        return terms.standard(CHANNEL, self.visit_field(node, "value"))

    def on_function_type(self, node: Node) -> Term | None:
        with self.open("function", node) as scope:
            self.signature(node)
        return terms.Function(scope.index)

    def on_struct_type(self, node: Node) -> Term | None:
        with self.open("type", node) as scope:
            self._members(node)
        return terms.Object(scope.index)

    on_interface_type = on_struct_type

    def on_type_spec(self, node: Node) -> None:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        if not name or not written:
            return
        kind, whole = grammar.type_kind(node), grammar.with_keyword(node)
        binding = self.declare(name, kind, whole, space=NAMES)
        with self.open("block" if node.type == "type_alias" else "type", node, binding) as scope:
            self.visit_field(node, "type_parameters")
            if node.type == "type_alias":
                binding.kind, binding.type = "type", self.visit(written)
            elif kind != "type":
                self._members(written)
            elif underlying := self.visit(written):
                if isinstance(underlying, terms.Function):
                    self.declare_hidden(CALLED, "field", written).type = underlying
                else:
                    scope.interfaces = (underlying,)

    on_type_alias = on_type_spec

    def on_type_parameter_declaration(self, node: Node) -> None:
        bound = self.visit_field(node, "type")
        for name in grammar.named(node, "name"):
            self.type_parameter(name, bound)

    def on_field_declaration(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        field_type = self.visit(written)
        names = list(grammar.named(node, "name"))
        if not names and field_type and (embedded := grammar.type_name(written)):
            names = [embedded]
            self.scope.interfaces += (field_type,)
        for name in names:
            self.declare(name, "field", node, type=field_type)

    def on_method_elem(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            with self.open("function", node, self.declare(name, "method", node)):
                self.signature(node)

    def signature(self, node: Node) -> None:
        """Fill the current function scope."""
        self.visit_field(node, "type_parameters")
        parameters, result = node.child_by_field_name("parameters"), node.child_by_field_name("result")
        if parameters:
            self.scope.parameters = tuple(self._parameters(parameters, node))
        if result and result.type == "parameter_list":
            results = [binding.type for binding in self._parameters(result, node)]
            self.scope.returns = results[0] if len(results) == 1 else terms.tuple_of(results)
        else:
            self.scope.returns = self.visit(result)

    def local_parameter(self, name: Node, whole: Node, function: Node, written: Term | None) -> Binding:
        """Only the body sees it: in `func(token token.Kind)` the second `token` is a package."""
        binding = self.declare(name, "parameter", whole, space=NAMES, flags=Flag.ORDERED, type=written)
        body = function.child_by_field_name("body")
        binding.since = body.start_byte if body else function.end_byte
        return binding

    def _parameters(self, parameters: Node, function: Node) -> list[Binding]:
        bindings = []
        for node in parameters.named_children:
            if node.is_extra:
                continue
            written = self.visit_field(node, "type")
            is_rest = node.type == "variadic_parameter_declaration"
            written = terms.standard(SLICE, written) if is_rest else written
            own = [self.local_parameter(name, node, function, written) for name in grammar.named(node, "name")]
            for binding in own or [self.declare_hidden("", "parameter", node)]:
                binding.type = written
                binding.flags |= Flag.REST.when(is_rest)
                bindings.append(binding)
        return bindings

    def _members(self, node: Node) -> None:
        for child in node.named_children:
            if (embedded := self.visit(child)) and child.type == "type_elem":
                self.scope.interfaces += (embedded,)
