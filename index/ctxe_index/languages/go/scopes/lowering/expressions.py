"""Lowers Go's expressions."""

from tree_sitter import Node

from ctxe_index.languages.go.scopes.lowering.builder import GoBuilder
from ctxe_index.languages.go.scopes.vocabulary import NAMES
from ctxe_index.model import terms
from ctxe_index.model.terms import Term
from ctxe_index.syntax.parsing import first_part

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


on_parenthesized_expression = on_variadic_argument = GoBuilder.visit_last
on_interpreted_string_literal = on_raw_string_literal = GoBuilder.skip


def on_selector_expression(builder: GoBuilder, node: Node) -> Term | None:
    operand, field = builder.visit_field(node, "operand"), node.child_by_field_name("field")
    return field and builder.member(operand, field, NAMES)


def on_call_expression(builder: GoBuilder, node: Node) -> Term | None:
    callee, given = builder.visit_field(node, "function"), node.child_by_field_name("arguments")
    if type_arguments := node.child_by_field_name("type_arguments"):
        callee = terms.apply(callee, builder.visit_children(type_arguments))
    arguments = builder.visit_children(given) if given else []
    call = builder.call(node, callee, arguments)
    if isinstance(callee, terms.Name) and arguments:
        # The call comes first, since a project may declare these names itself.
        if callee.name in ("new", "make"):
            return terms.first(call, terms.typed(arguments[0]))
        if callee.name in ("append", "min", "max"):
            return terms.first(call, arguments[0])
    return call


def on_type_conversion_expression(builder: GoBuilder, node: Node) -> Term | None:
    """The grammar also reads `f[T](x)` as this."""
    written, operand = builder.visit_field(node, "type"), builder.visit_field(node, "operand")
    if isinstance(written, terms.Apply):
        return terms.first(
            builder.call(node, written, [operand]), terms.invoke(terms.item(written.generic), *written.arguments)
        )
    return terms.typed(written)


def on_type_assertion_expression(builder: GoBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "operand")
    return terms.typed(builder.visit_field(node, "type"))


def on_type_instantiation_expression(builder: GoBuilder, node: Node) -> Term | None:
    generic, *arguments = builder.visit_children(node)
    return terms.apply(generic, arguments)


def on_index_expression(builder: GoBuilder, node: Node) -> Term | None:
    operand = builder.visit_field(node, "operand")
    builder.visit_field(node, "index")
    return terms.item(operand)


def on_slice_expression(builder: GoBuilder, node: Node) -> Term | None:
    return builder.visit_children(node)[0]


def on_unary_expression(builder: GoBuilder, node: Node) -> Term | None:
    operand = builder.visit_field(node, "operand")
    return terms.item(operand) if builder.source.startswith(b"<-", node.start_byte) else operand


def on_binary_expression(builder: GoBuilder, node: Node) -> Term | None:
    left, right = builder.visit_field(node, "left"), builder.visit_field(node, "right")
    operator = node.child_by_field_name("operator")
    if not operator or operator.type in _COMPARISONS:
        return None
    return left if operator.type in ("<<", ">>") else terms.first(left, right)


def on_composite_literal(builder: GoBuilder, node: Node) -> Term | None:
    value = terms.typed(builder.visit_field(node, "type"))
    if body := node.child_by_field_name("body"):
        _literal(builder, body, value)
    return value


def _literal(builder: GoBuilder, body: Node, value: Term | None) -> None:
    for element in body.named_children:
        if element.type == "keyed_element":
            key = (written := element.child_by_field_name("key")) and first_part(written)
            if key and key.type == "identifier" and not _is_collection(value):
                builder.mark(builder.member(value, key, NAMES), "key")
            else:
                _element(builder, written, terms.part(value, "key"))
            _element(builder, element.child_by_field_name("value"), terms.item(value))
        else:
            _element(builder, element, terms.item(value))


def _element(builder: GoBuilder, node: Node | None, implied: Term | None) -> None:
    """An inner literal may leave its type out."""
    inner = node and first_part(node)
    if inner and inner.type == "literal_value":
        _literal(builder, inner, implied)
    else:
        builder.visit(node)


def _is_collection(value: Term | None) -> bool:
    return bool(isinstance(value, terms.Typed) and isinstance(value.type, terms.Standard))
