"""Lowers Swift's expressions.

The grammar reads `a + b.c()` as `(a + b.c)()`, and `.a.b` as `.(a.b)`. So a chain's suffixes are handed down to the
operand that they belong to.
"""

from collections.abc import Iterable, Sequence

from tree_sitter import Node

from ctxe_index.languages.swift.grammar import labelled, parts
from ctxe_index.languages.swift.scopes.lowering import types
from ctxe_index.languages.swift.scopes.lowering.builder import SwiftBuilder
from ctxe_index.languages.swift.scopes.lowering.types import optional
from ctxe_index.languages.swift.scopes.vocabulary import TRAILING, Literal, Result, implicit_root
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Call, Term, Use
from ctxe_index.syntax.builder import giving
from ctxe_index.syntax.parsing import child, children

_BOOL = terms.standard("Bool")
_CHAINS = {"call_expression", "navigation_expression", "postfix_expression", "constructor_expression"}
_TESTS = {"equality_expression", "comparison_expression", "conjunction_expression", "disjunction_expression"}
_ARITHMETIC = {"additive_expression", "multiplicative_expression", "bitwise_operation"}
_BINARY = {*_TESTS, *_ARITHMETIC, "nil_coalescing_expression", "range_expression", "infix_expression"}
_PREFIXED = {"prefix_expression", "try_expression", "await_expression"}
_LOOK_BACK = 200


def expected_at(builder: SwiftBuilder, node: Node) -> terms.Expected:
    """The value that a node's context expects, which `expect` fills in later."""
    return terms.Expected(builder.add_scope("block", node).index)


# Chains


def chain(
    builder: SwiftBuilder, node: Node | None, suffixes: Sequence[Node] = (), dot: Node | None = None
) -> Term | None:
    """`dot` is the leading dot of an implicit member."""
    if node is None:
        return None
    if node.type in _CHAINS:
        head, *rest = (part for part in node.children if not part.is_extra)
        return chain(builder, head, [*rest, *suffixes], dot)
    if node.type in _BINARY:
        return _binary(builder, node, suffixes, dot)
    if node.type in _PREFIXED:
        return _prefixed(builder, node, suffixes)
    if node.type == "key_path_expression":
        return _key_path(builder, node, suffixes)
    value = _implicit_member(builder, node, dot) if dot else builder.visit(node)
    if value:
        builder.ending_at[node.end_byte] = value
    if suffixes and node.type in ("array_literal", "dictionary_literal") and suffixes[0].text == b"()":
        return _collection_type(builder, value)
    return _with_suffixes(builder, value, suffixes)


on_call_expression = on_navigation_expression = on_postfix_expression = on_constructor_expression = chain
on_prefix_expression = on_try_expression = on_await_expression = on_key_path_expression = chain
on_equality_expression = on_comparison_expression = on_conjunction_expression = on_disjunction_expression = chain
on_additive_expression = on_multiplicative_expression = on_bitwise_operation = chain
on_nil_coalescing_expression = on_range_expression = on_infix_expression = chain


def _with_suffixes(builder: SwiftBuilder, value: Term | None, suffixes: Iterable[Node]) -> Term | None:
    for suffix in suffixes:
        if suffix.type in ("?", "bang", "!"):
            value = terms.unwrap(value)
        elif suffix.type in ("call_suffix", "constructor_suffix"):
            value = _call(builder, value, suffix)
        elif suffix.type != "navigation_suffix":
            builder.visit(suffix)
        elif (name := suffix.child_by_field_name("suffix")) and name.type == "integer_literal":
            value = terms.item(value, int(builder.text(name)) if builder.text(name).isdecimal() else 0)
        elif name and name.text not in (b"self", b""):
            value = builder.ending_at[name.end_byte] = builder.member(value, name, VALUE | TYPE)
    return value


def _implicit_member(builder: SwiftBuilder, name: Node, dot: Node) -> Term | None:
    receiver = terms.static(expected_at(builder, name))
    if builder.source[dot.start_byte - 1 : dot.start_byte] == b">":
        receiver = _before_type_arguments(builder, dot.start_byte)
    if name.type != "simple_identifier":
        return receiver if name.type == "self_expression" else builder.visit(name)
    return builder.member(receiver, name, VALUE | TYPE)


def _before_type_arguments(builder: SwiftBuilder, end: int) -> Term | None:
    """The grammar takes `A<B>.c` for two comparisons."""
    depth = 0
    for at in range(end - 1, max(end - _LOOK_BACK, 0), -1):
        depth += (builder.source[at] == ord(">")) - (builder.source[at] == ord("<"))
        if not depth:
            return builder.ending_at.get(at)
    return None


def _prefixed(builder: SwiftBuilder, node: Node, suffixes: Sequence[Node]) -> Term | None:
    operator, operand = node.children[0], node.children[-1]
    if operator.type == ".":
        return chain(builder, operand, suffixes, operator)
    was_awaited, builder.is_awaited = builder.is_awaited, builder.is_awaited or node.type == "await_expression"
    value = chain(builder, operand, suffixes)
    builder.is_awaited = was_awaited
    return optional(terms.type_of(terms.unwrap(value))) if operator.text == b"try?" else value


def _binary(builder: SwiftBuilder, node: Node, suffixes: Sequence[Node], dot: Node | None) -> Term | None:
    first, last = node.children[0], node.children[-1]
    left, right = chain(builder, first, (), dot), chain(builder, last, suffixes)
    if node.type == "comparison_expression" and b">." in builder.source[first.end_byte : last.end_byte]:
        is_tight = builder.source[first.end_byte] in b"<>" and not builder.source[first.end_byte + 1 :][:1].isspace()
        return right if is_tight else _BOOL
    if not implicit_root(left):
        builder.expect(right, left)
    elif not implicit_root(right):
        builder.expect(left, right)
    if node.type == "nil_coalescing_expression":
        return terms.first(terms.unwrap(left), right)
    if node.type in _ARITHMETIC:
        return terms.first(right, left) if isinstance(left, Literal) else left
    if node.type == "range_expression":
        return terms.standard("Range", terms.type_of(left))
    return _BOOL if node.type in _TESTS else None


def _key_path(builder: SwiftBuilder, node: Node, suffixes: Sequence[Node]) -> Term:
    """Lowered as the closure that it can stand for."""
    with builder.open("function", node) as scope:
        root = implicit_parameter(builder, 0, node)
        scope.parameters[0].type = builder.visit(next(iter(parts(node)), None))
        scope.returns = terms.type_of(_with_suffixes(builder, root, suffixes))
    return terms.Function(scope.index)


def implicit_parameter(builder: SwiftBuilder, position: int, node: Node) -> Term:
    closure = builder.enclosing("function") or builder.scope
    while len(closure.parameters) <= position:
        name, at = f"${len(closure.parameters)}", closure.start
        closure.parameters += (builder.bind(Binding(name, "parameter", at, 0, at, at, flags=Flag.HIDDEN), closure),)
    return terms.Name(f"${position}", node.start_byte, builder.scope.index, VALUE)


# Calls


def _call(builder: SwiftBuilder, callee: Term | None, suffix: Node) -> Term | None:
    listed = child(suffix, "value_arguments")
    given: list[tuple[Node | None, Node]] = []
    for argument in children(listed, "value_argument"):
        if specifiers := argument.children_by_field_name("reference_specifier"):
            if isinstance(callee, Use):
                builder.notes.selectors[callee.at] = tuple(builder.text(word).strip("_") for word in specifiers)
            return callee
        given.append((argument.child_by_field_name("name"), argument.children[-1]))
    closures = [pair for pair in labelled(suffix.children) if pair[1].type == "lambda_literal"]
    if listed and builder.source[listed.start_byte] == ord("["):
        callee = terms.attribute(callee, "subscript")
    return called(builder, suffix, callee, given, closures)


def called(
    builder: SwiftBuilder,
    node: Node,
    callee: Term | None,
    given: Sequence[tuple[Node | None, Node]],
    closures: Sequence[tuple[Node | None, Node]] = (),
) -> Term | None:
    """Each argument comes with its label."""
    if isinstance(callee, Result) and closures and not given and builder.source[node.start_byte] == ord("{"):
        return _with_late_closures(builder, callee.call, node, closures)
    labels = [builder.label(callee, label).name if label else "" for label, _ in given]
    labels += [builder.label(callee, label).name if label else TRAILING for label, _ in closures]
    return _result(builder, node, callee, [builder.visit(value) for _, value in [*given, *closures]], labels)


def _with_late_closures(
    builder: SwiftBuilder, call: Call, node: Node, closures: Sequence[tuple[Node | None, Node]]
) -> Term | None:
    """The grammar may read `f(a) { }` as two calls."""
    labels = [builder.text(label) if label else TRAILING for label, _ in closures]
    return _result(
        builder,
        node,
        call.callee,
        [*call.arguments, *(builder.visit(value) for _, value in closures)],
        [*call.labels, *labels],
    )


def _result(
    builder: SwiftBuilder, node: Node, callee: Term | None, arguments: list[Term | None], labels: list[str]
) -> Term | None:
    if not (call := builder.call(node, callee, arguments, labels)):
        return None
    for position, argument in enumerate(arguments):
        if implicit_root(argument):
            builder.expect(argument, terms.Parameter(call, position))
    if builder.is_awaited:
        builder.notes.awaited.add(node.end_byte)
    return Result(call)


def on_macro_invocation(builder: SwiftBuilder, node: Node) -> Term | None:
    name, suffix = child(node, "simple_identifier"), child(node, "call_suffix")
    callee = builder.name(name, VALUE) if name else None
    return _call(builder, callee, suffix) if suffix else None


# Operands


def on_simple_identifier(builder: SwiftBuilder, node: Node) -> Term | None:
    name = builder.text(node)
    if name[:1] == "$" and name[1:].isdecimal() and len(name) < len("$100"):
        return implicit_parameter(builder, int(name[1:]), node)
    if name == "Self":
        return terms.static(builder.this())
    return builder.name(node, VALUE | TYPE) if name.strip("_") else None


def on_self_expression(builder: SwiftBuilder, node: Node) -> Term | None:
    return builder.this()


def on_super_expression(builder: SwiftBuilder, node: Node) -> Term | None:
    return terms.super_of(builder.this())


def on_as_expression(builder: SwiftBuilder, node: Node) -> Term | None:
    value, cast = builder.visit_field(node, "expr"), types.type_in(builder, node)
    builder.expect(value, terms.typed(cast))
    operator = child(node, "as_operator")
    return terms.typed(optional(cast) if operator and operator.text == b"as?" else cast)


def on_check_expression(builder: SwiftBuilder, node: Node) -> Term | None:
    builder.visit_children(node)
    return _BOOL


def on_ternary_expression(builder: SwiftBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "condition")
    return terms.first(builder.visit_field(node, "if_true"), builder.visit_field(node, "if_false"))


def on_tuple_expression(builder: SwiftBuilder, node: Node) -> Term | None:
    items = [(label, builder.visit(value)) for label, value in labelled(node.children)]
    if len(items) == 1:
        return items[0][1]
    expected = expected_at(builder, node)
    for position, (_, value) in enumerate(items):
        builder.expect(value, terms.item(terms.unwrap(expected), position))
    return Literal(
        "", types.tuple_of(builder, node, [(label, terms.type_of(value)) for label, value in items]), expected.scope
    )


def on_array_literal(builder: SwiftBuilder, node: Node) -> Term | None:
    expected, items = expected_at(builder, node), builder.visit_children(node)
    for item in items:
        builder.expect(item, terms.part(expected, "listed"))
    return Literal("Array", terms.standard("Array", terms.type_of(items[0] if items else None)), expected.scope)


def on_dictionary_literal(builder: SwiftBuilder, node: Node) -> Term | None:
    expected, items = expected_at(builder, node), builder.visit_children(node)
    for position, item in enumerate(items):
        builder.expect(item, terms.item(terms.element(terms.unwrap(expected)), position % 2))
    return Literal("Dictionary", terms.standard("Dictionary", *map(terms.type_of, items[:2])), expected.scope)


def _collection_type(builder: SwiftBuilder, literal: Term | None) -> Term | None:
    """In `[A]()` the items are types."""
    if not isinstance(literal, Literal) or not isinstance(literal.value, terms.Standard):
        return None
    items = [item.value if isinstance(item, terms.TypeOf) else None for item in literal.value.arguments]
    return terms.standard(literal.default_type, *(_collection_type(builder, item) or item for item in items))


def on_line_string_literal(builder: SwiftBuilder, node: Node) -> Term | None:
    builder.visit_children(node)
    return _literal("String")


on_multi_line_string_literal = on_raw_string_literal = on_line_string_literal


def on_interpolated_expression(builder: SwiftBuilder, node: Node) -> Term | None:
    return builder.visit_field(node, "value")


def _literal(default_type: str) -> Term:
    return Literal(default_type, terms.standard(default_type))


on_hex_literal = on_bin_literal = on_oct_literal = on_integer_literal = giving(_literal("Int"))
on_real_literal = giving(_literal("Double"))
on_boolean_literal = giving(_literal("Bool"))
on_nil_literal = giving(Literal("Optional", None, NOWHERE))
