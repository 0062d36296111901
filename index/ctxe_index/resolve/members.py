"""Finds members: a type's own, those that extensions add, and those that it inherits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from ctxe_index.model import terms
from ctxe_index.model.record import Flag, Scope
from ctxe_index.model.terms import NOWHERE, Use
from ctxe_index.resolve.rules import related
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    File,
    Function,
    Instance,
    Module,
    Namespace,
    Static,
    Super,
    Tuple,
    TypeVariable,
    Value,
    Values,
    instance_of,
    merged,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

Type = Instance | External


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._contexts: dict[tuple[Instance, Value], Context] = {}
        self._extensions: dict[Scope | str, list[Instance]] = {}

    def meanings(self, use: terms.Member, context: Context) -> list[Entity]:
        receivers = self._resolver.values(use.receiver, context)
        return [entity for receiver in receivers for entity in self.resolve(receiver, use, context)]

    def resolve(self, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        """As `find`, with imports followed and the language's fallback tried."""
        resolver = self._resolver
        found = resolver.names.follow(self.find(receiver, use, context), use.space)
        if any(entity.binding.kind != "import" for entity in found):
            return found
        return context.file.rules.missing_member(resolver, receiver, use, context) or found

    def get(self, receiver: Value, name: str, context: Context) -> Values:
        """The value of a member that the text does not spell."""
        return self._resolver.evaluation.values_of(self.resolve(receiver, terms.implied(name), context))

    def find(self, receiver: Value, use: Use, context: Context, whole: Value | None = None) -> list[Entity]:
        """The members that have the name and space of a use. `whole` is their `this`, if the receiver is part of it."""
        match receiver:
            case Module():
                return self._resolver.names.in_module(receiver, use)
            case Namespace(key):
                return self._resolver.names.in_namespace(key, use, context.file)
            case Function(closure, scope) if scope.companion != NOWHERE:
                return self.find(Static(Instance(closure, closure.file.scopes[scope.companion])), use, context)
        above = receiver if isinstance(receiver, Super) else None
        receiver = receiver.receiver if isinstance(receiver, Super) else receiver
        static = isinstance(receiver, Static)
        this = instance_of(receiver)
        return [
            entity
            for concrete in self.concrete(this, context)
            for entity in self._first_in(
                self._searched(concrete, above, context), whole or this, use, context, static=static
            )
        ]

    def concrete(self, value: Value, context: Context) -> list[Type]:
        """The types whose members a value has: a type parameter has its bound's."""
        resolver = self._resolver
        resolver.step()  # A union may have any number of alternatives, and each passes here.
        if isinstance(value, TypeVariable):
            binding, home = value.parameter
            bounds = resolver.types(binding.type or binding.value, home)
            return list(resolver.guarded(binding, lambda: [t for b in bounds for t in self.concrete(b, context)]))
        if isinstance(value, Tuple) and (name := context.file.rules.tuple_type):
            items = partial(resolver.evaluation.part, value, "element", None, context)
            return [found for found in resolver.evaluation.standard(name, (items,), context) if isinstance(found, Type)]
        return [value] if isinstance(value, Type) else []

    def this(self, scope: Scope, context: Context) -> Values:
        for outer in context.chain():
            if outer.owner is scope and outer.this:
                return (outer.this,)
        if scope.extends and (extended := self._resolver.types(scope.extends, context)):
            return extended
        return (Instance(context, scope),)

    def lineage(self, value: Type, context: Context) -> Iterator[Type]:
        """The method resolution order: a type, then its ancestors, each after all that inherit from it."""
        yield value
        if isinstance(value, Instance):
            yield from self._resolver.remembered(self._ancestors, value, value.context)
        elif context.file.rules.open_types:
            for base in self.bases(value, context):
                yield from self.lineage(base, context) if isinstance(base, Instance) else [base]

    def bases(self, value: Type, context: Context, *, interfaces: bool = False) -> list[Type]:
        found: list[Type] = []
        for part in self.parts(value, context):
            inside = self.context_in(part, value)
            for base in part.scope.bases + part.scope.interfaces if interfaces else part.scope.bases:
                for alternative in self._resolver.types(base, inside):
                    found += self.concrete(alternative, inside)
        return found

    def parts(self, value: Type, context: Context) -> list[Instance]:
        """The scopes that hold a type's own members."""
        own = [value] if isinstance(value, Instance) else []
        file = value.context.file if isinstance(value, Instance) else context.file
        if not file.rules.open_types or not value.name:
            return own
        key = value.scope if isinstance(value, Instance) else value.name
        if (extensions := self._extensions.get(key)) is None:
            limits_hit = self._resolver.limits_hit
            found = self._resolver.guarded(("parts", key), lambda: [self._find_extensions(value, file)])
            extensions = found[0] if found else []
            if found and limits_hit == self._resolver.limits_hit:
                self._extensions[key] = extensions
        return own + [Instance(part.context, part.scope, value.arguments) for part in extensions]

    def context_in(self, part: Instance, this: Value) -> Context:
        """Where the members of a type are evaluated, for a receiver."""
        if (part, this) not in self._contexts:
            file = part.context.file
            names = file.rules.type_parameters(self._resolver, part.context, part.scope) if part.arguments else ()
            arguments = dict(zip(names, part.arguments, strict=False))
            self._contexts[part, this] = Context(file, part.context, arguments, part.scope, this)
        return self._contexts[part, this]

    def as_ancestor(self, value: Value, wanted: Type, context: Context) -> Type | None:
        """The value as an instance of the wanted type, with the type arguments that it gives that type."""
        for concrete in self.concrete(value, context):
            for ancestor in self.lineage(concrete, context):
                if same_type(ancestor, wanted):
                    return ancestor
                for source in sources_of(ancestor):
                    if found := self.as_ancestor(source, wanted, context):
                        return found
        return None

    def _searched(self, value: Type, above: Super | None, context: Context) -> Iterable[Type]:
        if not above:
            return self.lineage(value, context)
        lineage = list(self.lineage(value, context))
        own = (at for at, other in enumerate(lineage) if isinstance(other, Instance) and other.scope is above.after)
        return lineage[next(own, 0) + 1 :]

    def _first_in(
        self, lineage: Iterable[Type], this: Value, use: Use, context: Context, *, static: bool
    ) -> list[Entity]:
        rules = context.file.rules
        found: list[Entity] = []
        for ancestor in lineage:
            own = self._own(ancestor, this, use, context, static=static)
            if not own:
                continue
            if rules.overloads and all(entity.binding.kind == "method" for entity in own):
                found += own
                if use.at not in context.file.record.calls:
                    break
            elif all(Flag.FALLBACK in entity.binding.flags for entity in own):
                found = own
            elif rules.declared_members_win and all(_is_only_assigned(entity) for entity in own):
                found = found or own
            else:
                return found if rules.overloads and found else own
        return found

    def _own(self, value: Type, this: Value, use: Use, context: Context, *, static: bool) -> list[Entity]:
        found: list[Entity] = []
        rules = context.file.rules
        if isinstance(value, Instance) and value.scope.derived:
            found = value.context.file.rules.derived_members(self._resolver, value, this, use, context, static=static)
            if found:
                return found
        for part in self.parts(value, context):
            for binding in part.scope.names.get(use.name, ()):
                if binding.space & use.space and binding.kind != "type parameter":
                    found.append(Entity(binding, self.context_in(part, this)))
            # Java sees a companion's members as static ones, which it also reaches through an instance.
            if not found and part.scope.companion != NOWHERE and (static or part.context.file.rules is not rules):
                companion = Instance(part.context, part.context.file.scopes[part.scope.companion])
                found += self.find(companion, use, context)
        return found and rules.reachable(found, static=static)

    def _ancestors(self, value: Instance, context: Context) -> list[Type]:
        def walk() -> list[Type]:
            return [ancestor for base in self.bases(value, context) for ancestor in self.lineage(base, context)]

        last: dict[Scope | Type | str, Type] = {}
        for ancestor in self._resolver.guarded(("ancestors", value.scope), walk):
            key = (
                ancestor.name
                if isinstance(ancestor, External)
                else ancestor
                if ancestor.scope.derived
                else ancestor.scope
            )
            last[key] = last.pop(key, ancestor)
        last.pop(value.scope, None)
        return list(last.values())

    def _find_extensions(self, value: Type, home: File) -> list[Instance]:
        resolver = self._resolver
        own = value.scope if isinstance(value, Instance) else None
        if (parts := home.rules.other_parts(resolver, value)) is not None:
            return parts
        found = []
        # The home may be a prelude, which no path leads to.
        for file in dict.fromkeys([home, *resolver.files(home.rules.extension_files(resolver, value.name, home))]):
            for scope in file.scopes if related(home.rules, file.rules) else ():
                if scope.kind != "type" or scope is own:
                    continue
                if scope.extends:
                    extended = resolver.types(scope.extends, file.context) if _may_name(scope, value.name) else ()
                    belongs = any(same_type(other, value) for other in extended)
                else:
                    belongs = bool(own and own.key and own.key == scope.key)
                if belongs:
                    found.append(Instance(file.context, scope))
        return found


def sources_of(value: Value) -> Values:
    """The types that a derived type is made of."""
    if isinstance(value, Instance) and value.scope.derived:
        return merged(argument() for argument in value.arguments)
    return ()


def same_type(one: Value, other: Value) -> bool:
    """Type arguments aside."""
    if isinstance(one, Instance) and isinstance(other, Instance):
        return one.scope is other.scope or bool(one.scope.key and one.scope.key == other.scope.key)
    return isinstance(one, External) and isinstance(other, External) and one.name == other.name


def _may_name(extension: Scope, type_name: str) -> bool:
    return terms.last_name(extension.extends) in (type_name, "")


def _is_only_assigned(entity: Entity) -> bool:
    return (Flag.ASSIGNED in entity.binding.flags) and not entity.binding.type
