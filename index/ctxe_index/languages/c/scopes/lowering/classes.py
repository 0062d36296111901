"""Lowers classes, enums, templates and namespaces."""

import re
from bisect import bisect_left
from contextlib import ExitStack

from tree_sitter import Node

from ctxe_index.languages.c import grammar
from ctxe_index.languages.c.scopes.lowering import declarations, types
from ctxe_index.languages.c.scopes.lowering.builder import CBuilder
from ctxe_index.languages.c.scopes.vocabulary import TAG, UNSEEN, FieldsOf, key_in
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import TYPE, VALUE, Term

_WHOLE_MEMBER = re.compile(rb"(\w+)(?:\([^()]*\))?[ \t]*(?:[;\n\\}]|/[/*]|$)")
_LISTS = ("translation_unit", "declaration_list", "compound_statement", "template_declaration")


def on_struct_specifier(builder: CBuilder, node: Node) -> Term | None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if not body:
        if name and name.type == "type_identifier" and _stands_alone(node):
            _bind_class(builder, node, name, builder.home(), TAG, Flag.INCOMPLETE)
        return types.named(builder, name, TAG)
    if not name and builder.scope.kind == "type" and _stands_alone(node) and node.type != "enum_specifier":
        builder.visit(body)
        return None
    qualifiers, last = grammar.split(name) if name else ([], None)
    generics = builder.template_parameters()
    with declarations.qualified(builder, qualifiers, node) as home:
        is_specialized = bool(name and (name.text or b"").endswith(b">"))
        binding = last and _bind_class(builder, node, last, home, UNSEEN if qualifiers or is_specialized else TAG)
        bases = [
            base for part in node.named_children if part.type == "base_class_clause" for base in _bases(builder, part)
        ]
        with builder.open("type", node, binding) as scope:
            scope.bases, scope.type_parameters = tuple(bases), generics
            if node.type == "enum_specifier":
                _enumerators(builder, node, body, home)
            else:
                members(builder, body)
    return terms.Object(scope.index)


on_class_specifier = on_union_specifier = on_enum_specifier = on_struct_specifier


def members(builder: CBuilder, body: Node) -> None:
    """A macro that stands for a whole member may stand for several."""
    scope, macros = builder.scope, builder.parsed.lone_macros
    builder.visit(body)
    for at in macros[bisect_left(macros, body.start_byte) : bisect_left(macros, body.end_byte)]:
        around = body.descendant_for_byte_range(at, at + 1)
        if around == body and (found := _WHOLE_MEMBER.match(builder.source, at)):
            use = builder.use(terms.Name(found[1].decode(), at, scope.parent, VALUE))
            scope.bases += (FieldsOf(use),)


def _bind_class(builder: CBuilder, node: Node, name: Node, home: Scope, space: int, flags: Flag = Flag.NONE) -> Binding:
    flags |= Flag.PRIVATE.when(builder.is_private)
    whole, kind = grammar.with_template(node), grammar.CLASS_KINDS[node.type]
    beside = home if Flag.INCOMPLETE in flags else _beside(builder, home)
    binding = builder.declare(name, kind, whole, space=space, flags=flags, scope=beside)
    if beside is not home:
        # C++ may read the same header, and then spells it `Outer::Inner`.
        home.names.setdefault(binding.name, []).append(binding)
    return binding


def _beside(builder: CBuilder, home: Scope) -> Scope:
    """In C, a struct is no scope for the types and constants inside it."""
    while home.kind == "type" and not builder.is_cpp:
        home = builder.record.scopes[home.parent]
    return home


def _bases(builder: CBuilder, clause: Node) -> list[Term]:
    names = [part for part in clause.named_children if part.type.endswith(("identifier", "_type"))]
    return [base for name in names if (base := types.named(builder, name, builder.types_space))]


def _enumerators(builder: CBuilder, node: Node, body: Node, home: Scope) -> None:
    is_scoped = grammar.has_word(node, b"class") or grammar.has_word(node, b"struct")
    scopes = [builder.scope] if is_scoped else list(dict.fromkeys([_beside(builder, home), home, builder.scope]))
    for enumerator in body.named_children:
        if name := enumerator.child_by_field_name("name"):
            own_type = terms.Object(builder.scope.index)
            binding = builder.declare(name, "constant", enumerator, space=VALUE, type=own_type, scope=scopes[0])
            for scope in scopes[1:]:
                scope.names.setdefault(binding.name, []).append(binding)
            builder.visit_field(enumerator, "value")


# Templates


def on_template_declaration(builder: CBuilder, node: Node) -> None:
    with builder.open("block", node) as scope:
        builder.templates.add(scope.index)
        builder.visit_children(node)


def on_template_parameter_list(builder: CBuilder, node: Node) -> None:
    for parameter in node.named_children:
        is_type = "type_parameter" in parameter.type or parameter.type.startswith("template_template")
        holder = parameter.named_children[-1] if parameter.type.startswith("template_template") else parameter
        if is_type:
            default = holder.child_by_field_name("default_type")
            name = next((n for n in holder.named_children if n.type == "type_identifier" and n != default), None)
            builder.visit(default)
        else:
            name = grammar.declarator(parameter.child_by_field_name("declarator")).name
            types.type_in(builder, parameter)
            builder.visit_field(parameter, "default_value")
        if name:
            builder.type_parameter(name).space = TYPE | VALUE
        elif not parameter.is_extra:
            builder.scope.type_parameters += ("",)


def on_alias_declaration(builder: CBuilder, node: Node) -> None:
    if name := node.child_by_field_name("name"):
        written = builder.visit_field(node, "type")
        binding = builder.declare(name, "type", node, space=TYPE, type=written, scope=builder.home())
        if builder.template_parameters():
            binding.inner = builder.scope.index


def on_concept_definition(builder: CBuilder, node: Node) -> None:
    builder.declare(node.named_children[0], "type", node, space=TYPE | VALUE, scope=builder.home())
    builder.visit(node.named_children[-1])


def on_requires_expression(builder: CBuilder, node: Node) -> Term | None:
    with builder.open("block", node):
        types.parameters(builder, node)
        return builder.visit_field(node, "requirements")


# Namespaces


def on_namespace_definition(builder: CBuilder, node: Node) -> None:
    """What an inline or a nameless one holds belongs to the one around it."""
    name, was_private = node.child_by_field_name("name"), builder.is_private
    builder.is_private |= not name
    with ExitStack() as opened:
        for part in _parts(name) if name else ():
            is_inline = (part.prev_sibling or node).type == "inline" or grammar.has_word(node, b"inline")
            key = builder.namespace().key if is_inline else key_in(builder.namespace().key, builder.text(part))
            binding = builder.declare(part, "namespace", node, space=TYPE)
            opened.enter_context(builder.open("namespace", node, binding)).key = key
        builder.visit_field(node, "body")
    builder.is_private = was_private


def on_namespace_alias_definition(builder: CBuilder, node: Node) -> None:
    target = None
    for position, part in enumerate(_parts(node.named_children[-1])):
        target = types.named(builder, part, TYPE, target, of=position > 0)
    builder.declare(node.named_children[0], "import", node, space=TYPE, value=builder.mark(target, "import"))


def on_using_declaration(builder: CBuilder, node: Node) -> None:
    if not node.named_child_count:
        return
    name = node.named_children[-1]
    is_directive = grammar.has_word(node, b"namespace") or grammar.has_word(node, b"enum")
    target = builder.mark(types.named(builder, name, TYPE | TAG if is_directive else builder.names_space), "import")
    qualifiers, last = grammar.split(name)
    if is_directive:
        builder.wildcard(target)
    elif not qualifiers or builder.text(grammar.bare(qualifiers[-1])) != builder.text(last):
        builder.declare(last, "import", node, space=builder.names_space, value=target)


def _stands_alone(specifier: Node) -> bool:
    parent = specifier.parent
    if not parent or parent.type in _LISTS:
        return True
    return parent.type == "field_declaration" and not parent.child_by_field_name("declarator")


def _parts(name: Node) -> list[Node]:
    return [part for child in name.named_children for part in _parts(child)] if name.named_child_count else [name]
