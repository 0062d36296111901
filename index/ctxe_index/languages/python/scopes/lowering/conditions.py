"""Lowers branches, and what their tests show."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ctxe_index.languages.python.scopes.lowering.builder import PythonBuilder
from ctxe_index.languages.python.scopes.lowering.types import any_of, constants_in
from ctxe_index.languages.python.scopes.vocabulary import Having, Subscript
from ctxe_index.model import terms
from ctxe_index.model.record import NEVER
from ctxe_index.model.terms import Call, Term
from ctxe_index.syntax.conditions import Test

_RETURNS = ("return_statement", "raise_statement")
_NEVER_RETURNING = (b"sys.exit(", b"assert_never(", b"assert False")
_TYPE_CHECKING = re.compile(r"(not )?(?:\w+\.)?(?:TYPE_CHECKING|MYPY)")


def on_if_statement(builder: PythonBuilder, node: Node) -> Term | None:
    arms = [
        (
            arm.child_by_field_name("condition"),
            arm.child_by_field_name("consequence") or arm.child_by_field_name("body"),
        )
        for arm in [node, *node.children_by_field_name("alternative")]
    ]
    condition, body = arms[0]
    if checking := condition and body and _TYPE_CHECKING.fullmatch(builder.text(condition)):
        builder.unchecked.update(one.start_byte for _, one in (arms[:1] if checking[1] else arms[1:]) if one)
    return builder.arms(node, arms)


on_while_statement = on_if_statement


def on_block(builder: PythonBuilder, node: Node) -> Term | None:
    outer = builder.at_run_time_only
    # The names inside a definition have no rivals in the other branch.
    is_body = node.parent is not None and node.parent.type.endswith("_definition") if outer else False
    builder.at_run_time_only = node.start_byte in builder.unchecked or (outer and not is_body)
    for child in node.named_children:
        builder.visit(child)
    builder.at_run_time_only = outer
    return None


def on_except_clause(builder: PythonBuilder, node: Node) -> Term | None:
    with builder.branching(node.end_byte, NEVER if builder.returns(node.children[-1]) else node.end_byte):
        builder.visit_children(node)
    return None


def on_assert_statement(builder: PythonBuilder, node: Node) -> Term | None:
    for position, child in enumerate(node.named_children):
        findings = builder.test(child).if_true
        builder.assume_all(() if position else findings, node.end_byte)
    return None


def on_boolean_operator(builder: PythonBuilder, node: Node) -> Term | None:
    return builder.test(node).term


def on_conditional_expression(builder: PythonBuilder, node: Node) -> Term | None:
    parts = [child for child in node.named_children if not child.is_extra]
    if len(parts) != 3:
        return terms.union(builder.visit_children(node))
    return builder.arms(node, [(parts[1], parts[0]), (None, parts[2])])


def test(builder: PythonBuilder, node: Node | None) -> Test:
    if node is None:
        return Test()
    kind = node.type
    if kind == "boolean_operator":
        operator = node.child_by_field_name("operator")
        combine = builder.both if operator and operator.type == "and" else builder.either
        return combine(node.child_by_field_name("left"), node.child_by_field_name("right"))
    if kind == "not_operator":
        return builder.test(node.child_by_field_name("argument")).negated()
    if kind == "parenthesized_expression" and node.named_child_count == 1:
        return builder.test(node.named_children[0])
    if kind == "comparison_operator" and node.named_child_count == 2:
        return _comparison(builder, node)
    term = builder.visit(node)
    if kind != "call" or not isinstance(term, Call) or not term.arguments:
        return Test(term)
    name = terms.last_name(term.callee)
    if name not in ("isinstance", "issubclass"):
        return Test.of_call(term)
    tested = any_of(term.arguments[-1])
    return Test.of_type(term.arguments[0], tested if name == "isinstance" else terms.static(tested))


def _comparison(builder: PythonBuilder, node: Node) -> Test:
    left, right = node.named_children
    subject, other, operator = builder.visit(left), builder.visit(right), node.children[1].type
    if operator not in ("==", "!=", "is", "is not", "in", "not in"):
        return Test()
    if operator.endswith("in"):
        test = equals(builder, subject, right.named_children if right.type in ("tuple", "list", "set") else [])
    elif isinstance(subject, terms.Static):
        test = Test.of_type(subject.instance, other)._replace(if_false=())  # A subclass would fail it too.
    else:
        test = equals(builder, subject, [right])
    return test.negated() if operator in ("!=", "is not", "not in") else test


def equals(builder: PythonBuilder, field: Term | None, values: Sequence[Node]) -> Test:
    """`subject.tag` or `subject["tag"]` is one of the values."""
    if not isinstance(field, terms.Member | Subscript) or not (constants := constants_in(builder, values)):
        return Test()
    subject, name = (field.receiver, field.name) if isinstance(field, terms.Member) else (field.subject, field.key)
    if not isinstance(name, str):
        return Test()
    return Test.of_term(subject, lambda use, holds: Having(use, name, constants, holds))


def exits(builder: PythonBuilder, body: Node) -> bool:
    return _ends_in(builder, body, (*_RETURNS, "continue_statement", "break_statement"))


def returns(builder: PythonBuilder, body: Node) -> bool:
    return _ends_in(builder, body, (*_RETURNS, "continue_statement"))


def _ends_in(builder: PythonBuilder, body: Node | None, jumps: tuple[str, ...]) -> bool:
    statements = body.named_children if body and body.type == "block" else []
    last = next((statement for statement in reversed(statements) if not statement.is_extra), None)
    if last is None:
        return False
    if last.type == "if_statement":
        arms = [last, *last.children_by_field_name("alternative")]
        bodies = (arm.child_by_field_name("consequence") or arm.child_by_field_name("body") for arm in arms)
        return arms[-1].type == "else_clause" and all(_ends_in(builder, one, jumps) for one in bodies)
    if last.type == "with_statement":
        return _ends_in(builder, last.child_by_field_name("body"), ("return_statement",))
    return last.type in jumps or builder.source.startswith(_NEVER_RETURNING, last.start_byte)
