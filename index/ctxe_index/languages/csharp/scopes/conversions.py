"""How well an argument fits a parameter in C#, and so which overloads a call may run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.csharp.scopes.prelude import WIDENINGS
from ctxe_index.languages.csharp.scopes.vocabulary import ByReference, TargetTyped
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import Call, Term
from ctxe_index.resolve.members import Type, same_type
from ctxe_index.resolve.overloads import EXACT, UNKNOWN, Fit, kind_of, shape_of, standard_name, unbeaten
from ctxe_index.resolve.values import Context, External, Function, Instance, TypeVariable, Value, Values, type_argument

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_NEAR, _CONVERTED, _TO_OBJECT = 1, 60, 90
_SEALED = ("String", "Uri")
_NARROWED_CONSTANTS = ("SByte", "Byte", "Int16", "UInt16", "UInt32", "UInt64")


def is_value_type(value: Value) -> bool:
    return kind_of(value) in ("struct", "enum")


class Conversions:
    """For the calls of one context."""

    def __init__(self, resolver: Resolver, context: Context) -> None:
        self._resolver, self._context = resolver, context

    def contenders(self, overloads: list[Function], call: Call) -> list[Function]:
        """The overloads come from the most derived type on, and one that surely fits hides those of its bases."""
        if len(overloads) == 1 and len(call.arguments) == len(overloads[0].scope.parameters) == 0:
            return overloads
        fits: list[Fit] = []
        for function in overloads:
            if fit := self._fit(function, call, expanded=False) or self._fit(function, call, expanded=True):
                fits += [] if any(_hides(earlier, fit) for earlier in fits) else [fit]
        return unbeaten(fits)

    def _fit(self, function: Function, call: Call, *, expanded: bool) -> Fit | None:
        parameters = _parameters_for(function.scope, call, expanded=expanded)
        if parameters is None:
            return None
        costs, shapes = [], []
        for parameter, argument in zip(parameters, call.arguments, strict=True):
            if (Flag.BY_REFERENCE in parameter.flags) != bool(isinstance(argument, ByReference)):
                return None
            wanted = self._resolver.types(parameter.type, function.context)
            if expanded and Flag.REST in parameter.flags:
                wanted = type_argument(wanted[0], 0) if wanted else ()
            if (cost := self._argument_cost(argument, wanted)) is None:
                return None
            costs.append(cost)
            shapes.append(shape_of(wanted))
        left_out = len(function.scope.parameters) > len(parameters)
        return Fit(function, costs, shapes, (bool(function.scope.type_parameters), expanded, left_out))

    def _argument_cost(self, argument: Term | None, wanted: Values) -> int | None:
        argument = argument.value if isinstance(argument, ByReference) else argument
        if not wanted:
            return UNKNOWN
        if isinstance(argument, terms.Function):
            return self._lambda_cost(self._context.file.scopes[argument.scope], wanted[0])
        if isinstance(argument, TargetTyped):
            return self._untyped_cost(argument, wanted[0])
        given = self._resolver.values(argument, self._context)
        if argument == terms.standard("Int32") and standard_name(wanted[0]) in _NARROWED_CONSTANTS:
            return _CONVERTED
        costs = {self.cost(value, wanted[0]) for value in given or [None]}
        return costs.pop() if len(costs) == 1 else UNKNOWN

    def _untyped_cost(self, argument: TargetTyped, wanted: Value) -> int | None:
        """`new()`, `out var a` and `[a]` take their type from the parameter."""
        if not argument.is_collection:
            return None if isinstance(wanted, TypeVariable) and wanted.parameter.scope.kind == "function" else UNKNOWN
        if not isinstance(wanted, Instance) or standard_name(wanted) == "String":
            return UNKNOWN if isinstance(wanted, External) else None
        names = [base.name for base in self._resolver.members.lineage(wanted, self._context)]
        is_collection = "IEnumerable" in names or (not standard_name(wanted) and len(names) > 1)
        return (EXACT if wanted.name.endswith("Span") else _NEAR) if is_collection else None

    def _lambda_cost(self, written: Scope, wanted: Value) -> int | None:
        if not isinstance(wanted, Function):
            return UNKNOWN if isinstance(wanted, External) else _TO_OBJECT if self._takes_anything(wanted) else None
        if len(written.parameters) != len(wanted.scope.parameters):
            return None if written.parameters or written.returns else UNKNOWN
        return _NEAR

    def _takes_anything(self, wanted: Value) -> bool:
        return isinstance(wanted, TypeVariable) or standard_name(wanted) == "Object"

    def cost(self, given: Value | None, wanted: Value) -> int | None:
        """None where the value cannot be converted."""
        is_null = given == External("null")
        if isinstance(wanted, TypeVariable):
            return None if is_null and wanted.parameter.scope.kind == "function" else self._bound_cost(given, wanted)
        if standard_name(wanted) == "Object":
            return EXACT if given and standard_name(given) == "Object" else _TO_OBJECT
        if is_null:
            return None if is_value_type(wanted) and standard_name(wanted) != "Nullable" else _NEAR
        if isinstance(given, Function):
            return UNKNOWN if isinstance(wanted, Function | External) else None
        if isinstance(given, TypeVariable):
            bounds = [self.cost(bound, wanted) for bound in self._resolver.members.concrete(given, self._context)]
            return max((cost for cost in bounds if cost is not None), default=None)
        if not isinstance(given, Type) or (isinstance(given, External) and not given.is_instance):
            return UNKNOWN
        if not isinstance(wanted, Type):
            return UNKNOWN if isinstance(given, External) else None
        if not given.name or not wanted.name:
            return (
                _NEAR
                if given.name == wanted.name
                else UNKNOWN
                if isinstance(given if given.name else wanted, External)
                else None
            )
        if standard_name(wanted) == "Nullable" != standard_name(given):
            inner = next((self.cost(given, held) for held in type_argument(wanted, 0)), UNKNOWN)
            return inner if inner in (None, UNKNOWN) else _NEAR + (inner or 0)
        return self._between_types(given, wanted)

    def _bound_cost(self, given: Value | None, wanted: TypeVariable) -> int | None:
        bounds = self._resolver.members.concrete(wanted, self._context) if given else []
        named = [bound for bound in bounds if not bound.arguments]
        return None if any(self.cost(given, bound) is None for bound in named) else EXACT

    def _between_types(self, given: Type, wanted: Type) -> int | None:
        lineage = list(self._resolver.members.lineage(given, self._context))
        for distance, ancestor in enumerate(lineage):
            if same_type(ancestor, wanted):
                return self._with_arguments(distance, ancestor, wanted)
        source, target = standard_name(given), standard_name(wanted)
        if target in WIDENINGS.get(source, ()):
            return 2 * (1 + WIDENINGS[source].index(target))
        if _converts(wanted) or any(map(_converts, lineage)) or target.endswith("Span"):
            return _CONVERTED if source or target in WIDENINGS or target == "String" else UNKNOWN
        outside = [ancestor.name for ancestor in lineage if isinstance(ancestor, External)]
        if target == "Exception":
            return len(lineage) if any(name.endswith("Exception") for name in outside) else None
        if isinstance(wanted, External):
            is_closed = is_value_type(given) or source in (*_SEALED, "Object")
            may_derive = _is_interface_name(wanted.name) if is_closed else outside or source
            return UNKNOWN if may_derive and source != "Object" else _CONVERTED if source in _SEALED else None
        return (
            UNKNOWN
            if outside and target and not is_value_type(wanted) and target not in (*_SEALED, "ArrayOf")
            else None
        )

    def _with_arguments(self, distance: int, given: Type, wanted: Type) -> int | None:
        for held, asked in zip(given.arguments, wanted.arguments, strict=False):
            cost = self.cost(next(iter(held()), None), asked()[0]) if asked() else UNKNOWN
            if cost is None or cost == UNKNOWN:
                return cost
            if cost and held() and is_value_type(held()[0]) and standard_name(wanted) != "Nullable":
                return None
            distance += bool(cost)
        return distance


def _parameters_for(function: Scope, call: Call, *, expanded: bool) -> list[Binding] | None:
    """Each argument's parameter, if there is one for each and none is left wanting."""
    parameters = function.parameters
    if expanded and not (parameters and Flag.REST in parameters[-1].flags):
        return None
    paired: list[Binding] = []
    for position in range(len(call.arguments)):
        if call.labels and call.labels[position]:
            found = [parameter for parameter in parameters if parameter.name == call.labels[position]]
        else:
            found = list(parameters[min(position, len(parameters) - 1) if expanded else position :][:1])
        if not found:
            return None
        paired += found
    spared = Flag.OPTIONAL | (Flag.REST.when(expanded))
    return paired if all(parameter in paired or parameter.flags & spared for parameter in parameters) else None


def _hides(earlier: Fit, later: Fit) -> bool:
    """An override or a new member hides its like in a base. Branches of `#if` in one type both stay."""
    one, other = earlier.function, later.function
    is_alike = earlier.shapes == later.shapes and earlier.rank == later.rank
    return is_alike and one.context.owner is not other.context.owner


def _converts(value: Type) -> bool:
    return isinstance(value, Instance) and bool(value.scope.owner and Flag.CONVERTS in value.scope.owner.flags)


def _is_interface_name(name: str) -> bool:
    return name[:1] == "I" and name[1:2].isupper()
