"""Which environment a Python file runs in, and what is on its `sys.path`. Nothing in it is run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxe_index.base.paths import child_of, folder_of, folders_above
from ctxe_index.languages.python.settings import pyright_setting, strings_at
from ctxe_index.model.links import Tree

USUAL_NAMES = (".venv", "venv", ".env", "env", ".conda", ".pixi/envs/default")
MAX_FOLDERS_ABOVE = 8

_SITE_NAMES = ("site-packages", "dist-packages")
# Setuptools installs an editable package as a finder, whose source has a table of the package's folders.
_FINDER_TABLE = re.compile(r"^MAPPING\b[^=\n]*= *\{(.*)\}", re.MULTILINE)
_STRING_PAIR = re.compile(r"""["']([\w.]+)["']: *(["'])(.*?)\2""")


class Environment(NamedTuple):
    folders: tuple[str, ...] = ()
    """In the order of search. That of an editable install may be the project's own."""
    packages: tuple[tuple[str, str], ...] = ()
    """Editable packages and modules that lie in none of them, each with its path short of an extension."""


def environment_of(tree: Tree, projects: tuple[str, ...]) -> Environment:
    """The one that a setting names, else the nearest project's own, else the active one."""
    for prefix in _prefixes(tree, projects):
        if sites := _sites(tree, prefix):
            return _with_path_files(tree, sites)
    return Environment()


def environment_holding(tree: Tree, folder: str) -> Environment:
    """That of a folder in an installed package."""
    site = next((above for above in [folder, *folders_above(folder)] if above.endswith(_SITE_NAMES)), None)
    if site is None:
        return tree.cached(environment_of, ("",))
    own = tree.cached(_with_path_files, (site,))
    usual = tree.cached(environment_of, ("",))
    return usual if site in usual.folders else own


def _prefixes(tree: Tree, projects: tuple[str, ...]) -> Iterator[str]:
    yield from tree.environments(active=False)
    for project in projects:
        settings, origin = pyright_setting(tree, project, "venv")
        above = next(strings_at(settings, "venvPath"), ".")
        named = [child_of(origin, f"{above}/{name}") for name in strings_at(settings, "venv")]
        candidates = [*named, *(child_of(project, name) for name in USUAL_NAMES), *tree.folders_in(project)]
        yield from (real for folder in candidates if (real := _prefix_at(tree, folder)))
    for depth in range(1, MAX_FOLDERS_ABOVE):
        yield from (real for name in USUAL_NAMES[:2] if (real := _prefix_at(tree, "../" * depth + name)))
    yield from tree.environments()


def _prefix_at(tree: Tree, folder: str) -> str | None:
    """One that is half made may lack its marks, so the usual names need none."""
    is_marked = folder.endswith(USUAL_NAMES) or any(
        tree.installed(f"{folder}/{mark}") for mark in ("pyvenv.cfg", "conda-meta")
    )
    return tree.installed(folder) if is_marked else None


def _sites(tree: Tree, prefix: str) -> tuple[str, ...]:
    """Its own folders of packages, then those of the interpreter that it includes."""
    sites = _own_sites(tree, prefix)
    config = f"{prefix}/pyvenv.cfg"
    lines = (line.partition("=") for line in (tree.read(config) or "").splitlines()) if sites else ()
    settings = {key.strip(): value.strip() for key, _, value in lines}
    if settings.get("include-system-site-packages", "").lower() == "true" and (home := settings.get("home")):
        base = home.replace("\\", "/").removesuffix("/bin")
        for folder in (f"{base}/lib", f"{base}/Lib", f"{base}/local/lib"):
            tree.installed(folder, named_by=config)
        version = sites[0].split("/")[-2]
        sites += tuple(
            site
            for root in (f"{base}/local", base)
            for site in _own_sites(tree, root)
            if site.split("/")[-2] in (version, "python3")
        )
    return sites


def _own_sites(tree: Tree, prefix: str) -> tuple[str, ...]:
    if prefix.endswith(_SITE_NAMES):
        return (prefix,)
    versions = [folder for lib in ("lib", "lib64") for folder in tree.folders_in(f"{prefix}/{lib}")]
    versions = [folder for folder in versions if folder.rpartition("/")[2].startswith(("python", "pypy"))]
    # An upgrade of the interpreter may leave the folder of the old one behind.
    versions.sort(key=lambda folder: list(map(int, re.findall(r"\d{1,4}", folder.rpartition("/")[2]))), reverse=True)
    sites = (tree.installed(f"{folder}/{name}") for folder in (*versions, f"{prefix}/Lib") for name in _SITE_NAMES)
    return tuple(dict.fromkeys(filter(None, sites)))


def _with_path_files(tree: Tree, sites: tuple[str, ...]) -> Environment:
    folders: list[str | None] = []
    packages = []
    for site in sites:
        folders.append(site)
        for file in tree.files_in(site):
            name = file.rpartition("/")[2]
            if name.endswith(".pth") and not name.startswith("."):
                lines = [line.rstrip() for line in (tree.read(file) or "").splitlines()]
                paths = [line for line in lines if line and not line.startswith(("#", "import ", "import\t"))]
                folders += [_named(tree, path, file) for path in paths]
            elif name.startswith("__editable__") and name.endswith("_finder.py"):
                for package, _, path in _STRING_PAIR.findall("".join(_FINDER_TABLE.findall(tree.read(file) or ""))):
                    path = path.replace("\\\\", "/")
                    if (folder := _named(tree, path, file)) is not None:
                        packages.append((package, folder))
                    elif module := _named(tree, f"{path}.py", file):
                        packages.append((package, module.removesuffix(".py")))
    return Environment(tuple(dict.fromkeys(folder for folder in folders if folder is not None)), tuple(packages))


def _named(tree: Tree, path: str, file: str) -> str | None:
    is_absolute = path.startswith("/") or path[1:2] == ":"
    return tree.installed(path if is_absolute else child_of(folder_of(file), path), named_by=file)
