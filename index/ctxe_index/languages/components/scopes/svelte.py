"""What Svelte adds to a script: properties, `$store`, and variables that `$:` declares."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.components.scopes.lowering import ComponentLowering
from ctxe_index.languages.typescript.nodes import unwrapped
from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering import patterns
from ctxe_index.languages.typescript.scopes.lowering.program import PARTS
from ctxe_index.model import terms
from ctxe_index.model.terms import NOWHERE, VALUE, Term
from ctxe_index.syntax.parsing import first_part

if TYPE_CHECKING:
    from tree_sitter import Node

_RUNES = ("$state", "$derived", "$effect", "$props", "$bindable", "$inspect", "$host")


class SvelteLowering(ComponentLowering, parts=PARTS):
    def visit(self, node: Node | None) -> Term | None:
        if node and node.type == "identifier" and self.source.startswith(b"$", node.start_byte):
            return self.variable(self.text(node), node.start_byte)
        if node and node.type == "labeled_statement" and self.source.startswith(b"$:", node.start_byte):
            return self._reactive(node)
        return super().visit(node)

    def variable(self, name: str, at: int) -> Term | None:
        """`$store` uses the store, and is what that passes to a subscriber."""
        if (
            name[:1] != "$"
            or name[:2] in ("$", "$$")
            or (name in _RUNES and not self.declared(name[1:]))
            or self.declared(name)
        ):
            return super().variable(name, at)
        subscribe = terms.type_of(terms.attribute(super().variable(name[1:], at + 1), "subscribe"))
        return terms.typed(_first_parameter(_first_parameter(subscribe)))

    def after_script(self, exported: Term | None) -> None:
        """The properties are what `export let` declares, or what is taken from `$props()`."""
        taken: dict[str, Term | None] = {}
        declared = None
        for name, (binding, *_) in self.scope.names.items():
            if binding.kind != "function" and self.source.find(b"$props(", binding.start, binding.end) >= 0:
                value = binding.value.alternatives[0] if isinstance(binding.value, terms.First) else binding.value
                whole = value.receiver if isinstance(value, terms.Member) else terms.typed(binding.type)
                declared = whole if isinstance(whole, terms.Typed) else declared
                if isinstance(value, terms.Member):
                    taken[value.name] = terms.Name(name, NOWHERE, 0, VALUE)
        self.own_notes.props.append(declared or (self.object_with(taken) if taken else vocabulary.OWN_EXPORTS))

    def _reactive(self, statement: Node) -> Term | None:
        inner = first_part(statement.children[-1])
        assignment = unwrapped(inner) if inner else statement
        left = assignment.child_by_field_name("left") if assignment.type == "assignment_expression" else None
        if not left or not (left.type.endswith("_pattern") or left.type == "identifier"):
            return super().visit(statement)
        if self.declared(self.text(left).removeprefix("$")):
            return super().visit(statement)
        patterns.destructure(self, left, self.visit_field(assignment, "right"), "variable", statement, self.scope)
        return None


def _first_parameter(function: Term | None) -> Term | None:
    return terms.item(terms.standard("Parameters", function), 0)
