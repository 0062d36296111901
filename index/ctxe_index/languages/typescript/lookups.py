"""How a file's imports are looked up: as its compiler would, and then as a bundler or Node.js might."""

from ctxe_index.base.paths import extension_of, folder_of, folders_above
from ctxe_index.languages.typescript.probing import JAVASCRIPT, Lookup
from ctxe_index.languages.typescript.projects import configs_for
from ctxe_index.languages.typescript.specifiers import AS_IMPORT, AS_REQUIRE, DYNAMIC, REQUIRE
from ctxe_index.languages.typescript.tsconfig import Config, load_config
from ctxe_index.languages.typescript.workspaces import manifest_in, packages_above
from ctxe_index.model.links import Tree


def lookups_for(tree: Tree, path: str, form: str) -> tuple[Lookup, ...]:
    packages = tree.cached(packages_above, folder_of(path))
    lookups = tree.cached(_lookups, configs_for(tree, path), packages[0] if packages else "", extension_of(path), form)
    if lookups[0].resolution == "classic":
        ancestors = tuple(folders_above(path))
        return tuple(lookup if lookup.is_lenient else lookup._replace(ancestors=ancestors) for lookup in lookups)
    return lookups


def _lookups(tree: Tree, configs: tuple[str, ...], package: str, extension: str, form: str) -> tuple[Lookup, ...]:
    lookups: list[Lookup] = []
    for path in configs or (None,):
        config = tree.cached(load_config, path) if path else None
        mode = "require" if _requires(tree, config, package, extension, form) else "import"
        lookup = Lookup("both", conditions=frozenset({mode, "node", "types"}), config=path, package=package)
        if config:
            lookup = _configured(lookup, config, states_mode=form in (AS_IMPORT, AS_REQUIRE))
        if extension in JAVASCRIPT:
            # JavaScript runs as it is, so it means the file that would be loaded, and not its declarations.
            lookups.append(lookup.lenient()._replace(files="runnable", conditions=lookup.conditions - {"types"}))
        else:
            lookups += lookup.types_first() if lookup.resolution in ("classic", "node10") else [lookup]
            lookups.append(lookup.lenient())
    return tuple(lookups)


def _configured(lookup: Lookup, config: Config, *, states_mode: bool) -> Lookup:
    resolution = config.resolution
    conditions = lookup.conditions - {"node"} if resolution == "bundler" else lookup.conditions
    return lookup._replace(
        suffixes=config.module_suffixes,
        implicit=resolution != "node16" or "require" in conditions,
        resolution=resolution,
        uses_exports=states_mode if resolution in ("classic", "node10") else config.uses_exports,
        conditions=conditions.union(config.conditions),
        version=config.version,
    )


def _requires(tree: Tree, config: Config | None, package: str, extension: str, form: str) -> bool:
    """Whether the import is a `require` once it is compiled."""
    if form in (REQUIRE, AS_REQUIRE, AS_IMPORT):
        return form != AS_IMPORT
    resolution, module = (config.resolution, config.module) if config else ("", "")
    if form == DYNAMIC and (resolution != "bundler" or module.startswith(("node", "preserve"))):
        return False
    if extension in (".cts", ".cjs", ".mts", ".mjs"):
        return extension.startswith(".c")
    if resolution == "node16":
        return manifest_in(tree, package).get("type") != "module"
    return resolution == "bundler" and module == "commonjs"
