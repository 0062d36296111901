"""Which of C++'s overloads a call may run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.c.scopes.vocabulary import POINTER
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import Call
from ctxe_index.resolve.members import Type
from ctxe_index.resolve.overloads import EXACT, UNKNOWN, Fit, shape_of, unbeaten
from ctxe_index.resolve.values import Context, External, Function, Instance, TypeVariable, Value, Values, type_argument

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_PROMOTED, _CONVERTED, _CONSTRUCTED, _ELLIPSIS = range(1, 5)
_NUMBER_WORDS = frozenset(["bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"])
_PROMOTIONS = {"bool": "int", "char": "int", "short": "int", "float": "double"}


def contenders(resolver: Resolver, overloads: list[Function], call: Call, context: Context) -> list[Function]:
    counted = [function for function in overloads if _takes(function, len(call.arguments))]
    if len(counted) < 2:
        return counted or overloads
    given = [resolver.values(argument, context) for argument in call.arguments]
    fits = [fit for function in counted if (fit := _fit(resolver, function, given, context))]
    return unbeaten(fits) or counted


def _takes(function: Function, count: int) -> bool:
    flags = [parameter.flags for parameter in function.scope.parameters]
    required = sum(not flag & (Flag.OPTIONAL | Flag.REST) for flag in flags)
    return required <= count and (count <= len(flags) or any(Flag.REST in flag for flag in flags))


def _fit(resolver: Resolver, function: Function, given: list[Values], context: Context) -> Fit | None:
    costs, shapes, parameters = [], [], function.scope.parameters
    for position, values in enumerate(given):
        parameter = parameters[min(position, len(parameters) - 1)]
        wanted = resolver.types(parameter.type, function.context)
        cost: int | None = UNKNOWN
        if Flag.REST in parameter.flags and not parameter.type:
            cost = _ELLIPSIS
        elif len(values) == 1 == len(wanted):
            cost = _cost(resolver, values[0], wanted[0], context)
        if cost is None:
            return None
        costs.append(cost)
        shapes.append(shape_of(wanted))
    # A template may be switched off by its constraints, so it beats nothing that is no template.
    if function.scope.type_parameters:
        costs = [
            UNKNOWN if isinstance(shape, tuple) and TypeVariable in shape else c
            for c, shape in zip(costs, shapes, strict=True)
        ]
    return Fit(function, costs, shapes, (bool(function.scope.type_parameters),))


def _cost(resolver: Resolver, given: Value, wanted: Value, context: Context) -> int | None:
    """None where the value cannot become the type."""
    if not isinstance(given, Type) or not isinstance(wanted, Type):
        return None if isinstance(given, Function) and _is_number(wanted) else UNKNOWN
    if _is_pointer(given) and _is_pointer(wanted):
        return _pointer_cost(resolver, type_argument(given, 0), type_argument(wanted, 0), context)
    if ancestor := resolver.members.as_ancestor(given, wanted, context):
        if ancestor is given and given.arguments and shape_of((given,)) != shape_of((wanted,)):
            return UNKNOWN
        return EXACT if ancestor is given else _CONVERTED
    if _is_number(given) and _is_number(wanted):
        return _PROMOTED if _PROMOTIONS.get(given.name) == wanted.name else _CONVERTED
    if _is_pointer(given) and _is_number(wanted):
        return _CONVERTED if wanted.name == "bool" else None
    if _is_enum(given) and _is_number(wanted):
        return _CONVERTED
    if not (_is_plain(given) and _is_plain(wanted)) or (given.name == "int" and _is_pointer(wanted)):
        return UNKNOWN if not isinstance(wanted, Instance) or not _is_plain(given) else _CONSTRUCTED
    return _CONSTRUCTED if _may_convert(resolver, given, wanted, context) else None


def _pointer_cost(resolver: Resolver, given: Values, wanted: Values, context: Context) -> int | None:
    if len(given) != 1 or len(wanted) != 1 or not isinstance(given[0], Type) or not isinstance(wanted[0], Type):
        return UNKNOWN
    if ancestor := resolver.members.as_ancestor(given[0], wanted[0], context):
        return EXACT if ancestor is given[0] else _PROMOTED
    if wanted[0].name == "void":
        return _CONVERTED
    lineage = resolver.members.lineage(given[0], context)
    return None if _is_plain(wanted[0]) and all(map(_is_plain, lineage)) else UNKNOWN


def _may_convert(resolver: Resolver, given: Type, wanted: Type, context: Context) -> bool:
    """By a constructor or a conversion operator, or by way of a base that the project does not declare."""
    for ancestor in resolver.members.lineage(given, context):
        names = ancestor.scope.names if isinstance(ancestor, Instance) else ()
        if not _is_plain(ancestor) or any(name.startswith("operator ") for name in names):
            return True
    if not isinstance(wanted, Instance):
        return False
    constructors = resolver.members.get(wanted, wanted.name, context)
    return any(
        _takes(function, 1)
        and resolver.guarded((function.scope, "converts"), _accepts, resolver, function, given, context)
        for function in constructors
        if isinstance(function, Function)
    )


def _accepts(resolver: Resolver, constructor: Function, given: Value, context: Context) -> list[bool]:
    fit = _fit(resolver, constructor, [(given,)], context)
    return [True] if fit and fit.costs[0] != _CONSTRUCTED else []


def _is_pointer(value: Value) -> bool:
    return isinstance(value, External) and value.name == POINTER


def _is_number(value: Value) -> bool:
    return isinstance(value, External) and _NUMBER_WORDS.issuperset(value.name.split())


def _is_enum(value: Value) -> bool:
    return isinstance(value, Instance) and (not value.scope.owner or value.scope.owner.kind == "enum")


def _is_plain(value: Value) -> bool:
    """Whether all is known of a type. An outside name may be an alias of anything."""
    return isinstance(value, Instance) or _is_number(value) or _is_pointer(value)
