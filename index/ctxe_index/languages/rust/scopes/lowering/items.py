"""Lowers Rust's items."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from ctxe_index.languages.rust import grammar
from ctxe_index.languages.rust.imports import CRATE
from ctxe_index.languages.rust.scopes.lowering import expressions, types
from ctxe_index.languages.rust.scopes.lowering.builder import PUB, RustBuilder
from ctxe_index.languages.rust.scopes.vocabulary import FIELD, ITEMS, MACRO, METHOD, CrateRoot, Glob
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term

_AS_ARGUMENTS = ("Item", "Target", "Output")


# Modules


def on_mod_item(builder: RustBuilder, node: Node) -> None:
    if not (name := node.child_by_field_name("name")):
        return
    flags, body = Flag.MACRO_USE.when(_has_attribute(node, "macro_use")), node.child_by_field_name("body")
    if not body:
        statements = grammar.module_imports(node, grammar.plain_name(name), builder.inline_modules)
        module = builder.mark(builder.spelled(terms.union(map(terms.Module, statements)), name), "import")
        builder.declare(name, "import", node, space=TYPE, flags=flags, value=module)
        return
    outer = builder.module, builder.inline_modules
    with builder.open("namespace", node, builder.declare(name, "namespace", node, space=TYPE, flags=flags)) as scope:
        scope.parent = NOWHERE  # A module does not see the names around it.
        builder.module, builder.inline_modules = scope, (*builder.inline_modules, grammar.plain_name(name))
        builder.visit(body)
    builder.module, builder.inline_modules = outer


def on_extern_crate_declaration(builder: RustBuilder, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        statement = Import(builder.text(name), name.start_point[0] + 1, builder.inline_modules, CRATE)
        crate = CrateRoot() if statement.specifier == "self" else terms.Module(statement)
        flags, alias = Flag.MACRO_USE.when(_has_attribute(node, "macro_use")), node.child_by_field_name("alias")
        value = builder.mark(builder.spelled(crate, name), "import")
        builder.declare(alias or name, "import", node, space=TYPE, flags=flags, value=value)


def on_use_declaration(builder: RustBuilder, node: Node) -> None:
    _use_tree(builder, node.child_by_field_name("argument"), None, node)


def _use_tree(builder: RustBuilder, node: Node | None, prefix: Term | None, whole: Node) -> None:
    if node is None or node.is_extra:
        return
    if node.type == "use_list":
        for child in node.named_children:
            _use_tree(builder, child, prefix, whole)
    elif node.type == "scoped_use_list":
        _use_tree(builder, node.children[-1], _use_path(builder, node.child_by_field_name("path"), prefix, TYPE), whole)
    elif node.type == "use_wildcard":
        glob = Glob(_use_path(builder, next(iter(node.named_children), None), prefix, TYPE))
        builder.wildcard(glob)
        if PUB.match(builder.source, whole.start_byte):
            builder.notes.public_globs.append(glob)
    else:
        alias = node.child_by_field_name("alias")
        value = _use_path(builder, node.child_by_field_name("path") if alias else node, prefix, ITEMS)
        name = alias or node.child_by_field_name("name") or node
        if name.type != "self":
            builder.declare(name, "import", whole, space=ITEMS, value=value)
        elif own_name := terms.last_name(value):
            binding = builder.declare_hidden(own_name, "import", whole, value=value)
            binding.at, binding.space = name.start_byte, TYPE


def _use_path(builder: RustBuilder, node: Node | None, prefix: Term | None, space: int) -> Term | None:
    if node is None:
        return prefix
    if node.type == "scoped_identifier":
        prefix, node = _use_path(builder, node.child_by_field_name("path"), prefix, TYPE), node.children[-1]
    return builder.mark(
        types.segment(builder, prefix, node, space) if prefix else types.path(builder, node, space), "import"
    )


def on_macro_definition(builder: RustBuilder, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        builder.declare(
            name, "macro", node, space=MACRO, flags=Flag.MACRO_EXPORT.when(_has_attribute(node, "macro_export"))
        )
    for rule in node.named_children[1:]:
        builder.visit(rule)


# Functions and values


def on_function_item(builder: RustBuilder, node: Node) -> None:
    name, parameters = node.child_by_field_name("name"), node.child_by_field_name("parameters")
    kind: BindingKind = "method" if builder.scope.kind == "type" else "function"
    takes_self = parameters and any(
        one.type == "self_parameter" or one.children[0].type == "self" or builder.text(one).startswith("mut self")
        for one in parameters.named_children
        if one.child_count
    )
    space = VALUE | (MACRO if _has_attribute(node, "proc_macro") else 0) | (METHOD if takes_self else 0)
    with builder.open("function", node, name and _item(builder, name, kind, node, space)) as scope:
        types.generics(builder, node)
        for parameter in parameters.named_children if parameters else ():
            if parameter.type == "parameter":
                expressions.function_parameter(builder, parameter)
            elif parameter.type == "self_parameter":
                builder.declare(parameter.children[-1], "parameter", parameter, space=VALUE, type=builder.this())
                for lifetime in parameter.named_children[:-1]:
                    builder.visit(lifetime)
        scope.returns = builder.visit_field(node, "return_type")
        builder.expect(builder.visit_field(node, "body"), terms.typed(scope.returns))


on_function_signature_item = on_function_item


def on_const_item(builder: RustBuilder, node: Node) -> None:
    written = builder.visit_field(node, "type")
    if name := node.child_by_field_name("name"):
        _item(builder, name, "constant" if node.type == "const_item" else "variable", node, VALUE).type = written
    builder.visit_field(node, "value")


on_static_item = on_const_item


def on_type_item(builder: RustBuilder, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        binding = _item(builder, name, "type", node, TYPE)
        with builder.open("block", node, binding):
            types.generics(builder, node)
            binding.type = builder.visit_field(node, "type") or builder.visit_field(node, "bounds")


on_associated_type = on_type_item


def _item(builder: RustBuilder, name: Node, kind: BindingKind, node: Node, space: int) -> Binding:
    """In the impl of a trait, its name is also a use of the trait's item."""
    if builder.scope.extends and builder.scope.bases:
        builder.mark(builder.member(terms.typed(builder.scope.bases[0]), name, space), "key")
    return builder.declare(name, kind, node, space=space)


# Types


def on_struct_item(builder: RustBuilder, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if not name:
        return
    is_value = not body or body.type == "ordered_field_declaration_list"
    binding = builder.declare(name, grammar.TYPE_KINDS[node.type], node, space=TYPE | VALUE if is_value else TYPE)
    with _type_scope(builder, node, name, binding) as scope:
        if supertraits := builder.visit_field(node, "bounds"):
            scope.bases = (supertraits,)
        builder.visit(body)


on_union_item = on_enum_item = on_trait_item = on_struct_item


def on_impl_item(builder: RustBuilder, node: Node) -> None:
    if not (written := node.child_by_field_name("type")):
        return
    with _type_scope(builder, node, written, None) as scope:
        extended, trait = builder.visit(written), builder.visit_field(node, "trait")
        scope.extends = extended or terms.External("")
        # Its parameters take the arguments of the type that it extends, in the order in which that names them.
        given = extended.arguments if isinstance(extended, terms.Apply | terms.Standard) else ()
        scope.type_parameters = tuple(term.name if isinstance(term, terms.Name) else "" for term in given)
        scope.bases = (trait,) if trait else ()
        builder.visit_field(node, "body")
        associated = [binding.type for name in _AS_ARGUMENTS for binding in scope.names.get(name, ())]
        if trait and associated:
            generic, arguments = (trait.generic, trait.arguments) if isinstance(trait, terms.Apply) else (trait, ())
            scope.bases = (terms.Apply(generic, (*arguments, *associated)),)


@contextmanager
def _type_scope(builder: RustBuilder, node: Node, own_type: Node, owner: Binding | None) -> Iterator[Scope]:
    with builder.open("block", node):
        own = builder.declare_hidden("Self", "type", own_type)
        with builder.open("type", node, owner) as scope:
            own.type = terms.This(scope.index)
            types.generics(builder, node)
            yield scope


def on_field_declaration(builder: RustBuilder, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        builder.declare(name, "field", node, space=FIELD, type=builder.visit_field(node, "type"))


def on_ordered_field_declaration_list(builder: RustBuilder, node: Node) -> None:
    for position, written in enumerate(node.children_by_field_name("type")):
        field = builder.declare_hidden(str(position), "field", written)
        field.space, field.type = FIELD, builder.visit(written)


def on_enum_variant(builder: RustBuilder, node: Node) -> None:
    name, body, enum = node.child_by_field_name("name"), node.child_by_field_name("body"), builder.scope
    builder.visit_field(node, "value")
    if not name:
        return
    binding = builder.declare(name, "constant", node, space=VALUE | TYPE)
    if body and body.type == "ordered_field_declaration_list":
        with builder.open("function", node, binding) as scope:
            for written in body.children_by_field_name("type"):
                types.positional(builder, written, "", builder.visit(written))
        parameters = [terms.Name(own, node.start_byte, enum.index, TYPE) for own in enum.type_parameters]
        scope.returns = terms.apply(terms.Object(enum.index), parameters)
        return
    binding.type = terms.Object(enum.index)
    if body:
        with builder.open("type", node, binding):
            builder.visit(body)


def _has_attribute(item: Node, name: str) -> bool:
    return any(name in written for written in grammar.attributes(item))
