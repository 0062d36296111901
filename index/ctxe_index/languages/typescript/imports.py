"""Where a TypeScript or JavaScript import leads."""

import posixpath
import re
from collections.abc import Sequence

from ctxe_index.base.paths import child_of, folder_of, folders_above, join
from ctxe_index.languages.typescript import nuxt, sveltekit
from ctxe_index.languages.typescript.aliases import Aliases, bundler_aliases
from ctxe_index.languages.typescript.exports import mapped_targets
from ctxe_index.languages.typescript.lookups import lookups_for
from ctxe_index.languages.typescript.manifests import best_pattern, filter_globs
from ctxe_index.languages.typescript.outputs import referenced_source, stated_source, usual_source
from ctxe_index.languages.typescript.packages import file_in_package, first_file, folder_entry
from ctxe_index.languages.typescript.probing import Lookup, exact_file, file_at, file_or_index, substitutes
from ctxe_index.languages.typescript.specifiers import GLOB, URL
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
_FROM_FIRST_WILDCARD = re.compile(r"/[^/]*[*?\[{(].*")
_PLATFORMS = [Lookup("both", (suffix,)) for suffix in (".native", ".ios", ".android", ".web")]


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    specifier, lookups = statement.specifier, tree.cached(lookups_for, path, statement.form)
    if statement.form == GLOB:
        return _globbed(tree, path, statement, lookups[-1])
    if statement.form == URL:
        specifier = specifier if specifier.startswith((".", "/")) else f"./{specifier}"
    links = _resolve(tree, path, specifier, lookups)
    if links[0].target is None and ("!" in specifier or "?" in specifier or "#" in specifier):
        links = _resolve(tree, path, _LOADERS_AND_QUERY.sub("", specifier), lookups)
    # A URL may name a file that is yet to be written, and a framework generates the types of each route.
    return EXTERNAL if links == UNRESOLVED and (statement.form == URL or "/$types" in specifier) else links


def _globbed(tree: Tree, importer: str, statement: Import, lookup: Lookup) -> Sequence[Link]:
    def placed(pattern: str) -> str | None:
        if pattern.startswith((".", "/")):
            return join(folder_of(importer) if pattern[0] == "." else lookup.package, pattern.lstrip("/"))
        aliases = (tree.cached(load_config, lookup.config).paths if lookup.config else {}) | _aliases(tree, lookup)
        match = best_pattern(aliases, pattern)
        return join("", aliases[match[0]][0].replace("*", match[1], 1)) if match and aliases[match[0]] else pattern

    pattern = placed(statement.specifier)
    if pattern is None:
        return OUTSIDE
    # The importer's own folder may be spelled like a pattern, as `[slug]` is.
    own = max((above for above in folders_above(importer) if pattern.startswith(child_of(above, ""))), key=len)
    start = len(child_of(own, ""))
    rest, left_out = (
        pattern[start:],
        [other.removeprefix(pattern[:start]) for other in filter(None, map(placed, statement.names))],
    )
    fixed = _FROM_FIRST_WILDCARD.sub("", f"/{rest}")
    folder = join(own, "." + (folder_of(fixed) if fixed == f"/{rest}" else fixed)) or ""
    candidates = [path[start:] for path in tree.files_below(folder) if path != importer]
    found = [pattern[:start] + path for path in filter_globs(candidates, [rest], left_out)]
    return resolved(*found) or EXTERNAL  # A pattern may well match nothing.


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
    if lookup.is_lenient and not (aliased and aliased[0].target):
        aliased = _by_patterns(tree, specifier, _aliases(tree, lookup), lookup) or aliased
    if aliased and (aliased[0].target or aliased == EXTERNAL):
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
    if best_pattern(config.paths, specifier) or config.base_url is None:
        return _by_patterns(tree, specifier, config.paths, lookup)
    return _by_patterns(tree, specifier, {"*": [child_of(config.base_url, "*")]}, lookup)


def _aliases(tree: Tree, lookup: Lookup) -> Aliases:
    """What bundlers and frameworks add to the compiler's `paths`."""
    return tree.cached(_aliases_of, lookup.package)


def _aliases_of(tree: Tree, package: str) -> Aliases:
    inherited = tree.cached(_aliases_of, folder_of(package)) if package else {}
    if package and not tree.is_file(child_of(package, "package.json")):
        return inherited
    return inherited | bundler_aliases(tree, package) | sveltekit.aliases(tree, package) | nuxt.aliases(tree, package)


def _by_patterns(tree: Tree, specifier: str, patterns: Aliases, lookup: Lookup) -> Sequence[Link]:
    if not (match := best_pattern(patterns, specifier)):
        return ()
    key, star = match
    if not patterns[key] and key.startswith("#"):
        return EXTERNAL
    # Only a lenient lookup asks whose import it is, so all projects share the compiler's answer.
    shared = lookup if lookup.is_lenient else lookup._replace(config=None, package="")
    links = tree.cached(_first_target, tuple(patterns[key]), star, shared)
    # A pattern that takes every name also takes those of real packages.
    return () if key.startswith("*") and not links[0].target else links


def _first_target(tree: Tree, targets: tuple[str, ...], star: str, lookup: Lookup) -> Sequence[Link]:
    misses = []
    for target, is_exact in substitutes(targets, star):
        path = join("", target)
        if path is not None and is_exact and (found := exact_file(tree, path, lookup)):
            return resolved(found)
        links = OUTSIDE if path is None else _at(tree, path, star.endswith("/"), lookup)
        if links[0].target:
            return links
        misses.append(links)
    return next((miss for miss in misses if miss != UNRESOLVED), UNRESOLVED)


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
