"""The relative imports that certainly lead nowhere: the language's own rules find nothing, even on the disk."""

import os
from collections.abc import Callable, Sequence
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from ctxe_index.base.paths import child_of, extension_of, folder_of, is_inside
from ctxe_index.base.stamps import settled_stamp_at
from ctxe_index.indexing.view import View
from ctxe_index.languages import load_language
from ctxe_index.model.facts import Import

P = ParamSpec("P")
T = TypeVar("T")

# A compiled module, or the source of one, stands in for any file with its stem.
COMPILED = frozenset({".so", ".pyd", ".pyc", ".dylib", ".dll", ".node", ".wasm", ".c", ".cc", ".cpp"})

Stamps = dict[str, str | None]


class Verdict(NamedTuple):
    dead: list[Import]
    stamps: Stamps
    """The verdict holds until one of these files or folders changes."""


def dead_imports(view: View, path: str) -> Verdict:
    disk, language = _Disk(view), view.types.language(path)
    disk.depend_on(path)
    # Elsewhere a relative path may start from the working folder, or from a compiler's search path.
    if language is None or not language.certain_paths:
        return Verdict([], disk.stamps)
    dead = []
    for (statement, _), links in view.imports_of(path):
        if not statement.specifier.startswith("."):
            continue
        view.cancellation.check()
        for link in links:
            disk.depend_on(folder_of(link.target or path))
        if all(link.status == "unresolved" for link in links):
            again = load_language(language).link(disk, path, statement)
            dead += [statement] if all(link.status == "unresolved" for link in again) else []
    return Verdict(dead, disk.stamps)


class _Disk:
    """A `Tree` in which ignored files exist too. What lies behind a symlink out of the root is taken to exist."""

    def __init__(self, view: View) -> None:
        self.stamps: Stamps = {}
        self._root, self._listed = view.root, view.tree
        self._results: dict[tuple[object, ...], Any] = {}
        self.root_name, self.files_named = self._listed.root_name, self._listed.files_named
        self.files_below = self._listed.files_below
        self.providers, self.read, self.report = self._listed.providers, self._listed.read, self._listed.report
        self.installed, self.folders_in = self._listed.installed, self._listed.folders_in
        self.environments = self._listed.environments

    def depend_on(self, path: str) -> None:
        file = os.path.join(self._root, path)
        if file not in self.stamps:
            self.stamps[file] = settled_stamp_at(file)

    def is_file(self, path: str) -> bool:
        entries = self.cached(_Disk._entries, folder_of(path))
        if entries is None or entries.get(path) is False:
            return True
        stem = _stem(path)
        return any(extension_of(other) in COMPILED and _stem(other) == stem for other in entries)

    def is_folder(self, path: str) -> bool:
        entries = self.cached(_Disk._entries, folder_of(path))
        return not path or entries is None or entries.get(path, False)

    def files_in(self, folder: str) -> Sequence[str]:
        return sorted(path for path, is_folder in (self.cached(_Disk._entries, folder) or {}).items() if not is_folder)

    def cached(self, function: Callable[Concatenate[Any, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        if (function, args) not in self._results:
            self._results[function, args] = function(self, *args, **kwargs)
        result: T = self._results[function, args]
        return result

    def _entries(self, folder: str) -> dict[str, bool] | None:
        """Whether each path in a folder is a folder itself. None where that cannot be known."""
        place = os.path.join(self._root, folder)
        if folder and not is_inside(self._root, place):
            return None
        self.depend_on(folder)
        try:
            with os.scandir(place) as entries:
                return {child_of(folder, entry.name): entry.is_dir() for entry in entries}
        except PermissionError:
            return None
        except (OSError, ValueError):
            return {}


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
