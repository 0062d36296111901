"""Intersections, mapped types and spreads. Their members come from other types, their `Instance.arguments`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import combinations, product
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctxe_index.languages.typescript.scopes import generics, literals, tuples, vocabulary
from ctxe_index.languages.typescript.scopes.literals import (
    ANY,
    NEVER,
    NULL,
    NUMBER,
    OBJECT,
    OTHER_KEYS,
    STRING,
    UNDEFINED,
    UNKNOWN,
    solid,
)
from ctxe_index.languages.typescript.scopes.vocabulary import CALL_SIGNATURE, INDEX_SIGNATURE
from ctxe_index.model import terms
from ctxe_index.model.origins import Origin
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import NOWHERE, VALUE, Call, Term, Use
from ctxe_index.resolve.members import sources_of
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    Function,
    Instance,
    Known,
    Lazy,
    Module,
    Static,
    Tuple,
    TypeVariable,
    Value,
    Values,
    Written,
    merged,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_UNREAD = External("unread")
"""A side of an intersection of which nothing is known."""
_SYMBOL = External("symbol")
"""Its brand is kept, unlike a string's or a number's, since a key for injection carries a type in it."""
_PARTLY_DECLARED = ("Window", "ImportMeta", "CustomEvent", "MessageEvent", "Iterator", "ProxyHandler")
_NAMELESS = (CALL_SIGNATURE, "constructor")


# Intersections


def intersection(resolver: Resolver, sides: Iterable[Values], scope: Scope, context: Context) -> Values:
    """One type for each way to take an alternative from every side, short of those that no value can have."""
    known = [side or (_UNREAD,) for side in sides]
    is_choice = any(len(side) > 1 for side in known)
    found: list[Values] = []
    for choice in product(*known):
        resolver.step()
        parts = [part for part in dict.fromkeys(choice) if part != UNKNOWN] or [UNKNOWN]
        if len(parts) == 1 or NEVER in parts or ANY in parts:
            found.append((NEVER if NEVER in parts else ANY if ANY in parts else parts[0],))
        elif NULL in parts or UNDEFINED in parts:
            found.append((NEVER,))
        elif primitives := tuple(one for one in parts if literals.is_primitive(one) and one != _SYMBOL):
            found.append((literals.common(primitives) or NEVER,))
        else:
            objects = [one for one in parts if not isinstance(one, Static) and not _is_empty(one)]
            if is_choice and any(contradict(resolver, *pair) for pair in combinations(objects, 2)):
                objects = [NEVER]
            elif len(objects) > 1:
                objects = [Instance(context, scope, tuple(Known((part,)) for part in objects))]
            # A class stays an alternative, where `new` finds it.
            found.append((*objects, *(one for one in parts if isinstance(one, Static))) or (parts[0],))
    return without_never(tuple(one for one in merged(found) if one is not _UNREAD))


def without_never(values: Values) -> Values:
    return tuple([one for one in values if one != NEVER]) or values[:1]


def contradict(resolver: Resolver, one: Value, other: Value) -> bool:
    """Whether both have a member of one name, with no literal in common."""
    if not (isinstance(one, Instance) and isinstance(other, Instance)):
        return False
    small, large = sorted((one, other), key=lambda it: (bool(it.scope.derived or it.scope.bases), len(it.scope.names)))
    for name, held in resolver.cached(small.context, _discriminants, small):
        if literals.disjoint(held, resolver.cached(large.context, _literals_of, large, name)):
            return True
    return False


def _discriminants(resolver: Resolver, value: Instance) -> Iterable[tuple[str, Values]]:
    names = filter(None, names_of(resolver, value, value.context))
    return [(name, held) for name in names if (held := _literals_of(resolver, value, name))]


def _literals_of(resolver: Resolver, value: Instance, name: str) -> Values:
    found = resolver.members.find(value, terms.implied(name, VALUE), value.context)
    held = solid(resolver.evaluation.values_of(found)) if all(map(_may_be_literal, found)) else ()
    return held if literals.are_literals(held) else ()


def _may_be_literal(member: Entity) -> bool:
    """A quick test that spares inferring what calls return."""
    written = member.binding.type or member.binding.value
    return bool(
        written and not isinstance(written, Call | terms.Function | terms.Object | terms.Standard | terms.Apply)
    )


def _is_empty(value: Value) -> bool:
    """`{}` and `object` add nothing to another type."""
    if isinstance(value, Instance):
        return not (value.scope.names or value.scope.derived or value.scope.owner or value.scope.bases)
    return value in (OBJECT, _SYMBOL)


def _members_of_sides(resolver: Resolver, value: Instance, use: Use) -> list[Entity]:
    context = value.context
    if use.name == CALL_SIGNATURE:
        signatures = merged(resolver.calls.functions(side, context) for side in sources_of(value))
        return [unwritten(resolver, use.name, Known(signatures), context)] if signatures else []
    sides = [side for source in sources_of(value) if (side := _found_in(resolver, source, use, context))]
    found = list({entity.identity: entity for side in sides for entity in side}.values())
    if len(sides) < 2:
        return found
    each = partial(map, resolver.evaluation.values_of, sides)
    both = resolver.lazy(lambda: intersection(resolver, each(), value.scope, context), context)
    is_required = any(Flag.OPTIONAL not in entity.binding.flags for side in sides for entity in side)
    return [one if one.function else _retyped(one, both, False if is_required else None) for one in found]


# Mapped types


def mapped(resolver: Resolver, term: vocabulary.Mapping, context: Context) -> Values:
    """Over all keys of a type, it maps each alternative and each item of an array, and leaves primitives alone."""
    scope = context.file.scopes[term.scope]
    mapping = scope.derived
    assert isinstance(mapping, vocabulary.Mapped)
    sources = resolver.types(mapping.source, context)
    parameter = generics.parameter_named(resolver, mapping.source, context) if len(sources) > 1 else None

    def of(value: Value) -> Values:
        inside = generics.binding_in(context, [(parameter.binding, Known((value,)))]) if parameter else context
        whole = Instance(inside, scope, (Known((value,)),))
        if mapping.keys or mapping.renamed or value == ANY:
            return (whole,)
        is_collection = isinstance(value, Instance) and value.context.file.origin is Origin.PRELUDE
        if isinstance(value, External | Function) or (isinstance(value, Tuple) and mapping.is_copy):
            return (value,)
        if isinstance(value, Instance) and is_collection and mapping.is_copy and not value.scope.derived:
            return (value,)
        if items := tuples.as_tuple(resolver, value):
            keys = (External(f"#{position}") for position in range(len(items.arguments)))
            return (Tuple(tuple(member_type(resolver, whole, key) for key in keys)),)
        return (
            tuples.array_of(resolver, member_type(resolver, whole, NUMBER), inside)
            if tuples.is_array(value)
            else (whole,)
        )

    return merged(map(of, sources)) or (() if mapping.source and mapping.is_copy else (Instance(context, scope),))


def member_type(resolver: Resolver, value: Instance, key: Value) -> Lazy:
    """The type that a mapped type gives the member of a key."""
    return Written(resolver.types, _mapping(value).template, _for_key(resolver, value, key))


def _mapping(value: Instance) -> vocabulary.Mapped:
    assert isinstance(value.scope.derived, vocabulary.Mapped)
    return value.scope.derived


def _for_key(resolver: Resolver, value: Instance, key: Value) -> Context:
    memo, name = value.context.memo, (value.scope, key)
    if name not in memo:
        memo[name] = generics.binding_in(
            value.context, [(value.scope.names[_mapping(value).parameter][0], Known((key,)))]
        )
    context: Context = memo[name]
    return context


def _keys_of_mapped(resolver: Resolver, value: Instance) -> Values:
    if not (written := _mapping(value).keys):
        return keys(resolver, sources_of(value), value.context)
    return resolver.types(written, value.context) or (OTHER_KEYS,)


def _renamed_keys(resolver: Resolver, value: Instance) -> Iterable[tuple[str, Value]]:
    """Each name of a mapped type's member, with the key that it comes from."""
    renamed = _mapping(value).renamed
    for key in _keys_of_mapped(resolver, value):
        is_plain = not renamed or key == OTHER_KEYS
        for new in [key] if is_plain else resolver.types(renamed, _for_key(resolver, value, key)) or [OTHER_KEYS]:
            if (name := literals.name_of(new)) is not None:
                yield name, key
            elif new != NEVER:
                yield INDEX_SIGNATURE if new in (STRING, NUMBER, ANY) else "", key


def _key_named(resolver: Resolver, value: Instance, name: str, *, is_in_source: bool) -> Value | None:
    """The key that gives a mapped type a member. Most members keep their names, which spares going through all keys."""
    mapping, key = _mapping(value), literals.of_name(name)
    if name == INDEX_SIGNATURE:
        if value.arguments and not is_in_source and ANY not in sources_of(value):
            return None
        is_open = any(not _is_string(one) for one in _keys_of_mapped(resolver, value) if one != NEVER)
        return STRING if is_open else None
    listed = resolver.types(mapping.keys, value.context)
    is_open = not listed or not all(literals.is_literal(one) or one == NEVER for one in listed)
    if key in listed or External(f"#{name}") in listed or (is_open and is_in_source):
        names = resolver.types(mapping.renamed, _for_key(resolver, value, key)) if mapping.renamed else ()
        if not names or key in names:
            return key
    if not mapping.renamed or _only_filters(mapping.renamed, mapping.parameter):
        return None
    return next((key for new, key in resolver.cached(value.context, _renamed_keys, value) if new == name), None)


def _is_string(key: Value) -> bool:
    return isinstance(key, External) and key.name.startswith('"')


def _only_filters(renamed: Term | None, parameter: str) -> bool:
    if isinstance(renamed, vocabulary.Conditional):
        return _only_filters(renamed.fitting, parameter) and _only_filters(renamed.failing, parameter)
    return terms.last_name(renamed) in (parameter, "never", "Exclude", "Extract")


def _mapped_members(resolver: Resolver, value: Instance, use: Use) -> list[Entity]:
    if use.name in _NAMELESS:
        return []
    mapping = _mapping(value)
    found = [one for source in sources_of(value) for one in _found_in(resolver, source, use, value.context)]
    if (key := _key_named(resolver, value, use.name, is_in_source=bool(found))) is None:
        return []
    held = member_type(resolver, value, key)
    if found and (use.name == INDEX_SIGNATURE or key == literals.of_name(use.name)):
        return [_retyped(one, None if mapping.is_copy else held, mapping.optional) for one in found]
    return [_retyped(unwritten(resolver, use.name, held, value.context), None, mapping.optional)]


# Members


def members(resolver: Resolver, value: Instance, this: Value, use: Use) -> list[Entity]:
    found = resolver.cached(value.context, _members, value, use.name, use.space)
    if value.scope.derived != vocabulary.ALL_SIDES or all(entity.binding.inner == NOWHERE for entity in found):
        return list(found)
    # In a method, `this` is the whole intersection.
    sides = (_found_in(resolver, side, use, value.context, this) for side in sources_of(value))
    return list({entity.identity: entity for side in sides for entity in side}.values())


def unwritten(resolver: Resolver, name: str, values: Lazy, context: Context) -> Entity:
    """A member that nothing declares. It belongs to the prelude, which is never an answer."""
    prelude = resolver.standard(context.file.rules, "Array")[0].context
    return Entity(Binding(name, "field", NOWHERE, 0, 0, 0, VALUE, Flag.HIDDEN, vocabulary.Computed(values)), prelude)


def _members(resolver: Resolver, value: Instance, name: str, space: int) -> Iterable[Entity]:
    use, context = terms.implied(name, space), value.context
    if value.scope.derived == vocabulary.ALL_SIDES:
        return _members_of_sides(resolver, value, use)
    if value.scope.derived != vocabulary.SPREAD:
        return _mapped_members(resolver, value, use)
    spreads = () if name in value.scope.names else (resolver.types(one, context) for one in value.scope.bases)
    each = ([entity for one in spread for entity in _found_in(resolver, one, use, context)] for spread in spreads)
    return next(filter(None, each), [])


def _found_in(resolver: Resolver, source: Value, use: Use, context: Context, this: Value | None = None) -> list[Entity]:
    found = resolver.members.find(source, use, context, this)
    return resolver.names.follow(found, VALUE) if isinstance(source, Module) else found


def _retyped(member: Entity, values: Lazy | None, optional: bool | None) -> Entity:
    """The same declaration, as a derived type has it."""
    binding = member.binding
    if values and binding.kind != "import":
        binding = replace(binding, type=vocabulary.Computed(values), value=None, inner=NOWHERE)
    if optional is not None and optional != (Flag.OPTIONAL in binding.flags):
        binding = replace(binding, flags=binding.flags ^ Flag.OPTIONAL)
    return Entity(binding, member.context)


# Keys


def names_of(resolver: Resolver, value: Value, context: Context) -> tuple[str, ...]:
    """The names of a value's members, and of its index signature. "" stands for any others, which are not known."""
    if isinstance(value, Instance):
        return resolver.cached(value.context, _names, value)
    if isinstance(value, Module):
        return resolver.cached(value.context, _exported_names, value)
    if isinstance(value, Function) or value in (NULL, UNDEFINED, UNKNOWN, OBJECT):
        return ()
    bounds = resolver.members.concrete(value, context) if isinstance(value, TypeVariable | Tuple) else ()
    return (
        INDEX_SIGNATURE if value == ANY else "",
        *(name for one in bounds for name in names_of(resolver, one, context)),
    )


def keys(resolver: Resolver, values: Values, context: Context) -> Values:
    """`keyof`: the names that all alternatives have."""
    first, *others = [names_of(resolver, value, context) for value in without_never(values)] or [("",)]
    shared = set(first).intersection(*others)
    special = {"": OTHER_KEYS, INDEX_SIGNATURE: STRING}
    return tuple(special.get(name) or literals.of_name(name) for name in first if name in shared) or (NEVER,)


def _names(resolver: Resolver, value: Instance) -> Iterable[str]:
    names: list[str] = []
    for ancestor in resolver.members.lineage(value, value.context):
        if not isinstance(ancestor, Instance):
            names += names_of(resolver, ancestor, value.context)
        elif isinstance(ancestor.scope.derived, vocabulary.Mapped):
            names += (name for name, _ in resolver.cached(ancestor.context, _renamed_keys, ancestor))
        elif ancestor.scope.derived == vocabulary.ALL_SIDES:
            names += (name for side in sources_of(ancestor) for name in names_of(resolver, side, value.context))
        else:
            if ancestor.context.file.origin is Origin.PRELUDE and ancestor.name in _PARTLY_DECLARED:
                names.append("")
            for part in resolver.members.parts(ancestor, value.context):
                names += (name for name, bindings in part.scope.names.items() if any(map(_is_property, bindings)))
    return dict.fromkeys(name for name in names if name not in _NAMELESS)


def _is_property(binding: Binding) -> bool:
    return bool(binding.space & VALUE) and Flag.STATIC not in binding.flags


def _exported_names(resolver: Resolver, module: Module) -> Iterable[str]:
    stars = (one for wildcard in module.scope.wildcards for one in resolver.values(wildcard, module.context))
    inherited = (name for one in stars if one != module for name in names_of(resolver, one, module.context))
    return dict.fromkeys(
        [*(name for name, bindings in module.scope.names.items() if any(map(_is_property, bindings))), *inherited]
    )
