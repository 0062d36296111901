"""Where a TypeScript or JavaScript import leads."""

import posixpath
import re
from collections.abc import Sequence

from ctxe_index.base.paths import child_of, folder_of, join
from ctxe_index.languages.typescript.exports import mapped_targets
from ctxe_index.languages.typescript.lookups import lookups_for
from ctxe_index.languages.typescript.manifests import best_pattern
from ctxe_index.languages.typescript.outputs import referenced_source, stated_source, usual_source
from ctxe_index.languages.typescript.packages import file_in_package, first_file, folder_entry
from ctxe_index.languages.typescript.probing import Lookup, exact_file, file_at, file_or_index, substitutes
from ctxe_index.languages.typescript.tsconfig import load_config
from ctxe_index.languages.typescript.workspaces import (
    dependency_on,
    manifest_in,
    package_named,
    packages_above,
    split_specifier,
)
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, OUTSIDE, UNRESOLVED, Link, Tree, resolved

MAX_PRIVATE_HOPS = 4
_RELATIVE = re.compile(r"\.\.?(?:[/\\]|$)")
_NAMES_AN_ASSET = re.compile(r"\.(?![cm]?[jt]sx?$)[^.]+$")
_LOADERS_AND_QUERY = re.compile(r"^.*!|(?<=.)[?#].*$")
_PLATFORMS = [Lookup("both", (suffix,)) for suffix in (".native", ".ios", ".android", ".web")]


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    specifier, lookups = statement.specifier, tree.cached(lookups_for, path, statement.form)
    links = _resolve(tree, path, specifier, lookups)
    if links[0].target is None and ("!" in specifier or "?" in specifier or "#" in specifier):
        return _resolve(tree, path, _LOADERS_AND_QUERY.sub("", specifier), lookups)
    return links


def _resolve(tree: Tree, importer: str, specifier: str, lookups: tuple[Lookup, ...]) -> Sequence[Link]:
    if not _RELATIVE.match(specifier):
        return tree.cached(_bare, specifier, lookups)
    specifier = specifier.replace("\\", "/")
    path = posixpath.normpath(f"{importer}/../{specifier}")  # As `join` does, in half the time.
    if path == ".." or path.startswith("../"):
        return OUTSIDE
    is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
    return tree.cached(_relative, "" if path == "." else path, is_folder, lookups)


def _relative(tree: Tree, path: str, is_folder: bool, lookups: tuple[Lookup, ...]) -> Sequence[Link]:
    for lookup in lookups:
        links = _at(tree, path, is_folder, lookup)
        if links == UNRESOLVED and lookup.config:
            others = (_at(tree, other, is_folder, lookup) for other in _in_other_roots(tree, path, lookup.config))
            links = next((found for found in others if found[0].target), links)
        if links != UNRESOLVED:
            return links
    return UNRESOLVED


def _in_other_roots(tree: Tree, path: str, config: str) -> list[str]:
    roots = [child_of(root, "") for root in tree.cached(load_config, config).root_dirs]
    own = max((root for root in roots if path.startswith(root)), key=len, default=None)
    return [] if own is None else [root + path.removeprefix(own) for root in roots if root != own]


def _at(tree: Tree, path: str, is_folder: bool, lookup: Lookup) -> Sequence[Link]:
    if not is_folder and (found := file_at(tree, path, lookup)):
        # A style sheet is imported no less for having its types declared beside it.
        is_declared_asset = found != path and _NAMES_AN_ASSET.search(path, path.rfind("/") + 2) and tree.is_file(path)
        return resolved(found, path) if is_declared_asset else resolved(found)
    takes_folders = lookup.is_lenient or (lookup.implicit and lookup.resolution != "classic")
    if takes_folders and (found := folder_entry(tree, path, lookup)):
        return resolved(found)
    if not lookup.is_lenient:
        return UNRESOLVED
    if "node_modules" in path.split("/"):
        return EXTERNAL
    holder = next(iter(tree.cached(packages_above, folder_of(path))), "")
    if found := stated_source(tree, holder, path, lookup) or referenced_source(tree, path, lookup):
        return resolved(found)
    if not tree.is_folder(folder_of(path)):
        return resolved(found) if (found := usual_source(tree, holder, path, lookup)) else UNRESOLVED
    # Mobile bundlers pick one of several files by the platform.
    variants = (file_or_index(tree, path, platform) for platform in _PLATFORMS)
    return resolved(*filter(None, variants)) or UNRESOLVED


def _bare(tree: Tree, specifier: str, lookups: tuple[Lookup, ...]) -> Sequence[Link]:
    misses = []
    for lookup in lookups:
        links = _by_name(tree, specifier, lookup)
        if links[0].target:
            return links
        if lookup.is_lenient and links != EXTERNAL:
            misses.append(links)
    return misses[0] if misses else EXTERNAL


def _by_name(tree: Tree, specifier: str, lookup: Lookup, hops: int = 0) -> Sequence[Link]:
    aliased = _by_config(tree, specifier, lookup)
    if aliased and aliased[0].target:
        return aliased
    if lookup.ancestors:
        paths = filter(None, (join(folder, specifier) for folder in lookup.ancestors))
        return next((resolved(found) for path in paths if (found := file_at(tree, path, lookup))), UNRESOLVED)
    if specifier.startswith("#"):
        return _private(tree, specifier, lookup, hops)
    if specifier.startswith("/"):
        # A development server serves the package's folder, and `public` in it, at the top.
        found = first_file(tree, lookup.package, [f".{specifier}", f"public{specifier}"], lookup)
        return resolved(found) if found else OUTSIDE
    is_alias = specifier.startswith(("@/", "~/"))  # No package can have such a name.
    links = _in_package(tree, specifier, lookup) or _in_type_roots(tree, specifier, lookup)
    return links or aliased or (UNRESOLVED if is_alias else EXTERNAL)


def _by_config(tree: Tree, specifier: str, lookup: Lookup) -> Sequence[Link]:
    """By `paths` or `baseUrl`. Empty where they have nothing to say about the name."""
    if lookup.config is None:
        return ()
    config = tree.cached(load_config, lookup.config)
    match = best_pattern(config.paths, specifier)
    if match:
        key, star = match
        targets = config.paths[key]
    else:
        key, star = "*", specifier
        targets = [] if config.base_url is None else [child_of(config.base_url, "*")]
    misses = []
    for target, is_exact in substitutes(targets, star):
        path = join("", target)
        if path is not None and is_exact and (found := exact_file(tree, path, lookup)):
            return resolved(found)
        links = OUTSIDE if path is None else _at(tree, path, star.endswith("/"), lookup)
        if links[0].target:
            return links
        misses.append(links)
    # A pattern that takes every name also takes those of real packages.
    return () if key.startswith("*") else next((miss for miss in misses if miss != UNRESOLVED), UNRESOLVED)


def _private(tree: Tree, specifier: str, lookup: Lookup, hops: int) -> Sequence[Link]:
    for target in mapped_targets(manifest_in(tree, lookup.package).get("imports"), specifier, lookup):
        if target.startswith("."):
            if found := first_file(tree, lookup.package, [target], lookup._replace(implicit=lookup.is_lenient)):
                return resolved(found)
        elif hops < MAX_PRIVATE_HOPS and (links := _by_name(tree, target, lookup, hops + 1)) != UNRESOLVED:
            return links
    return UNRESOLVED


def _in_package(tree: Tree, specifier: str, lookup: Lookup) -> Sequence[Link]:
    """Empty where the package is not in the tree."""
    name, subpath = split_specifier(specifier)
    package = tree.cached(package_named, lookup.package, name)
    if package is None:
        return ()
    attempts = lookup.types_first()
    is_own = package == lookup.package and "exports" in manifest_in(tree, package)
    if is_own and lookup.config and lookup.resolution in ("node16", "bundler"):
        # A package's name for itself always goes by `exports`, and with `allowJs` in one pass.
        own = lookup._replace(uses_exports=True)
        is_one_pass = tree.cached(load_config, lookup.config).allows_js
        attempts = (*((own,) if is_one_pass else own.types_first()), *attempts)
    found = next(filter(None, (file_in_package(tree, package, subpath, attempt) for attempt in attempts)), None)
    return resolved(found) if found else UNRESOLVED


def _in_type_roots(tree: Tree, specifier: str, lookup: Lookup) -> Sequence[Link]:
    """The compiler's last resort, for a name that no package has."""
    roots = tree.cached(load_config, lookup.config).type_roots if lookup.config and lookup.files == "any" else ()
    for path in filter(None, (join(root, specifier) for root in roots)):
        found = file_at(tree, path, lookup) or folder_entry(tree, path, lookup)
        if (
            found
            and found.endswith(".d.ts")
            and not dependency_on(tree, lookup.package, split_specifier(specifier)[0])[1]
        ):
            return resolved(found)
    return ()
