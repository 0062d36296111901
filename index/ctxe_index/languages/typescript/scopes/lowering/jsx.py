"""JSX. An element is a call of its component, whose argument holds the attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering import types
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import NOWHERE, VALUE, Term, Use
from ctxe_index.syntax.parsing import first_part

if TYPE_CHECKING:
    from tree_sitter import Node


def on_jsx_element(builder: ScriptBuilder, node: Node) -> Term | None:
    opening, *children = node.named_children
    contents = [child for child in children if child.type != "jsx_closing_element" and not _is_blank(builder, child)]
    _element(builder, opening, contents)
    return builder.visit_field(node, "close_tag")


def on_jsx_opening_element(builder: ScriptBuilder, node: Node) -> Term | None:
    _element(builder, node, [])
    return None


on_jsx_self_closing_element = on_jsx_opening_element


def on_jsx_closing_element(builder: ScriptBuilder, node: Node) -> Term | None:
    name = node.child_by_field_name("name")
    builder.visit(None if _is_intrinsic(builder, name) else name)
    return None


def pass_property(builder: ScriptBuilder, props: Scope, key: Use, value: Term | None) -> None:
    """An attribute is a use of the component's property, and a member of the object that the component is given."""
    builder.expect(value, builder.mark(key, "key") if key.at != NOWHERE else key)
    builder.bind(Binding(key.name, "field", key.at, 0, key.at, key.at, VALUE, Flag.HIDDEN, None, value), props)


def _element(builder: ScriptBuilder, tag: Node, contents: list[Node]) -> None:
    name = tag.child_by_field_name("name")
    component = props = None
    if _is_intrinsic(builder, name):
        expected: Term | None = name and vocabulary.IntrinsicProps(builder.text(name))
    else:
        component, props = types.with_type_arguments(builder, builder.visit(name), tag), builder.add_scope("type", tag)
        expected = terms.Expected(props.index)
    for attribute in tag.children_by_field_name("attribute"):
        key = attribute.children[0]
        if attribute.type != "jsx_attribute":
            spread = terms.type_of(builder.visit_last(first_part(attribute) or attribute))
            if props and spread:
                props.bases, props.derived = (spread, *props.bases), vocabulary.SPREAD
            continue
        value = builder.visit(attribute.children[-1]) if attribute.child_count > 1 else terms.External("true")
        if props:
            pass_property(builder, props, builder.member(expected, key, VALUE), value)
        elif key.type == "property_identifier":
            builder.expect(value, builder.mark(builder.member(expected, key, VALUE), "key"))
    children = [builder.visit(child) for child in contents]
    if props:
        if children:
            key_of_children = terms.Member("children", NOWHERE, 0, VALUE, expected)
            pass_property(builder, props, key_of_children, children[0] if len(children) == 1 else None)
        builder.call(tag, component, [terms.Object(props.index)])


def _is_intrinsic(builder: ScriptBuilder, name: Node | None) -> bool:
    return name is None or (name.type != "member_expression" and builder.text(name)[:1].islower())


def _is_blank(builder: ScriptBuilder, child: Node) -> bool:
    return child.type == "jsx_text" and not builder.source[child.start_byte : child.end_byte].strip()
