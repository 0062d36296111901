"""What stands between a declaration and its value: decorators, and the `__get__` of a descriptor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.python.scopes.vocabulary import NONE, Given, PythonNotes
from ctxe_index.model import terms
from ctxe_index.model.record import NEVER, Scope
from ctxe_index.model.terms import Call, Term
from ctxe_index.resolve.values import Context, Entity, Function, Instance, Static, Value, Values, merged

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver


def through_class(member: Entity) -> Entity:
    """The member as read from its class, for which a descriptor may give something else."""
    binding, context = member
    if binding.kind != "field" or binding.since == NEVER or not context.this:
        return member
    if Static not in context.memo:
        context.memo[Static] = Context(context.file, context, this=Static(context.this))
    return Entity(binding, context.memo[Static])


def read_descriptors(resolver: Resolver, held: Values, context: Context) -> Values:
    """What reading gives, for values in the body of a class. A bare name in that body has no receiver."""
    this = context.this

    def read(value: Value) -> Values:
        if not this or not isinstance(value, Instance) or not (get := resolver.members.get(value, "__get__", context)):
            return (value,)
        arguments = (NONE, Given((this,))) if isinstance(this, Static) else (Given((this,)), Given((Static(this),)))
        found = resolver.calls.results(get, context, Call(terms.UNKNOWN, arguments))
        is_declared = any(isinstance(one, Function) and not _is_inferred(one) for one in get)
        return found or (() if is_declared else (value,))

    return merged(map(read, held))


def decorated(resolver: Resolver, scope: Scope, context: Context) -> Values:
    function = Function(context, scope)
    values: Values = (function,)
    for decorator in reversed(PythonNotes.of(context.file.record).decorators[scope.index]):
        values = resolver.guarded(id(decorator), _apply, resolver, decorator, values, context) or values
    is_member = scope.owner and context.file.scopes[scope.owner.scope].kind == "type"
    return read_descriptors(resolver, values, context) if is_member and values != (function,) else values


def _apply(resolver: Resolver, decorator: Term, given: Values, context: Context) -> Values:
    """Nothing where the result is no better known than what was given, whose parameters a wrapper would hide."""
    calls, callees = resolver.calls, resolver.values(decorator, context)
    results = calls.results(callees, context, Call(decorator, (Given(given),)))
    objects = tuple(one for one in results if isinstance(one, Instance) and not one.context.file.is_prelude)
    if objects:
        # Calling such an object mostly calls the function, whether or not its type says so.
        return merged([objects, () if calls.results(objects, context) else given])
    # The scope of a `Callable` type spans no text.
    declared = [one for one in results if isinstance(one, Function) and not one.scope.end]
    return tuple(one for one in declared if _is_other(calls.returned(one), calls.results(given, context)))


def _is_other(after: Values, before: Values) -> bool:
    def classes(values: Values) -> set[Scope]:
        return {value.scope for value in values if isinstance(value, Instance)}

    return bool(classes(after)) and classes(after) != classes(before)


def _is_inferred(function: Function) -> bool:
    return isinstance(function.scope.returns, terms.TypeOf)
