"""Destructuring patterns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.model import terms
from ctxe_index.model.record import BindingKind, Scope
from ctxe_index.model.terms import VALUE, Term

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES = ("identifier", "shorthand_property_identifier_pattern")


def destructure(
    builder: ScriptBuilder, pattern: Node, value: Term | None, kind: BindingKind | None, whole: Node, scope: Scope
) -> None:
    """Bind a pattern's names to the parts of a value. With no kind they are assigned to, not declared."""
    form = pattern.type
    if form in _NAMES and kind:
        builder.declare(pattern, kind, whole, space=VALUE if kind != "import" else terms.ANY, value=value, scope=scope)
    elif form in ("assignment_pattern", "object_assignment_pattern"):
        default = builder.visit_field(pattern, "right")
        builder.expect(default, value)
        value = value if kind == "import" else terms.first(value, default)
        destructure(builder, pattern.children[0], value, kind, whole, scope)
    elif form == "object_pattern":
        for part in pattern.named_children:
            _destructure_property(builder, part, value, kind, whole, scope)
    elif form == "array_pattern":
        position = 0
        for part in pattern.children:
            position += part.type == ","
            if part.is_named and not part.is_extra:
                taken = value if part.type == "rest_pattern" else terms.element(value, position)
                destructure(builder, part, taken, "variable" if kind == "import" else kind, whole, scope)
    elif form == "rest_pattern" and pattern.named_child_count:
        destructure(builder, pattern.named_children[-1], value, "variable" if kind == "import" else kind, whole, scope)
    else:
        builder.assign(
            builder.name(pattern, VALUE) if form in _NAMES else builder.visit(pattern), value, whole.end_byte
        )


def _destructure_property(
    builder: ScriptBuilder, part: Node, value: Term | None, kind: BindingKind | None, whole: Node, scope: Scope
) -> None:
    if part.is_extra:
        return
    if part.type != "rest_pattern":
        key = part.children[0] if part.child_count else part
        if key.type in ("property_identifier", "shorthand_property_identifier_pattern"):
            value = builder.member(value, key, VALUE)
            if kind == "import":
                builder.mark(value, "import")
        else:
            value = vocabulary.Indexed(terms.type_of(value), terms.type_of(builder.visit(key)))
    destructure(builder, part.children[-1] if part.type == "pair_pattern" else part, value, kind, whole, scope)
