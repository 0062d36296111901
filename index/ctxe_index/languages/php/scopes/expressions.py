"""Lowers members, calls and literals."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.php import grammar
from ctxe_index.languages.php.scopes.declarations import Declarations
from ctxe_index.languages.php.scopes.vocabulary import CONSTANT, FUNCTION, METHOD, PROPERTY, STATIC_PROPERTY, CaseOf
from ctxe_index.model import terms
from ctxe_index.model.terms import Call, Term
from ctxe_index.syntax.builder import Builder

if TYPE_CHECKING:
    from tree_sitter import Node

_GIVE_AN_ITEM = {"array_pop", "array_shift", "array_first", "array_last", "array_find", "current", "end", "reset"}
_GIVE_THE_ITEMS = {"array_filter", "array_reverse", "array_slice", "array_unique", "array_values", "iterator_to_array"}


class Expressions(Declarations):
    on_parenthesized_expression = on_clone_expression = on_error_suppression_expression = Builder.visit_last
    on_by_ref = Builder.visit_last
    on_goto_statement = on_named_label_statement = Builder.skip

    def on_string(self, node: Node) -> Term:
        self.visit_children(node)
        return terms.External("string")

    on_encapsed_string = on_heredoc = on_string

    def on_array_creation_expression(self, node: Node) -> Term:
        items = [self.visit_last(item) for item in grammar.parts_of(node)]
        self._callable(grammar.parts_of(node), items)
        # Items that differ are a record, where the key decides which one a subscript gets.
        alike = all(items) and b"=>" not in self.source[node.start_byte : node.end_byte]
        return terms.tuple_of(items) if items and alike else terms.standard("array")

    def _callable(self, items: list[Node], values: list[Term | None]) -> None:
        """`[$this, 'method']` and `[Name::class, 'method']`."""
        if len(items) == 2 and isinstance(values[0], terms.This | terms.Static):
            string = grammar.parts_of(items[1])
            content = grammar.parts_of(string[0]) if len(string) == 1 else []
            if len(content) == 1 and content[0].type == "string_content" and self.text(content[0]).isidentifier():
                self.member(values[0], content[0], METHOD)

    def on_subscript_expression(self, node: Node) -> Term | None:
        whole, *key = grammar.parts_of(node)
        collection, position = self.visit(whole), self.text(key[0]) if key and key[0].type == "integer" else ""
        for part in key:
            self.visit(part)
        return terms.item(collection, int(position) if position.isdecimal() and len(position) < 3 else None)

    # Members

    def _member_of(self, receiver: Term | None, name: Node | None, space: int) -> terms.Member | None:
        if name and name.type == "name" and not name.is_missing:
            return self.member(receiver, name, space)
        self.visit(name)
        return None

    def on_member_access_expression(self, node: Node) -> Term | None:
        return self._member_of(self.visit_field(node, "object"), node.child_by_field_name("name"), PROPERTY)

    on_nullsafe_member_access_expression = on_member_access_expression

    def on_scoped_property_access_expression(self, node: Node) -> Term | None:
        name = node.child_by_field_name("name")
        return self._member_of(
            self.instance_of(node.child_by_field_name("scope")), grammar.bare_name(name) or name, STATIC_PROPERTY
        )

    def on_class_constant_access_expression(self, node: Node) -> Term | None:
        scope, *rest = grammar.parts_of(node)
        instance, name = self.instance_of(scope), rest[0] if rest else None
        if name and self.text(name).lower() == "class":
            return terms.static(instance)
        return self._member_of(instance, name, CONSTANT)

    # Calls

    def on_member_call_expression(self, node: Node) -> Term | None:
        receiver = self.visit_field(node, "object")
        return self._call(node, self._member_of(receiver, node.child_by_field_name("name"), METHOD))

    on_nullsafe_member_call_expression = on_member_call_expression

    def on_scoped_call_expression(self, node: Node) -> Term | None:
        instance = self.instance_of(node.child_by_field_name("scope"))
        method = self._member_of(instance, node.child_by_field_name("name"), METHOD)
        result, case = self._call(node, method), CaseOf(instance)
        if method and method.name == "cases":
            return terms.first(result, terms.standard("array", case))
        return terms.first(result, case) if method and method.name in ("from", "tryFrom") else result

    def on_function_call_expression(self, node: Node) -> Term | None:
        function = node.child_by_field_name("function")
        is_named = function and function.type in grammar.NAMES
        call = self._call(node, self.global_name(function, FUNCTION) if function and is_named else self.visit(function))
        if not isinstance(call, Call) or not call.arguments:
            return call
        if defined := grammar.defined_by(node):
            self.declare(defined[0], "constant", node, space=CONSTANT, value=call.arguments[1], scope=self.global_scope)
        name = grammar.called_name(node)
        if name == "array_merge":
            return terms.union(call.arguments)
        return (
            terms.element(call.arguments[0])
            if name in _GIVE_AN_ITEM
            else call.arguments[0]
            if name in _GIVE_THE_ITEMS
            else call
        )

    def on_object_creation_expression(self, node: Node) -> Term | None:
        written = next(iter(grammar.parts_of(node)), None)
        if not written or written.type == "anonymous_class":
            return self.visit(written)
        if written.type not in grammar.NAMES:
            return self._call(node, self.visit(written), new=True)
        named = self.type_named(written)
        call = self._call(node, terms.static(terms.typed(named)), new=True)
        if call and self.text(written) in ("self", "static") and self.scope.kind == "function":
            # The alias leads a search for the constructor's uses here.
            constructor = terms.attribute(named, grammar.CONSTRUCTOR, METHOD)
            self.alias(self.spelled(constructor, written).name, written, constructor)
        if isinstance(call, Call):
            self.record.calls[grammar.split_name(written)[1].start_byte] = call
        return call

    on_attribute = on_object_creation_expression

    def _call(self, node: Node, callee: Term | None, *, new: bool = False) -> Term | None:
        values, labels = [], []
        for argument in grammar.parts_of(grammar.child_typed(node, "arguments")):
            if argument.type == "variadic_placeholder":
                return callee
            label = argument.child_by_field_name("name")
            labels.append(self.label(callee, label).name if label else "")
            values.append(terms.union(self.visit(part) for part in grammar.parts_of(argument) if part != label))
        return self.call(node, callee, values, labels if any(labels) else (), new=new)
