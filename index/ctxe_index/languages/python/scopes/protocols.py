"""Types that a value has by its members, and what loops, subscripts and `await` take out of a value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.python.scopes.vocabulary import Subscript
from ctxe_index.model import terms
from ctxe_index.model.terms import Term
from ctxe_index.resolve.values import External, Instance, Known, Static, Value, Values, merged, type_argument

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

ENUMS = ("Enum", "Flag")
_ITERABLES = frozenset({"Iterable", "Iterator", "AsyncIterable", "AsyncIterator", "Collection"})
_STANDARD_PROTOCOLS = _ITERABLES | {"Awaitable", "ContextManager", "Callable"}
_METHODS = {"element": ("__iter__", "__aiter__", "__getitem__"), "item": ("__getitem__",)}


def base_name(base: Term) -> str:
    return terms.last_name(base.subject if isinstance(base, Subscript) else base)


def inherits(resolver: Resolver, value: Value, suffixes: tuple[str, ...]) -> bool:
    """From a class of the standard library."""
    return isinstance(value, Instance) and any(
        isinstance(ancestor, External) and ancestor.name.endswith(suffixes)
        for ancestor in resolver.members.lineage(value, value.context)
    )


def is_protocol(value: Instance) -> bool:
    if value.context.file.is_prelude:
        return value.name in _STANDARD_PROTOCOLS
    return any(base_name(base) == "Protocol" for base in value.scope.bases)


def protocol_members(resolver: Resolver, protocol: Instance) -> list[str]:
    lineage = resolver.members.lineage(protocol, protocol.context) if is_protocol(protocol) else ()
    names = (name for one in lineage if isinstance(one, Instance) for name in one.scope.names)
    return [name for name in names if name != "__slots__"]


def argument_by_members(resolver: Resolver, value: Value, protocol: Instance, position: int) -> Values:
    """The type argument with which a value meets a protocol that it does not name as a base."""
    context = protocol.context
    if not is_protocol(protocol):
        return ()
    if context.file.is_prelude and protocol.name in (*_ITERABLES, "Awaitable"):
        operation = "unwrap" if protocol.name == "Awaitable" else "element"
        return tuple(part for part in resolver.evaluation.part(value, operation, None, context) if part is not value)
    bare = Instance(context, protocol.scope)
    for name in context.file.rules.type_parameters(resolver, context, protocol.scope)[position:][:1]:
        for member in protocol_members(resolver, bare):
            if given := resolver.members.get(value, member, context):
                patterns = resolver.members.get(bare, member, context)
                key = (protocol.scope, getattr(value, "scope", None), member)  # A member may have the protocol's type.
                if found := resolver.guarded(key, resolver.calls.unify, name, patterns, Known(given), context):
                    return found
    return ()


def part_of(resolver: Resolver, whole: Value, operation: str) -> Values:
    if isinstance(whole, Static):
        return (whole.instance,) if inherits(resolver, whole.instance, ENUMS) else ()
    if not isinstance(whole, Instance):
        return type_argument(whole, 0) if operation == "unwrap" else ()
    members, context = resolver.members, whole.context

    def results(receivers: Values, method: str) -> Values:
        return resolver.calls.results(merged(members.get(one, method, context) for one in receivers), context)

    if operation == "unwrap":
        [awaitable] = resolver.evaluation.standard("Awaitable", (), context)
        if isinstance(awaitable, Instance) and (ancestor := members.as_ancestor(whole, awaitable, context)):
            return type_argument(ancestor, 0)
        if generators := results((whole,), "__await__"):
            return merged(type_argument(generator, 2) for generator in generators)
        return (whole,)
    method = next((name for name in _METHODS[operation] if members.get(whole, name, context)), "")
    found = results((whole,), method) if method else ()
    if method == "__iter__":
        return results(found, "__next__")
    if method == "__aiter__":
        return merged(part_of(resolver, item, "unwrap") for item in results(found, "__anext__"))
    return found
