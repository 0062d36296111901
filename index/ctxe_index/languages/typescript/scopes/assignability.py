"""Whether a value has a type, by its shape."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import derived, literals, vocabulary
from ctxe_index.model import terms
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import NOWHERE, VALUE
from ctxe_index.resolve.members import sources_of
from ctxe_index.resolve.values import PRELUDE, Context, Entity, External, Function, Instance, Tuple, Value, Values

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

Verdict = bool | None
"""None where too little is known."""


def fits(resolver: Resolver, value: Value, wanted: Values, context: Context) -> Verdict:
    """Whether it is assignable to one of the alternatives."""
    if value in wanted:
        return True
    if literals.disjoint((value,), wanted):
        return False
    verdicts = {_fits(resolver, value, one, context) for one in wanted} or {None}
    return True if True in verdicts else None if None in verdicts else False


def _fits(resolver: Resolver, value: Value, wanted: Value, context: Context) -> Verdict:
    resolver.step()
    if isinstance(wanted, External):
        return _fits_external(resolver, value, wanted, context)
    if isinstance(wanted, Function):
        return False if literals.is_primitive(value) else None
    if not isinstance(wanted, Instance):
        return None
    if derived.contradict(resolver, value, wanted):
        return False
    if wanted.scope.derived == vocabulary.ALL_SIDES:
        return _all(fits(resolver, value, (side,), context) for side in sources_of(wanted))
    is_standard = wanted.context.file.path == PRELUDE and not wanted.scope.derived
    inherits = not wanted.scope.derived and resolver.members.as_ancestor(value, wanted, context) is not None
    is_named = wanted.scope.owner and wanted.scope.owner.inner != NOWHERE
    if inherits and (is_standard or (is_named and not wanted.arguments)):
        return True
    if literals.is_primitive(value) or isinstance(value, Function):
        return False if derived.names_of(resolver, wanted, context) else None
    if is_standard or not isinstance(value, Instance):
        is_closed = isinstance(value, Instance) and "" not in derived.names_of(resolver, value, context)
        return False if is_closed and wanted.name != "Record" else None
    # Types may hold themselves, and such a member decides nothing.
    key = ("fits", value.scope, wanted.scope)
    found = resolver.guarded(key, resolver.cached, value.context, _has_members, value, wanted)
    return found[0] if found else None


def _fits_external(resolver: Resolver, value: Value, wanted: External, context: Context) -> Verdict:
    if not literals.is_primitive(wanted):
        return True if resolver.members.as_ancestor(value, wanted, context) else None
    if isinstance(value, External) and literals.is_primitive(value):
        if literals.is_enum_member(value) != literals.is_enum_member(wanted):
            return None
        # A literal may have been taken for its primitive.
        return None if value.name == literals.widened(wanted.name) else literals.widened(value.name) == wanted.name
    return False if isinstance(value, Instance | Function | Tuple) else None


def _has_members(resolver: Resolver, value: Instance, wanted: Instance) -> list[Verdict]:
    members, context = resolver.members, wanted.context
    present, names = (derived.names_of(resolver, one, context) for one in (value, wanted))
    uses = {name: terms.implied(name, VALUE) for name in names if name}
    absent = (members.find(wanted, use, context) for name, use in uses.items() if name not in present)
    is_lacking = any(not any(Flag.OPTIONAL in entity.binding.flags for entity in asked) for asked in absent)
    if is_lacking and "" not in present:
        return [False]
    for use in (use for name, use in uses.items() if name in present):
        own, asked = members.find(value, use, context), members.find(wanted, use, context)
        if not _are_same(own, asked) and (needed := resolver.evaluation.values_of(asked)):
            verdicts = (fits(resolver, one, needed, context) for one in resolver.evaluation.values_of(own))
            if any(verdict is False for verdict in verdicts):
                return [False]
    return [None if is_lacking or "" in names else True]


def _are_same(own: list[Entity], asked: list[Entity]) -> bool:
    """One declaration has one type, unless type arguments decide it."""
    if own == asked:
        return True
    is_generic = any(outer.arguments for member in own for outer in member.context.chain())
    return not is_generic and [entity.binding for entity in own] == [entity.binding for entity in asked]


def _all(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    return False if False in found else None if None in found else True
