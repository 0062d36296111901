"""Functions and signatures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering import patterns
from ctxe_index.languages.typescript.scopes.lowering.builder import Frame, ScriptBuilder
from ctxe_index.languages.typescript.scopes.lowering.jsdoc import Tag
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope, TypeGuard
from ctxe_index.model.terms import ANY, NOWHERE, VALUE, Term
from ctxe_index.syntax.conditions import Test

if TYPE_CHECKING:
    from tree_sitter import Node

_PROPERTY_MODIFIERS = ("accessibility_modifier", "override_modifier", "readonly")


def on_this(builder: ScriptBuilder, node: Node) -> Term | None:
    receiver, function = builder.frame.receiver, builder.frame.plain_function
    if receiver or not function:
        return receiver
    constructed = terms.This(builder.companion_of(function).index) if builder.is_javascript else None
    return terms.first(vocabulary.ExpectedThis(function.index), constructed)


def on_function_declaration(builder: ScriptBuilder, node: Node) -> Term | None:
    name = node.child_by_field_name("name")
    # In JavaScript a function is also the type of what it constructs.
    space = ANY if builder.is_javascript else VALUE
    plain_function(builder, node, builder.declare(name, "function", node, space=space) if name else None, None)
    return None


on_generator_function_declaration = on_function_signature = on_function_declaration


def on_function_expression(
    builder: ScriptBuilder, node: Node, receiver: Term | None = None, doc: Sequence[Tag] = ()
) -> Term | None:
    """`doc` is the comment of the declaration that it is the value of."""
    if node.type == "arrow_function":
        return terms.Function(signature(builder, node, None, doc).index)
    scope = plain_function(builder, node, None, receiver, doc)
    if (name := node.child_by_field_name("name")) and builder.text(name) not in scope.names:
        builder.declare(name, "function", node, space=VALUE, scope=scope).inner = scope.index
    return terms.Function(scope.index)


on_generator_function = on_arrow_function = on_function_expression


def on_function_type(builder: ScriptBuilder, node: Node) -> Term | None:
    return terms.Function(signature(builder, node, None).index)


def on_constructor_type(builder: ScriptBuilder, node: Node) -> Term | None:
    scope = signature(builder, node, None)
    builder.notes.constructs.add(scope.index)
    return terms.Function(scope.index)


def plain_function(
    builder: ScriptBuilder, node: Node, owner: Binding | None, receiver: Term | None, doc: Sequence[Tag] = ()
) -> Scope:
    """A function that has a `this` of its own."""
    tags, scope = builder.doc(node) or list(doc), builder.add_scope("function", node, owner)
    return _read(builder, node, scope, Frame(terms.typed(builder.docs.type_of(tags, "this")) or receiver, scope), tags)


def signature(builder: ScriptBuilder, node: Node, owner: Binding | None, doc: Sequence[Tag] = ()) -> Scope:
    """An arrow function or a function type, which keeps the `this` around it."""
    frame = Frame(builder.frame.receiver, builder.frame.plain_function)
    return _read(builder, node, builder.add_scope("function", node, owner), frame, builder.doc(node) or list(doc))


def _read(builder: ScriptBuilder, node: Node, scope: Scope, frame: Frame, doc: list[Tag]) -> Scope:
    field = node.child_by_field_name
    with builder.inside(scope), builder.framed(frame):
        builder.visit(field("type_parameters"))
        builder.docs.templates(doc)
        listing = field("parameters")
        for child in listing.named_children if listing else node.children_by_field_name("parameter"):
            if not child.is_extra:
                parameter(builder, child, doc)
        annotation, body = field("return_type") or field("type"), field("body")
        declared = _result_type(builder, annotation) if annotation else builder.docs.type_of(doc, "returns")
        scope.expected = terms.typed(builder.docs.type_of(doc, "type"))
        is_async = body is not None and any(child.type == "async" for child in node.children[:4])
        expected = terms.typed(declared) or terms.Returned(scope.index)
        frame.expected_result = terms.unwrap(expected) if is_async else expected
        if body and body.type == "statement_block":
            builder.visit_children(body)
        elif body:
            test = builder.test(body)
            _return(builder, test.term)
            if not annotation and node.parent and node.parent.type == "arguments":
                _infer_predicate(builder, test)
        if body:
            builder.record.repeated.append(node.byte_range)
        scope.returns = declared if annotation else terms.first(declared, _inferred(frame, is_async=is_async))
    return scope


def _infer_predicate(builder: ScriptBuilder, test: Test) -> None:
    """A callback that only tests its parameter is a type guard, as in `filter(shape => shape.kind === "box")`."""
    for subject, value in test.if_true:
        is_inexact = isinstance(value, vocabulary.Having) and value.compared == "truthy"
        if value and not is_inexact and any(terms.is_name(subject, one.name) for one in builder.scope.parameters[:1]):
            builder.scope.guard = TypeGuard(0, terms.type_of(value))


def _inferred(frame: Frame, *, is_async: bool) -> Term | None:
    if frame.yielded:
        return terms.standard("Generator", terms.type_of(terms.union(frame.yielded)))
    result = terms.union(frame.returned)
    return terms.standard("Promise", terms.type_of(terms.unwrap(result))) if is_async else terms.type_of(result)


def _result_type(builder: ScriptBuilder, annotation: Node) -> Term | None:
    node = annotation
    while node.type in ("type_predicate_annotation", "asserts_annotation", "asserts") and node.named_child_count:
        node = node.named_children[-1]
    if node.type != "type_predicate":
        return builder.visit(node)
    name = terms.last_name(builder.visit_field(node, "name"))
    position = next((at for at, other in enumerate(builder.scope.parameters) if other.name == name), NOWHERE)
    builder.scope.guard = TypeGuard(position, builder.visit_field(node, "type"))
    return vocabulary.BOOLEAN


def on_return_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    _return(builder, builder.visit_last(node))
    return None


def _return(builder: ScriptBuilder, value: Term | None) -> None:
    builder.frame.returned.append(value)
    builder.expect(value, builder.frame.expected_result)


def on_yield_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    value = builder.visit_last(node)
    builder.frame.yielded.append(terms.element(value) if node.child_count > 2 else value)
    return None


def parameter(builder: ScriptBuilder, node: Node, doc: list[Tag]) -> None:
    field, scope = node.child_by_field_name, builder.scope
    pattern, declared, default, is_property = node, None, None, False
    if node.type in ("required_parameter", "optional_parameter"):
        pattern, declared, default = field("pattern") or node, builder.visit(field("type")), field("value")
        for child in node.children:
            is_property |= child.type in _PROPERTY_MODIFIERS
            if child.type == "decorator":
                builder.visit(child)
    elif node.type == "assignment_pattern":
        pattern, default = field("left") or node, field("right")
    if pattern.type == "this":
        builder.frame.receiver = builder.notes.receivers[scope.index] = terms.typed(declared)
        return
    flags = Flag.OPTIONAL.when(default or node.type == "optional_parameter" or builder.is_javascript)
    if pattern.type == "rest_pattern" and pattern.named_child_count:
        pattern, flags = pattern.named_children[-1], Flag.REST
    is_name = pattern.type == "identifier"
    if builder.comments and not declared:
        inline = builder.doc(node) if node.start_byte != scope.start else []
        listed = [tag.name for tag in doc if tag.word == "param" and "." not in tag.name]
        name = builder.text(pattern) if is_name else "".join(listed[len(scope.parameters) :][:1])
        declared = builder.docs.type_of(doc, "param", name) or builder.docs.type_of(inline, "type")
    value = builder.visit(default)
    if is_name:
        binding = builder.declare(pattern, "parameter", node, space=VALUE, flags=flags, type=declared, value=value)
    else:
        binding = builder.declare_hidden(f"#{len(scope.parameters)}", "parameter", node, value=value)
        binding.type, binding.flags = declared, binding.flags | flags
        patterns.destructure(
            builder, pattern, terms.Name(binding.name, node.end_byte, scope.index, VALUE), "parameter", node, scope
        )
    scope.parameters += (binding,)
    if is_property and is_name:
        holder = builder.record.scopes[scope.parent]
        builder.declare(pattern, "field", node, space=VALUE, type=declared, value=value, scope=holder)
