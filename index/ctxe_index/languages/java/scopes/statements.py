"""Lowers Java's statements, patterns and lambdas."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.java import grammar
from ctxe_index.languages.java.scopes.expressions import Expressions
from ctxe_index.languages.jvm.vocabulary import ARRAY, BOOLEAN, NULL, OR_NAME, jdk
from ctxe_index.model import terms
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.syntax.parsing import child, parts

if TYPE_CHECKING:
    from tree_sitter import Node


class Statements(Expressions):
    _subject: Term | None = None
    """Of the innermost switch."""

    def on_block(self, node: Node) -> None:
        with self.open("block", node):
            self.visit_children(node)

    on_for_statement = on_catch_clause = on_try_with_resources_statement = on_block

    def on_if_statement(self, node: Node) -> None:
        branch: Node | None = node
        while branch and branch.type == "if_statement":
            body, rest = branch.child_by_field_name("consequence"), branch.child_by_field_name("alternative")
            condition = branch.child_by_field_name("condition")
            # What a pattern binds in `if (!(a instanceof B b))` is seen where the body is not run.
            if _denies_pattern(condition):
                self.visit(condition)
                self.visit(body)
            else:
                with self.open("block", branch):
                    self.visit(condition)
                    self.visit(body)
            branch = rest
        self.visit(branch)

    def on_labeled_statement(self, node: Node) -> None:
        self.visit(parts(node)[-1])

    on_break_statement = on_continue_statement = Expressions.skip

    def on_return_statement(self, node: Node) -> None:
        value, function = self.visit_last(node), self.enclosing("function")
        if function and function.owner:
            self.expect(value, terms.typed(function.returns))
        elif function and value is not NULL:
            function.returns = terms.first(function.returns, terms.type_of(value))

    # Variables

    def local(self, name: Node | None, whole: Node, type_term: Term | None, value: Term | None = None) -> None:
        if name and name.type == "identifier" and not name.is_missing:
            self.expect(value, terms.typed(type_term))
            value = None if type_term else value
            binding = self.declare(
                name, "variable", whole, space=VALUE, flags=Flag.ORDERED, type=type_term, value=value
            )
            binding.since = name.end_byte

    def declared_type(self, node: Node) -> Term | None:
        self.visit(child(node, "modifiers"))
        return self.with_dimensions(self.visit_field(node, "type"), node)

    def on_local_variable_declaration(self, node: Node) -> None:
        written = self.declared_type(node)
        for declarator in node.children_by_field_name("declarator"):
            name, value = declarator.child_by_field_name("name"), self.visit_field(declarator, "value")
            self.local(name, node, self.with_dimensions(written, declarator), value)

    def on_resource(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            self.local(name, node, self.declared_type(node), self.visit_field(node, "value"))
        else:
            self.visit_children(node)

    def on_enhanced_for_statement(self, node: Node) -> None:
        written, items = self.declared_type(node), self.visit_field(node, "value")
        with self.open("block", node):
            name = node.child_by_field_name("name")
            self.local(name, name or node, written, terms.element(items))
            self.visit_field(node, "body")

    def on_catch_formal_parameter(self, node: Node) -> None:
        self.visit(child(node, "modifiers"))
        caught = [self.visit(written) for written in parts(child(node, "catch_type"))]
        self.local(node.child_by_field_name("name"), node, terms.union(caught))

    # Patterns

    def on_instanceof_expression(self, node: Node) -> Term | None:
        self.visit_field(node, "left")
        self.local(node.child_by_field_name("name"), node, self.visit_field(node, "right"))
        self.visit_field(node, "pattern")
        return BOOLEAN

    def on_type_pattern(self, node: Node, value: Term | None = None) -> None:
        *written, name = parts(node)
        self.local(name, node, terms.first(*map(self.visit, written)), value)

    def on_record_pattern(self, node: Node) -> None:
        named = parts(node)[0]
        record = terms.typed(self.qualified(named) if named.type == "identifier" else self.visit(named))
        for position, component in enumerate(parts(child(node, "record_pattern_body"))):
            if component.type == "record_pattern_component":
                self.on_type_pattern(component, terms.element(record, position))
            else:
                self.visit(component)

    def on_switch_expression(self, node: Node) -> Term | None:
        outer, self._subject = self._subject, self.visit_field(node, "condition")
        with self.open("block", node):
            results = [self.visit(case) for case in parts(node.child_by_field_name("body"))]
        self._subject = outer
        return terms.first(*(result for result in results if result is not NULL))

    def on_switch_rule(self, node: Node) -> Term | None:
        with self.open("block", node):
            return self.visit_last(node)

    def on_switch_label(self, node: Node) -> None:
        for label in parts(node):
            if label.type == "identifier" and self.text(label) != "default":
                self.member(self._subject, label, VALUE | OR_NAME)
            else:
                self.visit(label)

    # Functions

    def on_formal_parameter(self, node: Node) -> None:
        if name := grammar.parameter_name(node):
            flags = Flag.REST.when(node.type == "spread_parameter")
            self.parameter(name, node, type=self.parameter_type(node), flags=flags, space=VALUE)

    on_spread_parameter = on_formal_parameter

    def parameter_type(self, node: Node) -> Term | None:
        if node.type != "spread_parameter":
            return self.declared_type(node)
        return jdk(
            ARRAY, terms.first(*(self.visit(part) for part in parts(node) if part.type != "variable_declarator"))
        )

    def on_lambda_expression(self, node: Node) -> Term | None:
        with self.open("function", node) as scope:
            written = node.child_by_field_name("parameters")
            for parameter in [written] if written and not written.child_count else parts(written):
                if parameter.type == "identifier":
                    self.parameter(parameter, space=VALUE)
                else:
                    self.visit(parameter)
            body = self.visit_field(node, "body")
            scope.returns = scope.returns or terms.type_of(body)
        return terms.Function(scope.index)


def _denies_pattern(condition: Node | None) -> bool:
    waiting = parts(condition)
    while waiting:
        node = waiting.pop()
        if node.type == "unary_expression" and b"instanceof" in (node.text or b""):
            return True
        if node.type == "parenthesized_expression" or child(node, "||"):
            waiting += parts(node)
    return False
