"""Lowers Go's expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.go.scopes.types import TypeLowering
from ctxe_index.languages.go.scopes.vocabulary import NAMES
from ctxe_index.model import terms
from ctxe_index.model.terms import Term
from ctxe_index.syntax.builder import Builder
from ctxe_index.syntax.parsing import first_part

if TYPE_CHECKING:
    from tree_sitter import Node

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


class ExpressionLowering(TypeLowering):
    on_parenthesized_expression = on_variadic_argument = Builder.visit_last
    on_interpreted_string_literal = on_raw_string_literal = Builder.skip

    def on_selector_expression(self, node: Node) -> Term | None:
        operand, field = self.visit_field(node, "operand"), node.child_by_field_name("field")
        return field and self.member(operand, field, NAMES)

    def on_call_expression(self, node: Node) -> Term | None:
        callee, given = self.visit_field(node, "function"), node.child_by_field_name("arguments")
        if type_arguments := node.child_by_field_name("type_arguments"):
            callee = terms.apply(callee, self.visit_children(type_arguments))
        arguments = self.visit_children(given) if given else []
        call = self.call(node, callee, arguments)
        if isinstance(callee, terms.Name) and arguments:
            # The call comes first, since a project may declare these names itself.
            if callee.name in ("new", "make"):
                return terms.first(call, terms.typed(arguments[0]))
            if callee.name in ("append", "min", "max"):
                return terms.first(call, arguments[0])
        return call

    def on_type_conversion_expression(self, node: Node) -> Term | None:
        """The grammar also reads `f[T](x)` as this."""
        written, operand = self.visit_field(node, "type"), self.visit_field(node, "operand")
        if isinstance(written, terms.Apply):
            return terms.first(
                self.call(node, written, [operand]), terms.invoke(terms.item(written.generic), *written.arguments)
            )
        return terms.typed(written)

    def on_type_assertion_expression(self, node: Node) -> Term | None:
        self.visit_field(node, "operand")
        return terms.typed(self.visit_field(node, "type"))

    def on_type_instantiation_expression(self, node: Node) -> Term | None:
        generic, *arguments = self.visit_children(node)
        return terms.apply(generic, arguments)

    def on_index_expression(self, node: Node) -> Term | None:
        operand = self.visit_field(node, "operand")
        self.visit_field(node, "index")
        return terms.item(operand)

    def on_slice_expression(self, node: Node) -> Term | None:
        return self.visit_children(node)[0]

    def on_unary_expression(self, node: Node) -> Term | None:
        operand = self.visit_field(node, "operand")
        return terms.item(operand) if self.source.startswith(b"<-", node.start_byte) else operand

    def on_binary_expression(self, node: Node) -> Term | None:
        left, right = self.visit_field(node, "left"), self.visit_field(node, "right")
        operator = node.child_by_field_name("operator")
        if not operator or operator.type in _COMPARISONS:
            return None
        return left if operator.type in ("<<", ">>") else terms.first(left, right)

    def on_composite_literal(self, node: Node) -> Term | None:
        value = terms.typed(self.visit_field(node, "type"))
        if body := node.child_by_field_name("body"):
            self._literal(body, value)
        return value

    def _literal(self, body: Node, value: Term | None) -> None:
        for element in body.named_children:
            if element.type == "keyed_element":
                key = (written := element.child_by_field_name("key")) and first_part(written)
                if key and key.type == "identifier" and not _is_collection(value):
                    self.mark(self.member(value, key, NAMES), "key")
                else:
                    self._element(written, terms.part(value, "key"))
                self._element(element.child_by_field_name("value"), terms.item(value))
            else:
                self._element(element, terms.item(value))

    def _element(self, node: Node | None, implied: Term | None) -> None:
        """An inner literal may leave its type out."""
        inner = node and first_part(node)
        if inner and inner.type == "literal_value":
            self._literal(inner, implied)
        else:
            self.visit(node)


def _is_collection(value: Term | None) -> bool:
    return bool(isinstance(value, terms.Typed) and isinstance(value.type, terms.Standard))
