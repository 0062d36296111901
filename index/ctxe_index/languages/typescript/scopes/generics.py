"""What the name of a type stands for, and what a type parameter does in a context."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import merging, vocabulary
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Scope
from ctxe_index.model.terms import NOWHERE, Term
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    Function,
    Instance,
    Lazy,
    Static,
    TypeVariable,
    Value,
    Values,
    Written,
    merged,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver


def named_type(resolver: Resolver, found: list[Entity], arguments: tuple[Lazy, ...], context: Context) -> Values | None:
    if found[0].binding.kind == "type parameter":
        return argument_of(resolver, found[0], context)
    arguments = tuple(_passed_on(resolver, argument) for argument in arguments)
    if declared := merging.principal(resolver, found):
        return (_instance(resolver, declared, arguments),)
    for binding, home in found:
        if binding.kind == "type" and binding.inner != NOWHERE:
            return resolver.cached(home, _aliased, binding, home, arguments)
        if binding.kind == "enum":
            members = (one for namesakes in home.file.scopes[binding.inner].names.values() for one in namesakes)
            return merged(resolver.values(member.value, home) for member in members)
    return None


def argument_of(resolver: Resolver, parameter: Entity, context: Context) -> Values:
    """The argument that is given, inferred or the default. Failing those, the parameter stands for itself."""
    binding, scope = parameter.binding, parameter.scope
    if given := _given(parameter, context):
        found = given()
    else:
        found, chain = (), context.chain()
        is_explicit = any(outer.owner is scope and outer.arguments for outer in chain)
        call = None if is_explicit else next((outer for outer in chain if _infers(outer, scope)), None)
        if call:
            found = resolver.calls.infer(binding.name, call)
        if not found and (call or is_explicit or (scope.owner and scope.owner.kind == "type")):
            found = resolver.guarded(("default", binding, context), resolver.types, binding.value, context)
        is_computed = isinstance(binding.type, vocabulary.Conditional | vocabulary.Indexed)
        if not found and call and (is_computed or parameter_named(resolver, binding.type, context)):
            found = resolver.guarded(("bound", binding, context), resolver.types, binding.type, context)
    return found or (TypeVariable(Entity(binding, parameter.file.context)),)


def binding_in(context: Context, arguments: Iterable[tuple[Binding, Lazy]]) -> Context:
    """Where some type parameters have these arguments, whatever their scopes give them."""
    return Context(context.file, context, {_key(parameter): given for parameter, given in arguments})


def parameter_named(resolver: Resolver, term: Term | None, context: Context) -> Entity | None:
    """The type parameter that a term is the bare name of."""
    if not isinstance(term, terms.Name):
        return None
    return next((one for one in resolver.meanings(term, context) if one.binding.kind == "type parameter"), None)


def arguments_named(context: Context, name: str) -> Iterator[Lazy]:
    """What a context gives the type parameters of this name."""
    return (given for outer in context.chain() for key, given in outer.arguments.items() if key.split("@")[0] == name)


def shared_arguments(one: Value, other: Value) -> list[tuple[Lazy, Lazy]]:
    """Where both are the same type without a name: the arguments that each gives the alias around it."""
    if not (isinstance(one, Instance | Function) and isinstance(other, Instance | Function)):
        return []
    if one.scope is not other.scope or (isinstance(one, Instance) and one.name):
        return []
    own, others = ({k: v for at in it.context.chain() for k, v in at.arguments.items()} for it in (one, other))
    return [(own[name], others[name]) for name in own if name in others]


def instantiated(resolver: Resolver, generic: Value, arguments: tuple[Lazy, ...]) -> Values:
    """Of a callable, only the signatures that take this many type arguments are left."""
    if isinstance(generic, Static | External):
        return (resolver.evaluation.applied(generic, arguments),)
    if not isinstance(generic, Instance | Function):
        return (generic,)
    signatures = resolver.calls.functions(generic, generic.context)
    fitting = [one for one in signatures if _takes(one.scope, len(arguments))]
    if not signatures:
        return (generic,)
    return tuple(resolver.evaluation.applied(one, arguments) for one in fitting)


def _takes(function: Scope, count: int) -> bool:
    omitted = (function.names[name][0] for name in function.type_parameters[count:])
    return count <= len(function.type_parameters) and all(parameter.value for parameter in omitted)


def _instance(resolver: Resolver, declared: Entity, arguments: tuple[Lazy, ...]) -> Value:
    binding, home = declared
    scope = home.file.scopes[binding.inner]
    if merging.is_placeholder(resolver, declared):
        return External(binding.name, arguments)
    if scope.type_parameters and not arguments:
        # With no arguments at all, it would be taken for the type of `this` in its own body.
        default = scope.names[scope.type_parameters[0]][0].value
        arguments = resolver.lazy_types([default], home) if default else ()
    return Instance(home, scope, arguments)


def _aliased(resolver: Resolver, alias: Binding, home: Context, arguments: tuple[Lazy, ...]) -> Values:
    scope = home.file.scopes[alias.inner]
    given = dict(zip(scope.type_parameters, arguments, strict=False))
    return resolver.types(alias.type, Context(home.file, home, given, scope) if given else home)


def _passed_on(resolver: Resolver, argument: Lazy) -> Lazy:
    """For `T`, the argument that `T` has itself. Equal types then have equal arguments, and share their work."""
    if isinstance(argument, Written) and (parameter := parameter_named(resolver, argument.term, argument.context)):
        return _given(parameter, argument.context) or argument
    return argument


def _given(parameter: Entity, context: Context) -> Lazy | None:
    name, key, scope = parameter.binding.name, _key(parameter.binding), parameter.scope
    outer: Context | None = context
    while outer:
        if outer.arguments and (given := outer.arguments.get(name if outer.owner is scope else key)):
            return given
        outer = outer.outer
    return None


def _infers(context: Context, scope: Scope) -> bool:
    """Whether it stands for a call of the function, or of the class's constructor."""
    if not context.call or not context.owner:
        return False
    owner = context.owner.owner
    return context.owner is scope or bool(owner and owner.kind == "constructor" and owner.scope == scope.index)


def _key(parameter: Binding) -> str:
    return f"{parameter.name}@{parameter.at}"
