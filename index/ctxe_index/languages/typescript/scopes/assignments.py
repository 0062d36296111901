"""Lowers assignments, which in JavaScript also declare: exports, prototypes, and properties of `this`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.additions import Additions
from ctxe_index.languages.typescript.scopes.members import Members
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import ANY, NOWHERE, VALUE, Call, Term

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
        prototype = target if isinstance(target, terms.Typed) else None
        if left.type == "member_expression" and isinstance(target, terms.Typed | terms.Static):
            # `.prototype` and `.constructor` stand for types, but are assigned to as members.
            target = self.record.uses[self.text(left.children[-1])][-1]
        holder = target.receiver if isinstance(target, terms.Member) else None
        collection = _subscripted(target)
        value = self.initial_value(right, node, holder or collection)
        if collection and value:
            self.additions.pushed.append((collection, value))
        if target is vocabulary.OWN_EXPORTS:
            if left.type != "identifier":
                self.export_value(vocabulary.WHOLE_EXPORT, value, node)
        elif target and holder is vocabulary.OWN_EXPORTS:
            self.mark(target, "write")
            self._export_property(left.children[-1], value, node)
        else:
            if prototype and value:
                self.additions.mixins.append((prototype, value))
            self.assign(target, value, node.end_byte)
            self.expect(value, target)
            if isinstance(target, terms.Member) and holder:
                declared = self.docs.type_of(self.doc(node), "type")
                start, end = node.byte_range
                flags = Flag.ASSIGNED.when(not isinstance(holder, terms.Typed))
                binding = Binding(target.name, "field", target.at, 0, start, end, VALUE, flags, declared, value)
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
        if not isinstance(call, Call) or not call.arguments:
            return call
        callee, (first, *rest) = call.callee, call.arguments
        name, receiver = terms.last_name(callee), callee.receiver if isinstance(callee, terms.Member) else None
        if name == "push" and receiver and first:
            self.additions.pushed.append((receiver, first))
        elif self.is_javascript and first and rest and rest[0]:
            if name == "inherits" and isinstance(first, terms.Name):
                self.additions.mixins.append((terms.Typed(first), terms.Typed(rest[0])))
            elif terms.last_name(receiver) == "Object" and name in ("assign", "setPrototypeOf"):
                self.additions.mixins += [(first, source) for source in rest if source]
            elif terms.last_name(receiver) == "Object" and name == "defineProperty":
                self._define_property(node, first, rest[-1])
        return call

    def _define_property(self, call: Node, holder: Term, descriptor: Term | None) -> None:
        key = [child for child in call.children[-1].named_children if not child.is_extra][1]
        if isinstance(descriptor, terms.Object):
            self.record.scopes[descriptor.scope].extends = terms.type_of(holder)
        if key.type == "string":
            getter = terms.invoke(terms.attribute(descriptor, "get"))
            value = terms.first(terms.attribute(descriptor, "value"), getter)
            binding = Binding(
                self.unquoted(key), "property", key.start_byte + 1, 0, *call.byte_range, VALUE, value=value
            )
            if holder is vocabulary.OWN_EXPORTS:
                self.bind(binding, self.exports)
            else:
                self.additions.properties.append((holder, binding))

    def export_value(self, name: str, value: Term | None, whole: Node) -> None:
        """`export default value`, `export = value` or `module.exports = value`."""
        if self._is_alias(value):
            self.declare_hidden(name, "import", whole, value=self.in_any_space(value), scope=self.exports)
            return
        self.adopt(self.declare_hidden(name, "variable", whole, value=value, scope=self.exports))
        if isinstance(value, terms.Object) and name == vocabulary.WHOLE_EXPORT:
            for namesakes in self.record.scopes[value.scope].names.values():
                for binding in namesakes:
                    if self._is_alias(binding.value):
                        binding.kind, binding.space = "import", ANY

    def in_any_space(self, alias: Term | None) -> Term | None:
        """An export passes on a type as well as a value."""
        if not isinstance(alias, terms.Name):
            return alias
        uses = self.record.uses[alias.name]
        uses[uses.index(alias)] = widened = terms.in_space(alias, ANY)
        return widened

    def _export_property(self, name: Node, value: Term | None, whole: Node) -> None:
        if self._is_alias(value):
            self.declare(name, "import", whole, value=value, scope=self.exports)
        else:
            self.adopt(self.declare(name, "variable", whole, flags=Flag.ASSIGNED, value=value, scope=self.exports))

    def _is_alias(self, value: Term | None) -> bool:
        """Whether an expression only names what is declared elsewhere. A variable's property is a value of its own."""
        root = terms.path_root(value)
        if not isinstance(root, terms.Name):
            return is_required(value)
        declared = self.record.scopes[0].names.get(root.name, ())
        return root is value or any(binding.kind not in ("variable", "constant") for binding in declared)


def _subscripted(target: Term | None) -> Term | None:
    """The `a` of `a[i]`."""
    match target:
        case terms.Part(collection) | vocabulary.Indexed(terms.TypeOf(collection)):
            return collection
    return None


def is_required(value: Term | None) -> bool:
    root = terms.path_root(value)
    return isinstance(root, terms.First) and isinstance(root.alternatives[-1], terms.Module)
