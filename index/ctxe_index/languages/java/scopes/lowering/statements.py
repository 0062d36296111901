"""Lowers Java's statements, patterns and lambdas."""

from tree_sitter import Node

from ctxe_index.languages.java import grammar
from ctxe_index.languages.java.scopes.lowering import expressions
from ctxe_index.languages.java.scopes.lowering.builder import JavaBuilder
from ctxe_index.languages.jvm.vocabulary import ARRAY, BOOLEAN, NULL, OR_NAME, jdk
from ctxe_index.model import terms
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.syntax.parsing import child, parts


def on_block(builder: JavaBuilder, node: Node) -> None:
    with builder.open("block", node):
        builder.visit_children(node)


on_for_statement = on_catch_clause = on_try_with_resources_statement = on_block


def on_if_statement(builder: JavaBuilder, node: Node) -> None:
    branch: Node | None = node
    while branch and branch.type == "if_statement":
        body, rest = branch.child_by_field_name("consequence"), branch.child_by_field_name("alternative")
        condition = branch.child_by_field_name("condition")
        # What a pattern binds in `if (!(a instanceof B b))` is seen where the body is not run.
        if _denies_pattern(condition):
            builder.visit(condition)
            builder.visit(body)
        else:
            with builder.open("block", branch):
                builder.visit(condition)
                builder.visit(body)
        branch = rest
    builder.visit(branch)


def on_labeled_statement(builder: JavaBuilder, node: Node) -> None:
    builder.visit(parts(node)[-1])


on_break_statement = on_continue_statement = JavaBuilder.skip


def on_return_statement(builder: JavaBuilder, node: Node) -> None:
    value, function = builder.visit_last(node), builder.enclosing("function")
    if function and function.owner:
        builder.expect(value, terms.typed(function.returns))
    elif function and value is not NULL:
        function.returns = terms.first(function.returns, terms.type_of(value))


# Variables


def local(
    builder: JavaBuilder, name: Node | None, whole: Node, type_term: Term | None, value: Term | None = None
) -> None:
    if name and name.type == "identifier" and not name.is_missing:
        builder.expect(value, terms.typed(type_term))
        value = None if type_term else value
        binding = builder.declare(name, "variable", whole, space=VALUE, flags=Flag.ORDERED, type=type_term, value=value)
        binding.since = name.end_byte


def declared_type(builder: JavaBuilder, node: Node) -> Term | None:
    builder.visit(child(node, "modifiers"))
    return expressions.with_dimensions(builder, builder.visit_field(node, "type"), node)


def on_local_variable_declaration(builder: JavaBuilder, node: Node) -> None:
    written = declared_type(builder, node)
    for declarator in node.children_by_field_name("declarator"):
        name, value = declarator.child_by_field_name("name"), builder.visit_field(declarator, "value")
        local(builder, name, node, expressions.with_dimensions(builder, written, declarator), value)


def on_resource(builder: JavaBuilder, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        local(builder, name, node, declared_type(builder, node), builder.visit_field(node, "value"))
    else:
        builder.visit_children(node)


def on_enhanced_for_statement(builder: JavaBuilder, node: Node) -> None:
    written, items = declared_type(builder, node), builder.visit_field(node, "value")
    with builder.open("block", node):
        name = node.child_by_field_name("name")
        local(builder, name, name or node, written, terms.element(items))
        builder.visit_field(node, "body")


def on_catch_formal_parameter(builder: JavaBuilder, node: Node) -> None:
    builder.visit(child(node, "modifiers"))
    caught = [builder.visit(written) for written in parts(child(node, "catch_type"))]
    local(builder, node.child_by_field_name("name"), node, terms.union(caught))


# Patterns


def on_instanceof_expression(builder: JavaBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "left")
    local(builder, node.child_by_field_name("name"), node, builder.visit_field(node, "right"))
    builder.visit_field(node, "pattern")
    return BOOLEAN


def on_type_pattern(builder: JavaBuilder, node: Node, value: Term | None = None) -> None:
    *written, name = parts(node)
    local(builder, name, node, terms.first(*map(builder.visit, written)), value)


def on_record_pattern(builder: JavaBuilder, node: Node) -> None:
    named = parts(node)[0]
    record = terms.typed(expressions.qualified(builder, named) if named.type == "identifier" else builder.visit(named))
    for position, component in enumerate(parts(child(node, "record_pattern_body"))):
        if component.type == "record_pattern_component":
            on_type_pattern(builder, component, terms.element(record, position))
        else:
            builder.visit(component)


def on_switch_expression(builder: JavaBuilder, node: Node) -> Term | None:
    outer, builder.subject = builder.subject, builder.visit_field(node, "condition")
    with builder.open("block", node):
        results = [builder.visit(case) for case in parts(node.child_by_field_name("body"))]
    builder.subject = outer
    return terms.first(*(result for result in results if result is not NULL))


def on_switch_rule(builder: JavaBuilder, node: Node) -> Term | None:
    with builder.open("block", node):
        return builder.visit_last(node)


def on_switch_label(builder: JavaBuilder, node: Node) -> None:
    for label in parts(node):
        if label.type == "identifier" and builder.text(label) != "default":
            builder.member(builder.subject, label, VALUE | OR_NAME)
        else:
            builder.visit(label)


# Functions


def on_formal_parameter(builder: JavaBuilder, node: Node) -> None:
    if name := grammar.parameter_name(node):
        flags = Flag.REST.when(node.type == "spread_parameter")
        builder.parameter(name, node, type=parameter_type(builder, node), flags=flags, space=VALUE)


on_spread_parameter = on_formal_parameter


def parameter_type(builder: JavaBuilder, node: Node) -> Term | None:
    if node.type != "spread_parameter":
        return declared_type(builder, node)
    return jdk(ARRAY, terms.first(*(builder.visit(part) for part in parts(node) if part.type != "variable_declarator")))


def on_lambda_expression(builder: JavaBuilder, node: Node) -> Term | None:
    with builder.open("function", node) as scope:
        written = node.child_by_field_name("parameters")
        for parameter in [written] if written and not written.child_count else parts(written):
            if parameter.type == "identifier":
                builder.parameter(parameter, space=VALUE)
            else:
                builder.visit(parameter)
        body = builder.visit_field(node, "body")
        scope.returns = scope.returns or terms.type_of(body)
    return terms.Function(scope.index)


def _denies_pattern(condition: Node | None) -> bool:
    waiting = parts(condition)
    while waiting:
        node = waiting.pop()
        if node.type == "unary_expression" and b"instanceof" in (node.text or b""):
            return True
        if node.type == "parenthesized_expression" or child(node, "||"):
            waiting += parts(node)
    return False
