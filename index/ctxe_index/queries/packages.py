"""Finds declarations in installed packages, by name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ctxe_index.base.paths import child_of, folder_of
from ctxe_index.indexing.view import View
from ctxe_index.model.facts import Import, Symbol
from ctxe_index.model.origins import is_library
from ctxe_index.model.shortfall import Shortfall

if TYPE_CHECKING:
    from ctxe_index.model.answers import Declaration
    from ctxe_index.queries.navigation.dotted import DottedNames

MAX_IMPORTERS = 24
MAX_MENTIONS = 500
MAX_PARTS = 12

# For each kind of source that can import a package, the manifests beside which packages are installed.
_MANIFESTS = {".py": ("pyproject.toml", "requirements.txt", "setup.py"), ".ts": ("package.json",)}
_NODE_PACKAGE = re.compile(r".*/node_modules/(?:@[^/]+/)?[^/]+")
_SUFFIX = re.compile(r"(?:\.d)?\.\w+$")


def package_entries(view: View, package: str) -> list[str]:
    """The file that importing a package gives, for each part of the project that has it installed."""
    for spelling in dict.fromkeys([package, package.lower().replace("-", "_")]):
        entries = {
            link.target: None
            for importer in _importers(view)
            for link in view.link(importer, Import(spelling, 0))
            if link.target and is_library(link.target)
        }
        if entries and not spelling.startswith((".", "/")):
            return list(entries)
    return []


def exported_by_package(view: View, name: str, shortfall: Shortfall) -> list[Declaration]:
    """For `package.Type.member`. A package's own name may hold dots."""
    parts = name.split(".")
    for count in range(1, len(parts) if len(parts) <= MAX_PARTS else 0):
        for entry in package_entries(view, ".".join(parts[:count])):
            if found := _dotted_names(view, shortfall).exported(entry, parts[count:]):
                return found
    return []


def imported_from_packages(view: View, name: str, paths: Sequence[str], shortfall: Shortfall) -> list[Declaration]:
    """For `Type.member`, where some of the files import `Type`. Of those that import alike, one is read."""
    parts = name.split(".")
    word = re.compile(rf"(?<![\w$]){re.escape(parts[0])}(?![\w$])")
    naming: dict[object, str] = {}
    others: dict[object, str] = {}
    for path in paths[:MAX_MENTIONS]:
        for (written, line), links in view.imports_of(path):
            if any(link.status == "external" for link in links):
                # Only one line of a statement is stored, so the name may stand on another.
                group = naming if parts[0] in written.names or word.search(line) else others
                group.setdefault((written.specifier, group is others and path), path)
    for group in (naming, others):
        importers = [path for path in list(dict.fromkeys(group.values()))[:MAX_IMPORTERS] if _uses_packages(view, path)]
        names = _dotted_names(view, shortfall) if importers else None
        found = [each for path in importers if names for each in names.imported(path, parts) if is_library(each.path)]
        if found:
            return list(dict.fromkeys(found))
    return []


def symbols_in_package(view: View, entry: str, text: str, shortfall: Shortfall) -> Iterator[tuple[str, Symbol]]:
    """The symbols whose name holds the text, in any letter case."""
    folded = text.casefold()
    for path in _files_of(view, entry):
        view.cancellation.check()
        source = view.installed.source(path)
        if source is None or (folded in source.text.casefold() and view.unparsed(path)):
            shortfall.unread.add(view.spelled(path))
        elif folded in source.text.casefold():
            yield from ((path, symbol) for symbol in view.symbols_in(path) if folded in symbol.name.casefold())


def _dotted_names(view: View, shortfall: Shortfall) -> DottedNames:
    from ctxe_index.queries.navigation.dotted import DottedNames  # It brings in the resolver.

    return DottedNames(view, shortfall)


def _uses_packages(view: View, path: str) -> bool:
    links = (link for (written, _), _ in view.imports_of(path) for link in view.link(path, written))
    return any(link.target and is_library(link.target) for link in links)


def _importers(view: View) -> Iterator[str]:
    """Files that need not exist, one for each place from which a package could be imported."""
    for extension, names in _MANIFESTS.items():
        folders = {"", *(folder_of(path) for name in names for path in view.tree.files_named(name))}
        yield from (child_of(folder, f"importer{extension}") for folder in sorted(folders))


def _files_of(view: View, entry: str) -> list[str]:
    """A package often holds its code in several builds, of which the entry's own kind is taken."""
    suffix = "".join(_SUFFIX.findall(entry))
    is_python = suffix.startswith(".py")
    if is_python and not entry.endswith(f"/__init__{suffix}"):
        return [entry]
    node_package = None if is_python else _NODE_PACKAGE.match(entry)
    suffixes = (".py", ".pyi") if is_python else (suffix,)
    folders, files = [node_package[0] if node_package else folder_of(entry)], set[str]()
    for folder in folders:  # The list grows.
        files.update(file for file in view.tree.files_in(folder) if file.endswith(suffixes))
        inner = (
            below for below in view.tree.folders_in(folder) if not below.endswith(("/node_modules", "__pycache__"))
        )
        # A link is not followed, since it may lead in a circle.
        folders += [below for below in inner if view.installed.real(below) == below]
    return sorted(file for file in files if f"{file}i" not in files)
