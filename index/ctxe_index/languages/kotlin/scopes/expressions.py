"""Lowers Kotlin's types and expressions."""

from __future__ import annotations

import re
from sys import intern
from typing import TYPE_CHECKING

from ctxe_index.languages.jvm.lowering import JvmBuilder
from ctxe_index.languages.jvm.vocabulary import (
    BOOLEAN,
    METHOD,
    NULL,
    SMALL_NUMBER,
    STRING,
    TRAILING,
    Arithmetic,
    Receiver,
    jdk,
)
from ctxe_index.languages.kotlin import nodes
from ctxe_index.languages.kotlin.grammar import Parsed, parse_type_arguments
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term
from ctxe_index.syntax.parsing import child, children, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_LITERALS = {"true": BOOLEAN, "false": BOOLEAN, "null": NULL, "break": None, "continue": None}
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_TEMPLATE = re.compile(rb"\\.|\$([A-Za-z_]\w*)")


class Expressions(JvmBuilder):
    def __init__(self, source: bytes, parsed: Parsed) -> None:
        super().__init__(source)
        self.parsed = parsed

    def text(self, node: Node) -> str:
        return intern(nodes.name_in(self.source, node))

    # Types

    def on_user_type(self, node: Node) -> Term | None:
        found: Term | None = None
        named: Term | None = None
        for part in parts(node):
            if part.type == "identifier":
                found = named = self.member(named, part, TYPE) if named else self.name(part, TYPE)
            elif part.type == "type_arguments":
                found = terms.apply(found, self.visit_children(part))
        return found

    on_nullable_type = on_parenthesized_type = on_type_projection = JvmBuilder.visit_last
    on_parenthesized_expression = on_labeled_expression = on_annotated_expression = JvmBuilder.visit_last

    def on_non_nullable_type(self, node: Node) -> Term | None:
        return self.visit_children(node)[0]

    def on_function_type(self, node: Node) -> Term | None:
        with self.open("function", node) as scope:
            self.bind_receiver(node)
            for part in parts(child(node, "function_type_parameters")):
                written = self.visit(nodes.after(part, ":") if part.type == "parameter" else part)
                scope.parameters += (Binding("", "parameter", NOWHERE, scope.index, 0, 0, VALUE, Flag.HIDDEN, written),)
            scope.returns = self.visit(nodes.after(node, "->"))
        return terms.Function(scope.index)

    def bind_receiver(self, node: Node) -> None:
        if written := nodes.receiver_of(node):
            self.declare_hidden("this", "variable", written).type = self.visit(written)

    # Literals

    def on_number_literal(self, node: Node) -> Term | None:
        written = self.text(node).lower()
        return None if "u" in written else terms.External("long") if written.endswith("l") else SMALL_NUMBER

    def on_float_literal(self, node: Node) -> Term | None:
        return terms.External("float" if self.text(node)[-1] in "fF" else "double")

    def on_character_literal(self, node: Node) -> Term | None:
        return terms.External("char")

    def on_string_literal(self, node: Node) -> Term | None:
        """The grammar finds `${a}`, but not always `$a`."""
        start = node.start_byte
        for braced in [*children(node, "interpolation"), None]:
            end = braced.start_byte if braced else node.end_byte
            for found in _TEMPLATE.finditer(self.source, start, end):
                if found[1] and found[1] != b"this":
                    self.use(terms.Name(intern(found[1].decode()), found.start(1), self.scope.index, VALUE | TYPE))
            if braced:
                self.visit_children(braced)
                start = braced.end_byte
        return STRING

    on_multiline_string_literal = on_string_literal

    # Names

    def on_identifier(self, node: Node) -> Term | None:
        if self.text(node) in _LITERALS or node.is_missing:
            return _LITERALS.get(self.text(node))
        return self.name(node, VALUE | TYPE)

    def on_this_expression(self, node: Node) -> Term | None:
        if label := child(node, "identifier"):
            return Receiver(self.scope.index, self.text(label))
        return terms.Name("this", node.start_byte, self.scope.index, VALUE)

    def on_super_expression(self, node: Node) -> Term | None:
        named, label = self.visit(child(node, "user_type")), child(node, "identifier")
        return terms.typed(named) or terms.super_of(
            Receiver(self.scope.index, self.text(label)) if label else self.this()
        )

    def on_navigation_expression(self, node: Node, space: int = VALUE | TYPE) -> Term | None:
        *before, last = parts(node)
        receiver = self.visit(before[0]) if before else None
        if not child(node, "::"):
            return self.member(receiver, last, space)
        if self.text(last) == "class":
            return terms.External("KClass")
        return self.member(receiver, last, METHOD | VALUE | TYPE)

    def on_callable_reference(self, node: Node) -> Term | None:
        receiver, name = terms.typed(self.visit(child(node, *nodes.TYPES))), child(node, "identifier")
        if name is None:
            return terms.External("KClass")
        return self.member(receiver, name, METHOD | VALUE) if receiver else self.name(name, METHOD | VALUE | TYPE)

    # Calls

    def arguments(self, listed: Node | None) -> tuple[list[Term | None], list[Node | None]]:
        """Their terms, and their labels."""
        written = children(listed, "value_argument")
        values = [self.visit(parts(argument)[-1]) for argument in written]
        return values, [parts(argument)[0] if child(argument, "=") else None for argument in written]

    def labels(self, callee: Term | None, written: list[Node | None]) -> list[str]:
        return [self.label(callee, name).name if name else "" for name in written]

    def on_call_expression(self, node: Node) -> Term | None:
        head, trailing = node, child(node, "annotated_lambda")
        first = parts(node)[0]
        # In `f(a) { b }` the grammar sees a call of the call.
        if trailing and first.type == "call_expression" and not child(first, "annotated_lambda"):
            head, first = first, parts(first)[0]
        named = callee = self._callee(first)
        if explicit := self._type_arguments(head, first):
            callee = terms.apply(named, self.visit_children(explicit))
        values, written = self.arguments(child(head, "value_arguments"))
        labels = self.labels(named, written)
        if trailing:
            values.append(function := self.visit(child(trailing, "lambda_literal")))
            labels.append(TRAILING)
            label = child(trailing, "label")
            if isinstance(function, terms.Function):
                self.record.scopes[function.scope].key = (
                    self.text(label).rstrip("@") if label else terms.last_name(named)
                )
        if terms.last_name(named)[:1].isupper():
            self.constructor_use(named)
        return self.call(node, callee, values, labels if any(labels) else ())

    def _callee(self, node: Node) -> Term | None:
        # The grammar binds a prefix more tightly than a call.
        while node.type == "unary_expression" and not node.children[0].is_named:
            node = parts(node)[-1]
        if node.type == "identifier":
            return self.name(node, METHOD)
        return self.on_navigation_expression(node, METHOD) if node.type == "navigation_expression" else self.visit(node)

    def _type_arguments(self, call: Node, callee: Node) -> Node | None:
        if end := self.parsed.type_arguments.get(callee.end_byte):
            return parse_type_arguments(self.parsed.plain, callee.end_byte, end)
        return child(call, "type_arguments")

    def on_infix_expression(self, node: Node) -> Term | None:
        if len(written := parts(node)) != 3:
            self.visit_children(node)
            return None
        left, name, right = written
        return self.call(node, self.member(self.visit(left), name, METHOD), [self.visit(right)])

    def implied(self, receiver: Term | None, name: str, node: Node, *arguments: Term | None) -> Term | None:
        """The call that an operator stands for."""
        callee = receiver and terms.Member(name, NOWHERE, self.scope.index, METHOD, receiver)
        return self.call(node, callee, arguments)

    # Operators

    def on_index_expression(self, node: Node) -> Term | None:
        collection, *keys = self.visit_children(node)
        return self.implied(collection, "get", node, *keys)

    def on_spread_expression(self, node: Node) -> Term | None:
        return terms.element(self.visit_last(node))

    def on_range_expression(self, node: Node) -> Term | None:
        first = self.visit_children(node)[0]
        return jdk("Iterable", terms.type_of(first))

    def on_in_expression(self, node: Node) -> Term | None:
        self.visit_children(node)
        return BOOLEAN

    def on_as_expression(self, node: Node) -> Term | None:
        subject, tested = self.visit_field(node, "left"), self.visit_field(node, "right")
        if child(node, "as"):
            self.assume(subject, terms.Narrow(subject, tested), node.end_byte)
        return terms.typed(tested)

    def on_unary_expression(self, node: Node) -> Term | None:
        operand = self.visit_field(node, "argument")
        if child(node, "!") and node.parent and node.parent.type != "navigation_expression":
            return BOOLEAN
        return self.mark(operand, "write") if child(node, "++", "--") else operand

    def on_binary_expression(self, node: Node) -> Term | None:
        operator, waiting = node.children[1].type, []
        if operator in ("&&", "||"):
            self.test(node)
            return BOOLEAN
        left: Node | None = node
        while left and left.type == "binary_expression" and left.children[1].type == operator:
            waiting.append(left.child_by_field_name("right"))
            left = left.child_by_field_name("left")
        operands = [self.visit(operand) for operand in (left, *reversed(waiting))]
        if operator == "?:":
            return terms.first(*operands)
        if operator not in _OPERATORS or operands[0] is STRING:
            return STRING if operator == "+" else BOOLEAN
        overloaded = self.implied(operands[0], _OPERATORS[operator], node, operands[1])
        return terms.first(Arithmetic(False, tuple(operands)), overloaded, operands[0] if operator == "+" else None)
