"""What lowering is alike in both languages: imports, constructors and hidden declarations."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctxe_index.languages.jvm.vocabulary import CONSTRUCTOR, JvmNotes
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import ANY, NOWHERE, Term, Use
from ctxe_index.syntax.conditions import ConditionBuilder

if TYPE_CHECKING:
    from tree_sitter import Node


class JvmBuilder(ConditionBuilder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.notes = self.record.notes = JvmNotes()

    def enter_package(self, path: Sequence[Node]) -> None:
        self.notes.package = ".".join(map(self.text, path))

    def imported(self, path: Sequence[Node], space: int = ANY) -> Term | None:
        """What a full name refers to. Nothing in scope can hide its first part."""
        reference: Term | None = terms.Namespace("")
        for part in path:
            reference = self.mark(self.member(reference, part, space if part is path[-1] else terms.TYPE), "import")
        return reference

    def bind_import(self, last: Node, reference: Term | None, space: int = ANY) -> None:
        self.declare_hidden(self.text(last), "import", last, value=reference).space = space

    def construct(
        self, node: Node, callee: Term | None, arguments: Iterable[Term | None], labels: Sequence[str] = ()
    ) -> Term | None:
        call = self.call(node, callee, arguments, labels, new=True)
        self.constructor_use(callee)
        return call

    def constructor_use(self, callee: Term | None) -> None:
        named = terms.unapplied(callee)
        if isinstance(named, Use):
            self.use(terms.Name(named.name, named.at, self.scope.index, CONSTRUCTOR))

    def delegate(
        self,
        keyword: Node,
        target: Term | None,
        class_name: str,
        arguments: Iterable[Term | None],
        labels: Sequence[str] = (),
    ) -> None:
        """`this(...)` or `super(...)`. The use is listed under the name of the class, where a search looks for it."""
        if call := self.call(keyword, terms.static(terms.typed(target)), arguments, labels, new=True):
            self.record.calls[keyword.start_byte] = call
            use = terms.Name(self.text(keyword), keyword.start_byte, self.scope.index, CONSTRUCTOR)
            self.record.uses.setdefault(class_name, []).append(use)

    def alias(self, binding: Binding, name: str, scope: Scope | None = None) -> Binding:
        """A hidden second name of a member."""
        return self.bind(replace(binding, name=name, flags=binding.flags | Flag.HIDDEN), scope)

    def implied_function(self, like: Binding, kind: str, space: int, node: Node) -> Scope:
        """A method or constructor that no text spells, known by the name and place of another declaration."""
        binding = self.alias(like, like.name)
        binding.kind = "constructor" if kind == "constructor" else "method"
        binding.space, binding.flags, binding.type, binding.value = space, Flag.HIDDEN, None, None
        scope = self.add_scope("function", node, binding)
        scope.end = scope.start
        return scope

    def anonymous_class(self, body: Node, bases: Sequence[Term | None]) -> Scope:
        """It goes by its first base, which lists it among that type's implementations."""
        named = bases[0] if bases else None
        while isinstance(named, terms.Apply):
            named = named.generic
        owner = None
        if isinstance(named, Use) and named.at != NOWHERE:
            owner = Binding(named.name, "class", named.at, self.scope.index, named.at, body.end_byte, flags=Flag.HIDDEN)
        scope = self.add_scope("type", body, owner)
        scope.bases = tuple(base for base in bases if base)
        return scope
