"""Lowers assignments, which in JavaScript also declare: exports, prototypes, and properties of `this`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import tags
from ctxe_index.languages.typescript.scopes.additions import Additions
from ctxe_index.languages.typescript.scopes.members import Members
from ctxe_index.model import terms
from ctxe_index.model.record import ASSIGNED, Binding, Scope
from ctxe_index.model.terms import ANY, NOWHERE, VALUE, Term

if TYPE_CHECKING:
    from tree_sitter import Node


class Assignments(Members):
    def __init__(self, source: bytes, *, is_javascript: bool) -> None:
        super().__init__(source, is_javascript=is_javascript)
        self.exports = Scope("module", 1, NOWHERE, 0, 0)
        self.record.scopes.append(self.exports)
        self.record.module.inner = self.exports.index
        self.additions = Additions(self, self.exports)

    def on_assignment_expression(self, node: Node) -> Term | None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or left.type in ("object_pattern", "array_pattern"):
            value = self.visit(right)
            if left:
                self.destructure(left, value, None, node, self.scope)
            return value
        target = self.visit(left)
        prototype = target if target and target[0] == terms.TYPED else None
        if left.type == "member_expression" and target and target[0] in (terms.TYPED, terms.STATIC):
            # `.prototype` and `.constructor` stand for types, but are assigned to as members.
            target = self.record.uses[self.text(left.children[-1])][-1]
        holder = target[5] if target and target[0] == terms.MEMBER else None
        collection = _subscripted(target)
        value = self.initial_value(right, node, holder or collection)
        if collection and value:
            self.additions.pushed.append((collection, value))
        if target is tags.OWN_EXPORTS:
            if left.type != "identifier":
                self.export_value(tags.WHOLE_EXPORT, value, node)
        elif target and holder is tags.OWN_EXPORTS:
            self.mark(target, "write")
            self._export_property(left.children[-1], value, node)
        else:
            if prototype and value:
                self.additions.mixins.append((prototype, value))
            self.assign(target, value, node.end_byte)
            self.expect(value, target)
            if target and holder:
                declared = self.docs.type_of(self.doc(node), "type")
                start, end = node.byte_range
                flags = 0 if holder[0] == terms.TYPED else ASSIGNED
                binding = Binding(target[1], "field", target[2], 0, start, end, VALUE, flags, declared, value)
                self.additions.properties.append((holder, binding))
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
        if not call or call[0] != terms.CALL or not call[2]:
            return call
        _, callee, (first, *rest), _, _ = call
        name, receiver = terms.last_name(callee), callee[5] if callee[0] == terms.MEMBER else None
        if name == "push" and receiver and first:
            self.additions.pushed.append((receiver, first))
        elif self.is_javascript and first and rest and rest[0]:
            if name == "inherits" and first[0] == terms.NAME:
                self.additions.mixins.append(((terms.TYPED, first), (terms.TYPED, rest[0])))
            elif terms.last_name(receiver) == "Object" and name in ("assign", "setPrototypeOf"):
                self.additions.mixins += [(first, source) for source in rest if source]
            elif terms.last_name(receiver) == "Object" and name == "defineProperty":
                self._define_property(node, first, rest[-1])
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
                self.additions.properties.append((holder, binding))

    def export_value(self, name: str, value: Term | None, whole: Node) -> None:
        """`export default value`, `export = value` or `module.exports = value`."""
        if self._is_alias(value):
            self.declare_hidden(name, "import", whole, value=self.in_any_space(value), scope=self.exports)
            return
        self.adopt(self.declare_hidden(name, "variable", whole, value=value, scope=self.exports))
        if value and value[0] == terms.OBJECT and name == tags.WHOLE_EXPORT:
            for namesakes in self.record.scopes[value[1]].names.values():
                for binding in namesakes:
                    if self._is_alias(binding.value):
                        binding.kind, binding.space = "import", ANY

    def in_any_space(self, alias: Term | None) -> Term | None:
        """An export passes on a type as well as a value."""
        if not alias or alias[0] != terms.NAME:
            return alias
        uses = self.record.uses[alias[1]]
        uses[uses.index(alias)] = widened = (*alias[:4], ANY)
        return widened

    def _export_property(self, name: Node, value: Term | None, whole: Node) -> None:
        if self._is_alias(value):
            self.declare(name, "import", whole, value=value, scope=self.exports)
        else:
            self.adopt(self.declare(name, "variable", whole, flags=ASSIGNED, value=value, scope=self.exports))

    def _is_alias(self, value: Term | None) -> bool:
        """Whether an expression only names what is declared elsewhere. A variable's property is a value of its own."""
        root = value
        while root and root[0] == terms.MEMBER:
            root = root[5]
        if not root or root[0] != terms.NAME:
            return is_required(value)
        declared = self.record.scopes[0].names.get(root[1], ())
        return root is value or any(binding.kind not in ("variable", "constant") for binding in declared)


def _subscripted(target: Term | None) -> Term | None:
    """The `a` of `a[i]`."""
    if not target or target[0] not in (terms.PART, tags.INDEXED):
        return None
    collection: Term = target[1] if target[0] == terms.PART else target[1][1]
    return collection


def is_required(value: Term | None) -> bool:
    while value and value[0] == terms.MEMBER:
        value = value[5]
    return value is not None and value[0] == terms.FIRST and value[-1][0] == terms.MODULE
