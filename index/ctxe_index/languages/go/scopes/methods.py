"""Method sets: what embedding promotes, and which types satisfy an interface."""

from collections.abc import Collection, Iterator

from ctxe_index.model import terms
from ctxe_index.model.record import Scope
from ctxe_index.model.terms import Term
from ctxe_index.resolve.members import Type
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Context, Entity, Instance, Value


def embedded(resolver: Resolver, value: Value, context: Context) -> Iterator[list[Type]]:
    """The types that a value embeds or is defined as, depth by depth."""
    level, seen = resolver.members.concrete(value, context), set[Scope]()
    while fresh := [outer for outer in level if isinstance(outer, Instance) and outer.scope not in seen]:
        seen.update(outer.scope for outer in fresh)
        level = [base for outer in fresh for base in resolver.members.bases(outer, context, interfaces=True)]
        yield level


def implementers(resolver: Resolver, interface: Instance) -> Iterator[Instance]:
    """The types that have all its methods, and declare the rarest of them themselves."""
    if not interface.scope.owner or interface.scope.owner.kind != "interface":
        return
    parts = [interface, *(part for level in embedded(resolver, interface, interface.context) for part in level)]
    wanted = {
        name: Entity(methods[0], part.context)
        for part in parts
        if isinstance(part, Instance)
        for name, methods in part.scope.names.items()
        if methods[0].kind == "method"
    }
    if not wanted:
        return
    rarest = min(wanted, key=lambda name: len(resolver.declaring(name)))
    for file in resolver.files(sorted(path for path in resolver.declaring(rarest) if path.endswith(".go"))):
        for scope in file.scopes:
            if rarest in scope.names:
                yield from resolver.ask(_having, resolver, scope.extends, file.context, wanted.values())


def _having(resolver: Resolver, written: Term, context: Context, methods: Collection[Entity]) -> Iterator[Instance]:
    for value in resolver.types(written, context):
        if isinstance(value, Instance) and all(_has(resolver, value, method) for method in methods):
            yield value


def _has(resolver: Resolver, value: Instance, method: Entity) -> bool:
    found = resolver.members.resolve(value, terms.implied(method.binding.name), value.context)
    return any(own.binding.kind == "method" and _fits(own, method) for own in found)


def _fits(own: Entity, wanted: Entity) -> bool:
    is_generic = bool(own.scope.type_parameters or wanted.scope.type_parameters)
    return is_generic or _shape(own) == _shape(wanted)


def _shape(method: Entity) -> object:
    """A signature by the names of its types, whatever packages qualify them."""
    scope = method.file.scopes[method.binding.inner]
    return [_spelling(parameter.type) for parameter in scope.parameters], _spelling(scope.returns)


def _spelling(written: Term | None) -> object:
    if isinstance(written, terms.Tuple):
        return [_spelling(item) for item in written.items]
    if isinstance(written, terms.Standard):
        return written.name, [_spelling(argument) for argument in written.arguments]
    name = terms.last_name(written)
    return "" if name == "any" else name
