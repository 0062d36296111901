"""Lowers Swift's imports, types, extensions and members."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from tree_sitter import Node

from ctxe_index.languages.swift import grammar
from ctxe_index.languages.swift.grammar import code_in, labelled, split
from ctxe_index.languages.swift.scopes.lowering import expressions, statements, types
from ctxe_index.languages.swift.scopes.lowering.builder import SwiftBuilder
from ctxe_index.languages.swift.scopes.lowering.types import is_type
from ctxe_index.languages.swift.scopes.vocabulary import OptionalOf
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term
from ctxe_index.syntax.parsing import child, children

_RAW_TYPES = ("String", "Character", "Int", "UInt", "Double", "Float")
_ACCESS = {"private": Flag.PRIVATE, "fileprivate": Flag.PRIVATE, "internal": Flag.NONE} | dict.fromkeys(
    ("public", "open", "package"), Flag.PUBLIC
)
_ACCESSOR_NAMES = {"computed_setter": "newValue", "willset_clause": "newValue", "didset_clause": "oldValue"}


def on_import_declaration(builder: SwiftBuilder, node: Node) -> None:
    if statement := grammar.import_of(node):
        text = builder.text(node)
        builder.notes.imports.append(statement)
        builder.notes.reexports += [statement] * ("@_exported" in text)
        builder.notes.testable |= {statement.specifier} if "@testable" in text else set()


def on_attribute(builder: SwiftBuilder, node: Node) -> None:
    """Those that start with a capital are property wrappers, result builders, actors and macros."""
    written = child(node, "user_type")
    if written and builder.text(written)[:1].isupper():
        callee = builder.visit(written)
        if child(node, "("):
            expressions.called(builder, node, callee, list(labelled(node.children[2:])))


def _flags(builder: SwiftBuilder, node: Node) -> Flag:
    listed = child(node, "modifiers")
    builder.visit(listed)
    words = [builder.text(word) for word in [*(listed.children if listed else ()), *children(node, "class", "async")]]
    inherited = builder.inherited.get(builder.scope, Flag.NONE)
    access = next((_ACCESS[word] for word in words if word in _ACCESS), inherited & (Flag.PRIVATE | Flag.PUBLIC))
    is_static = "static" in words or "class" in words
    return access | inherited & Flag.REQUIREMENT | Flag.STATIC.when(is_static) | Flag.ASYNC.when("async" in words)


# Types


def on_class_declaration(builder: SwiftBuilder, node: Node) -> Term | None:
    keyword, name = grammar.keyword_of(node), node.child_by_field_name("name")
    if not name or name.is_missing:
        return builder.visit_field(node, "body")
    flags, binding, extended = _flags(builder, node), None, None
    if keyword == "extension":
        extended = builder.visit(name)
    else:
        binding = builder.declare(
            name, grammar.TYPE_KINDS.get(keyword, "class"), node, space=TYPE, flags=flags | Flag.STATIC
        )
    # The bases see the type parameters, but no members, which are looked up through the bases.
    with builder.open("block", node) as head, builder.open("type", node, binding) as scope:
        scope.extends = extended
        if keyword in ("extension", "protocol"):
            builder.inherited[scope] = flags | Flag.REQUIREMENT.when(keyword == "protocol")
        head.names = {parameter.name: [parameter] for parameter in types.generics(builder, node)}
        with builder.inside(head):
            bases = [base for part in children(node, "inheritance_specifier") if (base := builder.visit(part))]
        has_raw_type = keyword == "enum" and bases and terms.last_name(bases[0]).rstrip("123468") in _RAW_TYPES
        scope.bases = tuple(bases[1:] if has_raw_type else bases)
        if keyword == "protocol":
            scope.bases += tuple(builder.notes.constraints.get(scope.index, {}).get("Self", ()))
        builder.visit_field(node, "body")
        _implied_members(builder, keyword, name, flags)
    return None


on_protocol_declaration = on_class_declaration


def _implied_members(builder: SwiftBuilder, keyword: str, name: Node, flags: Flag) -> None:
    holder = builder.scope
    if keyword == "enum" and "allCases" not in holder.names:
        builder.declare_hidden("allCases", "import", name).type = terms.standard("Array", builder.this())
    elif keyword == "struct" and "init" not in holder.names:
        memberwise = builder.declare_hidden("init", "constructor", name)
        memberwise.flags |= flags
        scope = builder.add_scope("function", name, memberwise)
        scope.parameters, scope.returns = holder.parameters, builder.this()
    holder.parameters = ()


def on_typealias_declaration(builder: SwiftBuilder, node: Node) -> None:
    if name := child(node, "type_identifier"):
        binding = builder.declare(name, "type", node, space=TYPE, flags=_flags(builder, node) | Flag.STATIC)
        with builder.open("block", node, binding):
            types.generics(builder, node)
            written = [builder.visit(part) for part in node.named_children if is_type(part)]
        is_only_a_default = node.type == "associatedtype_declaration" and not child(node, ":")
        binding.type = written[0] if written and not is_only_a_default else None


on_associatedtype_declaration = on_typealias_declaration


def on_enum_entry(builder: SwiftBuilder, node: Node) -> None:
    flags = _flags(builder, node) | Flag.STATIC | Flag.PUBLIC
    for name in node.children_by_field_name("name"):
        binding = builder.declare(name, "constant", node, space=VALUE, flags=flags)
        if (payload := name.next_sibling) and payload.type == "enum_type_parameters":
            with builder.open("function", payload, binding) as scope:
                scope.returns = builder.this()
                scope.parameters = tuple(
                    map(partial(_payload_item, builder), filter(None, split(code_in(payload)[1:-1], ",")))
                )
        else:
            binding.type = builder.this()


def _payload_item(builder: SwiftBuilder, tokens: Sequence[Node]) -> Binding:
    declared, *default = split(tokens, "=")
    label = declared[0] if declared and declared[0].type == "simple_identifier" else None
    written = builder.visit(next(filter(is_type, declared), None))
    for value in default[0] if default else ():
        builder.expect(builder.visit(value), terms.typed(written))
    name, at = (builder.text(label), label.start_byte) if label else ("", NOWHERE)
    return Binding(name, "parameter", at, builder.scope.index, at, at, VALUE, Flag.OPTIONAL.when(default), written)


# Variables


def on_property_declaration(builder: SwiftBuilder, node: Node) -> None:
    flags, groups = _flags(builder, node), split(code_in(node), ",")
    for tokens in groups:
        by_type = {token.type: token for token in tokens}
        declared, *given = split(tokens, "=")
        written = builder.visit(by_type.get("type_annotation"))
        value = builder.visit(given[0][0]) if given and given[0] else None
        pattern = next((token for token in declared if token.type == "pattern"), None)
        names = list(grammar.pattern_names(pattern)) if pattern else []
        if pattern and child(pattern, "(") and builder.scope.kind not in ("type", "module"):
            statements.match(builder, [pattern], terms.typed(written) or value, node.end_byte, binds=True)
            continue
        for position, name in enumerate(names):
            held = value if len(names) == 1 else terms.item(value, position)
            binding = _variable(builder, node, name, flags, written if len(names) == 1 else None, held)
            binding.since = tokens[-1].end_byte
            if body := by_type.get("computed_property") or by_type.get("willset_didset_block"):
                with builder.open("function", body) as scope:
                    scope.owner, scope.returns = binding, written or terms.type_of(value)
                    _accessors(builder, body)
            if builder.scope.kind == "type" and "computed_property" not in by_type and Flag.STATIC not in flags:
                _stored(builder, node, binding, has_value=bool(given))


on_protocol_property_declaration = on_property_declaration


def _variable(
    builder: SwiftBuilder, node: Node, name: Node, flags: Flag, written: Term | None, value: Term | None
) -> Binding:
    kind: BindingKind = "property" if builder.scope.kind == "type" else "variable"
    flags |= Flag.ORDERED.when(builder.scope.kind not in ("type", "module"))
    return builder.declare(name, kind, node, space=VALUE, flags=flags, type=written, value=value)


def _stored(builder: SwiftBuilder, node: Node, binding: Binding, *, has_value: bool) -> None:
    """A parameter of the memberwise initialiser, whose label is a use of the property."""
    keyword, listed = child(node, "value_binding_pattern"), child(node, "modifiers")
    is_constant = bool(keyword and keyword.text == b"let")
    is_optional = not is_constant and isinstance(binding.type, OptionalOf)
    has_default = has_value or is_optional or (listed and child(listed, "attribute"))
    if not (is_constant and has_value):
        written = binding.type or terms.type_of(binding.value)
        builder.scope.parameters += (replace(binding, flags=Flag.OPTIONAL.when(has_default), type=written),)


def _accessors(builder: SwiftBuilder, body: Node) -> None:
    held = builder.scope.returns
    for accessor in grammar.parts(body):
        with builder.open("block", accessor):
            if accessor.type not in _ACCESSOR_NAMES:
                statements.give(builder, builder.visit(child(accessor, "statements") or accessor))
                continue
            if name := child(accessor, "simple_identifier"):
                builder.declare(name, "parameter", space=VALUE, type=held)
            else:
                builder.declare_hidden(_ACCESSOR_NAMES[accessor.type], "import", accessor).type = held
            builder.visit(child(accessor, "statements"))


# Functions


def on_function_declaration(builder: SwiftBuilder, node: Node) -> Term | None:
    if not (name := grammar.declared_name(node)):
        return builder.visit_field(node, "body")
    kind: BindingKind = "method" if builder.scope.kind == "type" else "function"
    kind = "constructor" if node.type == "init_declaration" else kind
    binding = builder.declare(name, kind, node, space=VALUE, flags=_flags(builder, node))
    with builder.open("function", node, binding) as scope:
        types.generics(builder, node)
        scope.parameters = tuple(map(partial(_parameter, builder), children(node, "parameter")))
        scope.returns = builder.this() if kind == "constructor" else types.type_in(builder, node)
        for part in children(node, "attribute", "ERROR"):
            builder.visit(part)
        if body := child(node, "function_body"):
            statements.give(builder, builder.visit_last(body))
        elif accessors := child(node, "computed_property"):
            _accessors(builder, accessors)
    return None


on_protocol_function_declaration = on_init_declaration = on_deinit_declaration = on_function_declaration
on_subscript_declaration = on_macro_declaration = on_function_declaration


def _parameter(builder: SwiftBuilder, node: Node) -> Binding:
    """Declares it by its name, and returns it as callers see it: named by its label."""
    names, written = children(node, "simple_identifier"), types.type_in(builder, node)
    flags = Flag.TAKES_CLOSURE.when(b"->" in (node.text or b""))
    if child(node, "..."):
        written, flags = terms.standard("Array", written), flags | Flag.REST
    if (after := node.next_sibling) and after.type == "=":
        builder.expect(builder.visit(after.next_sibling), terms.typed(written))
        flags |= Flag.OPTIONAL
    binding = builder.declare(names[-1] if names else node, "parameter", node, space=VALUE, flags=flags, type=written)
    is_subscript = builder.scope.owner and builder.scope.owner.name == "subscript"
    if not names or names[0].text == b"_" or (is_subscript and len(names) == 1):
        return replace(binding, name="")
    return replace(binding, name=builder.text(names[0]), at=names[0].start_byte)
