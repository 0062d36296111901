"""Lowers Go's declarations and statements."""

from tree_sitter import Node

from ctxe_index.languages.go import grammar
from ctxe_index.languages.go.scopes.lowering import types
from ctxe_index.languages.go.scopes.lowering.builder import GoBuilder
from ctxe_index.languages.go.scopes.vocabulary import LABELS, NAMES
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import Term


def on_package_clause(builder: GoBuilder, node: Node) -> None:
    builder.notes.package = builder.text(node.children[-1])
    builder.notes.constraint = grammar.build_constraint(builder.source, node)


def on_import_spec(builder: GoBuilder, node: Node) -> None:
    name, path = node.child_by_field_name("name"), node.child_by_field_name("path")
    if not path:
        return
    package = terms.Module(grammar.import_of(path))
    if not name:
        start = node.start_byte
        binding = Binding("", "namespace", start, 0, start, node.end_byte, NAMES, Flag.HIDDEN, None, package)
        builder.notes.imports.append((package.statement, binding))
    elif name.type == "dot":
        builder.wildcard(package)
    elif name.type == "package_identifier":
        builder.declare(name, "namespace", node, space=NAMES, value=package)


# Functions


def on_function_declaration(builder: GoBuilder, node: Node) -> None:
    name = node.child_by_field_name("name")
    with builder.open("function", node, name and builder.declare(name, "function", node, space=NAMES)):
        _function(builder, node)


def on_func_literal(builder: GoBuilder, node: Node) -> Term | None:
    with builder.open("function", node) as scope:
        _function(builder, node)
    return terms.Function(scope.index)


def on_method_declaration(builder: GoBuilder, node: Node) -> None:
    name, receiver = node.child_by_field_name("name"), grammar.receiver_of(node)
    if not name or not receiver:
        return
    with builder.open("type", node) as extension:
        written = grammar.bare_type(receiver.child_by_field_name("type"))
        if written and (arguments := written.child_by_field_name("type_arguments")):
            for argument in arguments.named_children:
                builder.type_parameter(argument)
        extended = builder.visit(grammar.type_name(written))
        parameters = [terms.Name(own, node.end_byte, extension.index, NAMES) for own in extension.type_parameters]
        extension.extends = terms.apply(extended, parameters) if parameters else extended
        with builder.open("function", node, builder.declare(name, "method", node)):
            for own_name in grammar.named(receiver, "name"):
                types.local_parameter(builder, own_name, receiver, node, terms.This(extension.index))
            _function(builder, node)


def _function(builder: GoBuilder, node: Node) -> None:
    """The parameters and the body's outermost variables share one scope."""
    types.signature(builder, node)
    if body := node.child_by_field_name("body"):
        builder.visit_children(body)


# Variables


def on_const_declaration(builder: GoBuilder, node: Node) -> None:
    repeated: Term | None = None
    for spec in node.named_children:
        if spec.type == "const_spec" and (bindings := _spec(builder, spec)):
            if spec.child_by_field_name("value"):
                repeated = terms.typed(bindings[0].type) or bindings[0].value
            else:
                bindings[0].value = repeated


def on_var_spec(builder: GoBuilder, node: Node) -> None:
    _spec(builder, node)


def _spec(builder: GoBuilder, node: Node) -> list[Binding]:
    names, written = list(grammar.named(node, "name")), builder.visit_field(node, "type")
    values = _values(builder, node.child_by_field_name("value"), len(names))
    return [
        builder.declare(
            name,
            "constant" if node.type == "const_spec" else "variable",
            grammar.with_keyword(node),
            space=NAMES,
            flags=Flag.ORDERED.when(builder.scope.index),
            type=written,
            value=None if written else value,
        )
        for name, value in zip(names, values, strict=False)
    ]


def on_assignment_statement(builder: GoBuilder, node: Node) -> None:
    left = node.child_by_field_name("left")
    count = left.named_child_count if left else 0
    _targets(builder, node, _values(builder, node.child_by_field_name("right"), count))


on_short_var_declaration = on_receive_statement = on_assignment_statement


def on_inc_statement(builder: GoBuilder, node: Node) -> None:
    builder.mark(builder.visit_last(node), "write")


on_dec_statement = on_inc_statement


def on_range_clause(builder: GoBuilder, node: Node) -> None:
    ranged = builder.visit_field(node, "right")
    _targets(builder, node, [terms.part(ranged, "key"), terms.item(ranged)])


def _values(builder: GoBuilder, node: Node | None, count: int) -> list[Term | None]:
    """One for each of so many targets."""
    given = [child for child in node.named_children if not child.is_extra] if node else []
    given = [node] if node and node.type != "expression_list" else given
    values = [builder.visit(child) for child in given]
    if count > 1 and len(given) == 1 and given[0].type in ("call_expression", "type_conversion_expression"):
        return [terms.item(values[0], position) for position in range(count)]
    return values + [None] * (count - len(values))


def _targets(builder: GoBuilder, statement: Node, values: list[Term | None]) -> None:
    left = statement.child_by_field_name("left")
    declares = left and (operator := left.next_sibling) and operator.type == ":="
    targets = [child for child in left.named_children if not child.is_extra] if left else []
    for target, value in zip(targets, values, strict=False):
        namesakes = builder.scope.names.get(builder.text(target), ())
        if not declares or any(binding.space & NAMES for binding in namesakes):
            builder.mark(builder.visit(target), "write")
        elif builder.text(target) != "_":
            builder.declare(target, "variable", statement, space=NAMES, flags=Flag.ORDERED, value=value)


# Control


def on_block(builder: GoBuilder, node: Node) -> None:
    with builder.open("block", node):
        builder.visit_children(node)


on_if_statement = on_for_statement = on_expression_switch_statement = on_block
on_expression_case = on_default_case = on_communication_case = on_block


def on_type_switch_statement(builder: GoBuilder, node: Node) -> None:
    with builder.open("block", node) as scope:
        builder.visit_field(node, "initializer")
        subject, alias = node.child_by_field_name("value"), node.child_by_field_name("alias")
        value, variable = builder.visit(subject), None
        if alias and subject:
            binding = builder.declare(alias, "variable", space=NAMES, flags=Flag.ORDERED, value=value)
            binding.since = subject.end_byte + 1
            variable = terms.Name(binding.name, binding.since, scope.index, NAMES)
        for case in node.named_children:
            if case.type in ("type_case", "default_case"):
                _type_case(builder, case, variable)


def _type_case(builder: GoBuilder, case: Node, variable: Term | None) -> None:
    with builder.open("block", case), builder.branching(case.end_byte):
        tested = [builder.visit(written) for written in grammar.named(case, "type")]
        if len(tested) == 1:
            builder.assume(variable, terms.typed(tested[0]), case.start_byte)
        for child in case.named_children:
            if child.type == "statement_list":
                builder.visit(child)


def on_labeled_statement(builder: GoBuilder, node: Node) -> None:
    label, *rest = node.named_children
    builder.declare(label, "constant", space=LABELS, scope=builder.enclosing("function"))
    for statement in rest:
        builder.visit(statement)


def on_label_name(builder: GoBuilder, node: Node) -> None:
    builder.name(node, LABELS)
