"""Intersections and mapped types: their members come from other types, which are their `Instance.arguments`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations, product
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctxe_index.languages.typescript.scopes import literals, vocabulary
from ctxe_index.model import terms
from ctxe_index.model.record import Flag, Scope
from ctxe_index.model.terms import NOWHERE, VALUE, Call, Term, Use
from ctxe_index.resolve.members import sources_of
from ctxe_index.resolve.values import (
    PRELUDE,
    Context,
    Entity,
    External,
    Instance,
    Known,
    Lazy,
    TypeVariable,
    Value,
    Values,
    merged,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_UNKNOWN = External("unknown")
_ANY_KEY = External("string")


def intersection(resolver: Resolver, sides: Iterable[Values], scope: Scope, context: Context) -> Values:
    """One type for each way to take an alternative from every side, short of those that no value can have."""
    known = [side or (_UNKNOWN,) for side in sides]
    is_choice = any(len(side) > 1 for side in known)
    found: list[Values] = []
    for choice in product(*known):
        resolver.step()
        parts = tuple(dict.fromkeys(choice))
        objects = [part for part in parts if _has_shape(part)]
        rest = tuple(part for part in parts if part not in objects)
        if is_choice and any(contradict(resolver, *pair) for pair in combinations(objects, 2)):
            continue
        if len(objects) > 1:
            objects = [Instance(context, scope, tuple(Known((part,)) for part in objects))]
        # A function, a tuple or a primitive stays an alternative, where calls and subscripts find it.
        found.append((*literals.common(rest), *(part for part in objects if part is not _UNKNOWN)))
    return merged(found)


def mapped(resolver: Resolver, source: Term, scope: Scope, context: Context) -> Values:
    """It maps each alternative of its source, and leaves primitives and the standard collections as they are."""

    def of(value: Value) -> Value:
        is_own = isinstance(value, Instance) and (value.context.file.path != PRELUDE or value.scope.derived)
        if is_own or isinstance(value, TypeVariable) or vocabulary.INDEX_SIGNATURE in scope.names:
            return Instance(context, scope, (Known((value,)),))
        return value

    unmapped = (Instance(context, scope),) if vocabulary.INDEX_SIGNATURE in scope.names else ()
    return tuple(map(of, resolver.types(source, context))) or unmapped


def members(resolver: Resolver, value: Instance, this: Value, use: Use) -> list[Entity]:
    found = resolver.cached(value.context, _members, value, use.name, use.space)
    if value.scope.derived != vocabulary.ALL_SIDES or all(entity.binding.inner == NOWHERE for entity in found):
        return list(found)
    # In a method, `this` is the whole intersection.
    sides = (resolver.members.find(side, use, value.context, this) for side in sources_of(value))
    return list({entity.identity: entity for side in sides for entity in side}.values())


def names_of(resolver: Resolver, value: Value, context: Context) -> tuple[str, ...]:
    """The names of a value's members. "" among them stands for any others, which are not known."""
    if isinstance(value, Instance):
        return resolver.cached(value.context, _names, value)
    bounds = resolver.members.concrete(value, context) if isinstance(value, TypeVariable) else ()
    return ("", *(name for bound in bounds for name in names_of(resolver, bound, context)))


def keys(resolver: Resolver, values: Values, context: Context) -> Values:
    """`keyof`: the names that all alternatives have."""
    first, *others = [names_of(resolver, value, context) for value in values] or [("",)]
    shared = set(first).intersection(*others)
    return tuple(literals.of_name(name) if name else _ANY_KEY for name in first if name in shared)


def _names(resolver: Resolver, value: Instance) -> Iterable[str]:
    names: list[str] = []
    for ancestor in resolver.members.lineage(value, value.context):
        if not isinstance(ancestor, Instance):
            names.append("")
            continue
        if ancestor.context.file.path == PRELUDE and not ancestor.scope.derived:
            names.append("")  # The prelude declares only some members.
        mapping = ancestor.scope.derived if isinstance(ancestor.scope.derived, vocabulary.Mapped) else None
        for source in sources_of(ancestor):
            inherited = names_of(resolver, source, value.context)
            names += [name for name in inherited if not (name and mapping) or _maps(resolver, ancestor, mapping, name)]
        for name, bindings in ancestor.scope.names.items():
            if name == vocabulary.INDEX_SIGNATURE:
                names += [] if mapping else [""]
            elif name != "constructor" and any(one.space & VALUE and Flag.STATIC not in one.flags for one in bindings):
                names.append(name)
    return dict.fromkeys(name for name in names if name != vocabulary.CALL_SIGNATURE)


def _members(resolver: Resolver, value: Instance, name: str, space: int) -> Iterable[Entity]:
    use, context = terms.implied(name, space), value.context
    if value.scope.derived == vocabulary.SPREAD:
        spreads = () if name in value.scope.names else (resolver.types(one, context) for one in value.scope.bases)
        each = ([entity for one in spread for entity in resolver.members.find(one, use, context)] for spread in spreads)
        return next(filter(None, each), [])
    sides = [side for source in sources_of(value) if (side := resolver.members.find(source, use, context))]
    found = list({entity.identity: entity for side in sides for entity in side}.values())
    if isinstance(mapping := value.scope.derived, vocabulary.Mapped):
        is_kept = found and _maps(resolver, value, mapping, name)
        return _mapped_members(resolver, value, mapping, name, found) if is_kept else []
    if len(found) < 2 or len(sides) < 2:
        return found
    both = resolver.lazy(partial(_member_type, resolver, sides, value), context)
    return [_retyped(entity, both) if entity.binding.inner == NOWHERE else entity for entity in found]


def _maps(resolver: Resolver, value: Instance, mapping: vocabulary.Mapped, name: str) -> bool:
    """Whether a mapped type keeps a member of its source, under the same name."""
    among, renamed = mapping.keys, mapping.renamed
    keys = resolver.types(among, value.context)
    if literals.are_literals(keys) and _key(name) not in keys:
        return False
    return not renamed or _key(name) in resolver.types(renamed, _for_member(resolver, value, mapping, name))


def _mapped_members(
    resolver: Resolver, value: Instance, mapping: vocabulary.Mapped, name: str, found: list[Entity]
) -> list[Entity]:
    if vocabulary.INDEX_SIGNATURE not in value.scope.names:
        return found  # It copies each member's type.
    template = partial(resolver.types, mapping.template, _for_member(resolver, value, mapping, name))
    return [_retyped(entity, template) for entity in found]


def _for_member(resolver: Resolver, value: Instance, mapping: vocabulary.Mapped, name: str) -> Context:
    """Where a mapped type's parameter stands for one key. All alternatives of its source share it."""
    return resolver.cached(value.context, _with_key, value.context, mapping.parameter, name)[0]


def _with_key(resolver: Resolver, context: Context, parameter: str, name: str) -> list[Context]:
    return [Context(context.file, context, {parameter: Known((_key(name),))})]


def _key(name: str) -> Value:
    return _ANY_KEY if name == vocabulary.INDEX_SIGNATURE else literals.of_name(name)


def _retyped(member: Entity, values: Lazy) -> Entity:
    """The same declaration, as a derived type has it."""
    return Entity(replace(member.binding, type=vocabulary.Computed(values), value=None, inner=NOWHERE), member.context)


def _member_type(resolver: Resolver, sides: Sequence[list[Entity]], value: Instance) -> Values:
    return intersection(resolver, map(resolver.evaluation.values_of, sides), value.scope, value.context)


def _has_shape(value: Value) -> bool:
    if isinstance(value, External):
        return not literals.is_primitive(value)
    return isinstance(value, Instance | TypeVariable)


def contradict(resolver: Resolver, one: Value, other: Value) -> bool:
    """Whether both have a member of one name, with no literal in common."""
    if not (isinstance(one, Instance) and isinstance(other, Instance)):
        return False
    own, others = (resolver.cached(value.context, _discriminants, value) for value in (one, other))
    return any(name == theirs and literals.disjoint(held, their) for name, held in own for theirs, their in others)


def _discriminants(resolver: Resolver, value: Instance) -> Iterable[tuple[str, Values]]:
    for name in filter(None, names_of(resolver, value, value.context)):
        found = resolver.members.find(value, terms.implied(name, VALUE), value.context)
        if all(map(_may_be_literal, found)) and literals.are_literals(held := resolver.evaluation.values_of(found)):
            yield name, held


def _may_be_literal(member: Entity) -> bool:
    """A quick test that spares inferring what calls return."""
    written = member.binding.type or member.binding.value
    return bool(written and not isinstance(written, Call | terms.Function | terms.Object | terms.Standard))
