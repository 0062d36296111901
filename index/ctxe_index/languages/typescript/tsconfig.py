"""What a tsconfig.json or jsconfig.json says, with all that it extends."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ctxe_index.base.paths import child_of, folder_of, folders_above, join
from ctxe_index.languages.manifests import read_json
from ctxe_index.languages.typescript.exports import exported_targets, mapped_targets
from ctxe_index.languages.typescript.manifests import Json, strings, table
from ctxe_index.languages.typescript.probing import Lookup, Resolution
from ctxe_index.languages.typescript.versions import Version, installed_for
from ctxe_index.languages.typescript.workspaces import (
    dependency_on,
    manifest_in,
    package_named,
    packages_above,
    split_specifier,
)
from ctxe_index.model.links import Tree

MAX_EXTENDED = 64
_CONFIG_DIR = "${configDir}"
_MISSING_BASE = "extends"
"""The key that marks settings of which a part could not be read."""
_CONFIG_LOOKUP = Lookup("both", conditions=frozenset({"node", "require", "types"}))
_RESOLUTIONS: dict[str, Resolution] = {
    "bundler": "bundler",
    "classic": "classic",
    "node": "node10",
    "node10": "node10",
    "node16": "node16",
    "nodenext": "node16",
}

Settings = dict[str, tuple[object, str]]
"""Each value with the folder of the file that states it."""


class Config(NamedTuple):
    """Paths are relative to the root, and start with `..` where they leave it."""

    version: Version
    module: str
    resolution: Resolution
    uses_exports: bool
    allows_js: bool
    base_url: str | None
    paths: dict[str, list[str]]
    root_dirs: list[str]
    type_roots: list[str]
    types: list[str] | None
    jsx_import_source: str
    root_dir: str | None
    out_dirs: list[str]
    conditions: tuple[str, ...]
    module_suffixes: tuple[str, ...]
    lists_files: bool
    """Whether it has `files` or `include`. Without them it includes its whole folder."""
    files: list[str]
    include: list[str]
    exclude: list[str]


def load_config(tree: Tree, path: str) -> Config:
    folder = folder_of(path)
    settings = _settings(tree, path, [path], {})
    values = {key: value for key, (value, _) in settings.items() if value is not None}

    def placed(value: str, origin: str) -> str:
        return _placed(value, folder if value.startswith(_CONFIG_DIR) else origin)

    def places(key: str) -> list[str]:
        return [placed(item, settings[key][1]) for item in strings(values.get(key))]

    base_url = next(iter(places("baseUrl")), None)
    aliases, origin = settings.get("paths", (None, ""))
    origin = origin if base_url is None else base_url
    version = installed_for(dependency_on(tree, folder, "typescript")[1])
    module, resolution = _module_kinds(values, version)
    out_dirs = places("declarationDir") + places("outDir")
    lists_files = "include" in values or "files" in values
    return Config(
        version=version,
        module=module,
        resolution=resolution,
        uses_exports=resolution != "bundler" or values.get("resolvePackageJsonExports") is not False,
        allows_js=values.get("allowJs", values.get("checkJs")) is True,
        base_url=base_url,
        paths={key: [placed(target, origin) for target in strings(to)] for key, to in table(aliases).items()},
        root_dirs=places("rootDirs"),
        type_roots=places("typeRoots"),
        types=strings(values["types"]) if "types" in values else None,
        jsx_import_source=next(iter(strings(values.get("jsxImportSource"))), "react"),
        root_dir=next(iter(places("rootDir")), None),
        out_dirs=out_dirs,
        conditions=tuple(strings(values.get("customConditions"))),
        module_suffixes=tuple(strings(values.get("moduleSuffixes"))) or ("",),
        lists_files=lists_files,
        files=places("files"),
        include=places("include") if lists_files else [child_of(folder, "**/*")],
        exclude=places("exclude") if "exclude" in values else out_dirs,
    )


@lru_cache(maxsize=4096)
def _placed(value: str, origin: str) -> str:
    """Hundreds of projects may inherit the same hundreds of `paths`."""
    value = value.replace("\\", "/")
    if value.startswith(_CONFIG_DIR):
        value = value.removeprefix(_CONFIG_DIR).lstrip("/")
    place = posixpath.normpath(posixpath.join(origin, value))
    return "" if place == "." else place


def _module_kinds(values: Json, version: Version) -> tuple[str, Resolution]:
    """`module` and `moduleResolution`, with the defaults of that version."""
    target, module, resolution = (str(values.get(key, "")).lower() for key in ("target", "module", "moduleResolution"))
    is_old = version < (6, 0)
    if not module:
        is_es5 = target in ("es3", "es5") or (is_old and not target and _MISSING_BASE not in values)
        module = "commonjs" if is_es5 else "esnext"
    if resolution in _RESOLUTIONS:
        return module, _RESOLUTIONS[resolution]
    if module.startswith("node"):
        return module, "node16"
    if _MISSING_BASE in values:
        return module, ""
    if module == "preserve" or not (is_old or module in ("amd", "none", "system", "umd")):
        return module, "bundler"
    return module, "node10" if module == "commonjs" else "classic"


def _settings(tree: Tree, path: str, chain: list[str], known: dict[str, Settings]) -> Settings:
    config = table(tree.cached(read_json, path))
    settings: Settings = {}
    for name in strings(config.get("extends")):
        parent = next((at for at in _extended(tree, path, name) if tree.cached(read_json, at) is not None), None)
        if parent is None:
            settings[_MISSING_BASE] = name, ""
            # A package that is not installed is no fault of the file.
            if name.startswith(".") and join(folder_of(path), name) is not None:
                tree.report(path, f'extends "{name}", which does not exist')
        elif parent in chain:
            tree.report(path, f"extends itself: {' > '.join([*chain, parent])}")
        elif len(chain) > MAX_EXTENDED:
            tree.report(path, f"extends through more than {MAX_EXTENDED} files")
        else:
            if parent not in known:
                known[parent] = _settings(tree, parent, [*chain, parent], known)
            settings |= known[parent]
    own: Json = {"allowJs": True} if posixpath.basename(path) == "jsconfig.json" else {}
    lists = ("include", "exclude", "files")
    own |= {key: value for key, value in table(config.get("compilerOptions")).items() if key not in lists}
    own |= {key: config[key] for key in lists if config.get(key) is not None}
    return settings | {key: (value, folder_of(path)) for key, value in own.items()}


def _extended(tree: Tree, path: str, name: str) -> Iterator[str]:
    """The files that an `extends` may mean."""
    name, folder = name.replace("\\", "/"), folder_of(path)
    if name.startswith("."):
        places = [join(folder, name)]
    elif name.startswith("#"):
        holder = next(iter(tree.cached(packages_above, folder)), "")
        places = [
            join(holder, to) for to in mapped_targets(manifest_in(tree, holder).get("imports"), name, _CONFIG_LOOKUP)
        ]
    else:
        package, inner = split_specifier(name)
        folders = [package_named(tree, folder, package)]
        folders += [join(above, "node_modules", package) for above in folders_above(path)]
        places = [join(at, entry) for at in folders if at is not None for entry in _entries(tree, at, inner)]
    for place in places:
        if place is None:
            continue
        if name.startswith(".") or place.endswith(".json"):
            yield place
        if not place.endswith(".json"):
            yield from (f"{place}.json", child_of(place, "tsconfig.json"))


def _entries(tree: Tree, package: str, inner: str) -> list[str]:
    manifest = manifest_in(tree, package)
    exported = exported_targets(manifest.get("exports"), inner, _CONFIG_LOOKUP)
    return [*exported, *(strings(manifest.get("tsconfig")) if inner == "." else ()), inner]
