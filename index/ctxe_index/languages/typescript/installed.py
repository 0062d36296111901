"""Where an import leads among the packages in `node_modules`. Declarations win over JavaScript, as with `tsc`."""

import posixpath
from collections.abc import Iterator, Sequence

from ctxe_index.base.paths import child_of, folder_of
from ctxe_index.languages.typescript.exports import mapped_targets
from ctxe_index.languages.typescript.lookups import lookups_for
from ctxe_index.languages.typescript.packages import file_in_package, first_file, folder_entry
from ctxe_index.languages.typescript.probing import Lookup, file_at
from ctxe_index.languages.typescript.specifiers import AS_REQUIRE, REQUIRE
from ctxe_index.languages.typescript.workspaces import manifest_in, packages_above, split_specifier
from ctxe_index.model.facts import Import
from ctxe_index.model.links import Link, Tree, resolved
from ctxe_index.model.origins import is_library

MAX_FOLDERS_ABOVE = 8


def link_installed(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    specifier, folder, lookup = statement.specifier, folder_of(path), _lookup_for(tree, path, statement.form)
    if specifier.partition("/")[0] in (".", ".."):
        found = _relative(tree, posixpath.normpath(child_of(folder, specifier)), lookup)
    elif specifier.startswith("#") and is_library(path):
        found = _private(tree, folder, specifier, lookup)
    else:
        found = tree.cached(_by_name, tree.cached(module_folders, folder), specifier, lookup)
    return resolved(found) if found else ()


def module_folders(tree: Tree, folder: str) -> tuple[str, ...]:
    """Each `node_modules` that code in a folder sees, the nearest first."""
    own = tree.installed(child_of(folder, "node_modules"))
    if folder:
        return tuple(dict.fromkeys([*filter(None, [own]), *tree.cached(module_folders, folder_of(folder))]))
    # The root may be one part of a repository.
    above = ("../" * count + "node_modules" for count in range(1, MAX_FOLDERS_ABOVE))
    stated = (path for path in tree.environments() if path.endswith("/node_modules"))
    return tuple(dict.fromkeys(filter(None, [own, *map(tree.installed, above), *stated])))


def _lookup_for(tree: Tree, path: str, form: str) -> Lookup:
    if is_library(path):
        mode = "require" if form in (REQUIRE, AS_REQUIRE) or path.endswith((".cts", ".cjs")) else "import"
        return Lookup("both", conditions=frozenset({mode, "types"}))
    own = tree.cached(lookups_for, path, form)[0]
    conditions = own.conditions | {"types"}
    return Lookup("both", uses_exports=own.uses_exports, conditions=conditions, version=own.version)


def _attempts(lookup: Lookup) -> Iterator[Lookup]:
    yield lookup._replace(files="types")
    # The importer's config may not be the one by which it is built.
    yield lookup._replace(files="types", uses_exports=True, conditions=lookup.conditions | {"import", "require"})
    yield lookup._replace(files="scripts")
    yield lookup.lenient()


def _relative(tree: Tree, path: str, lookup: Lookup) -> str | None:
    if not is_library(path):
        folder = tree.installed(folder_of(path))
        path = child_of(folder, posixpath.basename(path)) if folder else path
    found = (file_at(tree, path, attempt) or folder_entry(tree, path, attempt) for attempt in _attempts(lookup))
    return next(filter(None, found), None)


def _private(tree: Tree, folder: str, specifier: str, lookup: Lookup) -> str | None:
    for package in tree.cached(packages_above, folder)[:1]:
        for attempt in _attempts(lookup):
            targets = mapped_targets(manifest_in(tree, package).get("imports"), specifier, attempt)
            if found := first_file(tree, package, targets, attempt):
                return found
    return None


def _by_name(tree: Tree, folders: tuple[str, ...], specifier: str, lookup: Lookup) -> str | None:
    name, subpath = split_specifier(specifier)
    declarations = "@types/" + name.removeprefix("@").replace("/", "__")
    for attempt in _attempts(lookup) if name and ":" not in name else ():
        for folder in folders:
            for candidate in (name, declarations) if attempt.files == "types" else (name,):
                package = tree.installed(f"{folder}/{candidate}")
                if package is not None and (found := file_in_package(tree, package, subpath, attempt)):
                    return found
    return None
