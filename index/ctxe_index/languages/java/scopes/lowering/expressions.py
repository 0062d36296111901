"""Lowers Java's types and expressions."""

from tree_sitter import Node

from ctxe_index.languages.java import grammar
from ctxe_index.languages.java.scopes.lowering.builder import JavaBuilder
from ctxe_index.languages.jvm.vocabulary import ARRAY, BOOLEAN, METHOD, NULL, STRING, Arithmetic, jdk
from ctxe_index.model import terms
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.builder import giving
from ctxe_index.syntax.parsing import child, children, parts

_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||")


# Types


def on_type_identifier(builder: JavaBuilder, node: Node) -> Term | None:
    return None if builder.text(node) == "var" else builder.name(node, TYPE)


def on_scoped_type_identifier(builder: JavaBuilder, node: Node) -> Term | None:
    outer, *annotations, last = parts(node)
    for annotation in annotations:
        builder.visit(annotation)
    return builder.member(builder.visit(outer), last, TYPE)


def on_generic_type(builder: JavaBuilder, node: Node) -> Term | None:
    return terms.apply(builder.visit(parts(node)[0]), type_arguments(builder, node))


def type_arguments(builder: JavaBuilder, node: Node) -> list[Term | None]:
    return [builder.visit(argument) for argument in parts(child(node, "type_arguments"))]


def on_array_type(builder: JavaBuilder, node: Node) -> Term | None:
    return with_dimensions(builder, builder.visit_field(node, "element"), node)


def with_dimensions(builder: JavaBuilder, element: Term | None, node: Node) -> Term | None:
    for dimensions in node.children_by_field_name("dimensions"):
        builder.visit(dimensions)
        for _ in children(dimensions, "["):
            element = jdk(ARRAY, element)
    return element


def on_integral_type(builder: JavaBuilder, node: Node) -> Term | None:
    return terms.External(builder.text(node))


on_floating_point_type = on_boolean_type = on_void_type = on_integral_type
on_wildcard = on_annotated_type = on_parenthesized_expression = on_expression_statement = JavaBuilder.visit_last


def qualified(builder: JavaBuilder, name: Node | None) -> Term | None:
    """A type that the grammar reads as a dotted name."""
    segments = grammar.segments(name)
    found: Term | None = builder.name(segments[0], TYPE) if segments else None
    for part in segments[1:]:
        found = builder.member(found, part, TYPE)
    return found


def on_annotation(builder: JavaBuilder, node: Node) -> None:
    annotation = terms.typed(qualified(builder, node.child_by_field_name("name")))
    for argument in parts(node.child_by_field_name("arguments")):
        if argument.type == "element_value_pair" and (key := argument.child_by_field_name("key")):
            builder.mark(builder.member(annotation, key, METHOD), "key")
            builder.visit_field(argument, "value")
        else:
            builder.visit(argument)


on_marker_annotation = on_annotation

# Literals


def on_decimal_integer_literal(builder: JavaBuilder, node: Node) -> Term | None:
    return terms.External("long" if builder.source[node.end_byte - 1] in b"lL" else "int")


on_hex_integer_literal = on_octal_integer_literal = on_binary_integer_literal = on_decimal_integer_literal


def on_decimal_floating_point_literal(builder: JavaBuilder, node: Node) -> Term | None:
    return terms.External("float" if builder.source[node.end_byte - 1] in b"fF" else "double")


on_hex_floating_point_literal = on_decimal_floating_point_literal
on_character_literal = giving(terms.External("char"))
on_string_literal = giving(STRING)
on_false = on_true = giving(BOOLEAN)
on_null_literal = giving(NULL)


def on_class_literal(builder: JavaBuilder, node: Node) -> Term | None:
    return jdk("Class", builder.visit_last(node))


# Names


def on_identifier(builder: JavaBuilder, node: Node) -> Term | None:
    return None if node.is_missing else builder.name(node, VALUE)


def on_this(builder: JavaBuilder, node: Node) -> Term | None:
    return builder.this()


def on_super(builder: JavaBuilder, node: Node) -> Term | None:
    return terms.super_of(builder.this())


def visit_receiver(builder: JavaBuilder, node: Node | None) -> Term | None:
    """What stands before a dot, which may also be a type or a package."""
    if node and node.type == "identifier":
        return builder.name(node, VALUE | TYPE)
    return on_field_access(builder, node, VALUE | TYPE) if node and node.type == "field_access" else builder.visit(node)


def on_field_access(builder: JavaBuilder, node: Node, space: int = VALUE) -> Term | None:
    receiver, field = _object_of(builder, node), node.child_by_field_name("field")
    if field is None or field.type == "this":
        return _enclosing_instance(builder, receiver)
    return builder.member(receiver, field, space)


def _object_of(builder: JavaBuilder, node: Node) -> Term | None:
    written = node.child_by_field_name("object")
    receiver = visit_receiver(builder, written)
    if written and written.type != "super" and child(node, "super"):
        outer = _enclosing_instance(builder, receiver)
        return terms.super_of(outer) if isinstance(outer, terms.This) else outer
    return receiver


def _enclosing_instance(builder: JavaBuilder, named: Term | None) -> Term | None:
    for scope in builder.record.scopes_around(builder.scope.index):
        if scope.kind == "type" and scope.owner and scope.owner.name == terms.last_name(named):
            return terms.This(scope.index)
    return terms.typed(named)


# Calls


def visit_arguments(builder: JavaBuilder, node: Node) -> list[Term | None]:
    return [builder.visit(argument) for argument in parts(node.child_by_field_name("arguments"))]


def on_method_invocation(builder: JavaBuilder, node: Node) -> Term | None:
    # A chain of calls nests to the left, and may be longer than the stack is deep.
    chain = [node]
    while (inner := chain[-1].child_by_field_name("object")) and inner.type == "method_invocation":
        chain.append(inner)
    result = _object_of(builder, chain[-1])
    for link in reversed(chain):
        name = link.child_by_field_name("name") or link
        callee = (
            builder.member(result, name, METHOD) if link.child_by_field_name("object") else builder.name(name, METHOD)
        )
        explicit = type_arguments(builder, link)
        result = builder.call(
            link, terms.apply(callee, explicit) if explicit else callee, visit_arguments(builder, link)
        )
    return result


def on_method_reference(builder: JavaBuilder, node: Node) -> Term | None:
    written = parts(node)
    receiver = visit_receiver(builder, written[0])
    type_arguments(builder, node)
    if child(node, "new") or len(written) < 2:
        return receiver
    return builder.member(receiver, written[-1], METHOD)


def on_object_creation_expression(builder: JavaBuilder, node: Node) -> Term | None:
    written = node.child_by_field_name("type")
    outer = parts(node)[0] if node.children[0].type != "new" else None
    if outer and written and written.type == "type_identifier":
        created: Term | None = builder.member(builder.visit(outer), written, TYPE)
    else:
        builder.visit(outer)
        created = builder.visit(written)
    instance = builder.construct(node, created, visit_arguments(builder, node))
    if not (body := child(node, "class_body")):
        return terms.first(instance, terms.typed(created))
    with builder.inside(builder.anonymous_class(body, [created])) as scope:
        builder.visit(body)
    return terms.Object(scope.index)


def on_explicit_constructor_invocation(builder: JavaBuilder, node: Node) -> None:
    builder.visit_field(node, "object")
    keyword, scope, arguments = (
        node.child_by_field_name("constructor"),
        builder.enclosing("type"),
        visit_arguments(builder, node),
    )
    if keyword and scope and scope.owner:
        if keyword.type == "this":
            builder.delegate(keyword, builder.this(), scope.owner.name, arguments)
        elif scope.bases:
            builder.delegate(keyword, scope.bases[0], terms.last_name(scope.bases[0]), arguments)


# Operators


def on_cast_expression(builder: JavaBuilder, node: Node) -> Term | None:
    cast = terms.typed(terms.union([builder.visit(written) for written in node.children_by_field_name("type")]))
    builder.expect(builder.visit_field(node, "value"), cast)
    return cast


def on_array_creation_expression(builder: JavaBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "value")
    return with_dimensions(builder, builder.visit_field(node, "type"), node)


def on_array_access(builder: JavaBuilder, node: Node) -> Term | None:
    return terms.item(builder.visit_children(node)[0])


def on_ternary_expression(builder: JavaBuilder, node: Node) -> Term | None:
    choices = [choice for choice in builder.visit_children(node)[1:] if choice is not NULL]
    return terms.union(choices) if all(choices) else terms.first(*choices)


def on_assignment_expression(builder: JavaBuilder, node: Node) -> Term | None:
    target = builder.mark(builder.visit_field(node, "left"), "write")
    builder.expect(builder.visit_field(node, "right"), target)
    return target


def on_update_expression(builder: JavaBuilder, node: Node) -> Term | None:
    return builder.mark(builder.visit_last(node), "write")


def on_unary_expression(builder: JavaBuilder, node: Node) -> Term | None:
    operand = builder.visit_last(node)
    return BOOLEAN if child(node, "!") else Arithmetic(False, (operand,))


def on_binary_expression(builder: JavaBuilder, node: Node) -> Term | None:
    operator, waiting = node.children[1].type, []
    left: Node | None = node
    while left and left.type == "binary_expression" and left.children[1].type == operator:
        waiting.append(left.child_by_field_name("right"))
        left = left.child_by_field_name("left")
    operands = [builder.visit(operand) for operand in (left, *reversed(waiting))]
    if operator in _COMPARISONS:
        return BOOLEAN
    if operator == "+" and any(operand is STRING for operand in operands):
        return STRING
    return Arithmetic(operator == "+", tuple(operands[:1] if operator in ("<<", ">>", ">>>") else operands))
