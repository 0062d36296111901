"""Lowers variables and the flow of control."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.php import grammar
from ctxe_index.languages.php.scopes.expressions import Expressions
from ctxe_index.languages.php.scopes.vocabulary import PROPERTY, VARIABLE
from ctxe_index.model import terms
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import NOWHERE, UNKNOWN, Term
from ctxe_index.syntax.conditions import Finding, Test, on_every

if TYPE_CHECKING:
    from tree_sitter import Node

_SUPERGLOBALS = {"GLOBALS", "_SERVER", "_GET", "_POST", "_FILES", "_COOKIE", "_SESSION", "_REQUEST", "_ENV"}
_EXITS = {"return_statement", "break_statement", "continue_statement", "exit_statement", "throw_expression"}


class Lowering(Expressions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._hints: dict[str, Term] = {}
        """The types that a `@var` comment gives the variables of the statement below it."""
        self._hints_end = 0

    # Variables

    def on_variable_name(self, node: Node) -> Term | None:
        name = grammar.bare_name(node)
        if not name or self.text(name) in _SUPERGLOBALS:
            return None
        if self.text(name) == "this":
            return self.this()
        if self.text(name) not in self.frame.variables:
            # It is set by a reference, or by the file that includes this one.
            self._declare_variable(name, node, None)
        return self.name(name, VARIABLE)

    def _declare_variable(self, name: Node, whole: Node, value: Term | None) -> None:
        self.frame.variables.add(self.text(name))
        self.declare(name, "variable", whole, space=VARIABLE, flags=Flag.PRIVATE, value=value or UNKNOWN)

    def _write(self, target: Node | None, whole: Node, value: Term | None) -> None:
        if not target:
            return
        if target.type == "list_literal":
            self._unpack(target, whole, value)
        elif name := grammar.bare_name(target):
            if target.start_byte < self._hints_end:
                value = terms.typed(self._hints.get(self.text(name)) or self._hints.pop("", None)) or value
            if self.text(name) in self.frame.variables:
                self.assign(self.name(name, VARIABLE), value, whole.end_byte)
            else:
                self._declare_variable(name, whole, value)
        else:
            subject = self.visit(target)
            self.assign(subject, value, whole.end_byte)
            if (
                isinstance(subject, terms.Member)
                and subject.space == PROPERTY
                and isinstance(subject.receiver, terms.This)
            ):
                self.properties_set.append((grammar.parts_of(target)[-1], whole, value))

    def _unpack(self, pattern: Node, whole: Node, value: Term | None) -> None:
        position, is_keyed = 0, False
        for part in pattern.children:
            position += part.type == ","
            if part.next_sibling and part.next_sibling.type == "=>":
                is_keyed = True
                self.visit(part)
            elif part.is_named and not part.is_extra:
                self._write(part, whole, terms.item(value, None if is_keyed else position))

    def on_assignment_expression(self, node: Node) -> Term | None:
        value = self.visit_field(node, "right")
        self._write(node.child_by_field_name("left"), node, value)
        return value

    on_reference_assignment_expression = on_assignment_expression

    def on_augmented_assignment_expression(self, node: Node) -> Term | None:
        if self._operator(node) == "??=":
            with self.branching(node.end_byte, node.end_byte):
                return self.on_assignment_expression(node)
        self.mark(self.visit_field(node, "left"), "write")
        self.visit_field(node, "right")
        return None

    def on_static_variable_declaration(self, node: Node) -> None:
        self._write(node.child_by_field_name("name"), node, self.visit_field(node, "value"))

    def on_global_declaration(self, node: Node) -> None:
        for variable in grammar.parts_of(node):
            name = grammar.bare_name(variable)
            if name and any(found.space == VARIABLE for found in self.namespace_scope.names.get(self.text(name), ())):
                self.frame.variables.add(self.text(name))
            self.visit(variable)

    def on_dynamic_variable_name(self, node: Node) -> None:
        for part in grammar.parts_of(node):
            if part.type != "name":
                self.visit(part)
            elif self.text(part) in self.frame.variables:
                self.name(part, VARIABLE)

    def on_comment(self, node: Node) -> None:
        if self.scope.kind == "type" or self.source.find(b"var ", node.start_byte, node.end_byte) < 0:
            return
        hints = self.doc_in(node).types("var")
        self._hints = self._hints | hints if node.start_byte < self._hints_end else hints
        self._hints_end = (node.next_named_sibling or node).end_byte
        for name, written in hints.items():
            self.assume(terms.Name(name, NOWHERE, self.scope.index, VARIABLE), terms.typed(written), node.end_byte)

    # Conditions

    def _operator(self, node: Node) -> str:
        operator = node.child_by_field_name("operator") or node.child(0)
        return operator.type if operator else ""

    def test(self, node: Node | None) -> Test:
        while node and node.type == "parenthesized_expression" and len(parts := grammar.parts_of(node)) == 1:
            node = parts[0]
        if node and node.type == "unary_op_expression" and self._operator(node) == "!":
            return self.test(node.child_by_field_name("argument")).negated()
        if not node or node.type != "binary_expression":
            return super().test(node)
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        match self._operator(node):
            case "&&" | "and":
                return self.both(left, right)._replace(term=None)
            case "||" | "or":
                return self.either(left, right)._replace(term=None)
            case "instanceof":
                return Test.of_type(self.visit(left), self.instance_of(right))
            case "??":
                return Test(terms.union([self.visit(left), self.visit(right)]))
        # A long concatenation nests on its left.
        operands = [right]
        while left and left.type == "binary_expression" and self._operator(left) == ".":
            operands.append(left.child_by_field_name("right"))
            left = left.child_by_field_name("left")
        for operand in [left, *reversed(operands)]:
            self.visit(operand)
        return Test()

    def on_binary_expression(self, node: Node) -> Term | None:
        return self.test(node).term

    def on_expression_statement(self, node: Node) -> None:
        for part in grammar.parts_of(node):
            is_assertion = part.type == "function_call_expression" and grammar.called_name(part) == "assert"
            for argument in grammar.arguments_of(part) if is_assertion else ():
                self.assume_all(self.test(argument).if_true, node.end_byte)
            if not is_assertion:
                self.visit(part)

    def exits(self, body: Node) -> bool:
        while body.type in ("compound_statement", "colon_block", "expression_statement") and grammar.parts_of(body):
            body = grammar.parts_of(body)[-1]
        return body.type in _EXITS

    def on_if_statement(self, node: Node) -> None:
        arms = [node, *node.children_by_field_name("alternative")]
        self.arms(node, [(arm.child_by_field_name("condition"), arm.child_by_field_name("body")) for arm in arms])

    on_while_statement = on_if_statement

    def on_conditional_expression(self, node: Node) -> Term | None:
        condition, body, other = map(node.child_by_field_name, ("condition", "body", "alternative"))
        if not body:
            return terms.union([self.visit(condition), self.visit(other)])
        return self.arms(node, [(condition, body), (None, other)])

    def on_match_expression(self, node: Node) -> Term | None:
        self.visit_field(node, "condition")
        results = []
        unmatched: tuple[Finding, ...] = ()
        for arm in grammar.parts_of(node.child_by_field_name("body")):
            conditions = grammar.parts_of(arm.child_by_field_name("conditional_expressions"))
            tests = [self.test_given(unmatched, condition) for condition in conditions]
            with self.branching(arm.end_byte, node.end_byte):
                shown = on_every([test.if_true for test in tests]) if tests else unmatched
                self.assume_all(shown, conditions[-1].end_byte if conditions else arm.start_byte)
                results.append(self.visit_field(arm, "return_expression"))
            unmatched += tuple(finding for test in tests for finding in test.if_false)
        return terms.union(results)

    def on_case_statement(self, node: Node) -> None:
        condition = node.child_by_field_name("value")
        with self.branching(node.end_byte, (node.parent or node).end_byte):
            self.assume_all(self.test(condition).if_true, (condition or node).end_byte)
            for part in node.named_children:
                if part != condition:
                    self.visit(part)

    on_default_statement = on_case_statement

    def on_foreach_statement(self, node: Node) -> None:
        source, *rest = grammar.parts_of(node)
        item = terms.element(self.visit(source))
        with self.branching(node.end_byte, node.end_byte):
            for target in rest[:1]:
                *key, value = grammar.parts_of(target) if target.type == "pair" else [target]
                for part in key:
                    self._write(part, target, None)
                self._write(value, target, item)
            for part in rest[1:]:
                self.visit(part)

    def on_catch_clause(self, node: Node) -> None:
        caught, name = self.visit_field(node, "type"), node.child_by_field_name("name")
        with self.branching(node.end_byte, (node.parent or node).end_byte):
            self._write(name, name or node, terms.typed(caught))
            self.visit_field(node, "body")
