"""Lowers names and types."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.c import grammar
from ctxe_index.languages.c.grammar import Declarator, Parsed
from ctxe_index.languages.c.scopes.vocabulary import (
    GLOBAL,
    MEMBERS,
    ORDINARY,
    TAG,
    UNSEEN,
    CNotes,
    Signature,
    pointer_to,
)
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.builder import Builder
from ctxe_index.syntax.parsing import first_part

if TYPE_CHECKING:
    from tree_sitter import Node

_AFTER_TAG_WORD = re.compile(rb"\b(?:struct|union|enum)\s+$")
_LANGUAGE_TYPES = frozenset(["void", "char", "int", "float", "double", "bool"])
_NOT_OF_SIGNATURE = re.compile(r"\w+(?:<[^<>]*>)?::|\b(?:struct|class|enum|union|typename)\b|\s+")


class TypeLowering(Builder):
    def __init__(self, source: bytes, parsed: Parsed) -> None:
        super().__init__(source)
        self.parsed, self.is_cpp = parsed, parsed.is_cpp
        self.scope.key = GLOBAL
        self.notes = self.record.notes = CNotes(self.is_cpp)
        self.names_space = MEMBERS if self.is_cpp else ORDINARY
        # C has one space for both, and its grammar cannot always tell which of them a name is.
        self.types_space = TYPE | TAG if self.is_cpp else ORDINARY

    def text(self, node: Node) -> str:
        return grammar.spelling(self.source, node) if node.child_count else super().text(node)

    def space_at(self, offset: int) -> int:
        """Mending takes the `struct` off a macro's argument."""
        before = self.source[max(0, offset - 12) : offset]
        return TAG if before[-2:] in (b"t ", b"n ", b"m ") and _AFTER_TAG_WORD.search(before) else self.names_space

    def named(self, node: Node | None, space: int, receiver: Term | None = None, *, of: bool = False) -> Term | None:
        """Any name, with its qualifiers and template arguments. With `of`, it is a member of the receiver."""
        if not node or node.start_byte == node.end_byte:
            return None
        if node.type == "qualified_identifier":
            scope = node.child_by_field_name("scope")
            outer = self.named(scope, TYPE | TAG, receiver, of=of) if scope else terms.Namespace(GLOBAL)
            return self.named(node.child_by_field_name("name"), space, outer, of=True)
        if node.type in grammar.TEMPLATES:
            generic = self.named(node.child_by_field_name("name"), space, receiver, of=of)
            return terms.apply(generic, self.type_arguments(node.child_by_field_name("arguments")))
        if node.type in ("dependent_name", "dependent_type"):
            return self.named(first_part(node), space, receiver, of=of)
        if node.type == "decltype":
            return terms.static(self.visit(node))
        return self.member(receiver, node, space) if of else self.name(node, space)

    def type_arguments(self, arguments: Node | None) -> list[Term | None]:
        return [self.loosely(node) for node in arguments.named_children if not node.is_extra] if arguments else []

    def loosely(self, node: Node | None) -> Term | None:
        """Where the grammar takes for a type what may be a value."""
        written = node.child_by_field_name("type") if node and node.type == "type_descriptor" else None
        if node and written and written.type in ("type_identifier", "qualified_identifier"):
            found = grammar.declarator(node.child_by_field_name("declarator"))
            return self.layered(self.named(written, self.names_space), found.layers)
        return self.visit(node)

    def type_in(self, node: Node) -> Term | None:
        """The type that a declaration starts with."""
        written = node.child_by_field_name("type")
        if written and written.type == "qualified_identifier":
            return self.named(written, self.types_space)
        return self.visit(written)

    def layered(self, base: Term | None, layers: list[Node]) -> Term | None:
        for layer in layers:
            if layer.type.endswith("function_declarator"):
                with self.open("function", layer) as scope:
                    self.parameters(layer)
                    scope.returns = self.result(layer, base)
                base = terms.Function(scope.index)
            elif not isinstance(base, terms.Function) or "array" in layer.type:
                self.visit_field(layer, "size")
                base = pointer_to(base)
        return base

    def result(self, function: Node, base: Term | None) -> Term | None:
        trailing = next((part for part in function.named_children if part.type == "trailing_return_type"), None)
        return self.visit_last(trailing) if trailing else base

    def parameters(self, function: Node) -> Signature:
        listed = function.child_by_field_name("parameters")
        spelled = []
        for node in listed.children if listed else ():
            if node.type in ("...", "variadic_parameter"):
                self._nameless_parameter(node, None, Flag.REST)
                spelled.append("...")
            elif node.type.endswith("parameter_declaration") and node.text != b"void":
                found = grammar.declarator(node.child_by_field_name("declarator"))
                self._parameter(node, found)
                spelled.append(_spelled_type(node, found))
        qualifiers = [
            part.text or b"" for part in function.children if part.type in ("type_qualifier", "ref_qualifier")
        ]
        return Signature(tuple(spelled), b"".join(qualifiers).decode())

    def _parameter(self, node: Node, found: Declarator) -> None:
        base = self.type_in(node)
        written = self.layered(base, found.layers)
        flags = {"optional_parameter_declaration": Flag.OPTIONAL, "variadic_parameter_declaration": Flag.REST}.get(
            node.type, Flag.NONE
        )
        self.visit_field(node, "default_value")
        if found.name:
            # In `client *client`, the first name is still the type's.
            binding = self.parameter(found.name, node, type=written, flags=flags | Flag.ORDERED, space=VALUE)
            binding.since = found.name.end_byte
        else:
            self._nameless_parameter(node, written, flags)

    def _nameless_parameter(self, node: Node, written: Term | None, flags: Flag) -> None:
        at = node.start_byte
        binding = Binding(
            "", "parameter", at, self.scope.index, at, node.end_byte, UNSEEN, flags | Flag.HIDDEN, written
        )
        self.scope.parameters += (binding,)

    def on_type_identifier(self, node: Node) -> Term | None:
        return self.named(node, self.types_space)

    on_template_type = on_dependent_type = on_type_identifier

    def on_primitive_type(self, node: Node) -> Term | None:
        """The grammars know `size_t` and its like, which a project may declare all the same."""
        text = self.text(node)
        return terms.External(text) if text in _LANGUAGE_TYPES else self.name(node, self.types_space)

    def on_sized_type_specifier(self, node: Node) -> Term | None:
        return terms.External(" ".join(word for word in self.text(node).split() if word != "int"))

    def on_type_descriptor(self, node: Node) -> Term | None:
        return self.layered(self.type_in(node), grammar.declarator(node.child_by_field_name("declarator")).layers)

    def on_decltype(self, node: Node) -> Term | None:
        return terms.type_of(self.visit_last(node))

    def on_macro_type_specifier(self, node: Node) -> Term | None:
        """The grammar of C reads `typeof(x)` as this."""
        argument = self.visit_field(node, "type")
        return terms.type_of(argument) if b"typeof" in (node.children[0].text or b"") else None

    def on_field_identifier(self, node: Node) -> Term | None:
        """One that stands in broken code."""
        return self.named(node, MEMBERS, of=True)


def _spelled_type(parameter: Node, found: Declarator) -> str:
    """Alike for a prototype and its definition, which differ in names, qualifiers and a `const` value."""
    written, rest = parameter.child_by_field_name("type"), parameter.child_by_field_name("declarator")
    references = (rest.text or b"").count(b"&") if rest else 0
    is_const = (found.layers or references) and grammar.has_word(parameter, b"const")
    name = _NOT_OF_SIGNATURE.sub("", (written.text or b"").decode(errors="replace")) if written else ""
    return f"{'const ' if is_const else ''}{name}{'*' * len(found.layers)}{'&' * references}"
