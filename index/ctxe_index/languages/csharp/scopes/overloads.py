"""How well an argument fits a parameter in C#, and so which overloads a call may run."""

from ctxe_index.languages.csharp.scopes.vocabulary import WIDENINGS, ByReference, TargetTyped
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import Call, Term
from ctxe_index.resolve.members import Type, same_type
from ctxe_index.resolve.overloads import EXACT, UNKNOWN, Cost, Fit, Overloading, kind_of, plus, standard_name
from ctxe_index.resolve.values import External, Function, Instance, TypeVariable, Value, Values, type_argument

_NEAR, _CONVERTED, _TO_OBJECT = 1, 60, 90
_SEALED = ("String", "Uri")
_NARROWED_CONSTANTS = ("SByte", "Byte", "Int16", "UInt16", "UInt32", "UInt64")


def is_value_type(value: Value) -> bool:
    return kind_of(value) in ("struct", "enum")


class CSharpOverloading(Overloading):
    is_strict = passes_arrays = True

    def rank(self, fit: Fit, call: Call) -> tuple[int, ...]:
        return *super().rank(fit, call), fit.is_expanded, bool(fit.omitted)

    def cost(self, argument: Term | None, parameter: Binding, wanted: Values) -> Cost:
        if (Flag.BY_REFERENCE in parameter.flags) != isinstance(argument, ByReference):
            return None
        argument = argument.value if isinstance(argument, ByReference) else argument
        if not wanted:
            return UNKNOWN
        if isinstance(argument, terms.Function):
            return self._lambda_cost(self.context.file.scopes[argument.scope], wanted[0])
        if isinstance(argument, TargetTyped):
            return self._untyped_cost(argument, wanted[0])
        given = self.resolver.values(argument, self.context)
        if argument == terms.standard("Int32") and standard_name(wanted[0]) in _NARROWED_CONSTANTS:
            return _CONVERTED
        return self.cost_of_values(given, wanted[:1]) if given else self.conversion(None, wanted[0])

    def _untyped_cost(self, argument: TargetTyped, wanted: Value) -> Cost:
        """`new()`, `out var a` and `[a]` take their type from the parameter."""
        if not argument.is_collection:
            return None if isinstance(wanted, TypeVariable) and wanted.parameter.scope.kind == "function" else UNKNOWN
        if not isinstance(wanted, Instance) or standard_name(wanted) == "String":
            return UNKNOWN if isinstance(wanted, External) else None
        names = [base.name for base in self.resolver.members.lineage(wanted, self.context)]
        is_collection = "IEnumerable" in names or (not standard_name(wanted) and len(names) > 1)
        return (EXACT if wanted.name.endswith("Span") else _NEAR) if is_collection else None

    def _lambda_cost(self, written: Scope, wanted: Value) -> Cost:
        if not isinstance(wanted, Function):
            return UNKNOWN if isinstance(wanted, External) else _TO_OBJECT if self._takes_anything(wanted) else None
        if len(written.parameters) != len(wanted.scope.parameters):
            return None if written.parameters or written.returns else UNKNOWN
        return _NEAR

    def _takes_anything(self, wanted: Value) -> bool:
        return isinstance(wanted, TypeVariable) or standard_name(wanted) == "Object"

    def conversion(self, given: Value | None, wanted: Value) -> Cost:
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
            bounds = [self.conversion(bound, wanted) for bound in self.resolver.members.concrete(given, self.context)]
            return max((cost for cost in bounds if cost is not None), default=None)
        if not isinstance(given, Type) or (isinstance(given, External) and not given.is_instance):
            return UNKNOWN
        if not isinstance(wanted, Type):
            return UNKNOWN if isinstance(given, External) else None
        if not given.name or not wanted.name:
            is_external = isinstance(given if given.name else wanted, External)
            return _NEAR if given.name == wanted.name else UNKNOWN if is_external else None
        if standard_name(wanted) == "Nullable" != standard_name(given):
            inner = next((self.conversion(given, held) for held in type_argument(wanted, 0)), UNKNOWN)
            return plus(inner, _NEAR)
        return self._between_types(given, wanted)

    def _bound_cost(self, given: Value | None, wanted: TypeVariable) -> Cost:
        bounds = self.resolver.members.concrete(wanted, self.context) if given else []
        named = [bound for bound in bounds if not bound.arguments]
        return None if any(self.conversion(given, bound) is None for bound in named) else EXACT

    def _between_types(self, given: Type, wanted: Type) -> Cost:
        lineage = list(self.resolver.members.lineage(given, self.context))
        for distance, ancestor in enumerate(lineage):
            if same_type(ancestor, wanted):
                return self._with_arguments(distance, ancestor, wanted)
        source, target = standard_name(given), standard_name(wanted)
        if target in WIDENINGS.get(source, ()):
            return 2 * (1 + WIDENINGS[source].index(target))
        if _converts(wanted) or any(map(_converts, lineage)) or target.endswith("Span"):
            return _CONVERTED if source or target in WIDENINGS or target == "String" else UNKNOWN
        external = [ancestor.name for ancestor in lineage if isinstance(ancestor, External)]
        if target == "Exception":
            return len(lineage) if any(name.endswith("Exception") for name in external) else None
        if isinstance(wanted, External):
            is_closed = is_value_type(given) or source in (*_SEALED, "Object")
            may_derive = _is_interface_name(wanted.name) if is_closed else external or source
            return UNKNOWN if may_derive and source != "Object" else _CONVERTED if source in _SEALED else None
        is_open = target and not is_value_type(wanted) and target not in (*_SEALED, "ArrayOf")
        return UNKNOWN if external and is_open else None

    def _with_arguments(self, distance: int, given: Type, wanted: Type) -> Cost:
        for held, asked in zip(given.arguments, wanted.arguments, strict=False):
            cost = self.conversion(next(iter(held()), None), asked()[0]) if asked() else UNKNOWN
            if cost is None or cost == UNKNOWN:
                return cost
            if cost and held() and is_value_type(held()[0]) and standard_name(wanted) != "Nullable":
                return None
            distance += bool(cost)
        return distance


def _converts(value: Type) -> bool:
    return isinstance(value, Instance) and bool(value.scope.owner and Flag.CONVERTS in value.scope.owner.flags)


def _is_interface_name(name: str) -> bool:
    return name[:1] == "I" and name[1:2].isupper()
