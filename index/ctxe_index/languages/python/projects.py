"""What a Python project's manifests say about where its modules lie and what it installs."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ctxe_index.base.paths import child_of, join
from ctxe_index.languages.python.settings import (
    Table,
    pyright_setting,
    read_settings,
    strings_at,
    tables_at,
    tool_settings,
)
from ctxe_index.model.links import Tree

MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")

_REQUIREMENT = re.compile(r"^[ \t]*([A-Za-z0-9][\w.-]*)", re.MULTILINE)
_SETUP_NAME = re.compile(r"""\bname\s*=\s*["']([\w.-]+)["']""")
_SETUP_PACKAGE_DIR = re.compile(r"\bpackage_dir\s*=\s*\{([^}]*)\}")
_STRING_PAIR = re.compile(r"""["']([\w.]*)["']\s*:\s*["']([^"']*)["']""")
_SHELL_WORD = re.compile(r"""\"([^"]*)"|'([^']*)'|(\S+)""")
_MYPY_FOLDER = re.compile(r"\$\{?MYPY_CONFIG_FILE_DIR\}?")

# Keys under `tool` in pyproject.toml.
_ROOT_KEYS = (
    "setuptools packages find where",
    "poetry packages * from",
    "pdm build package-dir",
    "maturin python-source",
    "uv build-backend module-root",
)
_REQUIREMENT_KEYS = ("project dependencies", "project optional-dependencies *", "dependency-groups *")


class Project(NamedTuple):
    name: str
    """Spelled as a module would be; empty where no manifest gives one."""
    roots: tuple[str, ...]
    """The folders that hold its top-level modules, in the order of search. Its own folder is among them."""
    environments: tuple[tuple[str, ...], ...]
    """Pyright's execution environments: each is the roots for the files below the first of them."""
    packages: dict[str, str]
    """The folders of packages that are installed under another name."""
    requirements: frozenset[str]


def project_in(tree: Tree, folder: str) -> Project:
    toml = tree.cached(read_settings, child_of(folder, "pyproject.toml"))
    setup = tree.cached(read_settings, child_of(folder, "setup.cfg"))
    script = tree.read(child_of(folder, "setup.py")) or ""
    hatch = tool_settings(tree, folder, "hatch")
    hatch = hatch | next(tables_at(hatch, "targets wheel"), {})

    places = [*_package_dirs(toml, setup, script), *_hatch_sources(hatch)]
    packages = [*strings_at(hatch, "packages"), *strings_at(toml, "tool scikit-build wheel packages")]
    roots = [root for keys in _ROOT_KEYS for root in strings_at(toml, f"tool {keys}")]
    roots += [*strings_at(hatch, "sources"), *strings_at(hatch, "dev-mode-dirs")]
    roots += [f"{package}/.." for package in packages]
    roots += " ".join(strings_at(setup, "options.packages.find where")).split()
    roots += [place for name, place in places if not name]
    searched = [*_folders(tree, folder, roots), *tool_roots(tree, folder), *_folders(tree, folder, ["src", "."])]

    required = [line for keys in _REQUIREMENT_KEYS for line in strings_at(toml, keys)]
    required += [key for table in tables_at(toml, "tool poetry dependencies") for key in table]
    required += [*strings_at(setup, "options install_requires"), tree.read(child_of(folder, "requirements.txt")) or ""]

    names = [*strings_at(toml, "project name"), *strings_at(toml, "tool poetry name")]
    names += [*strings_at(setup, "metadata name"), *_SETUP_NAME.findall(script)]
    return Project(
        _as_module(next(filter(None, names), "")),
        tuple(dict.fromkeys(searched)),
        pyright_environments(tree, folder),
        {name: path for name, place in places if name and (path := join(folder, place)) is not None},
        frozenset(map(_as_module, _REQUIREMENT.findall("\n".join(required)))),
    )


def tool_roots(tree: Tree, folder: str) -> list[str]:
    """The roots that the settings in a folder give to pytest and to the type checkers."""
    pytest, mypy, ty = (tool_settings(tree, folder, tool) for tool in ("pytest", "mypy", "ty"))
    roots = list(strings_at(pytest, "pythonpath"))
    if isinstance(pytest.get("pythonpath"), str):
        roots = ["".join(word) for word in _SHELL_WORD.findall(roots[0])]
    for value in strings_at(mypy, "mypy_path"):
        roots += filter(None, (_MYPY_FOLDER.sub(".", root.strip()) for root in re.split("[,:\n]", value)))
    roots += [*strings_at(ty, "extra-paths"), *strings_at(ty, "root")]
    pyright, origin = pyright_setting(tree, folder, "extraPaths")
    extra = _folders(tree, origin, strings_at(pyright, "extraPaths"))
    # Pyright searches its own folder before the extra ones.
    return _folders(tree, folder, roots) + ([folder, *extra] if extra else [])


def pyright_environments(tree: Tree, folder: str) -> tuple[tuple[str, ...], ...]:
    pyright, origin = pyright_setting(tree, folder, "executionEnvironments")
    return tuple(
        (root, *_folders(tree, origin, strings_at(environment, "extraPaths")))
        for environment in tables_at(pyright, "executionEnvironments *")
        for root in _folders(tree, origin, strings_at(environment, "root"))
    )


def _folders(tree: Tree, origin: str, written: Iterable[str]) -> list[str]:
    paths = (join(origin, path.replace("\\", "/")) for path in written)
    return [path for path in paths if path is not None and tree.is_folder(path)]


def _as_module(distribution: str) -> str:
    return distribution.lower().replace("-", "_").replace(".", "_")


def _package_dirs(toml: Table, setup: Table, script: str) -> Iterable[tuple[str, str]]:
    """Setuptools's `package_dir`, from any of its three homes. `setup.py` is read, never run."""
    places = dict(pair for table in _SETUP_PACKAGE_DIR.findall(script) for pair in _STRING_PAIR.findall(table))
    for line in "".join(strings_at(setup, "options package_dir")).splitlines():
        name, equals, place = line.partition("=")
        if equals:
            places[name.strip()] = place.strip()
    for table in tables_at(toml, "tool setuptools package-dir"):
        places |= {name: place for name, place in table.items() if isinstance(place, str)}
    return places.items()


def _hatch_sources(hatch: Table) -> Iterator[tuple[str, str]]:
    """Each package's name with its folder, where `sources` maps folders to their places in the wheel."""
    for table in tables_at(hatch, "sources"):
        for place, installed in table.items():
            if isinstance(installed, str) and (path := join("", installed.strip("/"))) is not None:
                yield path.replace("/", "."), place
