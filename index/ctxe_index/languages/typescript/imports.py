"""Where a TypeScript or JavaScript import leads."""

import re
from collections.abc import Sequence

from ctxe_index.languages.facts import Import
from ctxe_index.languages.links import (
    EXTERNAL,
    OUTSIDE,
    UNRESOLVED,
    Link,
    Tree,
    child_of,
    folder_of,
    join,
    resolved,
)
from ctxe_index.languages.typescript.manifests import best_pattern
from ctxe_index.languages.typescript.packages import (
    Importer,
    exported_file,
    file_or_folder,
    first_file,
    folder_entry,
    mapped_targets,
    source_of,
)
from ctxe_index.languages.typescript.probing import file_at
from ctxe_index.languages.typescript.specifiers import REQUIRE
from ctxe_index.languages.typescript.tsconfig import config_for, load_config
from ctxe_index.languages.typescript.workspaces import manifest_in, package_named, packages_above, split_specifier

_JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs")
_RELATIVE = re.compile(r"\.\.?(?:[/\\]|$)")
_NAMES_A_FOLDER = re.compile(r"(?:^|/)\.{0,2}$")
_LOADERS_AND_QUERY = re.compile(r"^.*!|(?<=.)[?#].*$")
_PLATFORMS = (".native", ".ios", ".android", ".web")


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    folder, specifier = folder_of(path), statement.specifier
    requires = statement.form == REQUIRE or path.endswith((".cts", ".cjs"))
    package = next(iter(tree.cached(packages_above, folder)), "")
    importer = Importer(not path.endswith(_JAVASCRIPT), requires, config_for(tree, path), package)
    links = _resolve(tree, folder, specifier, importer)
    if links[0].target is None and (plain := _LOADERS_AND_QUERY.sub("", specifier)) != specifier:
        return _resolve(tree, folder, plain, importer)
    return links


def _resolve(tree: Tree, folder: str, specifier: str, importer: Importer) -> Sequence[Link]:
    if not _RELATIVE.match(specifier):
        return tree.cached(_bare, specifier, importer)
    specifier = specifier.replace("\\", "/")
    path = join(folder, specifier)
    if path is None:
        return OUTSIDE
    links = tree.cached(_at, path, bool(_NAMES_A_FOLDER.search(specifier)), importer)
    if links == UNRESOLVED and importer.config:
        return _in_merged_roots(tree, path, importer.config, importer.typed) or links
    return links


def _at(tree: Tree, path: str, is_folder: bool, importer: Importer) -> Sequence[Link]:
    typed = importer.typed
    suffixes = tree.cached(load_config, importer.config).module_suffixes if importer.config else []
    for suffix in suffixes[: suffixes.index("")] if "" in suffixes else suffixes:
        if found := _variant(tree, path, suffix, typed):
            return resolved(found)
    if found := (folder_entry if is_folder else file_or_folder)(tree, path, typed):
        return resolved(found)
    if "node_modules" in path.split("/"):
        return EXTERNAL
    holder = next(iter(tree.cached(packages_above, folder_of(path))), "")
    if not tree.is_folder(folder_of(path)) and (found := source_of(tree, holder, path)):
        return resolved(found)
    # Mobile bundlers pick one of several files by the platform.
    return resolved(*filter(None, (_variant(tree, path, suffix, typed) for suffix in _PLATFORMS))) or UNRESOLVED


def _variant(tree: Tree, path: str, suffix: str, typed: bool) -> str | None:
    found = file_at(tree, path + suffix, typed)
    return found or (file_at(tree, child_of(path, f"index{suffix}"), typed) if tree.is_folder(path) else None)


def _in_merged_roots(tree: Tree, path: str, config: str, typed: bool) -> Sequence[Link]:
    roots = tree.cached(load_config, config).root_dirs
    holders = [child_of(root, "") for root in roots if path.startswith(child_of(root, ""))]
    for root in roots if holders else ():
        if found := file_or_folder(tree, child_of(root, path.removeprefix(max(holders, key=len))), typed):
            return resolved(found)
    return ()


def _bare(tree: Tree, specifier: str, importer: Importer) -> Sequence[Link]:
    aliased = _by_config(tree, specifier, importer)
    if aliased and aliased[0].target:
        return aliased
    if specifier.startswith("#"):
        return _private(tree, specifier, importer)
    if specifier.startswith("/"):
        # A development server serves the package's folder, and `public` in it, at the top.
        found = first_file(tree, importer.package, [f".{specifier}", f"public{specifier}"], importer.typed)
        return resolved(found) if found else OUTSIDE
    is_alias = specifier.startswith(("@/", "~/"))  # No package can have such a name.
    return _in_package(tree, specifier, importer) or aliased or (UNRESOLVED if is_alias else EXTERNAL)


def _by_config(tree: Tree, specifier: str, importer: Importer) -> Sequence[Link]:
    """By `paths` or `baseUrl`. Empty where they have nothing to say about the name."""
    if importer.config is None:
        return ()
    config = tree.cached(load_config, importer.config)
    match = best_pattern(config.paths, specifier)
    targets = [target.replace("*", match[1], 1) for target in config.paths[match[0]]] if match else []
    if not match and config.base_url is not None:
        targets = [child_of(config.base_url, specifier)]
    misses = []
    for target in targets:
        path = join("", target)
        links = OUTSIDE if path is None else tree.cached(_at, path, specifier.endswith("/"), importer)
        if links[0].target:
            return links
        misses.append(links)
    # A pattern that takes every name also takes those of real packages.
    is_specific = match is not None and not match[0].startswith("*")
    return next((miss for miss in misses if miss != UNRESOLVED), UNRESOLVED) if is_specific else ()


def _private(tree: Tree, specifier: str, importer: Importer) -> Sequence[Link]:
    targets = mapped_targets(tree, manifest_in(tree, importer.package).get("imports"), specifier, importer)
    for target in targets:
        if not target.startswith("."):
            return _in_package(tree, target, importer) or EXTERNAL
        if found := first_file(tree, importer.package, [target], importer.typed):
            return resolved(found)
    return UNRESOLVED


def _in_package(tree: Tree, specifier: str, importer: Importer) -> Sequence[Link]:
    """Empty where the package is not in the tree."""
    name, subpath = split_specifier(specifier)
    package = tree.cached(package_named, importer.package, name)
    if package is None:
        return ()
    found = exported_file(tree, package, subpath, importer)
    return resolved(found) if found else UNRESOLVED
