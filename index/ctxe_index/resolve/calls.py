"""Calls: which overload runs, what it returns, and what its type parameters and lambdas get."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import NOWHERE, Call
from ctxe_index.resolve.members import Type, sources_of
from ctxe_index.resolve.overloads import Overloading
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    Function,
    Instance,
    Lazy,
    Static,
    Super,
    Tuple,
    TypeVariable,
    Value,
    Values,
    merged,
    type_argument,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_MAX_UNIFY_DEPTH = 4
_NO_ARGUMENTS = Call(terms.UNKNOWN)


class Calls:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def results(self, callees: Values, context: Context, call: Call = _NO_ARGUMENTS) -> Values:
        found: list[Values] = []
        rest: list[Value] = []
        for callee in callees:
            match callee:
                case Static(instance):
                    found.append((self._construct(instance, call, context),))
                case Function(closure, scope) if call.is_new and scope.companion != NOWHERE:
                    found.append((Instance(closure, closure.file.scopes[scope.companion]),))
                case External(name, arguments, False) if call.is_new or name[:1].isupper():
                    found.append((External(name, arguments),))
                case _:
                    rest.append(callee)
        found += [self.returned(self._enter(function, call, context)) for function in self._called(rest, call, context)]
        return merged(found)

    def returned(self, function: Function) -> Values:
        return self._resolver.types(function.scope.returns, function.context)

    def tested(self, function: Function) -> Values:
        """The type that a type guard tests for."""
        return self._resolver.types(function.scope.guard.type, function.context) if function.scope.guard else ()

    def targets(self, call: Call, context: Context) -> list[Function]:
        """The functions that a call runs, each in a context that knows the call."""
        called = self._called(self._resolver.values(call.callee, context), call, context)
        return [self._enter(function, call, context) for function in called]

    def functions(self, value: Value, context: Context) -> list[Function]:
        """What runs when a value is called, with all overloads."""
        members, rules = self._resolver.members, context.file.rules
        match value:
            case Function():
                return [value]
            case Static(Instance() as instance):
                found = members.get(instance, rules.constructor or instance.name, context)
            case Super():
                found = members.get(value, rules.constructor, context)
            case TypeVariable():
                found = merged(self.functions(bound, context) for bound in self._bounds(value))
            case Instance() if rules.call_member:
                found = members.get(value, rules.call_member, context)
            case _:
                return []
        return [function for function in found if isinstance(function, Function)]

    def labelled(self, label: terms.Label, context: Context) -> list[Entity]:
        """The parameter that a named argument is for, or else the field of the class that is called."""
        found: list[Entity] = []
        for callee in self._resolver.values(label.callee, context):
            functions = self.functions(callee, context)
            found += [Entity(p, f.context) for f in functions for p in f.scope.parameters if p.name == label.name]
            if isinstance(callee, Static) and not functions:
                found += self._resolver.members.find(callee.instance, label, context)
        return found or context.file.rules.labelled(self._resolver, label, context)

    # Expected types

    def expected_argument(self, call: Call, position: int, context: Context) -> Values:
        def wanted(parameter: Binding, inside: Context) -> Values:
            # A lambda would only be inferred as the type parameter itself, whose bound says more.
            if isinstance(call.arguments[position], terms.Function) and inside.outer:
                variables = (v for v in self.parameter_type(parameter, inside.outer) if isinstance(v, TypeVariable))
                homes = ((v.parameter.binding.type, v.parameter.context) for v in variables)
                bounds = merged(self._resolver.types(b, inside if h.file is inside.file else h) for b, h in homes)
                if any(self.functions(bound, inside) for bound in bounds):
                    return bounds
            if Flag.REST in parameter.flags and inside.owner and not call.labels:
                return self.type_at(Function(inside, inside.owner), position)
            return self.parameter_type(parameter, inside)

        return merged(
            wanted(parameter, function.context)
            for function in self.targets(call, context)
            for parameter, index in self._pairs(function.scope, call, context)
            if index == position
        )

    def expected_functions(self, scope: Scope, context: Context) -> list[Function]:
        """The function types that a lambda's context expects."""
        context = next((outer.outer for outer in context.chain() if outer.owner is scope and outer.outer), context)
        expected = context.file.rules.expected(self._resolver, scope, context)
        return [function for value in expected for function in self.functions(value, context)]

    def untyped_parameter(self, parameter: Entity) -> Values:
        resolver = self._resolver
        binding, context = parameter
        scope = parameter.scope
        if binding not in scope.parameters or Flag.REST in binding.flags:
            return resolver.values(binding.value, context)
        position = scope.parameters.index(binding)
        if scope.expected and (
            found := merged(self.type_at(function, position) for function in self.expected_functions(scope, context))
        ):
            return found
        for outer in context.chain():
            if outer.owner is scope and outer.call:
                call, caller = outer.call
                if given := [
                    call.arguments[index] for other, index in self._pairs(scope, call, caller) if other is binding
                ]:
                    return resolver.guarded(binding, resolver.values, given[0], caller)
        return context.file.rules.parameter(resolver, parameter)

    # Generics

    def infer(self, name: str, inside: Context) -> Values:
        """A type parameter's argument in the call that a context stands for."""
        return self._resolver.guarded(
            (inside.owner, inside.call and id(inside.call[0]), name), self._infer, name, inside
        )

    def _infer(self, name: str, inside: Context) -> Values:
        if not (inside.call and inside.owner and inside.outer):
            return ()
        resolver, (call, caller), declared = self._resolver, inside.call, inside.outer
        if (own := inside.file.rules.infer(resolver, name, inside)) is not None:
            return own
        # Lambdas come last, since they may need the answer themselves.
        pairs = self._pairs(inside.owner, call, caller)
        pairs.sort(key=lambda pair: isinstance(call.arguments[pair[1]], terms.Function))
        for parameter, index in pairs:
            given = partial(resolver.values, call.arguments[index], caller)
            if found := self.unify(name, self.parameter_type(parameter, declared), given, caller):
                return found
        if expected := caller.file.record.expected.get(call.end):
            wanted = partial(resolver.values, expected, caller)
            return self.unify(name, resolver.types(inside.owner.returns, declared), wanted, caller)
        return ()

    def unify(self, name: str, patterns: Values, given: Lazy, context: Context, depth: int = 0) -> Values:
        """Infer a type parameter by matching declared types that mention it against the given values."""
        if depth > _MAX_UNIFY_DEPTH and patterns:
            self._resolver.cut_short()
            return ()
        # In `T | Box<T>`, a box is not the T.
        for pattern in sorted(patterns, key=lambda pattern: isinstance(pattern, TypeVariable)):
            if isinstance(pattern, TypeVariable) and pattern.parameter.binding.name == name:
                return given()
            if sources := sources_of(pattern):
                if found := self.unify(name, sources, given, context, depth):
                    return found
                continue
            for inner, counterpart in self._counterparts(pattern, given, context):
                if found := self.unify(name, inner, cache(counterpart), context, depth + 1):
                    return found
        return ()

    def _counterparts(self, pattern: Value, given: Lazy, context: Context) -> Iterator[tuple[Values, partial[Values]]]:
        """Each part of a pattern, with a way to get the same part of the given values."""

        def each(take: Callable[[Value], Values]) -> Values:
            return merged(take(value) for value in given())

        def argument(position: int, value: Value) -> Values:
            ancestor = (
                self._resolver.members.as_ancestor(value, pattern, context) if isinstance(pattern, Type) else None
            )
            found = type_argument(ancestor or value, position) if ancestor or isinstance(pattern, Tuple) else ()
            if not found and isinstance(pattern, Instance):
                return context.file.rules.structural_argument(self._resolver, value, pattern, position)
            return found

        def result(value: Value) -> Values:
            if isinstance(value, Static):
                return (value.instance,)
            return merged(self.returned(function) for function in self.functions(value, context)[:1])

        def parameter(position: int, value: Value) -> Values:
            functions = self.functions(value, context)[:1]
            return merged(
                self.parameter_type(p, f.context) for f in functions for p in f.scope.parameters[position:][:1]
            )

        if isinstance(pattern, Static):
            yield (pattern.instance,), partial(each, lambda v: (v.instance,) if isinstance(v, Static) else ())
        if isinstance(pattern, Instance | External | Tuple):
            for position, inner in enumerate(pattern.arguments):
                yield inner(), partial(each, partial(argument, position))
        if isinstance(pattern, Function) or (isinstance(pattern, Instance) and pattern.arguments):
            for function in self.functions(pattern, context)[:1]:
                for position, binding in enumerate(function.scope.parameters):
                    yield self.parameter_type(binding, function.context), partial(each, partial(parameter, position))
                yield self.returned(function), partial(each, result)
                yield self.tested(function), partial(each, lambda v: self.tested(v) if isinstance(v, Function) else ())

    # Choosing

    def overloading(self, context: Context) -> Overloading:
        return context.file.rules.overloading(self._resolver, context)

    def _pairs(self, function: Scope, call: Call, caller: Context) -> list[tuple[Binding, int]]:
        """Each argument's parameter and position."""
        pairing = self.overloading(caller).pair(function, call)
        return [(parameter, position) for position, parameter in enumerate(pairing) if parameter]

    def _called(self, callees: Sequence[Value], call: Call, context: Context) -> list[Function]:
        """The best overloads in a language that has them; else one signature of each declaration."""
        every = [function for callee in callees for function in self.functions(callee, context)]
        if len(every) < 2:
            return every
        overloading = self.overloading(context)
        if context.file.rules.overloads and (best := overloading.best(every, call)):
            return best
        signatures: dict[object, list[Function]] = {}
        for function in every:
            owner = function.scope.owner
            key = (function.context.file, owner.scope, owner.name) if owner else function
            signatures.setdefault(key, []).append(function)
        return [overloading.closest(functions, call) for functions in signatures.values()]

    def likeness(self, given: Value, wanted: Value, context: Context) -> int:
        """A score for passing a value as a type: positive if it fits, 0 if unknown, negative if not."""
        if sources := sources_of(wanted):
            return max(self.likeness(given, source, context) for source in sources)
        if isinstance(given, Function):
            return 2 if self.functions(wanted, context) else 0 if isinstance(wanted, External | TypeVariable) else -2
        if isinstance(wanted, Function):
            return 2 if self.functions(given, context) else -4
        if not isinstance(wanted, Type) or not isinstance(given, Type | Tuple):
            return 0
        if isinstance(given, External) and given.name != wanted.name == context.file.rules.widened(given.name):
            return 2
        if ancestor := self._resolver.members.as_ancestor(given, wanted, context):
            return 3 if ancestor is given else 2
        both_named = isinstance(wanted, Instance) and wanted.name and isinstance(given, Type) and given.name
        return -4 if both_named and isinstance(wanted, Instance) and not wanted.context.file.is_prelude else -1

    def _enter(self, function: Function, call: Call, caller: Context) -> Function:
        """One context for a call, so that its result and its arguments share what is inferred."""
        key = (function, id(call))
        if key not in caller.memo:
            inside = Context(function.context.file, function.context, owner=function.scope, call=(call, caller))
            caller.memo[key] = Function(inside, function.scope)
        entered: Function = caller.memo[key]
        return entered

    def _construct(self, instance: Value, call: Call, context: Context) -> Value:
        if not isinstance(instance, Instance) or instance.arguments or not call.arguments:
            return instance

        def argument(name: str) -> Values:
            constructors = self._called([Static(instance)], call, context)
            return merged(self.infer(name, self._enter(function, call, context).context) for function in constructors)

        names = instance.context.file.rules.type_parameters(self._resolver, instance.context, instance.scope)
        arguments = tuple(self._resolver.lazy(partial(argument, name), context) for name in names)
        return Instance(instance.context, instance.scope, arguments)

    def parameter_type(self, parameter: Binding, context: Context) -> Values:
        """Of one argument: for a rest parameter, the type of its items."""
        declared = self._resolver.types(parameter.type, context)
        return merged(type_argument(value, -1) for value in declared) if Flag.REST in parameter.flags else declared

    def type_at(self, function: Function, position: int) -> Values:
        """The type of the argument at a position. A rest parameter may spell out its items in a tuple."""
        parameters = function.scope.parameters
        rest = next((at for at, one in enumerate(parameters) if Flag.REST in one.flags), len(parameters))
        if min(position, rest) >= len(parameters):
            return ()
        declared = self._resolver.types(parameters[min(position, rest)].type, function.context)
        if position < rest:
            return declared
        return merged(
            (type_argument(one, position - rest) if isinstance(one, Tuple) else ()) or type_argument(one, -1)
            for one in declared
        )

    def _bounds(self, variable: TypeVariable) -> list[Value]:
        binding, context = variable.parameter
        return [bound for bound in self._resolver.types(binding.type, context) if not isinstance(bound, TypeVariable)]
