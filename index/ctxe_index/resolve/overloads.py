"""Overload resolution. A language subclasses `Overloading`, and gives only its rules of pairing and cost."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import Call, Term
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    Function,
    Instance,
    Static,
    Tuple,
    Value,
    Values,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

Cost = int | None
"""Of passing an argument: the lower the better, and None where it cannot be passed."""
EXACT = 0
UNKNOWN = -1
"""The cost of an argument that may or may not fit its parameter."""

Pairing = Sequence[Binding | None]
"""Each argument's parameter, or None for an argument that no parameter takes."""


class Fit(NamedTuple):
    """How a function takes a call."""

    function: Function
    costs: list[int]
    shapes: list[Hashable]
    """Of each argument's parameter. An unknown argument fits equal shapes equally."""
    is_expanded: bool
    """Whether a rest parameter takes its items one by one."""
    omitted: int
    """How many parameters get no argument."""
    rank: tuple[int, ...] = ()


class Overloading:
    """For the calls of one context."""

    is_strict = False
    """Whether `conversion` is sure enough to rule out every overload. If not, such a call keeps all that pair."""
    passes_arrays = False
    """Whether a rest parameter also takes one array as a whole."""

    def __init__(self, resolver: Resolver, context: Context) -> None:
        self.resolver, self.context = resolver, context

    # The language's rules

    def pair(self, function: Scope, call: Call) -> Pairing:
        parameters = function.parameters
        rest = next((at for at, parameter in enumerate(parameters) if Flag.REST in parameter.flags), len(parameters))
        positional = [*parameters, None]
        return [
            self.labelled(parameters, label) if label else positional[min(position, rest)]
            for position, label in enumerate(call.labels or [""] * len(call.arguments))
        ]

    def labelled(self, parameters: Sequence[Binding], label: str) -> Binding | None:
        """The parameter for a named argument. In dynamic languages, a last rest parameter collects unknown names."""
        collects = parameters and Flag.REST in parameters[-1].flags and not self.is_strict
        return next((one for one in parameters if one.name == label), parameters[-1] if collects else None)

    def cost(self, argument: Term | None, parameter: Binding, wanted: Values) -> Cost:
        """Override this for arguments whose form counts, such as lambdas and literals."""
        return self.cost_of_values(self.resolver.values(argument, self.context), wanted)

    def conversion(self, given: Value, wanted: Value) -> Cost:
        return UNKNOWN

    def shape(self, types: Values) -> Hashable:
        """Equal for parameters that no argument tells apart."""
        return shape_of(types)

    def rank(self, fit: Fit, call: Call) -> tuple[int, ...]:
        """Decides between fits of equal costs; the lower the better."""
        return (bool(fit.function.scope.type_parameters),)

    def hides(self, nearer: Function, other: Function) -> bool:
        """For two functions that take a call alike: whether the first overrides the second."""
        return nearer.context.owner is not other.context.owner

    def shortlist(self, fits: list[Fit]) -> list[Fit]:
        """Those that are compared at all."""
        return fits

    # The engine

    def takes(self, function: Scope, call: Call) -> bool:
        """Whether the arguments' number and labels fit, whatever their types."""
        return _is_complete(function, self.pair(function, call))

    def best(self, functions: Iterable[Function], call: Call) -> list[Function]:
        """Those that the call may run: several where its arguments cannot decide. The most derived must come first."""
        applicable = [function for function in functions if self.takes(function.scope, call)]
        if len(applicable) < 2 and not self.is_strict:
            return applicable
        fits: list[Fit] = []
        for fit in filter(None, (self._fit(function, call) for function in applicable)):
            alike = (other for other in fits if other.shapes == fit.shapes and other.rank == fit.rank)
            if not any(self.hides(other.function, fit.function) for other in alike):
                fits.append(fit)
        fits = self.shortlist(fits)
        unbeaten = [fit for fit in fits if not any(other is not fit and _beats(other, fit) for other in fits)]
        unbeaten.sort(key=lambda fit: fit.costs.count(UNKNOWN))
        return [fit.function for fit in unbeaten] or ([] if self.is_strict else applicable)

    def among(self, declarations: Iterable[Entity], call: Call) -> list[Entity]:
        """As `best`, for declarations. Those that declare no function are left out."""
        functions = {function: entity for entity in declarations if (function := entity.function)}
        return [functions[function] for function in self.best(functions, call)]

    def closest(self, functions: list[Function], call: Call) -> Function:
        """Exactly one, to infer a result from: among the signatures of one declaration, or where `best` finds none."""
        if len(functions) > 1:
            functions = [function for function in functions if self.takes(function.scope, call)] or functions
        return max(functions, key=lambda one: self._likeness(one, call)) if len(functions) > 1 else functions[0]

    def cost_of_values(self, given: Values, wanted: Values) -> Cost:
        """Known only if all alternatives agree on it."""
        costs = {self.conversion(value, other) for value in given for other in wanted}
        return costs.pop() if len(costs) == 1 else UNKNOWN

    def _fit(self, function: Function, call: Call) -> Fit | None:
        parameters = [parameter for parameter in self.pair(function.scope, call) if parameter]
        has_rest = any(Flag.REST in parameter.flags for parameter in function.scope.parameters)
        may_be_array = self.passes_arrays and sum(Flag.REST in parameter.flags for parameter in parameters) == 1
        for is_expanded in (False, True) if may_be_array else (has_rest,):
            fit = Fit(function, [], [], is_expanded, len(function.scope.parameters) - len(set(parameters)))
            for parameter, argument in zip(parameters, call.arguments, strict=True):
                if is_expanded:
                    wanted = self.resolver.calls.parameter_type(parameter, function.context)
                else:
                    wanted = self.resolver.types(parameter.type, function.context)
                if (cost := self.cost(argument, parameter, wanted)) is None:
                    break
                fit.costs.append(cost)
                fit.shapes.append(self.shape(wanted))
            else:
                return fit._replace(rank=self.rank(fit, call))
        return None

    def _likeness(self, function: Function, call: Call) -> int:
        calls, context, score = self.resolver.calls, self.context, 0
        for parameter, argument in zip(self.pair(function.scope, call), call.arguments, strict=True):
            if parameter and (given := self.resolver.values(argument, context)):
                wanted = calls.parameter_type(parameter, function.context)
                score += max((calls.likeness(value, other, context) for value in given for other in wanted), default=0)
        return score


def plus(cost: Cost, more: int) -> Cost:
    return cost if cost is None or cost == UNKNOWN else cost + more


def shape_of(types: Values, depth: int = 2) -> Hashable:
    """Equal for equal types, whichever file spells them. All type parameters are alike."""
    return tuple(_shape(value, depth) for value in types)


def standard_name(value: Value) -> str:
    """The name of a type of the prelude, or ""."""
    return value.name if isinstance(value, Instance) and value.context.file.is_prelude else ""


def kind_of(value: Value) -> str:
    return value.scope.owner.kind if isinstance(value, Instance) and value.scope.owner else ""


def _shape(value: Value, depth: int) -> Hashable:
    if isinstance(value, Static):
        return Static, _shape(value.instance, depth)
    if not isinstance(value, Instance | External | Tuple):
        return type(value).__name__
    arguments = tuple(shape_of(argument(), depth - 1) for argument in value.arguments) if depth else ()
    return (value.scope.key or value.scope) if isinstance(value, Instance) else getattr(value, "name", ""), arguments


def _is_complete(function: Scope, pairing: Pairing) -> bool:
    """Whether each argument has a parameter of its own, and each required parameter an argument."""
    single = [parameter for parameter in pairing if parameter is None or Flag.REST not in parameter.flags]
    if None in single or len(set(single)) < len(single):
        return False
    return all(one in single or Flag.OPTIONAL in one.flags or Flag.REST in one.flags for one in function.parameters)


def _beats(one: Fit, other: Fit) -> bool:
    is_better = False
    for cost, rival, shape, rival_shape in zip(one.costs, other.costs, one.shapes, other.shapes, strict=True):
        if shape == rival_shape and cost == rival:
            continue
        if cost == UNKNOWN or (rival == UNKNOWN and cost != EXACT) or cost > rival >= EXACT:
            return False
        is_better = is_better or cost != rival
    return is_better or one.rank < other.rank
