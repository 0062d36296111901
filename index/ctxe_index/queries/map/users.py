"""Estimates how many files use a symbol. Resolving every use would take minutes on a large project."""

import re

from ctxe_index.indexing.view import View
from ctxe_index.model.facts import Symbol
from ctxe_index.queries.map.corpus import stands_for_folder

SAMPLE = 4
COMPOUND = re.compile(r"[^_]_[^_]|[a-z][A-Z]")


class UserCounter:
    def __init__(self, view: View) -> None:
        self._view = view
        self._audiences: dict[str, set[str]] = {}

    def users(self, path: str, symbol: Symbol) -> float:
        """The other files that mention the symbol's name, and can see it."""
        view, name, language = self._view, symbol.name, self._view.types.language(path)
        if language and language.needs_imports:
            audience = self._audience(path)
            files, namesakes = sorted(audience.intersection(view.mentioning(name) if audience else ())), 1
        else:
            files = [file for file in view.mentioning(name) if file != path]
            namesakes = len({file for file, _ in view.symbols_named(name)}) or 1
        return len(files) * self._share_in_code(name, files) / namesakes

    def _audience(self, path: str) -> set[str]:
        """The file's importers, and those of the package files that pass its names on."""
        if path not in self._audiences:
            importers = self._view.importers([path])
            self._audiences[path] = (importers | self._view.importers(filter(stands_for_folder, importers))) - {path}
        return self._audiences[path]

    def _share_in_code(self, name: str, files: list[str]) -> float:
        """Mentions ignore letter case and include comments, so a class `When` seems used everywhere. Check a few."""
        if COMPOUND.search(name) or not files:
            return 1
        literal = re.escape(name)
        outside_prose = re.compile(rf"{literal}(?<!\w{literal})(?!\w| [a-z])")
        sample = [self._view.source(file) for file in files[:: len(files) // SAMPLE + 1]]
        found = sum(bool(source and outside_prose.search(source.text)) for source in sample)
        return (found + 0.2) / (len(sample) + 0.2)
