"""Lowers Rust's expressions and statements."""

import re

from tree_sitter import Node

from ctxe_index.languages.rust.grammar import SLICE
from ctxe_index.languages.rust.scopes.containers import FILLING, collected, filled
from ctxe_index.languages.rust.scopes.lowering import patterns, types
from ctxe_index.languages.rust.scopes.lowering.builder import RustBuilder
from ctxe_index.languages.rust.scopes.vocabulary import FIELD, LIFETIME, METHOD, Built
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.builder import giving

_INFERRED_PART = re.compile(rb"\b_\b")


on_parenthesized_expression = on_reference_expression = on_else_clause = RustBuilder.visit_last
on_unsafe_block = on_async_block = on_const_block = RustBuilder.visit_last


def on_identifier(builder: RustBuilder, node: Node) -> Term | None:
    return types.path(builder, node, VALUE)


on_scoped_identifier = on_identifier


def on_self(builder: RustBuilder, node: Node) -> Term | None:
    return builder.name(node, VALUE)


on_raw_string_literal = on_string_literal = giving(terms.standard("str"))


def on_field_expression(builder: RustBuilder, node: Node, space: int = FIELD) -> Term | None:
    receiver, field = builder.visit_field(node, "value"), node.child_by_field_name("field")
    if field and field.type == "integer_literal":
        position = builder.text(field)
        in_row = terms.part(receiver, "item", int(position)) if position.isdigit() else None
        return terms.first(terms.attribute(receiver, position, FIELD), in_row)
    return field and builder.member(receiver, field, space)


def on_call_expression(builder: RustBuilder, node: Node) -> Term | None:
    callee, arguments = _callee(builder, node.child_by_field_name("function")), node.child_by_field_name("arguments")
    given = builder.visit_children(arguments) if arguments else []
    call = builder.call(node, callee, given)
    if isinstance(callee, terms.Member) and callee.name in FILLING and (variable := _untyped(builder, callee.receiver)):
        variable.value = filled(variable.value, given)
    if (
        isinstance(callee, terms.Apply)
        and isinstance(callee.generic, terms.Member)
        and callee.generic.name == "collect"
    ):
        return collected(callee.arguments[0], call)
    return call


def _untyped(builder: RustBuilder, use: Term | None) -> Binding | None:
    """The local variable that a name means, if its type is left to inference."""
    if isinstance(use, terms.Name):
        for scope in builder.record.scopes_around(builder.scope.index):
            if namesakes := scope.names.get(use.name):
                return namesakes[-1] if Flag.ORDERED in namesakes[-1].flags else None
    return None


def on_generic_function(builder: RustBuilder, node: Node) -> Term | None:
    return types.with_arguments(builder, _callee(builder, node.child_by_field_name("function")), node)


def _callee(builder: RustBuilder, node: Node | None) -> Term | None:
    return (
        on_field_expression(builder, node, METHOD) if node and node.type == "field_expression" else builder.visit(node)
    )


def on_struct_expression(builder: RustBuilder, node: Node) -> Term | None:
    path, body = types.path(builder, node.child_by_field_name("name"), TYPE), node.child_by_field_name("body")
    for entry in body.named_children if body else ():
        if entry.type == "shorthand_field_initializer":
            name = value = entry.children[-1]
        elif field := entry.child_by_field_name("field"):
            name, value = field, entry.children[-1]
        else:
            builder.visit(entry)
            continue
        key = builder.mark(builder.member(terms.typed(path), name, FIELD), "key")
        builder.expect(builder.visit(value), key)
    return path and Built(path)


def on_tuple_expression(builder: RustBuilder, node: Node) -> Term | None:
    return terms.tuple_of(builder.visit_children(node))


def on_array_expression(builder: RustBuilder, node: Node) -> Term | None:
    return terms.standard(SLICE, terms.type_of(next(iter(builder.visit_children(node)), None)))


def on_index_expression(builder: RustBuilder, node: Node) -> Term | None:
    indexed = builder.visit_children(node)[0]
    return indexed if node.named_children[-1].type == "range_expression" else terms.part(indexed, "index")


def on_unary_expression(builder: RustBuilder, node: Node) -> Term | None:
    operand = builder.visit_last(node)
    return terms.part(operand, "target") if builder.source.startswith(b"*", node.start_byte) else operand


def on_try_expression(builder: RustBuilder, node: Node) -> Term | None:
    return terms.unwrap(builder.visit_last(node))


def on_await_expression(builder: RustBuilder, node: Node) -> Term | None:
    return terms.part(builder.visit_last(node), "output")


def on_type_cast_expression(builder: RustBuilder, node: Node) -> Term | None:
    return terms.typed(builder.visit_last(node))


def on_assignment_expression(builder: RustBuilder, node: Node) -> None:
    target, value = builder.mark(builder.visit_field(node, "left"), "write"), builder.visit_field(node, "right")
    # After `let a;` or `let a = None;` it takes an assignment to tell the type.
    variable = _untyped(builder, target) if node.type == "assignment_expression" else None
    if variable and (not variable.value or terms.is_name(variable.value, "None")):
        variable.value = value


on_compound_assignment_expr = on_assignment_expression


def on_closure_expression(builder: RustBuilder, node: Node) -> Term | None:
    parameters = node.child_by_field_name("parameters")
    with builder.open("function", node) as scope:
        for parameter in parameters.children[1:-1] if parameters else ():
            if parameter.type not in (",", "attribute_item") and not parameter.is_extra:
                function_parameter(builder, parameter)
        declared = builder.visit_field(node, "return_type")
        body = terms.type_of(builder.visit_field(node, "body"))
        scope.returns = declared or body
    return terms.Function(scope.index)


def function_parameter(builder: RustBuilder, node: Node) -> None:
    pattern = (node.child_by_field_name("pattern") or node.children[0]) if node.type == "parameter" else node
    written = builder.visit_field(node, "type") if node.type == "parameter" else None
    if isinstance(written, terms.Name):
        # A closure learns its parameters from the bound of `F: Fn(A)`, not from what `F` is inferred to be.
        bounds = [binding.type for binding in builder.scope.names.get(written.name, ()) if binding.type]
        written = next((bound for bound in bounds if _is_callable(bound)), written)
    if pattern.type == "identifier":
        builder.parameter(pattern, node, type=written, space=VALUE)
    elif pattern.type == "self":
        builder.declare(pattern, "parameter", node, space=VALUE, type=written)
    else:
        name = str(len(builder.scope.parameters))
        types.positional(builder, node, name, written)
        patterns.pattern(builder, pattern, terms.Name(name, node.end_byte, builder.scope.index, VALUE), node)


# Control


def on_block(builder: RustBuilder, node: Node) -> Term | None:
    with builder.open("block", node):
        return builder.visit_last(node)


def on_label(builder: RustBuilder, node: Node) -> None:
    if builder.source.startswith(b":", node.end_byte):
        builder.declare(node.children[-1], "constant", space=LIFETIME)
    else:
        types.on_lifetime(builder, node)


def on_expression_statement(builder: RustBuilder, node: Node) -> Term | None:
    value = builder.visit_last(node)
    return None if builder.source.endswith(b";", 0, node.end_byte) else value


def on_let_declaration(builder: RustBuilder, node: Node) -> None:
    written = node.child_by_field_name("type")
    declared, value = terms.typed(builder.visit(written)), builder.visit_field(node, "value")
    builder.expect(value, declared)
    builder.visit_field(node, "alternative")
    is_partial = written and _INFERRED_PART.search(builder.source, written.start_byte, written.end_byte)
    known = terms.first(value, declared) if is_partial else declared or value
    patterns.pattern(builder, node.child_by_field_name("pattern"), known, node)


on_let_condition = on_let_declaration


def on_if_expression(builder: RustBuilder, node: Node) -> Term | None:
    with builder.open("block", node):
        builder.visit_field(node, "condition")
        consequence = builder.visit_field(node, "consequence")
    return terms.first(consequence, builder.visit_field(node, "alternative"))


def on_while_expression(builder: RustBuilder, node: Node) -> None:
    with builder.open("block", node):
        if node.children[0].type == "label":
            builder.visit(node.children[0])
        builder.visit_field(node, "condition")
        iterated, pattern = builder.visit_field(node, "value"), node.child_by_field_name("pattern")
        with builder.open("block", node):
            patterns.pattern(builder, pattern, terms.element(iterated), pattern or node)
            builder.visit_field(node, "body")


on_loop_expression = on_for_expression = on_while_expression


def on_match_expression(builder: RustBuilder, node: Node) -> Term | None:
    subject, body = builder.visit_field(node, "value"), node.child_by_field_name("body")
    results = []
    for arm in body.named_children if body else ():
        if not (test := arm.child_by_field_name("pattern")):
            builder.visit(arm)
            continue
        with builder.open("block", arm):
            patterns.pattern(builder, test.children[0], subject, test.children[0])
            builder.visit_field(test, "condition")
            results.append(builder.visit_field(arm, "value"))
    return terms.first(*results)


def _is_callable(bound: Term) -> bool:
    return isinstance(bound, terms.Function) or (
        isinstance(bound, terms.Union) and any(map(_is_callable, bound.alternatives))
    )
