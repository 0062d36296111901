"""Evaluates terms, as values or as types."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ctxe_index.model import terms
from ctxe_index.model.record import Flag, Scope
from ctxe_index.model.terms import NOWHERE, Call, Term, Use
from ctxe_index.resolve import flow
from ctxe_index.resolve.members import Type
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    Function,
    Instance,
    Lazy,
    Module,
    Namespace,
    Static,
    Super,
    Tuple,
    TypeVariable,
    Value,
    Values,
    merged,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

Reading = Callable[[Term | None, Context], Values]


class Evaluation:
    """Ask through `Resolver.values` and `Resolver.types`, which remember answers and end cycles."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def values(self, term: Term, context: Context) -> Values:
        found = self._values(term, context)
        if valueless := context.file.rules.valueless:
            return tuple([one for one in found if not isinstance(one, External) or one.name not in valueless])
        return found

    def _values(self, term: Term, context: Context) -> Values:
        resolver = self._resolver
        match term:
            case terms.Name() | terms.Member():
                return flow.values_at(resolver, term, context)
            case Call():
                return resolver.calls.results(resolver.values(term.callee, context), context, term)
            case terms.Apply():
                arguments = resolver.lazy_types(term.arguments, context)
                generics = resolver.values(term.generic, context)
                return merged(context.file.rules.instantiated(resolver, one, arguments) for one in generics)
        return self._either(term, context, resolver.values, as_type=False)

    def types(self, term: Term, context: Context) -> Values:
        resolver = self._resolver
        match term:
            case terms.Name() | terms.Member():
                return self.named_types(term, (), context)
            case terms.Apply():
                return self.named_types(term.generic, resolver.lazy_types(term.arguments, context), context)
            case Call():
                return _instances(resolver.values(term, context))
        return self._either(term, context, resolver.types, as_type=True)

    def _either(self, term: Term, context: Context, read: Reading, *, as_type: bool) -> Values:
        """Terms that mean the same in both readings, or pass the reading on."""
        resolver, scopes = self._resolver, context.file.scopes
        match term:
            case terms.This():
                return resolver.members.this(scopes[term.scope], context)
            case terms.Typed():
                return resolver.types(term.type, context)
            case terms.TypeOf():
                return self._inferred(term.value, context)
            case terms.Module():
                return context.file.rules.module(resolver, context.file, term.statement)
            case terms.Spelled():
                return read(term.meaning, context)
            case terms.Union():
                return merged(read(alternative, context) for alternative in term.alternatives)
            case terms.First():
                return next(filter(None, (read(choice, context) for choice in term.alternatives)), ())
            case terms.Standard():
                return self.standard(term.name, resolver.lazy_types(term.arguments, context), context)
            case terms.External():
                return (External(term.name),)
            case terms.Function():
                return (Function(context, scopes[term.scope]),)
            case terms.Object():
                return (Instance(context, scopes[term.scope]),)
            case terms.Namespace():
                return (Namespace(term.key),)
            case terms.Super():
                this = term.receiver.instance if isinstance(term.receiver, terms.Static) else term.receiver
                after = scopes[this.scope] if isinstance(this, terms.This) else None
                return tuple(Super(receiver, after) for receiver in resolver.values(term.receiver, context))
            case terms.Static():
                return tuple(map(Static, read(term.instance, context)))
            case terms.Tuple():
                later = read if as_type else self._inferred
                return (Tuple(tuple(partial(later, item, context) for item in term.items)),)
            case terms.Part():
                return merged(
                    self.part(whole, term.operation, term.position, context) for whole in read(term.whole, context)
                )
            case terms.Narrow():
                subject, tested = resolver.values(term.subject, context), resolver.types(term.type, context)
                return self.narrowed(subject, tested, context, holds=term.holds)
            case terms.Guarded():
                return self._guarded(term, context)
            case terms.Parameter():
                return resolver.calls.expected_argument(term.call, term.position, context)
            case terms.Expected():
                return context.file.rules.expected(resolver, scopes[term.scope], context)
            case terms.Returned():
                return merged(
                    map(resolver.calls.returned, resolver.calls.expected_functions(scopes[term.scope], context))
                )
        return context.file.rules.evaluate(resolver, term, context, as_type)

    def _inferred(self, value: Term | None, context: Context) -> Values:
        """A function's result may come from calling it again, and each call has a context of its own."""
        return self._resolver.guarded(id(value), self._resolver.values, value, context)

    # Declarations as values

    def referred(self, use: Use, context: Context) -> Values:
        """The declared value of a name or member, without narrowing or later assignments."""
        resolver = self._resolver
        if found := resolver.meanings(use, context):
            return self.values_of(found)
        return self._external(use, context)

    def values_of(self, found: Sequence[Entity]) -> Values:
        """Where some declarations in a scope state a type, the untyped ones there are ignored."""
        if len(found) == 1:
            return self.value_of(found[0])
        typed = {entity.scope for entity in found if entity.binding.type and entity.binding.kind != "type"}
        own = (one for one in found if one.binding.type or one.scope not in typed or one.binding.kind == "namespace")
        return merged(map(self.value_of, own))

    def value_of(self, entity: Entity) -> Values:
        held = self._held_by(entity)
        return entity.file.rules.field(self._resolver, entity, held) if entity.binding.kind == "field" else held

    def _held_by(self, entity: Entity) -> Values:
        resolver = self._resolver
        binding, context = entity
        if binding.kind in ("type", "type parameter"):
            return tuple(map(Static, self.type_named_by(entity, (), context)))
        if binding.type and (declared := resolver.types(binding.type, context)):
            return declared
        if binding.inner != NOWHERE:
            return self._scope_value(context.file.scopes[binding.inner], entity)
        if binding.kind == "parameter":
            return resolver.calls.untyped_parameter(entity)
        if entity.scope.kind == "type":
            # Each receiver has a context of its own, in which a cycle would not be noticed.
            return resolver.guarded(binding, resolver.values, binding.value, context)
        return resolver.values(binding.value, context)

    def _scope_value(self, scope: Scope, entity: Entity) -> Values:
        if scope.kind == "type":
            return (Static(Instance(entity.context, scope)),)
        if scope.kind == "function":
            function = Function(entity.context, scope)
            return self._resolver.calls.returned(function) if Flag.GETTER in entity.binding.flags else (function,)
        return (Namespace(scope.key) if scope.key else Module(entity.context, scope),)

    def _external(self, use: Use, context: Context) -> Values:
        """A name that nothing binds is built in, and what an external module holds is external too."""
        if isinstance(use, terms.Member):
            receivers = self._resolver.values(use.receiver, context)
            if not any(isinstance(receiver, External) and not receiver.is_instance for receiver in receivers):
                return ()
            if standard := self._resolver.standard(context.file.rules, use.name):
                return self.values_of(standard)
        elif not context.file.rules.is_built_in(use.name):
            return ()
        return (External(use.name, is_instance=False),)

    # Declarations as types

    def named_types(self, name: Term, arguments: tuple[Lazy, ...], context: Context) -> Values:
        """The type that a name spells, with these type arguments."""
        resolver = self._resolver
        if not isinstance(name, terms.Name | terms.Member):
            return tuple(self.applied(value, arguments) for value in resolver.types(name, context))
        if found := resolver.meanings(name, context):
            if (own := context.file.rules.named_type(resolver, found, arguments, context)) is not None:
                return own
            return merged(self.type_named_by(entity, arguments, context) for entity in found)
        receivers = resolver.values(name.receiver, context) if isinstance(name, terms.Member) else ()
        if any(isinstance(receiver, External | Namespace) for receiver in receivers):
            return self.standard(name.name, arguments, context)
        return (External(name.name, arguments),) if isinstance(name, terms.Name) else ()

    def standard(self, name: str, arguments: tuple[Lazy, ...], context: Context) -> Values:
        if found := self._resolver.standard(context.file.rules, name):
            return merged(self.type_named_by(entity, arguments, context) for entity in found)
        return (External(name, arguments),)

    def type_named_by(self, entity: Entity, arguments: tuple[Lazy, ...] = (), asker: Context | None = None) -> Values:
        resolver = self._resolver
        binding, context = entity
        if binding.kind == "type parameter":
            return self._type_argument(entity, asker or context)
        scope = context.file.scopes[binding.inner] if binding.inner != NOWHERE else None
        if scope and scope.kind == "type":
            return (Instance(context, scope, arguments),)
        if scope and scope.companion != NOWHERE:
            return (Instance(context, context.file.scopes[scope.companion], arguments),)
        if binding.kind == "type":
            if scope and arguments:
                given = dict(zip(scope.type_parameters, arguments, strict=False))
                context = Context(context.file, context, given, scope)
            return resolver.types(binding.type, context)
        if binding.value and not binding.type and binding.kind != "parameter":
            if isinstance(binding.value, terms.Name | terms.Member):
                return resolver.guarded(("alias", binding), self.named_types, binding.value, arguments, context)
            if not isinstance(binding.value, terms.Namespace):
                return resolver.types(binding.value, context)
        if binding.kind == "import":
            return self.standard(binding.name, arguments, context)
        return _instances(self.value_of(entity))

    def _type_argument(self, parameter: Entity, context: Context) -> Values:
        name, chain = parameter.binding.name, context.chain()
        for outer in chain:
            if name in outer.arguments and (given := outer.arguments[name]()):
                return given
        for outer in chain:
            if outer.call and (inferred := self._resolver.calls.infer(name, outer)):
                return inferred
            if outer.call and outer.owner is parameter.scope and parameter.binding.value:
                return self._resolver.types(parameter.binding.value, outer)
        return (TypeVariable(Entity(parameter.binding, parameter.file.context)),)

    # Operations on values

    def applied(self, generic: Value, arguments: tuple[Lazy, ...]) -> Value:
        match generic:
            case Static(instance):
                return Static(self.applied(instance, arguments))
            case Instance() | External():
                return replace(generic, arguments=arguments)
            case Function(context, scope):
                given = dict(zip(scope.type_parameters, arguments, strict=False))
                return Function(Context(context.file, context, given, scope), scope)
        return generic

    def part(self, whole: Value, operation: str, position: int | None, context: Context) -> Values:
        if isinstance(whole, Tuple) and operation in ("element", "item"):
            items = whole.arguments if position is None else whole.arguments[position:][:1]
            return merged(item() for item in items)
        rules = context.file.rules
        unpacked = (
            rules.unpacked(self._resolver, whole, position)
            if isinstance(whole, Instance) and position is not None
            else ()
        )
        return unpacked or rules.part(self._resolver, whole, operation)

    def _guarded(self, term: terms.Guarded, context: Context) -> Values:

        resolver = self._resolver
        values = resolver.values(term.subject, context)
        for function in resolver.calls.targets(term.call, context):
            if function.scope.guard and function.scope.guard.position == term.position:
                return function.context.file.rules.guarded(resolver, function, values, context, term.holds)
        return values

    def narrowed(self, subject: Values, tested: Values, context: Context, *, holds: bool) -> Values:
        members = self._resolver.members

        def passes(value: Value, wanted: Value) -> bool:
            if isinstance(wanted, Type):
                return members.as_ancestor(value, wanted, context) is not None
            return type(value) is type(wanted)

        kept = tuple(value for value in subject if any(passes(value, wanted) for wanted in tested) == holds)
        if holds and kept:
            # An alternative that is wider than a tested type becomes that type.
            wider = [value for value in subject if value not in kept]
            kept += tuple(one for one in tested if any(passes(one, value) for value in wider))
        return kept or (tested if holds else ()) or subject


def _instances(values: Values) -> Values:
    return tuple(value.instance for value in values if isinstance(value, Static))
