"""What has members: classes, interfaces, enums, object types and object literals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.nodes import CLASSES, FUNCTIONS
from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering import expressions, functions, types
from ctxe_index.languages.typescript.scopes.lowering.builder import Frame, ScriptBuilder
from ctxe_index.languages.typescript.scopes.lowering.jsdoc import Tag
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import ANY, NOWHERE, TYPE, VALUE, Term

if TYPE_CHECKING:
    from tree_sitter import Node

_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS = frozenset({"public_field_definition", "field_definition", "property_signature"})


def initial_value(
    builder: ScriptBuilder, node: Node | None, described: Node, receiver: Term | None = None
) -> Term | None:
    """Visit the value of a declaration, passing on the declaration's doc comment."""
    if node and node.type in FUNCTIONS:
        return functions.on_function_expression(builder, node, receiver, builder.doc(described))
    return on_class(builder, node, builder.doc(described)) if node and node.type in CLASSES else builder.visit(node)


def on_class_declaration(builder: ScriptBuilder, node: Node) -> Term | None:
    name = node.child_by_field_name("name")
    _class(builder, node, builder.declare(name, "class", node) if name else None)
    return None


on_abstract_class_declaration = on_class_declaration


def on_class(builder: ScriptBuilder, node: Node, doc: Sequence[Tag] = ()) -> Term | None:
    with builder.open("block", node):
        name = node.child_by_field_name("name")
        scope = _class(builder, node, builder.declare(name, "class", node) if name else None, doc)
    return terms.static(terms.Object(scope.index))


def _class(builder: ScriptBuilder, node: Node, owner: Binding | None, given_doc: Sequence[Tag] = ()) -> Scope:
    doc = builder.doc(node) or list(given_doc)
    with builder.open("type", node, owner) as scope:
        builder.docs.templates(doc)
        for child in node.named_children:
            if child.type == "class_heritage":
                _heritage(builder, child)
            elif child.type == "class_body":
                _members(builder, child)
            elif child.type in ("decorator", "type_parameters"):
                builder.visit(child)
        if scope.bases and (documented := builder.docs.type_of(doc, "extends")):
            scope.bases = (terms.First((documented, *scope.bases)),)
        scope.interfaces += tuple(filter(None, [builder.docs.type_of(doc, "implements")]))
    return scope


def _heritage(builder: ScriptBuilder, node: Node) -> None:
    scope = builder.scope
    for clause in node.named_children:
        if clause.type == "implements_clause":
            scope.interfaces += tuple(filter(None, builder.visit_children(clause)))
        elif base := types.with_type_arguments(
            builder, builder.visit(clause.child_by_field_name("value") or clause), clause
        ):
            scope.bases += tuple(filter(None, [expressions.constructed(base)]))


def on_interface_declaration(builder: ScriptBuilder, node: Node) -> Term | None:
    name = node.child_by_field_name("name")
    with builder.open("type", node, builder.declare(name, "interface", node, space=TYPE) if name else None) as scope:
        for child in node.named_children:
            if child.type == "extends_type_clause":
                scope.bases += tuple(filter(None, builder.visit_children(child)))
            elif child.type == "type_parameters":
                builder.visit(child)
            elif child.type == "interface_body":
                _members(builder, child)
    return None


def on_object_type(builder: ScriptBuilder, node: Node) -> Term | None:
    with builder.open("type", node) as scope:
        clause = _mapping_in(node)
        if clause:
            return _mapped_type(builder, clause)
        _members(builder, node)
    return terms.Object(scope.index)


def _mapped_type(builder: ScriptBuilder, clause: Node) -> Term | None:
    """`{ [Key in Keys as Name]: Template }`. Over another type's keys, it has that type's members."""
    scope, signature = builder.scope, clause.parent or clause
    key = builder.declare(clause.children[0], "type parameter", space=TYPE).name
    keys, renamed = builder.visit_field(clause, "type"), builder.visit_field(clause, "alias")
    template = builder.visit_field(signature, "type")
    all_keys = _bound_of(builder, keys.name) if isinstance(keys, terms.Name) else keys
    source = all_keys.type if isinstance(all_keys, vocabulary.Keys) else None
    is_copy = (
        isinstance(template, vocabulary.Indexed)
        and terms.same_path(template.type, source)
        and terms.last_name(template.key) == key
    )
    mark = next((child.type for child in signature.children if child.type.endswith("type_annotation")), "")
    optional = {"opting_type_annotation": True, "adding_type_annotation": True, "omitting_type_annotation": False}.get(
        mark
    )
    takes_all = source is not None and all_keys is keys
    scope.derived = vocabulary.Mapped(source, key, None if takes_all else keys, renamed, template, is_copy, optional)
    return vocabulary.Mapping(scope.index)


def _bound_of(builder: ScriptBuilder, name: str) -> Term | None:
    return next((one.type for one in builder.declared(name) if one.kind == "type parameter"), None)


def on_type_alias_declaration(builder: ScriptBuilder, node: Node) -> Term | None:
    if name := node.child_by_field_name("name"):
        binding = builder.declare(name, "type", node, space=TYPE)
        with builder.open("block", node, binding):
            builder.visit_field(node, "type_parameters")
            binding.type = builder.visit_field(node, "value")
    return None


def on_enum_declaration(builder: ScriptBuilder, node: Node) -> Term | None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name and body:
        # A namespace, since its members see each other.
        with builder.open("namespace", node, builder.declare(name, "enum", node)):
            for member in body.named_children:
                if not member.is_extra:
                    binding = _key(builder, member.child_by_field_name("name") or member, "constant", member)
                    binding.space, binding.value = ANY, terms.External(f"{builder.text(name)}.{binding.name}")
                    builder.visit_field(member, "value")
    return None


def _members(builder: ScriptBuilder, body: Node) -> None:
    this = terms.This(builder.scope.index)
    with builder.framed(Frame()) as frame:
        for member in body.named_children:
            form = member.type
            if form == "comment":
                continue
            words = [word.type for word in member.children]
            is_static = form == "class_static_block" or "static" in words
            flags = Flag.STATIC.when(is_static) | Flag.OPTIONAL.when("?" in words)
            frame.receiver = terms.Static(this) if is_static else this
            if form in _METHODS:
                _method(builder, member, builder.scope, flags)
            elif form in _FIELDS:
                _field(builder, member, flags)
            elif form in ("call_signature", "construct_signature"):
                owner = builder.declare_hidden(vocabulary.CALL_SIGNATURE, "method", member)
                functions.signature(builder, member, owner)
                if form == "construct_signature":
                    builder.notes.constructs.add(owner.inner)
            elif form == "index_signature":
                _index_signature(builder, member)
            else:
                builder.visit(member)


def _method(builder: ScriptBuilder, node: Node, holder: Scope, flags: Flag = Flag.NONE) -> Binding | None:
    if not (name := node.child_by_field_name("name")):
        return None
    before = name.prev_sibling
    is_accessor = before is not None and before.type in ("get", "set")
    kind: BindingKind = (
        "property" if is_accessor else "constructor" if builder.text(name) == "constructor" else "method"
    )
    binding = _key(builder, name, kind, node, holder)
    binding.flags |= flags | Flag.GETTER.when(is_accessor)
    receiver = terms.This(holder.index)
    functions.plain_function(builder, node, binding, terms.static(receiver) if Flag.STATIC in flags else receiver)
    if is_accessor:
        binding.type = builder.docs.type_of(builder.doc(node), "type")
    return binding


def _field(builder: ScriptBuilder, node: Node, flags: Flag) -> None:
    field = node.child_by_field_name
    for decorator in node.children_by_field_name("decorator"):
        builder.visit(decorator)
    if name := field("name") or field("property"):
        declared = builder.visit(field("type")) or builder.docs.type_of(builder.doc(node), "type")
        value = initial_value(builder, field("value"), node, builder.frame.receiver)
        builder.adopt(_key(builder, name, "field", node, type=declared, value=value)).flags |= flags


def _index_signature(builder: ScriptBuilder, node: Node) -> None:
    builder.visit_field(node, "index_type")
    builder.declare_hidden(vocabulary.INDEX_SIGNATURE, "field", node).type = builder.visit_field(node, "type")


def _key(
    builder: ScriptBuilder,
    key: Node,
    kind: BindingKind,
    whole: Node,
    holder: Scope | None = None,
    *,
    type: Term | None = None,
    value: Term | None = None,
) -> Binding:
    name, at, flags = builder.text(key), key.start_byte, Flag.NONE
    if key.type == "string":
        name, at = builder.unquoted(key), at + 1
    elif key.type == "computed_property_name":
        builder.visit(key)
        name, flags = "".join(name.split()), Flag.HIDDEN
    end = whole.end_byte
    return builder.bind(
        Binding(name, kind, at, 0, whole.start_byte, end, VALUE, flags, type, value, NOWHERE, end), holder
    )


def on_object(builder: ScriptBuilder, node: Node) -> Term | None:
    scope = builder.add_scope("type", node)
    receiver, expected = terms.This(scope.index), terms.Expected(scope.index)
    for member in node.named_children:
        form = member.type
        if form == "method_definition" or (form == "pair" and member.children[-1].type == "function_expression"):
            scope.extends = scope.extends or vocabulary.LiteralThis(scope.index)
        if form == "pair":
            declared = builder.docs.type_of(builder.doc(member), "type") if builder.comments else None
            value = initial_value(builder, member.child_by_field_name("value"), member, receiver)
            binding = builder.adopt(
                _key(builder, member.children[0], "field", member, scope, type=declared, value=value)
            )
            builder.expect(value, _key_use(builder, binding, expected))
        elif form == "shorthand_property_identifier":
            _key(builder, member, "field", member, scope, value=builder.name(member, VALUE))
            builder.member(expected, member, VALUE)
        elif form == "method_definition":
            if method := _method(builder, member, scope):
                builder.record.scopes[method.inner].expected = _key_use(builder, method, expected)
        elif form == "spread_element":
            scope.bases = (*filter(None, [terms.type_of(builder.visit_last(member))]), *scope.bases)
            scope.derived = vocabulary.SPREAD
        else:
            builder.visit(member)
    return terms.Object(scope.index)


def _key_use(builder: ScriptBuilder, key: Binding, expected: Term) -> Term | None:
    """A literal's key also names a member of the type that its place calls for."""
    if Flag.HIDDEN in key.flags:
        return terms.item(expected)
    return builder.mark(builder.use(terms.Member(key.name, key.at, builder.scope.index, VALUE, expected)), "key")


def _mapping_in(object_type: Node) -> Node | None:
    signature = next((child for child in object_type.named_children if not child.is_extra), None)
    parts = signature.named_children if signature and signature.type == "index_signature" else ()
    return next((part for part in parts if part.type == "mapped_type_clause"), None)
