"""Evaluates terms, as values or as types."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ctxe_index.model import terms
from ctxe_index.model.record import GETTER, Scope
from ctxe_index.model.terms import NOWHERE, Term
from ctxe_index.resolve import flow
from ctxe_index.resolve.members import Type
from ctxe_index.resolve.values import (
    Context,
    Entity,
    Function,
    Instance,
    Lazy,
    Module,
    Namespace,
    Outside,
    Row,
    Static,
    Super,
    Value,
    Values,
    Variable,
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
        resolver = self._resolver
        match term[0]:
            case terms.NAME | terms.MEMBER:
                return flow.values_at(resolver, term, context)
            case terms.CALL | terms.NEW:
                return resolver.calls.results(resolver.values(term[1], context), context, term)
            case terms.APPLY:
                arguments = resolver.lazy_types(term[2], context)
                return tuple(self.applied(generic, arguments) for generic in resolver.values(term[1], context))
        return self._either(term, context, resolver.values, as_type=False)

    def types(self, term: Term, context: Context) -> Values:
        resolver = self._resolver
        match term[0]:
            case terms.NAME | terms.MEMBER:
                return self.named_types(term, (), context)
            case terms.APPLY:
                return self.named_types(term[1], resolver.lazy_types(term[2], context), context)
            case terms.CALL | terms.NEW:
                return _instances(resolver.values(term, context))
        return self._either(term, context, resolver.types, as_type=True)

    def _either(self, term: Term, context: Context, read: Reading, *, as_type: bool) -> Values:
        """Terms that mean the same in both readings, or pass the reading on."""
        resolver, scopes = self._resolver, context.file.scopes
        match term[0]:
            case terms.THIS:
                return resolver.members.this(scopes[term[1]], context)
            case terms.TYPED:
                return resolver.types(term[1], context)
            case terms.TYPE_OF:
                return self._inferred(term[1], context)
            case terms.MODULE:
                return context.file.rules.module(resolver, context.file, term[1])
            case terms.SPELLED:
                return read(term[5], context)
            case terms.UNION:
                return merged(read(alternative, context) for alternative in term[1:])
            case terms.FIRST:
                return next(filter(None, (read(choice, context) for choice in term[1:])), ())
            case terms.STANDARD:
                return self.standard(term[1], resolver.lazy_types(term[2], context), context)
            case terms.OUTSIDE:
                return (Outside(term[1]),)
            case terms.FUNCTION:
                return (Function(context, scopes[term[1]]),)
            case terms.OBJECT:
                return (Instance(context, scopes[term[1]]),)
            case terms.NAMESPACE:
                return (Namespace(term[1]),)
            case terms.SUPER:
                this = term[1][1] if term[1][0] == terms.STATIC else term[1]
                after = scopes[this[1]] if this[0] == terms.THIS else None
                return tuple(Super(receiver, after) for receiver in resolver.values(term[1], context))
            case terms.STATIC:
                return tuple(map(Static, read(term[1], context)))
            case terms.ROW:
                later = read if as_type else self._inferred
                return (Row(tuple(partial(later, item, context) for item in term[1:])),)
            case terms.PART:
                return merged(self.part(whole, term[2], term[3], context) for whole in read(term[1], context))
            case terms.NARROW:
                subject, tested = resolver.values(term[1], context), resolver.types(term[2], context)
                return self.narrowed(subject, tested, context, holds=term[3])
            case terms.GUARDED:
                return self._guarded(term, context)
            case terms.PARAMETER:
                return resolver.calls.expected_argument(term[1], term[2], context)
            case terms.EXPECTED:
                return context.file.rules.expected(resolver, scopes[term[1]], context)
            case terms.RETURNED:
                return merged(map(resolver.calls.returned, resolver.calls.expected_functions(scopes[term[1]], context)))
        return context.file.rules.evaluate(resolver, term, context, as_type)

    def _inferred(self, value: Term | None, context: Context) -> Values:
        """A function's result may come from calling it again, and each call has a context of its own."""
        return self._resolver.guarded(id(value), self._resolver.values, value, context)

    # Declarations as values

    def referred(self, use: Term, context: Context) -> Values:
        """What a name or member is wherever it stands, with no regard to the flow of control."""
        resolver = self._resolver
        if found := resolver.meanings(use, context):
            return self.values_of(found)
        return self._outside(use, context)

    def values_of(self, found: Sequence[Entity]) -> Values:
        """Among the declarations in one scope, those that state a type speak for the rest."""
        if len(found) == 1:
            return self.value_of(found[0])
        typed = {entity.scope for entity in found if entity.binding.type and entity.binding.kind != "type"}
        return merged(self.value_of(entity) for entity in found if entity.binding.type or entity.scope not in typed)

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
            return self._resolver.calls.returned(function) if entity.binding.flags & GETTER else (function,)
        return (Namespace(scope.key) if scope.key else Module(entity.context, scope),)

    def _outside(self, use: Term, context: Context) -> Values:
        """A name that nothing binds is built in, and what an outside module holds is outside too."""
        if use[0] == terms.MEMBER:
            receivers = self._resolver.values(use[5], context)
            if not any(isinstance(receiver, Outside) and not receiver.is_instance for receiver in receivers):
                return ()
            if standard := self._resolver.standard(context.file.rules, use[1]):
                return self.values_of(standard)
        elif not context.file.rules.is_built_in(use[1]):
            return ()
        return (Outside(use[1], is_instance=False),)

    # Declarations as types

    def named_types(self, name: Term, arguments: tuple[Lazy, ...], context: Context) -> Values:
        """The type that a name spells, with these type arguments."""
        resolver = self._resolver
        if name[0] not in (terms.NAME, terms.MEMBER):
            return tuple(self.applied(value, arguments) for value in resolver.types(name, context))
        if found := resolver.meanings(name, context):
            return merged(self.type_named_by(entity, arguments, context) for entity in found)
        receivers = resolver.values(name[5], context) if name[0] == terms.MEMBER else ()
        if any(isinstance(receiver, Outside | Namespace) for receiver in receivers):
            return self.standard(name[1], arguments, context)
        return (Outside(name[1], arguments),) if name[0] == terms.NAME else ()

    def standard(self, name: str, arguments: tuple[Lazy, ...], context: Context) -> Values:
        if found := self._resolver.standard(context.file.rules, name):
            return merged(self.type_named_by(entity, arguments, context) for entity in found)
        return (Outside(name, arguments),)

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
                context = Context(context.file, context, dict(zip(scope.type_parameters, arguments, strict=False)))
            return resolver.types(binding.type, context)
        if binding.value and not binding.type and binding.kind != "parameter":
            if binding.value[0] in (terms.NAME, terms.MEMBER):
                return resolver.guarded(("alias", binding), self.named_types, binding.value, arguments, context)
            if binding.value[0] != terms.NAMESPACE:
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
        return (Variable(Entity(parameter.binding, parameter.file.context)),)

    # Operations on values

    def applied(self, generic: Value, arguments: tuple[Lazy, ...]) -> Value:
        match generic:
            case Static(instance):
                return Static(self.applied(instance, arguments))
            case Instance() | Outside():
                return replace(generic, arguments=arguments)
            case Function(context, scope):
                given = dict(zip(scope.type_parameters, arguments, strict=False))
                return Function(Context(context.file, context, given), scope)
        return generic

    def part(self, whole: Value, operation: str, position: int | None, context: Context) -> Values:
        if isinstance(whole, Row) and operation in ("element", "item"):
            items = whole.arguments if position is None else whole.arguments[position:][:1]
            return merged(item() for item in items)
        rules = context.file.rules
        unpacked = (
            rules.unpacked(self._resolver, whole, position)
            if isinstance(whole, Instance) and position is not None
            else ()
        )
        return unpacked or rules.part(self._resolver, whole, operation)

    def _guarded(self, term: Term, context: Context) -> Values:
        _, subject, call, position, holds = term
        resolver = self._resolver
        values = resolver.values(subject, context)
        for function in resolver.calls.targets(call, context):
            if function.scope.tests and function.scope.tests[0] == position:
                return function.context.file.rules.guarded(resolver, function, values, context, holds)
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
