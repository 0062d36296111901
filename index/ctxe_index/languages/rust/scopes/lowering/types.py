"""Lowers Rust's paths, types and generics. A reference is the type that it refers to."""

from tree_sitter import Node

from ctxe_index.languages.rust.grammar import SLICE
from ctxe_index.languages.rust.scopes.lowering.builder import RustBuilder
from ctxe_index.languages.rust.scopes.vocabulary import LIFETIME, MACRO, CrateRoot, OwnModule, ParentModule
from ctxe_index.model import terms
from ctxe_index.model.terms import TYPE, VALUE, Term

# Paths


def path(builder: RustBuilder, node: Node | None, space: int) -> Term | None:
    if node is None:
        return None
    match node.type:
        case "identifier" | "type_identifier" | "primitive_type":
            return builder.name(node, space)
        case "scoped_identifier" | "scoped_type_identifier":
            prefix, name = node.child_by_field_name("path"), node.child_by_field_name("name")
            return name and (
                segment(builder, path(builder, prefix, TYPE), name, space) if prefix else path(builder, name, space)
            )
        case "generic_type" | "generic_type_with_turbofish":
            return with_arguments(builder, path(builder, node.child_by_field_name("type"), space), node)
        case "self":
            return OwnModule(builder.module.index)
        case "super":
            return ParentModule(OwnModule(builder.module.index))
        case "crate":
            return CrateRoot()
    return builder.visit(node)


def segment(builder: RustBuilder, prefix: Term | None, name: Node, space: int) -> Term | None:
    if name.type in ("self", "super"):
        return prefix and (prefix if name.type == "self" else ParentModule(prefix))
    return builder.member(prefix, name, space)


def with_arguments(builder: RustBuilder, generic: Term | None, node: Node) -> Term | None:
    """`Item = T` counts as one more argument, which is how the prelude's traits take it."""
    given = node.child_by_field_name("type_arguments")
    arguments = []
    for child in given.named_children if given else ():
        if child.type == "type_binding":
            name = child.child_by_field_name("name")
            builder.mark(name and builder.member(terms.typed(generic), name, TYPE), "key")
            arguments.append(builder.visit_field(child, "type"))
        elif child.type == "lifetime":
            builder.visit(child)
        elif not child.is_extra and child.type != "trait_bounds":
            arguments.append(builder.visit(child))
    return terms.apply(generic, arguments) if arguments else generic


# Types


def on_type_identifier(builder: RustBuilder, node: Node) -> Term | None:
    return None if builder.text(node) == "_" else path(builder, node, TYPE)


on_scoped_type_identifier = on_generic_type = on_type_identifier
on_reference_type = on_pointer_type = on_dynamic_type = on_abstract_type = RustBuilder.visit_last
on_higher_ranked_trait_bound = RustBuilder.visit_last
on_visibility_modifier = on_line_comment = on_block_comment = on_removed_trait_bound = RustBuilder.skip


def on_attribute(builder: RustBuilder, node: Node) -> None:
    """Its arguments mean what the attribute makes of them."""
    path(builder, node.child(0), MACRO)


def on_primitive_type(builder: RustBuilder, node: Node) -> Term | None:
    return terms.standard(builder.text(node))


def on_bracketed_type(builder: RustBuilder, node: Node) -> Term | None:
    return terms.typed(builder.visit_last(node))


def on_qualified_type(builder: RustBuilder, node: Node) -> Term | None:
    return terms.first(*builder.visit_children(node))


def on_array_type(builder: RustBuilder, node: Node) -> Term | None:
    builder.visit_field(node, "length")
    return terms.standard(SLICE, builder.visit_field(node, "element"))


def on_tuple_type(builder: RustBuilder, node: Node) -> Term | None:
    return terms.tuple_of(builder.visit_children(node))


def on_trait_bounds(builder: RustBuilder, node: Node) -> Term | None:
    return terms.union(builder.visit_children(node))


on_bounded_type = on_trait_bounds


def on_function_type(builder: RustBuilder, node: Node) -> Term | None:
    parameters = node.child_by_field_name("parameters")
    with builder.open("function", node) as scope:
        for child in node.named_children:
            if child.type == "for_lifetimes":
                on_type_parameters(builder, child)
        for written in parameters.named_children if parameters else ():
            positional(
                builder, written, "", builder.visit(written.children[-1] if written.type == "parameter" else written)
            )
        scope.returns = builder.visit_field(node, "return_type")
    return terms.Function(scope.index)


def positional(builder: RustBuilder, node: Node, name: str, written: Term | None) -> None:
    """The next parameter, which has no name in the text."""
    if not node.is_extra:
        binding = builder.declare_hidden(name, "parameter", node)
        binding.type = written
        builder.scope.parameters += (binding,)


# Generics


def generics(builder: RustBuilder, item: Node) -> None:
    builder.visit_field(item, "type_parameters")
    for clause in item.named_children:
        if clause.type == "where_clause":
            builder.visit(clause)


def on_type_parameters(builder: RustBuilder, node: Node) -> None:
    for child in node.named_children:
        name = child if child.type == "lifetime" else child.child_by_field_name("name")
        if not name:
            continue
        if name.type == "lifetime":
            builder.declare(name.children[-1], "type parameter", space=LIFETIME)
            builder.visit_field(child, "bounds")
            continue
        binding = builder.type_parameter(
            name, builder.visit_field(child, "bounds") or builder.visit_field(child, "type")
        )
        binding.value = builder.visit_field(child, "default_type")
        if child.type == "const_parameter":
            binding.space = TYPE | VALUE


def on_where_predicate(builder: RustBuilder, node: Node) -> None:
    left, bounds = builder.visit_field(node, "left"), builder.visit_field(node, "bounds")
    if isinstance(left, terms.Name):
        for scope in (builder.scope, builder.record.scopes[builder.scope.parent]):
            for binding in scope.names.get(left.name, ()):
                if binding.kind == "type parameter":
                    binding.type = terms.union([binding.type, bounds])


def on_lifetime(builder: RustBuilder, node: Node) -> None:
    builder.name(node.children[-1], LIFETIME)
