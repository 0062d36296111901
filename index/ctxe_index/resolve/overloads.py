"""Ranks overloads for `Rules.contenders`, and leaves a tie where what is known of the arguments cannot decide."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ctxe_index.resolve.values import PRELUDE, External, Function, Instance, Static, Tuple, Value, Values

EXACT = 0
UNKNOWN = -1
"""The cost of an argument that may or may not fit its parameter."""


class Fit(NamedTuple):
    """How a function takes a call."""

    function: Function
    costs: Sequence[int]
    """Of each argument; the lower the better."""
    shapes: Sequence[Hashable]
    """Of each argument's parameter. An unknown argument fits equal shapes equally."""
    rank: tuple[int, ...] = ()
    """Decides between equal fits; the lower the better."""


def unbeaten(fits: Sequence[Fit]) -> list[Function]:
    """Those that no other beats, the ones with the fewest unknowns first."""
    left = [fit for fit in fits if not any(other is not fit and _beats(other, fit) for other in fits)]
    return [fit.function for fit in sorted(left, key=lambda fit: fit.costs.count(UNKNOWN))]


def shape_of(types: Values, depth: int = 2) -> Hashable:
    """Equal for equal types, whichever file spells them. All type parameters are alike."""
    return tuple(_shape(value, depth) for value in types)


def standard_name(value: Value) -> str:
    """The name of a type of the prelude, or ""."""
    return value.name if isinstance(value, Instance) and value.context.file.path == PRELUDE else ""


def kind_of(value: Value) -> str:
    return value.scope.owner.kind if isinstance(value, Instance) and value.scope.owner else ""


def _shape(value: Value, depth: int) -> Hashable:
    if isinstance(value, Static):
        return Static, _shape(value.instance, depth)
    if not isinstance(value, Instance | External | Tuple):
        return type(value).__name__
    arguments = tuple(shape_of(argument(), depth - 1) for argument in value.arguments) if depth else ()
    return (value.scope.key or value.scope) if isinstance(value, Instance) else getattr(value, "name", ""), arguments


def _beats(one: Fit, other: Fit) -> bool:
    is_better = False
    for cost, rival, shape, rival_shape in zip(one.costs, other.costs, one.shapes, other.shapes, strict=True):
        if shape == rival_shape and cost == rival:
            continue
        if cost == UNKNOWN or (rival == UNKNOWN and cost != EXACT) or cost > rival >= EXACT:
            return False
        is_better = is_better or cost != rival
    return is_better or one.rank < other.rank
