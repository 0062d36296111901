"""Finds Swift's top-level names: in the file's own module, and then in those that it imports."""

from ctxe_index.languages.swift import modules
from ctxe_index.languages.swift.modules import Module
from ctxe_index.languages.swift.scopes.vocabulary import SwiftNotes
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import Use
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Context, Entity, File


class Lookup:
    """From one file."""

    def __init__(self, resolver: Resolver, file: File) -> None:
        self._resolver, self._file, self._tree = resolver, file, resolver.project.tree
        self.own = modules.module_of(self._tree, file.path)

    def top_level(self, use: Use) -> list[list[Entity]]:
        """What the own module declares under the name, and what the imported ones do."""
        if self._file.is_prelude or not self._tree.providers(modules.name_key(use.name)):
            return []
        imported = (module for module, names in self.imported() if not names or use.name in names)
        groups = [
            self.in_module(self.own, use),
            [e for module in dict.fromkeys(imported) for e in self.in_module(module, use)],
        ]
        return list(filter(None, groups))

    def in_module(self, module: Module, use: Use) -> list[Entity]:
        paths = self._tree.providers(modules.name_key(use.name))
        files = self._resolver.files(path for path in paths if modules.module_of(self._tree, path) == module)
        found = [
            Entity(b, file.context)
            for file in files
            for b in file.scopes[0].names.get(use.name, ())
            if b.space & use.space
        ]
        return [entity for entity in found if self.sees(entity)]

    def module_named(self, name: str) -> Module | None:
        return next((module for module in [self.own, *(m for m, _ in self.imported())] if module.name == name), None)

    def sees(self, declared: Entity) -> bool:
        """By its access level alone."""
        file, flags = declared.file, declared.binding.flags
        if file is self._file or file.is_prelude:
            return True
        if Flag.PRIVATE in flags:
            return False
        module = modules.module_of(self._tree, file.path)
        return module == self.own or (Flag.PUBLIC in flags) or module.name in SwiftNotes.of(self._file.record).testable

    def is_own(self, declared: Entity) -> bool:
        return modules.module_of(self._tree, declared.file.path) == self.own

    def is_imported(self, declared: Entity) -> bool:
        """Whether it is of the own module, or of one that the file imports."""
        module = modules.module_of(self._tree, declared.file.path)
        return declared.file.is_prelude or module == self.own or any(module == m for m, _ in self.imported())

    def imported(self) -> tuple[tuple[Module, tuple[str, ...]], ...]:
        """Each module, with the names that the import is limited to."""
        return self._resolver.remembered(self._imported, self._file, self._file.context)

    def _imported(self, file: File, context: Context) -> list[tuple[Module, tuple[str, ...]]]:
        tree, found = self._tree, []
        reexporting = {path: modules.module_of(tree, path) for path in tree.providers(modules.REEXPORTS)}
        waiting = [(file.path, statement) for statement in SwiftNotes.of(file.record).imports]
        opened = [self.own]
        while waiting or opened:
            paths = [path for path, module in reexporting.items() if module in opened]
            waiting += [
                (o.path, statement)
                for o in self._resolver.files(paths)
                for statement in SwiftNotes.of(o.record).reexports
            ]
            named = [
                (modules.module_named(tree, path, statement.specifier), statement.names) for path, statement in waiting
            ]
            new = [(module, names) for module, names in named if module and (module, names) not in found]
            found += new
            waiting, opened = [], [module for module, _ in new]
        return found
