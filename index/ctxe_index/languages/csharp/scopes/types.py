"""Lowers C#'s names and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.csharp.scopes.prelude import KEYWORD_TYPES
from ctxe_index.languages.csharp.scopes.vocabulary import GENERIC_METHOD, CSharpNotes, Nullable, type_space
from ctxe_index.model import terms
from ctxe_index.model.record import Binding
from ctxe_index.model.terms import TYPE, VALUE, Term, Use
from ctxe_index.syntax.builder import Builder
from ctxe_index.syntax.parsing import child, children, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_GLOBAL = terms.Namespace("")


class TypeBuilder(Builder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.notes = self.record.notes = CSharpNotes()

    def text(self, node: Node) -> str:
        return super().text(node).removeprefix("@")

    def simple_name(self, node: Node | None, space: int, *receiver: Term | None) -> Term | None:
        """`A` or `A<T>`, alone or as a member of the receiver."""
        if node is None:
            return None
        listed = child(node, "type_argument_list")
        name = child(node, "identifier") if listed else node
        if name is None or name.is_missing:
            return None
        if not listed:
            return self.member(receiver[0], name, space) if receiver else self.name(name, space)
        arguments = [self.type(argument) for argument in parts(listed)]
        arity = self.notes.arities[name.start_byte] = 1 + len(children(listed, ","))
        space = (type_space(arity) if space & TYPE else 0) | (GENERIC_METHOD if space & VALUE else 0)
        generic = self.member(receiver[0], name, space) if receiver else self.name(name, space)
        # An expression tree takes a lambda just as its delegate does.
        if generic.name == "Expression" and arguments and terms.last_name(arguments[0]) in ("Func", "Action"):
            return arguments[0]
        return terms.apply(generic, arguments)

    def type(self, node: Node | None) -> Term | None:
        if node is None or node.text == b"dynamic":
            return None
        match node.type:
            case "identifier" | "generic_name":
                return self.simple_name(node, TYPE)
            case "qualified_name":
                qualifier = self.type(node.child_by_field_name("qualifier"))
                return self.simple_name(node.child_by_field_name("name"), TYPE, qualifier)
            case "ref_type" | "scoped_type" | "pointer_type":
                return self.type_field(node)
        return self.visit(node)

    def type_field(self, node: Node) -> Term | None:
        return self.type(node.child_by_field_name("type"))

    def on_qualified_name(self, node: Node) -> Term | None:
        return self.type(node)

    def on_alias_qualified_name(self, node: Node) -> Term | None:
        alias = node.child_by_field_name("alias")
        root = _GLOBAL if not alias or alias.text == b"global" else self.name(alias, TYPE)
        return self.simple_name(node.child_by_field_name("name"), TYPE, root)

    def on_predefined_type(self, node: Node) -> Term | None:
        name = KEYWORD_TYPES.get(self.text(node))
        return terms.standard(name) if name else None

    def on_nullable_type(self, node: Node) -> Term | None:
        inner = self.type_field(node)
        return inner and Nullable(inner)

    def on_array_type(self, node: Node) -> Term | None:
        self.visit_field(node, "rank")
        return array_of(self.type_field(node))

    def on_tuple_type(self, node: Node) -> Term | None:
        elements = children(node, "tuple_element")
        return self.tuple_of(node, [(item.child_by_field_name("name"), self.type_field(item)) for item in elements])

    def tuple_of(self, node: Node, items: list[tuple[Node | None, Term | None]]) -> Term:
        """A nameless type, whose `parameters` are its fields in order."""
        scope = self.add_scope("type", node)
        for position, (name, written) in enumerate(items, 1):
            if name:
                self.declare(name, "field", space=VALUE, type=written, scope=scope)
            # An import is never an answer, and nothing spells `Item1`.
            item = self.declare_hidden(f"Item{position}", "import", node, scope=scope)
            item.type = written
            scope.parameters += (item,)
        return terms.Object(scope.index)

    def type_parameters(self, declaration: Node) -> list[Binding]:
        listed = child(declaration, "type_parameter_list")
        declared = {}
        for parameter in children(listed, "type_parameter"):
            if name := parameter.child_by_field_name("name"):
                declared[self.text(name)] = self.type_parameter(name)
        for clause in children(declaration, "type_parameter_constraints_clause"):
            subject = self.simple_name(child(clause, "identifier"), TYPE)
            bounds = terms.union(map(self.type_field, children(clause, "type_parameter_constraint")))
            if isinstance(subject, Use) and subject.name in declared:
                declared[subject.name].type = bounds
        return list(declared.values())


def array_of(item_type: Term | None) -> Term:
    return terms.standard("ArrayOf", item_type)
