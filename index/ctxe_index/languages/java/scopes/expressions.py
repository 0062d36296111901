"""Lowers Java's types and expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.java import grammar
from ctxe_index.languages.jvm.lowering import JvmBuilder
from ctxe_index.languages.jvm.vocabulary import ARRAY, BOOLEAN, METHOD, NULL, STRING, Arithmetic, jdk
from ctxe_index.model import terms
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.parsing import child, children, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||")


class Expressions(JvmBuilder):
    # Types

    def on_type_identifier(self, node: Node) -> Term | None:
        return None if self.text(node) == "var" else self.name(node, TYPE)

    def on_scoped_type_identifier(self, node: Node) -> Term | None:
        outer, *annotations, last = parts(node)
        for annotation in annotations:
            self.visit(annotation)
        return self.member(self.visit(outer), last, TYPE)

    def on_generic_type(self, node: Node) -> Term | None:
        return terms.apply(self.visit(parts(node)[0]), self.type_arguments(node))

    def type_arguments(self, node: Node) -> list[Term | None]:
        return [self.visit(argument) for argument in parts(child(node, "type_arguments"))]

    def on_array_type(self, node: Node) -> Term | None:
        return self.with_dimensions(self.visit_field(node, "element"), node)

    def with_dimensions(self, element: Term | None, node: Node) -> Term | None:
        for dimensions in node.children_by_field_name("dimensions"):
            self.visit(dimensions)
            for _ in children(dimensions, "["):
                element = jdk(ARRAY, element)
        return element

    def on_integral_type(self, node: Node) -> Term | None:
        return terms.External(self.text(node))

    on_floating_point_type = on_boolean_type = on_void_type = on_integral_type
    on_wildcard = on_annotated_type = on_parenthesized_expression = on_expression_statement = JvmBuilder.visit_last

    def qualified(self, name: Node | None) -> Term | None:
        """A type that the grammar reads as a dotted name."""
        segments = grammar.segments(name)
        found: Term | None = self.name(segments[0], TYPE) if segments else None
        for part in segments[1:]:
            found = self.member(found, part, TYPE)
        return found

    def on_annotation(self, node: Node) -> None:
        annotation = terms.typed(self.qualified(node.child_by_field_name("name")))
        for argument in parts(node.child_by_field_name("arguments")):
            if argument.type == "element_value_pair" and (key := argument.child_by_field_name("key")):
                self.mark(self.member(annotation, key, METHOD), "key")
                self.visit_field(argument, "value")
            else:
                self.visit(argument)

    on_marker_annotation = on_annotation

    # Literals

    def on_decimal_integer_literal(self, node: Node) -> Term | None:
        return terms.External("long" if self.source[node.end_byte - 1] in b"lL" else "int")

    on_hex_integer_literal = on_octal_integer_literal = on_binary_integer_literal = on_decimal_integer_literal

    def on_decimal_floating_point_literal(self, node: Node) -> Term | None:
        return terms.External("float" if self.source[node.end_byte - 1] in b"fF" else "double")

    on_hex_floating_point_literal = on_decimal_floating_point_literal

    def on_character_literal(self, node: Node) -> Term | None:
        return terms.External("char")

    def on_string_literal(self, node: Node) -> Term | None:
        return STRING

    def on_true(self, node: Node) -> Term | None:
        return BOOLEAN

    on_false = on_true

    def on_null_literal(self, node: Node) -> Term | None:
        return NULL

    def on_class_literal(self, node: Node) -> Term | None:
        return jdk("Class", self.visit_last(node))

    # Names

    def on_identifier(self, node: Node) -> Term | None:
        return None if node.is_missing else self.name(node, VALUE)

    def on_this(self, node: Node) -> Term | None:
        return self.this()

    def on_super(self, node: Node) -> Term | None:
        return terms.super_of(self.this())

    def receiver(self, node: Node | None) -> Term | None:
        """What stands before a dot, which may also be a type or a package."""
        if node and node.type == "identifier":
            return self.name(node, VALUE | TYPE)
        return self.on_field_access(node, VALUE | TYPE) if node and node.type == "field_access" else self.visit(node)

    def on_field_access(self, node: Node, space: int = VALUE) -> Term | None:
        receiver, field = self._object_of(node), node.child_by_field_name("field")
        if field is None or field.type == "this":
            return self._enclosing_instance(receiver)
        return self.member(receiver, field, space)

    def _object_of(self, node: Node) -> Term | None:
        written = node.child_by_field_name("object")
        receiver = self.receiver(written)
        if written and written.type != "super" and child(node, "super"):
            outer = self._enclosing_instance(receiver)
            return terms.super_of(outer) if isinstance(outer, terms.This) else outer
        return receiver

    def _enclosing_instance(self, named: Term | None) -> Term | None:
        scope = self.scope
        while scope.index:
            if scope.kind == "type" and scope.owner and scope.owner.name == terms.last_name(named):
                return terms.This(scope.index)
            scope = self.record.scopes[scope.parent]
        return terms.typed(named)

    # Calls

    def arguments(self, node: Node) -> list[Term | None]:
        return [self.visit(argument) for argument in parts(node.child_by_field_name("arguments"))]

    def on_method_invocation(self, node: Node) -> Term | None:
        # A chain of calls nests to the left, and may be longer than the stack is deep.
        chain = [node]
        while (inner := chain[-1].child_by_field_name("object")) and inner.type == "method_invocation":
            chain.append(inner)
        result = self._object_of(chain[-1])
        for link in reversed(chain):
            name = link.child_by_field_name("name") or link
            callee = (
                self.member(result, name, METHOD) if link.child_by_field_name("object") else self.name(name, METHOD)
            )
            explicit = self.type_arguments(link)
            result = self.call(link, terms.apply(callee, explicit) if explicit else callee, self.arguments(link))
        return result

    def on_method_reference(self, node: Node) -> Term | None:
        written = parts(node)
        receiver = self.receiver(written[0])
        self.type_arguments(node)
        if child(node, "new") or len(written) < 2:
            return receiver
        return self.member(receiver, written[-1], METHOD)

    def on_object_creation_expression(self, node: Node) -> Term | None:
        written = node.child_by_field_name("type")
        outer = parts(node)[0] if node.children[0].type != "new" else None
        if outer and written and written.type == "type_identifier":
            created: Term | None = self.member(self.visit(outer), written, TYPE)
        else:
            self.visit(outer)
            created = self.visit(written)
        instance = self.construct(node, created, self.arguments(node))
        if not (body := child(node, "class_body")):
            return terms.first(instance, terms.typed(created))
        with self.inside(self.anonymous_class(body, [created])) as scope:
            self.visit(body)
        return terms.Object(scope.index)

    def on_explicit_constructor_invocation(self, node: Node) -> None:
        self.visit_field(node, "object")
        keyword, scope, arguments = (
            node.child_by_field_name("constructor"),
            self.enclosing("type"),
            self.arguments(node),
        )
        if keyword and scope and scope.owner:
            if keyword.type == "this":
                self.delegate(keyword, self.this(), scope.owner.name, arguments)
            elif scope.bases:
                self.delegate(keyword, scope.bases[0], terms.last_name(scope.bases[0]), arguments)

    # Operators

    def on_cast_expression(self, node: Node) -> Term | None:
        cast = terms.typed(terms.union([self.visit(written) for written in node.children_by_field_name("type")]))
        self.expect(self.visit_field(node, "value"), cast)
        return cast

    def on_array_creation_expression(self, node: Node) -> Term | None:
        self.visit_field(node, "value")
        return self.with_dimensions(self.visit_field(node, "type"), node)

    def on_array_access(self, node: Node) -> Term | None:
        return terms.item(self.visit_children(node)[0])

    def on_ternary_expression(self, node: Node) -> Term | None:
        choices = [choice for choice in self.visit_children(node)[1:] if choice is not NULL]
        return terms.union(choices) if all(choices) else terms.first(*choices)

    def on_assignment_expression(self, node: Node) -> Term | None:
        target = self.mark(self.visit_field(node, "left"), "write")
        self.expect(self.visit_field(node, "right"), target)
        return target

    def on_update_expression(self, node: Node) -> Term | None:
        return self.mark(self.visit_last(node), "write")

    def on_unary_expression(self, node: Node) -> Term | None:
        operand = self.visit_last(node)
        return BOOLEAN if child(node, "!") else Arithmetic(False, (operand,))

    def on_binary_expression(self, node: Node) -> Term | None:
        operator, waiting = node.children[1].type, []
        left: Node | None = node
        while left and left.type == "binary_expression" and left.children[1].type == operator:
            waiting.append(left.child_by_field_name("right"))
            left = left.child_by_field_name("left")
        operands = [self.visit(operand) for operand in (left, *reversed(waiting))]
        if operator in _COMPARISONS:
            return BOOLEAN
        if operator == "+" and any(operand is STRING for operand in operands):
            return STRING
        return Arithmetic(operator == "+", tuple(operands[:1] if operator in ("<<", ">>", ">>>") else operands))
