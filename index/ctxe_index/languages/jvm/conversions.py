"""What it costs to pass a value as a type. None says that it cannot be passed."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from ctxe_index.languages.jvm.prelude import BOXES
from ctxe_index.languages.jvm.vocabulary import ARRAY, FUNCTIONS, NULL, SMALL_NUMBER, jdk
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import NOWHERE
from ctxe_index.resolve.members import Type, same_type
from ctxe_index.resolve.overloads import EXACT, UNKNOWN
from ctxe_index.resolve.values import (
    PRELUDE,
    Context,
    External,
    Function,
    Instance,
    Static,
    TypeVariable,
    Value,
    Values,
    type_argument,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

TO_OBJECT = 60
BOXING = 100
NUMBERS = ("byte", "short", "int", "long", "float", "double")
"""Each widens to those after it."""

_UNBOXED = {box: primitive for primitive, box in BOXES.items()}
_FINAL = {"String", "StringBuilder", "StringBuffer", "Class", "Optional", "Pattern", "URL", "URI", ARRAY, *_UNBOXED}
_INTEGERS = {"int": EXACT, "long": 1, "short": 2, "byte": 2}


def standard_name(value: Value) -> str:
    """The name of a type that is not the project's."""
    is_standard = isinstance(value, External) or (isinstance(value, Instance) and value.context.file.path == PRELUDE)
    return value.name if is_standard and isinstance(value, Type) else ""


def primitive_of(value: Value) -> str:
    """The primitive type that a value is or boxes."""
    name = standard_name(value)
    return name if name in BOXES else "int" if name == SMALL_NUMBER.name else _UNBOXED.get(name, "")


def as_instance(value: Value) -> Value:
    """A class's name, as a value, stands for its one instance or its companion."""
    if isinstance(value, Static) and isinstance(held := value.instance, Instance):
        if held.scope.owner and Flag.SINGLETON in held.scope.owner.flags:
            return held
        if held.scope.companion != NOWHERE:
            return Instance(held.context, held.context.file.scopes[held.scope.companion])
    return value


def erasure(types: Values) -> Hashable:
    """Equal for the parameters of a method and of its override."""
    return tuple(map(_erased, types))


def _erased(value: Value) -> Hashable:
    if name := standard_name(value):
        return (name, erasure(type_argument(value, 0))) if name == ARRAY else name
    if isinstance(value, Function):
        return len(value.scope.parameters)
    return value.scope if isinstance(value, Instance) else None


class Conversions:
    def __init__(self, resolver: Resolver, context: Context, *, widens: bool) -> None:
        self._resolver, self._context, self._widens = resolver, context, widens

    def cost(self, given: Values, wanted: Values) -> int | None:
        costs = [self._cost(as_instance(value), other) for value in given for other in wanted] or [UNKNOWN]
        return costs[0] if len(set(costs)) == 1 else UNKNOWN

    def _cost(self, given: Value, wanted: Value) -> int | None:
        if isinstance(wanted, TypeVariable):
            bounds = self._resolver.members.concrete(wanted, self._context) or self._jdk("Object")
            return self._cost(given, bounds[0])
        if isinstance(given, TypeVariable):
            bounds = self._resolver.members.concrete(given, self._context)
            # With no bound, it may be a type argument that was not inferred.
            return self._cost(bounds[0], wanted) if bounds else UNKNOWN
        if isinstance(given, Function):
            return self._of_function(given, wanted)
        if not isinstance(given, Type) or (isinstance(given, External) and not given.is_instance):
            return UNKNOWN
        name, target = standard_name(given), standard_name(wanted)
        if name == NULL.name:
            return None if target in BOXES and self._widens else self._of_null(wanted)
        if name in BOXES or name == SMALL_NUMBER.name:
            return self._of_primitive(name, wanted)
        if target in BOXES:
            return _plus(self._of_primitive(_UNBOXED[name], wanted), BOXING) if name in _UNBOXED else None
        if isinstance(wanted, Function):
            return (
                1 if self._resolver.calls.functions(given, self._context) else UNKNOWN if _is_foreign(given) else None
            )
        return self._of_reference(given, wanted) if isinstance(wanted, Type) else UNKNOWN

    def _of_null(self, wanted: Value) -> int:
        """It goes to the most specific type."""
        if standard_name(wanted) == "Object":
            return TO_OBJECT
        ancestors = list(self._resolver.members.lineage(wanted, self._context)) if isinstance(wanted, Type) else []
        return max(1, TO_OBJECT // 2 - len(ancestors))

    def _of_primitive(self, name: str, wanted: Value) -> int | None:
        target = standard_name(wanted)
        if name == SMALL_NUMBER.name:
            return _INTEGERS[target] if target in _INTEGERS else self._of_primitive("int", wanted)
        if target not in BOXES:
            return _plus(self._cost(self._jdk(BOXES[name])[0], wanted), BOXING)
        if name == target:
            return EXACT
        start = NUMBERS.index("short" if name == "char" else name) if name != "boolean" else len(NUMBERS)
        return NUMBERS.index(target) - start if self._widens and target in NUMBERS[start + 1 :] else None

    def _of_function(self, given: Function, wanted: Value) -> int | None:
        if standard_name(wanted) == "Object":
            return TO_OBJECT
        if _is_foreign(wanted):
            return UNKNOWN
        functions = self._resolver.calls.functions(wanted, self._context)
        owner, parameters = given.scope.owner, given.scope.parameters
        if not functions or (owner and owner.kind in FUNCTIONS):
            return 1 if functions else None
        required = sum(Flag.OPTIONAL not in parameter.flags for parameter in parameters)
        fits = required <= len(functions[0].scope.parameters) <= len(parameters)
        return None if not fits else EXACT if isinstance(wanted, Function) else 1

    def _of_reference(self, given: Type, wanted: Type) -> int | None:
        name, target = standard_name(given), standard_name(wanted)
        if name == target == ARRAY:
            return self._of_items(type_argument(given, 0), type_argument(wanted, 0))
        lineage = list(self._resolver.members.lineage(given, self._context))
        for distance, ancestor in enumerate(lineage):
            if _is_same(ancestor, wanted):
                return min(distance, TO_OBJECT - 1)
        if target == "Object":
            return TO_OBJECT
        # Nothing outside extends a type of the project's, and only the Jdk's own types are known in full.
        if not target or target in _FINAL:
            return None
        return UNKNOWN if any(map(_is_foreign, lineage)) else None

    def _of_items(self, given: Values, wanted: Values) -> int | None:
        names = {standard_name(value) for value in (*given, *wanted)}
        if given and wanted and not names.isdisjoint(BOXES):
            return EXACT if len(names) == 1 else None if self._widens or names <= BOXES.keys() else UNKNOWN
        cost = self.cost(given, wanted)
        return cost and min(cost, TO_OBJECT - 1)

    def _jdk(self, name: str) -> list[Type]:
        return [value for value in self._resolver.types(jdk(name), self._context) if isinstance(value, Type)]


def _is_foreign(value: Value) -> bool:
    return isinstance(value, External) and value.name not in BOXES


def _is_same(one: Type, other: Type) -> bool:
    return same_type(one, other) or "" != standard_name(one) == standard_name(other)


def _plus(cost: int | None, more: int) -> int | None:
    return cost if cost is None or cost == UNKNOWN else cost + more
