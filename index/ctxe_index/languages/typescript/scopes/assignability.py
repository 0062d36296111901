"""Whether a value has a type, by its shape."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import derived, generics, literals, templates, tuples, vocabulary
from ctxe_index.languages.typescript.scopes.literals import ANY, NEVER, OBJECT, UNDEFINED, UNKNOWN, solid
from ctxe_index.languages.typescript.scopes.vocabulary import INDEX_SIGNATURE, ScriptNotes
from ctxe_index.model import terms
from ctxe_index.model.origins import Origin
from ctxe_index.model.record import Flag, Scope
from ctxe_index.model.terms import NOWHERE, VALUE, Call
from ctxe_index.resolve.members import sources_of
from ctxe_index.resolve.overloads import Overloading
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    Function,
    Instance,
    Lazy,
    Static,
    Tuple,
    TypeVariable,
    Value,
    Values,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

Verdict = bool | None
"""None where too little is known."""

DEPTH = 3
"""How many levels of members and type arguments are compared. What lies deeper is taken to fit."""
SHALLOW = 1
"""A depth that infers no function's result and no call's type arguments, so it can choose an overload."""
_STANDARD_CLASSES = frozenset(
    [
        "ArrayBuffer",
        "Blob",
        "Date",
        "Document",
        "Element",
        "Error",
        "Event",
        "EventTarget",
        "File",
        "FileList",
        "FormData",
        "HTMLElement",
        "Headers",
        "Node",
        "RegExp",
        "Request",
        "Response",
        "Uint8Array",
        "URL",
        "URLSearchParams",
        "Window",
    ]
)
_STAND_INS = {
    "Promise": frozenset({"then"}),
    "Iterable": frozenset(vocabulary.ITERATORS),
    "Iterator": frozenset({"next"}),
    "ArrayLike": frozenset({"length"}),
}
"""The members by which any object passes for a type of the prelude."""
_OF_FUNCTIONS = frozenset({"apply", "bind", "call", "length", "name", "prototype"})


def fits(resolver: Resolver, value: Value, wanted: Values, context: Context, depth: int = DEPTH) -> Verdict:
    """Whether it is assignable to one of the alternatives."""
    if value in wanted or value == NEVER or ANY in wanted or UNKNOWN in wanted:
        return True
    if value == ANY:
        return None
    if literals.disjoint((value,), wanted):
        return False
    if isinstance(value, TypeVariable):
        bounds = resolver.members.concrete(value, context) if value.parameter.binding.type else ()
        return True if bounds and all(fits(resolver, one, wanted, context, depth) for one in bounds) else None
    if value == External("boolean") and External("true") in wanted and External("false") in wanted:
        return True
    verdict: Verdict = False if wanted else None
    for one in wanted:
        if found := _fits(resolver, value, one, context, depth):
            return True
        verdict = None if found is None else verdict
    return verdict


def all_fit(resolver: Resolver, values: Values, wanted: Values, context: Context, depth: int = DEPTH) -> Verdict:
    if ANY in wanted or UNKNOWN in wanted:
        return True
    return _all(fits(resolver, value, wanted, context, depth) for value in values) if values and wanted else None


def constructs(function: Function) -> bool:
    owner = function.scope.owner
    is_constructor = owner is not None and owner.kind == "constructor"
    return is_constructor or function.scope.index in ScriptNotes.of(function.context.file.record).constructs


def lacks_members(resolver: Resolver, value: Value, wanted: Instance) -> Verdict:
    """Whether the type requires a member that the value does not have."""
    context = wanted.context
    present = _OF_FUNCTIONS if isinstance(value, Function) else set(derived.names_of(resolver, value, context))
    for name in derived.names_of(resolver, wanted, context):
        if name not in present and name not in ("", INDEX_SIGNATURE):
            asked = resolver.members.find(wanted, terms.implied(name, VALUE), context)
            if asked and not any(Flag.OPTIONAL in one.binding.flags for one in asked):
                return None if "" in present else True
    return False


def _fits(resolver: Resolver, value: Value, wanted: Value, context: Context, depth: int) -> Verdict:
    resolver.step()
    if isinstance(wanted, TypeVariable):
        binding, home = wanted.parameter
        bound = resolver.types(binding.type, home)
        if bound and False in resolver.guarded(
            ("bound", binding), lambda: [fits(resolver, value, bound, context, depth)]
        ):
            return False
        return True if wanted.parameter.scope.kind == "block" and not wanted.parameter.scope.owner else None
    if literals.is_valueless(value) or literals.is_valueless(wanted):
        return None if _is_foreign(wanted) else False
    if isinstance(wanted, External):
        return _fits_external(resolver, value, wanted, context)
    if _is_foreign(value):
        return None
    if isinstance(wanted, Function):
        return _fits_signature(resolver, value, wanted, context, depth)
    if isinstance(wanted, Tuple):
        return _fits_tuple(resolver, value, wanted, context, depth)
    if isinstance(wanted, Static):
        return isinstance(value, Static | Function) and None
    return _fits_object(resolver, value, wanted, context, depth) if isinstance(wanted, Instance) else None


def _is_foreign(value: Value) -> bool:
    """A type of which only the name is known."""
    if not isinstance(value, External) or literals.is_primitive(value) or literals.is_valueless(value):
        return False
    return value != OBJECT and not templates.is_pattern(value)


def _fits_external(resolver: Resolver, value: Value, wanted: External, context: Context) -> Verdict:
    is_primitive = literals.is_primitive(value) or templates.is_pattern(value)
    if templates.is_pattern(wanted):
        text = literals.name_of(value)
        return templates.matched(wanted, text) is not None if text is not None else _is_foreign(value) and None
    if wanted.name in ("object", "Object"):
        return not is_primitive or wanted.name == "Object"
    if wanted.name in ("Function", "CallableFunction"):
        is_callable = isinstance(value, Static) or bool(resolver.calls.functions(value, context))
        return is_callable or (_is_foreign(value) and None)
    if wanted.name.endswith("Constructor") and not isinstance(value, External):
        return False
    if not literals.is_primitive(wanted):
        if resolver.members.as_ancestor(value, wanted, context):
            return True
        is_closed = isinstance(value, Instance) and "" not in derived.names_of(resolver, value, context)
        is_other = is_primitive or is_closed or isinstance(value, Function | Tuple) or tuples.is_array(value)
        # A name that is only imported from a package that is not installed may stand for any type.
        return False if is_other and wanted.name in _STANDARD_CLASSES else None
    if not isinstance(value, External) or not is_primitive:
        return _is_foreign(value) and None
    if literals.is_enum_member(value) != literals.is_enum_member(wanted):
        return None
    if value.name == literals.widened(wanted.name) != "string":
        return None  # Only small numbers are kept as literals, and a test gives `boolean`.
    return ("string" if templates.is_pattern(value) else literals.widened(value.name)) == wanted.name


def _fits_signature(resolver: Resolver, value: Value, wanted: Function, context: Context, depth: int) -> Verdict:
    is_construct = constructs(wanted)
    if isinstance(value, Static):
        result = resolver.calls.returned(wanted) if depth > SHALLOW else ()
        return is_construct and (not result or fits(resolver, value.instance, result, context, depth - 1))
    own = [one for one in resolver.calls.functions(value, context) if constructs(one) == is_construct]
    if not own:
        is_own = isinstance(value, Instance) and value.context.file.origin is not Origin.PRELUDE
        return None if is_own and "" in derived.names_of(resolver, value, context) else False
    takes = wanted.scope.parameters
    if not any(Flag.REST in one.flags for one in takes) and all(_required(one.scope) > len(takes) for one in own):
        return False
    if wanted.scope.guard and not any(one.scope.guard for one in own):
        return False
    if wanted.scope.type_parameters and own[-1].scope.type_parameters:
        return None
    result = resolver.calls.returned(wanted) if depth > SHALLOW else ()
    if not solid(result) or all(isinstance(one, TypeVariable) for one in result):
        return True
    return all_fit(resolver, resolver.calls.returned(own[-1]), result, context, depth - 1)


def _required(function: Scope) -> int:
    return sum(not parameter.flags & (Flag.OPTIONAL | Flag.REST) for parameter in function.parameters)


def _fits_tuple(resolver: Resolver, value: Value, wanted: Tuple, context: Context, depth: int) -> Verdict:
    rest = tuples.rest_position(wanted)
    if not (given := tuples.as_tuple(resolver, value)):
        return tuples.is_array(value) and rest == 0 and len(wanted.arguments) == 1
    if tuples.rest_position(given) is None:
        missing = [item for item in wanted.arguments if not isinstance(item, tuples.Rest)][len(given.arguments) :]
        if not all(UNDEFINED in item() for item in missing) or (
            rest is None and given.arguments[len(wanted.arguments) :]
        ):
            return False
    pairs = tuples.aligned(resolver, wanted, given) if depth > 0 else ()
    return _all(all_fit(resolver, item(), asked(), context, depth - 1) for asked, item in pairs)


def _fits_object(resolver: Resolver, value: Value, wanted: Instance, context: Context, depth: int) -> Verdict:
    if wanted.scope.derived == vocabulary.ALL_SIDES:
        if shared := generics.shared_arguments(wanted, value):
            return _agree(resolver, shared, context, depth)
        if _shares_nothing(resolver, value, wanted):
            return False
        return _all(_fits_side(resolver, value, (side,), context, depth) for side in sources_of(wanted))
    is_named = wanted.scope.owner is not None and wanted.scope.owner.inner != NOWHERE
    if is_named and (ancestor := resolver.members.as_ancestor(value, wanted, context)):
        return _arguments_agree(resolver, ancestor, wanted, context, depth)
    if wanted.context.file.origin is Origin.PRELUDE and is_named:
        names = derived.names_of(resolver, value, context) if isinstance(value, Instance) else ()
        if wanted.name == "ThisType" or _STAND_INS.get(wanted.name, frozenset()).intersection(names):
            return True
        is_text = isinstance(value, External) and literals.widened(value.name) == "string"
        return ("" in names or (is_text and wanted.name in ("Iterable", "ArrayLike"))) and None
    mapping = wanted.scope.derived
    if isinstance(value, Tuple) and isinstance(mapping, vocabulary.Mapped) and not mapping.keys:
        item = derived.member_type(resolver, wanted, literals.NUMBER)
        return _all(all_fit(resolver, own(), item(), context, 0) for own in value.arguments)
    signatures = resolver.calls.functions(wanted, context)
    if signatures and all(_fits_signature(resolver, value, one, context, 0) is False for one in signatures):
        return False
    if isinstance(value, External):
        names = derived.names_of(resolver, wanted, context)
        return not names or (names == ("length",) and None)
    if _shares_nothing(resolver, value, wanted):
        return False
    if not isinstance(value, Instance):
        return _negated(lacks_members(resolver, value, wanted)) if isinstance(value, Function | Tuple) else None
    # Types may hold themselves, and such a member decides nothing.
    key = ("fits", value.scope, wanted.scope, depth)
    found = resolver.guarded(key, resolver.cached, value.context, _has_members, value, wanted, depth)
    return found[0] if found else None


def _fits_side(resolver: Resolver, value: Value, side: Values, context: Context, depth: int) -> Verdict:
    """As one side of an intersection, a type whose members are all optional takes any object."""
    for one in side:
        if (
            isinstance(one, Instance)
            and _shares_nothing(resolver, value, one)
            and not lacks_members(resolver, value, one)
        ):
            return True
    return fits(resolver, value, side, context, depth)


def _shares_nothing(resolver: Resolver, value: Value, wanted: Instance) -> bool:
    """A type whose members are all optional does not take a value that has only others."""
    context = wanted.context
    present, names = (derived.names_of(resolver, one, context) for one in (value, wanted))
    if not names or not (present or isinstance(value, Function)) or {"", INDEX_SIGNATURE} & {*names, *present}:
        return False
    return set(names).isdisjoint(present) and not resolver.calls.functions(wanted, context)


def _arguments_agree(resolver: Resolver, value: Value, wanted: Instance, context: Context, depth: int) -> Verdict:
    if not isinstance(value, Instance):
        return True
    if tuples.is_array(wanted) and depth > 0:
        needed = solid(tuples.items(resolver, wanted))
        return (
            not needed
            or all_fit(resolver, solid(tuples.items(resolver, value)), needed, context, depth - 1) is not False
        )
    return _agree(resolver, zip(wanted.arguments, value.arguments, strict=False), context, depth)


def _agree(resolver: Resolver, arguments: Iterable[tuple[Lazy, Lazy]], context: Context, depth: int) -> bool:
    """Variance is not known, so only type arguments that fit in neither direction disagree."""
    for asked, own in arguments if depth > SHALLOW else ():
        needed = asked() if own != asked else ()
        both_ways = ((own(), needed), (needed, own())) if solid(needed) else ()
        if both_ways and all(all_fit(resolver, *pair, context, depth - 1) is False for pair in both_ways):
            return False
    return True


def _has_members(resolver: Resolver, value: Instance, wanted: Instance, depth: int) -> list[Verdict]:
    members, context = resolver.members, wanted.context
    if (is_lacking := lacks_members(resolver, value, wanted)) or derived.contradict(resolver, value, wanted):
        return [False]
    present, names = (derived.names_of(resolver, one, context) for one in (value, wanted))
    for name in set(present).intersection(names) - {""} if depth > 0 else ():
        use = terms.implied(name, VALUE)
        own, asked = members.find(value, use, context), members.find(wanted, use, context)
        if _are_same(own, asked) or all(one.function for one in [*own, *asked]):
            continue
        needed = resolver.evaluation.values_of(asked)
        if solid(needed) or needed == (NEVER,):
            held = solid(resolver.evaluation.values_of(own))
            if all_fit(resolver, held, needed, context, depth - 1) is False:
                return [False]
    if depth > 0 and INDEX_SIGNATURE in names and members.get(wanted, INDEX_SIGNATURE, context) == (NEVER,):
        return [not present]  # `Record<string, never>` is the usual test for an empty object.
    return [None if is_lacking is None or "" in names else True]


def _are_same(own: list[Entity], asked: list[Entity]) -> bool:
    """One declaration has one type, unless type arguments decide it."""
    if own == asked:
        return True
    is_generic = any(outer.arguments for member in own for outer in member.context.chain())
    return not is_generic and [entity.binding for entity in own] == [entity.binding for entity in asked]


def _negated(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict


def _all(verdicts: Iterable[Verdict]) -> Verdict:
    found: Verdict = True
    for verdict in verdicts:
        if verdict is False:
            return False
        found = found and verdict
    return found


class Signatures(Overloading):
    """As the compiler does, a call takes the first signature that its arguments may fit."""

    def closest(self, functions: list[Function], call: Call) -> Function:
        chosen = self.resolver.remembered(self._first, (functions, call), self.context, (id(call), *functions))
        return chosen[0] if chosen else functions[0]

    def _first(self, subject: tuple[list[Function], Call], context: Context) -> list[Function]:
        functions, call = subject
        functions = [one for one in functions if constructs(one) == call.is_new] or functions
        functions = [one for one in functions if self.takes(one.scope, call)] or functions
        last = functions[-1]
        return [next((one for one in functions if one is last or self._may_take(one, call)), last)]

    def _may_take(self, function: Function, call: Call) -> bool:
        resolver, context = self.resolver, self.context
        *plain, last = function.scope.parameters or [None]
        if last and Flag.REST in last.flags and not any(isinstance(one, terms.Part) for one in call.arguments):
            listed = resolver.types(last.type, function.context)
            rest = Tuple(tuple(partial(resolver.values, one, context) for one in call.arguments[len(plain) :]))
            if len(listed) == 1 and isinstance(listed[0], Tuple):
                return fits(resolver, rest, listed, context, SHALLOW + 1) is not False
        for position, argument in enumerate(call.arguments):
            given = resolver.values(argument, context)
            for wanted, check in self._requirements(function, position) if given else ():
                if wanted and all(check(resolver, value, wanted, context, SHALLOW) is False for value in given):
                    return False
        return True

    def _requirements(self, function: Function, position: int) -> Iterator[tuple[Values, Callable[..., Verdict]]]:
        """An intersection side by side, since the first often rules out what the others take long to work out."""
        parameters = function.scope.parameters
        written = [parameters[position].type] if position < len(parameters) else []
        if (
            not written
            or not isinstance(written[0], vocabulary.Intersection)
            or Flag.REST in parameters[position].flags
        ):
            yield self.resolver.calls.type_at(function, position), fits
            return
        while written:
            if isinstance(side := written.pop(), vocabulary.Intersection):
                written += reversed(side.sides)
            else:
                yield self.resolver.types(side, function.context), _fits_side
