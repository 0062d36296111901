"""Lowers expressions and statements."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.c import grammar
from ctxe_index.languages.c.scopes.types import TypeLowering
from ctxe_index.languages.c.scopes.vocabulary import ARROW, DEREFERENCE, LABEL, MEMBERS, pointer_to
from ctxe_index.model import terms
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.syntax.parsing import first_part

if TYPE_CHECKING:
    from tree_sitter import Node

_CASTS = (b"static_cast", b"dynamic_cast", b"reinterpret_cast", b"const_cast")
_TESTS = frozenset(["==", "!=", "<", ">", "<=", ">=", "&&", "||"])
_BOOL = terms.External("bool")


class ExpressionLowering(TypeLowering):
    on_parenthesized_expression = on_comma_expression = on_expression_statement = TypeLowering.visit_last
    on_string_literal = on_raw_string_literal = lambda self, node: pointer_to(terms.External("char"))
    on_true = on_false = lambda self, node: _BOOL

    def on_identifier(self, node: Node) -> Term | None:
        return self.named(node, self.space_at(node.start_byte))

    on_qualified_identifier = on_template_function = on_namespace_identifier = on_identifier

    def on_number_literal(self, node: Node) -> Term | None:
        text = self.text(node).lower()
        is_real = not text.startswith("0x") and ("." in text or "e" in text)
        return terms.External(("float" if text.endswith("f") else "double") if is_real else "int")

    def on_char_literal(self, node: Node) -> Term | None:
        return terms.External("char")

    def on_this(self, node: Node) -> Term | None:
        return pointer_to(self.this())

    def on_field_expression(self, node: Node) -> Term | None:
        receiver, field = self.visit_field(node, "argument"), node.child_by_field_name("field")
        if field and field.type == "qualified_identifier":
            return self.visit(field)
        operator = node.child_by_field_name("operator")
        receiver = terms.part(receiver, ARROW) if operator and operator.type == "->" else receiver
        return self.named(field, MEMBERS, receiver, of=True)

    def on_call_expression(self, node: Node) -> Term | None:
        function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if function and function.type == "template_function" and grammar.bare(function).text in _CASTS:
            self.visit(arguments)
            return terms.typed(next(iter(self.type_arguments(function.child_by_field_name("arguments"))), None))
        callee = self.visit(function)
        given = self.visit_children(arguments) if arguments else []
        return callee if function and function.type == "primitive_type" else self.call(node, callee, given)

    def on_new_expression(self, node: Node) -> Term | None:
        self.visit_field(node, "placement")
        made = self.type_in(node)
        if not self.visit_field(node, "declarator"):
            self.construct(node, made, node.child_by_field_name("arguments"))
        return pointer_to(made)

    def on_compound_literal_expression(self, node: Node) -> Term | None:
        made = self.type_in(node)
        self.construct(node, made, node.child_by_field_name("value"))
        return terms.typed(made)

    def construct(self, node: Node, made: Term | None, arguments: Node | None) -> None:
        if arguments and arguments.type == "initializer_list":
            given = self._initializers(arguments, terms.typed(made))
        else:
            given = self.visit_children(arguments) if arguments else []
        if self.is_cpp:
            self.call(node, made, given, new=True)

    def initial(self, node: Node | None, target: Term | None) -> Term | None:
        """A value that goes into `target`, whose members a list may name."""
        if node and node.type == "initializer_list":
            self._initializers(node, target)
            return None
        return self.visit(node)

    def on_initializer_list(self, node: Node) -> Term | None:
        return self.initial(node, None)

    def _initializers(self, node: Node, target: Term | None) -> list[Term | None]:
        given: list[Term | None] = []
        is_counted = True
        for child in node.named_children:
            if child.type == "initializer_pair":
                inner, is_counted = target, False
                for designator in child.children_by_field_name("designator"):
                    inner = self._designated(designator, inner)
                self.initial(child.child_by_field_name("value"), inner)
            elif not child.is_extra or child.is_error:
                given.append(self.initial(child, terms.element(target, len(given) if is_counted else None)))
        return given

    def _designated(self, designator: Node, target: Term | None) -> Term | None:
        if designator.type.startswith("subscript"):
            self.visit(designator)
            return terms.item(target)
        return self.mark(self.named(first_part(designator) or designator, MEMBERS, target, of=True), "write")

    def on_cast_expression(self, node: Node) -> Term | None:
        self.visit_field(node, "value")
        return terms.typed(self.loosely(node.child_by_field_name("type")))

    def on_sizeof_expression(self, node: Node) -> Term | None:
        self.loosely(node.child_by_field_name("type") or node.child_by_field_name("value"))
        return None

    def on_offsetof_expression(self, node: Node) -> Term | None:
        self.named(node.child_by_field_name("member"), MEMBERS, terms.typed(self.visit_field(node, "type")), of=True)
        return None

    def on_pointer_expression(self, node: Node) -> Term | None:
        value = self.visit_field(node, "argument")
        return terms.part(value, DEREFERENCE) if node.children[0].type == "*" else pointer_to(terms.type_of(value))

    def on_subscript_expression(self, node: Node) -> Term | None:
        return terms.item(self.visit_children(node)[0])

    def on_binary_expression(self, node: Node) -> Term | None:
        left, _ = self.visit_field(node, "left"), self.visit_field(node, "right")
        operator = node.child_by_field_name("operator")
        if not operator or operator.type in _TESTS:
            return _BOOL
        return terms.part(left, operator.type) if operator.type in "+-" or self.is_cpp else None

    def on_conditional_expression(self, node: Node) -> Term | None:
        self.visit_field(node, "condition")
        return terms.union([self.visit_field(node, "consequence"), self.visit_field(node, "alternative")])

    def on_assignment_expression(self, node: Node) -> Term | None:
        target = self.mark(self.visit_field(node, "left"), "write")
        self.initial(node.child_by_field_name("right"), target)
        return target

    def on_update_expression(self, node: Node) -> Term | None:
        return self.mark(self.visit_field(node, "argument"), "write")

    def on_lambda_expression(self, node: Node) -> Term | None:
        captures = node.child_by_field_name("captures")
        made = []
        for capture in captures.named_children if captures else ():
            if capture.type == "lambda_capture_initializer" and (name := capture.child_by_field_name("left")):
                made.append((name, self.visit_field(capture, "right")))
            else:
                self.visit(capture)
        with self.open("function", node) as scope:
            for name, value in made:
                self.declare(name, "variable", value=value, space=VALUE, flags=Flag.ORDERED)
            self.visit_field(node, "template_parameters")
            if head := node.child_by_field_name("declarator"):
                self.parameters(head)
                scope.returns = self.result(head, None)
            self.visit_field(node, "body")
        return terms.Function(scope.index)

    # Statements

    def on_compound_statement(self, node: Node) -> Term | None:
        with self.open("block", node):
            return self.visit_last(node)

    def on_if_statement(self, node: Node) -> Term | None:
        if not self.is_cpp and node.type != "for_statement":
            self.visit_children(node)
        else:
            self.on_compound_statement(node)
        return None

    on_for_statement = on_while_statement = on_switch_statement = on_if_statement

    def on_catch_clause(self, node: Node) -> Term | None:
        with self.open("block", node):
            self.parameters(node)
            return self.visit_field(node, "body")

    def on_return_statement(self, node: Node) -> Term | None:
        function = self.enclosing("function")
        value = self.initial(first_part(node), terms.typed(function.returns) if function else None)
        if function and not function.returns and self.is_cpp:
            function.returns = terms.type_of(value)
        return None

    def on_statement_identifier(self, node: Node) -> Term | None:
        if node.parent and node.parent.type == "labeled_statement":
            self.declare(node, "constant", space=LABEL, scope=self.enclosing("function"))
            return None
        return self.name(node, LABEL)
