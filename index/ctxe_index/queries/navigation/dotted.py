"""What a dotted name such as `orm.Session.execute` means in a module."""

from collections.abc import Sequence

from ctxe_index.indexing.view import View
from ctxe_index.model import terms
from ctxe_index.model.answers import Declaration
from ctxe_index.model.shortfall import Shortfall
from ctxe_index.queries.navigation.describing import declarations, principal
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Entity


class DottedNames:
    def __init__(self, view: View, shortfall: Shortfall) -> None:
        self._resolver = Resolver(view, shortfall)

    def exported(self, path: str, names: Sequence[str]) -> list[Declaration]:
        """As an importer of the file sees it."""
        module = self._resolver.module(path)
        return self._members([self._resolver.names.declaration_of(module)] if module else [], names)

    def imported(self, path: str, names: Sequence[str]) -> list[Declaration]:
        """Where the file has the first name from an import."""
        resolver = self._resolver
        file = resolver.file(path)
        imports = [
            Entity(binding, file.context)
            for file in ([file] if file else [])
            for scope in file.scopes
            for binding in scope.names.get(names[0], ())
            if binding.kind == "import"
        ]
        return self._members(resolver.ask(resolver.names.follow, imports), names[1:])

    def _members(self, entities: list[Entity], names: Sequence[str]) -> list[Declaration]:
        for name in names:
            entities = [member for entity in entities for member in self._resolver.ask(self._member, entity, name)]
        return declarations(principal(entities))

    def _member(self, owner: Entity, name: str) -> list[Entity]:
        """`Type.member` also names what only the type's instances have."""
        resolver, use = self._resolver, terms.implied(name)
        for read in (resolver.evaluation.value_of, resolver.evaluation.type_named_by):
            found = [entity for value in read(owner) for entity in resolver.members.resolve(value, use, owner.context)]
            if found := [entity for entity in found if entity.has_source]:
                return found
        return []
