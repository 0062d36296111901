"""Lowers assignments, which in JavaScript also declare: exports, prototypes, and properties of `this`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import tags
from ctxe_index.languages.typescript.scopes.members import Members
from ctxe_index.navigation import terms
from ctxe_index.navigation.record import ASSIGNED, STATIC, YIELDS, Binding, Scope
from ctxe_index.navigation.terms import ANY, NOWHERE, VALUE, Term

if TYPE_CHECKING:
    from tree_sitter import Node


class Assignments(Members):
    def __init__(self, source: bytes, *, is_javascript: bool) -> None:
        super().__init__(source, is_javascript=is_javascript)
        self.exports = Scope("module", 1, NOWHERE, 0, 0)
        self.record.scopes.append(self.exports)
        self.record.module.inner = self.exports.index
        # These wait for the end of the file, since a function may be declared below what is added to it.
        self._properties: list[tuple[Term, Binding]] = []
        self._mixins: list[tuple[Term, Term]] = []

    def on_assignment_expression(self, node: Node) -> Term | None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or left.type in ("object_pattern", "array_pattern"):
            value = self.visit(right)
            if left:
                self.destructure(left, value, None, node, self.scope)
            return value
        target = self.visit(left)
        holder = target[5] if target and target[0] == terms.MEMBER else None
        computed_holder = target[1] if target and target[0] == tags.INDEXED else None
        value = self.initial_value(right, node, holder or (computed_holder and computed_holder[1]))
        if target is tags.OWN_EXPORTS:
            if left.type != "identifier":
                self.export_value(tags.WHOLE_EXPORT, value, node)
        elif target and holder is tags.OWN_EXPORTS:
            self._export_property(left.children[-1], value, node)
        elif target and target[0] == terms.TYPED and value:
            self._mixins.append((target, value))
        else:
            self.assign(target, value, node.end_byte)
            self.expect(value, target)
            if target and holder:
                declared = self.docs.type_of(self.doc(node), "type")
                start, end = node.byte_range
                binding = Binding(target[1], "field", target[2], 0, start, end, VALUE, ASSIGNED, declared, value)
                self._properties.append((holder, binding))
        return value

    def on_augmented_assignment_expression(self, node: Node) -> Term | None:
        target, value = self.mark(self.visit_field(node, "left"), "write"), self.visit_field(node, "right")
        operator = node.child_by_field_name("operator")
        if not operator or operator.type not in ("??=", "||="):
            return None
        self.expect(value, target)
        self.assign(target, either := terms.union([target, value]), node.end_byte)
        return either

    def on_call_expression(self, node: Node) -> Term | None:
        call = super().on_call_expression(node)
        if self.is_javascript and call and call[0] == terms.CALL and len(call[2]) > 1 and call[2][0]:
            callee, (holder, *rest) = call[1], call[2]
            if callee[0] == terms.MEMBER and terms.last_name(callee[5]) == "Object":
                if callee[1] == "assign":
                    self._mixins += [(holder, source) for source in rest if source]
                elif callee[1] == "defineProperty" and len(rest) == 2:
                    self._define_property(node, holder, rest[1])
                elif callee[1] == "setPrototypeOf" and holder[0] == terms.TYPED:
                    self._mixins += [(holder, rest[0])] if rest[0] else []
            elif terms.last_name(callee) == "inherits" and rest[0] and holder[0] == terms.NAME:
                self._mixins.append(((terms.TYPED, holder), (terms.TYPED, rest[0])))
        return call

    def _define_property(self, call: Node, holder: Term, descriptor: Term | None) -> None:
        key = [child for child in call.children[-1].named_children if not child.is_extra][1]
        if descriptor and descriptor[0] == terms.OBJECT:
            self.record.scopes[descriptor[1]].extends = terms.type_of(holder)
        if key.type == "string":
            getter = terms.invoke(terms.attribute(descriptor, "get"))
            value = terms.first(terms.attribute(descriptor, "value"), getter)
            binding = Binding(
                self.unquoted(key), "property", key.start_byte + 1, 0, *call.byte_range, VALUE, value=value
            )
            if holder is tags.OWN_EXPORTS:
                self.bind(binding, self.exports)
            else:
                self._properties.append((holder, binding))

    def export_value(self, name: str, value: Term | None, whole: Node) -> None:
        """`export default value`, `export = value` or `module.exports = value`."""
        if is_alias(value):
            self.declare_hidden(name, "import", whole, value=self.in_any_space(value), scope=self.exports)
            return
        self.adopt(self.declare_hidden(name, "variable", whole, value=value, scope=self.exports))
        if value and value[0] == terms.OBJECT and name == tags.WHOLE_EXPORT:
            for namesakes in self.record.scopes[value[1]].names.values():
                for binding in namesakes:
                    if is_alias(binding.value):
                        binding.kind, binding.space = "import", ANY

    def in_any_space(self, alias: Term | None) -> Term | None:
        """An export passes on a type as well as a value."""
        if not alias or alias[0] != terms.NAME:
            return alias
        uses = self.record.uses[alias[1]]
        uses[uses.index(alias)] = widened = (*alias[:4], ANY)
        return widened

    def _export_property(self, name: Node, value: Term | None, whole: Node) -> None:
        self.record.uses[self.text(name)] = [
            use for use in self.record.uses[self.text(name)] if use[2] != name.start_byte
        ]
        if is_alias(value):
            self.declare(name, "import", whole, value=value, scope=self.exports)
        elif value:
            self.adopt(self.declare(name, "variable", whole, flags=ASSIGNED, value=value, scope=self.exports))
        else:
            self.declare(name, "variable", whole, flags=ASSIGNED, scope=self.exports)

    def declare_assigned(self) -> None:
        for holder, binding in self._properties:
            scope, is_static = self._members_of(holder)
            if scope and (self.is_javascript or (is_static and scope.end == scope.start)):
                binding.flags |= STATIC * is_static
                self.adopt(self.bind(binding, scope))
        for scope in self.record.scopes:
            if scope.bases:
                _yield_to_bases(scope)
        for holder, source in self._mixins:
            scope = self.exports if holder is tags.OWN_EXPORTS else self._members_of(holder)[0]
            if scope is self.exports:
                self.wildcard(source, scope)
            elif scope and source[0] == terms.OBJECT and holder[0] == terms.TYPED:
                # The literal's methods run on instances, so it is one more part of their type.
                literal = self.record.scopes[source[1]]
                for namesakes in literal.names.values():
                    for binding in namesakes:
                        self.bind(binding, scope)
                literal.names, literal.extends = {}, holder
            elif scope:
                is_create = source[0] == terms.CALL and terms.last_name(source[1]) == "create" and source[2]
                scope.bases += tuple(filter(None, [terms.type_of(source[2][0] if is_create else source)]))

    def _members_of(self, holder: Term | None) -> tuple[Scope | None, bool]:
        """The scope of this file that holds a value's members, and whether the value is the static side."""
        scopes = self.record.scopes
        if not holder:
            return None, False
        if holder[0] in (terms.TYPED, terms.STATIC):
            return self._members_of(holder[1])[0], holder[0] == terms.STATIC
        if holder[0] == terms.FIRST:
            return self._members_of(holder[-1])
        if holder[0] in (terms.THIS, terms.OBJECT):
            return scopes[holder[1]], False
        binding = self._binding_of(holder)
        if binding and binding.inner != NOWHERE and binding.kind != "property":
            inner = scopes[binding.inner]
            return (
                self.companion_of(inner) if inner.kind == "function" else inner if inner.kind == "type" else None
            ), True
        value = binding.value if binding and not binding.type and binding.kind != "parameter" else None
        if value and value[0] == terms.UNION:
            value = value[-1]  # `var app = app || {}`
        is_direct = value and value[0] in (terms.THIS, terms.OBJECT, terms.TYPED, terms.FIRST)
        return self._members_of(value) if is_direct and value and value[-1] is not holder else (None, False)

    def _binding_of(self, reference: Term) -> Binding | None:
        scope: Scope | None = None
        if reference[0] == terms.MEMBER:
            scope = self.exports if reference[5] is tags.OWN_EXPORTS else self._members_of(reference[5])[0]
        elif reference[0] == terms.NAME:
            scope = self.record.scopes[reference[3]]
            while (scope.kind == "type" or reference[1] not in scope.names) and scope.parent != NOWHERE:
                scope = self.record.scopes[scope.parent]
        return scope.names[reference[1]][0] if scope and reference[1] in scope.names else None


def _yield_to_bases(scope: Scope) -> None:
    """As the compiler has it, assigning to an inherited property declares it anew only in a constructor, untyped."""
    constructors = scope.names.get("constructor", ())
    for namesakes in scope.names.values():
        is_new = any(c.start < binding.at < c.end for c in constructors for binding in namesakes)
        if not is_new or any(binding.type for binding in namesakes):
            for binding in namesakes:
                binding.flags |= YIELDS if binding.flags & ASSIGNED else 0


def is_alias(value: Term | None) -> bool:
    """Whether an expression only names something: `a`, `a.b`, `require("a").b`."""
    while value and value[0] == terms.MEMBER:
        value = value[5]
    return bool(value) and (is_required(value) or (value is not None and value[0] == terms.NAME))


def is_required(value: Term | None) -> bool:
    while value and value[0] == terms.MEMBER:
        value = value[5]
    return value is not None and value[0] == terms.FIRST and value[-1][0] == terms.MODULE
