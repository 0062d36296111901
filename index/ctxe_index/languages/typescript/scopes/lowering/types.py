"""Type expressions, short of those that hold signatures or members, and literals."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import templates, vocabulary
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.languages.typescript.specifiers import call_form
from ctxe_index.model import terms
from ctxe_index.model.terms import ANY, TYPE, Term
from ctxe_index.syntax.parsing import parts

if TYPE_CHECKING:
    from tree_sitter import Node

_PREDEFINED = {
    word: terms.External(word)
    for word in ["any", "bigint", "boolean", "never", "number", "object", "string", "symbol", "unknown"]
} | {"void": vocabulary.UNDEFINED, "unique symbol": terms.External("symbol")}
_SMALL_NUMBERS = {str(number): terms.External(f"#{number}") for number in range(1000)}
_IMPORT_TYPE = re.compile(rb"""import\(\s*["']([^"'\n]*)["']""")
_MAX_LITERAL = 60


def on_type_identifier(builder: ScriptBuilder, node: Node) -> Term | None:
    if (word := builder.text(node)) in ("bigint", "undefined"):
        return terms.External(word)
    return recovered_import(builder, node) or builder.name(node, TYPE)


def recovered_import(builder: ScriptBuilder, node: Node) -> Term | None:
    """Where the grammar stumbles, `import("x")` is parsed as a name that has been written over it."""
    found = _IMPORT_TYPE.match(builder.source, node.start_byte)
    if not found:
        return None
    return vocabulary.imported(found[1].decode(errors="replace"), call_form(builder.source, node.start_byte))


def on_nested_type_identifier(builder: ScriptBuilder, node: Node) -> Term | None:
    children = node.named_children
    return builder.member(_qualifier(builder, children[0]), children[-1], TYPE)


def on_nested_identifier(builder: ScriptBuilder, node: Node) -> Term | None:
    children = node.named_children
    return builder.member(_qualifier(builder, children[0]), children[-1])


def _qualifier(builder: ScriptBuilder, node: Node) -> Term | None:
    if node.type == "identifier":
        return recovered_import(builder, node) or builder.name(node, ANY)
    return on_nested_identifier(builder, node) if node.type == "member_expression" else builder.visit(node)


def on_generic_type(builder: ScriptBuilder, node: Node) -> Term | None:
    applied = with_type_arguments(builder, builder.visit_field(node, "name"), node)
    match applied:
        case terms.Apply(terms.Name("Awaited" as name), [argument]) if not builder.declared(name):
            return terms.unwrap(argument)
        case terms.Apply(terms.Name(name), [argument]) if name in templates.INTRINSICS:
            return vocabulary.Intrinsic(name, argument)
        case terms.Apply(terms.Name("Pick" | "Omit"), [whole, _]):
            builder.quoted_members(terms.typed(whole), node.children[-1].named_children[-1])
    return applied


def with_type_arguments(builder: ScriptBuilder, generic: Term | None, node: Node) -> Term | None:
    arguments = node.child_by_field_name("type_arguments")
    return terms.apply(generic, builder.visit_children(arguments)) if arguments else generic


def on_predefined_type(builder: ScriptBuilder, node: Node) -> Term | None:
    return _PREDEFINED.get(builder.text(node))


def on_array_type(builder: ScriptBuilder, node: Node) -> Term | None:
    return vocabulary.array(builder.visit_last(node))


def on_tuple_type(builder: ScriptBuilder, node: Node) -> Term | None:
    items, spreads = [], []
    for position, child in enumerate(parts(node)):
        item = builder.visit(child.child_by_field_name("type") or child)
        items.append(terms.union([item, vocabulary.UNDEFINED]) if child.type == "optional_parameter" else item)
        if builder.source.startswith(b"...", child.start_byte):
            spreads.append(position)
    return vocabulary.TupleType(tuple(items), tuple(spreads))


def on_optional_type(builder: ScriptBuilder, node: Node) -> Term | None:
    return terms.union([builder.visit_last(node), vocabulary.UNDEFINED])


def on_union_type(builder: ScriptBuilder, node: Node) -> Term | None:
    alternatives: list[Term | None] = []
    for term in builder.visit_children(node):
        alternatives += term.alternatives if isinstance(term, terms.Union) else [term]
    return terms.union(alternatives)


def on_intersection_type(builder: ScriptBuilder, node: Node) -> Term | None:
    scope = builder.add_scope("type", node)
    scope.derived = vocabulary.ALL_SIDES
    return vocabulary.Intersection(scope.index, tuple(builder.visit_children(node)))


def on_index_type_query(builder: ScriptBuilder, node: Node) -> Term | None:
    return vocabulary.Keys(builder.visit_last(node))


def on_literal_type(builder: ScriptBuilder, node: Node) -> Term | None:
    word = node.children[0].type
    return terms.External(word) if word in ("null", "undefined") else builder.visit_last(node)


def on_template_literal_type(builder: ScriptBuilder, node: Node) -> Term | None:
    pieces: list[Term | None] = []
    at = node.start_byte + 1
    for child in node.named_children:
        if child.type == "template_type":
            pieces += [_text_between(builder, at, child.start_byte), builder.visit_last(child)]
            at = child.end_byte
    pieces.append(_text_between(builder, at, node.end_byte - 1))
    return vocabulary.Template(tuple(one for one in pieces if one != vocabulary.literal("")))


def _text_between(builder: ScriptBuilder, start: int, end: int) -> Term:
    return vocabulary.literal(builder.source[start:end].decode(errors="replace"))


def on_template_string(builder: ScriptBuilder, node: Node) -> Term | None:
    builder.visit_children(node)
    return vocabulary.STRING if builder.source.find(b"${", *node.byte_range) >= 0 else on_string(builder, node)


def on_type_query(builder: ScriptBuilder, node: Node) -> Term | None:
    return terms.type_of(builder.visit_last(node))


def on_this_type(builder: ScriptBuilder, node: Node) -> Term | None:
    return builder.frame.receiver or builder.this()


def on_lookup_type(builder: ScriptBuilder, node: Node) -> Term | None:
    children = builder.visit_children(node)
    builder.quoted_members(terms.typed(children[0]), node.named_children[-1])
    return vocabulary.Indexed(children[0], children[-1])


def on_conditional_type(builder: ScriptBuilder, node: Node) -> Term | None:
    checked = builder.visit_field(node, "left")
    with builder.open("block", node) as scope:
        pattern, fitting = builder.visit_field(node, "right"), builder.visit_field(node, "consequence")
    return vocabulary.Conditional(checked, pattern, scope.index, fitting, builder.visit_field(node, "alternative"))


def on_infer_type(builder: ScriptBuilder, node: Node) -> Term | None:
    name, *bounds = node.named_children
    scope = builder.scope
    # It may stand in a function type, and is seen from the whole conditional.
    while scope.kind != "block" and scope.parent != terms.NOWHERE:
        scope = builder.record.scopes[scope.parent]
    bound = terms.union([builder.visit(bound) for bound in bounds])
    binding = builder.declare(name, "type parameter", space=TYPE, type=bound, scope=scope)
    return terms.Name(binding.name, terms.NOWHERE, scope.index, TYPE)


def on_type_parameter(builder: ScriptBuilder, node: Node) -> Term | None:
    if name := node.child_by_field_name("name"):
        binding = builder.type_parameter(name)
        binding.type, binding.value = builder.visit_field(node, "constraint"), builder.visit_field(node, "value")
    return None


def on_string(builder: ScriptBuilder, node: Node) -> Term | None:
    is_short = node.end_byte - node.start_byte < _MAX_LITERAL
    return vocabulary.literal(builder.unquoted(node)) if is_short else vocabulary.STRING


def on_number(builder: ScriptBuilder, node: Node) -> Term | None:
    return _SMALL_NUMBERS.get(builder.text(node), vocabulary.NUMBER)


def on_true(builder: ScriptBuilder, node: Node) -> Term | None:
    return terms.External(node.type)


on_false = on_true


on_comment = on_null = on_undefined = on_regex = on_jsx_text = ScriptBuilder.skip


on_type_annotation = on_opting_type_annotation = on_omitting_type_annotation = ScriptBuilder.visit_last


on_adding_type_annotation = on_parenthesized_type = on_readonly_type = ScriptBuilder.visit_last


on_rest_type = on_template_substitution = on_constraint = on_default_type = on_flow_maybe_type = (
    ScriptBuilder.visit_last
)
