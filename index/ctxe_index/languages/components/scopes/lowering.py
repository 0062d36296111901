"""Lowers a component: its script as any other, and then each piece of code in its markup."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.components.blocks import Script
from ctxe_index.languages.components.scopes.markup import Code, Name, Property, Region, Span, Tag
from ctxe_index.languages.components.scopes.vocabulary import ComponentNotes, PropsOf
from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering import functions, jsx
from ctxe_index.languages.typescript.scopes.lowering.program import PARTS, Lowering
from ctxe_index.languages.typescript.scopes.recovery import trees_of
from ctxe_index.model import terms
from ctxe_index.model.naming import Shorthand
from ctxe_index.model.record import Binding, Flag, Record, Scope, ScopeKind
from ctxe_index.model.terms import NOWHERE, VALUE, Term, Use
from ctxe_index.syntax.conditions import Finding
from ctxe_index.syntax.parsing import parse_stretches, parts

if TYPE_CHECKING:
    from tree_sitter import Node


class ComponentLowering(Lowering, parts=PARTS):
    """A framework subclasses it, to say what its script gives the markup and takes as properties."""

    grammar = "language_typescript"
    """For the code in markup."""
    shorthand = Shorthand("={", "}")

    def __init__(self, source: bytes, script: Script) -> None:
        super().__init__(source, is_javascript=script.extension == ".js")
        self.own_notes = self.notes = self.record.notes = ComponentNotes(self.is_javascript)
        self.record.module.at = 0
        self._script = script
        self._sources: dict[Span, Term | None] = {}

    def lower_component(self, markup: Region) -> Record:
        self.lower(trees_of(self._script.source, self._script.extension), is_module=True)
        # Without one, importers take the module itself for the default export.
        exported = self.exports.names.pop(vocabulary.DEFAULT, [])
        self.after_script(exported[0].value if exported else None)
        with self.inside(self.scope_at("block", markup.start, markup.end)) as scope:
            self.own_notes.markup = scope.index
            self._contents(markup)
        return self.record

    def after_script(self, exported: Term | None) -> None:
        """`exported` is the value of the script's `export default`."""

    def after_region(self, region: Region) -> None:
        """Called inside the region's branch."""

    def variable(self, name: str, at: int) -> Term | None:
        return self.use(terms.Name(name, at, self.scope.index, VALUE))

    def scope_at(self, kind: ScopeKind, start: int = 0, end: int = 0) -> Scope:
        scope = Scope(kind, len(self.record.scopes), self.scope.index, start, end)
        self.record.scopes.append(scope)
        return scope

    def object_with(self, members: dict[str, Term | None]) -> Term:
        """An object that the framework makes."""
        scope = self.scope_at("type")
        for name, value in members.items():
            self.bind(Binding(name, "import", NOWHERE, 0, 0, 0, VALUE, Flag.HIDDEN, None, value), scope)
        return terms.Object(scope.index)

    def _contents(self, region: Region) -> None:
        failed: tuple[Finding, ...] = ()
        for content in region.contents:
            match content:
                case Region():
                    failed = self._region(content, failed if content.is_alternative else ())
                case Tag():
                    self._tag(content)
                case Name():
                    self._name(content)
                case Code(span, "statements"):
                    self.visit(self._parsed(span))
                case Code(span, "type parameters"):
                    with self.inside(self.record.scopes[0]):
                        self.visit(self._of_function(span, b"<", b">()=>0", "type_parameters"))
                case Code(span):
                    self._sources[span] = self.visit(self._expression(span))

    def _region(self, region: Region, failed: tuple[Finding, ...]) -> tuple[Finding, ...]:
        """`failed` is what the conditions before it showed by failing. Returns that for the next."""
        with self.branching(region.end, region.end):
            self.assume_all(failed, region.start)
            test = self.test(self._expression(region.condition) if region.condition else None)
            self.assume_all(test.if_true, region.condition.end if region.condition else region.start)
            if region.source and region.source not in self._sources:
                self._sources[region.source] = self.visit(self._expression(region.source))
            source = self._sources[region.source] if region.source else None
            scope = self.scope_at("function" if region.pattern else "block", region.start, region.end)
            if region.name:
                name = self.source[slice(*region.name)].decode(errors="replace")
                binding = Binding(name, "function", region.name.start, 0, region.start, region.end, VALUE)
                binding.inner, scope.owner = scope.index, self.bind(binding)
            with self.inside(scope):
                for child in parts(self._of_function(region.pattern, b"(", b")=>0", "parameters")):
                    functions.parameter(self, child, [])
                for first in scope.parameters[:1] if source else ():
                    first.value = terms.first(terms.part(source, region.taken), self._values_of(source, region))
                self._contents(region)
            self.after_region(region)
        return failed + test.if_false

    def _values_of(self, source: Term | None, region: Region) -> Term | None:
        """A loop may also run over an object."""
        return vocabulary.Indexed(terms.type_of(source), None) if region.taken == "element" else None

    def _tag(self, tag: Tag) -> None:
        component = tag.component and self._name(tag.component)
        props = self.scope_at("type") if component and tag.properties else None
        if props and component:
            props.expected = PropsOf(component)
        for found in tag.properties:
            value = self._value(found)
            if props:
                key = terms.Member(
                    found.name.meant, found.name.span.start, self.scope.index, VALUE, terms.Expected(props.index)
                )
                jsx.pass_property(self, props, self._as_spelled(key, found.name), value)

    def _value(self, found: Property) -> Term | None:
        name, value = found
        if value != name.span:
            return self.visit(self._expression(value)) if value else None
        is_braced = self.source.endswith(b"{", 0, name.span.start)
        self.own_notes.shorthands[name.span.start] = self.shorthand._replace(opener="{" * is_braced)
        return self._name(name)

    def _name(self, name: Name) -> Term | None:
        first, *members = name.meant.split(".")
        if name.meant.encode() != self.source[slice(*name.span)]:
            return self._as_spelled(terms.Name(first, name.span.start, self.scope.index, VALUE), name)
        term, at = self.variable(first, name.span.start), name.span.start + len(first.encode()) + 1
        for member in members:
            term = self.use(terms.Member(member, at, self.scope.index, VALUE, term))
            at += len(member.encode()) + 1
        return term

    def _as_spelled(self, use: Use, name: Name) -> Use:
        """A search finds `my-row` under that name, and under `MyRow`."""
        spelled = self.source[slice(*name.span)].decode(errors="replace")
        if spelled == use.name:
            return self.use(use)
        respelled = self.use(terms.Spelled(spelled, use.at, use.scope, VALUE, use))
        self.record.uses.setdefault(use.name, []).append(respelled)
        return respelled

    # Parsing. A piece of code gets what it needs around it to stand alone, and keeps its offsets.

    def _parsed(self, span: Span, before: bytes = b"", after: bytes = b"") -> Node:
        start = max(span.start - len(before), 0)
        text = bytes(start) + before + self.source[slice(*span)] + after
        return parse_stretches(text, text, [(start, len(text))], 0, "typescript", self.grammar)

    def _expression(self, span: Span) -> Node | None:
        root = self._parsed(span, b"(", b"\n)")
        statements = parts(root)
        if len(statements) != 1 or statements[0].type != "expression_statement":
            return root if self.source[slice(*span)].strip() else None
        return parts(statements[0])[0]

    def _of_function(self, span: Span | None, before: bytes, after: bytes, field: str) -> Node | None:
        statements = parts(self._parsed(span, before, after)) if span else []
        return next((one.child_by_field_name(field) for statement in statements for one in parts(statement)), None)
