"""Which folders would be on `sys.path` when a file runs, as far as the tree shows."""

from typing import NamedTuple

from ctxe_index.base.paths import child_of, folder_of, folders_above
from ctxe_index.languages.python.projects import MANIFESTS, Project, project_in, pyright_environments, tool_roots
from ctxe_index.languages.python.settings import SETTINGS_FILES
from ctxe_index.model.links import Tree

SCRIPT = "python:script"
"""Provided by a file that is made to be run: it has a `#!` line or a main guard, and no relative import."""


class SearchPath(NamedTuple):
    """Equal for all folders of one package, so that they share their answers."""

    roots: tuple[str, ...]
    """In the order of search."""
    guessed: frozenset[str]
    """The roots that no manifest vouches for: plain folders above the file."""
    gaps: tuple[str, ...]
    """Folders without `__init__.py` inside a package: most likely namespace packages, and not roots."""
    projects: tuple[str, ...]
    """The folders of the enclosing projects, nearest first."""


def is_package(tree: Tree, folder: str) -> bool:
    return tree.is_file(child_of(folder, "__init__.py")) or tree.is_file(child_of(folder, "__init__.pyi"))


def project_folders(tree: Tree) -> frozenset[str]:
    names = dict.fromkeys((*MANIFESTS, *SETTINGS_FILES))
    return frozenset(folder_of(path) for name in names for path in tree.files_named(name) if _marks(tree, path)) | {""}


def _marks(tree: Tree, path: str) -> bool:
    """Whether a file makes its folder a project."""
    folder, _, name = path.rpartition("/")
    if name == "setup.py":
        return not is_package(tree, folder)  # A package may well hold a module of that name.
    if name in MANIFESTS or "pytest" in name or name == "hatch.toml":
        return True
    return bool(tool_roots(tree, folder) or pyright_environments(tree, folder))


def script_folders(tree: Tree) -> frozenset[str]:
    return frozenset(map(folder_of, tree.providers(SCRIPT)))


def search_path(tree: Tree, folder: str) -> SearchPath:
    chain = [folder, *folders_above(folder)]
    known = tree.cached(project_folders)
    projects = tuple(above for above in chain if above in known)
    stated: list[str] = []
    for project in (tree.cached(project_in, above) for above in projects):
        stated += next((roots for roots in project.environments if roots[0] in chain), ())
        stated += project.roots
    plain: list[str] = []
    gaps: list[str] = []
    in_package = False
    for above in reversed(chain):
        if above in stated:
            in_package = above not in projects
            plain.append(above)
        elif is_package(tree, above):
            in_package = True
        else:
            (gaps if in_package else plain).append(above)
    roots = tuple(dict.fromkeys([plain[-1], *stated, *reversed(plain)]))
    guessed = frozenset(root for root in roots if root not in stated)
    return SearchPath(roots, guessed, tuple(reversed(gaps)), projects)


def offered_modules(tree: Tree) -> dict[str, list[tuple[str, Project]]]:
    """For each top-level name that some project in the tree would install: the roots that hold it."""
    owners: dict[str, Project] = {}
    offered: dict[str, dict[str, Project]] = {}
    for folder in sorted(tree.cached(project_folders) - {""}):
        project = tree.cached(project_in, folder)
        owners |= dict.fromkeys(project.roots, project)
        inner = [root for root in project.roots if root != folder]
        names = {(root, path.rpartition("/")[2]) for root in inner for path in tree.files_in(root)}
        if project.name and tree.is_file(f"{folder}/{project.name}.py"):
            names.add((folder, f"{project.name}.py"))
        for root, name in names:
            if name.endswith(".py"):
                offered.setdefault(name.removesuffix(".py"), {})[root] = project
    for path in tree.files_named("__init__.py") if owners else ():
        holder = next((above for above in folders_above(folder_of(path)) if above in owners), None)
        if holder is not None:
            name = path.removeprefix(child_of(holder, "")).partition("/")[0]
            offered.setdefault(name, {})[holder] = owners[holder]
    return {name: sorted(roots.items(), key=lambda pair: pair[0]) for name, roots in offered.items()}
