"""Variables and the flow of control."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering import conditions, members, modules, patterns
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.model import terms
from ctxe_index.model.record import NEVER, BindingKind, Scope
from ctxe_index.model.terms import NOWHERE, VALUE, Call, Term
from ctxe_index.syntax.conditions import Finding, Test, on_every

if TYPE_CHECKING:
    from tree_sitter import Node

_STAYS_IN_BLOCK = ("_declaration", "internal_module")
_UNIQUE_SYMBOL = re.compile(rb"\s*(?::\s*unique symbol|=\s*Symbol(?:\.for)?\()")
_ASSERTIONS = ("assert", "assert.ok", "invariant")
_GUARD_PREFIXES = ("assert", "ensure", "check", "validate", "verify")
"""Of the calls that may assert a type. To suspect every call would cost each use of each argument."""


def on_statement_block(builder: ScriptBuilder, node: Node) -> Term | None:
    statements = node.named_children
    has_names = any(statement.type.endswith(_STAYS_IN_BLOCK) for statement in statements)
    with builder.inside(builder.add_scope("block", node) if has_names else builder.scope):
        for statement in statements:
            builder.visit(statement)
    return None


def on_expression_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    call = node.children[0]
    callee = call.child_by_field_name("function") if call.type == "call_expression" else None
    if callee and builder.text(callee) in _ASSERTIONS and call.children[-1].type == "arguments":
        function, tests = builder.visit(callee), [builder.test(one) for one in call.children[-1].named_children]
        builder.assume_all(tests[0].if_true if tests else (), node.end_byte)
        term: Term | None = builder.call(call, function, [test.term for test in tests])
    else:
        term = builder.visit_last(node)
    if isinstance(term, Call) and not term.is_new and terms.last_name(term.callee).startswith(_GUARD_PREFIXES):
        builder.assume_all(Test.of_call(term).if_true, node.end_byte)
    return term


def on_lexical_declaration(builder: ScriptBuilder, node: Node) -> Term | None:
    scope = _home(builder, is_hoisted=node.type == "variable_declaration")
    is_constant = scope.kind == "module" and builder.source.startswith(b"const", node.start_byte)
    declarators = [child for child in node.named_children if child.type == "variable_declarator"]
    for declarator in declarators:
        described = node if declarator == declarators[0] else declarator
        whole = node if len(declarators) == 1 else declarator
        _declarator(builder, declarator, "constant" if is_constant else "variable", described, whole, scope)
    return None


on_variable_declaration = on_using_declaration = on_lexical_declaration


def _home(builder: ScriptBuilder, *, is_hoisted: bool) -> Scope:
    return (builder.enclosing("function", "namespace", "module") if is_hoisted else None) or builder.scope


def _declarator(
    builder: ScriptBuilder, node: Node, kind: BindingKind, described: Node, whole: Node, scope: Scope
) -> None:
    pattern = node.children[0]
    declared = builder.visit_field(node, "type") or builder.docs.type_of(builder.doc(described), "type")
    initial = node.child_by_field_name("value")
    if initial and initial.type == "binary_expression" and builder.source.startswith(b"const", whole.start_byte):
        builder.named_tests[builder.text(pattern)] = scope, (test := builder.test(initial))
        value = test.term
    else:
        value = members.initial_value(builder, initial, described)
    awaited = value.whole if isinstance(value, terms.Part) else None
    module = awaited.module if isinstance(awaited, vocabulary.Imported) else None
    if value and (modules.is_required(value) or module) and not declared:
        builder.mark(value, "import")
        patterns.destructure(builder, pattern, module or value, "import", whole, scope)
    elif pattern.type == "identifier":
        if _UNIQUE_SYMBOL.match(builder.source, pattern.end_byte):
            declared = vocabulary.literal(f"[{builder.text(pattern)}]")  # As a key, it is the name of `[x]: value`.
        binding = builder.declare(pattern, kind, whole, space=VALUE, type=declared, value=value, scope=scope)
        may_change = not builder.is_javascript and not builder.source.startswith(b"const", whole.start_byte)
        if builder.adopt(binding).inner == NOWHERE and may_change and not declared:
            # Later assignments must fit the first value's type.
            binding.type, binding.value = terms.type_of(value), None
    else:
        patterns.destructure(builder, pattern, terms.typed(declared) or value, kind, whole, scope)


def on_if_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    arms: list[tuple[Node | None, Node | None]] = []
    arm: Node | None = node
    while arm and arm.type == "if_statement":
        arms.append((arm.child_by_field_name("condition"), arm.child_by_field_name("consequence")))
        alternative = arm.child_by_field_name("alternative")
        arm = alternative.named_children[-1] if alternative and alternative.named_child_count else None
    builder.arms(node, [*arms, (None, arm)])
    return None


def on_do_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    builder.record.repeated.append(node.byte_range)
    builder.visit_children(node)
    return None


def on_while_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    builder.record.repeated.append(node.byte_range)
    builder.arms(node, [(node.child_by_field_name("condition"), node.child_by_field_name("body"))])
    return None


def on_for_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    condition = node.child_by_field_name("condition")
    builder.record.repeated.append((condition.start_byte if condition else node.start_byte, node.end_byte))
    with builder.open("block", node), builder.branching(node.end_byte, node.end_byte):
        for child in node.named_children:
            if child == condition:
                builder.assume_all(builder.test(child).if_true, child.end_byte)
            else:
                builder.visit(child)
    return None


def on_for_in_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    field = node.child_by_field_name
    left, word, operator, items = field("left"), field("kind"), field("operator"), builder.visit(field("right"))
    value = terms.element(items) if operator and operator.type == "of" else vocabulary.STRING
    builder.record.repeated.append(node.byte_range)
    with builder.open("block", node), builder.branching(node.end_byte, node.end_byte):
        if left:
            home = _home(builder, is_hoisted=word is not None and word.type == "var")
            patterns.destructure(builder, left, value, "variable" if word else None, left, home)
        builder.visit(field("body"))
    return None


def on_catch_clause(builder: ScriptBuilder, node: Node) -> Term | None:
    with builder.open("block", node) as scope, builder.branching(node.end_byte, node.end_byte):
        if parameter := node.child_by_field_name("parameter"):
            patterns.destructure(
                builder, parameter, terms.typed(builder.visit_field(node, "type")), "variable", parameter, scope
            )
        builder.visit_field(node, "body")
    return None


def on_switch_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    subject, body = conditions.operand(builder, node.child_by_field_name("value")), node.child_by_field_name("body")
    cases = [case for case in body.named_children if not case.is_extra] if body else []
    with builder.open("block", node):
        entries, unmatched = _entries(builder, subject, cases)
        ways_out: list[tuple[Finding, ...]] = []
        ways_in: list[tuple[Finding, ...]] = []
        for case, entry in zip(cases, entries, strict=True):
            ways_in.append(entry)
            statements = case.children_by_field_name("body") if case.type != "ERROR" else [case]
            if not statements:
                continue
            with builder.branching(case.end_byte, NEVER if builder.returns(case) else node.end_byte):
                builder.assume_all(on_every(ways_in), statements[0].start_byte)
                for statement in statements:
                    builder.visit(statement)
            # A `break` may stand anywhere in a case, even in one that ends by returning.
            may_break = builder.source.find(b"break", *case.byte_range) >= 0
            ways_out += ways_in if may_break else []
            ways_in = [] if builder.exits(case) else ways_in
    if any(map(builder.returns, cases)):
        has_default = any(case.type == "switch_default" for case in cases)
        builder.join(node, [*ways_out, *ways_in, *([] if has_default else [unmatched])])
    return None


def _entries(
    builder: ScriptBuilder, subject: Term | None, cases: list[Node]
) -> tuple[list[tuple[Finding, ...]], tuple[Finding, ...]]:
    """What it shows that each case is the one chosen, and that none is."""
    labels = [case.child_by_field_name("value") for case in cases]
    tests: list[Test] = []
    unmatched: tuple[Finding, ...] = ()
    if subject == terms.External("true"):
        for label in labels:
            tests.append(builder.test_given(unmatched, label))
            unmatched += tests[-1].if_false
    else:
        values = [conditions.operand(builder, label) for label in labels]
        tests = [conditions.equals(builder, subject, [value]) for value in values]
        unmatched = conditions.equals(
            builder, subject, [v for v, label in zip(values, labels, strict=True) if label]
        ).if_false
    return [test.if_true if label else unmatched for test, label in zip(tests, labels, strict=True)], unmatched
