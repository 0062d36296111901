"""Kotlin's receivers: the implicit ones, and those that an extension takes."""

from collections.abc import Iterator
from functools import partial

from ctxe_index.languages.jvm.overloads import as_instance
from ctxe_index.model.record import Scope
from ctxe_index.resolve.overloads import UNKNOWN
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Context, Entity, Function, Instance, Static, TypeVariable, Value, Values, merged


def declared_receiver(resolver: Resolver, function: Function) -> Values:
    own = function.scope.names.get("this")
    return resolver.types(own[0].type, function.context) if own else ()


def implicit_receivers(resolver: Resolver, index: int, context: Context) -> Iterator[tuple[Scope, Values]]:
    """Each scope that has a `this`, from the innermost on. No values stand for a receiver of unknown type."""
    while index:
        scope = context.file.scopes[index]
        index = scope.parent
        if scope.kind == "type":
            yield scope, resolver.members.this(scope, context)
        elif "this" in scope.names:
            yield scope, declared_receiver(resolver, Function(context, scope))
        elif scope.kind == "function" and scope.expected:
            expected = [f for f in resolver.calls.expected_functions(scope, context) if "this" in f.scope.names]
            if expected:
                values = merged(declared_receiver(resolver, function) for function in expected)
                yield scope, tuple(value for value in values if not _is_uninferred(value, context))


def _is_uninferred(value: Value, context: Context) -> bool:
    return isinstance(value, TypeVariable) and value.parameter.file is not context.file


def applied_to(resolver: Resolver, extension: Entity, receiver: Values, context: Context) -> tuple[int, Entity] | None:
    """What it costs an extension to take a receiver, and the extension with the type arguments that this shows."""
    binding, home = extension
    scope = home.file.scopes[binding.inner]
    wanted = declared_receiver(resolver, Function(home, scope))
    # `Colour.entries` has a class for its receiver.
    given = tuple(_enum_or_instance(value) for value in map(as_instance, receiver))
    overloading = resolver.calls.overloading(context)
    costs = (
        [cost for value in given if (cost := overloading.cost_of_values((value,), wanted)) is not None]
        if given
        else [UNKNOWN]
    )
    if not costs:
        return None
    arguments = {
        name: resolver.lazy(partial(resolver.calls.unify, name, wanted, lambda: given, context), context)
        for name in scope.type_parameters
    }
    known = [cost for cost in costs if cost != UNKNOWN]
    return min(known, default=UNKNOWN), Entity(binding, Context(home.file, home, arguments) if arguments else home)


def _enum_or_instance(value: Value) -> Value:
    held = value.instance if isinstance(value, Static) else None
    return held if isinstance(held, Instance) and held.scope.owner and held.scope.owner.kind == "enum" else value
