"""Where types match by their members' names, passing a value as another type ties the members of the two.

Such a place need not spell the name, so it is looked for in the files that name the members' types.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ctxe_index.model import terms
from ctxe_index.model.terms import Term
from ctxe_index.queries.rename.sites import Position, described, only_allows, position_of
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Entity, File, Instance, Values


class Flow(NamedTuple):
    position: Position
    members: frozenset[Position]
    """The project's, on either side."""
    obstacle: str
    """Why they cannot be renamed, or nothing."""


def flows_in(resolver: Resolver, file: File, name: str) -> Iterator[Flow]:
    """Through arguments, initial values, and the keys of literals."""
    record, context = file.record, file.context

    def members(values: Values) -> list[Entity]:
        use = terms.implied(name)
        own = (value for value in values if isinstance(value, Instance))
        found = [entity for value in own for entity in resolver.members.resolve(value, use, context)]
        return [entity for entity in found if entity.binding.kind != "import" and not only_allows(entity, {name})]

    def tied(expected: Values, given: Term) -> list[Entity]:
        if wanted := members(expected):
            held = members(resolver.values(given, context))
            return wanted + held if held else []
        return []

    def passed(call: terms.Call, position: int, given: Term) -> list[Entity]:
        return tied(resolver.calls.expected_argument(call, position, context), given)

    def assigned(place: Term, given: Term, is_type: bool) -> list[Entity]:
        return tied((resolver.types if is_type else resolver.values)(place, context), given)

    found: list[tuple[int, list[Entity]]] = []
    for at, call in record.calls.items():
        for position, given in enumerate(call.arguments):
            if given and _may_be_object(given, file):
                found.append((at, resolver.ask(passed, call, position, given)))
        if place := record.expected.get(call.end):
            found.append((at, resolver.ask(assigned, place, call, False)))
    keys = {use.at: use for uses in record.uses.values() for use in uses if isinstance(use, terms.Member)}
    for binding in record.bindings():
        if binding.name == name and binding.at == terms.NOWHERE and binding.kind == "field":  # As JSX's `children`.
            meant = resolver.ask(lambda scope: members(resolver.values(terms.Expected(scope), context)), binding.scope)
            start = record.position(file.scopes[binding.scope].start)
            yield Flow((file.path, *start), frozenset(map(position_of, meant)), "it is given without its name")
        place = binding.type or (keys.get(binding.at) if binding.kind == "field" else None)
        if place and binding.value and binding.kind != "import" and _may_be_object(binding.value, file):
            found.append((binding.at, resolver.ask(assigned, place, binding.value, bool(binding.type))))
    for at, entities in found:
        if len({entity.identity for entity in entities}) > 1:
            own = frozenset(position_of(entity) for entity in entities if entity.in_project)
            foreign = next((described(entity) for entity in entities if not entity.in_project), "")
            yield Flow((file.path, *record.position(max(at, 0))), own, foreign and f"its type meets one of {foreign}")


def _may_be_object(given: Term, file: File) -> bool:
    if isinstance(given, terms.Object):  # A literal's own keys are resolved as uses, but not those that it spreads.
        return bool(file.scopes[given.scope].bases)
    return not isinstance(given, terms.Function | terms.Standard | terms.External)
