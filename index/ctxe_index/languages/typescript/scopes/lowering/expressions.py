"""Expressions, short of tests, functions, object literals and assignments."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering import types
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.languages.typescript.specifiers import call_form
from ctxe_index.model import terms
from ctxe_index.model.terms import VALUE, Call, Term

if TYPE_CHECKING:
    from tree_sitter import Node


def on_identifier(builder: ScriptBuilder, node: Node) -> Term | None:
    if builder.source[node.end_byte - 1] == ord("(") and (module := types.recovered_import(builder, node)):
        return vocabulary.Imported(module)
    use = builder.name(node, VALUE)
    if use.name == "globalThis":
        return terms.Namespace(vocabulary.GLOBAL)
    return vocabulary.OWN_EXPORTS if use.name == "exports" and builder.is_javascript else use


def on_super(builder: ScriptBuilder, node: Node) -> Term | None:
    return terms.super_of(builder.frame.receiver)


def on_member_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    children = node.children
    receiver = builder.visit(children[0])
    use = builder.member(receiver, children[-1], VALUE)
    if use.name == "prototype":
        return terms.typed(receiver)
    if use.name == "constructor":
        return terms.static(receiver)
    return vocabulary.OWN_EXPORTS if use.name == "exports" and terms.is_name(receiver, "module") else use


def on_subscript_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    subject, index = builder.visit_field(node, "object"), node.child_by_field_name("index")
    key = builder.visit(index)
    builder.quoted_members(subject, index)
    if index and index.type == "number":
        digits = builder.text(index)
        return terms.item(subject, int(digits) if digits.isdecimal() and len(digits) < 4 else None)
    return subject and vocabulary.Indexed(terms.type_of(subject), terms.type_of(key))


def call_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    children = node.children
    function, listing = children[0], children[-1]
    if (specifier := specifier_in(builder, function, listing)) is not None:
        if function.type != "import":
            return vocabulary.required(specifier)
        return vocabulary.Imported(vocabulary.imported(specifier, call_form(builder.source, function.start_byte)))
    if len(children) > 2:
        callee = types.with_type_arguments(builder, _last_operand(builder, function), node)
        call = builder.call(node, callee, _arguments(builder, listing))
        return terms.unwrap(call) if _ends_awaited_chain(node) else call
    callee, arguments = builder.visit(function), _arguments(builder, listing)
    if isinstance(callee, terms.Member) and callee.name in ("bind", "call", "apply"):
        borrowed = callee.receiver if callee.name == "bind" else terms.invoke(callee.receiver, *arguments[1:])
        return terms.first(builder.call(node, callee, arguments), borrowed)
    call = builder.call(node, callee, arguments)
    is_awaited = builder.source.startswith(b"await", node.start_byte) and _ends_awaited_chain(node)
    return terms.unwrap(call) if is_awaited else call


def _ends_awaited_chain(call: Node) -> bool:
    """The grammar reads `await f<T>().g()` as `(await f)<T>().g()`."""
    head = call
    while head.type in ("call_expression", "member_expression"):
        head = head.children[0]
    return head.type == "await_expression" and not (call.parent and call.parent.type == "member_expression")


def _arguments(builder: ScriptBuilder, listing: Node) -> list[Term | None]:
    """A tagged template passes its strings, and then each substitution."""
    if listing.type != "template_string":
        return builder.visit_children(listing)
    substitutions = (child for child in listing.named_children if child.type == "template_substitution")
    return [None, *map(builder.visit, substitutions)]


def is_comparison(node: Node, operator: str) -> bool:
    return node.type == "binary_expression" and node.children[1].type == operator


def generic_tag(builder: ScriptBuilder, head: Node, template: Node) -> Term | None:
    """The grammar reads a tagged template with a plain type argument as `tag < Type > template`."""
    tag, written = builder.visit(head.children[0]), head.children[-1]
    if written.type == "identifier":
        argument: Term | None = builder.name(written, terms.TYPE)
    else:
        argument = (
            types.on_nested_identifier(builder, written)
            if written.type == "member_expression"
            else builder.visit(written)
        )
    return builder.call(template, terms.apply(tag, [argument]), _arguments(builder, template))


def on_meta_property(builder: ScriptBuilder, node: Node) -> Term | None:
    is_import = builder.source.startswith(b"import", node.start_byte)
    return terms.standard("ImportMeta") if is_import else None


def on_non_null_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    return _last_operand(builder, node.children[0])


def _last_operand(builder: ScriptBuilder, node: Node) -> Term | None:
    """The grammar reads `a + b!.c` as `(a + b)!.c`, and `await f<T>()` as `(await f)<T>()`."""
    if node.type not in ("binary_expression", "unary_expression", "await_expression"):
        return builder.visit(node)
    operator, last = node.child_by_field_name("operator"), node.children[-1]
    left = builder.test(node.child_by_field_name("left"))
    with builder.branching(last.end_byte, last.end_byte):
        builder.assume_all(left.if_true if operator and operator.type == "&&" else (), last.start_byte)
        return _last_operand(builder, last)


def specifier_in(builder: ScriptBuilder, function: Node, listing: Node) -> str | None:
    """The module that `require("x")` or `import("x")` names."""
    if not builder.source.startswith((b"require", b"import"), function.start_byte, function.end_byte):
        return None
    first = next((child for child in listing.named_children if not child.is_extra), None)
    is_literal = first is not None and first.type in ("string", "template_string")
    return builder.unquoted(first) if first and is_literal and builder.text(function) in ("require", "import") else None


def on_new_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    callee = types.with_type_arguments(builder, builder.visit_field(node, "constructor"), node)
    listing = node.child_by_field_name("arguments")
    return builder.call(node, callee, builder.visit_children(listing) if listing else (), new=True)


def on_instantiation_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    return types.with_type_arguments(builder, builder.visit(node.children[0]), node)


def on_parenthesized_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    value = builder.visit_last(node)
    cast = builder.docs.type_of(builder.doc(node), "type") if builder.comments else None
    return terms.first(terms.typed(cast), value)


def on_as_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    value, *types = builder.visit_children(node)
    if not types:
        return value
    builder.expect(value, terms.typed(types[-1]))
    return value if node.type == "satisfies_expression" else terms.typed(types[-1])


on_satisfies_expression = on_as_expression


def on_type_assertion(builder: ScriptBuilder, node: Node) -> Term | None:
    children = node.named_children
    builder.visit(children[-1])
    return terms.typed(builder.visit_last(children[0]))


def on_await_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    return terms.unwrap(builder.visit_last(node))


def on_spread_element(builder: ScriptBuilder, node: Node) -> Term | None:
    return terms.element(builder.visit_last(node))


def on_array(builder: ScriptBuilder, node: Node) -> Term | None:
    items = builder.visit_children(node)
    parent = node.parent
    if parent and parent.type == "as_expression" and builder.source.endswith(b"const", 0, parent.end_byte):
        return terms.tuple_of(items)
    if any(child.type == "spread_element" for child in node.named_children):
        return vocabulary.array(terms.type_of(terms.union(items)))
    return vocabulary.array(vocabulary.Elements(tuple(items)) if any(items) else None)


def on_update_expression(builder: ScriptBuilder, node: Node) -> Term | None:
    builder.mark(builder.visit_field(node, "argument"), "write")
    return vocabulary.NUMBER


on_sequence_expression = on_jsx_expression = on_else_clause = ScriptBuilder.visit_last


def constructed(constructor: Term | None) -> Term | None:
    """The type of what `new` makes of a value."""
    return constructor and terms.type_of(Call(constructor, is_new=True))
