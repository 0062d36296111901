"""Tuple types, with their rest elements, and arrays that may be taken as tuples."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.model.origins import Origin
from ctxe_index.model.record import Flag
from ctxe_index.resolve.members import sources_of
from ctxe_index.resolve.values import (
    Context,
    Function,
    Instance,
    Known,
    Lazy,
    Tuple,
    TypeVariable,
    Value,
    Values,
    Written,
    merged,
    type_argument,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver


@dataclass(frozen=True, slots=True)
class Rest:
    """Among a tuple's items, any number of further ones. As a `Lazy` it gives their type."""

    resolver: Resolver
    array: Lazy

    def __call__(self) -> Values:
        return merged(items(self.resolver, one) for one in self.array())


def evaluate(resolver: Resolver, term: vocabulary.TupleType, context: Context) -> Values:
    found: list[Lazy] = []
    for position, item in enumerate(resolver.lazy_types(term.items, context)):
        if position not in term.spreads:
            found.append(item)
        elif len(spread := item()) == 1 and (inner := as_tuple(resolver, spread[0])):
            found += inner.arguments
        else:
            found.append(Rest(resolver, item))
    return (Tuple(tuple(found)),)


def is_array(value: Value) -> bool:
    return isinstance(value, Instance) and value.name == "Array" and value.context.file.origin is Origin.PRELUDE


def array_of(resolver: Resolver, item: Lazy, context: Context) -> Values:
    return resolver.evaluation.standard("Array", (item,), context)


def items(resolver: Resolver, value: Value) -> Values:
    """The type of an array's or a tuple's items."""
    if isinstance(value, Tuple):
        return merged(item() for item in value.arguments)
    if isinstance(value, TypeVariable):
        bounds = resolver.members.concrete(value, value.parameter.context)
        return merged(items(resolver, bound) for bound in bounds)
    return type_argument(value, 0) if is_array(value) else ()


def as_tuple(resolver: Resolver, value: Value) -> Tuple | None:
    """A tuple, the one in an intersection, or an array literal."""
    if isinstance(value, Tuple):
        return value
    if not isinstance(value, Instance) or not value.arguments:
        return None
    if value.scope.derived == vocabulary.ALL_SIDES:
        return next((side for side in sources_of(value) if isinstance(side, Tuple)), None)
    written = value.arguments[0]
    if isinstance(written, Written) and isinstance(written.term, vocabulary.Elements) and is_array(value):
        return Tuple(tuple(partial(resolver.values, item, written.context) for item in written.term.items))
    return None


def rest_position(value: Tuple) -> int | None:
    return next((at for at, item in enumerate(value.arguments) if isinstance(item, Rest)), None)


def aligned(resolver: Resolver, pattern: Tuple, value: Tuple) -> Iterator[tuple[Lazy, Lazy]]:
    """Each item of a pattern with the value's. A rest element gets a tuple of those that are left."""
    rest, own, given = rest_position(pattern), pattern.arguments, value.arguments
    if rest is None or not isinstance(spread := own[rest], Rest):
        yield from zip(own, given, strict=False)
        return
    end = len(given) - (len(own) - rest - 1)
    yield from zip(own[:rest], given, strict=False)
    yield spread.array, Known((Tuple(given[rest:end]),))
    yield from zip(own[rest + 1 :], given[end:], strict=False)


def of_parameters(resolver: Resolver, function: Function, start: int) -> Tuple:
    parameters = function.scope.parameters[start:]
    written = resolver.lazy_types((parameter.type for parameter in parameters), function.context)
    found: list[Lazy] = []
    for parameter, item in zip(parameters, written, strict=True):
        if Flag.REST not in parameter.flags:
            found.append(item)
        elif len(spread := item()) == 1 and isinstance(spread[0], Tuple):
            found += spread[0].arguments
        else:
            found.append(Rest(resolver, item))
    return Tuple(tuple(found))
