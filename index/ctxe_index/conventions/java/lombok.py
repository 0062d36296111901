"""Lombok: the accessors and builders that its annotations add to a class. Each leads to its field."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.conventions.generated import GeneratedMembers, add_scope
from ctxe_index.languages.java import grammar
from ctxe_index.languages.java.scopes.rules import JavaRules
from ctxe_index.languages.jvm.vocabulary import BOOLEAN, METHOD
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Record, Scope
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.parsing import child, children, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORT = re.compile(rb"\bimport\s+lombok\.(?:experimental\.)?(\w+|\*)\s*;")
_IMPLIED = {"Data": ("Getter", "Setter"), "Value": ("Getter",), "SuperBuilder": ("Builder",), "Wither": ("With",)}

Annotations = dict[str, "Node"]


class Lombok(GeneratedMembers, JavaRules):
    def lower(self, source: bytes, extension: str) -> Record:
        record = super().lower(source, extension)
        if "lombok" in record.uses:
            _Generator(source, record).run()
        return record


class _Generator:
    def __init__(self, source: bytes, record: Record) -> None:
        self._record, self._root = record, grammar.parse_java(source)
        self._imported = {name.decode() for name in _IMPORT.findall(source)}

    def run(self) -> None:
        for holder in [scope for scope in self._record.scopes if scope.kind == "type" and scope.owner]:
            bindings = [binding for namesakes in holder.names.values() for binding in namesakes]
            fields = [binding for binding in bindings if binding.space == VALUE and binding.kind != "method"]
            of_class = self._annotations(self._declaration(holder))
            for field in fields:
                self._accessors(holder, field, of_class)
            if holder.owner and "Builder" in of_class:
                self._builder(holder, holder.owner.name, fields, of_class["Builder"])

    def _declaration(self, declared: Binding | Scope) -> Node:
        return self._root.named_descendant_for_byte_range(declared.start, declared.end) or self._root

    def _annotations(self, declaration: Node) -> Annotations:
        """Only Lombok's own: Spring has a `@Value` too."""
        found: Annotations = {}
        for annotation in children(child(declaration, "modifiers"), "annotation", "marker_annotation"):
            package, _, name = text_of(annotation.child_by_field_name("name") or annotation).rpartition(".")
            is_starred = "*" in self._imported and name not in self._record.scopes[0].names
            if package.startswith("lombok") or (not package and (name in self._imported or is_starred)):
                found = dict.fromkeys(_IMPLIED.get(name, ()), annotation) | found | {name: annotation}
        return found

    def _accessors(self, holder: Scope, field: Binding, of_class: Annotations) -> None:
        node = self._declaration(field)
        if node.type != "field_declaration":
            return
        annotations = ({} if Flag.STATIC in field.flags else of_class) | self._annotations(node)
        wanted = {name for name, annotation in annotations.items() if not re.search(r"\bNONE\b", text_of(annotation))}
        options = text_of(annotations["Accessors"]) if "Accessors" in annotations else ""
        name = _without_prefix(field.name, options)
        stem = name[2:] if field.type == BOOLEAN and re.match(r"is[^a-z]", name) else name[:1].upper() + name[1:]
        is_fluent, this = re.search(r"fluent\s*=\s*true", options), terms.This(holder.index)
        if "Getter" in wanted:
            prefix = "is" if field.type == BOOLEAN else "get"
            self._method(holder, name if is_fluent else prefix + stem, field, field.type)
        if "Setter" in wanted and "final" not in grammar.modifiers(node):
            # Setters can be chained by a config file. Where they are not, no valid code uses their result.
            self._method(holder, name if is_fluent else f"set{stem}", field, this, field.type)
        if "With" in wanted:
            self._method(holder, f"with{stem}", field, this, field.type)

    def _builder(self, holder: Scope, class_name: str, fields: list[Binding], annotation: Node) -> None:
        options = dict(re.findall(r'(\w+)\s*=\s*"(\w*)"', text_of(annotation)))
        start, end = annotation.byte_range
        origin = Binding(options.get("builderClassName") or f"{class_name}Builder", "class", start, 0, start, end, TYPE)
        spelled = [other for other in holder.names.get(origin.name, ()) if other.kind == "class"]
        origin.flags = Flag.HIDDEN | Flag.STATIC
        own = (
            self._record.scopes[spelled[0].inner] if spelled else add_scope(self._record, origin, holder, is_type=True)
        )
        if "SuperBuilder" in text_of(annotation):
            own.bases += tuple(terms.TypeOf(terms.Call(_builder_of(base))) for base in holder.bases[:1])
        self._method(holder, options.get("builderMethodName", "builder"), origin, terms.Object(own.index))
        if re.search(r"toBuilder\s*=\s*true", text_of(annotation)):
            self._method(holder, "toBuilder", origin, terms.Object(own.index))
        self._method(own, options.get("buildMethodName", "build"), origin, terms.Object(holder.index))
        prefix = options.get("setterPrefix", "")
        for field in (field for field in fields if Flag.STATIC not in field.flags):
            name = prefix + field.name[:1].upper() + field.name[1:] if prefix else field.name
            self._method(own, name, field, terms.This(own.index), field.type)

    def _method(self, holder: Scope, name: str, origin: Binding, returns: Term | None, *taken: Term | None) -> None:
        """Lombok adds none where the class spells one with as many parameters."""
        methods = [self._record.scopes[other.inner] for other in holder.names.get(name, ()) if other.space == METHOD]
        if not any(len(method.parameters) == len(taken) for method in methods):
            method = Binding(name, "method", origin.at, 0, origin.start, origin.end, METHOD, Flag.HIDDEN)
            scope = add_scope(self._record, method, holder)
            scope.returns = returns
            scope.parameters = tuple(Binding("", "parameter", origin.at, scope.index, 0, 0, type=one) for one in taken)


def _builder_of(base: Term) -> Term:
    return terms.Member("builder", terms.NOWHERE, 0, METHOD, base)


def _without_prefix(name: str, options: str) -> str:
    """With `@Accessors(prefix = "m")`, the field `mSize` is the property `size`."""
    for prefix in re.findall(r'"(\w+)"', options):
        if (rest := name.removeprefix(prefix)) != name and rest and not (prefix[-1].isalpha() and rest[0].islower()):
            return rest[0].lower() + rest[1:]
    return name
