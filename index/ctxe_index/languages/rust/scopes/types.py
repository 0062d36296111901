"""Lowers Rust's paths, types and generics. A reference is the type that it refers to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.rust.grammar import SLICE
from ctxe_index.languages.rust.scopes.vocabulary import LIFETIME, MACRO, CrateRoot, OwnModule, ParentModule
from ctxe_index.model import terms
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.builder import Builder

if TYPE_CHECKING:
    from tree_sitter import Node


class TypeLowering(Builder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.module = self.scope

    # Paths

    def path(self, node: Node | None, space: int) -> Term | None:
        if node is None:
            return None
        match node.type:
            case "identifier" | "type_identifier" | "primitive_type":
                return self.name(node, space)
            case "scoped_identifier" | "scoped_type_identifier":
                prefix, name = node.child_by_field_name("path"), node.child_by_field_name("name")
                return name and (
                    self.segment(self.path(prefix, TYPE), name, space) if prefix else self.path(name, space)
                )
            case "generic_type" | "generic_type_with_turbofish":
                return self.with_arguments(self.path(node.child_by_field_name("type"), space), node)
            case "self":
                return OwnModule(self.module.index)
            case "super":
                return ParentModule(OwnModule(self.module.index))
            case "crate":
                return CrateRoot()
        return self.visit(node)

    def segment(self, prefix: Term | None, name: Node, space: int) -> Term | None:
        if name.type in ("self", "super"):
            return prefix and (prefix if name.type == "self" else ParentModule(prefix))
        return self.member(prefix, name, space)

    def with_arguments(self, generic: Term | None, node: Node) -> Term | None:
        """`Item = T` counts as one more argument, which is how the prelude's traits take it."""
        given = node.child_by_field_name("type_arguments")
        arguments = []
        for child in given.named_children if given else ():
            if child.type == "type_binding":
                name = child.child_by_field_name("name")
                self.mark(name and self.member(terms.typed(generic), name, TYPE), "key")
                arguments.append(self.visit_field(child, "type"))
            elif child.type == "lifetime":
                self.visit(child)
            elif not child.is_extra and child.type != "trait_bounds":
                arguments.append(self.visit(child))
        return terms.apply(generic, arguments) if arguments else generic

    # Types

    def on_type_identifier(self, node: Node) -> Term | None:
        return None if self.text(node) == "_" else self.path(node, TYPE)

    on_scoped_type_identifier = on_generic_type = on_type_identifier
    on_reference_type = on_pointer_type = on_dynamic_type = on_abstract_type = Builder.visit_last
    on_higher_ranked_trait_bound = Builder.visit_last
    on_visibility_modifier = on_line_comment = on_block_comment = on_removed_trait_bound = Builder.skip

    def on_attribute(self, node: Node) -> None:
        """Its arguments mean what the attribute makes of them."""
        self.path(node.child(0), MACRO)

    def on_primitive_type(self, node: Node) -> Term | None:
        return terms.standard(self.text(node))

    def on_bracketed_type(self, node: Node) -> Term | None:
        return terms.typed(self.visit_last(node))

    def on_qualified_type(self, node: Node) -> Term | None:
        return terms.first(*self.visit_children(node))

    def on_array_type(self, node: Node) -> Term | None:
        self.visit_field(node, "length")
        return terms.standard(SLICE, self.visit_field(node, "element"))

    def on_tuple_type(self, node: Node) -> Term | None:
        return terms.tuple_of(self.visit_children(node))

    def on_trait_bounds(self, node: Node) -> Term | None:
        return terms.union(self.visit_children(node))

    on_bounded_type = on_trait_bounds

    def on_function_type(self, node: Node) -> Term | None:
        parameters = node.child_by_field_name("parameters")
        with self.open("function", node) as scope:
            for child in node.named_children:
                if child.type == "for_lifetimes":
                    self.on_type_parameters(child)
            for written in parameters.named_children if parameters else ():
                self.positional(
                    written, "", self.visit(written.children[-1] if written.type == "parameter" else written)
                )
            scope.returns = self.visit_field(node, "return_type")
        return terms.Function(scope.index)

    def positional(self, node: Node, name: str, written: Term | None) -> None:
        """The next parameter, which has no name in the text."""
        if not node.is_extra:
            binding = self.declare_hidden(name, "parameter", node)
            binding.type = written
            self.scope.parameters += (binding,)

    # Generics

    def generics(self, item: Node) -> None:
        self.visit_field(item, "type_parameters")
        for clause in item.named_children:
            if clause.type == "where_clause":
                self.visit(clause)

    def on_type_parameters(self, node: Node) -> None:
        for child in node.named_children:
            name = child if child.type == "lifetime" else child.child_by_field_name("name")
            if not name:
                continue
            if name.type == "lifetime":
                self.declare(name.children[-1], "type parameter", space=LIFETIME)
                self.visit_field(child, "bounds")
                continue
            binding = self.type_parameter(name, self.visit_field(child, "bounds") or self.visit_field(child, "type"))
            binding.value = self.visit_field(child, "default_type")
            if child.type == "const_parameter":
                binding.space = TYPE | VALUE

    def on_where_predicate(self, node: Node) -> None:
        left, bounds = self.visit_field(node, "left"), self.visit_field(node, "bounds")
        if isinstance(left, terms.Name):
            for scope in (self.scope, self.record.scopes[self.scope.parent]):
                for binding in scope.names.get(left.name, ()):
                    if binding.kind == "type parameter":
                        binding.type = terms.union([binding.type, bounds])

    def on_lifetime(self, node: Node) -> None:
        self.name(node.children[-1], LIFETIME)
