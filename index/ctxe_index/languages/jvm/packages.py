"""Imports on the JVM. A name lives where a file declares it, whatever the file's folder and name."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ctxe_index.base.paths import folder_of
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, UNRESOLVED, Link, Tree, resolved

_SOURCE_SET = re.compile(r"(?:^|/)src/([^/]+)/")
_TESTS = re.compile(r"(?:test|it$)|.*Test")


def package_key(package: str) -> str:
    return f"jvm:{package}"


def root_key(name: str) -> str:
    return f"jvm-root:{name}"


def keys_of(package: str) -> tuple[str, str]:
    """What each file of a package provides."""
    return package_key(package), root_key(package.partition(".")[0])


def type_key(package: str, name: str) -> str:
    return f"jvm-type:{package}.{name}"


def callable_key(package: str, name: str) -> str:
    """For a top-level function or property, whose overloads may lie in several files."""
    return f"jvm-callable:{package}.{name}"


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    parts = statement.specifier.split(".")
    if parts[-1] == "*" and (files := tree.providers(package_key(".".join(parts[:-1])))):
        return resolved(*(file for file in _in_nearest_module(path, files) if file != path)) or UNRESOLVED
    status = EXTERNAL
    # What follows the top-level name is a nested class or a member.
    for length in range(len(parts) - 1, -1, -1):
        package = ".".join(parts[:length])
        if tree.providers(package_key(package)):
            if found := declaring(tree, path, package, parts[length]):
                return resolved(*found)
            if package and (length == len(parts) - 1 or parts[length][:1].isupper()):
                status = UNRESOLVED
    return status


def declaring(tree: Tree, path: str, package: str, name: str) -> list[str]:
    """The files whose top-level declarations of a name are those that `path` sees."""
    types = tree.providers(type_key(package, name))
    callables = tree.providers(callable_key(package, name))
    return sorted({*nearest(path, types), *_in_nearest_module(path, callables)}) or _facade(tree, path, package, name)


def _facade(tree: Tree, path: str, package: str, name: str) -> list[str]:
    """Java sees the top level of `strings.kt` as the class `StringsKt`."""
    if not name.endswith("Kt"):
        return []
    files = tree.providers(package_key(package))
    named = [file for file in files if file.endswith(".kt") and _file_name(file).lower() == name[:-2].lower()]
    return list(nearest(path, named))


def nearest(path: str, files: Sequence[str]) -> Sequence[str]:
    """Of rival declarations, those in the same module, and there in the most alike source set."""
    files = _in_nearest_module(path, files)
    if len(files) < 2:
        return files
    own = _source_set(path)

    def closeness(file: str) -> tuple[int, ...]:
        other = _source_set(file)
        alike = other == own, _common_start(own, other), other in ("main", "commonMain")
        return _shared(f"{_module(path)}/", f"{_module(file)}/"), *alike, _shared(path, file)

    best = max(map(closeness, files))
    return [file for file in files if closeness(file) == best]


def _in_nearest_module(path: str, files: Sequence[str]) -> Sequence[str]:
    if len(files) < 2:
        return files
    module, is_test = _module(path), _is_test(path)
    # Only a module's own tests see its tests.
    files = [file for file in files if not _is_test(file) or (is_test and _module(file) == module)] or files
    # A package may span modules, so only files of one name are rivals.
    best: dict[str, int] = {}
    closeness = {file: _shared(f"{module}/", f"{_module(file)}/") for file in files}
    for file in files:
        best[_file_name(file)] = max(best.get(_file_name(file), 0), closeness[file])
    return [file for file in files if closeness[file] == best[_file_name(file)]]


def _file_name(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _module(path: str) -> str:
    found = _SOURCE_SET.search(path)
    return path[: found.start()] if found else folder_of(path)


def _source_set(path: str) -> str:
    found = _SOURCE_SET.search(path)
    return found[1] if found else ""


def _is_test(path: str) -> bool:
    name = _source_set(path)
    return bool(_TESTS.match(name)) and name != "testFixtures"


def _shared(one: str, other: str) -> int:
    """How many leading folders two paths have in common."""
    return one.count("/", 0, _common_start(one, other))


def _common_start(one: str, other: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
