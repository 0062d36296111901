"""Lowers Rust's expressions and statements."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.rust.grammar import SLICE
from ctxe_index.languages.rust.scopes.containers import FILLING, collected, filled
from ctxe_index.languages.rust.scopes.patterns import PatternLowering
from ctxe_index.languages.rust.scopes.vocabulary import FIELD, LIFETIME, METHOD, Built
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.builder import Builder

if TYPE_CHECKING:
    from tree_sitter import Node

_INFERRED_PART = re.compile(rb"\b_\b")


class ExpressionLowering(PatternLowering):
    on_parenthesized_expression = on_reference_expression = on_else_clause = Builder.visit_last
    on_unsafe_block = on_async_block = on_const_block = Builder.visit_last

    def on_identifier(self, node: Node) -> Term | None:
        return self.path(node, VALUE)

    on_scoped_identifier = on_identifier

    def on_self(self, node: Node) -> Term | None:
        return self.name(node, VALUE)

    def on_string_literal(self, node: Node) -> Term | None:
        return terms.standard("str")

    on_raw_string_literal = on_string_literal

    def on_field_expression(self, node: Node, space: int = FIELD) -> Term | None:
        receiver, field = self.visit_field(node, "value"), node.child_by_field_name("field")
        if field and field.type == "integer_literal":
            position = self.text(field)
            in_row = terms.part(receiver, "item", int(position)) if position.isdigit() else None
            return terms.first(terms.attribute(receiver, position, FIELD), in_row)
        return field and self.member(receiver, field, space)

    def on_call_expression(self, node: Node) -> Term | None:
        callee, arguments = self._callee(node.child_by_field_name("function")), node.child_by_field_name("arguments")
        given = self.visit_children(arguments) if arguments else []
        call = self.call(node, callee, given)
        if isinstance(callee, terms.Member) and callee.name in FILLING and (variable := self._untyped(callee.receiver)):
            variable.value = filled(variable.value, given)
        if (
            isinstance(callee, terms.Apply)
            and isinstance(callee.generic, terms.Member)
            and callee.generic.name == "collect"
        ):
            return collected(callee.arguments[0], call)
        return call

    def _untyped(self, use: Term | None) -> Binding | None:
        """The local variable that a name means, if its type is left to inference."""
        index = self.scope.index
        while isinstance(use, terms.Name) and index != terms.NOWHERE:
            scope = self.record.scopes[index]
            if namesakes := scope.names.get(use.name):
                return namesakes[-1] if Flag.ORDERED in namesakes[-1].flags else None
            index = scope.parent
        return None

    def on_generic_function(self, node: Node) -> Term | None:
        return self.with_arguments(self._callee(node.child_by_field_name("function")), node)

    def _callee(self, node: Node | None) -> Term | None:
        return self.on_field_expression(node, METHOD) if node and node.type == "field_expression" else self.visit(node)

    def on_struct_expression(self, node: Node) -> Term | None:
        path, body = self.path(node.child_by_field_name("name"), TYPE), node.child_by_field_name("body")
        for entry in body.named_children if body else ():
            if entry.type == "shorthand_field_initializer":
                name = value = entry.children[-1]
            elif field := entry.child_by_field_name("field"):
                name, value = field, entry.children[-1]
            else:
                self.visit(entry)
                continue
            key = self.mark(self.member(terms.typed(path), name, FIELD), "key")
            self.expect(self.visit(value), key)
        return path and Built(path)

    def on_tuple_expression(self, node: Node) -> Term | None:
        return terms.tuple_of(self.visit_children(node))

    def on_array_expression(self, node: Node) -> Term | None:
        return terms.standard(SLICE, terms.type_of(next(iter(self.visit_children(node)), None)))

    def on_index_expression(self, node: Node) -> Term | None:
        indexed = self.visit_children(node)[0]
        return indexed if node.named_children[-1].type == "range_expression" else terms.part(indexed, "index")

    def on_unary_expression(self, node: Node) -> Term | None:
        operand = self.visit_last(node)
        return terms.part(operand, "target") if self.source.startswith(b"*", node.start_byte) else operand

    def on_try_expression(self, node: Node) -> Term | None:
        return terms.unwrap(self.visit_last(node))

    def on_await_expression(self, node: Node) -> Term | None:
        return terms.part(self.visit_last(node), "output")

    def on_type_cast_expression(self, node: Node) -> Term | None:
        return terms.typed(self.visit_last(node))

    def on_assignment_expression(self, node: Node) -> None:
        target, value = self.mark(self.visit_field(node, "left"), "write"), self.visit_field(node, "right")
        # After `let a;` or `let a = None;` it takes an assignment to tell the type.
        variable = self._untyped(target) if node.type == "assignment_expression" else None
        if variable and (not variable.value or terms.is_name(variable.value, "None")):
            variable.value = value

    on_compound_assignment_expr = on_assignment_expression

    def on_closure_expression(self, node: Node) -> Term | None:
        parameters = node.child_by_field_name("parameters")
        with self.open("function", node) as scope:
            for parameter in parameters.children[1:-1] if parameters else ():
                if parameter.type not in (",", "attribute_item") and not parameter.is_extra:
                    self.function_parameter(parameter)
            declared = self.visit_field(node, "return_type")
            body = terms.type_of(self.visit_field(node, "body"))
            scope.returns = declared or body
        return terms.Function(scope.index)

    def function_parameter(self, node: Node) -> None:
        pattern = (node.child_by_field_name("pattern") or node.children[0]) if node.type == "parameter" else node
        written = self.visit_field(node, "type") if node.type == "parameter" else None
        if isinstance(written, terms.Name):
            # A closure learns its parameters from the bound of `F: Fn(A)`, not from what `F` is inferred to be.
            bounds = [binding.type for binding in self.scope.names.get(written.name, ()) if binding.type]
            written = next((bound for bound in bounds if _is_callable(bound)), written)
        if pattern.type == "identifier":
            self.parameter(pattern, node, type=written, space=VALUE)
        elif pattern.type == "self":
            self.declare(pattern, "parameter", node, space=VALUE, type=written)
        else:
            name = str(len(self.scope.parameters))
            self.positional(node, name, written)
            self.pattern(pattern, terms.Name(name, node.end_byte, self.scope.index, VALUE), node)

    # Control

    def on_block(self, node: Node) -> Term | None:
        with self.open("block", node):
            return self.visit_last(node)

    def on_label(self, node: Node) -> None:
        if self.source.startswith(b":", node.end_byte):
            self.declare(node.children[-1], "constant", space=LIFETIME)
        else:
            self.on_lifetime(node)

    def on_expression_statement(self, node: Node) -> Term | None:
        value = self.visit_last(node)
        return None if self.source.endswith(b";", 0, node.end_byte) else value

    def on_let_declaration(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        declared, value = terms.typed(self.visit(written)), self.visit_field(node, "value")
        self.expect(value, declared)
        self.visit_field(node, "alternative")
        is_partial = written and _INFERRED_PART.search(self.source, written.start_byte, written.end_byte)
        known = terms.first(value, declared) if is_partial else declared or value
        self.pattern(node.child_by_field_name("pattern"), known, node)

    on_let_condition = on_let_declaration

    def on_if_expression(self, node: Node) -> Term | None:
        with self.open("block", node):
            self.visit_field(node, "condition")
            consequence = self.visit_field(node, "consequence")
        return terms.first(consequence, self.visit_field(node, "alternative"))

    def on_while_expression(self, node: Node) -> None:
        with self.open("block", node):
            if node.children[0].type == "label":
                self.visit(node.children[0])
            self.visit_field(node, "condition")
            iterated, pattern = self.visit_field(node, "value"), node.child_by_field_name("pattern")
            with self.open("block", node):
                self.pattern(pattern, terms.element(iterated), pattern or node)
                self.visit_field(node, "body")

    on_loop_expression = on_for_expression = on_while_expression

    def on_match_expression(self, node: Node) -> Term | None:
        subject, body = self.visit_field(node, "value"), node.child_by_field_name("body")
        results = []
        for arm in body.named_children if body else ():
            if not (test := arm.child_by_field_name("pattern")):
                self.visit(arm)
                continue
            with self.open("block", arm):
                self.pattern(test.children[0], subject, test.children[0])
                self.visit_field(test, "condition")
                results.append(self.visit_field(arm, "value"))
        return terms.first(*results)


def _is_callable(bound: Term) -> bool:
    return isinstance(bound, terms.Function) or (
        isinstance(bound, terms.Union) and any(map(_is_callable, bound.alternatives))
    )
