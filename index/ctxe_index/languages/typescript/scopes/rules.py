"""Where TypeScript and JavaScript differ from the resolver's defaults."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.resources import files
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import derived, literals, narrowing, type_operators, vocabulary
from ctxe_index.languages.typescript.scopes.lowering.program import Lowering
from ctxe_index.languages.typescript.scopes.recovery import trees_of
from ctxe_index.languages.typescript.scopes.renaming import NAMING
from ctxe_index.model import terms
from ctxe_index.model.record import Flag, Record, Scope
from ctxe_index.model.terms import Term, Use
from ctxe_index.resolve.members import sources_of
from ctxe_index.resolve.rules import Rules
from ctxe_index.resolve.values import (
    Context,
    Entity,
    Function,
    Instance,
    Lazy,
    Module,
    Static,
    Value,
    Values,
    merged,
    type_argument,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver


class TypeScriptRules(Rules):
    naming = NAMING
    family = "script"
    prelude = files(__package__).joinpath("prelude.d.ts").read_text("utf-8")
    prelude_extension = ".ts"
    constructor = "constructor"
    call_member = vocabulary.CALL_SIGNATURE
    tuple_type = "Array"
    nameless_exports = (vocabulary.DEFAULT, vocabulary.WHOLE_EXPORT)

    def lower(self, source: bytes, extension: str) -> Record:
        return Lowering(source, is_javascript="js" in extension).lower(trees_of(source, extension))

    def namespace_files(self, resolver: Resolver, key: str, name: str) -> Iterable[str]:
        if resolver.standard(self, name):
            return ()
        named = resolver.project.symbols_named(name)
        return sorted({path for path, symbol in named if symbol.container in ("", vocabulary.GLOBAL)})

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        return resolver.names.in_namespace(vocabulary.GLOBAL, use, context.file)

    def passes_wildcard(self, source: Module, name: str) -> bool:
        return name not in self.nameless_exports

    def reachable(self, members: list[Entity], *, static: bool) -> list[Entity]:
        owner = members[0].scope.owner
        # A literal has no sides, and may have been mixed into a class.
        has_sides = not static or (owner and owner.inner != terms.NOWHERE)
        fitting = [member for member in members if (Flag.STATIC in member.binding.flags) == static]
        return fitting if has_sides else fitting or members

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        name = use.name
        if name in (
            vocabulary.WHOLE_EXPORT,
            vocabulary.INDEX_SIGNATURE,
            vocabulary.CALL_SIGNATURE,
            *vocabulary.ITERATORS,
        ):
            return []
        if isinstance(receiver, Module):
            whole = resolver.members.resolve(receiver, terms.implied(vocabulary.WHOLE_EXPORT), context)
            if name == vocabulary.DEFAULT:
                return whole or [resolver.names.declaration_of(receiver)]
            values = resolver.evaluation.values_of(whole)
            return resolver.names.follow(
                [found for value in values for found in resolver.members.find(value, use, context)]
            )
        holder = receiver.instance if isinstance(receiver, Static) else receiver
        if not isinstance(holder, Instance | Function):
            return []
        if found := self._exported_beside(resolver, receiver, holder.context, use):
            return found
        signatures = resolver.members.find(receiver, terms.implied(vocabulary.INDEX_SIGNATURE), context)
        return [resolver.stand_in(name, terms.typed(found.binding.type), found.context) for found in signatures]

    def _exported_beside(self, resolver: Resolver, receiver: Value, home: Context, use: Use) -> list[Entity]:
        """After `module.exports = f`, `exports.g = 1` adds to `f`."""
        module = Module(home.file.context, home.file.scopes[home.file.record.module.inner])
        if use.name not in module.scope.names or receiver not in resolver.members.get(
            module, vocabulary.WHOLE_EXPORT, home
        ):
            return []
        return resolver.names.follow(resolver.names.in_module(module, use))

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        return type_operators.evaluate(resolver, term, context, as_type)

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        members = resolver.members
        home = whole.context if isinstance(whole, Instance) else None
        if home is None:
            return (whole,) if operation == "unwrap" else ()
        if operation == "item":
            return members.get(whole, vocabulary.INDEX_SIGNATURE, home)
        if operation == "element":
            iterators = resolver.calls.results(
                merged(members.get(whole, name, home) for name in vocabulary.ITERATORS), home
            )
            return merged(type_argument(iterator, 0) for iterator in iterators)
        [promise] = resolver.evaluation.standard("Promise", (), home)
        ancestor = members.as_ancestor(whole, promise, home) if isinstance(promise, Instance) else None
        return type_argument(ancestor, 0) if ancestor else (whole,)

    def widened(self, name: str) -> str:
        return literals.widened(name)

    def assigned(self, resolver: Resolver, declared: Values, value: Lazy) -> Values:
        """An assignment picks among the alternatives of a union."""
        return declared or value() if len(declared) < 2 else narrowing.assigned(resolver, declared, value())

    def guarded(self, resolver: Resolver, guard: Function, subject: Values, context: Context, holds: bool) -> Values:
        return narrowing.guarded(resolver, subject, resolver.calls.tested(guard), context, holds=holds)

    def expected(self, resolver: Resolver, literal: Scope, context: Context) -> Values:
        return narrowing.expected(resolver, super().expected(resolver, literal, context), literal, context)

    def derived_members(
        self, resolver: Resolver, value: Instance, this: Value, use: Use, context: Context, *, static: bool
    ) -> list[Entity]:
        if static:  # A class may extend what constructs an intersection, as mixins do.
            return [one for side in sources_of(value) for one in resolver.members.find(Static(side), use, context)]
        return derived.members(resolver, value, this, use)

    def needs_import(self, declared: Entity) -> bool:
        """A member can be reached through a type that only a comment imports."""
        is_member = declared.binding.scope != terms.NOWHERE and declared.scope.kind == "type"
        return not is_member and not any(scope.key for scope in declared.file.scopes)
