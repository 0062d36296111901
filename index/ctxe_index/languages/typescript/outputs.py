"""The source behind a file that a build writes."""

import posixpath
import re
from typing import NamedTuple

from ctxe_index.base.paths import child_of, folder_of, join
from ctxe_index.languages.typescript.probing import Lookup, file_or_index, index_in
from ctxe_index.languages.typescript.projects import configs_in, with_references
from ctxe_index.languages.typescript.tsconfig import load_config
from ctxe_index.languages.typescript.wildcards import fixed_part
from ctxe_index.model.links import Tree
from ctxe_index.model.origins import is_library

_OUTPUT_FOLDERS = frozenset({"build", "cjs", "commonjs", "dist", "dts", "es", "esm", "lib", "out", "types", "umd"})
_SOURCE_FOLDERS = ("src", "source", "lib", "")
_BUILT_EXTENSION = re.compile(r"(?:\.d\.[cm]?ts|\.[cm]?jsx?)$")


class Output(NamedTuple):
    folder: str
    roots: tuple[str, ...]
    """The folders that it may mirror."""
    inputs: tuple[str, ...]
    """Each source lies in one of these. They end in a slash."""


def stated_source(tree: Tree, package: str, built: str, lookup: Lookup) -> str | None:
    """By the `outDir` and `declarationDir` of the package's configs. An installed package is taken as it was built."""
    if is_library(package):
        return None
    return _mirrored(tree, tree.cached(_package_outputs, package), built, lookup)


def referenced_source(tree: Tree, built: str, lookup: Lookup) -> str | None:
    """By those of the importer's config, and of the projects that it refers to."""
    return _mirrored(tree, tree.cached(_solution_outputs, lookup.config), built, lookup) if lookup.config else None


def usual_source(tree: Tree, package: str, built: str, lookup: Lookup) -> str | None:
    """By the folders' usual names."""
    parts = built.removeprefix(child_of(package, "")).split("/")
    while len(parts) > 1 and parts.pop(0) in _OUTPUT_FOLDERS:
        for source in _SOURCE_FOLDERS:
            if found := _source_at(tree, join(package, source, *parts) or "", lookup):
                return found
    return None


def bundled_source(tree: Tree, package: str, entries: list[str]) -> str | None:
    """A bundler names its output freely, and starts from `src/index`."""
    is_built = any((join("", entry) or "").partition("/")[0] in _OUTPUT_FOLDERS for entry in entries)
    return index_in(tree, child_of(package, "src"), Lookup()) if is_built else None


def _source_at(tree: Tree, path: str, lookup: Lookup) -> str | None:
    # The compiler makes x.mjs from x.mts. A bundler makes it from any source.
    lenient = lookup.lenient()
    return file_or_index(tree, path, lenient) or file_or_index(tree, _BUILT_EXTENSION.sub("", path), lenient)


def _mirrored(tree: Tree, outputs: list[Output], built: str, lookup: Lookup) -> str | None:
    for output in outputs:
        if f"{built}/".startswith(child_of(output.folder, "")):
            inner = built.removeprefix(output.folder).lstrip("/")
            for path in (join(root, inner) for root in output.roots):
                if path is not None and (found := _source_at(tree, path, lookup)) and found.startswith(output.inputs):
                    return found
    return None


def _package_outputs(tree: Tree, package: str) -> list[Output]:
    projects = [project for config in configs_in(tree, package) for project in tree.cached(with_references, config)]
    own = dict.fromkeys(project for project in projects if project.startswith(child_of(package, "")))
    return [output for project in own for output in tree.cached(_outputs_of, project)]


def _solution_outputs(tree: Tree, config: str) -> list[Output]:
    return [output for project in tree.cached(with_references, config) for output in tree.cached(_outputs_of, project)]


def _outputs_of(tree: Tree, project: str) -> list[Output]:
    config = tree.cached(load_config, project)
    if config.root_dir is not None:
        inputs = roots = [config.root_dir]
    else:
        # The default is the config's folder or the one that holds all sources, by the version and by `composite`.
        listed = [*map(fixed_part, config.include), *config.files] if config.out_dirs else []
        inputs = [path if tree.is_folder(path) else folder_of(path) for path in listed if join("", path) is not None]
        roots = [folder_of(project), posixpath.commonpath(inputs or [""]), *inputs]
    prefixes = tuple(child_of(folder, "") for folder in inputs)
    return [Output(folder, tuple(dict.fromkeys(roots)), prefixes) for folder in config.out_dirs]
