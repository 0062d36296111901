"""How a member relates to its namesakes: which of them it overrides, and which override it."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ctxe_index.model import terms
from ctxe_index.model.origins import Origin
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import NOWHERE
from ctxe_index.queries.navigation import hierarchy
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import related
from ctxe_index.resolve.values import Entity, External, Instance, Value

Identity = tuple[str, int]
MAX_ANCESTORS = 500


class Overrides:
    """It keeps identities and no entities of other files, so that a large search holds few records."""

    def __init__(self, resolver: Resolver, targets: Sequence[Entity]) -> None:
        self._resolver = resolver
        self._members = [target for target in targets if _can_be_overridden(target)]
        self._owners = [owner for member in self._members for owner in _holders(resolver, member)]
        self._own = _identities(self._owners)
        ancestors = _ancestors(resolver, self._owners)
        self._above = _identities(ancestors) | self._literal_types()
        self._is_below: dict[Identity, bool] = {}
        self._is_above: dict[Identity, bool] = {}
        self._fitting: dict[tuple[Identity, Identity], bool] = {}
        self.external_bases = list(dict.fromkeys(base.name for base in ancestors if isinstance(base, External)))
        """Ancestors whose members are unknown."""
        self.bases = [
            base
            for member in self._members[:1]
            for ancestor in ancestors
            if isinstance(ancestor, Instance)
            for part in resolver.ask(resolver.members.parts, ancestor, ancestor.context)
            for binding in part.scope.names.get(member.binding.name, ())
            if self.matches(base := Entity(binding, part.context.file.context))
        ]
        """What it overrides or implements, the nearest first."""

    def is_base(self, resolver: Resolver, other: Entity) -> bool:
        """Whether a use of the other member may reach this one."""
        if not self.matches(other):
            return False
        if other.identity not in self._is_above:
            holders = _holders(resolver, other)
            implementers = _implicit_subtypes(resolver, holders)
            self._is_above[other.identity] = bool(
                (identities := _identities(holders)) & self._above
                or _identities([*implementers, *_ancestors(resolver, implementers)]) & self._own
                or (not identities & self._own and not self.is_override(resolver, other) and identities & self._beside)
            )
        return self._is_above[other.identity]

    def is_override(self, resolver: Resolver, other: Entity) -> bool:
        if not self.matches(other):
            return False
        if other.identity not in self._is_below:
            holders = _holders(resolver, other)
            self._is_below[other.identity] = bool(
                _identities(_ancestors(resolver, holders)) & self._own or _identities(holders) & self._implementers
            )
        return self._is_below[other.identity]

    def fits(self, resolver: Resolver, other: Entity) -> bool:
        """Whether this method implements the other member by the shape of its type alone."""
        return self.matches(other) and any(self._fits(resolver, member, other) for member in self._members[:1])

    def is_fitted_by(self, resolver: Resolver, other: Entity) -> bool:
        return self.matches(other) and any(self._fits(resolver, other, member) for member in self._members[:1])

    def _fits(self, resolver: Resolver, method: Entity, required: Entity) -> bool:
        """Only names are compared. Fields are left out, since too many types have a `name` or an `id`."""
        if (key := (method.identity, required.identity)) not in self._fitting:
            given, wanted = (
                [value for value in _holders(resolver, each) if isinstance(value, Instance)]
                for each in (method, required)
            )
            self._fitting[key] = (
                method.binding.kind == "method"
                and required.in_project
                and related(method.file.rules, required.file.rules)
                and any(
                    required.file.rules.is_structural(shape)
                    and not method.file.rules.is_structural(value)
                    and _has_members_of(resolver, value, shape)
                    for shape in wanted
                    for value in given
                )
            )
        return self._fitting[key]

    @cached_property
    def _implementers(self) -> set[Identity]:
        return _identities(_implicit_subtypes(self._resolver, self._owners))

    @cached_property
    def _beside(self) -> set[Identity]:
        """The other ancestors of its heirs, whose members a mixin overrides or an inherited method implements."""
        found: set[Identity] = set()
        name = self._members[0].binding.name
        for finder, heir in hierarchy.all_subtypes(self._resolver, hierarchy.owners(self._owners)):
            meant = hierarchy.members(finder, hierarchy.owners([heir]), name)
            if {entity.identity for entity in meant} & {member.identity for member in self._members}:
                found |= _identities(_ancestors(finder, [heir]))
        return found

    def _literal_types(self) -> set[Identity]:
        """A key of an object literal implements the member of the type that the literal must have."""
        resolver = self._resolver
        return {
            identity
            for member in self._members
            for use in member.file.record.uses.get(member.binding.name, ())
            if use.at == member.binding.at
            for meant in resolver.ask_meanings(use, member.file)
            if _can_be_overridden(meant)
            for identity in _identities(_holders(resolver, meant))
        } - self._own

    def matches(self, other: Entity) -> bool:
        return _can_be_overridden(other) and any(
            other.identity != member.identity and _has_same_signature(member, other) for member in self._members
        )


def _can_be_overridden(member: Entity) -> bool:
    binding = member.binding
    if binding.scope == NOWHERE or member.scope.kind != "type":
        return False
    is_fixed = binding.flags & Flag.STATIC and member.file.rules.overloads
    return binding.kind in ("method", "function", "property", "field", "variable", "constant") and not is_fixed


def _has_members_of(resolver: Resolver, value: Instance, shape: Instance) -> bool:
    required = {
        name
        for part in (shape, *_ancestors(resolver, [shape]))
        if isinstance(part, Instance) and part.context.file.origin is Origin.PROJECT
        for name, (binding, *_) in part.scope.names.items()
        if name.isidentifier()
        and binding.kind != "type parameter"
        and not binding.flags & (Flag.OPTIONAL | Flag.HIDDEN)
    }
    return all(resolver.ask(resolver.members.resolve, value, terms.implied(name), value.context) for name in required)


def _has_same_signature(member: Entity, other: Entity) -> bool:
    """Where overloads exist. Types are compared only if they must be, since a generic base spells them differently."""
    if not member.binding.space & other.binding.space:
        return False
    if not member.file.rules.overloads:
        return True
    own, theirs = _parameter_types(member), _parameter_types(other)
    if own == theirs or len(own) != len(theirs):
        return own == theirs
    beside_own, beside_theirs = (
        [
            types
            for binding in entity.scope.names.get(entity.binding.name, ())
            if len(types := _parameter_types(Entity(binding, entity.context))) == len(own)
        ]
        for entity in (member, other)
    )
    if len(beside_own) + len(beside_theirs) <= 2:
        return True
    variables = {*member.scope.type_parameters, *other.scope.type_parameters}
    is_taken = own in beside_theirs or theirs in beside_own
    return not is_taken and all(one == two or {one, two} & variables for one, two in zip(own, theirs, strict=True))


def _parameter_types(member: Entity) -> list[str]:
    inner = member.binding.inner
    return [] if inner == NOWHERE else [terms.last_name(each.type) for each in member.file.scopes[inner].parameters]


def _holders(resolver: Resolver, member: Entity) -> list[Value]:
    return resolver.ask(resolver.members.this, member.scope, member.file.context)


def _ancestors(resolver: Resolver, types: Iterable[Value]) -> list[Value]:
    found: list[Value] = []
    waiting = [value for value in types if isinstance(value, Instance)]
    seen = {value.scope for value in waiting}
    for value in waiting:
        if len(found) > MAX_ANCESTORS:
            resolver.cut_short()
            break
        for base in hierarchy.bases(resolver, value):
            if not isinstance(base, Instance):
                found.append(base)
            elif base.scope not in seen:
                seen.add(base.scope)
                found.append(base)
                waiting.append(base)
    return found


def _implicit_subtypes(resolver: Resolver, types: Iterable[Value]) -> list[Value]:
    return [
        subtype
        for value in types
        if isinstance(value, Instance)
        for subtype in resolver.ask(value.context.file.rules.implicit_subtypes, resolver, value)
    ]


def _identities(types: Iterable[Value]) -> set[Identity]:
    """By scope, since a literal's type has no name."""
    return {(value.context.file.path, value.scope.index) for value in types if isinstance(value, Instance)}
