"""Lowers classes, enums, templates and namespaces."""

from __future__ import annotations

import re
from bisect import bisect_left
from contextlib import ExitStack
from typing import TYPE_CHECKING

from ctxe_index.languages.c import grammar
from ctxe_index.languages.c.scopes.declarations import DeclarationLowering
from ctxe_index.languages.c.scopes.vocabulary import TAG, UNSEEN, FieldsOf, key_in
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import TYPE, VALUE, Term

if TYPE_CHECKING:
    from tree_sitter import Node

_WHOLE_MEMBER = re.compile(rb"(\w+)(?:\([^()]*\))?[ \t]*(?:[;\n\\}]|/[/*]|$)")
_LISTS = ("translation_unit", "declaration_list", "compound_statement", "template_declaration")


class ClassLowering(DeclarationLowering):
    def on_struct_specifier(self, node: Node) -> Term | None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if not body:
            if name and name.type == "type_identifier" and _stands_alone(node):
                self._bind_class(node, name, self.home(), TAG, Flag.INCOMPLETE)
            return self.named(name, TAG)
        if not name and self.scope.kind == "type" and _stands_alone(node) and node.type != "enum_specifier":
            self.visit(body)
            return None
        qualifiers, last = grammar.split(name) if name else ([], None)
        generics = self.template_parameters()
        with self.qualified(qualifiers, node) as home:
            is_specialized = bool(name and (name.text or b"").endswith(b">"))
            binding = last and self._bind_class(node, last, home, UNSEEN if qualifiers or is_specialized else TAG)
            bases = [
                base for part in node.named_children if part.type == "base_class_clause" for base in self._bases(part)
            ]
            with self.open("type", node, binding) as scope:
                scope.bases, scope.type_parameters = tuple(bases), generics
                if node.type == "enum_specifier":
                    self._enumerators(node, body, home)
                else:
                    self.members(body)
        return terms.Object(scope.index)

    on_class_specifier = on_union_specifier = on_enum_specifier = on_struct_specifier

    def members(self, body: Node) -> None:
        """A macro that stands for a whole member may stand for several."""
        scope, macros = self.scope, self.parsed.lone_macros
        self.visit(body)
        for at in macros[bisect_left(macros, body.start_byte) : bisect_left(macros, body.end_byte)]:
            around = body.descendant_for_byte_range(at, at + 1)
            if around == body and (found := _WHOLE_MEMBER.match(self.source, at)):
                use = self.use(terms.Name(found[1].decode(), at, scope.parent, VALUE))
                scope.bases += (FieldsOf(use),)

    def _bind_class(self, node: Node, name: Node, home: Scope, space: int, flags: Flag = Flag.NONE) -> Binding:
        flags |= Flag.PRIVATE.when(self.is_private)
        whole, kind = grammar.with_template(node), grammar.CLASS_KINDS[node.type]
        beside = home if Flag.INCOMPLETE in flags else self._beside(home)
        binding = self.declare(name, kind, whole, space=space, flags=flags, scope=beside)
        if beside is not home:
            # C++ may read the same header, and then spells it `Outer::Inner`.
            home.names.setdefault(binding.name, []).append(binding)
        return binding

    def _beside(self, home: Scope) -> Scope:
        """In C, a struct is no scope for the types and constants inside it."""
        while home.kind == "type" and not self.is_cpp:
            home = self.record.scopes[home.parent]
        return home

    def _bases(self, clause: Node) -> list[Term]:
        names = [part for part in clause.named_children if part.type.endswith(("identifier", "_type"))]
        return [base for name in names if (base := self.named(name, self.types_space))]

    def _enumerators(self, node: Node, body: Node, home: Scope) -> None:
        is_scoped = grammar.has_word(node, b"class") or grammar.has_word(node, b"struct")
        scopes = [self.scope] if is_scoped else list(dict.fromkeys([self._beside(home), home, self.scope]))
        for enumerator in body.named_children:
            if name := enumerator.child_by_field_name("name"):
                own_type = terms.Object(self.scope.index)
                binding = self.declare(name, "constant", enumerator, space=VALUE, type=own_type, scope=scopes[0])
                for scope in scopes[1:]:
                    scope.names.setdefault(binding.name, []).append(binding)
                self.visit_field(enumerator, "value")

    # Templates

    def on_template_declaration(self, node: Node) -> Term | None:
        with self.open("block", node) as scope:
            self.templates.add(scope.index)
            self.visit_children(node)
        return None

    def on_template_parameter_list(self, node: Node) -> Term | None:
        for parameter in node.named_children:
            is_type = "type_parameter" in parameter.type or parameter.type.startswith("template_template")
            holder = parameter.named_children[-1] if parameter.type.startswith("template_template") else parameter
            if is_type:
                default = holder.child_by_field_name("default_type")
                name = next((n for n in holder.named_children if n.type == "type_identifier" and n != default), None)
                self.visit(default)
            else:
                name = grammar.declarator(parameter.child_by_field_name("declarator")).name
                self.type_in(parameter)
                self.visit_field(parameter, "default_value")
            if name:
                self.type_parameter(name).space = TYPE | VALUE
            elif not parameter.is_extra:
                self.scope.type_parameters += ("",)
        return None

    def on_alias_declaration(self, node: Node) -> Term | None:
        if name := node.child_by_field_name("name"):
            written = self.visit_field(node, "type")
            binding = self.declare(name, "type", node, space=TYPE, type=written, scope=self.home())
            if self.template_parameters():
                binding.inner = self.scope.index
        return None

    def on_concept_definition(self, node: Node) -> Term | None:
        self.declare(node.named_children[0], "type", node, space=TYPE | VALUE, scope=self.home())
        self.visit(node.named_children[-1])
        return None

    def on_requires_expression(self, node: Node) -> Term | None:
        with self.open("block", node):
            self.parameters(node)
            return self.visit_field(node, "requirements")

    # Namespaces

    def on_namespace_definition(self, node: Node) -> Term | None:
        """What an inline or a nameless one holds belongs to the one around it."""
        name, was_private = node.child_by_field_name("name"), self.is_private
        self.is_private |= not name
        with ExitStack() as opened:
            for part in _parts(name) if name else ():
                is_inline = (part.prev_sibling or node).type == "inline" or grammar.has_word(node, b"inline")
                key = self.namespace().key if is_inline else key_in(self.namespace().key, self.text(part))
                binding = self.declare(part, "namespace", node, space=TYPE)
                opened.enter_context(self.open("namespace", node, binding)).key = key
            self.visit_field(node, "body")
        self.is_private = was_private
        return None

    def on_namespace_alias_definition(self, node: Node) -> Term | None:
        target = None
        for position, part in enumerate(_parts(node.named_children[-1])):
            target = self.named(part, TYPE, target, of=position > 0)
        self.declare(node.named_children[0], "import", node, space=TYPE, value=self.mark(target, "import"))
        return None

    def on_using_declaration(self, node: Node) -> Term | None:
        if not node.named_child_count:
            return None
        name = node.named_children[-1]
        is_directive = grammar.has_word(node, b"namespace") or grammar.has_word(node, b"enum")
        target = self.mark(self.named(name, TYPE | TAG if is_directive else self.names_space), "import")
        qualifiers, last = grammar.split(name)
        if is_directive:
            self.wildcard(target)
        elif not qualifiers or self.text(grammar.bare(qualifiers[-1])) != self.text(last):
            self.declare(last, "import", node, space=self.names_space, value=target)
        return None


def _stands_alone(specifier: Node) -> bool:
    parent = specifier.parent
    if not parent or parent.type in _LISTS:
        return True
    return parent.type == "field_declaration" and not parent.child_by_field_name("declarator")


def _parts(name: Node) -> list[Node]:
    return [part for child in name.named_children for part in _parts(child)] if name.named_child_count else [name]
