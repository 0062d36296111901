"""Supertypes, subtypes and overrides."""

from collections.abc import Iterable, Iterator

from ctxe_index.model import terms
from ctxe_index.model.terms import NOWHERE
from ctxe_index.queries.navigation.describing import principal
from ctxe_index.queries.navigation.search import FILES_PER_BATCH, Search
from ctxe_index.resolve.members import same_type, sources_of
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Entity, Instance, Static, Value


def instances(resolver: Resolver, entities: Iterable[Entity]) -> list[Instance]:
    """The types that declarations stand for."""
    types = [value for entity in entities for value in resolver.ask(resolver.evaluation.type_named_by, entity)]
    return [value for value in types if isinstance(value, Instance)]


def supertypes(resolver: Resolver, entities: Iterable[Entity]) -> list[Entity]:
    return [base for value in instances(resolver, entities) for base in owners(bases(resolver, value))]


def subtypes(resolver: Resolver, entities: Iterable[Entity]) -> Iterator[Entity]:
    for _, subtype in direct_subtypes(resolver, owners(instances(resolver, entities))):
        yield from owners([subtype])


def implementations(resolver: Resolver, entities: list[Entity]) -> Iterator[Entity]:
    """One by one, since each entity holds its file's record and there may be thousands."""
    if types := instances(resolver, [entity for entity in entities if entity.binding.kind != "variable"]):
        for _, subtype in all_subtypes(resolver, owners(types)):
            yield from owners([subtype])
        return
    for member in principal(entities):
        if member.binding.scope == NOWHERE or member.scope.kind != "type":
            continue
        holders = resolver.ask(resolver.members.this, member.scope, member.file.context)
        for finder, subtype in all_subtypes(resolver, owners(holders)):
            for part in finder.ask(finder.members.parts, subtype, subtype.context):
                namesakes = part.scope.names.get(member.binding.name, ())
                yield from principal(Entity(b, part.context) for b in namesakes if b.space & member.binding.space)


def members(resolver: Resolver, entities: Iterable[Entity], name: str) -> list[Entity]:
    use = terms.implied(name)
    return [
        entity
        for value in instances(resolver, entities)
        for entity in resolver.ask(resolver.members.resolve, value, use, value.context)
        or resolver.ask(resolver.members.resolve, Static(value), use, value.context)
    ]


def all_subtypes(resolver: Resolver, types: list[Entity]) -> Iterator[tuple[Resolver, Instance]]:
    seen = {entity.identity for entity in types}
    waiting: list[tuple[str, int]] = []
    while types or waiting:
        for finder, subtype in direct_subtypes(resolver, types):
            for owner in owners([subtype]):
                if owner.identity not in seen:
                    seen.add(owner.identity)
                    waiting.append(owner.identity)
                    yield finder, subtype
        batch, waiting = set(waiting[:FILES_PER_BATCH]), waiting[FILES_PER_BATCH:]
        resolver = resolver.successor()
        types = [
            Entity(scope.owner, file.context)
            for file in resolver.files(sorted({path for path, _ in batch}))
            for scope in file.scopes
            if scope.owner and (file.path, scope.owner.at) in batch
        ]


def direct_subtypes(resolver: Resolver, types: list[Entity]) -> Iterator[tuple[Resolver, Instance]]:
    """Each comes with the resolver that found it, to which its values belong."""
    wanted = {entity.identity for entity in types}
    for base in instances(resolver, types):
        for subtype in resolver.ask(base.context.file.rules.implicit_subtypes, resolver, base):
            yield resolver, subtype
    for finder, file, uses, _, _ in Search(resolver, types).everywhere() if types else ():
        # The constants of an enum extend it without naming it.
        for scope in file.scopes if uses or any(path == file.path for path, _ in wanted) else ():
            if scope.kind != "type" or not (scope.bases or scope.interfaces):
                continue
            for value in finder.ask(finder.members.this, scope, file.context):
                if isinstance(value, Instance) and any(b.identity in wanted for b in owners(bases(finder, value))):
                    yield finder, value


def bases(resolver: Resolver, value: Instance) -> list[Value]:
    found: list[Value] = resolver.ask(lambda: resolver.members.bases(value, value.context, interfaces=True))
    for base in found:  # The list grows by what each derived type is made of.
        found += sources_of(base)
    return [base for base in found if not same_type(base, value)]


def owners(values: Iterable[Value]) -> list[Entity]:
    return [
        Entity(value.scope.owner, value.context.file.context)
        for value in values
        if isinstance(value, Instance) and value.scope.owner
    ]
