"""The entries of a package in the tree: `exports`, `typesVersions`, `types` and `main`."""

from ctxe_index.base.paths import child_of, join
from ctxe_index.languages.typescript.exports import exported_targets
from ctxe_index.languages.typescript.manifests import Json, best_pattern, strings, table
from ctxe_index.languages.typescript.outputs import bundled_source, stated_source, usual_source
from ctxe_index.languages.typescript.probing import (
    TYPESCRIPT,
    Files,
    Lookup,
    Substitute,
    exact_file,
    file_at,
    file_or_index,
    index_in,
    substitutes,
)
from ctxe_index.languages.typescript.versions import satisfies
from ctxe_index.languages.typescript.workspaces import manifest_in
from ctxe_index.model.links import Tree

_ENTRY_FIELDS: dict[Files, tuple[str, ...]] = {
    "types": ("typings", "types", "main"),
    "scripts": ("main",),
    "both": ("typings", "types", "main"),
    "any": ("typings", "types", "main", "module", "source", "browser"),
    "runnable": ("main", "module", "source", "browser", "typings", "types"),
}


def folder_entry(tree: Tree, folder: str, lookup: Lookup) -> str | None:
    if not tree.is_folder(folder):
        return None
    if not tree.is_file(child_of(folder, "package.json")):
        return index_in(tree, folder, lookup)
    manifest = manifest_in(tree, folder)
    entries = [entry for key in _ENTRY_FIELDS[lookup.files] for entry in strings(manifest.get(key)) if entry]
    versioned = _versioned(manifest, join("", entries[0]) or "" if entries else "index", lookup)
    if not lookup.is_lenient:
        # The compiler reads only the first of the fields that is there.
        if versioned:
            return _first_substitute(tree, folder, versioned, lookup)
        return first_file(tree, folder, entries[:1], lookup) or index_in(tree, folder, lookup)
    found = _first_substitute(tree, folder, versioned, lookup) or first_file(tree, folder, entries, lookup)
    return found or index_in(tree, folder, lookup) or bundled_source(tree, folder, entries)


def file_in_package(tree: Tree, package: str, subpath: str, lookup: Lookup) -> str | None:
    manifest = manifest_in(tree, package)
    if lookup.uses_exports and manifest.get("exports") is not None:
        targets = exported_targets(manifest["exports"], subpath.removesuffix("/"), lookup)
        found = first_file(tree, package, targets, lookup._replace(implicit=lookup.is_lenient))
        return found or (bundled_source(tree, package, targets) if subpath == "." and lookup.is_lenient else None)
    if subpath == ".":
        return folder_entry(tree, package, lookup._replace(implicit=True))
    if versioned := _versioned(manifest, subpath.removeprefix("./"), lookup):
        found = _first_substitute(tree, package, versioned, lookup)
        if found or not lookup.is_lenient:
            return found
    path = join(package, subpath)
    if path is None:
        return None
    # Since version 7, the compiler passes over a final slash here.
    file = None if subpath.endswith("/") and lookup.version < (7, 0) else file_at(tree, path, lookup)
    return (
        stated_source(tree, package, path, lookup)
        or file
        or folder_entry(tree, path, lookup)
        or _unbuilt(tree, package, path, lookup)
    )


def first_file(tree: Tree, package: str, targets: list[str], lookup: Lookup) -> str | None:
    """The first target that is there, or that a build would write: then its source."""
    for target in targets:
        path = join(package, target)
        if path is None:
            continue
        found = stated_source(tree, package, path, lookup) or _entry_at(tree, path, lookup)
        if found := found or _unbuilt(tree, package, path, lookup):
            return found
    return None


def _entry_at(tree: Tree, path: str, lookup: Lookup) -> str | None:
    if path.endswith(TYPESCRIPT) and lookup.files != "scripts":
        found = exact_file(tree, path, lookup)
        if found or not lookup.implicit:
            return found
    return file_or_index(tree, path, lookup)


def _unbuilt(tree: Tree, package: str, path: str, lookup: Lookup) -> str | None:
    return None if file_or_index(tree, path, lookup.lenient()) else usual_source(tree, package, path, lookup)


def _versioned(manifest: Json, name: str, lookup: Lookup) -> list[Substitute]:
    """What `typesVersions` puts in the place of a path inside the package."""
    versions = table(manifest.get("typesVersions")) if "types" in lookup.conditions else {}
    paths = next((table(paths) for wanted, paths in versions.items() if satisfies(lookup.version, wanted)), {})
    match = best_pattern(paths, name)
    return substitutes(strings(paths[match[0]]), match[1]) if match else []


def _first_substitute(tree: Tree, package: str, targets: list[Substitute], lookup: Lookup) -> str | None:
    for target, is_exact in targets:
        path = join(package, target)
        if (
            is_exact
            and path
            and not stated_source(tree, package, path, lookup)
            and (found := exact_file(tree, path, lookup))
        ):
            return found
        if found := first_file(tree, package, [target], lookup):
            return found
    return None
