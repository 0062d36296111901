"""Where `require` leads: beside the file, or along the load path that the project's layout implies."""

import posixpath
import re
from collections.abc import Sequence

from ctxe_index.base.paths import child_of, folder_of, folders_above, join
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, OUTSIDE, UNRESOLVED, Link, Tree, resolved

_REQUIRE_PATHS = re.compile(r"(?m)^[^#\n]*\.require_paths?\s*(=|<<|\+=)\s*(%[wW].[^\])}]*|\[[^\]]*|.*)")
_TEST_FOLDERS = ("test", "spec")
_NATIVE = (".so", ".bundle", ".dll")


def constant_key(path: str) -> str:
    """Provided by each file that declares or reopens a constant."""
    return f"ruby:{path}"


def members_key(path: str) -> str:
    """Provided by each file that may give a class or module methods or ancestors."""
    return f"ruby-members:{path}"


def prefix_key(path: str) -> str:
    """Provided by each file that declares a constant below this one without opening it."""
    return f"ruby-prefix:{path}"


def function_key(name: str) -> str:
    """Provided by each file that defines a method outside any class."""
    return f"ruby-def:{name}"


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    """A statement's `names` are the folders that its file has put on the load path, spelled from its own."""
    specifier, folder = statement.specifier, folder_of(path)
    if specifier.endswith(_NATIVE):
        return EXTERNAL
    file = specifier if specifier.endswith(".rb") or statement.form.endswith("load") else specifier + ".rb"
    if statement.form.startswith("relative"):
        target = join(folder, file)
        return OUTSIDE if target is None else resolved(target) if tree.is_file(target) else UNRESOLVED
    if file.startswith("/"):
        return OUTSIDE
    from_working_folder = file.startswith(("./", "../"))
    added = [place for name in statement.names if (place := join(folder, name)) is not None]
    roots = [] if from_working_folder else [*added, *tree.cached(_load_path, folder)]
    if from_working_folder or statement.form == "load":
        roots += folders_above(path)
    for root in roots:
        if (target := join(root, file)) and target != path and tree.is_file(target):
            return resolved(target)
    return UNRESOLVED if from_working_folder else tree.cached(_in_another_gem, file, path)


def _load_path(tree: Tree, folder: str) -> list[str]:
    """The libraries around a folder, the nearest first; and the test folders, for the files in them."""
    above = folders_above(child_of(folder, "."))
    roots = []
    for place in above:
        if (posixpath.basename(place) or tree.root_name()) in ("lib", *_TEST_FOLDERS):
            roots.append(place)
        roots += tree.cached(_gem_folders, place) or [child_of(place, "lib")]
    return [root for root in dict.fromkeys(roots) if not root or tree.is_folder(root)]


def _in_another_gem(tree: Tree, file: str, asker: str) -> Sequence[Link]:
    found = [
        other
        for other in tree.files_named(posixpath.basename(file))
        if other != asker and other.endswith(f"/{file}")
        if any(other[: -len(file) - 1] in tree.cached(_gem_folders, gem) for gem in folders_above(other))
    ]
    return resolved(*found) if len(found) == 1 else EXTERNAL


def _gem_folders(tree: Tree, folder: str) -> list[str]:
    """What the gemspecs in a folder put on the load path. They are code, so only literal paths are read."""
    places: list[str] = []
    for gemspec in (path for path in tree.files_in(folder) if path.endswith(".gemspec")):
        own = ["lib"]
        for operator, value in _REQUIRE_PATHS.findall(tree.read(gemspec) or ""):
            named = value[3:].split() if value.startswith("%") else re.findall(r"""["']([^"'#]+)["']""", value)
            own = (named or own) if operator == "=" else own + named
        places += own
    return [inside for place in places if (inside := join(folder, place)) is not None]
