"""Looks names up: through scopes, wildcards, namespaces and imports."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import NOWHERE, Term, Use
from ctxe_index.resolve.rules import related
from ctxe_index.resolve.values import Context, Entity, External, File, Module, Namespace

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver


class Names:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def meanings(self, reference: Term, context: Context) -> Sequence[Entity]:
        resolver = self._resolver
        match reference:
            case terms.Name():
                found = self.follow(self.lookup(reference, context), reference.space)
            case terms.Member():
                found = resolver.members.meanings(reference, context)
            case terms.Label():
                return resolver.calls.labelled(reference, context)
            case terms.Spelled():
                own = context.file.rules.spelled(resolver, reference.meaning, context)
                return resolver.meanings(reference.meaning, context) if own is None else own
            case terms.First(alternatives):
                return next(filter(None, (resolver.meanings(choice, context) for choice in alternatives)), [])
            case _:
                modules = [value for value in resolver.values(reference, context) if isinstance(value, Module)]
                return [self.declaration_of(module) for module in modules]
        return context.file.rules.choose(resolver, reference, context, found)

    def declaration_of(self, module: Module) -> Entity:
        return Entity(module.scope.owner or module.context.file.record.module, module.context)

    def lookup(self, use: Use, context: Context) -> list[Entity]:
        """The bindings that a name refers to, with imports not yet followed."""
        file, index = context.file, use.scope
        if (own := file.rules.lookup(self._resolver, use, context)) is not None:
            return own
        while index != NOWHERE:
            scope = file.scopes[index]
            if found := self._in_scope(scope, use, context):
                return found
            index = scope.parent
        return file.rules.unbound(self._resolver, use, context) or self._resolver.standard(file.rules, use.name)

    def follow(self, found: Sequence[Entity], space: int = terms.ANY) -> list[Entity]:
        """Replace imports by what they import. One that leads to no declaration stays."""
        followed: list[Entity] = []
        for entity in found:
            if entity.binding.kind != "import":
                followed.append(entity)
            else:
                targets = self._resolver.meanings(entity.binding.value, entity.context)
                followed += [target for target in targets if target.binding.space & space] or targets or [entity]
        return followed

    def in_module(self, module: Module, use: Use) -> list[Entity]:
        if bindings := [binding for binding in module.scope.names.get(use.name, ()) if binding.space & use.space]:
            return [Entity(binding, module.context) for binding in bindings]
        return self._through_wildcards(module.scope, use, module.context, set())

    def in_namespace(self, key: str, use: Use, asker: File) -> list[Entity]:
        if (seen := asker.rules.in_namespace(self._resolver, key, use, asker)) is not None:
            return seen
        paths = dict.fromkeys([asker.path, *asker.rules.namespace_files(self._resolver, key, use.name)])
        return [
            Entity(binding, file.context)
            for file in self._resolver.files(paths)
            if related(asker.rules, file.rules)
            for scope in file.scopes
            if scope.key == key and scope.kind != "type"
            for binding in scope.names.get(use.name, ())
            if binding.space & use.space
            and binding.kind != "import"
            and (file is asker or Flag.PRIVATE not in binding.flags)
        ]

    def redeclarations(self, declared: Entity) -> list[Entity]:
        """The bindings of one name in one scope declare one thing, unless they hide or overload each other."""
        binding, context = declared
        if binding.scope == NOWHERE or Flag.ORDERED in binding.flags:
            return [declared]
        is_function = binding.inner != NOWHERE and context.file.scopes[binding.inner].kind == "function"
        if is_function and context.file.rules.overloads:
            return [declared]
        return [
            Entity(other, context)
            for other in declared.scope.names.get(binding.name, [binding])
            if other is binding
            or (
                other.space & binding.space
                and other.kind != "import"
                and not (other.flags ^ binding.flags) & Flag.STATIC
            )
        ]

    def _in_scope(self, scope: Scope, use: Use, context: Context) -> list[Entity]:
        name, at, space = use.name, use.at, use.space
        if scope.kind == "type":
            return self._in_type(scope, use, context)
        if scope.kind in ("module", "namespace"):
            context = context.file.context
        visible = visible_at(scope.names[name], at, space) if name in scope.names else ()
        # Other files of a namespace may hold further overloads.
        if visible and not (scope.key and context.file.rules.overloads and visible[0].kind == "function"):
            return [Entity(binding, context) for binding in visible]
        if scope.key and (found := self.in_namespace(scope.key, use, context.file)):
            return found
        return self._through_wildcards(scope, use, context, set()) if scope.wildcards else []

    def _in_type(self, scope: Scope, use: Use, context: Context) -> list[Entity]:
        name, at, origin, space = use.name, use.at, use.scope, use.space
        own = [binding for binding in scope.names.get(name, ()) if binding.space & space]
        if parameters := [Entity(binding, context) for binding in own if binding.kind == "type parameter"]:
            return parameters
        reach = context.file.rules.members_in_scope
        if reach == "always":
            receivers = self._resolver.members.this(scope, context)
            found = [entity for value in receivers for entity in self._resolver.members.find(value, use, context)]
            return found or [Entity(binding, context) for binding in own]
        if reach == "body" and origin == scope.index:
            return [Entity(binding, context) for binding in own if binding.since <= at]
        return []

    def _through_wildcards(self, scope: Scope, use: Use, context: Context, seen: set[Scope]) -> list[Entity]:
        """The first wildcard that has the name gives it."""
        resolver, name = self._resolver, use.name
        seen.add(scope)
        for wildcard in scope.wildcards:
            for source in resolver.values(wildcard, context):
                if isinstance(source, Module):
                    if source.scope in seen or not context.file.rules.passes_wildcard(source, name):
                        continue
                    own = [binding for binding in source.scope.names.get(name, ()) if binding.space & use.space]
                    found = [Entity(binding, source.context) for binding in own]
                    found = [entity for entity in found if not self._leads_back(entity, seen)]
                    found = found or self._through_wildcards(source.scope, use, source.context, seen)
                elif isinstance(source, Namespace):
                    found = self.in_namespace(source.key, use, context.file)
                else:
                    found = [] if isinstance(source, External) else resolver.members.find(source, use, context)
                if found:
                    return found
        return []

    def _leads_back(self, entity: Entity, searched: set[Scope]) -> bool:
        """Whether it only imports the name that is being looked for, as a package's modules do from the package."""
        resolver, (binding, context) = self._resolver, entity
        if binding.kind != "import" or not binding.value:
            return False
        # Seen without following it, since a hundred siblings may each import the name.
        if isinstance(binding.value, terms.Member) and binding.value.name == binding.name:
            origins = resolver.values(binding.value.receiver, context)
            if any(isinstance(origin, Module) and origin.scope in searched for origin in origins):
                return True
        cycles = resolver.cycles
        followed = self.follow([entity])
        return cycles != resolver.cycles and all(target.binding.kind == "import" for target in followed)


def visible_at(bindings: list[Binding], at: int, space: int) -> list[Binding]:
    visible: list[Binding] = []
    for binding in bindings:
        if not binding.space & space:
            continue
        if Flag.ORDERED not in binding.flags:
            visible.append(binding)
        elif binding.since <= at:
            visible = [binding]
    return visible
