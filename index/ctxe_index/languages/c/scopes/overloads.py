"""Which of C++'s overloads a call may run."""

from collections.abc import Iterable

from ctxe_index.languages.c.scopes.vocabulary import POINTER, CNotes
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import Call, Term
from ctxe_index.resolve.members import Type
from ctxe_index.resolve.overloads import EXACT, UNKNOWN, Cost, Overloading, shape_of
from ctxe_index.resolve.values import External, Function, Instance, Value, Values, type_argument

_PROMOTED, _CONVERTED, _CONSTRUCTED, _ELLIPSIS = range(1, 5)
_NUMBER_WORDS = frozenset(["bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"])
_PROMOTIONS = {"bool": "int", "char": "int", "short": "int", "float": "double"}
_WITH_ONE_ARGUMENT = Call(terms.UNKNOWN, (None,))


class CppOverloading(Overloading):
    def best(self, functions: Iterable[Function], call: Call) -> list[Function]:
        """C has no overloads, and a macro among the arguments may stand for any number of them."""
        functions = list(functions)
        return (CNotes.of(self.context.file.record).is_cpp and super().best(functions, call)) or functions

    def cost(self, argument: Term | None, parameter: Binding, wanted: Values) -> Cost:
        is_ellipsis = Flag.REST in parameter.flags and not parameter.type
        return _ELLIPSIS if is_ellipsis else super().cost(argument, parameter, wanted)

    def conversion(self, given: Value, wanted: Value) -> Cost:
        if not isinstance(given, Type) or not isinstance(wanted, Type):
            return None if isinstance(given, Function) and _is_number(wanted) else UNKNOWN
        if _is_pointer(given) and _is_pointer(wanted):
            return self._of_pointer(type_argument(given, 0), type_argument(wanted, 0))
        if ancestor := self.resolver.members.as_ancestor(given, wanted, self.context):
            if ancestor is given and given.arguments and shape_of((given,)) != shape_of((wanted,)):
                return UNKNOWN
            return EXACT if ancestor is given else _CONVERTED
        if _is_number(given) and _is_number(wanted):
            return _PROMOTED if _PROMOTIONS.get(given.name) == wanted.name else _CONVERTED
        if _is_pointer(given) and _is_number(wanted):
            return _CONVERTED if wanted.name == "bool" else None
        if _is_enum(given) and _is_number(wanted):
            return _CONVERTED
        if not (_is_plain(given) and _is_plain(wanted)) or (given.name == "int" and _is_pointer(wanted)):
            return UNKNOWN if not isinstance(wanted, Instance) or not _is_plain(given) else _CONSTRUCTED
        return _CONSTRUCTED if self._may_convert(given, wanted) else None

    def _of_pointer(self, given: Values, wanted: Values) -> Cost:
        if len(given) != 1 or len(wanted) != 1 or not isinstance(given[0], Type) or not isinstance(wanted[0], Type):
            return UNKNOWN
        if ancestor := self.resolver.members.as_ancestor(given[0], wanted[0], self.context):
            return EXACT if ancestor is given[0] else _PROMOTED
        if wanted[0].name == "void":
            return _CONVERTED
        lineage = self.resolver.members.lineage(given[0], self.context)
        return None if _is_plain(wanted[0]) and all(map(_is_plain, lineage)) else UNKNOWN

    def _may_convert(self, given: Type, wanted: Type) -> bool:
        """By a constructor or a conversion operator, or by way of a base that the project does not declare."""
        for ancestor in self.resolver.members.lineage(given, self.context):
            names = ancestor.scope.names if isinstance(ancestor, Instance) else ()
            if not _is_plain(ancestor) or any(name.startswith("operator ") for name in names):
                return True
        return any(
            self.resolver.guarded((constructor.scope, "converts"), self._constructs, constructor, given)
            for constructor in self.resolver.members.get(wanted, wanted.name, self.context)
            if isinstance(constructor, Function) and self.takes(constructor.scope, _WITH_ONE_ARGUMENT)
        )

    def _constructs(self, constructor: Function, given: Value) -> list[bool]:
        """C++ applies at most one user-defined conversion."""
        wanted = self.resolver.calls.parameter_type(constructor.scope.parameters[0], constructor.context)
        return [] if self.cost_of_values((given,), wanted) in (None, _CONSTRUCTED) else [True]


def _is_pointer(value: Value) -> bool:
    return isinstance(value, External) and value.name == POINTER


def _is_number(value: Value) -> bool:
    return isinstance(value, External) and _NUMBER_WORDS.issuperset(value.name.split())


def _is_enum(value: Value) -> bool:
    return isinstance(value, Instance) and (not value.scope.owner or value.scope.owner.kind == "enum")


def _is_plain(value: Value) -> bool:
    """Whether all is known of a type. An external name may be an alias of anything."""
    return isinstance(value, Instance) or _is_number(value) or _is_pointer(value)
