"""How a Swift call's arguments meet a function's parameters: by their labels first, and then by their types."""

from ctxe_index.languages.swift.scopes.vocabulary import TRAILING, Literal, SwiftNotes, implicit_root
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import Call, Term
from ctxe_index.resolve.members import Type, same_type
from ctxe_index.resolve.overloads import EXACT, UNKNOWN, Cost, Fit, Overloading, Pairing, kind_of, plus, standard_name
from ctxe_index.resolve.values import (
    Entity,
    External,
    Function,
    Static,
    TypeVariable,
    Value,
    Values,
    merged,
    type_argument,
)

_NEAR, _GENERIC, _TO_ANY = 1, 50, 90
_INTEGERS = [f"{sign}Int{bits}" for sign in ("", "U") for bits in ("", 8, 16, 32, 64)]
_REALS = ["Double", "Float"]
_LITERAL_TYPES = {"Int": _INTEGERS + _REALS, "Double": _REALS, "String": ["Character", "Substring"], "Array": ["Set"]}


def _parameters_for(function: Scope, call: Call) -> list[Binding] | None:
    """Each argument's parameter, or None where the labels do not fit. A function value has no labels."""
    labels = call.labels or ("",) * len(call.arguments)
    if not function.owner or function.owner.inner != function.index:
        return list(function.parameters) if len(labels) == len(function.parameters) else None
    left: list[Binding] = list(function.parameters)
    paired: list[Binding] = []
    for position, label in enumerate(labels):
        if not label and paired and Flag.REST in paired[-1].flags:
            paired.append(paired[-1])
            continue
        if label == TRAILING:
            named_later = next((at for at, other in enumerate(left) if other.name in labels[position + 1 :]), len(left))
            taker = _closure_taker(left[:named_later])
        else:
            taker = next((parameter for parameter in left if parameter.name == label), None)
        if taker is None or any(map(_is_required, left[: left.index(taker)])):
            return None
        left = left[left.index(taker) + 1 :]
        paired.append(taker)
    return paired


def _closure_taker(parameters: list[Binding]) -> Binding | None:
    spelled_as_functions = (parameter for parameter in parameters if Flag.TAKES_CLOSURE in parameter.flags)
    return next(filter(_is_required, parameters), None) or next(
        spelled_as_functions, parameters[-1] if parameters else None
    )


def _is_required(parameter: Binding) -> bool:
    return not parameter.flags & (Flag.OPTIONAL | Flag.REST)


class SwiftOverloading(Overloading):
    def pair(self, function: Scope, call: Call) -> Pairing:
        return _parameters_for(function, call) or [None] * len(call.arguments)

    def rank(self, fit: Fit, call: Call) -> tuple[int, ...]:
        is_awaited = call.end in SwiftNotes.of(self.context.file.record).awaited
        return _is(Flag.ASYNC, fit.function) != is_awaited, *super().rank(fit, call), fit.omitted

    def hides(self, nearer: Function, other: Function) -> bool:
        """A requirement also hides its default. Constrained extensions of one type tie."""
        is_inherited = holder_name(nearer.context.owner) != holder_name(other.context.owner)
        return is_inherited or _is(Flag.REQUIREMENT, nearer) != _is(Flag.REQUIREMENT, other)

    def cost(self, argument: Term | None, parameter: Binding, wanted: Values) -> Cost:
        if not argument or len(wanted) != 1:
            return UNKNOWN
        is_wrapped = standard_name(wanted[0]) == "Optional"
        plain = next(iter(type_argument(wanted[0], 0)), None) if is_wrapped else wanted[0]
        if isinstance(argument, Literal) and argument.default_type == "Optional":
            return EXACT if is_wrapped else UNKNOWN if isinstance(plain, Function | TypeVariable | External) else None
        if plain is None:
            return UNKNOWN
        if root := implicit_root(argument):
            has_it = root.member.name == "init" or self.resolver.members.find(Static(plain), root.member, self.context)
            is_known = kind_of(plain) and not standard_name(plain) and root.member.name not in ("none", "some")
            return _NEAR if has_it else None if is_known or isinstance(plain, Function) else UNKNOWN
        if isinstance(argument, terms.Function):
            return self._closure_cost(self.context.file.scopes[argument.scope], plain)
        if isinstance(argument, Literal) and standard_name(plain) in _LITERAL_TYPES.get(argument.default_type, ()):
            return int(standard_name(plain) != argument.default_type) + is_wrapped
        cost = super().cost(argument, parameter, wanted)
        if cost is None and isinstance(argument, Literal) and self._takes_literals(plain):
            return _GENERIC
        return cost

    def meets_constraints(self, member: Entity) -> bool | None:
        """Whether the receiver is what the `where` clause of a member's extension asks for. None if unknown."""
        context, costs = member.context, []
        for name, bounds in SwiftNotes.of(member.file.record).constraints.get(member.binding.scope, {}).items():
            given = (
                context.arguments[name]() if name in context.arguments else (context.this,) if name == "Self" else ()
            )
            for wanted in merged(self.resolver.types(bound, member.file.context) for bound in bounds):
                costs.append(self.conversion(given[0], wanted) if given and given[0] else UNKNOWN)
        return False if None in costs else None if UNKNOWN in costs else True

    def _takes_literals(self, wanted: Value) -> bool:
        lineage = self.resolver.members.lineage(wanted, self.context) if isinstance(wanted, Type) else ()
        return any(base.name.startswith(("ExpressibleBy", "OptionSet")) for base in lineage)

    def _closure_cost(self, closure: Scope, wanted: Value) -> Cost:
        if not isinstance(wanted, Function):
            is_bounded = isinstance(wanted, TypeVariable) and wanted.parameter.binding.type
            return UNKNOWN if isinstance(wanted, External | TypeVariable) and not is_bounded else None
        given, taken = len(closure.parameters), len(wanted.scope.parameters)
        is_spelled = given and Flag.HIDDEN not in closure.parameters[0].flags
        may_fit = given and (taken == 1 or (given < taken and not is_spelled))
        return _NEAR if given == taken else UNKNOWN if may_fit else None

    def conversion(self, given: Value, wanted: Value) -> Cost:
        members = self.resolver.members
        if isinstance(wanted, TypeVariable):
            costs = [self.conversion(given, bound) for bound in members.concrete(wanted, self.context)]
            return None if None in costs else UNKNOWN if UNKNOWN in costs else _GENERIC
        if isinstance(wanted, External) and wanted.name == "Any":
            return _TO_ANY
        if standard_name(wanted) == "Optional" != standard_name(given):
            inner = next((self.conversion(given, held) for held in type_argument(wanted, 0)), UNKNOWN)
            return plus(inner, _NEAR)
        if isinstance(given, Static) and isinstance(wanted, Static):
            return self.conversion(given.instance, wanted.instance)
        if isinstance(given, TypeVariable) or (isinstance(given, External) and not given.is_instance):
            return UNKNOWN
        if not isinstance(given, Type) or not isinstance(wanted, Type):
            is_open = isinstance(given, External) or isinstance(wanted, External) or type(given) is type(wanted)
            return UNKNOWN if is_open or isinstance(wanted, Static) else None
        lineage = list(members.lineage(given, self.context))
        for distance, ancestor in enumerate(lineage):
            if same_type(ancestor, wanted) or ancestor.name == wanted.name == "":
                return self._with_arguments(distance, ancestor, wanted)
        is_protocol = kind_of(wanted) == "interface" or standard_name(wanted).endswith(("Sequence", "Collection"))
        has_external_base = any(isinstance(ancestor, External) for ancestor in lineage)
        if isinstance(wanted, External):
            return UNKNOWN
        is_unsure = (standard_name(wanted) and is_protocol) or (
            is_protocol and has_external_base and not kind_of(given)
        )
        return UNKNOWN if is_unsure else None

    def _with_arguments(self, distance: int, given: Type, wanted: Type) -> Cost:
        for held, asked in zip(given.arguments, wanted.arguments, strict=False):
            cost = self.conversion(held()[0], asked()[0]) if held() and asked() else UNKNOWN
            if cost is None or cost == UNKNOWN:
                return cost
            distance += cost
        return distance


def holder_name(scope: Scope | None) -> str:
    return "" if scope is None else scope.owner.name if scope.owner else terms.last_name(scope.extends)


def _is(flag: Flag, function: Function) -> bool:
    return function.scope.owner is not None and flag in function.scope.owner.flags
