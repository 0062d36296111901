"""Lowers expressions and statements."""

from tree_sitter import Node

from ctxe_index.languages.c import grammar
from ctxe_index.languages.c.scopes.lowering import types
from ctxe_index.languages.c.scopes.lowering.builder import CBuilder
from ctxe_index.languages.c.scopes.vocabulary import ARROW, DEREFERENCE, LABEL, MEMBERS, pointer_to
from ctxe_index.model import terms
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.syntax.builder import giving
from ctxe_index.syntax.parsing import first_part

_CASTS = (b"static_cast", b"dynamic_cast", b"reinterpret_cast", b"const_cast")
_TESTS = frozenset(["==", "!=", "<", ">", "<=", ">=", "&&", "||"])
_BOOL = terms.External("bool")


on_parenthesized_expression = on_comma_expression = on_expression_statement = CBuilder.visit_last
on_string_literal = on_raw_string_literal = giving(pointer_to(terms.External("char")))
on_true = on_false = giving(_BOOL)


def on_identifier(builder: CBuilder, node: Node) -> Term | None:
    return types.named(builder, node, builder.space_at(node.start_byte))


on_qualified_identifier = on_template_function = on_namespace_identifier = on_identifier


def on_number_literal(builder: CBuilder, node: Node) -> Term | None:
    text = builder.text(node).lower()
    is_real = not text.startswith("0x") and ("." in text or "e" in text)
    return terms.External(("float" if text.endswith("f") else "double") if is_real else "int")


on_char_literal = giving(terms.External("char"))


def on_this(builder: CBuilder, node: Node) -> Term | None:
    return pointer_to(builder.this())


def on_field_expression(builder: CBuilder, node: Node) -> Term | None:
    receiver, field = builder.visit_field(node, "argument"), node.child_by_field_name("field")
    if field and field.type == "qualified_identifier":
        return builder.visit(field)
    operator = node.child_by_field_name("operator")
    receiver = terms.part(receiver, ARROW) if operator and operator.type == "->" else receiver
    return types.named(builder, field, MEMBERS, receiver, of=True)


def on_call_expression(builder: CBuilder, node: Node) -> Term | None:
    function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if function and function.type == "template_function" and grammar.bare(function).text in _CASTS:
        builder.visit(arguments)
        return terms.typed(next(iter(types.type_arguments(builder, function.child_by_field_name("arguments"))), None))
    callee = builder.visit(function)
    given = builder.visit_children(arguments) if arguments else []
    return callee if function and function.type == "primitive_type" else builder.call(node, callee, given)


def on_new_expression(builder: CBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "placement")
    made = types.type_in(builder, node)
    if not builder.visit_field(node, "declarator"):
        construct(builder, node, made, node.child_by_field_name("arguments"))
    return pointer_to(made)


def on_compound_literal_expression(builder: CBuilder, node: Node) -> Term | None:
    made = types.type_in(builder, node)
    construct(builder, node, made, node.child_by_field_name("value"))
    return terms.typed(made)


def construct(builder: CBuilder, node: Node, made: Term | None, arguments: Node | None) -> None:
    if arguments and arguments.type == "initializer_list":
        given = _initializers(builder, arguments, terms.typed(made))
    else:
        given = builder.visit_children(arguments) if arguments else []
    if builder.is_cpp:
        builder.call(node, made, given, new=True)


def initial(builder: CBuilder, node: Node | None, target: Term | None) -> Term | None:
    """A value that goes into `target`, whose members a list may name."""
    if node and node.type == "initializer_list":
        _initializers(builder, node, target)
        return None
    return builder.visit(node)


def on_initializer_list(builder: CBuilder, node: Node) -> Term | None:
    return initial(builder, node, None)


def _initializers(builder: CBuilder, node: Node, target: Term | None) -> list[Term | None]:
    given: list[Term | None] = []
    is_counted = True
    for child in node.named_children:
        if child.type == "initializer_pair":
            inner, is_counted = target, False
            for designator in child.children_by_field_name("designator"):
                inner = _designated(builder, designator, inner)
            initial(builder, child.child_by_field_name("value"), inner)
        elif not child.is_extra or child.is_error:
            given.append(initial(builder, child, terms.element(target, len(given) if is_counted else None)))
    return given


def _designated(builder: CBuilder, designator: Node, target: Term | None) -> Term | None:
    if designator.type.startswith("subscript"):
        builder.visit(designator)
        return terms.item(target)
    return builder.mark(types.named(builder, first_part(designator) or designator, MEMBERS, target, of=True), "write")


def on_cast_expression(builder: CBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "value")
    return terms.typed(types.loosely(builder, node.child_by_field_name("type")))


def on_sizeof_expression(builder: CBuilder, node: Node) -> None:
    types.loosely(builder, node.child_by_field_name("type") or node.child_by_field_name("value"))


def on_offsetof_expression(builder: CBuilder, node: Node) -> None:
    types.named(
        builder, node.child_by_field_name("member"), MEMBERS, terms.typed(builder.visit_field(node, "type")), of=True
    )


def on_pointer_expression(builder: CBuilder, node: Node) -> Term | None:
    value = builder.visit_field(node, "argument")
    return terms.part(value, DEREFERENCE) if node.children[0].type == "*" else pointer_to(terms.type_of(value))


def on_subscript_expression(builder: CBuilder, node: Node) -> Term | None:
    return terms.item(builder.visit_children(node)[0])


def on_binary_expression(builder: CBuilder, node: Node) -> Term | None:
    left, _ = builder.visit_field(node, "left"), builder.visit_field(node, "right")
    operator = node.child_by_field_name("operator")
    if not operator or operator.type in _TESTS:
        return _BOOL
    return terms.part(left, operator.type) if operator.type in "+-" or builder.is_cpp else None


def on_conditional_expression(builder: CBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "condition")
    return terms.union([builder.visit_field(node, "consequence"), builder.visit_field(node, "alternative")])


def on_assignment_expression(builder: CBuilder, node: Node) -> Term | None:
    target = builder.mark(builder.visit_field(node, "left"), "write")
    initial(builder, node.child_by_field_name("right"), target)
    return target


def on_update_expression(builder: CBuilder, node: Node) -> Term | None:
    return builder.mark(builder.visit_field(node, "argument"), "write")


def on_lambda_expression(builder: CBuilder, node: Node) -> Term | None:
    captures = node.child_by_field_name("captures")
    made = []
    for capture in captures.named_children if captures else ():
        if capture.type == "lambda_capture_initializer" and (name := capture.child_by_field_name("left")):
            made.append((name, builder.visit_field(capture, "right")))
        else:
            builder.visit(capture)
    with builder.open("function", node) as scope:
        for name, value in made:
            builder.declare(name, "variable", value=value, space=VALUE, flags=Flag.ORDERED)
        builder.visit_field(node, "template_parameters")
        if head := node.child_by_field_name("declarator"):
            types.parameters(builder, head)
            scope.returns = types.result(builder, head, None)
        builder.visit_field(node, "body")
    return terms.Function(scope.index)


# Statements


def on_compound_statement(builder: CBuilder, node: Node) -> Term | None:
    with builder.open("block", node):
        return builder.visit_last(node)


def on_if_statement(builder: CBuilder, node: Node) -> None:
    if not builder.is_cpp and node.type != "for_statement":
        builder.visit_children(node)
    else:
        on_compound_statement(builder, node)


on_for_statement = on_while_statement = on_switch_statement = on_if_statement


def on_catch_clause(builder: CBuilder, node: Node) -> Term | None:
    with builder.open("block", node):
        types.parameters(builder, node)
        return builder.visit_field(node, "body")


def on_return_statement(builder: CBuilder, node: Node) -> None:
    function = builder.enclosing("function")
    value = initial(builder, first_part(node), terms.typed(function.returns) if function else None)
    if function and not function.returns and builder.is_cpp:
        function.returns = terms.type_of(value)


def on_statement_identifier(builder: CBuilder, node: Node) -> Term | None:
    if node.parent and node.parent.type == "labeled_statement":
        builder.declare(node, "constant", space=LABEL, scope=builder.enclosing("function"))
        return None
    return builder.name(node, LABEL)
