"""The settings of Python's tools, from whichever file each tool would read."""

from collections.abc import Iterator
from typing import Any

from ctxe_index.base.paths import child_of, folder_of, join
from ctxe_index.languages.manifests import read_json, read_toml
from ctxe_index.model.links import Tree

Table = dict[str, Any]

# For each tool, the files that it tries, each with the keys of its table there. The first that has the table wins.
_PLACES = {
    "hatch": ("hatch.toml build", "pyproject.toml tool hatch build"),
    "mypy": ("mypy.ini mypy", ".mypy.ini mypy", "pyproject.toml tool mypy", "setup.cfg mypy"),
    "pyright": ("pyrightconfig.json", "pyproject.toml tool basedpyright", "pyproject.toml tool pyright"),
    "pytest": (
        "pytest.toml pytest",
        ".pytest.toml pytest",
        "pytest.ini pytest",
        ".pytest.ini pytest",
        "pyproject.toml tool pytest ini_options",
        "pyproject.toml tool pytest",
        "tox.ini pytest",
        "setup.cfg tool:pytest",
    ),
    "ty": ("ty.toml environment", "pyproject.toml tool ty environment"),
}
SETTINGS_FILES = tuple(dict.fromkeys(place.split()[0] for places in _PLACES.values() for place in places))


def tool_settings(tree: Tree, folder: str, tool: str) -> Table:
    for place in _PLACES[tool]:
        name, _, keys = place.partition(" ")
        settings = tree.cached(read_settings, child_of(folder, name))
        for table in tables_at(settings, keys) if settings else ():
            return table
    return {}


def pyright_setting(tree: Tree, folder: str, key: str) -> tuple[Table, str]:
    """The table that states a key, following `extends`, and the folder that its paths start from."""
    table, seen = tool_settings(tree, folder, "pyright"), set()
    while key not in table and (written := next(strings_at(table, "extends"), None)):
        path = join(folder, written)
        if path is None or path in seen:
            break
        seen.add(path)
        base, folder = tree.cached(read_settings, path), folder_of(path)
        table = [*tables_at(base, "tool basedpyright"), *tables_at(base, "tool pyright"), base][0]
    return table, folder


def read_settings(tree: Tree, path: str) -> Table:
    """A TOML, JSON or INI file. Empty where there is none."""
    read = read_toml if path.endswith(".toml") else _read_ini if path.endswith((".ini", ".cfg")) else read_json
    return read(tree, path) or {}


def tables_at(table: Table, keys: str) -> Iterator[Table]:
    return (value for value in _values(table, keys) if isinstance(value, dict))


def strings_at(table: Table, keys: str) -> Iterator[str]:
    for value in _values(table, keys):
        yield from (item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str))


def _values(table: Table, keys: str) -> list[Any]:
    """What lies under a path of keys. A star stands for each item of a list or table."""
    values: list[Any] = [table]
    for key in keys.split():
        if key == "*":
            groups = [value.values() if isinstance(value, dict) else value for value in values]
            values = [item for group in groups if hasattr(group, "__iter__") for item in group]
        else:
            values = [value[key] for value in values if isinstance(value, dict) and key in value]
    return values


def _read_ini(tree: Tree, path: str) -> Table | None:
    if (text := tree.read(path)) is None:
        return None
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text, path)
    except configparser.Error as error:
        tree.report(path, f"not a valid INI file: {' '.join(str(error).split())}")
        return {}
    return {section: dict(parser.items(section)) for section in parser.sections()}
