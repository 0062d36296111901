"""Where a Python import leads."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from ctxe_index.base.paths import child_of, folder_of, join
from ctxe_index.languages.python.environments import Environment, environment_holding, environment_of
from ctxe_index.languages.python.layout import (
    SCRIPT,
    SearchPath,
    is_package,
    offered_modules,
    script_folders,
    search_path,
)
from ctxe_index.languages.python.projects import project_in
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, OUTSIDE, UNRESOLVED, Link, Tree, resolved
from ctxe_index.model.origins import is_library

# The interpreter has these before it searches any folder, so no file can shadow them.
_PRELOADED = frozenset(
    {"abc", "builtins", "codecs", "encodings", "errno", "gc", "io", "itertools", "os", "site", "stat", "sys", "time"}
)

# Their source makes up at run time what type checkers know by name.
_KNOWN_BY_NAME = ("typing_extensions", "mypy_extensions", "_typeshed")


class Module(NamedTuple):
    file: str | None
    """None for a namespace package."""
    folders: tuple[str, ...] = ()
    """Where its submodules lie. Empty unless it is a package."""


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    found = _find(tree, path, statement.specifier)
    if not isinstance(found, Module):
        return (found == UNRESOLVED and _compiled(tree, path, statement.specifier)) or found
    if not found.folders and found.file:
        return (Link("resolved", found.file),)
    stubs = path.endswith(".pyi")
    taken = [find_submodule(tree, found, name, stubs=stubs) for name in statement.names if name != "*"]
    files = [(module and module.file) or found.file for module in taken or [found]]
    if any(files):
        return resolved(*dict.fromkeys(filter(None, files)))
    # A namespace package has no file, and may have more portions elsewhere.
    return UNRESOLVED if None in taken and statement.specifier.startswith(".") else EXTERNAL


def link_installed(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    module = find_installed(tree, path, statement.specifier)
    return resolved(module.file) if module and module.file else ()


def find_module(tree: Tree, path: str, specifier: str) -> Module | None:
    """The project's module that a dotted name, absolute or with leading dots, means in the file `path`."""
    found = None if is_library(path) else _find(tree, path, specifier)
    return found if isinstance(found, Module) else None


def find_installed(tree: Tree, path: str, specifier: str) -> Module | None:
    """The installed module that a dotted name means in a file of the project, or of a package."""
    folder, top = folder_of(path), specifier.partition(".")[0]
    if top in sys.stdlib_module_names or top in _KNOWN_BY_NAME:
        return None
    if not is_library(path):
        environment = tree.cached(environment_of, tree.cached(search_path, folder).projects)
    elif top:
        environment = tree.cached(environment_holding, folder)
    else:
        found = tree.cached(_relative, folder, specifier, True)
        return found if isinstance(found, Module) else None
    return tree.cached(_in_environment, environment, specifier) if top else None


def package_of(tree: Tree, init: str) -> Module:
    """The package that an `__init__` file stands for. Stubs that are installed apart may cover only a part of it."""
    folder = folder_of(init)
    source = folder.replace("-stubs", "") if is_library(init) else folder
    return Module(init, (folder,) if source == folder or not tree.is_folder(source) else (folder, source))


def find_submodule(tree: Tree, package: Module, name: str, *, stubs: bool = False) -> Module | None:
    """`stubs` prefers a `.pyi` file to the source beside it, as an installed package always does."""
    return tree.cached(_module_in, package.folders, name, stubs) if package.folders else None


def _in_environment(tree: Tree, environment: Environment, specifier: str) -> Module | None:
    top, *rest = names = specifier.split(".")
    for package, stem in environment.packages:
        if f"{specifier}.".startswith(f"{package}."):
            folder, _, name = stem.rpartition("/")
            return _under(tree, folder, [name, *names[package.count(".") + 1 :]], False)
    everywhere = Module(None, environment.folders)
    return _descend(tree, everywhere, [f"{top}-stubs", *rest], False) or _descend(tree, everywhere, names, False)


def _compiled(tree: Tree, path: str, specifier: str) -> Sequence[Link]:
    """An extension module, whose file name also tells the platform."""
    parent, _, name = specifier.rpartition(".")
    package = find_module(tree, path, parent if parent.strip(".") else f"{parent}.")
    for folder in package.folders if package else ():
        for file in tree.files_in(folder):
            if file.startswith(child_of(folder, f"{name}.")) and file.endswith((".so", ".pyd")):
                return resolved(file)
    return ()


def _find(tree: Tree, path: str, specifier: str) -> Module | Sequence[Link]:
    folder, stubs = folder_of(path), path.endswith(".pyi")
    if specifier.startswith("."):
        return tree.cached(_relative, folder, specifier, stubs)
    search = tree.cached(search_path, folder)
    top = specifier.partition(".")[0]
    if top in sys.stdlib_module_names:
        if top in _PRELOADED:
            return EXTERNAL
        local = _beside_script(tree, path, specifier, search) if folder == search.roots[0] else None
        local = local or tree.cached(_in_project_folder, search.projects[0], specifier)
        return local if local and local.file not in (None, path) else EXTERNAL
    found = tree.cached(_absolute, search, specifier, stubs)
    if not isinstance(found, Module):
        return _beside_script(tree, path, specifier, search) or found
    # `import redis` in a file redis.py means the library.
    return EXTERNAL if found.file == path and not found.folders and top == specifier else found


def _relative(tree: Tree, folder: str, specifier: str, stubs: bool) -> Module | Sequence[Link]:
    dotted = specifier.lstrip(".")
    base = join(folder, "../" * (len(specifier) - len(dotted) - 1))
    if base is None:
        return OUTSIDE
    if not dotted:
        return _package(tree, base, stubs)
    module = Module(None, (base,))
    for name in dotted.split("."):
        if not module.folders:
            break  # A plain module can only make up its submodules as it runs.
        if (inner := find_submodule(tree, module, name, stubs=stubs)) is None:
            return UNRESOLVED
        module = inner
    return module


def _absolute(tree: Tree, search: SearchPath, specifier: str, stubs: bool) -> Module | Sequence[Link]:
    names = specifier.split(".")
    projects = [tree.cached(project_in, folder) for folder in search.projects]
    is_required = any(names[0].lower() in project.requirements for project in projects)
    roots = [root for root in search.roots if not (is_required and root in search.guessed)]

    renamed = [item for project in projects for item in project.packages.items()]
    if is_package(tree, ""):
        renamed.append((tree.root_name(), ""))
    for package, folder in renamed:
        if f"{specifier}.".startswith(f"{package}."):
            rest = names[package.count(".") + 1 :]
            if module := _descend(tree, _package(tree, folder, stubs), rest, stubs):
                return module

    found = [module for root in roots if (module := _under(tree, root, names, stubs))]
    if with_file := next((module for module in found if module.file), None):
        return with_file
    found += _in_other_projects(tree, names, is_required, stubs)
    if len(names) > 1 and not is_required:
        found += [module for gap in search.gaps if (module := _under(tree, gap, names, stubs))]
    if found:
        namespace = Module(None, tuple(dict.fromkeys(folder for module in found for folder in module.folders)))
        return next((module for module in found if module.file), namespace)
    tops = [_under(tree, root, names[:1], stubs) for root in roots]
    return UNRESOLVED if any(top and top.file and top.folders for top in tops) else EXTERNAL


def _in_other_projects(tree: Tree, names: list[str], is_required: bool, stubs: bool) -> list[Module]:
    """Modules that another project of the tree would install. A name that several could give means none."""
    offers = tree.cached(offered_modules).get(names[0], [])
    namesakes = [(root, project) for root, project in offers if project.name == names[0].lower()]
    if is_required:
        offers = [(root, project) for root, project in offers if project.name.startswith(names[0].lower())]
    for candidates in (namesakes, offers):
        found = [module for root, _ in candidates if (module := _under(tree, root, names, stubs))]
        if found and sum(module.file is not None for module in found) <= 1:
            return found
    return []


def _beside_script(tree: Tree, path: str, specifier: str, search: SearchPath) -> Module | None:
    """The folder of the file that is run comes first on the path, even before the standard library."""
    folder, _, name = path.rpartition("/")
    names = specifier.split(".")
    if not tree.is_file(child_of(folder, f"{names[0]}.py")) and not tree.is_folder(child_of(folder, names[0])):
        return None
    if folder == search.roots[0]:
        runs = not is_package(tree, folder) and folder in tree.cached(script_folders)
    elif folder in search.gaps and (name.startswith("test_") or name == "conftest.py"):
        runs = True
    else:
        runs = name != "__main__.py" and path in tree.providers(SCRIPT)
    module = _under(tree, folder, names, False) if runs else None
    return module if module and module.file not in (None, path) else None


def _in_project_folder(tree: Tree, folder: str, specifier: str) -> Module | None:
    """A project is run from its own folder, which so comes before the standard library."""
    return None if is_package(tree, folder) else _under(tree, folder, specifier.split("."), False)


def _under(tree: Tree, root: str, names: list[str], stubs: bool) -> Module | None:
    return _descend(tree, Module(None, (root,)), names, stubs)


def _descend(tree: Tree, module: Module, names: list[str], stubs: bool) -> Module | None:
    for name in names:
        if (inner := find_submodule(tree, module, name, stubs=stubs)) is None:
            return None
        module = inner
    return module


def _module_in(tree: Tree, folders: tuple[str, ...], name: str, stubs: bool) -> Module | None:
    """Python's own order: a package, then a module, then the portions of a namespace package."""
    portions = []
    for folder in folders:
        path = child_of(folder, name)
        if tree.is_folder(path):
            if (package := _package(tree, path, stubs)).file:
                return package
            portions.append(path)
        if file := _source(tree, path, stubs):
            return Module(file)
    return Module(None, tuple(portions)) if portions else None


def _package(tree: Tree, folder: str, stubs: bool) -> Module:
    return Module(_source(tree, child_of(folder, "__init__"), stubs), (folder,))


def _source(tree: Tree, stem: str, stubs: bool) -> str | None:
    extensions = (".pyi", ".py", ".pyx") if stubs or is_library(stem) else (".py", ".pyi", ".pyx")
    file = next((stem + extension for extension in extensions if tree.is_file(stem + extension)), None)
    return tree.installed(file) if file and is_library(file) else file
