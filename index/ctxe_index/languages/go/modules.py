"""Go's import paths: `go.mod`, `go.work`, replacements and `vendor`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctxe_index.base.paths import child_of, folder_of, folders_above, join
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, OUTSIDE, UNRESOLVED, Link, Tree, whole_package

NOT_IMPORTABLE = "go-program"
"""Provided by the files of a `main` package, and by those that every build ignores."""

_WORD = re.compile(r'//.*|"([^"]*)"|`([^`]*)`|(=>|[()]|(?:(?!//|=>)[^\s()])+)')
_LOCAL_PATH = re.compile(r"\.\.?(?:[/\\]|$)|/|[A-Za-z]:[/\\]")

# Module paths with their folders. None is a folder outside the root, and False is a download.
_Places = dict[str, str | bool | None]


class _Manifest(NamedTuple):
    module: str
    required: list[str]
    replaced: _Places
    used: list[str | None]


def package_key(name: str) -> str:
    return f"go:{name}"


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    return tree.cached(_import, folder_of(path), statement.specifier)


def is_built(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.endswith(".go") and not name.startswith(("_", "."))


def is_test(path: str) -> bool:
    return path.endswith("_test.go")


def _import(tree: Tree, folder: str, specifier: str) -> Sequence[Link]:
    if _LOCAL_PATH.match(specifier):
        return _package(tree, join(folder, specifier))
    above = folders_above(child_of(folder, "."))
    home = next((place for place in above if tree.cached(_manifest, place, "go.mod")), None)
    if home is None:
        return _in_gopath(tree, above, specifier)
    modules = tree.cached(_modules_seen_from, home)
    status: Sequence[Link] | None = None
    # Module paths may nest, and the longest that holds the package gives it.
    for module in [specifier, *folders_above(specifier)]:
        if module in modules:
            place = modules[module]
            if isinstance(place, str):
                found = _in_module(tree, place, specifier[len(module) :].lstrip("/"))
                if found[0].target:
                    return found
            status = status or (OUTSIDE if place is None else EXTERNAL if place is False else UNRESOLVED)
    vendored = _package(tree, join(home, "vendor", specifier))
    return vendored if vendored[0].target else status or EXTERNAL


def _in_module(tree: Tree, home: str, below: str) -> Sequence[Link]:
    """A folder with a `go.mod` of its own is no part of the module around it."""
    inner = folders_above(child_of(below, "."))[:-1]
    if any(tree.is_file(child_of(child_of(home, folder), "go.mod")) for folder in inner):
        return UNRESOLVED
    return _package(tree, join(home, below))


def _in_gopath(tree: Tree, above: list[str], specifier: str) -> Sequence[Link]:
    """With no module, a package lies in an enclosing `vendor` or `src`."""
    roots = [child_of(folder, "vendor") for folder in above]
    roots += [folder for folder in above if folder.rpartition("/")[2] == "src"]
    return next((found for root in roots if (found := _package(tree, join(root, specifier)))[0].target), EXTERNAL)


def _package(tree: Tree, folder: str | None) -> Sequence[Link]:
    return OUTSIDE if folder is None else tree.cached(_importable_files, folder)


def _importable_files(tree: Tree, folder: str) -> Sequence[Link]:
    files = [path for path in tree.files_in(folder) if is_built(path) and not is_test(path)]
    programs = tree.cached(_programs) if files else frozenset()
    return whole_package([path for path in files if path not in programs]) or UNRESOLVED


def _programs(tree: Tree) -> frozenset[str]:
    return frozenset(tree.providers(NOT_IMPORTABLE))


def _modules_seen_from(tree: Tree, home: str) -> _Places:
    members, overrides = [home], {}
    for folder in folders_above(child_of(home, "go.mod")):
        if workspace := tree.cached(_manifest, folder, "go.work"):
            if home in workspace.used:
                members, overrides = [used for used in workspace.used if used is not None] + members, workspace.replaced
            break
    manifests = [(folder, found) for folder in members if (found := tree.cached(_manifest, folder, "go.mod"))]
    places: _Places = {module: False for _, manifest in manifests for module in manifest.required}
    for _, manifest in manifests:
        places |= manifest.replaced
    places |= overrides
    # The standard library is a module whose name is no part of its import paths.
    places |= {"" if found.module == "std" else found.module: folder for folder, found in manifests if found.module}
    return places


def _manifest(tree: Tree, folder: str, name: str) -> _Manifest | None:
    path = child_of(folder, name)
    if (text := tree.read(path)) is None:
        return None
    module, manifest = "", _Manifest("", [], {}, [])
    block: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = [word for groups in _WORD.findall(line) if (word := "".join(groups))]
        match [*block, *words] if words else []:
            case [_, ")"] if block:
                block = []
            case [verb, "("]:
                block = [verb]
            case [] | [_, "(", ")"]:
                pass
            case ["module", named]:
                module = named
            case ["require", required, _]:
                manifest.required.append(required)
            case ["use", place]:
                manifest.used.append(join(folder, place.replace("\\", "/")))
            case ["replace", old, "=>", new, *_] | ["replace", old, _, "=>", new, *_]:
                manifest.replaced[old] = join(folder, new.replace("\\", "/")) if _LOCAL_PATH.match(new) else False
            case ["go" | "toolchain" | "godebug" | "exclude" | "retract" | "tool" | "ignore", _, *_]:
                pass
            case _:
                tree.report(path, f"line {number} is not a valid directive")
    if block:
        tree.report(path, f"the {block[0]} block is not closed")
    if name == "go.mod" and not module:
        tree.report(path, "no module directive")
    return manifest._replace(module=module)
