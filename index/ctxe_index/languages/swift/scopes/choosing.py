"""Which of the declarations of a name a use means in Swift."""

from ctxe_index.languages.swift.scopes.lookup import Lookup
from ctxe_index.languages.swift.scopes.overloads import SwiftOverloading, holder_name
from ctxe_index.languages.swift.scopes.vocabulary import SwiftNotes
from ctxe_index.model import terms
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import NOWHERE, Call, Use
from ctxe_index.resolve.overloads import kind_of
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Context, Entity, External, Static, Value, preferring

_FUNCTIONS = ("method", "function", "constructor")


class Choice:
    def __init__(self, resolver: Resolver, use: Use, context: Context) -> None:
        self._resolver, self._use, self._context = resolver, use, context
        self._lookup = Lookup(resolver, context.file)
        self._overloading = SwiftOverloading(resolver, context)
        self._call = context.file.record.calls.get(use.at)

    def among(self, found: list[Entity]) -> list[Entity]:
        use = self._use
        if not found or (found[0].file.is_prelude and found[0].scope.kind == "module"):
            return self._added_initialisers(found) or found
        first = found[0]
        if first.binding.kind in ("import", "type parameter"):
            return found
        if first.scope.kind == "type":
            chosen = self._member(found)
            return chosen if chosen or not isinstance(use, terms.Name) else self._top_level()
        if first.scope.kind == "module" and first.binding.kind == "function" and isinstance(use, terms.Name):
            return self._top_level()
        return self._fitting(found) if first.binding.kind == "function" else found

    def _top_level(self) -> list[Entity]:
        return next(filter(None, map(self._fitting, self._lookup.top_level(self._use))), [])

    def _added_initialisers(self, standard: list[Entity]) -> list[Entity]:
        """A call of an external type, which has no declaration to lead to, may run an initialiser of the project's."""
        use, resolver = self._use, self._resolver
        if not self._call or not use.name[:1].isupper() or not any(self._call.labels):
            return []
        types = resolver.evaluation.type_named_by(standard[0]) if standard else (External(use.name),)
        added = [entity for value in types for entity in self._inherited(value, terms.implied("init"))]
        return self._fitting(
            [e for e in added if e.in_project and self._lookup.sees(e) and self._lookup.is_imported(e)]
        )

    def _member(self, found: list[Entity]) -> list[Entity]:
        """The common resolver stops at the first type with the name, where Swift weighs all that are inherited."""
        use, lookup, receiver = self._use, self._lookup, found[0].context.this
        receivers = dict.fromkeys(entity.context.this for entity in found)
        every = [entity for value in receivers if value for entity in self._inherited(value, use)]
        start = next((at for at, entity in enumerate(every) if entity.binding is found[0].binding), None)
        members = [entity for entity in (found if start is None else every[start:]) if lookup.sees(entity)]
        is_static = self._is_static()
        members = preferring(
            members, lambda e: (Flag.STATIC in e.binding.flags) == is_static or e.binding.kind == "constructor"
        )
        if not is_static and isinstance(use, terms.Member) and use.at != NOWHERE:
            members = [e for e in members if not _is_static_value(e)]
        if receiver and kind_of(receiver) in ("class", "struct", "enum"):
            members = _without_met_requirements(members)
        if len(members) > 1:
            members = self._most_fitting_extensions(members)
        if use.name in ("init", "subscript") and use.at == NOWHERE:
            return members
        chosen = self._fitting([entity for entity in members if lookup.is_imported(entity) or not entity.scope.extends])
        if len(chosen) > 1 and not self._call:
            return preferring(chosen, lookup.is_own)
        if chosen or not (chosen := self._fitting(members)):
            return chosen
        # An extension in a module that the file does not import counts if another file's import lets it in.
        is_with_its_type = (
            kind_of(receiver)
            and all(not e.file.is_prelude for e in self._resolver.meanings(chosen[0].scope.extends, chosen[0].context))
            if receiver
            else False
        )
        return chosen if is_with_its_type else [*chosen, self._resolver.stand_in(use.name, None, self._context)]

    def _most_fitting_extensions(self, members: list[Entity]) -> list[Entity]:
        """Without those whose `where` clause fails. One in doubt yields to one that holds, and has its labels."""

        verdicts = {entity: self._overloading.meets_constraints(entity) for entity in members}
        sure = {
            _labels(e) for e in members if verdicts[e] and e.binding.scope in SwiftNotes.of(e.file.record).constraints
        }
        return [e for e in members if verdicts[e] or (verdicts[e] is None and _labels(e) not in sure)] or members

    def _inherited(self, receiver: Value, use: Use) -> list[Entity]:
        members, context = self._resolver.members, self._context
        return [
            Entity(binding, members.context_in(part, receiver))
            for concrete in members.concrete(receiver, context)
            for ancestor in members.lineage(concrete, context)
            for part in members.parts(ancestor, context)
            for binding in part.scope.names.get(use.name, ())
            if binding.space & use.space and binding.kind != "type parameter"
        ]

    def _is_static(self) -> bool:
        use = self._use
        if isinstance(use, terms.Member) and use.receiver and not isinstance(use.receiver, terms.This):
            receivers = self._resolver.values(use.receiver, self._context)
            return any(isinstance(r, Static) or (isinstance(r, External) and not r.is_instance) for r in receivers)
        scopes = self._context.file.scopes
        around = self._context.file.record.scopes_around(use.scope)
        member = next((s.owner for s in around if s.parent != NOWHERE and scopes[s.parent].kind == "type"), None)
        return member is None or (Flag.STATIC in member.flags)

    def _fitting(self, found: list[Entity]) -> list[Entity]:
        values = [entity for entity in found if entity.binding.kind not in _FUNCTIONS]
        functions = [entity for entity in found if entity.function]
        if labels := SwiftNotes.of(self._context.file.record).selectors.get(self._use.at):
            return _nearest([entity for entity in functions if _labels(entity) == labels])
        if not self._call:
            return _nearest(values or found)
        if ranked := self._overloading.among(functions, self._call):
            return ranked
        standard = [entity for entity in functions if entity.file.is_prelude]
        return standard[:1] or _nearest([entity for entity in values if self._may_be_called(entity, self._call)])

    def _may_be_called(self, entity: Entity, call: Call) -> bool:
        if entity.binding.kind not in ("property", "variable"):
            return True
        held = self._resolver.evaluation.value_of(entity)
        return (
            not held
            or any(isinstance(value, Static) or self._resolver.calls.functions(value, self._context) for value in held)
            or (isinstance(held[0], External) and not any(label.isidentifier() for label in call.labels))
        )


def _labels(entity: Entity) -> tuple[str, ...]:
    function = entity.function
    return tuple(parameter.name for parameter in function.scope.parameters) if function else ()


def _nearest(found: list[Entity]) -> list[Entity]:
    """Those of the first type that has any. Its requirements come before their defaults."""

    def level(entity: Entity) -> tuple[str, int]:
        return holder_name(entity.scope), Flag.REQUIREMENT in entity.binding.flags

    return [entity for entity in found if level(entity) == level(found[0])]


def _without_met_requirements(members: list[Entity]) -> list[Entity]:
    """A concrete type runs its own member or a default, so requirements come last."""
    return sorted(members, key=lambda entity: Flag.REQUIREMENT in entity.binding.flags)


def _is_static_value(member: Entity) -> bool:
    binding = member.binding
    return (Flag.STATIC in binding.flags) and binding.kind != "constructor" and not binding.space & terms.TYPE
