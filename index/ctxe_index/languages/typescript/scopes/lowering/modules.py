"""Imports, exports and namespaces."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.nodes import bound_names
from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.languages.typescript.specifiers import statement_form
from ctxe_index.model import terms
from ctxe_index.model.record import Flag, Scope
from ctxe_index.model.terms import ANY, NOWHERE, Term

if TYPE_CHECKING:
    from tree_sitter import Node


def export_value(builder: ScriptBuilder, name: str, value: Term | None, whole: Node) -> None:
    """`export default value`, `export = value` or `module.exports = value`."""
    if _is_alias(builder, value):
        builder.declare_hidden(name, "import", whole, value=in_any_space(builder, value), scope=builder.exports)
        return
    builder.adopt(builder.declare_hidden(name, "variable", whole, value=value, scope=builder.exports))
    if isinstance(value, terms.Object) and name == vocabulary.WHOLE_EXPORT:
        for namesakes in builder.record.scopes[value.scope].names.values():
            for binding in namesakes:
                if _is_alias(builder, binding.value):
                    binding.kind, binding.space = "import", ANY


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
    names: list[Node] = []
    while name and name.type != "string":
        names.insert(0, name.children[-1] if name.child_count else name)
        name = name.children[0] if name.child_count else None
    scope = builder.scope if names else builder.add_scope("namespace", node)
    for part in names:
        with builder.inside(scope):
            binding = builder.declare(part, "namespace", node)
            scope = builder.add_scope("namespace", node, binding)
        # Blocks of one name see each other's members.
        builder.wildcard(terms.Name(binding.name, NOWHERE, binding.scope, ANY), scope)
    if body:
        with builder.inside(scope):
            builder.visit_children(body)
    return None


on_module = on_internal_module


def on_ambient_declaration(builder: ScriptBuilder, node: Node) -> Term | None:
    body = node.children[-1]
    if body.type != "statement_block":
        return builder.visit_last(node)
    with builder.open("namespace", node) as scope:
        scope.key = vocabulary.GLOBAL
        builder.visit_children(body)
    return None


def on_import_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    source = node.child_by_field_name("source")
    module = (
        vocabulary.imported(builder.unquoted(source), statement_form(builder.source, source.end_byte))
        if source
        else None
    )
    for clause in node.named_children:
        if clause.type == "import_require_clause":
            builder.declare(
                clause.children[0],
                "import",
                node,
                value=vocabulary.required(builder.unquoted(clause.named_children[-1])),
            )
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
            builder.declare(specifier.child_by_field_name("alias") or name, "import", whole, value=use, scope=scope)


def on_export_statement(builder: ScriptBuilder, node: Node) -> Term | None:
    source, declaration = node.child_by_field_name("source"), node.child_by_field_name("declaration")
    module = (
        vocabulary.imported(builder.unquoted(source), statement_form(builder.source, source.end_byte))
        if source
        else None
    )
    exports = builder.scope if builder.scope.index else builder.exports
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
            for name in _declared_names(child) if exports is builder.exports else ():
                export_name(
                    builder, vocabulary.DEFAULT if "default" in words else builder.text(name), builder.text(name), node
                )
        elif child.type == "decorator":
            builder.visit(child)
        elif child != source and not child.is_extra and words & {"default", "="}:
            export_value(
                builder,
                vocabulary.DEFAULT if "default" in words else vocabulary.WHOLE_EXPORT,
                builder.visit(child),
                node,
            )
    return None


def export_name(builder: ScriptBuilder, exported: str, name: str, whole: Node) -> None:
    # Overloads and merged declarations export one name several times.
    if exported not in builder.exports.names:
        builder.declare_hidden(
            exported, "import", whole, value=terms.Name(name, NOWHERE, 0, ANY), scope=builder.exports
        )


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
