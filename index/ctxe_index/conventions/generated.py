"""Members that a framework derives from one spelled name, such as a field's getter, all stand for that name."""

from collections.abc import Iterable

from ctxe_index.model.record import Binding, Flag, Record, Scope
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import Rules
from ctxe_index.resolve.values import Entity, File


class GeneratedMembers(Rules):
    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        return super().namesakes(resolver, _origin(declared))

    def destinations(self, resolver: Resolver, meant: Entity, asker: File) -> list[Entity]:
        return super().destinations(resolver, _origin(meant), asker)

    def is_hidden_from(self, member: Entity, header: str, path: str) -> bool:
        is_exposed = any(Flag.GENERATED in other.flags for other in _at_same_offset(member))
        return not is_exposed and super().is_hidden_from(member, header, path)

    def other_names(self, declared: Entity) -> Iterable[str]:
        generated = [other.name for other in _at_same_offset(declared) if Flag.GENERATED in other.flags]
        return [*super().other_names(declared), *generated]


def add_scope(record: Record, owner: Binding, holder: Scope, *, is_type: bool = False) -> Scope:
    """Bind a generated method or type in `holder`. Its own scope is empty, since no code lies inside it."""
    scope = Scope("type" if is_type else "function", len(record.scopes), holder.index, owner.at, owner.at, owner=owner)
    record.scopes.append(scope)
    owner.scope, owner.inner = holder.index, scope.index
    owner.flags |= Flag.GENERATED
    holder.names.setdefault(owner.name, []).append(owner)
    return scope


def _at_same_offset(entity: Entity) -> list[Binding]:
    return [binding for binding in entity.file.record.bindings() if binding.at == entity.binding.at]


def _origin(entity: Entity) -> Entity:
    others = _at_same_offset(entity) if Flag.GENERATED in entity.binding.flags else ()
    return next((Entity(other, entity.context) for other in others if Flag.HIDDEN not in other.flags), entity)
