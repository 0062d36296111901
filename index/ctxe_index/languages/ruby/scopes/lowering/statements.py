"""Lowers variables, literals and the flow of control."""

from tree_sitter import Node

from ctxe_index.languages.ruby import grammar
from ctxe_index.languages.ruby.scopes.lowering import calls, definitions
from ctxe_index.languages.ruby.scopes.lowering.builder import RubyBuilder
from ctxe_index.languages.ruby.scopes.vocabulary import CALLED, CONSTANT, LOCAL, METHOD, NOTHING, SET, SINGLETON, either
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind
from ctxe_index.model.terms import UNKNOWN, Term, Use
from ctxe_index.syntax.builder import giving
from ctxe_index.syntax.conditions import Test
from ctxe_index.syntax.parsing import parts

_LISTS = ("left_assignment_list", "destructured_left_assignment", "rest_assignment")
_EXITS = ("return", "next", "break", "redo", "retry")


on_false = on_nil = giving(NOTHING)

# Variables


def on_instance_variable(builder: RubyBuilder, node: Node) -> Use:
    is_shared = node.type == "class_variable"
    return builder.member(terms.This(builder.frame.home.index) if is_shared else builder.receiver(), node, CALLED)


on_class_variable = on_instance_variable


def on_assignment(builder: RubyBuilder, node: Node) -> Term | None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left and right and (maker := grammar.type_maker(right)) and grammar.constant_path(left):
        kind: BindingKind = "namespace" if maker == "Module.new" else "class"
        return calls.made_type(builder, right, *definitions.declare_constant(builder, left, kind, node))
    if left and left.type == "identifier" and builder.text(left) not in builder.frame.variables:
        # It is a variable from here on, in its own value too.
        variable = _declare_variable(builder, left, node, None)
        variable.value = builder.visit(right)
        return variable.value
    value = builder.visit(right)
    _write(builder, left, node, value)
    return value


def on_operator_assignment(builder: RubyBuilder, node: Node) -> Term | None:
    left, value = node.child_by_field_name("left"), builder.visit_field(node, "right")
    is_default = _operator(builder, node) == "||="
    if left and left.type == "call":
        return builder.mark(_setter(builder, left, CALLED | SET), "write") and None
    with builder.branching(node.end_byte, node.end_byte):
        written = _write(builder, left, node, value if is_default else None)
    return (written if left and left.type.endswith("_variable") else value) if is_default else None


def _write(builder: RubyBuilder, target: Node | None, whole: Node, value: Term | None) -> Term | None:
    match target.type if target else "":
        case _ if not target:
            return None
        case "identifier" if builder.text(target) in builder.frame.variables:
            builder.assign(builder.name(target, LOCAL), value, whole.end_byte)
        case "identifier" | "hash_key_symbol":
            _declare_variable(builder, target, whole, value)
        case "instance_variable" | "class_variable":
            return _set_field(builder, target, whole, value)
        case "constant" | "scope_resolution":
            constant = definitions.declare_constant(builder, target, "constant", whole)[0]
            constant.value = value
            # In `A = A`, the second is another.
            constant.since = whole.end_byte if isinstance(value, terms.Name) else constant.at
        case "global_variable":
            _set_global(builder, target, whole)
        case "call":
            builder.mark(_setter(builder, target, SET), "write")
        case "element_reference":
            builder.mark(calls.subscript(builder, target, SET), "write")
        case written if written in _LISTS:
            for part in parts(target):
                _write(builder, part, whole, None)
    return None


def _declare_variable(builder: RubyBuilder, name: Node, whole: Node, value: Term | None) -> Binding:
    builder.frame.variables.add(builder.text(name))
    return builder.declare(name, "variable", whole, space=LOCAL, value=value or UNKNOWN)


def _setter(builder: RubyBuilder, call: Node, space: int) -> Term | None:
    receiver, name = builder.visit_field(call, "receiver"), call.child_by_field_name("method")
    return builder.member(receiver, name, space) if name else None


def _set_field(builder: RubyBuilder, name: Node, whole: Node, value: Term | None) -> Term | None:
    """The first assignment in a class declares it, and it holds what any of them gives it."""
    frame, use = builder.frame, on_instance_variable(builder, name)
    space = METHOD * SINGLETON if frame.on_class and name.type == "instance_variable" else METHOD
    if held := next((found for found in frame.home.names.get(use.name, ()) if found.space == space), None):
        held.value = either([held.value, value])
    elif not frame.is_lost:
        builder.declare(name, "field", whole, space=space, value=value, scope=frame.home)
    return builder.mark(use, "write")


def _set_global(builder: RubyBuilder, name: Node, whole: Node) -> None:
    builder.mark(builder.visit(name), "write")
    if builder.text(name) not in builder.notes.constants:
        variable = builder.declare(
            name, "variable", whole, space=CONSTANT, value=UNKNOWN, scope=builder.record.scopes[0]
        )
        variable.since = variable.at
        builder.notes.constants[variable.name] = [variable]


def on_for(builder: RubyBuilder, node: Node) -> None:
    builder.visit_field(node, "value")
    pattern = node.child_by_field_name("pattern")
    _write(builder, pattern, pattern or node, None)
    builder.visit_field(node, "body")


def _pattern(builder: RubyBuilder, node: Node | None) -> None:
    match node.type if node else "":
        case _ if not node:
            pass
        case "identifier":
            _write(builder, node, node, None)
        case "keyword_pattern":
            value = node.child_by_field_name("value")
            _pattern(builder, value) if value else _write(builder, node.child_by_field_name("key"), node, None)
        case "variable_reference_pattern" | "expression_reference_pattern":
            builder.visit(node)
        case written if written.endswith(("_pattern", "_parameter")):
            for part in parts(node):
                _pattern(builder, part)
        case _:
            builder.visit(node)


def on_match_pattern(builder: RubyBuilder, node: Node) -> None:
    builder.visit_field(node, "value")
    _pattern(builder, node.child_by_field_name("pattern"))


on_test_pattern = on_match_pattern


def on_in_clause(builder: RubyBuilder, node: Node) -> None:
    pattern = node.child_by_field_name("pattern")
    with builder.branching(node.end_byte, (node.parent or node).end_byte):
        _pattern(builder, pattern)
        definitions.visit_members(builder, node, pattern)


# Bodies


def on_body_statement(builder: RubyBuilder, node: Node) -> Term:
    last: Term | None = NOTHING
    rescued = []
    for child in node.named_children:
        value = builder.visit(child)
        if child.type == "rescue":
            rescued.append(value)
        elif child.type != "ensure" and not child.is_extra:
            last = value
    return either([last, *rescued])


on_begin = on_then = on_else = on_block_body = on_parenthesized_statements = on_body_statement


def on_rescue(builder: RubyBuilder, node: Node) -> Term | None:
    caught = [terms.typed(builder.visit(part)) for part in parts(node.child_by_field_name("exceptions"))]
    with builder.branching(node.end_byte, (node.parent or node).end_byte):
        for variable in parts(node.child_by_field_name("variable")):
            _write(builder, variable, variable, either(caught) if caught else None)
        return builder.visit_field(node, "body") or NOTHING


def on_return(builder: RubyBuilder, node: Node) -> Term:
    values = [builder.visit(part) for arguments in parts(node) for part in parts(arguments)]
    builder.frame.results += values if len(values) < 2 else [None]
    return NOTHING


# Conditions


def _operator(builder: RubyBuilder, node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def test(builder: RubyBuilder, node: Node | None) -> Test:
    if node and node.id in builder.negated:
        builder.negated.remove(node.id)
        return builder.test(node).negated()
    while node and node.type == "parenthesized_statements" and node.named_child_count == 1:
        node = node.named_children[0]
    if node and node.type == "unary" and _operator(builder, node) in ("!", "not"):
        return builder.test(node.child_by_field_name("operand")).negated()
    if node and node.type == "binary":
        return _binary(builder, node)
    if node and node.type == "call" and grammar.called(node) in (".is_a?", ".kind_of?", ".instance_of?"):
        return Test.of_type(
            builder.visit_field(node, "receiver"), terms.union(map(builder.visit, grammar.arguments_of(node)))
        )
    return Test(builder.visit(node))


def _binary(builder: RubyBuilder, node: Node) -> Test:
    left, operator, right = map(node.child_by_field_name, ("left", "operator", "right"))
    match _operator(builder, node):
        case "&&" | "and":
            return builder.both(left, right)
        case "||" | "or":
            test = builder.either(left, right)
            alternatives = test.term.alternatives if isinstance(test.term, terms.Union) else ()
            return test._replace(term=either(alternatives) if alternatives else None)
    first, second = builder.visit(left), builder.visit(right)
    call = builder.call(node, builder.member(first, operator, CALLED)) if operator else None
    is_type_test = _operator(builder, node) == "===" and grammar.constant_path(left)
    return Test.of_type(second, first) if is_type_test else Test(call)


def on_binary(builder: RubyBuilder, node: Node) -> Term | None:
    return builder.test(node).term


def exits(builder: RubyBuilder, body: Node) -> bool:
    last = (parts(body) or [body])[-1] if body.type in ("then", "else") else body
    return last.type in _EXITS or (last.type == "call" and grammar.called(last) in ("raise", "fail"))


def on_if(builder: RubyBuilder, node: Node) -> Term | None:
    arms: list[tuple[Node | None, Node | None]] = []
    arm: Node | None = node
    while arm and (arm is node or arm.type == "elsif"):
        body = arm.child_by_field_name("consequence") or arm.child_by_field_name("body")
        arms.append((arm.child_by_field_name("condition"), body))
        arm = arm.child_by_field_name("alternative")
    if node.type.startswith(("unless", "until")) and arms[0][0]:
        builder.negated.add(arms[0][0].id)
    result = builder.arms(node, [*arms, (None, arm)])
    return either(result.alternatives) if isinstance(result, terms.Union) and result.alternatives else result


on_unless = on_if_modifier = on_unless_modifier = on_conditional = on_while = on_until = on_if


def on_case(builder: RubyBuilder, node: Node) -> Term:
    value = node.child_by_field_name("value")
    subject, results = builder.visit(value), []
    for arm in parts(node)[bool(value) :]:
        patterns = [part for found in arm.children_by_field_name("pattern") for part in parts(found)]
        tested = [builder.visit(pattern) for pattern in patterns]
        body = arm.child_by_field_name("body") if arm.type == "when" else arm
        with builder.branching(arm.end_byte, node.end_byte):
            if body and patterns and all(map(grammar.constant_path, patterns)):
                builder.assume(subject, terms.Narrow(subject, terms.union(tested)), body.start_byte)
            results.append(builder.visit(body) or NOTHING)
    return either(results)
