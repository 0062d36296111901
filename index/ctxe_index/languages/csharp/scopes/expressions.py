"""Lowers C#'s expressions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ctxe_index.languages.csharp.scopes.types import TypeBuilder, array_of
from ctxe_index.languages.csharp.scopes.vocabulary import INDEXER, Arithmetic, ByReference, NonNull, Result, TargetTyped
from ctxe_index.model import terms
from ctxe_index.model.terms import TYPE, VALUE, Call, Term
from ctxe_index.syntax.parsing import child, children, parts

if TYPE_CHECKING:
    from tree_sitter import Node

BOOLEAN = terms.standard("Boolean")
_STRING = terms.standard("String")
_TESTS = {"==", "!=", "<", ">", "<=", ">=", "&&", "||"}
_INTEGER_SUFFIXES = {"": "Int32", "u": "UInt32", "l": "Int64", "ul": "UInt64", "lu": "UInt64"}
_REAL_SUFFIXES = {"f": "Single", "m": "Decimal"}
_INT32_DIGITS = 9


class ExpressionBuilder(TypeBuilder):
    _before_question_mark: Term | None = None

    def target_typed(self, node: Node, *, is_collection: bool = False) -> Term:
        return TargetTyped(self.add_scope("block", node).index, is_collection)

    def expect(self, term: Term | None, expected: Term | None) -> None:
        match term:
            case TargetTyped(scope):
                self.record.scopes[scope].expected = expected
            case Result(inner) | ByReference(inner):
                self.expect(inner, expected)
            case _:
                super().expect(term, expected)

    # Names

    def on_identifier(self, node: Node) -> Term | None:
        return self.simple_name(node, VALUE | TYPE)

    on_generic_name = on_identifier

    def on_this(self, node: Node) -> Term | None:
        return self.this()

    def on_base(self, node: Node) -> Term | None:
        return terms.super_of(self.this())

    def on_member_access_expression(self, node: Node, space: int = VALUE | TYPE) -> Term | None:
        receiver = self.visit_field(node, "expression")
        member = self.simple_name(node.child_by_field_name("name"), space, receiver)
        if isinstance(receiver, terms.Name):
            self.notes.accessed[receiver.at] = terms.last_name(member)
        return member

    def on_conditional_access_expression(self, node: Node) -> Term | None:
        receiver = self.visit_field(node, "condition")
        self._before_question_mark = receiver and NonNull(receiver)
        return self.last(node)

    def on_member_binding_expression(self, node: Node) -> Term | None:
        return self.simple_name(node.child_by_field_name("name"), VALUE, self._before_question_mark)

    def on_element_binding_expression(self, node: Node) -> Term | None:
        return self._indexed(self._before_question_mark, node)

    def on_element_access_expression(self, node: Node) -> Term | None:
        return self._indexed(self.visit_field(node, "expression"), node.child_by_field_name("subscript"))

    def _indexed(self, receiver: Term | None, subscript: Node | None) -> Term | None:
        arguments = [self.last(argument) for argument in children(subscript, "argument")]
        if subscript and any(child(argument, "range_expression") for argument in subscript.named_children):
            return receiver
        return terms.invoke(terms.attribute(receiver, INDEXER), *arguments)

    def last(self, node: Node) -> Term | None:
        """The value of the last child alone, which may be the keyword `this`."""
        return self.visit(next((part for part in reversed(node.children) if not part.is_extra), None))

    def operands(self, node: Node) -> list[Term | None]:
        return [
            self.visit(part) for part in node.children if part.type == "this" or (part.is_named and not part.is_extra)
        ]

    def on_parenthesized_expression(self, node: Node) -> Term | None:
        return next(reversed(self.operands(node)), None)

    on_postfix_unary_expression = on_prefix_unary_expression = on_parenthesized_expression
    on_checked_expression = on_ref_expression = on_arrow_expression_clause = on_parenthesized_expression

    # Calls

    def on_invocation_expression(self, node: Node) -> Term | None:
        function = node.child_by_field_name("function")
        if function and function.text == b"nameof":
            self.visit_field(node, "arguments")
            return _STRING
        if function and function.type == "member_access_expression":
            callee = self.on_member_access_expression(function, VALUE)
        elif function and function.type in ("identifier", "generic_name"):
            callee = self.simple_name(function, VALUE)
        else:
            callee = self.visit(function)
        call = self.called(node, callee, parts(listed) if (listed := child(node, "argument_list")) else [])
        return call and Result(call)

    def called(self, node: Node, callee: Term | None, arguments: Sequence[Node], *, new: bool = False) -> Call | None:
        values, labels = [], []
        for argument in arguments:
            name = argument.child_by_field_name("name")
            labels.append(self.label(callee, name).name if name else "")
            value = self.last(argument)
            if child(argument, "out", "ref"):
                value = ByReference(self.mark(value, "write"))
            values.append(value)
        return self.call(node, callee, values, labels if any(labels) else (), new=new)

    def on_object_creation_expression(self, node: Node) -> Term | None:
        written = self.type_field(node)
        return self._created(node, written, terms.typed(written))

    def on_implicit_object_creation_expression(self, node: Node) -> Term | None:
        place = self.target_typed(node)
        return self._created(node, terms.static(place), place)

    def _created(self, node: Node, callee: Term | None, created: Term | None) -> Term | None:
        self.called(node, callee, parts(listed) if (listed := child(node, "argument_list")) else [], new=True)
        if initializer := child(node, "initializer_expression"):
            self._initialize(initializer, created)
        return created

    def _initialize(self, initializer: Node, created: Term | None) -> None:
        for item in parts(initializer):
            if item.type != "assignment_expression":
                self.expect(self.visit(item), terms.element(created))
            elif (left := item.child_by_field_name("left")) and left.type == "identifier":
                self.store(self.mark(self.member(created, left, VALUE), "write"), item.child_by_field_name("right"))
            else:
                self.store(self._indexed(created, left), item.child_by_field_name("right"))

    def store(self, target: Term | None, value: Node | None) -> None:
        if value and value.type == "initializer_expression":
            self._initialize(value, target)
        else:
            self.expect(self.visit(value), target)

    def on_with_expression(self, node: Node) -> Term | None:
        copied = self.visit(node.children[0])
        for item in children(node, "with_initializer"):
            if name := child(item, "identifier"):
                self.store(self.mark(self.member(copied, name, VALUE), "write"), item.children[-1])
        return copied

    def on_anonymous_object_creation_expression(self, node: Node) -> Term | None:
        scope = self.add_scope("type", node)
        name = None
        for part in parts(node):
            if part.next_sibling and part.next_sibling.type == "=":
                name = part
                continue
            value = self.visit(part)
            if name:
                self.declare(name, "property", space=VALUE, value=value, scope=scope)
            elif implied := terms.last_name(value):
                self.declare_hidden(
                    implied, "property", part.child_by_field_name("name") or part, value=value, scope=scope
                )
            name = None
        return terms.Object(scope.index)

    # Collections

    def on_array_creation_expression(self, node: Node) -> Term | None:
        created = terms.typed(self.type_field(node))
        self.store(created, child(node, "initializer_expression"))
        return created

    on_stackalloc_expression = on_array_creation_expression

    def on_implicit_array_creation_expression(self, node: Node) -> Term | None:
        items = self.operands(listed) if (listed := child(node, "initializer_expression")) else []
        return array_of(terms.type_of(terms.first(*dict.fromkeys(items))))

    def on_collection_expression(self, node: Node) -> Term | None:
        place = self.target_typed(node, is_collection=True)
        for item in self.operands(node):
            self.expect(item, terms.element(place))

        return place

    on_initializer_expression = on_collection_expression
    on_collection_element = on_expression_element = on_parenthesized_expression

    def on_tuple_expression(self, node: Node) -> Term | None:
        items = children(node, "argument")
        return self.tuple_of(
            node, [(item.child_by_field_name("name"), terms.type_of(self.last(item))) for item in items]
        )

    # Operators

    def on_binary_expression(self, node: Node) -> Term | None:
        left, right = self.visit_field(node, "left"), self.visit_field(node, "right")
        operator = node.child_by_field_name("operator")
        if operator and operator.type == "??":
            self.expect(right, left)
            return terms.first(left and NonNull(left), right)
        return BOOLEAN if operator and operator.type in _TESTS else Arithmetic(left, right)

    def on_conditional_expression(self, node: Node) -> Term | None:
        self.visit_field(node, "condition")
        return either([self.visit_field(node, "consequence"), self.visit_field(node, "alternative")])

    def on_cast_expression(self, node: Node) -> Term | None:
        cast = terms.typed(self.type_field(node))
        self.store(cast, node.child_by_field_name("value"))
        return cast

    def on_as_expression(self, node: Node) -> Term | None:
        self.visit_field(node, "left")
        return terms.typed(self.type(node.child_by_field_name("right")))

    def on_is_expression(self, node: Node) -> Term | None:
        self.visit_field(node, "left")
        self.visit_field(node, "right")
        return BOOLEAN

    def on_await_expression(self, node: Node) -> Term | None:
        return terms.unwrap(self.last(node))

    def on_default_expression(self, node: Node) -> Term | None:
        return terms.typed(self.type_field(node))

    def on_typeof_expression(self, node: Node) -> Term | None:
        self.type_field(node)
        return terms.standard("Type")

    # Literals

    def on_string_literal(self, node: Node) -> Term | None:
        return None if self.source[node.end_byte - 1] == ord("8") else _STRING

    on_verbatim_string_literal = on_raw_string_literal = on_string_literal

    def on_interpolated_string_expression(self, node: Node) -> Term | None:
        self.visit_children(node)
        return _STRING

    def on_integer_literal(self, node: Node) -> Term | None:
        text = self.text(node).lower()
        digits = text.rstrip("ul")
        is_plain = len(digits) <= _INT32_DIGITS or digits != text
        return terms.standard(_INTEGER_SUFFIXES.get(text[len(digits) :], "Int32")) if is_plain else None

    def on_real_literal(self, node: Node) -> Term | None:
        return terms.standard(_REAL_SUFFIXES.get(self.text(node)[-1:].lower(), "Double"))

    def on_boolean_literal(self, node: Node) -> Term | None:
        return BOOLEAN

    def on_character_literal(self, node: Node) -> Term | None:
        return terms.standard("Char")

    def on_null_literal(self, node: Node) -> Term | None:
        return terms.External("null")


def either(arms: list[Term | None]) -> Term | None:
    return terms.first(*(arm for arm in arms if arm != terms.External("null")))
