"""The tests that narrow a type."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering import expressions
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.model import terms
from ctxe_index.model.terms import Call, Term, Use
from ctxe_index.syntax.conditions import Test

if TYPE_CHECKING:
    from tree_sitter import Node

_RETURNS = ("return_statement", "throw_statement")
_JUMPS = (*_RETURNS, "continue_statement", "break_statement")


def on_binary_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    return _binary(builder, node).term


def on_ternary_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    field = node.child_by_field_name
    return builder.arms(node, [(field("condition"), field("consequence")), (None, field("alternative"))])


def test(builder: ScriptBuilder, node: Node | None) -> Test:
    if node is None:
        return Test()
    kind = node.type
    if kind == "binary_expression":
        return _binary(builder, node)
    if kind == "parenthesized_expression" and node.named_child_count == 1 and node.start_byte not in builder.comments:
        return test(builder, node.named_children[0])
    if kind == "unary_expression" and builder.source[node.start_byte] == ord("!"):
        return test(builder, node.child_by_field_name("argument")).negated()
    term = builder.visit(node)
    if isinstance(term, terms.Name) and term.name in builder.named_tests:
        scope, named = builder.named_tests[term.name]
        if node.start_byte < scope.end:
            return named._replace(term=term)
    if isinstance(term, Call) and not term.is_new:
        return Test.of_call(term)
    return (Test() if builder.is_javascript else _of_member(builder, term, "truthy"))._replace(term=term)


def _binary(builder: ScriptBuilder, node: Node) -> Test:
    field = node.child_by_field_name
    left, right, operator = field("left"), field("right"), field("operator")
    symbol = operator.type if operator else ""
    if symbol == ">" and left and right and right.type == "template_string" and expressions.is_comparison(left, "<"):
        return Test(expressions.generic_tag(builder, left, right))
    if symbol == "&&":
        return builder.both(left, right)
    if symbol in ("||", "??"):
        return builder.either(left, right)
    if symbol in ("===", "==", "!==", "!="):
        one, other = operand(builder, left), operand(builder, right)
        forward, backward = (
            equals(builder, *pair, loosely=len(symbol) == 2) for pair in ((one, [other]), (other, [one]))
        )
        test = Test(None, forward.if_true + backward.if_true, forward.if_false + backward.if_false)
        return test.negated() if symbol[0] == "!" else test
    one, other = builder.visit(left), builder.visit(right)
    if symbol == "instanceof":
        return Test.of_type(one, expressions.constructed(other))
    if symbol == "in" and isinstance(one, terms.External):
        return _having(other, one.name.removeprefix('"'), "present")
    return Test()


def operand(builder: ScriptBuilder, node: Node | None) -> Term | None:
    """Visit a side of a comparison, where `null`, `undefined` and `typeof` say something."""
    while node and node.type == "parenthesized_expression" and node.named_child_count == 1:
        node = node.named_children[0]
    if node and node.type in ("null", "undefined"):
        return terms.External(node.type)
    if node and node.type == "unary_expression" and node.children[0].type == "typeof":
        return vocabulary.TypeofOperand(builder.visit_field(node, "argument"))
    return builder.visit(node)


def equals(
    builder: ScriptBuilder, operand: Term | None, values: Sequence[Term | None], *, loosely: bool = False
) -> Test:
    """The operand is one of the values: `subject.tag === value`, or `typeof subject === value`."""
    known = [one for one in values if isinstance(one, terms.External | terms.Name | terms.Member)]
    if not operand or not known or len(known) < len(values):
        return Test()
    if isinstance(operand, vocabulary.TypeofOperand):
        kinds = tuple(one.name[1:] for one in known if isinstance(one, terms.External))
        subject = operand.subject if len(kinds) == len(known) else None
        return Test.of_term(subject, lambda use, holds: vocabulary.KindOf(use, kinds, holds))
    if loosely and known[0] in (vocabulary.NULL, vocabulary.UNDEFINED):
        known = [vocabulary.NULL, vocabulary.UNDEFINED]
    return _of_member(builder, operand, tuple(known))


def _of_member(builder: ScriptBuilder, member: Term | None, compared: vocabulary.Compared) -> Test:
    match _aliased(builder, member) if isinstance(member, terms.Name) else member:
        case terms.Member(name, receiver=subject):
            return _having(subject, name, compared)
        case vocabulary.Indexed(terms.TypeOf(subject), key) if terms.last_name(key).startswith('"'):
            return _having(subject, terms.last_name(key)[1:], compared)
    return Test()


def _aliased(builder: ScriptBuilder, name: Use) -> Term | None:
    """The member that a name stands for after `const { kind } = shape`, as it is where the name is used."""
    for binding in builder.declared(name.name):
        member = binding.value
        is_constant = builder.source.startswith(b"const", binding.start)
        if is_constant and isinstance(member, terms.Member) and isinstance(member.receiver, terms.Name):
            owner = member.receiver
            if not any(fact.assigned for fact in builder.record.facts.get(owner.name, ())):
                return replace(member, receiver=replace(owner, at=name.at))
    return None


def exits(builder: ScriptBuilder, body: Node) -> bool:
    return _ends_in(body, _JUMPS)


def returns(builder: ScriptBuilder, body: Node) -> bool:
    return _ends_in(body, _RETURNS)


def _having(subject: Term | None, name: str, compared: vocabulary.Compared) -> Test:
    return Test.of_term(subject, lambda use, holds: vocabulary.Having(use, name, compared, holds))


def _ends_in(body: Node | None, jumps: Container[str]) -> bool:
    while body and body.type in ("statement_block", "else_clause", "switch_case", "switch_default"):
        body = next((child for child in reversed(body.named_children) if not child.is_extra), None)
    if body is None:
        return False
    field = body.child_by_field_name
    if body.type == "if_statement":
        return _ends_in(field("consequence"), jumps) and _ends_in(field("alternative"), jumps)
    if body.type == "try_statement":
        handler = field("handler")
        return _ends_in(field("body"), jumps) and (not handler or _ends_in(handler.children[-1], jumps))
    return body.type in jumps
