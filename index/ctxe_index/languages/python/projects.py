"""What a Python project's manifests say about where its modules lie and what it installs."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ctxe_index.languages.links import Tree, join
from ctxe_index.languages.manifests import read_toml

MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")

_REQUIREMENT = re.compile(r"^[ \t]*([A-Za-z0-9][\w.-]*)", re.MULTILINE)
_SETUP_NAME = re.compile(r"""\bname\s*=\s*["']([\w.-]+)["']""")
_SETUP_PACKAGE_DIR = re.compile(r"\bpackage_dir\s*=\s*\{([^}]*)\}")
_STRING_PAIR = re.compile(r"""["']([\w.]*)["']\s*:\s*["']([^"']*)["']""")

# Keys under `tool` in pyproject.toml. A star stands for each item of a list.
_ROOT_KEYS = (
    "setuptools packages find where",
    "poetry packages * from",
    "pdm build package-dir",
    "maturin python-source",
    "uv build-backend module-root",
    "hatch build sources",
    "hatch build targets wheel sources",
    "pytest pythonpath",
    "pytest ini_options pythonpath",
    "pyright extraPaths",
    "mypy mypy_path",
)
_PACKAGE_KEYS = ("hatch build packages", "hatch build targets wheel packages", "scikit-build wheel packages")
_REQUIREMENT_KEYS = ("project dependencies", "project optional-dependencies *", "dependency-groups *")


class Project(NamedTuple):
    name: str
    """Spelled as a module would be; empty where no manifest gives one."""
    roots: tuple[str, ...]
    """The folders that hold its top-level modules, besides its own."""
    packages: dict[str, str]
    """The folders of packages that are installed under another name."""
    requirements: frozenset[str]


def project_in(tree: Tree, folder: str) -> Project:
    prefix = f"{folder}/" if folder else ""
    toml = read_toml(tree, prefix + "pyproject.toml") or {}
    setup = _ini(tree, prefix + "setup.cfg")
    script = tree.read(prefix + "setup.py") or ""

    roots = [root for keys in _ROOT_KEYS for root in _strings(toml, f"tool {keys}")]
    roots += [f"{package}/.." for keys in _PACKAGE_KEYS for package in _strings(toml, f"tool {keys}")]
    roots += setup.get(("options.packages.find", "where"), "").split()
    roots += setup.get(("tool:pytest", "pythonpath"), "").split()
    for name in ("pytest.ini", "tox.ini"):
        roots += _ini(tree, prefix + name).get(("pytest", "pythonpath"), "").split()

    places = _package_dirs(toml, setup.get(("options", "package_dir"), ""), script)
    roots += [places.pop("", "."), "src"]
    folders = dict.fromkeys(join(folder, root) for root in roots)

    required = [line for keys in _REQUIREMENT_KEYS for line in _strings(toml, keys)]
    required += [key for table in _values(toml, "tool poetry dependencies") if isinstance(table, dict) for key in table]
    required += [setup.get(("options", "install_requires"), ""), tree.read(prefix + "requirements.txt") or ""]

    names = [*_strings(toml, "project name"), *_strings(toml, "tool poetry name"), setup.get(("metadata", "name"))]
    return Project(
        _as_module(next(filter(None, names + _SETUP_NAME.findall(script)), "")),
        tuple(root for root in folders if root is not None and root != folder and tree.is_folder(root)),
        {name: path for name, place in places.items() if (path := join(folder, place)) is not None},
        frozenset(map(_as_module, _REQUIREMENT.findall("\n".join(required)))),
    )


def _as_module(distribution: str) -> str:
    return distribution.lower().replace("-", "_").replace(".", "_")


def _package_dirs(toml: dict[str, Any], setting: str, script: str) -> dict[str, str]:
    """Setuptools's `package_dir`, from any of its three homes. `setup.py` is read, never run."""
    places = dict(pair for table in _SETUP_PACKAGE_DIR.findall(script) for pair in _STRING_PAIR.findall(table))
    for line in setting.splitlines():
        name, equals, place = line.partition("=")
        if equals:
            places[name.strip()] = place.strip()
    for table in _values(toml, "tool setuptools package-dir"):
        if isinstance(table, dict):
            places |= {name: place for name, place in table.items() if isinstance(place, str)}
    return places


def _values(table: dict[str, Any], keys: str) -> list[Any]:
    values: list[Any] = [table]
    for key in keys.split():
        if key == "*":
            groups = [value.values() if isinstance(value, dict) else value for value in values]
            values = [item for group in groups if hasattr(group, "__iter__") for item in group]
        else:
            values = [value[key] for value in values if isinstance(value, dict) and key in value]
    return values


def _strings(table: dict[str, Any], keys: str) -> Iterator[str]:
    for value in _values(table, keys):
        yield from (item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str))


def _ini(tree: Tree, path: str) -> dict[tuple[str, str], str]:
    if (text := tree.read(path)) is None:
        return {}
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text, path)
    except configparser.Error as error:
        tree.report(path, f"not a valid INI file: {' '.join(str(error).split())}")
        return {}
    return {(section, key): value for section in parser.sections() for key, value in parser.items(section)}
