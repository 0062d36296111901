"""Imports on the JVM. A name lives where a file declares it, whatever the file's folder and name."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ctxe_index.base.paths import folder_of
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, UNRESOLVED, Link, Tree, resolved, whole_package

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
    if parts[-1] == "*" and tree.providers(package_key(package := ".".join(parts[:-1]))):
        links = _star(tree, path, package)
        return UNRESOLVED if links == resolved(path) else links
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


def _star(tree: Tree, path: str, package: str) -> Sequence[Link]:
    """Importers share one answer, unless their module decides among rivals or adds its tests."""
    has_rivals, tested_modules = tree.cached(_what_varies, package)
    sees_tests = _is_test(path) and _module(path) in tested_modules
    return tree.cached(_package_seen_from, package, _module(path) if has_rivals or sees_tests else "", sees_tests)


def _what_varies(tree: Tree, package: str) -> tuple[bool, set[str]]:
    files = tree.providers(package_key(package))
    return len(set(map(_file_name, files))) < len(files), set(map(_module, filter(_is_test, files)))


def _package_seen_from(tree: Tree, package: str, module: str, is_test: bool) -> Sequence[Link]:
    return whole_package(_seen_from(module, is_test, tree.providers(package_key(package))))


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
    return files if len(files) < 2 else _seen_from(_module(path), _is_test(path), files)


def _seen_from(module: str, is_test: bool, files: Sequence[str]) -> Sequence[str]:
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
