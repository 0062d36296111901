"""Which module a file belongs to, and what an import of a module reaches."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctxe_index.base.paths import child_of, folder_of, folders_above
from ctxe_index.languages.swift.manifest import MANIFEST, placed_targets
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, Link, Tree, resolved, whole_package

SOURCE = "swift-source"
"""Provided by every file."""
REEXPORTS = "swift-reexports"

_TARGET_PARENTS = ("Sources", "Source", "src", "srcs", "Tests", "Plugins")
_MANIFEST_NAME = re.compile(r"(?:^|/)Package(?:@swift-[\d.]+)?\.swift$")


class Module(NamedTuple):
    folder: str
    name: str


def name_key(name: str) -> str:
    """Provided by the files that declare the name at their top level."""
    return f"swift:{name}"


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    module = module_named(tree, path, statement.specifier)
    if module is None:
        return EXTERNAL
    declaring = [other for name in statement.names for other in tree.providers(name_key(name))]
    return resolved(*(other for other in declaring if module_of(tree, other) == module)) or tree.cached(_whole, module)


def module_of(tree: Tree, path: str) -> Module:
    """A manifest is a program of its own."""
    return Module(path, "") if _MANIFEST_NAME.search(path) else tree.cached(_module_in, folder_of(path))


def module_named(tree: Tree, path: str, name: str) -> Module | None:
    """Of the other modules with this name, the one nearest to a file."""
    own = module_of(tree, path)
    namesakes = [module for module in tree.cached(_modules) if module.name == name and module != own]
    for folder in folders_above(path) if namesakes else ():
        if near := [module for module in namesakes if not folder or f"{module.folder}/".startswith(f"{folder}/")]:
            return min(near, key=lambda module: module.folder.count("/"))
    return None


def _whole(tree: Tree, module: Module) -> Sequence[Link]:
    return whole_package(tree.cached(_modules)[module])


def _modules(tree: Tree) -> dict[Module, list[str]]:
    files: dict[Module, list[str]] = {}
    for path in tree.providers(SOURCE):
        files.setdefault(module_of(tree, path), []).append(path)
    return files


def _module_in(tree: Tree, folder: str) -> Module:
    above = folders_above(child_of(folder, "."))
    projects = tree.cached(_project_folders)
    for top in above:
        if tree.is_file(child_of(top, MANIFEST)):
            placed = tree.cached(placed_targets, top)
            if found := next((Module(place, _as_name(placed[place])) for place in above if place in placed), None):
                return found
            if found := _by_convention(top, folder):
                return found
        elif top not in projects:
            continue
        return _named_after(tree, top)
    by_convention = (_by_convention(top, folder, ("Sources", "Tests")) for top in reversed(above))
    return next(filter(None, by_convention), None) or _named_after(tree, "")


def _by_convention(package: str, folder: str, parents: Sequence[str] = _TARGET_PARENTS) -> Module | None:
    steps = folder[len(package) :].strip("/").split("/")
    if len(steps) > 1 and steps[0] in parents:
        return Module(child_of(package, "/".join(steps[:2])), _as_name(steps[1]))
    return None


def _project_folders(tree: Tree) -> dict[str, str]:
    """The name of each Xcode project, by the folder that holds it."""
    bundles = [folder_of(path) for path in tree.files_named("project.pbxproj")]
    return {folder_of(bundle): bundle.rpartition("/")[2].removesuffix(".xcodeproj") for bundle in bundles}


def _named_after(tree: Tree, folder: str) -> Module:
    name = tree.cached(_project_folders).get(folder) or folder.rpartition("/")[2] or tree.root_name()
    return Module(folder, _as_name(name))


def _as_name(target: str) -> str:
    return re.sub(r"\W", "_", target)
