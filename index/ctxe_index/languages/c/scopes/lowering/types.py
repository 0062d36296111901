"""Lowers names and types."""

import re

from tree_sitter import Node

from ctxe_index.languages.c import grammar
from ctxe_index.languages.c.grammar import Declarator
from ctxe_index.languages.c.scopes.lowering.builder import CBuilder
from ctxe_index.languages.c.scopes.vocabulary import GLOBAL, MEMBERS, TAG, UNSEEN, Signature, pointer_to
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.parsing import first_part

_LANGUAGE_TYPES = frozenset(["void", "char", "int", "float", "double", "bool"])
_NOT_OF_SIGNATURE = re.compile(r"\w+(?:<[^<>]*>)?::|\b(?:struct|class|enum|union|typename)\b|\s+")


def named(
    builder: CBuilder, node: Node | None, space: int, receiver: Term | None = None, *, of: bool = False
) -> Term | None:
    """Any name, with its qualifiers and template arguments. With `of`, it is a member of the receiver."""
    if not node or node.start_byte == node.end_byte:
        return None
    if node.type == "qualified_identifier":
        scope = node.child_by_field_name("scope")
        outer = named(builder, scope, TYPE | TAG, receiver, of=of) if scope else terms.Namespace(GLOBAL)
        return named(builder, node.child_by_field_name("name"), space, outer, of=True)
    if node.type in grammar.TEMPLATES:
        generic = named(builder, node.child_by_field_name("name"), space, receiver, of=of)
        return terms.apply(generic, type_arguments(builder, node.child_by_field_name("arguments")))
    if node.type in ("dependent_name", "dependent_type"):
        return named(builder, first_part(node), space, receiver, of=of)
    if node.type == "decltype":
        return terms.static(builder.visit(node))
    return builder.member(receiver, node, space) if of else builder.name(node, space)


def type_arguments(builder: CBuilder, arguments: Node | None) -> list[Term | None]:
    return [loosely(builder, node) for node in arguments.named_children if not node.is_extra] if arguments else []


def loosely(builder: CBuilder, node: Node | None) -> Term | None:
    """Where the grammar takes for a type what may be a value."""
    written = node.child_by_field_name("type") if node and node.type == "type_descriptor" else None
    if node and written and written.type in ("type_identifier", "qualified_identifier"):
        found = grammar.declarator(node.child_by_field_name("declarator"))
        return layered(builder, named(builder, written, builder.names_space), found.layers)
    return builder.visit(node)


def type_in(builder: CBuilder, node: Node) -> Term | None:
    """The type that a declaration starts with."""
    written = node.child_by_field_name("type")
    if written and written.type == "qualified_identifier":
        return named(builder, written, builder.types_space)
    return builder.visit(written)


def layered(builder: CBuilder, base: Term | None, layers: list[Node]) -> Term | None:
    for layer in layers:
        if layer.type.endswith("function_declarator"):
            with builder.open("function", layer) as scope:
                parameters(builder, layer)
                scope.returns = result(builder, layer, base)
            base = terms.Function(scope.index)
        elif not isinstance(base, terms.Function) or "array" in layer.type:
            builder.visit_field(layer, "size")
            base = pointer_to(base)
    return base


def result(builder: CBuilder, function: Node, base: Term | None) -> Term | None:
    trailing = next((part for part in function.named_children if part.type == "trailing_return_type"), None)
    return builder.visit_last(trailing) if trailing else base


def parameters(builder: CBuilder, function: Node) -> Signature:
    listed = function.child_by_field_name("parameters")
    spelled = []
    for node in listed.children if listed else ():
        if node.type in ("...", "variadic_parameter"):
            _nameless_parameter(builder, node, None, Flag.REST)
            spelled.append("...")
        elif node.type.endswith("parameter_declaration") and node.text != b"void":
            found = grammar.declarator(node.child_by_field_name("declarator"))
            _parameter(builder, node, found)
            spelled.append(_spelled_type(node, found))
    qualifiers = [part.text or b"" for part in function.children if part.type in ("type_qualifier", "ref_qualifier")]
    return Signature(tuple(spelled), b"".join(qualifiers).decode())


def _parameter(builder: CBuilder, node: Node, found: Declarator) -> None:
    base = type_in(builder, node)
    written = layered(builder, base, found.layers)
    flags = {"optional_parameter_declaration": Flag.OPTIONAL, "variadic_parameter_declaration": Flag.REST}.get(
        node.type, Flag.NONE
    )
    builder.visit_field(node, "default_value")
    if found.name:
        # In `client *client`, the first name is still the type's.
        binding = builder.parameter(found.name, node, type=written, flags=flags | Flag.ORDERED, space=VALUE)
        binding.since = found.name.end_byte
    else:
        _nameless_parameter(builder, node, written, flags)


def _nameless_parameter(builder: CBuilder, node: Node, written: Term | None, flags: Flag) -> None:
    at = node.start_byte
    binding = Binding("", "parameter", at, builder.scope.index, at, node.end_byte, UNSEEN, flags | Flag.HIDDEN, written)
    builder.scope.parameters += (binding,)


def on_type_identifier(builder: CBuilder, node: Node) -> Term | None:
    return named(builder, node, builder.types_space)


on_template_type = on_dependent_type = on_type_identifier


def on_primitive_type(builder: CBuilder, node: Node) -> Term | None:
    """The grammars know `size_t` and its like, which a project may declare all the same."""
    text = builder.text(node)
    return terms.External(text) if text in _LANGUAGE_TYPES else builder.name(node, builder.types_space)


def on_sized_type_specifier(builder: CBuilder, node: Node) -> Term | None:
    return terms.External(" ".join(word for word in builder.text(node).split() if word != "int"))


def on_type_descriptor(builder: CBuilder, node: Node) -> Term | None:
    return layered(builder, type_in(builder, node), grammar.declarator(node.child_by_field_name("declarator")).layers)


def on_decltype(builder: CBuilder, node: Node) -> Term | None:
    return terms.type_of(builder.visit_last(node))


def on_macro_type_specifier(builder: CBuilder, node: Node) -> Term | None:
    """The grammar of C reads `typeof(x)` as this."""
    argument = builder.visit_field(node, "type")
    return terms.type_of(argument) if b"typeof" in (node.children[0].text or b"") else None


def on_field_identifier(builder: CBuilder, node: Node) -> Term | None:
    """One that stands in broken code."""
    return named(builder, node, MEMBERS, of=True)


def _spelled_type(parameter: Node, found: Declarator) -> str:
    """Alike for a prototype and its definition, which differ in names, qualifiers and a `const` value."""
    written, rest = parameter.child_by_field_name("type"), parameter.child_by_field_name("declarator")
    references = (rest.text or b"").count(b"&") if rest else 0
    is_const = (found.layers or references) and grammar.has_word(parameter, b"const")
    name = _NOT_OF_SIGNATURE.sub("", (written.text or b"").decode(errors="replace")) if written else ""
    return f"{'const ' if is_const else ''}{name}{'*' * len(found.layers)}{'&' * references}"
