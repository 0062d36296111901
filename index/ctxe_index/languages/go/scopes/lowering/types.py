"""Lowers Go's types and signatures. A pointer is the type that it points to."""

from tree_sitter import Node

from ctxe_index.languages.go import grammar
from ctxe_index.languages.go.scopes.lowering.builder import GoBuilder
from ctxe_index.languages.go.scopes.vocabulary import CALLED, CHANNEL, MAP, NAMES, SLICE
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import Term

on_pointer_type = on_parenthesized_type = on_negated_type = GoBuilder.visit_last


def on_type_identifier(builder: GoBuilder, node: Node) -> Term | None:
    return None if builder.text(node) in ("", "_") else builder.name(node, NAMES)


on_identifier = on_package_identifier = on_type_identifier


def on_qualified_type(builder: GoBuilder, node: Node) -> Term | None:
    package, name = builder.visit_field(node, "package"), node.child_by_field_name("name")
    return name and builder.member(package, name, NAMES)


def on_generic_type(builder: GoBuilder, node: Node) -> Term | None:
    arguments = node.child_by_field_name("type_arguments")
    return terms.apply(builder.visit_field(node, "type"), builder.visit_children(arguments) if arguments else ())


def on_type_elem(builder: GoBuilder, node: Node) -> Term | None:
    """A union has no members."""
    alternatives = builder.visit_children(node)
    return alternatives[0] if len(alternatives) == 1 else None


on_type_constraint = on_type_elem


def on_slice_type(builder: GoBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "length")
    return terms.standard(SLICE, builder.visit_field(node, "element"))


on_array_type = on_implicit_length_array_type = on_slice_type


def on_map_type(builder: GoBuilder, node: Node) -> Term | None:
    return terms.standard(MAP, builder.visit_field(node, "key"), builder.visit_field(node, "value"))


def on_channel_type(builder: GoBuilder, node: Node) -> Term | None:
    return terms.standard(CHANNEL, builder.visit_field(node, "value"))


def on_function_type(builder: GoBuilder, node: Node) -> Term | None:
    with builder.open("function", node) as scope:
        signature(builder, node)
    return terms.Function(scope.index)


def on_struct_type(builder: GoBuilder, node: Node) -> Term | None:
    with builder.open("type", node) as scope:
        _members(builder, node)
    return terms.Object(scope.index)


on_interface_type = on_struct_type


def on_type_spec(builder: GoBuilder, node: Node) -> None:
    name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
    if not name or not written:
        return
    kind, whole = grammar.type_kind(node), grammar.with_keyword(node)
    binding = builder.declare(name, kind, whole, space=NAMES)
    with builder.open("block" if node.type == "type_alias" else "type", node, binding) as scope:
        builder.visit_field(node, "type_parameters")
        if node.type == "type_alias":
            binding.kind, binding.type = "type", builder.visit(written)
        elif kind != "type":
            _members(builder, written)
        elif underlying := builder.visit(written):
            if isinstance(underlying, terms.Function):
                builder.declare_hidden(CALLED, "field", written).type = underlying
            else:
                scope.interfaces = (underlying,)


on_type_alias = on_type_spec


def on_type_parameter_declaration(builder: GoBuilder, node: Node) -> None:
    bound = builder.visit_field(node, "type")
    for name in grammar.named(node, "name"):
        builder.type_parameter(name, bound)


def on_field_declaration(builder: GoBuilder, node: Node) -> None:
    written = node.child_by_field_name("type")
    field_type = builder.visit(written)
    names = list(grammar.named(node, "name"))
    if not names and field_type and (embedded := grammar.type_name(written)):
        names = [embedded]
        builder.scope.interfaces += (field_type,)
    for name in names:
        builder.declare(name, "field", node, type=field_type)


def on_method_elem(builder: GoBuilder, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        with builder.open("function", node, builder.declare(name, "method", node)):
            signature(builder, node)


def signature(builder: GoBuilder, node: Node) -> None:
    """Fill the current function scope."""
    builder.visit_field(node, "type_parameters")
    parameters, result = node.child_by_field_name("parameters"), node.child_by_field_name("result")
    if parameters:
        builder.scope.parameters = tuple(_parameters(builder, parameters, node))
    if result and result.type == "parameter_list":
        results = [binding.type for binding in _parameters(builder, result, node)]
        builder.scope.returns = results[0] if len(results) == 1 else terms.tuple_of(results)
    else:
        builder.scope.returns = builder.visit(result)


def local_parameter(builder: GoBuilder, name: Node, whole: Node, function: Node, written: Term | None) -> Binding:
    """Only the body sees it: in `func(token token.Kind)` the second `token` is a package."""
    binding = builder.declare(name, "parameter", whole, space=NAMES, flags=Flag.ORDERED, type=written)
    body = function.child_by_field_name("body")
    binding.since = body.start_byte if body else function.end_byte
    return binding


def _parameters(builder: GoBuilder, parameters: Node, function: Node) -> list[Binding]:
    bindings = []
    for node in parameters.named_children:
        if node.is_extra:
            continue
        written = builder.visit_field(node, "type")
        is_rest = node.type == "variadic_parameter_declaration"
        written = terms.standard(SLICE, written) if is_rest else written
        own = [local_parameter(builder, name, node, function, written) for name in grammar.named(node, "name")]
        for binding in own or [builder.declare_hidden("", "parameter", node)]:
            binding.type = written
            binding.flags |= Flag.REST.when(is_rest)
            bindings.append(binding)
    return bindings


def _members(builder: GoBuilder, node: Node) -> None:
    for child in node.named_children:
        if (embedded := builder.visit(child)) and child.type == "type_elem":
            builder.scope.interfaces += (embedded,)
