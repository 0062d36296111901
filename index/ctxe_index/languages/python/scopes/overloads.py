"""Python's calls: how arguments pair with parameters, and which `@overload` is the first to fit."""

from __future__ import annotations

from ctxe_index.languages.python.scopes.protocols import ENUMS, inherits, is_protocol, protocol_members
from ctxe_index.languages.python.scopes.vocabulary import NONE, Constant
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import Call, Term
from ctxe_index.resolve.overloads import Overloading, Pairing
from ctxe_index.resolve.values import External, Function, Instance, Static, Tuple, TypeVariable, Value, type_argument

_SCALARS = frozenset({"str", "bytes", "int", "float", "bool", "slice"})
# Lowering calls every string a `str`, and every number an `int`.
_SAME_LITERAL = {"bytes": "str", "float": "int", "bool": "int"}


class PythonOverloading(Overloading):
    def pair(self, function: Scope, call: Call) -> Pairing:
        parameters = function.parameters
        positional = [parameter for parameter in parameters if Flag.KEYWORD not in parameter.flags]
        named = {parameter.name: parameter for parameter in parameters if Flag.REST not in parameter.flags}
        others = next((one for one in parameters[-1:] if Flag.REST | Flag.KEYWORD in one.flags), None)
        pairing: list[Binding | None] = []
        for label in call.labels or ("",) * len(call.arguments):
            if label in ("", "*"):
                pairing.append(positional[0] if positional else None)
                positional = positional if positional and Flag.REST in positional[0].flags else positional[1:]
            else:
                pairing.append(named.get(label, others))
        return pairing

    def takes(self, function: Scope, call: Call) -> bool:
        return "*" in call.labels or "**" in call.labels or super().takes(function, call)

    def closest(self, functions: list[Function], call: Call) -> Function:
        """Callers do not see the implementation of overloads."""
        signatures = [f for f in functions if f.scope.owner and Flag.INCOMPLETE in f.scope.owner.flags] or functions
        taking = [function for function in signatures if self.takes(function.scope, call)] or signatures
        return min(taking, key=lambda function: self._misfit(function, call)) if len(taking) > 1 else taking[0]

    def _misfit(self, function: Function, call: Call) -> tuple[int, int]:
        """How many arguments cannot fit, and then how badly `None` is matched, which unions do not keep."""
        refused = doubted = 0
        for parameter, argument in zip(self.pair(function.scope, call), call.arguments, strict=True):
            if parameter and parameter.type == NONE:
                doubted += -1 if argument == NONE else 1
                refused += bool(self.resolver.values(argument, self.context))
            elif parameter and parameter.type:
                refused += not self._may_pass(argument, parameter, function)
        return refused, doubted

    def _may_pass(self, argument: Term | None, parameter: Binding, function: Function) -> bool:
        if isinstance(argument, terms.Function):
            given: tuple[Value, ...] = (Function(self.context, self.context.file.scopes[argument.scope]),)
        else:
            given = self.resolver.values(argument, self.context)
        wanted = self.resolver.calls.parameter_type(parameter, function.context) if given else ()
        for one in wanted:
            if constants := type_argument(one, 0) if isinstance(one, External) and one.name == "str" else ():
                names = [constant.name for constant in constants if isinstance(constant, External)]
                if argument.spelled in names if isinstance(argument, Constant) else _may_be_among(argument, names):
                    return True
            elif any(self._may_be(value, one) for value in given):
                return True
        return not wanted

    def _may_be(self, given: Value, wanted: Value) -> bool:
        members, context = self.resolver.members, self.context
        if isinstance(given, TypeVariable) or (isinstance(given, External) and not given.is_instance):
            return True
        match wanted:
            case TypeVariable():
                bounds = self.resolver.types(wanted.parameter.binding.type, wanted.parameter.context)
                return not bounds or any(isinstance(b, TypeVariable) or self._may_be(given, b) for b in bounds)
            case Static():
                return isinstance(given, Static) and self._may_be(given.instance, wanted.instance)
            case Function():
                return isinstance(given, Static) or bool(self.resolver.calls.functions(given, context))
            case Tuple():
                return not isinstance(given, Tuple) or len(given.arguments) == len(wanted.arguments)
            case External():
                return wanted.name not in _SCALARS or self._is_scalar(given, wanted.name)
            case Instance() if not members.as_ancestor(given, wanted, context):
                if isinstance(given, External):
                    return given.name not in _SCALARS or (given.name == "str" and is_protocol(wanted))
                names = protocol_members(self.resolver, wanted)
                return is_protocol(wanted) and all(
                    members.find(given, terms.implied(n), context) or self._is_open(given) for n in names
                )
        return True

    def _is_scalar(self, given: Value, name: str) -> bool:
        if isinstance(given, External):
            return given.name not in _SCALARS or given.name in (name, _SAME_LITERAL.get(name))
        lineage = self.resolver.members.lineage(given, self.context) if isinstance(given, Instance) else ()
        return any(isinstance(base, External) and name in base.name.lower() for base in lineage)

    def _is_open(self, given: Value) -> bool:
        """Whether it may have members that cannot be seen."""
        if isinstance(given, Static):
            return inherits(self.resolver, given.instance, ENUMS)
        return isinstance(given, Instance) and given.context.file.is_prelude


def _may_be_among(argument: Term | None, constants: list[str]) -> bool:
    """An enum's member is known by its last name."""
    return f".{terms.last_name(argument)}" in constants
