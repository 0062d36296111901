"""Which of several functions a call runs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ctxe_index.languages.jvm.conversions import BOXING, Conversions, erasure
from ctxe_index.languages.jvm.vocabulary import TRAILING
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import Call
from ctxe_index.resolve.overloads import UNKNOWN, Fit, unbeaten
from ctxe_index.resolve.values import Context, Function, Values, merged, type_argument

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_STRICT, _LOOSE, _VARIADIC = range(3)


def paired(function: Scope, call: Call) -> list[tuple[Binding, int]] | None:
    """Each argument's parameter and position, or None where the function does not take these arguments."""
    parameters = function.parameters
    rest = next((index for index, parameter in enumerate(parameters) if Flag.REST in parameter.flags), len(parameters))
    pairs: list[tuple[Binding, int]] = []
    for index, label in enumerate(call.labels or [""] * len(call.arguments)):
        if label == TRAILING:
            taking = parameters[-1:]
        elif label:
            taking = tuple(parameter for parameter in parameters if parameter.name == label)
        else:
            taking = parameters[min(index, rest) :][:1]
        if not taking or (Flag.REST not in taking[0].flags and any(taken is taking[0] for taken, _ in pairs)):
            return None
        pairs.append((taking[0], index))
    given = {parameter for parameter, _ in pairs}
    return pairs if all(other in given or other.flags & (Flag.OPTIONAL | Flag.REST) for other in parameters) else None


class Ranking:
    """`in_phases` is Java's rule: boxing counts only if nothing fits without it, and then varargs likewise."""

    def __init__(self, resolver: Resolver, call: Call, context: Context, *, in_phases: bool) -> None:
        self._resolver, self._call, self._context, self._in_phases = resolver, call, context, in_phases
        self._conversions = Conversions(resolver, context, widens=in_phases)

    def best(self, functions: Sequence[Function]) -> list[Function]:
        """Several where what is known of the arguments cannot decide. An override comes before what it overrides."""
        holders = list(dict.fromkeys(_holder(function) for function in functions))
        fits = [fit for function in functions if (fit := self._fit(function, holders.index(_holder(function))))]
        if self._in_phases:
            phase = min((fit.rank[0] for fit in fits if UNKNOWN not in fit.costs), default=_VARIADIC)
            fits = [fit for fit in fits if fit.rank[0] <= phase]
        return unbeaten(fits)

    def _fit(self, function: Function, depth: int) -> Fit | None:
        if (pairs := paired(function.scope, self._call)) is None:
            return None
        parameters = function.scope.parameters
        is_variadic = any(Flag.REST in parameter.flags for parameter in parameters)
        costs, shapes = [], []
        for parameter, index in pairs:
            given = self._resolver.values(self._call.arguments[index], self._context)
            wanted = self._resolver.types(parameter.type, function.context)
            cost = self._conversions.cost(given, wanted)
            if Flag.REST in parameter.flags:
                if self._in_phases and len(pairs) == len(parameters) and cost is not None:
                    is_variadic = False  # It may be the array itself.
                else:
                    wanted = _items(wanted)
                    cost = self._conversions.cost(given, wanted)
            if cost is None:
                return None
            costs.append(cost)
            shapes.append(erasure(wanted))
        boxes = self._in_phases and max(costs, default=0) >= BOXING
        phase = _VARIADIC if is_variadic else _LOOSE if boxes else _STRICT
        return Fit(function, costs, shapes, (phase, len(parameters) - len(pairs), depth))


def _items(arrays: Values) -> Values:
    return merged(type_argument(array, 0) for array in arrays)


def _holder(function: Function) -> Scope | None:
    owner = function.scope.owner
    scope = function.context.file.scopes[owner.scope] if owner else None
    return scope if scope and scope.kind == "type" else None
