"""Assignments, which in JavaScript also declare: exports, prototypes, and properties of `this`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering import expressions, members, modules, patterns
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import VALUE, Call, Term

if TYPE_CHECKING:
    from tree_sitter import Node


def on_assignment_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or left.type in ("object_pattern", "array_pattern"):
        value = builder.visit(right)
        if left:
            patterns.destructure(builder, left, value, None, node, builder.scope)
        return value
    target = builder.visit(left)
    prototype = target if isinstance(target, terms.Typed) else None
    if left.type == "member_expression" and isinstance(target, terms.Typed | terms.Static):
        # `.prototype` and `.constructor` stand for types, but are assigned to as members.
        target = builder.record.uses[builder.text(left.children[-1])][-1]
    holder = target.receiver if isinstance(target, terms.Member) else None
    collection = _subscripted(target)
    value = members.initial_value(builder, right, node, holder or collection)
    if collection and value:
        builder.additions.pushed.append((collection, value))
    if target is vocabulary.OWN_EXPORTS:
        if left.type != "identifier":
            modules.export_value(builder, vocabulary.WHOLE_EXPORT, value, node)
    elif target and holder is vocabulary.OWN_EXPORTS:
        builder.mark(target, "write")
        modules.export_property(builder, left.children[-1], value, node)
    else:
        if prototype and value:
            builder.additions.mixins.append((prototype, value))
        builder.assign(target, value, node.end_byte)
        builder.expect(value, target)
        if isinstance(target, terms.Member) and holder:
            declared = builder.docs.type_of(builder.doc(node), "type")
            start, end = node.byte_range
            flags = Flag.ASSIGNED.when(not isinstance(holder, terms.Typed))
            binding = Binding(target.name, "field", target.at, 0, start, end, VALUE, flags, declared, value)
            builder.additions.properties.append((holder, binding))
    return value


def on_augmented_assignment_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    target, value = builder.mark(builder.visit_field(node, "left"), "write"), builder.visit_field(node, "right")
    operator = node.child_by_field_name("operator")
    if not operator or operator.type not in ("??=", "||="):
        return None
    builder.expect(value, target)
    builder.assign(target, either := terms.union([target, value]), node.end_byte)
    return either


def on_call_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    call = expressions.call_expression(builder, node)
    if not isinstance(call, Call) or not call.arguments:
        return call
    callee, (first, *rest) = call.callee, call.arguments
    name, receiver = terms.last_name(callee), callee.receiver if isinstance(callee, terms.Member) else None
    if name == "push" and receiver and first:
        builder.additions.pushed.append((receiver, first))
    elif builder.is_javascript and first and rest and rest[0]:
        if name == "inherits" and isinstance(first, terms.Name):
            builder.additions.mixins.append((terms.Typed(first), terms.Typed(rest[0])))
        elif terms.last_name(receiver) == "Object" and name in ("assign", "setPrototypeOf"):
            builder.additions.mixins += [(first, source) for source in rest if source]
        elif terms.last_name(receiver) == "Object" and name == "defineProperty":
            _define_property(builder, node, first, rest[-1])
    return call


def _define_property(builder: ScriptBuilder, call: Node, holder: Term, descriptor: Term | None) -> None:
    key = [child for child in call.children[-1].named_children if not child.is_extra][1]
    if isinstance(descriptor, terms.Object):
        builder.record.scopes[descriptor.scope].extends = terms.type_of(holder)
    if key.type == "string":
        getter = terms.invoke(terms.attribute(descriptor, "get"))
        value = terms.first(terms.attribute(descriptor, "value"), getter)
        binding = Binding(
            builder.unquoted(key), "property", key.start_byte + 1, 0, *call.byte_range, VALUE, value=value
        )
        if holder is vocabulary.OWN_EXPORTS:
            builder.bind(binding, builder.exports)
        else:
            builder.additions.properties.append((holder, binding))


def _subscripted(target: Term | None) -> Term | None:
    """The `a` of `a[i]`."""
    match target:
        case terms.Part(collection) | vocabulary.Indexed(terms.TypeOf(collection)):
            return collection
    return None
