"""Lowers Kotlin's control flow, smart casts and lambdas."""

from tree_sitter import Node

from ctxe_index.languages.jvm.vocabulary import BOOLEAN, NULL
from ctxe_index.languages.kotlin import nodes
from ctxe_index.languages.kotlin.scopes.lowering.builder import KotlinBuilder
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.syntax.conditions import Test
from ctxe_index.syntax.parsing import child, children, parts

_JUMPS = (b"return", b"throw ", b"break", b"continue", b"error(")
_ASSERTING = ("require", "check")


def on_block(builder: KotlinBuilder, node: Node) -> Term | None:
    with builder.open("block", node):
        return builder.visit_last(node)


def on_do_while_statement(builder: KotlinBuilder, node: Node) -> None:
    """The condition sees the variables of the body."""
    with builder.open("block", node):
        for part in parts(node):
            for statement in parts(part) if part.type == "block" else [part]:
                builder.visit(statement)


def on_return_expression(builder: KotlinBuilder, node: Node) -> None:
    label, function = node.child_by_field_name("label"), builder.enclosing("function")
    for part in parts(node):
        if part != label and (value := builder.visit(part)) and function and function.owner:
            builder.expect(value, terms.typed(function.returns))


def on_labeled_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    return None if builder.source.startswith((b"break@", b"continue@"), node.start_byte) else builder.visit_last(node)


def on_assignment(builder: KotlinBuilder, node: Node) -> None:
    target = builder.mark(builder.visit_field(node, "left"), "write")
    builder.expect(builder.visit_field(node, "right"), target)


def on_try_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    return builder.visit_children(node)[0]


def on_catch_block(builder: KotlinBuilder, node: Node) -> None:
    with builder.open("block", node):
        if name := child(node, "identifier"):
            builder.declare(name, "variable", space=VALUE, type=builder.visit(nodes.after(node, ":")))
        builder.visit(child(node, "block"))


# Variables


def local(builder: KotlinBuilder, written: Node, value: Term | None, whole: Node) -> None:
    """A variable, or the several that destructure a value."""
    if written.type == "multi_variable_declaration":
        for position, variable in enumerate(children(written, "variable_declaration")):
            local(builder, variable, terms.element(value, position), variable)
    elif name := child(written, "identifier"):
        declared = builder.visit(nodes.after(written, ":"))
        builder.expect(value, terms.typed(declared))
        value = None if declared else value
        builder.declare(name, "variable", whole, space=VALUE, flags=Flag.ORDERED, type=declared, value=value)


def on_for_statement(builder: KotlinBuilder, node: Node) -> None:
    written, items = child(node, "variable_declaration", "multi_variable_declaration"), nodes.after(node, "in")
    element = terms.element(builder.visit(items))
    with builder.open("block", node):
        if written:
            local(builder, written, element, written)
        builder.visit(nodes.after(node, ")"))


def on_lambda_literal(builder: KotlinBuilder, node: Node) -> Term | None:
    listed = child(node, "lambda_parameters")
    with builder.open("function", node) as scope, builder.branching(node.end_byte):
        for written in parts(listed):
            if written.type == "variable_declaration" and (name := child(written, "identifier")):
                builder.parameter(name, written, type=builder.visit(nodes.after(written, ":")), space=VALUE)
            else:
                whole = _hidden_parameter(builder, f"${written.start_byte}", written)
                local(builder, written, terms.Name(whole.name, written.end_byte, scope.index, VALUE), written)
        if not listed and not child(node, "->"):
            _hidden_parameter(builder, "it", node).flags |= Flag.OPTIONAL
        results = [builder.visit(part) for part in parts(node) if part != listed]
        scope.returns = terms.type_of(results[-1]) if results else None
    return terms.Function(scope.index)


def _hidden_parameter(builder: KotlinBuilder, name: str, node: Node) -> Binding:
    binding = builder.bind(
        Binding(name, "parameter", node.start_byte, 0, node.start_byte, node.end_byte, VALUE, Flag.HIDDEN)
    )
    builder.scope.parameters += (binding,)
    return binding


# Smart casts


def test(builder: KotlinBuilder, node: Node | None) -> Test:
    if node is None:
        return Test()
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if node.type == "is_expression":
        shown = Test.of_type(builder.visit(left), builder.visit(right))
        return (shown.negated() if child(node, "!is") else shown)._replace(term=BOOLEAN)
    if node.type == "binary_expression" and child(node, "&&", "||"):
        return builder.both(left, right) if child(node, "&&") else builder.either(left, right)
    if node.type == "parenthesized_expression" and parts(node):
        return builder.test(parts(node)[0])
    if node.type == "unary_expression" and child(node, "!"):
        return builder.test(node.child_by_field_name("argument")).negated()
    return Test(builder.visit(node))


def on_is_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    shown, call = builder.test(node), node.parent and node.parent.parent and node.parent.parent.parent
    if call and call.type == "call_expression" and builder.text(parts(call)[0]) in _ASSERTING:
        builder.assume_all(shown.if_true, node.end_byte)
    return BOOLEAN


def exits(builder: KotlinBuilder, body: Node) -> bool:
    last = (parts(body) or [body])[-1] if body.type == "block" else body
    return builder.source.startswith(_JUMPS, last.start_byte)


def on_if_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    arms: list[tuple[Node | None, Node | None]] = []
    branch: Node | None = node
    while branch and branch.type == "if_expression":
        body, rest = nodes.after(branch, ")"), nodes.after(branch, "else")
        arms.append((branch.child_by_field_name("condition"), None if body == rest else body))
        branch = rest
    return _not_null(builder.arms(node, [*arms, (None, branch)]))


def on_while_statement(builder: KotlinBuilder, node: Node) -> None:
    builder.arms(node, [(node.child_by_field_name("condition"), nodes.after(node, ")"))])


def on_when_expression(builder: KotlinBuilder, node: Node) -> Term | None:
    with builder.open("block", node):
        subject = _subject(builder, child(node, "when_subject"))
        return _not_null(terms.union([_entry(builder, entry, subject) for entry in children(node, "when_entry")]))


def _subject(builder: KotlinBuilder, node: Node | None) -> Term | None:
    if not node or not parts(node):
        return None
    value, variable = builder.visit(parts(node)[-1]), child(node, "variable_declaration")
    if variable and (name := child(variable, "identifier")):
        local(builder, variable, value, node)
        return terms.Name(builder.text(name), node.end_byte, builder.scope.index, VALUE)
    return value


def _entry(builder: KotlinBuilder, entry: Node, subject: Term | None) -> Term | None:
    tests = []
    for condition in entry.children_by_field_name("condition"):
        if condition.type == "type_test":
            shown = Test.of_type(subject, builder.visit_last(condition))
            tests.append(shown if child(condition, "is") else shown.negated())
        elif condition.is_named:
            tests.append(builder.test(condition))
    with builder.branching(entry.end_byte):
        if len(tests) == 1:
            builder.assume_all(tests[0].if_true, parts(entry)[0].end_byte)
        return builder.visit(nodes.after(entry, "->"))


def _not_null(result: Term | None) -> Term | None:
    return (
        terms.union(choice for choice in result.alternatives if choice is not NULL)
        if isinstance(result, terms.Union)
        else result
    )
