"""Lowers variables and the flow of control."""

from tree_sitter import Node

from ctxe_index.languages.php import grammar
from ctxe_index.languages.php.scopes.lowering import naming
from ctxe_index.languages.php.scopes.lowering.builder import PhpBuilder
from ctxe_index.languages.php.scopes.vocabulary import PROPERTY, VARIABLE
from ctxe_index.model import terms
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import NOWHERE, UNKNOWN, Term
from ctxe_index.syntax.conditions import Finding, Test, on_every
from ctxe_index.syntax.parsing import parts

_SUPERGLOBALS = {"GLOBALS", "_SERVER", "_GET", "_POST", "_FILES", "_COOKIE", "_SESSION", "_REQUEST", "_ENV"}
_EXITS = {"return_statement", "break_statement", "continue_statement", "exit_statement", "throw_expression"}


# Variables


def on_variable_name(builder: PhpBuilder, node: Node) -> Term | None:
    name = grammar.bare_name(node)
    if not name or builder.text(name) in _SUPERGLOBALS:
        return None
    if builder.text(name) == "this":
        return builder.this()
    if builder.text(name) not in builder.frame.variables:
        # It is set by a reference, or by the file that includes this one.
        _declare_variable(builder, name, node, None)
    return builder.name(name, VARIABLE)


def _declare_variable(builder: PhpBuilder, name: Node, whole: Node, value: Term | None) -> None:
    builder.frame.variables.add(builder.text(name))
    builder.declare(name, "variable", whole, space=VARIABLE, flags=Flag.PRIVATE, value=value or UNKNOWN)


def _write(builder: PhpBuilder, target: Node | None, whole: Node, value: Term | None) -> None:
    if not target:
        return
    if target.type == "list_literal":
        _unpack(builder, target, whole, value)
    elif name := grammar.bare_name(target):
        if target.start_byte < builder.hints_end:
            value = terms.typed(builder.hints.get(builder.text(name)) or builder.hints.pop("", None)) or value
        if builder.text(name) in builder.frame.variables:
            builder.assign(builder.name(name, VARIABLE), value, whole.end_byte)
        else:
            _declare_variable(builder, name, whole, value)
    else:
        subject = builder.visit(target)
        builder.assign(subject, value, whole.end_byte)
        if isinstance(subject, terms.Member) and subject.space == PROPERTY and isinstance(subject.receiver, terms.This):
            builder.properties_set.append((parts(target)[-1], whole, value))


def _unpack(builder: PhpBuilder, pattern: Node, whole: Node, value: Term | None) -> None:
    position, is_keyed = 0, False
    for part in pattern.children:
        position += part.type == ","
        if part.next_sibling and part.next_sibling.type == "=>":
            is_keyed = True
            builder.visit(part)
        elif part.is_named and not part.is_extra:
            _write(builder, part, whole, terms.item(value, None if is_keyed else position))


def on_assignment_expression(builder: PhpBuilder, node: Node) -> Term | None:
    value = builder.visit_field(node, "right")
    _write(builder, node.child_by_field_name("left"), node, value)
    return value


on_reference_assignment_expression = on_assignment_expression


def on_augmented_assignment_expression(builder: PhpBuilder, node: Node) -> Term | None:
    if _operator(builder, node) == "??=":
        with builder.branching(node.end_byte, node.end_byte):
            return on_assignment_expression(builder, node)
    builder.mark(builder.visit_field(node, "left"), "write")
    builder.visit_field(node, "right")
    return None


def on_static_variable_declaration(builder: PhpBuilder, node: Node) -> None:
    _write(builder, node.child_by_field_name("name"), node, builder.visit_field(node, "value"))


def on_global_declaration(builder: PhpBuilder, node: Node) -> None:
    for variable in parts(node):
        name = grammar.bare_name(variable)
        if name and any(found.space == VARIABLE for found in builder.namespace_scope.names.get(builder.text(name), ())):
            builder.frame.variables.add(builder.text(name))
        builder.visit(variable)


def on_dynamic_variable_name(builder: PhpBuilder, node: Node) -> None:
    for part in parts(node):
        if part.type != "name":
            builder.visit(part)
        elif builder.text(part) in builder.frame.variables:
            builder.name(part, VARIABLE)


def on_comment(builder: PhpBuilder, node: Node) -> None:
    if builder.scope.kind == "type" or builder.source.find(b"var ", node.start_byte, node.end_byte) < 0:
        return
    hints = naming.doc_in(builder, node).types("var")
    builder.hints = builder.hints | hints if node.start_byte < builder.hints_end else hints
    builder.hints_end = (node.next_named_sibling or node).end_byte
    for name, written in hints.items():
        builder.assume(terms.Name(name, NOWHERE, builder.scope.index, VARIABLE), terms.typed(written), node.end_byte)


# Conditions


def _operator(builder: PhpBuilder, node: Node) -> str:
    operator = node.child_by_field_name("operator") or node.child(0)
    return operator.type if operator else ""


def test(builder: PhpBuilder, node: Node | None) -> Test:
    while node and node.type == "parenthesized_expression" and len(inner := parts(node)) == 1:
        node = inner[0]
    if node and node.type == "unary_op_expression" and _operator(builder, node) == "!":
        return builder.test(node.child_by_field_name("argument")).negated()
    if not node or node.type != "binary_expression":
        return Test(builder.visit(node))
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    match _operator(builder, node):
        case "&&" | "and":
            return builder.both(left, right)._replace(term=None)
        case "||" | "or":
            return builder.either(left, right)._replace(term=None)
        case "instanceof":
            return Test.of_type(builder.visit(left), naming.instance_of(builder, right))
        case "??":
            return Test(terms.union([builder.visit(left), builder.visit(right)]))
    # A long concatenation nests on its left.
    operands = [right]
    while left and left.type == "binary_expression" and _operator(builder, left) == ".":
        operands.append(left.child_by_field_name("right"))
        left = left.child_by_field_name("left")
    for operand in [left, *reversed(operands)]:
        builder.visit(operand)
    return Test()


def on_binary_expression(builder: PhpBuilder, node: Node) -> Term | None:
    return builder.test(node).term


def on_expression_statement(builder: PhpBuilder, node: Node) -> None:
    for part in parts(node):
        is_assertion = part.type == "function_call_expression" and grammar.called_name(part) == "assert"
        for argument in grammar.arguments_of(part) if is_assertion else ():
            builder.assume_all(builder.test(argument).if_true, node.end_byte)
        if not is_assertion:
            builder.visit(part)


def exits(builder: PhpBuilder, body: Node) -> bool:
    while body.type in ("compound_statement", "colon_block", "expression_statement") and parts(body):
        body = parts(body)[-1]
    return body.type in _EXITS


def on_if_statement(builder: PhpBuilder, node: Node) -> None:
    arms = [node, *node.children_by_field_name("alternative")]
    builder.arms(node, [(arm.child_by_field_name("condition"), arm.child_by_field_name("body")) for arm in arms])


on_while_statement = on_if_statement


def on_conditional_expression(builder: PhpBuilder, node: Node) -> Term | None:
    condition, body, other = map(node.child_by_field_name, ("condition", "body", "alternative"))
    if not body:
        return terms.union([builder.visit(condition), builder.visit(other)])
    return builder.arms(node, [(condition, body), (None, other)])


def on_match_expression(builder: PhpBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "condition")
    results = []
    unmatched: tuple[Finding, ...] = ()
    for arm in parts(node.child_by_field_name("body")):
        conditions = parts(arm.child_by_field_name("conditional_expressions"))
        tests = [builder.test_given(unmatched, condition) for condition in conditions]
        with builder.branching(arm.end_byte, node.end_byte):
            shown = on_every([test.if_true for test in tests]) if tests else unmatched
            builder.assume_all(shown, conditions[-1].end_byte if conditions else arm.start_byte)
            results.append(builder.visit_field(arm, "return_expression"))
        unmatched += tuple(finding for test in tests for finding in test.if_false)
    return terms.union(results)


def on_case_statement(builder: PhpBuilder, node: Node) -> None:
    condition = node.child_by_field_name("value")
    with builder.branching(node.end_byte, (node.parent or node).end_byte):
        builder.assume_all(builder.test(condition).if_true, (condition or node).end_byte)
        for part in node.named_children:
            if part != condition:
                builder.visit(part)


on_default_statement = on_case_statement


def on_foreach_statement(builder: PhpBuilder, node: Node) -> None:
    source, *rest = parts(node)
    item = terms.element(builder.visit(source))
    with builder.branching(node.end_byte, node.end_byte):
        for target in rest[:1]:
            *key, value = parts(target) if target.type == "pair" else [target]
            for part in key:
                _write(builder, part, target, None)
            _write(builder, value, target, item)
        for part in rest[1:]:
            builder.visit(part)


def on_catch_clause(builder: PhpBuilder, node: Node) -> None:
    caught, name = builder.visit_field(node, "type"), node.child_by_field_name("name")
    with builder.branching(node.end_byte, (node.parent or node).end_byte):
        _write(builder, name, name or node, terms.typed(caught))
        builder.visit_field(node, "body")
