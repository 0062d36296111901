"""Imports, exports and namespaces."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.nodes import bound_names
from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.languages.typescript.scopes.vocabulary import Container
from ctxe_index.languages.typescript.specifiers import statement_form
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import ANY, NOWHERE, Term

if TYPE_CHECKING:
    from tree_sitter import Node


def export_value(builder: ScriptBuilder, name: str, value: Term | None, whole: Node) -> None:
    """`export default value`, `export = value` or `module.exports = value`."""
    exports = _exports(builder)
    if _is_alias(builder, value):
        builder.declare_hidden(name, "import", whole, value=in_any_space(builder, value), scope=exports)
        return
    builder.adopt(builder.declare_hidden(name, "variable", whole, value=value, scope=exports))
    if isinstance(value, terms.Object) and name == vocabulary.WHOLE_EXPORT:
        for namesakes in builder.record.scopes[value.scope].names.values():
            for binding in namesakes:
                if _is_alias(builder, binding.value):
                    binding.kind, binding.space = "import", ANY


def _exports(builder: ScriptBuilder) -> Scope:
    """A namespace holds its own exports."""
    return builder.scope if builder.scope.kind == "namespace" else builder.exports


def in_any_space(builder: ScriptBuilder, alias: Term | None) -> Term | None:
    """An export passes on a type as well as a value."""
    if not isinstance(alias, terms.Name):
        return alias
    uses = builder.record.uses[alias.name]
    uses[uses.index(alias)] = widened = terms.in_space(alias, ANY)
    return widened


def export_property(builder: ScriptBuilder, name: Node, value: Term | None, whole: Node) -> None:
    if _is_alias(builder, value):
        builder.declare(name, "import", whole, value=value, scope=builder.exports)
    else:
        builder.adopt(builder.declare(name, "variable", whole, flags=Flag.ASSIGNED, value=value, scope=builder.exports))


def _is_alias(builder: ScriptBuilder, value: Term | None) -> bool:
    """Whether an expression only names what is declared elsewhere. A variable's property is a value of its own."""
    root = terms.path_root(value)
    if not isinstance(root, terms.Name):
        return is_required(value)
    declared = builder.record.scopes[0].names.get(root.name, ())
    return root is value or any(binding.kind not in ("variable", "constant") for binding in declared)


def is_required(value: Term | None) -> bool:
    root = terms.path_root(value)
    return isinstance(root, terms.First) and isinstance(root.alternatives[-1], terms.Module)


def on_internal_module(builder: ScriptBuilder, node: Node) -> Term | None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name and name.type == "string":
        return _ambient_module(builder, builder.unquoted(name), node, body)
    names: list[Node] = []
    while name:
        names.insert(0, name.children[-1] if name.child_count else name)
        name = name.children[0] if name.child_count else None
    scope = builder.scope
    for part in names:
        with builder.inside(scope):
            binding = builder.declare(part, "namespace", node)
            scope = builder.add_scope("namespace", node, binding)
            if outer := builder.container:
                builder.notes.containers[scope.index] = Container(outer.root, (*outer.path, binding.name))
        # Blocks of one name see each other's members.
        builder.wildcard(terms.Name(binding.name, NOWHERE, binding.scope, ANY), scope)
    if body:
        with builder.inside(scope):
            builder.visit_children(body)
    return None


on_module = on_internal_module


def _ambient_module(builder: ScriptBuilder, specifier: str, node: Node, body: Node | None) -> Term | None:
    owner = Binding(specifier, "namespace", node.start_byte, builder.scope.index, *node.byte_range, flags=Flag.HIDDEN)
    with builder.open("namespace", node, owner) as scope:
        builder.notes.containers[scope.index] = Container(f'"{specifier}')
        if not builder.notes.containers[0].root:
            builder.wildcard(vocabulary.imported(specifier))  # An augmentation sees what its module exports.
        children = body.named_children if body else []
        for before, child in zip([None, *children], children, strict=False):
            # Here the grammar takes `global` for a statement of its own.
            if child.type == "statement_block" and before and builder.text(before).startswith("global"):
                _global_block(builder, child)
            else:
                builder.visit(child)
    return None


def on_ambient_declaration(builder: ScriptBuilder, node: Node) -> Term | None:
    body = node.children[-1]
    return _global_block(builder, body) if body.type == "statement_block" else builder.visit_last(node)


def _global_block(builder: ScriptBuilder, body: Node) -> Term | None:
    with builder.open("namespace", body) as scope:
        builder.notes.containers[scope.index] = Container(vocabulary.GLOBAL)
        builder.visit_children(body)
    return None


def _source_of(builder: ScriptBuilder, statement: Node) -> Term | None:
    source = statement.child_by_field_name("source")
    return source and vocabulary.imported(builder.unquoted(source), statement_form(builder.source, source.end_byte))


def on_import_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    module = _source_of(builder, node)
    for clause in node.named_children:
        if clause.type == "import_require_clause":
            required = vocabulary.required(builder.unquoted(clause.named_children[-1]))
            builder.declare(clause.children[0], "import", node, value=required)
        for part in clause.named_children if clause.type == "import_clause" else ():
            if part.type == "identifier":
                builder.declare(part, "import", node, value=terms.attribute(module, vocabulary.DEFAULT))
            elif part.type == "namespace_import":
                builder.declare(part.children[-1], "import", node, value=module)
            else:
                _specifiers(builder, part, module, node, builder.scope)
    return None


def on_import_alias(builder: ScriptBuilder, node: Node) -> Term | None:
    children = node.named_children
    builder.declare(children[0], "import", node, value=in_any_space(builder, builder.visit(children[-1])))
    return None


def _specifiers(builder: ScriptBuilder, listing: Node, module: Term | None, whole: Node, scope: Scope) -> None:
    for specifier in listing.named_children:
        if name := specifier.child_by_field_name("name"):
            use = builder.mark(builder.member(module, name) if module else builder.name(name), "import")
            alias = specifier.child_by_field_name("alias") or name
            # In a namespace, `export { x }` would hide the `x` that it means.
            if module or scope is not builder.scope or builder.text(alias) != builder.text(name):
                builder.declare(alias, "import", whole, value=use, scope=scope)


def on_export_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    source, declaration = node.child_by_field_name("source"), node.child_by_field_name("declaration")
    module, exports = _source_of(builder, node), _exports(builder)
    words = {child.type for child in node.children}
    if "*" in words:
        builder.wildcard(module, exports)
    for child in node.named_children:
        if child.type == "export_clause":
            _specifiers(builder, child, module, node, exports)
        elif child.type == "namespace_export":
            builder.declare(child.children[-1], "import", node, value=module, scope=exports)
        elif child == declaration:
            builder.visit(child)
            for name in map(builder.text, _declared_names(child)):
                export_name(builder, vocabulary.DEFAULT if "default" in words else name, name, node)
        elif child.type == "decorator":
            builder.visit(child)
        elif "namespace" in words and child.type == "identifier":
            _export_as_global(builder, child)
        elif child != source and not child.is_extra and words & {"default", "="}:
            name = vocabulary.DEFAULT if "default" in words else vocabulary.WHOLE_EXPORT
            export_value(builder, name, builder.visit(child), node)
    return None


def _export_as_global(builder: ScriptBuilder, name: Node) -> None:
    """`export as namespace name`"""
    scope, own = builder.add_scope("namespace", name), vocabulary.OWN_EXPORTS
    builder.notes.containers[scope.index] = Container(vocabulary.GLOBAL)
    whole = terms.first(terms.attribute(own, vocabulary.WHOLE_EXPORT), own)
    builder.declare_hidden(builder.text(name), "import", name, value=whole, scope=scope)


def export_name(builder: ScriptBuilder, exported: str, name: str, whole: Node) -> None:
    # Overloads and merged declarations export one name several times.
    if exported not in (exports := _exports(builder)).names:
        declared = terms.Name(name, NOWHERE, builder.scope.index, ANY)
        builder.declare_hidden(exported, "import", whole, value=declared, scope=exports)


def _declared_names(node: Node) -> list[Node]:
    if node.type == "ambient_declaration" and node.named_child_count:
        return _declared_names(node.named_children[-1])
    if node.type in ("lexical_declaration", "variable_declaration"):
        declarators = [child for child in node.named_children if child.type == "variable_declarator"]
        return [name for declarator in declarators for name in bound_names(declarator.children[0])]
    name = node.named_child(0) if node.type == "import_alias" else node.child_by_field_name("name")
    while name and name.child_count:
        name = name.children[0]
    return [name] if name else []
