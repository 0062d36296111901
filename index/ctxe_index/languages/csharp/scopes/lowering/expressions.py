"""Lowers C#'s expressions."""

from collections.abc import Sequence

from tree_sitter import Node

from ctxe_index.languages.csharp.scopes.lowering import types
from ctxe_index.languages.csharp.scopes.lowering.builder import CSharpBuilder
from ctxe_index.languages.csharp.scopes.lowering.types import array_of
from ctxe_index.languages.csharp.scopes.vocabulary import INDEXER, Arithmetic, ByReference, NonNull, Result, TargetTyped
from ctxe_index.model import terms
from ctxe_index.model.terms import TYPE, VALUE, Call, Term
from ctxe_index.syntax.builder import giving
from ctxe_index.syntax.parsing import child, children, parts

BOOLEAN = terms.standard("Boolean")
_STRING = terms.standard("String")
_TESTS = {"==", "!=", "<", ">", "<=", ">=", "&&", "||"}
_INTEGER_SUFFIXES = {"": "Int32", "u": "UInt32", "l": "Int64", "ul": "UInt64", "lu": "UInt64"}
_REAL_SUFFIXES = {"f": "Single", "m": "Decimal"}
_INT32_DIGITS = 9


def target_typed(builder: CSharpBuilder, node: Node, *, is_collection: bool = False) -> Term:
    return TargetTyped(builder.add_scope("block", node).index, is_collection)


# Names


def on_identifier(builder: CSharpBuilder, node: Node) -> Term | None:
    return types.simple_name(builder, node, VALUE | TYPE)


on_generic_name = on_identifier


def on_this(builder: CSharpBuilder, node: Node) -> Term | None:
    return builder.this()


def on_base(builder: CSharpBuilder, node: Node) -> Term | None:
    return terms.super_of(builder.this())


def on_member_access_expression(builder: CSharpBuilder, node: Node, space: int = VALUE | TYPE) -> Term | None:
    receiver = builder.visit_field(node, "expression")
    member = types.simple_name(builder, node.child_by_field_name("name"), space, receiver)
    if isinstance(receiver, terms.Name):
        builder.notes.accessed[receiver.at] = terms.last_name(member)
    return member


def on_conditional_access_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    receiver = builder.visit_field(node, "condition")
    builder.before_question_mark = receiver and NonNull(receiver)
    return builder.last(node)


def on_member_binding_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    return types.simple_name(builder, node.child_by_field_name("name"), VALUE, builder.before_question_mark)


def on_element_binding_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    return _indexed(builder, builder.before_question_mark, node)


def on_element_access_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    return _indexed(builder, builder.visit_field(node, "expression"), node.child_by_field_name("subscript"))


def _indexed(builder: CSharpBuilder, receiver: Term | None, subscript: Node | None) -> Term | None:
    arguments = [builder.last(argument) for argument in children(subscript, "argument")]
    if subscript and any(child(argument, "range_expression") for argument in subscript.named_children):
        return receiver
    return terms.invoke(terms.attribute(receiver, INDEXER), *arguments)


def on_parenthesized_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    return next(reversed(builder.operands(node)), None)


on_postfix_unary_expression = on_prefix_unary_expression = on_parenthesized_expression
on_checked_expression = on_ref_expression = on_arrow_expression_clause = on_parenthesized_expression

# Calls


def on_invocation_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    function = node.child_by_field_name("function")
    if function and function.text == b"nameof":
        builder.visit_field(node, "arguments")
        return _STRING
    if function and function.type == "member_access_expression":
        callee = on_member_access_expression(builder, function, VALUE)
    elif function and function.type in ("identifier", "generic_name"):
        callee = types.simple_name(builder, function, VALUE)
    else:
        callee = builder.visit(function)
    call = called(builder, node, callee, parts(listed) if (listed := child(node, "argument_list")) else [])
    return call and Result(call)


def called(
    builder: CSharpBuilder, node: Node, callee: Term | None, arguments: Sequence[Node], *, new: bool = False
) -> Call | None:
    values, labels = [], []
    for argument in arguments:
        name = argument.child_by_field_name("name")
        labels.append(builder.label(callee, name).name if name else "")
        value = builder.last(argument)
        if child(argument, "out", "ref"):
            value = ByReference(builder.mark(value, "write"))
        values.append(value)
    return builder.call(node, callee, values, labels if any(labels) else (), new=new)


def on_object_creation_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    written = types.type_field(builder, node)
    return _created(builder, node, written, terms.typed(written))


def on_implicit_object_creation_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    place = target_typed(builder, node)
    return _created(builder, node, terms.static(place), place)


def _created(builder: CSharpBuilder, node: Node, callee: Term | None, created: Term | None) -> Term | None:
    called(builder, node, callee, parts(listed) if (listed := child(node, "argument_list")) else [], new=True)
    if initializer := child(node, "initializer_expression"):
        _initialize(builder, initializer, created)
    return created


def _initialize(builder: CSharpBuilder, initializer: Node, created: Term | None) -> None:
    for item in parts(initializer):
        if item.type != "assignment_expression":
            builder.expect(builder.visit(item), terms.element(created))
        elif (left := item.child_by_field_name("left")) and left.type == "identifier":
            store(
                builder, builder.mark(builder.member(created, left, VALUE), "write"), item.child_by_field_name("right")
            )
        else:
            store(builder, _indexed(builder, created, left), item.child_by_field_name("right"))


def store(builder: CSharpBuilder, target: Term | None, value: Node | None) -> None:
    if value and value.type == "initializer_expression":
        _initialize(builder, value, target)
    else:
        builder.expect(builder.visit(value), target)


def on_with_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    copied = builder.visit(node.children[0])
    for item in children(node, "with_initializer"):
        if name := child(item, "identifier"):
            store(builder, builder.mark(builder.member(copied, name, VALUE), "write"), item.children[-1])
    return copied


def on_anonymous_object_creation_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    scope = builder.add_scope("type", node)
    name = None
    for part in parts(node):
        if part.next_sibling and part.next_sibling.type == "=":
            name = part
            continue
        value = builder.visit(part)
        if name:
            builder.declare(name, "property", space=VALUE, value=value, scope=scope)
        elif implied := terms.last_name(value):
            builder.declare_hidden(
                implied, "property", part.child_by_field_name("name") or part, value=value, scope=scope
            )
        name = None
    return terms.Object(scope.index)


# Collections


def on_array_creation_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    created = terms.typed(types.type_field(builder, node))
    store(builder, created, child(node, "initializer_expression"))
    return created


on_stackalloc_expression = on_array_creation_expression


def on_implicit_array_creation_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    items = builder.operands(listed) if (listed := child(node, "initializer_expression")) else []
    return array_of(terms.type_of(terms.first(*dict.fromkeys(items))))


def on_collection_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    place = target_typed(builder, node, is_collection=True)
    for item in builder.operands(node):
        builder.expect(item, terms.element(place))

    return place


on_initializer_expression = on_collection_expression
on_collection_element = on_expression_element = on_parenthesized_expression


def on_tuple_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    items = children(node, "argument")
    return types.tuple_of(
        builder, node, [(item.child_by_field_name("name"), terms.type_of(builder.last(item))) for item in items]
    )


# Operators


def on_binary_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    left, right = builder.visit_field(node, "left"), builder.visit_field(node, "right")
    operator = node.child_by_field_name("operator")
    if operator and operator.type == "??":
        builder.expect(right, left)
        return terms.first(left and NonNull(left), right)
    return BOOLEAN if operator and operator.type in _TESTS else Arithmetic(left, right)


def on_conditional_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "condition")
    return either([builder.visit_field(node, "consequence"), builder.visit_field(node, "alternative")])


def on_cast_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    cast = terms.typed(types.type_field(builder, node))
    store(builder, cast, node.child_by_field_name("value"))
    return cast


def on_as_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "left")
    return terms.typed(types.visit_type(builder, node.child_by_field_name("right")))


def on_is_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "left")
    builder.visit_field(node, "right")
    return BOOLEAN


def on_await_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    return terms.unwrap(builder.last(node))


def on_default_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    return terms.typed(types.type_field(builder, node))


def on_typeof_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    types.type_field(builder, node)
    return terms.standard("Type")


# Literals


def on_string_literal(builder: CSharpBuilder, node: Node) -> Term | None:
    return None if builder.source[node.end_byte - 1] == ord("8") else _STRING


on_verbatim_string_literal = on_raw_string_literal = on_string_literal


def on_interpolated_string_expression(builder: CSharpBuilder, node: Node) -> Term | None:
    builder.visit_children(node)
    return _STRING


def on_integer_literal(builder: CSharpBuilder, node: Node) -> Term | None:
    text = builder.text(node).lower()
    digits = text.rstrip("ul")
    is_plain = len(digits) <= _INT32_DIGITS or digits != text
    return terms.standard(_INTEGER_SUFFIXES.get(text[len(digits) :], "Int32")) if is_plain else None


def on_real_literal(builder: CSharpBuilder, node: Node) -> Term | None:
    return terms.standard(_REAL_SUFFIXES.get(builder.text(node)[-1:].lower(), "Double"))


on_boolean_literal = giving(BOOLEAN)
on_character_literal = giving(terms.standard("Char"))
on_null_literal = giving(terms.External("null"))


def either(arms: list[Term | None]) -> Term | None:
    return terms.first(*(arm for arm in arms if arm != terms.External("null")))
