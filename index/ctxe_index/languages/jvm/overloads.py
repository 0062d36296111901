"""Which overloads a call may run in Kotlin and Java, and what it costs to pass a value as a type."""

from collections.abc import Hashable, Sequence

from ctxe_index.languages.jvm.vocabulary import ARRAY, BOXES, FUNCTIONS, NULL, SMALL_NUMBER, TRAILING, jdk
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import NOWHERE, Call
from ctxe_index.resolve.members import Type, same_type
from ctxe_index.resolve.overloads import EXACT, UNKNOWN, Cost, Fit, Overloading, plus
from ctxe_index.resolve.values import (
    External,
    Function,
    Instance,
    Static,
    TypeVariable,
    Value,
    Values,
    type_argument,
)

TO_OBJECT = 60
BOXING = 100
_STRICT, _LOOSE, _VARIADIC = range(3)
NUMBERS = ("byte", "short", "int", "long", "float", "double")
"""Each widens to those after it."""

_UNBOXED = {box: primitive for primitive, box in BOXES.items()}
_FINAL = {"String", "StringBuilder", "StringBuffer", "Class", "Optional", "Pattern", "URL", "URI", ARRAY, *_UNBOXED}
_INTEGERS = {"int": EXACT, "long": 1, "short": 2, "byte": 2}


def standard_name(value: Value) -> str:
    """The name of a type that is not the project's."""
    is_standard = isinstance(value, External) or (isinstance(value, Instance) and value.context.file.is_prelude)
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


class JvmOverloading(Overloading):
    is_strict = True
    widens = False
    """Whether a number converts to a wider one."""

    def labelled(self, parameters: Sequence[Binding], label: str) -> Binding | None:
        return parameters[-1] if label == TRAILING and parameters else super().labelled(parameters, label)

    def shape(self, types: Values) -> Hashable:
        return erasure(types)

    def rank(self, fit: Fit, call: Call) -> tuple[int, ...]:
        return fit.is_expanded, len(fit.function.scope.parameters)

    def conversion(self, given: Value, wanted: Value) -> Cost:
        given = as_instance(given)
        if isinstance(wanted, TypeVariable):
            bounds = self.resolver.members.concrete(wanted, self.context) or self._jdk("Object")
            return self.conversion(given, bounds[0])
        if isinstance(given, TypeVariable):
            bounds = self.resolver.members.concrete(given, self.context)
            # With no bound, it may be a type argument that was not inferred.
            return self.conversion(bounds[0], wanted) if bounds else UNKNOWN
        if isinstance(given, Function):
            return self._of_function(given, wanted)
        if not isinstance(given, Type) or (isinstance(given, External) and not given.is_instance):
            return UNKNOWN
        name, target = standard_name(given), standard_name(wanted)
        if name == NULL.name:
            return None if target in BOXES and self.widens else self._of_null(wanted)
        if name in BOXES or name == SMALL_NUMBER.name:
            return self._of_primitive(name, wanted)
        if target in BOXES:
            return plus(self._of_primitive(_UNBOXED[name], wanted), BOXING) if name in _UNBOXED else None
        if isinstance(wanted, Function):
            return 1 if self.resolver.calls.functions(given, self.context) else UNKNOWN if _is_external(given) else None
        return self._of_reference(given, wanted) if isinstance(wanted, Type) else UNKNOWN

    def _of_null(self, wanted: Value) -> int:
        """It goes to the most specific type."""
        if standard_name(wanted) == "Object":
            return TO_OBJECT
        ancestors = list(self.resolver.members.lineage(wanted, self.context)) if isinstance(wanted, Type) else []
        return max(1, TO_OBJECT // 2 - len(ancestors))

    def _of_primitive(self, name: str, wanted: Value) -> Cost:
        target = standard_name(wanted)
        if name == SMALL_NUMBER.name:
            return _INTEGERS[target] if target in _INTEGERS else self._of_primitive("int", wanted)
        if target not in BOXES:
            return plus(self.conversion(self._jdk(BOXES[name])[0], wanted), BOXING)
        if name == target:
            return EXACT
        start = NUMBERS.index("short" if name == "char" else name) if name != "boolean" else len(NUMBERS)
        return NUMBERS.index(target) - start if self.widens and target in NUMBERS[start + 1 :] else None

    def _of_function(self, given: Function, wanted: Value) -> Cost:
        if standard_name(wanted) == "Object":
            return TO_OBJECT
        if _is_external(wanted):
            return UNKNOWN
        functions = self.resolver.calls.functions(wanted, self.context)
        owner, parameters = given.scope.owner, given.scope.parameters
        if not functions or (owner and owner.kind in FUNCTIONS):
            return 1 if functions else None
        required = sum(Flag.OPTIONAL not in parameter.flags for parameter in parameters)
        fits = required <= len(functions[0].scope.parameters) <= len(parameters)
        return None if not fits else EXACT if isinstance(wanted, Function) else 1

    def _of_reference(self, given: Type, wanted: Type) -> Cost:
        name, target = standard_name(given), standard_name(wanted)
        if name == target == ARRAY:
            return self._of_items(type_argument(given, 0), type_argument(wanted, 0))
        lineage = list(self.resolver.members.lineage(given, self.context))
        for distance, ancestor in enumerate(lineage):
            if _is_same(ancestor, wanted):
                return min(distance, TO_OBJECT - 1)
        if target == "Object":
            return TO_OBJECT
        # No external type extends one of the project's, and only the JDK's own types are known in full.
        if not target or target in _FINAL:
            return None
        return UNKNOWN if any(map(_is_external, lineage)) else None

    def _of_items(self, given: Values, wanted: Values) -> Cost:
        names = {standard_name(value) for value in (*given, *wanted)}
        if given and wanted and not names.isdisjoint(BOXES):
            return EXACT if len(names) == 1 else None if self.widens or names <= BOXES.keys() else UNKNOWN
        cost = self.cost_of_values(given, wanted)
        return cost and min(cost, TO_OBJECT - 1)

    def _jdk(self, name: str) -> list[Type]:
        return [value for value in self.resolver.types(jdk(name), self.context) if isinstance(value, Type)]


class JavaOverloading(JvmOverloading):
    widens = passes_arrays = True

    def rank(self, fit: Fit, call: Call) -> tuple[int, ...]:
        return (_phase(fit),)

    def shortlist(self, fits: list[Fit]) -> list[Fit]:
        """Boxing counts only if nothing fits without it, and then varargs likewise."""
        phase = min((_phase(fit) for fit in fits if UNKNOWN not in fit.costs), default=_VARIADIC)
        return [fit for fit in fits if _phase(fit) <= phase]


def _phase(fit: Fit) -> int:
    return _VARIADIC if fit.is_expanded else _LOOSE if max(fit.costs, default=0) >= BOXING else _STRICT


def _is_external(value: Value) -> bool:
    return isinstance(value, External) and value.name not in BOXES


def _is_same(one: Type, other: Type) -> bool:
    return same_type(one, other) or "" != standard_name(one) == standard_name(other)
