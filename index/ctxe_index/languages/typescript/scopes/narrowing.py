"""Picks the alternatives of a union that a test, an assignment or a literal's own keys leave."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import literals, vocabulary
from ctxe_index.languages.typescript.scopes.assignability import fits
from ctxe_index.languages.typescript.scopes.vocabulary import ScriptNotes
from ctxe_index.model import terms
from ctxe_index.model.record import Flag, Scope
from ctxe_index.model.terms import VALUE, Term, Use
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    Function,
    Instance,
    Static,
    Tuple,
    TypeVariable,
    Value,
    Values,
    merged,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_UNSURE = "unsure"
"""Stands for a type that may or may not allow `null` and `undefined`."""
_NULLISH = (vocabulary.NULL, vocabulary.UNDEFINED)


class _Member:
    """What one alternative's member may hold."""

    def __init__(self, resolver: Resolver, found: list[Entity]) -> None:
        held = resolver.evaluation.values_of(found)
        self.values = literals.solid(held)
        self.nullish = {one.name for one in (literals.NULL, literals.UNDEFINED) if one in held}
        if any(Flag.OPTIONAL in one.binding.flags for one in found):
            self.nullish.add("undefined")
        if not held or any(map(_is_vague, held)) or not all(map(_is_declared, found)):
            self.nullish.add(_UNSURE)
        self.is_empty = not self.values and _UNSURE not in self.nullish
        self.is_literal = literals.are_literals(self.values)

    def may_be(self, wanted: Values, nullish: set[str]) -> bool:
        if nullish and self.nullish & {*nullish, _UNSURE}:
            return True
        return bool(wanted) and not self.is_empty and not literals.disjoint(self.values, wanted)

    def may_differ(self, wanted: Iterable[Value], nullish: set[str]) -> bool:
        if not (self.is_literal or self.is_empty):
            return True
        return bool(self.nullish - {*nullish, _UNSURE} or set(self.values).difference(wanted))

    def may_be_falsy(self) -> bool:
        if self.is_literal:
            return bool(self.nullish - {_UNSURE}) or any(map(_may_be_falsy, self.values))
        return bool(self.nullish) or not self.values or any(map(_may_be_falsy, self.values))


def having(resolver: Resolver, term: vocabulary.Having, context: Context) -> Values:
    subject, name, compared, holds = term.subject, term.name, term.compared, term.holds
    values = _alternatives(resolver, subject, context)
    if len(values) < 2:
        return resolver.values(subject, context)
    found = {value: resolver.members.find(value, terms.implied(name, VALUE), context) for value in values}
    if compared == "present":
        return _kept(
            values, lambda v: bool(found[v]) if holds else all(Flag.OPTIONAL in e.binding.flags for e in found[v])
        )
    members = {value: _Member(resolver, found[value]) for value in values}
    if not any(member.is_literal or member.is_empty for member in members.values()):
        return resolver.values(subject, context)
    if compared == "truthy":
        falsy = literals.FALSY, {"null", "undefined"}
        return _kept(values, lambda v: members[v].may_differ(*falsy) if holds else members[v].may_be_falsy())
    nullish = {terms.last_name(one) for one in compared if one in _NULLISH}
    each = [resolver.values(one, context) for one in compared if one not in _NULLISH]
    if not holds:
        excluded = [one[0] for one in each if len(one) == 1]
        return _kept(values, lambda value: members[value].may_differ(excluded, nullish))
    return _kept(values, lambda value: not all(each) or members[value].may_be(merged(each), nullish))


def of_kind(resolver: Resolver, term: vocabulary.KindOf, context: Context) -> Values:
    """`typeof subject === "kind"`"""
    subject, kinds, holds = term.subject, term.kinds, term.holds
    return _kept(
        resolver.values(subject, context),
        lambda value: (kind := _kind(resolver, value, context)) is None or (kind in kinds) == holds,
    )


def guarded(resolver: Resolver, subject: Values, tested: Values, context: Context, *, holds: bool) -> Values:
    if not tested:
        return subject
    verdicts = {value: fits(resolver, value, tested, context) for value in subject}
    if not holds:
        return _kept(subject, lambda value: not verdicts[value])
    passed = tuple(value for value in subject if verdicts[value])
    if not passed:
        return tested
    wider = tuple(value for value in subject if not verdicts[value])
    # An alternative that is wider than a tested type becomes that type.
    narrower = (one for one in tested if wider and fits(resolver, one, wider, context))
    return merged([passed, (one for one in narrower if not fits(resolver, one, passed, context))])


def assigned(resolver: Resolver, declared: Values, given: Values) -> Values:
    def takes(option: Value, value: Value) -> bool:
        return isinstance(option, Instance) and fits(resolver, value, (option,), option.context) is not False

    # A literal that spreads a union has the members of all its alternatives at once.
    if not given or not all(
        isinstance(value, Instance) and value.scope.derived != vocabulary.SPREAD for value in given
    ):
        return declared
    return _kept(declared, lambda option: any(takes(option, value) for value in given))


def expected(resolver: Resolver, options: Values, literal: Scope, context: Context) -> Values:
    """Those that the constants of an object literal agree with."""
    for name, (binding, *_) in literal.names.items():
        if len(options) > 1 and isinstance(binding.value, terms.External | Use):
            held = {option: resolver.members.get(option, name, context) for option in options}
            if any(map(literals.are_literals, held.values())):
                given = resolver.values(binding.value, context)
                options = tuple(option for option in options if not literals.disjoint(held[option], given)) or options
    return options


def _kept(values: Values, stays: Callable[[Value], bool]) -> Values:
    return tuple(filter(stays, values)) or values


def _alternatives(resolver: Resolver, subject: Term, context: Context) -> Values:
    """A type parameter has those of its bound."""
    values = resolver.values(subject, context)
    return merged(resolver.members.concrete(v, context) or [v] if isinstance(v, TypeVariable) else [v] for v in values)


def _is_vague(value: Value) -> bool:
    if isinstance(value, External):
        return value.name not in ("null", "undefined", "never") and not literals.is_primitive(value)
    return isinstance(value, TypeVariable)


def _is_declared(member: Entity) -> bool:
    return bool(member.binding.type) and not ScriptNotes.of(member.file.record).is_javascript


def _may_be_falsy(value: Value) -> bool:
    if literals.is_literal(value):
        return value in literals.FALSY or literals.is_enum_member(value)
    return literals.is_primitive(value)


def _kind(resolver: Resolver, value: Value, context: Context) -> str | None:
    if isinstance(value, External):
        return kind if (kind := literals.widened(value.name)) in literals.PRIMITIVES else None
    if isinstance(value, Function | Static):
        return "function"
    if isinstance(value, Instance) and resolver.calls.functions(value, context):
        return "function"
    return "object" if isinstance(value, Instance | Tuple) else None
