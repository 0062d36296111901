"""JSX. An element is a call of its component, whose argument holds the attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes.lowering import (
    types,
)
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.model import terms
from ctxe_index.model.terms import VALUE, Term

if TYPE_CHECKING:
    from tree_sitter import Node


def on_jsx_opening_element(builder: ScriptBuilder, node: Node) -> Term | None:
    component = types.with_type_arguments(builder, _component(builder, node), node)
    props = builder.add_scope("type", node) if component else None
    for attribute in node.children_by_field_name("attribute"):
        value, name = builder.visit_last(attribute), attribute.children[0]
        if props and attribute.type == "jsx_attribute":
            builder.expect(value, builder.mark(builder.member(terms.Expected(props.index), name, VALUE), "key"))
    if props:
        builder.call(node, component, [terms.Object(props.index)])
    return None


on_jsx_self_closing_element = on_jsx_opening_element


def on_jsx_closing_element(builder: ScriptBuilder, node: Node) -> Term | None:
    return _component(builder, node)


def _component(builder: ScriptBuilder, tag: Node) -> Term | None:
    name = tag.child_by_field_name("name")
    is_intrinsic = name is None or (name.type != "member_expression" and builder.text(name)[:1].islower())
    return None if is_intrinsic else builder.visit(name)
