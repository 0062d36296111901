"""Infers a type parameter: what stands in a value where the parameter stands in a pattern."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import astuple, replace

from ctxe_index.languages.typescript.scopes import (
    assignability,
    derived,
    generics,
    literals,
    templates,
    tuples,
    vocabulary,
)
from ctxe_index.languages.typescript.scopes.literals import STRING, solid
from ctxe_index.languages.typescript.scopes.vocabulary import INDEX_SIGNATURE, ScriptNotes
from ctxe_index.model import terms
from ctxe_index.model.origins import Origin
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import NOWHERE, VALUE, Call, Term
from ctxe_index.resolve.members import sources_of
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    File,
    Function,
    Instance,
    Known,
    Lazy,
    Static,
    Tuple,
    TypeVariable,
    Value,
    Values,
    Written,
    merged,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

MAX_DEPTH = 10


def from_call(resolver: Resolver, name: str, inside: Context) -> Values:
    """From the arguments; or else from what the call's context expects; or else from a lambda that needs it itself."""
    assert inside.call and inside.owner and inside.outer
    (call, caller), function = inside.call, Function(inside.outer, inside.owner)
    own = next((one for one in function.scope.names.get(name, ()) if one.kind == "type parameter"), None)
    search = Search(resolver, name, own, caller)
    search.spares_lambdas = True
    found = search.in_arguments(function, call)
    if not found:
        found, search.spares_lambdas = _from_result(resolver, name, own, inside), False
        found = found or search.in_arguments(function, call)
    if own:
        bound = partial(_bound, resolver, own, inside)
        _note_bound(resolver, found, bound, caller)
    return found


def bound_of_literal(literal: Scope, context: Context) -> Values:
    """For a literal or a lambda that was itself taken as a type argument: what that argument must fit."""
    bound: Lazy | None = context.file.context.memo.get(("bound", literal))
    return bound() if bound else ()


def _from_result(resolver: Resolver, name: str, own: Binding | None, inside: Context) -> Values:
    assert inside.call and inside.owner and inside.outer
    (call, caller), returns = inside.call, Written(resolver.types, inside.owner.returns, inside.outer)
    expected = caller.file.record.expected.get(call.end)
    search = Search(resolver, name, own, caller)
    return search.within(returns, partial(resolver.values, expected, caller)) if expected else ()


def _bound(resolver: Resolver, parameter: Binding, inside: Context) -> Values:
    expected = _from_result(resolver, parameter.name, parameter, inside)
    return merged([expected, resolver.types(parameter.type, inside)])


def _note_bound(resolver: Resolver, found: Values, bound: Lazy, caller: Context) -> None:
    for value in found:
        if isinstance(value, Instance | Function) and value.scope.expected and value.context.file is caller.file:
            caller.file.context.memo.setdefault(("bound", value.scope), bound)
        elif tuples.is_array(value) and (literal := tuples.as_tuple(resolver, value)):
            items = merged(item() for item in literal.arguments)
            _note_bound(resolver, items, lambda: merged(tuples.items(resolver, one) for one in bound()), caller)


class Search:
    """For one type parameter. A given value is worked out only where the parameter stands in its pattern."""

    def __init__(self, resolver: Resolver, name: str, parameter: Binding | None, context: Context) -> None:
        """With no `parameter`, any of that name is meant: a class's, in a constructor that it may inherit."""
        self._resolver, self._name, self._parameter, self._context = resolver, name, parameter, context
        self._open: set[tuple[Scope, Scope]] = set()
        self._mentioned: dict[object, bool] = {}
        self._depth = 0
        self.spares_lambdas = False
        """Whether to pass over the result of a lambda whose own parameters need the answer."""

    def in_arguments(self, function: Function, call: Call) -> Values:
        resolver, caller, parameters = self._resolver, self._context, function.scope.parameters
        given: list[Lazy] = [partial(resolver.values, argument, caller) for argument in call.arguments]
        patterns = resolver.lazy_types((parameter.type for parameter in parameters), function.context)
        rest = next((at for at, one in enumerate(parameters) if Flag.REST in one.flags), len(parameters))
        if rest < len(parameters):
            given[rest:] = [Known((Tuple(tuple(given[rest:])),))] if given[rest:] or len(given) == rest else []
        order = sorted(range(len(given[: len(patterns)])), key=lambda at: _is_lambda(call.arguments[at:][:1]))
        pairs = [(patterns[at], given[at]) for at in order]
        this = ScriptNotes.of(function.context.file.record).receivers.get(function.scope.index)
        if this and isinstance(callee := terms.unapplied(call.callee), terms.Member):
            receiver = partial(resolver.values, callee.receiver, caller)
            pairs.insert(0, (Written(resolver.types, this, function.context), receiver))
        return self._first(pairs)

    def within(self, pattern: Lazy, given: Lazy) -> Values:
        return self.among(pattern(), given) if self._is_in(pattern) else ()

    def among(self, patterns: Values, given: Lazy) -> Values:
        # In `T | Box<T>`, a box is not the T.
        relevant = sorted(filter(self._mentions, patterns), key=lambda one: isinstance(one, TypeVariable))
        if not relevant:
            return ()
        if self._depth > MAX_DEPTH:
            self._resolver.cut_short()
            return ()
        self._depth += 1
        values = [value for value in given() if value not in patterns or value in relevant]
        found = merged(next(filter(None, (self._match(one, value) for one in relevant)), ()) for value in values)
        self._depth -= 1
        return found

    # Matching

    def _match(self, pattern: Value, value: Value) -> Values:
        resolver = self._resolver
        resolver.step()
        if isinstance(pattern, TypeVariable):
            # Another call's parameter that is still open, because it waits for this one, says nothing.
            is_open = isinstance(value, TypeVariable) and value.parameter.scope.kind == "function"
            is_foreign = isinstance(value, TypeVariable) and value.parameter.file is not self._context.file
            return () if is_open and is_foreign and self._context.file.origin is Origin.PROJECT else (value,)
        if isinstance(value, TypeVariable):
            return merged(self._match(pattern, bound) for bound in resolver.members.concrete(value, self._context))
        if shared := [pair for pair in generics.shared_arguments(pattern, value) if self._is_in(pair[0])]:
            return self._first(shared)
        match pattern:
            case Function():
                return self._in_signature(pattern, value)
            case Static(instance):
                return self._match(instance, value.instance) if isinstance(value, Static) else ()
            case Tuple():
                if given := tuples.as_tuple(resolver, value):
                    return self._first(tuples.aligned(resolver, pattern, given))
                items = Known(tuples.items(resolver, value))
                return self._first(
                    (one.array, Known((value,))) if isinstance(one, tuples.Rest) else (one, items)
                    for one in pattern.arguments
                )
            case External() if templates.is_pattern(pattern):
                taken = templates.matched(pattern, text) if (text := literals.name_of(value)) is not None else None
                strings = (Known((literals.of_name(part),)) for part in taken or ())
                return self._first(zip(pattern.arguments, strings, strict=False))
            case External():
                same = resolver.members.as_ancestor(value, pattern, self._context)
                return self._first(zip(pattern.arguments, same.arguments, strict=False)) if same else ()
            case Instance():
                return self._in_object(pattern, value)
        return ()

    def _first(self, pairs: Iterable[tuple[Lazy, Lazy]]) -> Values:
        return next(filter(None, (self.within(pattern, given) for pattern, given in pairs)), ())

    def _in_signature(self, pattern: Function, value: Value) -> Values:
        resolver, calls, is_construct = self._resolver, self._resolver.calls, assignability.constructs(pattern)
        signatures = calls.functions(value, self._context)
        alike = [one for one in signatures if assignability.constructs(one) == is_construct] or signatures
        given = alike[-1] if alike else None
        returns = Written(resolver.types, pattern.scope.returns, pattern.context)
        is_needed = False
        for position, parameter in enumerate(pattern.scope.parameters if given else ()):
            wanted = Written(resolver.types, parameter.type, pattern.context)
            if given and self._is_in(wanted):
                own = given.scope.parameters[position:]
                is_rest = Flag.REST in parameter.flags
                is_needed |= any(not one.type for one in (own if is_rest else own[:1]))
                if is_rest:
                    found = self.within(wanted, Known((tuples.of_parameters(resolver, given, position),)))
                else:
                    found = self.within(wanted, partial(calls.type_at, given, position))
                if solid(found):
                    return found
        if isinstance(value, Static):
            return self.within(returns, Known((value.instance,)))
        if not given or (is_needed and self.spares_lambdas):
            return ()
        if pattern.scope.guard and given.scope.guard:
            tested = Written(resolver.types, pattern.scope.guard.type, pattern.context)
            return self.within(tested, partial(calls.tested, given))
        return self.within(returns, partial(calls.returned, given))

    def _in_object(self, pattern: Instance, value: Value) -> Values:
        resolver = self._resolver
        if pattern.scope.derived == vocabulary.ALL_SIDES:
            sides = sources_of(pattern)
            return (value,) if any(map(self._is_target, sides)) else self.among(sides, Known((value,)))
        if isinstance(mapping := pattern.scope.derived, vocabulary.Mapped):
            return self._in_mapped(pattern, mapping, value)
        if pattern.arguments and isinstance(
            same := resolver.members.as_ancestor(value, pattern, self._context), Instance
        ):
            return self._first((own, self._argument(same, at)) for at, own in enumerate(pattern.arguments))
        if (
            isinstance(value, External)
            or (key := (pattern.scope, getattr(value, "scope", pattern.scope))) in self._open
        ):
            return ()
        self._open.add(key)
        found = self._in_members(pattern, value)
        self._open.remove(key)
        return found

    def _argument(self, value: Instance, position: int) -> Lazy:
        if position < len(value.arguments):
            return value.arguments[position]
        names = value.scope.type_parameters[position:][:1]
        inside = self._resolver.members.context_in(value, value)
        default = value.scope.names[names[0]][0].value if names else None
        return Written(self._resolver.types, default, inside)

    def _in_members(self, pattern: Instance, value: Value) -> Values:
        resolver, context = self._resolver, self._context
        members, values_of = resolver.members, resolver.evaluation.values_of
        for signature in resolver.calls.functions(pattern, context)[-1:]:
            if self._mentions(signature) and (found := self._in_signature(signature, value)):
                return found
        if isinstance(value, Static):
            return self.among(members.get(pattern, "prototype", context), Known((value.instance,)))
        if pattern.context.file.origin is Origin.PRELUDE and pattern.name == "Promise":
            awaited = resolver.evaluation.part(value, "unwrap", None, context)
            return () if awaited == (value,) else self.within(pattern.arguments[0], Known(awaited))
        if assignability.lacks_members(resolver, value, pattern):
            return ()
        names = filter(None, derived.names_of(resolver, value, context))
        uses = [terms.implied(name, VALUE) for name in names]
        pairs = [
            (asked, members.resolve(value, use, context))
            for use in uses
            if (asked := members.find(pattern, use, context))
        ]
        # Properties come before methods, which are costly and say less.
        for asked, own in sorted(pairs, key=lambda pair: any(one.function for one in pair[1])):
            if any(map(self._is_in_member, asked)) and (found := self.among(values_of(asked), partial(values_of, own))):
                return found
        items = members.find(pattern, terms.implied(INDEX_SIGNATURE), context)
        return self.among(values_of(items), partial(self._held_by_members, value))

    def _held_by_members(self, value: Value) -> Values:
        names = filter(None, derived.names_of(self._resolver, value, self._context))
        return merged(self._resolver.members.get(value, name, self._context) for name in names)

    def _in_mapped(self, pattern: Instance, mapping: vocabulary.Mapped, value: Value) -> Values:
        resolver, sources = self._resolver, sources_of(pattern)
        if any(map(self._is_target, sources)):
            return (value,) if mapping.is_copy or mapping.keys else self._unmapped(pattern, mapping, value)
        keys = Written(resolver.types, mapping.keys, pattern.context)
        if any(map(self._is_target, keys())):
            return derived.keys(resolver, (value,), self._context)
        if sources or literals.are_literals(keys()):
            if mapping.is_copy and any(
                one.scope is getattr(value, "scope", None) for one in sources if isinstance(one, Instance)
            ):
                return self.among(sources, Known((value,)))
            return self._in_members(pattern, value) if isinstance(value, Instance) else ()
        return self.within(derived.member_type(resolver, pattern, STRING), partial(self._held_by_members, value))

    def _unmapped(self, pattern: Instance, mapping: vocabulary.Mapped, value: Value) -> Values:
        """The `T` of `{ [K in keyof T]: Box<T[K]> }`: an object with the value's members, each out of its box."""
        resolver = self._resolver
        source = generics.parameter_named(resolver, mapping.source, pattern.context)
        items = tuples.as_tuple(resolver, value)
        literal = value if isinstance(value, Instance) and not (value.scope.bases or value.arguments) else None
        if not source or not (items or literal):
            return (value,)
        # In the template, `T[K]` is made to stand for the parameter itself.
        any_member = derived.unwritten(resolver, INDEX_SIGNATURE, Known(sources_of(pattern)), pattern.context).binding
        stand_in = Instance(pattern.context, Scope("type", NOWHERE, NOWHERE, 0, 0, {INDEX_SIGNATURE: [any_member]}))
        inside = generics.binding_in(pattern.context, [(source.binding, Known((stand_in,)))])
        boxes = derived.member_type(resolver, Instance(inside, pattern.scope), STRING)

        def unboxed(held: Lazy) -> Lazy:
            search = Search(resolver, self._name, self._parameter, self._context)
            return resolver.lazy(partial(search.within, boxes, held), self._context)

        if not literal:
            return (Tuple(tuple(map(unboxed, items.arguments if items else ()))),)
        names: dict[str, list[Binding]] = {}
        for name, (binding, *_) in literal.scope.names.items():
            held = unboxed(partial(resolver.members.get, literal, name, self._context))
            names[name] = [replace(binding, type=vocabulary.Computed(held), value=None, inner=NOWHERE)]
        return (Instance(literal.context, Scope("type", literal.scope.index, literal.scope.parent, 0, 0, names)),)

    # Where the parameter stands. Names are compared, so the answer may be yes too often.

    def _is_target(self, value: Value) -> bool:
        if not isinstance(value, TypeVariable):
            return False
        binding = value.parameter.binding
        return binding is self._parameter if self._parameter else binding.name == self._name

    def _mentions(self, value: Value) -> bool:
        if isinstance(value, Static):
            return self._mentions(value.instance)
        if isinstance(value, Tuple):
            return any(self._is_in(item) for item in value.arguments)
        if isinstance(value, Instance | External) and any(map(self._is_in, value.arguments)):
            return True
        if isinstance(value, Function) or (isinstance(value, Instance) and not value.name):
            return self._is_spelled(terms.Object(value.scope.index), value.context)
        return self._is_target(value)

    def _is_in_member(self, member: Entity) -> bool:
        binding = member.binding
        if isinstance(binding.type, vocabulary.Computed):
            return not isinstance(binding.type.values, Written) or self._is_in(binding.type.values)
        return self._is_spelled(
            binding.type if binding.inner == NOWHERE else terms.Object(binding.inner), member.context
        )

    def _is_in(self, argument: Lazy) -> bool:
        if argument not in self._mentioned:
            self._mentioned[argument] = False
            if isinstance(argument, Written):
                found = self._is_spelled(argument.term, argument.context)
            elif isinstance(argument, tuples.Rest):
                found = self._is_in(argument.array)
            else:
                found = isinstance(argument, Known) and any(map(self._mentions, argument()))
            self._mentioned[argument] = found
        return self._mentioned[argument]

    def _is_spelled(self, term: Term | None, context: Context) -> bool:
        for name in _type_names(term, context.file):
            given = list(generics.arguments_named(context, name))
            if name == self._name or any(map(self._is_in, given)) or (not given and self._is_default(name, context)):
                return True
        return False

    def _is_default(self, name: str, context: Context) -> bool:
        """Whether it stands in the default of a type parameter that was given no argument."""
        for outer in context.chain():
            if outer.owner and outer.arguments and name in outer.owner.type_parameters:
                return self._is_in(Written(self._resolver.types, outer.owner.names[name][0].value, outer))
        return False


def _is_lambda(arguments: Sequence[Term | None]) -> bool:
    return any(isinstance(argument, terms.Function) for argument in arguments)


def _type_names(term: object, file: File) -> frozenset[str]:
    """The bare names in a type, with those in the signatures and members that it spells out."""
    if isinstance(term, terms.Name):
        return frozenset([term.name])
    if isinstance(term, tuple):
        return frozenset().union(*(_type_names(one, file) for one in term))
    if not isinstance(term, Term) or isinstance(term, terms.TypeOf | terms.Module):
        return frozenset()
    names = _type_names(astuple(term), file)
    if isinstance(term, terms.Object | terms.Function | vocabulary.Mapping) and term.scope != NOWHERE:
        memo, key = file.context.memo, ("type names", term.scope)
        if key not in memo:
            memo[key] = frozenset()
            scope = file.scopes[term.scope]
            bindings = [one for namesakes in scope.names.values() for one in namesakes]
            inner = tuple(terms.Object(one.inner) for one in bindings if one.inner != NOWHERE)
            memo[key] = _type_names(
                (*(one.type for one in bindings), scope.returns, scope.guard, scope.derived, inner), file
            )
        names |= memo[key]
    return names
