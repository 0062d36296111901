"""Lowers Swift's statements, patterns and closures: all that declares local names."""

from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from ctxe_index.languages.swift.grammar import code_in, parts, split
from ctxe_index.languages.swift.scopes.lowering import types
from ctxe_index.languages.swift.scopes.lowering.builder import SwiftBuilder
from ctxe_index.languages.swift.scopes.vocabulary import Payload, Spread
from ctxe_index.model import terms
from ctxe_index.model.record import Flag, Scope
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.syntax.parsing import child, children


def on_statements(builder: SwiftBuilder, node: Node) -> Term | None:
    """A lone expression is the value of its body."""
    with builder.open("block", node):
        values = builder.visit_children(node)
    return values[0] if len(values) == 1 else None


def on_assignment(builder: SwiftBuilder, node: Node) -> None:
    target = builder.mark(builder.visit_field(node, "target"), "write")
    builder.expect(builder.visit_field(node, "result"), target)


on_directly_assignable_expression = SwiftBuilder.visit_last


def on_control_transfer_statement(builder: SwiftBuilder, node: Node) -> None:
    if node.children[0].type == "return":
        give(builder, builder.visit_last(node))
    elif node.children[0].type not in ("break", "continue"):
        builder.visit_children(node)


def give(builder: SwiftBuilder, result: Term | None) -> None:
    """A result of the current function."""
    if (function := builder.enclosing("function")) and result:
        builder.expect(result, terms.typed(function.returns) if function.owner else terms.Returned(function.index))
        if not function.owner:
            function.returns = function.returns or terms.type_of(result)


# Conditions


def on_if_statement(builder: SwiftBuilder, node: Node) -> Term | None:
    head, *otherwise = split(code_in(node)[1:], "else")
    with builder.open("block", node):
        value = _conditions(builder, head)
    return terms.first(value, *(builder.visit(part) for rest in otherwise for part in rest if part.is_named))


on_while_statement = on_if_statement


def on_guard_statement(builder: SwiftBuilder, node: Node) -> None:
    head, *otherwise = split(code_in(node)[1:], "else")
    with builder.open("block", node) as conditions:
        _conditions(builder, head)
    for part in otherwise[0] if otherwise else ():
        builder.visit(part)
    for bindings in conditions.names.values():
        # Its value is looked up from where it was written, so the copy may stand in the outer scope.
        builder.bind(replace(bindings[-1], since=node.end_byte))


def _conditions(builder: SwiftBuilder, tokens: Sequence[Node]) -> Term | None:
    """The clauses before a body, and the body. The grammar gives the clauses no nodes of their own."""
    head, *body = split(tokens, "{")
    for clause in filter(None, split(head, ",")):
        if clause[0].type not in ("case", "value_binding_pattern"):
            for part in clause:
                builder.visit(part)
            continue
        pattern, *given = split(clause, "=")
        value = builder.visit(given[0][-1]) if given and given[0] else None if given else _shadowed(builder, pattern)
        match(builder, pattern, value if clause[0].type == "case" else terms.unwrap(value), clause[-1].end_byte)
    return terms.first(*(builder.visit(part) for rest in body for part in rest if part.is_named))


def _shadowed(builder: SwiftBuilder, pattern: Sequence[Node]) -> Term | None:
    """`if let a` takes the value of the outer `a`."""
    name = next((token for token in pattern if token.type == "simple_identifier"), None)
    return builder.visit(name) if name and name.text != b"self" else None


on_statement_label = on_directive = on_availability_condition = SwiftBuilder.skip


def on_for_statement(builder: SwiftBuilder, node: Node) -> None:
    collection = node.child_by_field_name("collection")
    item, pattern = terms.element(builder.visit(collection)), node.child_by_field_name("item")
    with builder.open("block", node):
        if pattern and collection:
            tokens = [pattern, *children(node, "type_annotation")]
            match(builder, tokens, item, collection.end_byte, binds=not child(pattern, "case"))
        for part in children(node, "where_clause", "statements"):
            builder.visit(part)


def on_switch_statement(builder: SwiftBuilder, node: Node) -> Term | None:
    subject, results = builder.visit_field(node, "expr"), []
    for entry in children(node, "switch_entry", "ERROR"):
        with builder.open("block", entry):
            for part in parts(entry):
                if part.type == "switch_pattern":
                    match(builder, code_in(part), subject, part.end_byte)
                elif (value := builder.visit(part)) and part.type == "statements":
                    results.append(value)
    return terms.first(*results)


def on_catch_block(builder: SwiftBuilder, node: Node) -> None:
    with builder.open("block", node):
        if pattern := node.child_by_field_name("error"):
            match(builder, [pattern], None, pattern.end_byte)
        else:
            builder.declare_hidden("error", "import", node).type = terms.standard("Error")
        for part in children(node, "where_clause", "statements"):
            builder.visit(part)


# Patterns


def match(
    builder: SwiftBuilder, tokens: Sequence[Node], subject: Term | None, since: int, *, binds: bool = False
) -> None:
    """`binds` says whether a plain name is declared, as it is after `let`."""
    while tokens and tokens[0].type in ("case", "value_binding_pattern"):
        tokens, binds = tokens[1:], binds or tokens[0].type != "case"
    match [token.type for token in tokens]:
        case ["pattern"]:
            match(builder, code_in(tokens[0]), subject, since, binds=binds)
        case [*_, "type_annotation"] | [*_, "as", _]:
            written = terms.typed(builder.visit(tokens[-1]))
            builder.expect(subject, written)
            match(builder, split(tokens[:-1], "as")[0], written, since, binds=binds)
        case [*_, "?"]:
            match(builder, tokens[:-1], terms.unwrap(subject), since, binds=binds)
        case ["simple_identifier"] if binds:
            if tokens[0].text not in (b"self", b"_"):
                builder.declare(tokens[0], "variable", space=VALUE, flags=Flag.ORDERED, value=subject).since = since
        case ["(", *_]:
            items = split(tokens[1:-1], ",")
            for position, item in enumerate(items):
                part = terms.item(subject, position) if len(items) > 1 else subject
                match(builder, split(item, ":")[-1], part, since, binds=binds)
        case [".", "simple_identifier", *_] | ["user_type", ".", "simple_identifier", *_]:
            _match_case(builder, tokens, subject, since, binds=binds)
        case ["simple_identifier", "(", *_]:
            builder.visit(tokens[0])
            match(builder, tokens[1:], None, since, binds=binds)
        case _:
            for token in tokens:
                builder.expect(builder.visit(token), subject)


def _match_case(
    builder: SwiftBuilder, tokens: Sequence[Node], subject: Term | None, since: int, *, binds: bool
) -> None:
    start = 1 if tokens[0].type == "." else 2
    case = builder.member(terms.static(subject if start == 1 else builder.visit(tokens[0])), tokens[start], VALUE)
    for position, item in enumerate(split(tokens[start + 2 : -1], ",")):
        match(builder, split(item, ":")[-1], Payload(case, position), since, binds=binds)


# Closures


def on_lambda_literal(builder: SwiftBuilder, node: Node) -> Term | None:
    captures = node.child_by_field_name("captures")
    captured = [_capture(builder, item) for item in children(captures, "capture_list_item")]
    with builder.open("function", node) as scope:
        for name, value in filter(None, captured):
            builder.declare(name, "variable", space=VALUE, value=value)
        if signature := node.child_by_field_name("type"):
            _closure_signature(builder, signature, scope)
        for part in children(node, "statements", "ERROR"):
            give(builder, builder.visit(part))
    for position, parameter in enumerate(scope.parameters if len(scope.parameters) > 1 else ()):
        parameter.type = parameter.type or Spread(scope.index, position)
    return terms.Function(scope.index)


def _capture(builder: SwiftBuilder, item: Node) -> tuple[Node, Term | None] | None:
    name, value = item.child_by_field_name("name"), item.child_by_field_name("value")
    if name and value:
        return name, builder.visit(value)
    builder.visit(name if name and name.text != b"self" else None)
    return None


def _closure_signature(builder: SwiftBuilder, signature: Node, scope: Scope) -> None:
    listed = child(signature, "lambda_function_type_parameters")
    for parameter in children(listed, "lambda_parameter"):
        if names := children(parameter, "simple_identifier"):
            builder.parameter(names[-1], parameter, type=types.type_in(builder, parameter), space=VALUE)
    scope.returns = types.type_in(builder, signature)
