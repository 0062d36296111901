"""Where Go differs from the resolver's defaults. A package is the files of one folder that share its name."""

from collections.abc import Iterable

from msgspec.structs import replace

from ctxe_index.base.paths import folder_of
from ctxe_index.languages.go import modules
from ctxe_index.languages.go.scopes.builds import builds, tags_for
from ctxe_index.languages.go.scopes.methods import embedded, implementers
from ctxe_index.languages.go.scopes.renaming import NAMING
from ctxe_index.languages.go.scopes.vocabulary import CALLED, CHANNEL, MAP, SLICE, GoNotes
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.record import Record
from ctxe_index.model.terms import Use
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import Rules, read_prelude
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    File,
    Function,
    Instance,
    Module,
    Static,
    TypeVariable,
    Value,
    Values,
    instance_of,
    merged,
    type_argument,
)


class GoRules(Rules):
    prelude, prelude_extension = read_prelude(__file__, ".go")
    naming = NAMING
    open_types = True
    call_member = CALLED

    def lower(self, source: bytes, extension: str) -> Record:
        from ctxe_index.languages.go.scopes.lowering import lower

        return lower(source)

    # Packages

    def module(self, resolver: Resolver, file: File, statement: Import) -> Values:
        """Any one file stands for its package: what it lacks, `missing_member` finds in the others."""
        link = resolver.project.link(file.path, statement)[0]
        if link.target:
            return (module,) if (module := resolver.module(link.target)) else ()
        return (External(statement.specifier, is_instance=False),) if link.status == "external" else ()

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        file, name = context.file, use.name
        if file.is_prelude:
            return []
        for statement, binding in GoNotes.of(file.record).imports:
            if _is_called(resolver, file, statement, name):
                return [Entity(replace(binding, name=name), file.context)]
        dotted = [value for term in file.scopes[0].wildcards for value in resolver.values(term, file.context)]
        homes = [file, *(value.context.file for value in dotted if isinstance(value, Module))]
        return [entity for home in homes for entity in _in_package(resolver, home, use, file)]

    def extension_files(self, resolver: Resolver, type_name: str, home: File) -> Iterable[str]:
        paths = super().extension_files(resolver, type_name, home)
        return [path for path in paths if folder_of(path) == folder_of(home.path)]

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        if len(found) == 1 and _is_package_level(found[0]) and found[0].file is not context.file:
            found = self.namesakes(resolver, found[0])
        if len(found) < 2:
            return found
        tags = tags_for(context.file)
        return [entity for entity in found if builds(entity.file, tags)] or found

    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        """Its variants for other platforms."""
        name = declared.binding.name
        if not _is_package_level(declared) or name in ("init", "main", "_"):
            return [declared]
        return _in_package(resolver, declared.file, terms.implied(name), declared.file) or [declared]

    # Members

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        if isinstance(receiver, Module):
            return _in_package(resolver, receiver.context.file, use, context.file)
        if context.file.record.roles.get(use.at) == "key":
            # In the literal of a map, a key is an expression.
            is_map = _collection(resolver, receiver, context)
            return resolver.names.lookup(terms.Name(use.name, use.at, use.scope, use.space), context) if is_map else []
        # The shallowest embedded type that has the name promotes it.
        for level in embedded(resolver, instance_of(receiver), context):
            if found := [entity for value in level for entity in resolver.members.find(value, use, context)]:
                return found
        return []

    def implicit_subtypes(self, resolver: Resolver, value: Instance) -> Iterable[Instance]:
        return implementers(resolver, value)

    def is_structural(self, value: Instance) -> bool:
        return not value.scope.owner and any(own[0].kind == "method" for own in value.scope.names.values())

    def is_hidden_from(self, member: Entity, header: str, path: str) -> bool:
        return not member.binding.name[:1].isupper() and folder_of(path) != folder_of(member.file.path)

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        """A "key" is what a loop gets first, and an "item" what it gets second, or what a subscript gets."""
        if isinstance(whole, Static) or (isinstance(whole, Function) and whole.scope.type_parameters):
            return (whole,)
        context = whole.context if isinstance(whole, Instance | Function) else None
        if context and (iterators := resolver.calls.functions(whole, context)):
            return merged(_yielded(resolver, iterator, 0 if operation == "key" else 1) for iterator in iterators)
        collection = _collection(resolver, whole, context)
        if not collection or (operation == "key" and collection.name == SLICE):
            return ()
        return type_argument(collection, 0 if operation == "key" else -1)


def _is_package_level(entity: Entity) -> bool:
    return entity.binding.scope == 0 and entity.binding.kind != "namespace" and not entity.file.is_prelude


def _is_called(resolver: Resolver, file: File, statement: Import, name: str) -> bool:
    """Whether an import binds this name. Only convention says so for a package that is not in the project."""
    if target := resolver.project.link(file.path, statement)[0].target:
        return target in resolver.project.tree.providers(modules.package_key(name))
    *folders, last = statement.specifier.split("/")
    if folders and last[:1] == "v" and last[1:].isdigit() and last != name:
        last = folders[-1]
    return last.removeprefix("go-").removesuffix("-go").partition(".")[0] == name


def _in_package(resolver: Resolver, member: File, use: Use, asker: File) -> list[Entity]:
    """What the package of a file declares. Only the tests in its folder see what its tests declare."""
    folder, name = folder_of(member.path), use.name
    sees_tests = modules.is_test(asker.path) and folder_of(asker.path) == folder
    paths = [
        path
        for path in resolver.declaring(name)
        if folder_of(path) == folder and modules.is_built(path) and (sees_tests or not modules.is_test(path))
    ]
    return [
        Entity(binding, file.context)
        for file in resolver.files(sorted(paths))
        if GoNotes.of(file.record).package == GoNotes.of(member.record).package
        for binding in file.scopes[0].names.get(name, ())
        if binding.kind != "namespace" and binding.space & use.space
    ]


def _collection(resolver: Resolver, value: Value, context: Context | None) -> External | None:
    """The slice, map or channel that a value is underneath."""
    if isinstance(value, TypeVariable):
        context = value.parameter.context
    levels = [resolver.members.concrete(value, context), *embedded(resolver, value, context)] if context else [[value]]
    underlying = (found for level in levels for found in level if isinstance(found, External))
    return next((found for found in underlying if found.name in (SLICE, MAP, CHANNEL)), None)


def _yielded(resolver: Resolver, iterator: Function, position: int) -> Values:
    """What a function that a loop ranges over passes to its callback."""
    return merged(
        resolver.types(parameter.type, callback.context)
        for first in iterator.scope.parameters[:1]
        for callback in resolver.types(first.type, iterator.context)
        if isinstance(callback, Function)
        for parameter in callback.scope.parameters[position:][:1]
    )
