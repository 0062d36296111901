"""Entries of a package in the tree: `exports`, `imports` and `main`, and the sources behind build output."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxe_index.languages.links import Tree, child_of, join
from ctxe_index.languages.typescript.manifests import best_pattern, strings, table
from ctxe_index.languages.typescript.probing import file_at, file_or_index, index_in, without_built_extension
from ctxe_index.languages.typescript.tsconfig import load_config
from ctxe_index.languages.typescript.workspaces import manifest_in

_OUTPUT_FOLDERS = frozenset({"build", "cjs", "commonjs", "dist", "dts", "es", "esm", "lib", "out", "types", "umd"})
_SOURCE_FOLDERS = ("src", "source", "lib", "")
_TYPED_ENTRIES = ("types", "typings", "main", "module", "source", "browser")
_PLAIN_ENTRIES = ("main", "module", "source", "browser", "types", "typings")


class Importer(NamedTuple):
    """All that matters about the importing file. Equal for many files, so that they share their answers."""

    typed: bool
    requires: bool
    config: str | None
    package: str


def file_or_folder(tree: Tree, path: str, typed: bool) -> str | None:
    return file_at(tree, path, typed) or folder_entry(tree, path, typed)


def folder_entry(tree: Tree, folder: str, typed: bool) -> str | None:
    if not tree.is_folder(folder):
        return None
    manifest = manifest_in(tree, folder) if tree.is_file(child_of(folder, "package.json")) else {}
    entries = [entry for key in (_TYPED_ENTRIES if typed else _PLAIN_ENTRIES) for entry in strings(manifest.get(key))]
    return first_file(tree, folder, entries, typed) or index_in(tree, folder, typed) or _bundled(tree, folder, entries)


def exported_file(tree: Tree, package: str, subpath: str, importer: Importer) -> str | None:
    exports = manifest_in(tree, package).get("exports")
    if exports is None:
        if subpath == ".":
            return folder_entry(tree, package, importer.typed)
        path = join(package, subpath)
        if path is None:
            return None
        return file_or_folder(tree, path, importer.typed) or source_of(tree, package, path)
    if not any(key.startswith(".") for key in table(exports)):
        exports = {".": exports}
    targets = mapped_targets(tree, exports, subpath, importer)
    found = first_file(tree, package, targets, importer.typed)
    return found or (_bundled(tree, package, targets) if subpath == "." else None)


def mapped_targets(tree: Tree, mapping: object, name: str, importer: Importer) -> list[str]:
    """What `exports` or `imports` offers for a name: under the conditions that hold, and then under any other."""
    match = best_pattern(table(mapping), name)
    if match is None:
        return []
    conditions = {"default", "node", "require" if importer.requires else "import"}
    if importer.typed:
        conditions.add("types")
    if importer.config:
        conditions.update(tree.cached(load_config, importer.config).conditions)
    offers = sorted(_offers(table(mapping)[match[0]], conditions), key=lambda offer: not offer[1])
    if offers and offers[0] == (None, True):
        return []
    return [target.replace("*", match[1]) for target, _ in offers if target is not None]


def first_file(tree: Tree, package: str, targets: list[str], typed: bool) -> str | None:
    for target in targets:
        path = join(package, target)
        if path is not None and (found := file_or_index(tree, path, typed) or source_of(tree, package, path)):
            return found
    return None


def source_of(tree: Tree, package: str, built: str) -> str | None:
    """The source of a file that a build would write: by the package's configs, else by the folders' usual names."""
    stem = without_built_extension(built)
    stems = [
        child_of(source, stem.removeprefix(f"{output}/"))
        for output, source in tree.cached(_outputs, package)
        if stem.startswith(f"{output}/")
    ]
    parts = stem.removeprefix(child_of(package, "")).split("/")
    while len(parts) > 1 and parts.pop(0) in _OUTPUT_FOLDERS:
        stems += [join(package, source, *parts) or "" for source in _SOURCE_FOLDERS]
    return next(filter(None, (file_or_index(tree, stem, True) for stem in stems)), None)


def _bundled(tree: Tree, package: str, entries: list[str]) -> str | None:
    """A bundler names its output freely, and starts from `src/index`."""
    is_built = any((join("", entry) or "").partition("/")[0] in _OUTPUT_FOLDERS for entry in entries)
    return index_in(tree, child_of(package, "src"), True) if is_built else None


def _outputs(tree: Tree, package: str) -> list[tuple[str, str]]:
    """Each output folder that a config of the package names, with a folder that it may be built from."""
    prefix = child_of(package, "tsconfig")
    paths = [path for path in tree.files_in(package) if path.startswith(prefix) and path.endswith(".json")]
    pairs = []
    for config in (tree.cached(load_config, path) for path in paths):
        included = [pattern.partition("*")[0].rstrip("/") for pattern in config.include]
        sources = [*included, package] if config.root_dir is None else [config.root_dir]
        pairs += [(output, source) for output in config.out_dirs for source in sources]
    return pairs


def _offers(value: object, conditions: set[str]) -> Iterator[tuple[str | None, bool]]:
    """Each target in the order of the text, and whether its conditions hold. None withholds the name."""
    pending = [(value, True)]
    while pending:
        value, holds = pending.pop()
        if isinstance(value, dict):
            pending += [(inner, holds and key in conditions) for key, inner in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(inner, holds) for inner in reversed(value)]
        elif value is None or isinstance(value, str):
            yield value, holds
