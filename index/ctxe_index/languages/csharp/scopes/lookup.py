"""Finds C#'s types, namespaces and extension members: outwards through the namespaces, each with its usings."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxe_index.languages.csharp import keys, projects
from ctxe_index.languages.csharp.scopes.vocabulary import CSharpNotes, Extension, ExternalName, Usings
from ctxe_index.model import terms
from ctxe_index.model.origins import PRELUDE_PATH
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import NOWHERE, TYPE, Term, Use
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Context, Entity, File, Instance, Static


class _Level(NamedTuple):
    namespace: str
    usings: list[tuple[Usings, Context]]


class Lookup:
    """From one file."""

    def __init__(self, resolver: Resolver, file: File) -> None:
        self._resolver, self._file = resolver, file

    def name(self, use: Use) -> list[Entity]:
        for level in self._levels(use.scope):
            if found := self.in_namespace(level.namespace, use) or self._through_usings(level, use):
                return found
        return []

    def in_namespace(self, namespace: str, use: Use) -> list[Entity]:
        full = keys.joined(namespace, use.name)
        if found := self.types_in(namespace, use):
            return found
        if use.space & TYPE and self._providers(keys.within_key(full)):
            return [self._resolver.stand_in(use.name, terms.Namespace(full), self._file.context)]
        return []

    def types_in(self, namespace: str, use: Use) -> list[Entity]:
        """A project's own type hides one of the same name in a project that it refers to."""
        found = [
            Entity(binding, file.context)
            for file in self._resolver.files(self._providers(keys.type_key(keys.joined(namespace, use.name))))
            for index, name in CSharpNotes.of(file.record).namespaces.items()
            if name == namespace
            for binding in file.scopes[index].names.get(use.name, ())
            if binding.space & use.space and (file is self._file or Flag.PRIVATE not in binding.flags)
        ]
        return [entity for entity in found if len(found) > 1 and self.is_near(entity.file.path)] or found

    def external(self, name: str) -> list[Entity]:
        """A member of a namespace that the project opens too, but does not declare it in."""
        resolver, file = self._resolver, self._file
        return resolver.standard(file.rules, name) or [resolver.stand_in(name, ExternalName(name), file.context)]

    def is_near(self, path: str) -> bool:
        """Whether a file is compiled together with this one."""
        tree = self._resolver.project.tree
        return projects.home_of(tree, path) == projects.home_of(tree, self._file.path)

    def extensions(self, use: Use) -> Iterator[list[tuple[Extension, File]]]:
        """The extension members of a name that are in scope, in groups from the nearest on."""
        declared = [
            (extension, file)
            for file in self._resolver.files(self._providers(keys.extension_member_key(use.name)))
            for extension in CSharpNotes.of(file.record).extensions.get(use.name, ())
        ]
        for level in self._levels(use.scope) if declared else ():
            yield [pair for pair in declared if _namespace_of(*pair) == level.namespace]
            opened, holders = self._opened(level), [holder.scope for holder in self._static(level)]
            yield [
                (extension, file)
                for extension, file in declared
                if _namespace_of(extension, file) in opened or file.scopes[extension.holder] in holders
            ]

    def _providers(self, key: str) -> list[str]:
        tree, path = self._resolver.project.tree, self._file.path
        providers = tree.providers(key) if path != PRELUDE_PATH else ()
        return projects.visible(tree, path, providers) if providers else []

    def _levels(self, index: int) -> Iterator[_Level]:
        file, notes = self._file, CSharpNotes.of(self._file.record)
        while index != NOWHERE:
            if index in notes.namespaces:
                usings = [(notes.usings[index], file.context)] if index in notes.usings else []
                if index == 0 and not file.is_prelude:
                    usings += self._resolver.remembered(self._global_usings, file, file.context)
                yield _Level(notes.namespaces[index], usings)
            index = file.scopes[index].parent

    def _global_usings(self, file: File, context: Context) -> list[tuple[Usings, Context]]:
        tree = self._resolver.project.tree
        home = projects.home_of(tree, file.path)
        paths = [path for path in self._providers(keys.GLOBAL_USINGS) if projects.home_of(tree, path) in (home, None)]
        declared = Usings()
        for using in projects.project_in(tree, home).usings if home is not None else ():
            meant: Term | None = terms.Namespace("")
            for word in using.name.split("."):
                meant = terms.attribute(meant, word, TYPE)
            if using.alias:
                declared.aliases.append(self._resolver.stand_in(using.alias, meant, context).binding)
            elif using.is_static and meant:
                declared.types.append(meant)
            else:
                declared.namespaces.append(using.name)
        return [
            (declared, context),
            *((CSharpNotes.of(o.record).global_usings, o.context) for o in self._resolver.files(paths)),
        ]

    def _through_usings(self, level: _Level, use: Use) -> list[Entity]:
        aliases = [Entity(a, home) for usings, home in level.usings for a in usings.aliases if a.name == use.name]
        if aliases and use.space & TYPE:
            return aliases
        found = [entity for namespace in self._opened(level) for entity in self.types_in(namespace, use)]
        members = self._resolver.members
        return found or [
            e for holder in self._static(level) for e in members.find(Static(holder), use, self._file.context)
        ]

    def _opened(self, level: _Level) -> list[str]:
        """The name in a using may start from any namespace around the directive."""
        tree, opened = self._resolver.project.tree, []
        for name in dict.fromkeys(name for usings, _ in level.usings for name in usings.namespaces):
            readings = (keys.joined(around, name) for around in keys.outwards(level.namespace)[:-1])
            opened.append(next((full for full in readings if tree.providers(keys.within_key(full))), name))
        return opened

    def _static(self, level: _Level) -> list[Instance]:
        types = (self._resolver.types(term, home) for usings, home in level.usings for term in usings.types)
        return [value for values in types for value in values if isinstance(value, Instance)]


def _namespace_of(extension: Extension, file: File) -> str:
    namespaces, around = CSharpNotes.of(file.record).namespaces, file.record.scopes_around(extension.holder)
    return next(namespaces[scope.index] for scope in around if scope.index in namespaces)
