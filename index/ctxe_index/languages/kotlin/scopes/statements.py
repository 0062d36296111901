"""Lowers Kotlin's control flow, smart casts and lambdas."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.jvm.vocabulary import BOOLEAN, NULL
from ctxe_index.languages.kotlin import nodes
from ctxe_index.languages.kotlin.scopes.expressions import Expressions
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.syntax.conditions import Test
from ctxe_index.syntax.parsing import child, children, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_JUMPS = (b"return", b"throw ", b"break", b"continue", b"error(")
_ASSERTING = ("require", "check")


class Statements(Expressions):
    def on_block(self, node: Node) -> Term | None:
        with self.open("block", node):
            return self.visit_last(node)

    def on_do_while_statement(self, node: Node) -> None:
        """The condition sees the variables of the body."""
        with self.open("block", node):
            for part in parts(node):
                for statement in parts(part) if part.type == "block" else [part]:
                    self.visit(statement)

    def on_return_expression(self, node: Node) -> None:
        label, function = node.child_by_field_name("label"), self.enclosing("function")
        for part in parts(node):
            if part != label and (value := self.visit(part)) and function and function.owner:
                self.expect(value, terms.typed(function.returns))

    def on_labeled_expression(self, node: Node) -> Term | None:
        return None if self.source.startswith((b"break@", b"continue@"), node.start_byte) else self.visit_last(node)

    def on_assignment(self, node: Node) -> None:
        target = self.mark(self.visit_field(node, "left"), "write")
        self.expect(self.visit_field(node, "right"), target)

    def on_try_expression(self, node: Node) -> Term | None:
        return self.visit_children(node)[0]

    def on_catch_block(self, node: Node) -> None:
        with self.open("block", node):
            if name := child(node, "identifier"):
                self.declare(name, "variable", space=VALUE, type=self.visit(nodes.after(node, ":")))
            self.visit(child(node, "block"))

    # Variables

    def local(self, written: Node, value: Term | None, whole: Node) -> None:
        """A variable, or the several that destructure a value."""
        if written.type == "multi_variable_declaration":
            for position, variable in enumerate(children(written, "variable_declaration")):
                self.local(variable, terms.element(value, position), variable)
        elif name := child(written, "identifier"):
            declared = self.visit(nodes.after(written, ":"))
            self.expect(value, terms.typed(declared))
            value = None if declared else value
            self.declare(name, "variable", whole, space=VALUE, flags=Flag.ORDERED, type=declared, value=value)

    def on_for_statement(self, node: Node) -> None:
        written, items = child(node, "variable_declaration", "multi_variable_declaration"), nodes.after(node, "in")
        element = terms.element(self.visit(items))
        with self.open("block", node):
            if written:
                self.local(written, element, written)
            self.visit(nodes.after(node, ")"))

    def on_lambda_literal(self, node: Node) -> Term | None:
        listed = child(node, "lambda_parameters")
        with self.open("function", node) as scope, self.branching(node.end_byte):
            for written in parts(listed):
                if written.type == "variable_declaration" and (name := child(written, "identifier")):
                    self.parameter(name, written, type=self.visit(nodes.after(written, ":")), space=VALUE)
                else:
                    whole = self._hidden_parameter(f"${written.start_byte}", written)
                    self.local(written, terms.Name(whole.name, written.end_byte, scope.index, VALUE), written)
            if not listed and not child(node, "->"):
                self._hidden_parameter("it", node).flags |= Flag.OPTIONAL
            results = [self.visit(part) for part in parts(node) if part != listed]
            scope.returns = terms.type_of(results[-1]) if results else None
        return terms.Function(scope.index)

    def _hidden_parameter(self, name: str, node: Node) -> Binding:
        binding = self.bind(
            Binding(name, "parameter", node.start_byte, 0, node.start_byte, node.end_byte, VALUE, Flag.HIDDEN)
        )
        self.scope.parameters += (binding,)
        return binding

    # Smart casts

    def test(self, node: Node | None) -> Test:
        if node is None:
            return Test()
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if node.type == "is_expression":
            shown = Test.of_type(self.visit(left), self.visit(right))
            return (shown.negated() if child(node, "!is") else shown)._replace(term=BOOLEAN)
        if node.type == "binary_expression" and child(node, "&&", "||"):
            return self.both(left, right) if child(node, "&&") else self.either(left, right)
        if node.type == "parenthesized_expression" and parts(node):
            return self.test(parts(node)[0])
        if node.type == "unary_expression" and child(node, "!"):
            return self.test(node.child_by_field_name("argument")).negated()
        return Test(self.visit(node))

    def on_is_expression(self, node: Node) -> Term | None:
        shown, call = self.test(node), node.parent and node.parent.parent and node.parent.parent.parent
        if call and call.type == "call_expression" and self.text(parts(call)[0]) in _ASSERTING:
            self.assume_all(shown.if_true, node.end_byte)
        return BOOLEAN

    def exits(self, body: Node) -> bool:
        last = (parts(body) or [body])[-1] if body.type == "block" else body
        return self.source.startswith(_JUMPS, last.start_byte)

    def on_if_expression(self, node: Node) -> Term | None:
        arms: list[tuple[Node | None, Node | None]] = []
        branch: Node | None = node
        while branch and branch.type == "if_expression":
            body, rest = nodes.after(branch, ")"), nodes.after(branch, "else")
            arms.append((branch.child_by_field_name("condition"), None if body == rest else body))
            branch = rest
        return _not_null(self.arms(node, [*arms, (None, branch)]))

    def on_while_statement(self, node: Node) -> None:
        self.arms(node, [(node.child_by_field_name("condition"), nodes.after(node, ")"))])

    def on_when_expression(self, node: Node) -> Term | None:
        with self.open("block", node):
            subject = self._subject(child(node, "when_subject"))
            return _not_null(terms.union([self._entry(entry, subject) for entry in children(node, "when_entry")]))

    def _subject(self, node: Node | None) -> Term | None:
        if not node or not parts(node):
            return None
        value, variable = self.visit(parts(node)[-1]), child(node, "variable_declaration")
        if variable and (name := child(variable, "identifier")):
            self.local(variable, value, node)
            return terms.Name(self.text(name), node.end_byte, self.scope.index, VALUE)
        return value

    def _entry(self, entry: Node, subject: Term | None) -> Term | None:
        tests = []
        for condition in entry.children_by_field_name("condition"):
            if condition.type == "type_test":
                shown = Test.of_type(subject, self.visit_last(condition))
                tests.append(shown if child(condition, "is") else shown.negated())
            elif condition.is_named:
                tests.append(self.test(condition))
        with self.branching(entry.end_byte):
            if len(tests) == 1:
                self.assume_all(tests[0].if_true, parts(entry)[0].end_byte)
            return self.visit(nodes.after(entry, "->"))


def _not_null(result: Term | None) -> Term | None:
    return (
        terms.union(choice for choice in result.alternatives if choice is not NULL)
        if isinstance(result, terms.Union)
        else result
    )
