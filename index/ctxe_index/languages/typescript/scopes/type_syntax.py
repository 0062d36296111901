"""Lowers TypeScript's type expressions, short of those that hold signatures or members."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.vocabulary import ScriptNotes
from ctxe_index.languages.typescript.specifiers import call_form
from ctxe_index.model import terms
from ctxe_index.model.terms import ANY, TYPE, Term
from ctxe_index.syntax.conditions import ConditionBuilder

if TYPE_CHECKING:
    from tree_sitter import Node

_PRIMITIVES = {
    "string": vocabulary.STRING,
    "number": vocabulary.NUMBER,
    "boolean": vocabulary.BOOLEAN,
    "never": vocabulary.Nullish("undefined"),
}
_SMALL_NUMBERS = {str(number): terms.External(f"#{number}") for number in range(1000)}
_IMPORT_TYPE = re.compile(rb"""import\(\s*["']([^"'\n]*)["']""")
_MAX_LITERAL = 60


class TypeSyntax(ConditionBuilder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.notes = self.record.notes = ScriptNotes()
        self.receiver: Term | None = None
        """What `this` is in the code that is being read."""

    def on_type_identifier(self, node: Node) -> Term | None:
        return self.recovered_import(node) or self.name(node, TYPE)

    def recovered_import(self, node: Node) -> Term | None:
        """Where the grammar stumbles, `import("x")` is parsed as a name that has been written over it."""
        found = _IMPORT_TYPE.match(self.source, node.start_byte)
        if not found:
            return None
        return vocabulary.imported(found[1].decode(errors="replace"), call_form(self.source, node.start_byte))

    def on_nested_type_identifier(self, node: Node) -> Term | None:
        children = node.named_children
        return self.member(self._qualifier(children[0]), children[-1], TYPE)

    def on_nested_identifier(self, node: Node) -> Term | None:
        children = node.named_children
        return self.member(self._qualifier(children[0]), children[-1])

    def _qualifier(self, node: Node) -> Term | None:
        if node.type == "identifier":
            return self.recovered_import(node) or self.name(node, ANY)
        return self.on_nested_identifier(node) if node.type == "member_expression" else self.visit(node)

    def on_generic_type(self, node: Node) -> Term | None:
        return self.with_type_arguments(self.visit_field(node, "name"), node)

    def with_type_arguments(self, generic: Term | None, node: Node) -> Term | None:
        arguments = node.child_by_field_name("type_arguments")
        return terms.apply(generic, self.visit_children(arguments)) if arguments else generic

    def on_predefined_type(self, node: Node) -> Term | None:
        return _PRIMITIVES.get(self.text(node))

    def on_array_type(self, node: Node) -> Term | None:
        return vocabulary.array(self.visit_last(node))

    def on_tuple_type(self, node: Node) -> Term | None:
        items = [
            self.visit(child.child_by_field_name("type") or child)
            for child in node.named_children
            if not child.is_extra
        ]
        return terms.tuple_of(items)

    def on_rest_type(self, node: Node) -> Term | None:
        return terms.element(self.visit_last(node))

    def on_union_type(self, node: Node) -> Term | None:
        alternatives: list[Term | None] = []
        for term in self.visit_children(node):
            alternatives += (
                term.alternatives if isinstance(term, terms.Union) else [term or vocabulary.Nullish(vocabulary.UNSURE)]
            )
        return terms.union(alternatives)

    def on_intersection_type(self, node: Node) -> Term | None:
        scope = self.add_scope("type", node)
        scope.derived = vocabulary.ALL_SIDES
        return vocabulary.Intersection(scope.index, tuple(self.visit_children(node)))

    def on_index_type_query(self, node: Node) -> Term | None:
        return vocabulary.Keys(self.visit_last(node))

    def on_literal_type(self, node: Node) -> Term | None:
        word = node.children[0].type
        return vocabulary.Nullish(word) if word in ("null", "undefined") else self.visit_last(node)

    def on_template_literal_type(self, node: Node) -> Term | None:
        return self.on_template_string(node)

    def on_template_string(self, node: Node) -> Term | None:
        self.visit_children(node)
        return vocabulary.STRING if self.source.find(b"${", *node.byte_range) >= 0 else self.on_string(node)

    def on_type_query(self, node: Node) -> Term | None:
        return terms.type_of(self.visit_last(node))

    def on_this_type(self, node: Node) -> Term | None:
        return self.receiver or self.this()

    def on_lookup_type(self, node: Node) -> Term | None:
        parts = self.visit_children(node)
        return vocabulary.Indexed(parts[0], parts[-1])

    def on_conditional_type(self, node: Node) -> Term | None:
        checked = self.visit_field(node, "left")
        with self.open("block", node) as scope:
            pattern, fitting = self.visit_field(node, "right"), self.visit_field(node, "consequence")
        return vocabulary.Conditional(
            checked, pattern, tuple(scope.names), fitting, self.visit_field(node, "alternative")
        )

    def on_infer_type(self, node: Node) -> Term | None:
        name, *bounds = node.named_children
        scope = self.scope
        # It may stand in a function type, and is seen from the whole conditional.
        while scope.kind != "block" and scope.parent != terms.NOWHERE:
            scope = self.record.scopes[scope.parent]
        bound = terms.union([self.visit(bound) for bound in bounds])
        binding = self.declare(name, "type parameter", space=TYPE, type=bound, scope=scope)
        return terms.Name(binding.name, terms.NOWHERE, scope.index, TYPE)

    def on_type_parameter(self, node: Node) -> Term | None:
        if name := node.child_by_field_name("name"):
            binding = self.type_parameter(name)
            binding.type, binding.value = self.visit_field(node, "constraint"), self.visit_field(node, "value")
        return None

    def on_string(self, node: Node) -> Term | None:
        is_short = node.end_byte - node.start_byte < _MAX_LITERAL
        return vocabulary.literal(self.unquoted(node)) if is_short else vocabulary.STRING

    def unquoted(self, node: Node) -> str:
        return self.source[node.start_byte + 1 : node.end_byte - 1].decode(errors="replace")

    def on_number(self, node: Node) -> Term | None:
        return _SMALL_NUMBERS.get(self.text(node), vocabulary.NUMBER)

    def on_true(self, node: Node) -> Term | None:
        return terms.External(node.type)

    on_false = on_true
    on_comment = on_null = on_undefined = on_regex = on_jsx_text = ConditionBuilder.skip
    on_type_annotation = on_opting_type_annotation = on_omitting_type_annotation = ConditionBuilder.visit_last
    on_adding_type_annotation = on_parenthesized_type = on_readonly_type = ConditionBuilder.visit_last
    on_optional_type = on_constraint = on_default_type = on_flow_maybe_type = ConditionBuilder.visit_last
