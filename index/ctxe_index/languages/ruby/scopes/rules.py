"""Where Ruby differs from the resolver's defaults."""

from collections.abc import Iterable, Iterator

from ctxe_index.languages.ruby import grammar
from ctxe_index.languages.ruby.imports import function_key, members_key
from ctxe_index.languages.ruby.scopes import constants
from ctxe_index.languages.ruby.scopes.ancestry import Ancestry, Step
from ctxe_index.languages.ruby.scopes.renaming import NAMING
from ctxe_index.languages.ruby.scopes.vocabulary import (
    CALLED,
    LOOKED_UP,
    MAIN,
    METHOD,
    SET,
    SETTER,
    Either,
    RubyNotes,
    Yielded,
    either,
)
from ctxe_index.model import terms
from ctxe_index.model.record import Record
from ctxe_index.model.terms import Call, Term, Use
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import Rules
from ctxe_index.resolve.values import Context, Entity, External, File, Instance, Static, Super, Value, Values, merged


class RubyRules(Rules):
    naming = NAMING
    open_types = True
    named_arguments = True
    constructor = grammar.CONSTRUCTOR

    def lower(self, source: bytes, extension: str) -> Record:
        from ctxe_index.languages.ruby.scopes.lowering import lower

        return lower(source)

    def extension_files(self, resolver: Resolver, type_name: str, home: File) -> Iterable[str]:
        tree = resolver.project.tree
        files = list(super().extension_files(resolver, type_name, home))
        for path in RubyNotes.of(home.record).constants:
            if path.rpartition("::")[2] == type_name:
                files += constants.in_same_application(tree, home.path, path, tree.providers(members_key(path)))
        return files

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        return constants.lexical(resolver, use, context) if use.space == LOOKED_UP else []

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        if use.space == LOOKED_UP:
            return constants.inside(resolver, receiver, use, context)
        found = [
            entity
            for used, space in ((CALLED, METHOD), (SET, SETTER))
            if use.space & used
            for entity in _methods(resolver, receiver, use.name, space, context)
        ]
        if not found and use.name == "new" and isinstance(receiver, Static):
            return _methods(resolver, receiver.instance, grammar.CONSTRUCTOR, METHOD, context)
        return list(dict.fromkeys(found)) or _top_level(resolver, use, context)

    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        """A method that is defined again is another method, and a constant's lookup has found all its openings."""
        return [declared]

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        if isinstance(term, Either):
            return _all_known(resolver.values(alternative, context) for alternative in term.alternatives)
        if not isinstance(term, Yielded):
            return ()
        position = term.position
        if term.method.name in ("tap", "then"):
            return resolver.values(term.method.receiver, context)
        found = []
        for function in resolver.calls.targets(Call(term.method), context):
            yields = RubyNotes.of(function.context.file.record).yields.get(function.scope.index, ())
            given = either(arguments[position] if position < len(arguments) else None for arguments in yields)
            found.append(resolver.guarded(function.scope, resolver.values, given, function.context))
        return _all_known(found)

    def may_use(self, text: str, name: str, *, member: bool) -> bool:
        return name.removesuffix("]") in text


def _all_known(alternatives: Iterable[Values]) -> Values:
    found = list(alternatives)
    return merged(found) if all(found) else ()


def _methods(resolver: Resolver, receiver: Value, name: str, space: int, context: Context) -> list[Entity]:
    above = receiver.after if isinstance(receiver, Super) else None
    receiver = receiver.receiver if isinstance(receiver, Super) else receiver
    ancestry = Ancestry(resolver)
    is_above = above is None
    found: list[Entity] = []
    for step in _steps(resolver, receiver, context):
        this = receiver.instance if step.singleton and isinstance(receiver, Static) else receiver
        if not is_above:
            is_above = any(part.scope is above for part in resolver.members.parts(step.owner, context))
            continue
        found += ancestry.members(step, name, space, this)
        # An instance variable is one and the same in all ancestors.
        if found and not name.startswith("@"):
            return [entity for entity in found if entity.file is context.file] or found
    return found


def _steps(resolver: Resolver, receiver: Value, context: Context) -> Iterator[Step]:
    """The ancestors of a receiver, and then what the project adds to those that all objects have."""
    ancestry, built_in = Ancestry(resolver), ["Object", "Kernel"]
    match receiver:
        case Instance():
            yield from ancestry.of(receiver)
        case Static(Instance() as instance):
            yield from ancestry.of(instance, singleton=True)
            built_in = ["Class", "Module", *built_in]
        case External(name) if name.startswith("::"):
            built_in = [name[2:], *built_in]
        case _:
            return
    for name in built_in:
        for opened in constants.declared(resolver, name, terms.implied(name), context)[:1]:
            for value in resolver.evaluation.type_named_by(opened):
                yield from ancestry.of(value) if isinstance(value, Instance) else ()


def _top_level(resolver: Resolver, use: terms.Member, context: Context) -> list[Entity]:
    """A method outside any class, in this file or in one that it requires, directly or not."""
    receiver = use.receiver.instance if isinstance(use.receiver, terms.Static) else use.receiver
    if not isinstance(receiver, terms.This) or use.name.startswith("@"):
        return []
    project = resolver.project
    homes = set(project.tree.providers(function_key(use.name)))
    reached = frontier = {context.file.path}
    while homes and frontier and not homes & frontier:
        frontier = {edge.target for edge in project.edges_from(frontier) if edge.target} - reached
        reached = reached | frontier
    return [
        Entity(binding, file.context)
        for file in resolver.files(sorted(homes & frontier))
        for binding in file.scopes[MAIN].names.get(use.name, ())
        if binding.space & METHOD
    ]
