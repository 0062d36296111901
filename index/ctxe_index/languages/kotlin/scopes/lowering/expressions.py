"""Lowers Kotlin's types and expressions."""

import re
from sys import intern

from tree_sitter import Node

from ctxe_index.languages.jvm.vocabulary import (
    BOOLEAN,
    METHOD,
    NULL,
    SMALL_NUMBER,
    STRING,
    TRAILING,
    Arithmetic,
    Receiver,
    jdk,
)
from ctxe_index.languages.kotlin import nodes
from ctxe_index.languages.kotlin.grammar import parse_type_arguments
from ctxe_index.languages.kotlin.scopes.lowering.builder import KotlinBuilder
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term
from ctxe_index.syntax.builder import giving
from ctxe_index.syntax.parsing import child, children, parts

_LITERALS = {"true": BOOLEAN, "false": BOOLEAN, "null": NULL, "break": None, "continue": None}
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_TEMPLATE = re.compile(rb"\\.|\$([A-Za-z_]\w*)")


# Types


def on_user_type(builder: KotlinBuilder, node: Node) -> Term | None:
    found: Term | None = None
    named: Term | None = None
    for part in parts(node):
        if part.type == "identifier":
            found = named = builder.member(named, part, TYPE) if named else builder.name(part, TYPE)
        elif part.type == "type_arguments":
            found = terms.apply(found, builder.visit_children(part))
    return found


on_nullable_type = on_parenthesized_type = on_type_projection = KotlinBuilder.visit_last
on_parenthesized_expression = on_annotated_expression = KotlinBuilder.visit_last


def on_non_nullable_type(builder: KotlinBuilder, node: Node) -> Term | None:
    return builder.visit_children(node)[0]


def on_function_type(builder: KotlinBuilder, node: Node) -> Term | None:
    with builder.open("function", node) as scope:
        bind_receiver(builder, node)
        for part in parts(child(node, "function_type_parameters")):
            written = builder.visit(nodes.after(part, ":") if part.type == "parameter" else part)
            scope.parameters += (Binding("", "parameter", NOWHERE, scope.index, 0, 0, VALUE, Flag.HIDDEN, written),)
        scope.returns = builder.visit(nodes.after(node, "->"))
    return terms.Function(scope.index)


def bind_receiver(builder: KotlinBuilder, node: Node) -> None:
    if written := nodes.receiver_of(node):
        builder.declare_hidden("this", "variable", written).type = builder.visit(written)


# Literals


def on_number_literal(builder: KotlinBuilder, node: Node) -> Term | None:
    written = builder.text(node).lower()
    return None if "u" in written else terms.External("long") if written.endswith("l") else SMALL_NUMBER


def on_float_literal(builder: KotlinBuilder, node: Node) -> Term | None:
    return terms.External("float" if builder.text(node)[-1] in "fF" else "double")


on_character_literal = giving(terms.External("char"))


def on_string_literal(builder: KotlinBuilder, node: Node) -> Term | None:
    """The grammar finds `${a}`, but not always `$a`. In `$$"..."` a template starts with as many dollars."""
    source, start = builder.source, node.start_byte
    prefix = source[max(start - 8, 0) : start]
    dollars = prefix[len(prefix.rstrip(b"$")) :]
    for braced in [*children(node, "interpolation"), None]:
        for found in _TEMPLATE.finditer(source, start, braced.start_byte if braced else node.end_byte):
            if found[1] and found[1] != b"this" and source.endswith(dollars, 0, found.start(1)):
                builder.use(terms.Name(intern(found[1].decode()), found.start(1), builder.scope.index, VALUE | TYPE))
        if braced:
            if source.endswith(dollars, 0, braced.start_byte + 1):
                builder.visit_children(braced)
            start = braced.end_byte
    return STRING


on_multiline_string_literal = on_string_literal

# Names


def on_identifier(builder: KotlinBuilder, node: Node) -> Term | None:
    if builder.text(node) in _LITERALS or node.is_missing:
        return _LITERALS.get(builder.text(node))
    return builder.name(node, VALUE | TYPE)


def on_this_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    if label := child(node, "identifier"):
        return Receiver(builder.scope.index, builder.text(label))
    return terms.Name("this", node.start_byte, builder.scope.index, VALUE)


def on_super_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    named, label = builder.visit(child(node, "user_type")), child(node, "identifier")
    return terms.typed(named) or terms.super_of(
        Receiver(builder.scope.index, builder.text(label)) if label else builder.this()
    )


def on_navigation_expression(builder: KotlinBuilder, node: Node, space: int = VALUE | TYPE) -> Term | None:
    *before, last = parts(node)
    receiver = builder.visit(before[0]) if before else None
    if not child(node, "::"):
        return builder.member(receiver, last, space)
    if builder.text(last) == "class":
        return terms.External("KClass")
    return builder.member(receiver, last, METHOD | VALUE | TYPE)


def on_callable_reference(builder: KotlinBuilder, node: Node) -> Term | None:
    receiver, name = terms.typed(builder.visit(child(node, *nodes.TYPES))), child(node, "identifier")
    if name is None:
        return terms.External("KClass")
    return builder.member(receiver, name, METHOD | VALUE) if receiver else builder.name(name, METHOD | VALUE | TYPE)


# Calls


def arguments(builder: KotlinBuilder, listed: Node | None) -> tuple[list[Term | None], list[Node | None]]:
    """Their terms, and their labels."""
    written = children(listed, "value_argument")
    values = [builder.visit(parts(argument)[-1]) for argument in written]
    return values, [parts(argument)[0] if child(argument, "=") else None for argument in written]


def label_names(builder: KotlinBuilder, callee: Term | None, written: list[Node | None]) -> list[str]:
    return [builder.label(callee, name).name if name else "" for name in written]


def on_call_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    head, trailing = node, child(node, "annotated_lambda")
    first = parts(node)[0]
    # In `f(a) { b }` the grammar sees a call of the call.
    if trailing and first.type == "call_expression" and not child(first, "annotated_lambda"):
        head, first = first, parts(first)[0]
    named = callee = _callee(builder, first)
    if explicit := _type_arguments(builder, head, first):
        callee = terms.apply(named, builder.visit_children(explicit))
    values, written = arguments(builder, child(head, "value_arguments"))
    labels = label_names(builder, named, written)
    if trailing:
        values.append(function := builder.visit(child(trailing, "lambda_literal")))
        labels.append(TRAILING)
        label = child(trailing, "label")
        if isinstance(function, terms.Function):
            builder.record.scopes[function.scope].key = (
                builder.text(label).rstrip("@") if label else terms.last_name(named)
            )
    if terms.last_name(named)[:1].isupper():
        builder.constructor_use(named)
    return builder.call(node, callee, values, labels if any(labels) else ())


def _callee(builder: KotlinBuilder, node: Node) -> Term | None:
    # The grammar binds a prefix more tightly than a call.
    while node.type == "unary_expression" and not node.children[0].is_named:
        node = parts(node)[-1]
    if node.type == "identifier":
        return builder.name(node, METHOD)
    return (
        on_navigation_expression(builder, node, METHOD) if node.type == "navigation_expression" else builder.visit(node)
    )


def _type_arguments(builder: KotlinBuilder, call: Node, callee: Node) -> Node | None:
    if end := builder.parsed.type_arguments.get(callee.end_byte):
        return parse_type_arguments(builder.parsed.plain, callee.end_byte, end)
    return child(call, "type_arguments")


def on_infix_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    if len(written := parts(node)) != 3:
        builder.visit_children(node)
        return None
    left, name, right = written
    return builder.call(node, builder.member(builder.visit(left), name, METHOD), [builder.visit(right)])


def implied(
    builder: KotlinBuilder, receiver: Term | None, name: str, node: Node, *arguments: Term | None
) -> Term | None:
    """The call that an operator stands for."""
    callee = receiver and terms.Member(name, NOWHERE, builder.scope.index, METHOD, receiver)
    return builder.call(node, callee, arguments)


# Operators


def on_index_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    collection, *keys = builder.visit_children(node)
    return implied(builder, collection, "get", node, *keys)


def on_spread_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    return terms.element(builder.visit_last(node))


def on_range_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    first = builder.visit_children(node)[0]
    return jdk("Iterable", terms.type_of(first))


def on_in_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    builder.visit_children(node)
    return BOOLEAN


def on_as_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    subject, tested = builder.visit_field(node, "left"), builder.visit_field(node, "right")
    if child(node, "as"):
        builder.assume(subject, terms.Narrow(subject, tested), node.end_byte)
    return terms.typed(tested)


def on_unary_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    operand = builder.visit_field(node, "argument")
    if child(node, "!") and node.parent and node.parent.type != "navigation_expression":
        return BOOLEAN
    return builder.mark(operand, "write") if child(node, "++", "--") else operand


def on_binary_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    operator, waiting = node.children[1].type, []
    if operator in ("&&", "||"):
        builder.test(node)
        return BOOLEAN
    left: Node | None = node
    while left and left.type == "binary_expression" and left.children[1].type == operator:
        waiting.append(left.child_by_field_name("right"))
        left = left.child_by_field_name("left")
    operands = [builder.visit(operand) for operand in (left, *reversed(waiting))]
    if operator == "?:":
        return terms.first(*operands)
    if operator not in _OPERATORS or operands[0] is STRING:
        return STRING if operator == "+" else BOOLEAN
    overloaded = implied(builder, operands[0], _OPERATORS[operator], node, operands[1])
    return terms.first(Arithmetic(False, tuple(operands)), overloaded, operands[0] if operator == "+" else None)
