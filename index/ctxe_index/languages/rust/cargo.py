"""What `Cargo.toml` says about a package's crates and about those that it can name."""

from typing import Any, NamedTuple

from ctxe_index.base.paths import child_of, folder_of, folders_above, join
from ctxe_index.languages.manifests import read_toml
from ctxe_index.model.links import EXTERNAL, OUTSIDE, UNRESOLVED, Link, Tree

Table = dict[str, Any]

_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "dev_dependencies", "build-dependencies")
_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")


class Package(NamedTuple):
    folder: str
    library: str | None
    library_name: str
    roots: tuple[str, ...]
    """The root files that the manifest names or implies, besides those in `_TARGET_FOLDERS`."""
    is_2015: bool
    """In that edition the path of a `use` starts at the crate's root."""

    def has_root(self, path: str) -> bool:
        return path in self.roots or any(folder_of(path) == child_of(self.folder, name) for name in _TARGET_FOLDERS)


def package_of(tree: Tree, path: str) -> Package | None:
    return next(filter(None, (tree.cached(_package, folder) for folder in folders_above(path))), None)


def crates(tree: Tree, folder: str) -> dict[str, Link]:
    """The root file of each crate that a package's code can name."""
    manifest = tree.cached(_manifest, folder)
    home, workspace = _workspace(tree, folder)
    patches = {name: entry for source in _table(workspace, "patch").values() for name, entry in _table(source).items()}
    found = {}
    for holder in [manifest, *_table(manifest, "target").values()]:
        for name, entry in (item for table in _DEPENDENCY_TABLES for item in _table(holder, table).items()):
            base = folder
            if _table(entry).get("workspace"):
                base, entry = home, _table(workspace, "workspace", "dependencies", name)
            renamed = _text(entry, "package")
            if not _text(entry, "path"):
                base, entry = home, patches.get(renamed or name)
            library_name, link = _library(tree, base, _text(entry, "path"))
            found[library_name if library_name and not renamed else _as_crate(name)] = link
    if (own := tree.cached(_package, folder)) and own.library:
        found.setdefault(own.library_name, Link("resolved", own.library))
    return found


def _library(tree: Tree, base: str, place: str) -> tuple[str, Link]:
    if not place:
        return "", EXTERNAL[0]
    if (folder := join(base, place)) is None:
        return "", OUTSIDE[0]
    package = tree.cached(_package, folder)
    return (
        (package.library_name, Link("resolved", package.library)) if package and package.library else ("", *UNRESOLVED)
    )


def _package(tree: Tree, folder: str) -> Package | None:
    manifest = tree.cached(_manifest, folder)
    # A manifest that cannot be read still marks a package, with Cargo's default layout.
    if manifest is None or ("workspace" in manifest and "package" not in manifest):
        return None
    library = join(folder, _text(manifest, "lib", "path") or "src/lib.rs")
    targets = [target for kind in ("bin", "test", "example", "bench") for target in _list(manifest, kind)]
    places = ["src/main.rs", _text(manifest, "package", "build") or "build.rs", *(_text(t, "path") for t in targets)]
    roots = [library, *(join(folder, place) for place in places if place)]
    return Package(
        folder,
        library if library and tree.is_file(library) else None,
        _as_crate(_text(manifest, "lib", "name") or _text(manifest, "package", "name")),
        tuple(root for root in roots if root and tree.is_file(root)),
        "package" in manifest and _table(manifest, "package").get("edition", "2015") == "2015",
    )


def _workspace(tree: Tree, folder: str) -> tuple[str, Table | None]:
    """The folder and manifest of the workspace; a package that is in none is its own."""
    own = tree.cached(_manifest, folder)
    named = _text(own, "package", "workspace")
    for home in [join(folder, named)] if named else [folder, *folders_above(folder)]:
        if home is not None and "workspace" in (manifest := tree.cached(_manifest, home) or {}):
            return home, manifest
    return folder, own


def _manifest(tree: Tree, folder: str) -> Table | None:
    return read_toml(tree, child_of(folder, "Cargo.toml"))


def _as_crate(package: str) -> str:
    return package.replace("-", "_")


def _table(value: object, *keys: str) -> Table:
    for key in keys:
        value = _table(value).get(key)
    return value if isinstance(value, dict) else {}


def _text(table: object, *keys: str) -> str:
    value = _table(table, *keys[:-1]).get(keys[-1])
    return value if isinstance(value, str) else ""


def _list(table: Table, key: str) -> list[Any]:
    value = table.get(key)
    return value if isinstance(value, list) else []
