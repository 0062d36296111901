"""tsconfig.json and jsconfig.json: which one governs a file, and what it says with all that it extends."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from ctxe_index.languages.links import Tree, child_of, folder_of, folders_above, join
from ctxe_index.languages.manifests import read_json
from ctxe_index.languages.typescript.manifests import Json, best_pattern, matches_globs, strings, table
from ctxe_index.languages.typescript.workspaces import manifest_in, package_named, split_specifier

MAX_EXTENDED = 64
_CONFIG_DIR = "${configDir}"

Settings = dict[str, tuple[object, str]]
"""Each value with the folder of the file that states it."""


class Config(NamedTuple):
    """Paths are relative to the root, and start with `..` where they leave it."""

    base_url: str | None
    paths: dict[str, list[str]]
    root_dirs: list[str]
    root_dir: str | None
    out_dirs: list[str]
    conditions: tuple[str, ...]
    module_suffixes: list[str]
    include: list[str]
    exclude: list[str]


def config_for(tree: Tree, path: str) -> str | None:
    """The nearest config, or the project that it refers to and that includes the file."""
    candidates = tree.cached(_candidates, folder_of(path))
    if len(candidates) > 1:
        return next((config for config in candidates if tree.cached(_includes, config, path)), candidates[0])
    return candidates[0] if candidates else None


def load_config(tree: Tree, path: str) -> Config:
    folder = folder_of(path)
    settings = _settings(tree, path, [path], {})

    def placed(value: str, origin: str) -> str:
        value = value.replace("\\", "/")
        if value.startswith(_CONFIG_DIR):
            origin, value = folder, value.removeprefix(_CONFIG_DIR).lstrip("/")
        place = posixpath.normpath(posixpath.join(origin, value))
        return "" if place == "." else place

    def places(key: str) -> list[str]:
        value, origin = settings.get(key, (None, ""))
        return [placed(item, origin) for item in strings(value)]

    base_url = next(iter(places("baseUrl")), None)
    aliases, origin = settings.get("paths", (None, ""))
    origin = origin if base_url is None else base_url
    is_listed = "include" in settings or "files" in settings
    return Config(
        base_url,
        {key: [placed(target, origin) for target in strings(targets)] for key, targets in table(aliases).items()},
        places("rootDirs"),
        next(iter(places("rootDir")), None),
        places("declarationDir") + places("outDir"),
        tuple(strings(settings.get("customConditions", (None, ""))[0])),
        strings(settings.get("moduleSuffixes", (None, ""))[0]),
        places("include") + places("files") if is_listed else [folder],
        places("exclude"),
    )


def _candidates(tree: Tree, folder: str) -> tuple[str, ...]:
    for path in (child_of(folder, "tsconfig.json"), child_of(folder, "jsconfig.json")):
        if tree.is_file(path):
            return _with_references(tree, path)
    return tree.cached(_candidates, folder_of(folder)) if folder else ()


def _with_references(tree: Tree, nearest: str) -> tuple[str, ...]:
    configs = [nearest]
    for path in configs:  # The list grows by the references of each.
        references = table(tree.cached(read_json, path)).get("references")
        for reference in references if isinstance(references, list) else ():
            for written in strings(table(reference).get("path")):
                target = join(folder_of(path), written)
                if target is not None and not target.endswith(".json"):
                    target = child_of(target, "tsconfig.json")
                if target is not None and target not in configs and tree.is_file(target):
                    configs.append(target)
    # A project in another folder is the nearest config of its own files.
    return tuple(
        path for path in configs if folder_of(path) == folder_of(nearest) or not path.endswith("/tsconfig.json")
    )


def _includes(tree: Tree, config_path: str, path: str) -> bool:
    config = tree.cached(load_config, config_path)
    return matches_globs(path, _globs(config.include), _globs(config.exclude))


def _globs(patterns: list[str]) -> list[str]:
    """A pattern may name a folder, and has no character classes."""
    literal = [pattern.replace("[", r"\[") for pattern in patterns]
    return [glob for pattern in literal for glob in (pattern, child_of(pattern, "**")) if glob]


def _settings(tree: Tree, path: str, chain: list[str], known: dict[str, Settings]) -> Settings:
    config = table(tree.cached(read_json, path))
    settings: Settings = {}
    for name in strings(config.get("extends")):
        parent = next((at for at in _extended(tree, path, name) if tree.cached(read_json, at) is not None), None)
        if parent is None:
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
    own: Json = {key: config[key] for key in ("include", "exclude", "files") if key in config}
    own |= table(config.get("compilerOptions"))
    return settings | {key: (value, folder_of(path)) for key, value in own.items()}


def _extended(tree: Tree, path: str, name: str) -> Iterator[str]:
    """The files that an `extends` may mean."""
    name = name.replace("\\", "/")
    if name.startswith("."):
        places = [join(folder_of(path), name)]
    else:
        package, inner = split_specifier(name)
        folders = [package_named(tree, folder_of(path), package)]
        folders += [join(above, "node_modules", package) for above in folders_above(path)]
        places = [join(at, entry) for at in folders if at is not None for entry in _entries(tree, at, inner)]
    for place in places:
        if place is not None:
            yield from [place] if place.endswith(".json") else [f"{place}.json", child_of(place, "tsconfig.json")]


def _entries(tree: Tree, package: str, inner: str) -> list[str]:
    manifest = manifest_in(tree, package)
    exports = table(manifest.get("exports"))
    if match := best_pattern(exports, inner):
        return [target.replace("*", match[1]) for target in strings(exports[match[0]])] or [inner]
    return strings(manifest.get("tsconfig")) or [inner] if inner == "." else [inner]
