"""Lists one folder at a time, by the ignore rules, so that a change costs only the folders that it touched."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.base.paths import child_of, enclosing_repository, folder_of, folders_above, is_inside
from ctxe_index.base.stamps import UNSETTLED, settled_stamp
from ctxe_index.model.languages import BY_EXTENSION, CODE_EXTENSIONS
from ctxe_index.model.options import DEFAULT_SKIP_DIRS, IndexOptions
from ctxe_index.tree import skipping
from ctxe_index.tree.file_types import FileTypes
from ctxe_index.tree.git import Repository, repository_at
from ctxe_index.tree.git_config import ignore_config
from ctxe_index.tree.inputs import Input, read_input, read_text_input

if TYPE_CHECKING:
    from ctxe_index.tree.ignore import IgnoreRules

RULE_MARKS = (".git", ".gitignore")
MAX_DEPTH = 200


class Folder(NamedTuple):
    path: str
    stamp: str
    files: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    marks: str = ""
    """Which of `RULE_MARKS` it holds. When that changes, so may everything below."""
    left_out: tuple[tuple[str, str], ...] = ()
    """The name and the reason, for entries that no rule ignores but that cannot be listed."""
    error: str | None = None
    unsupported: str = ""
    """The extension of each file of code that is not parsed, after a space."""
    skipped: tuple[tuple[str, str], ...] = ()
    """The name and the reason, for folders that no ignore file hides but that are not source. "" is this one."""


class _Layer(NamedTuple):
    """An ignore file. It sees a path without its first `cut` characters, and after `prefix`."""

    rules: "IgnoreRules"
    cut: int = 0
    prefix: str = ""


class _Context(NamedTuple):
    layers: tuple[_Layer, ...] = ()
    """The nearest first."""
    tracked: Callable[[], frozenset[str]] = frozenset
    ignored: bool = False
    """Inside an ignored folder, where only what git tracks is listed."""
    in_git: bool = False
    ignore_case: bool = False


class Lister:
    """Serves one check of the tree: it reads each ignore file once, and notes what it read in `inputs`."""

    def __init__(self, root: str, options: IndexOptions) -> None:
        self.inputs: dict[str, Input] = {}
        self._root = root
        self._skipped = frozenset([*options.skip_dirs, "site-packages"])
        self._has_default_names = self._skipped.issuperset(DEFAULT_SKIP_DIRS)
        self._unsupported = CODE_EXTENSIONS - (BY_EXTENSION.keys() & options.extensions)
        self._types = FileTypes(root, options)
        self._own_folder = os.path.dirname(options.folder)
        self._contexts: dict[str, _Context] = {}
        self._excluded = self._layers(Input("the exclude setting", "ignore", ""), "\n".join(options.exclude), False)

    def list(self, path: str) -> Folder:
        absolute = os.path.join(self._root, path)
        try:
            if path.count("/") >= MAX_DEPTH:
                raise OSError(0, f"it is over {MAX_DEPTH} folders deep")
            stamp = settled_stamp(os.stat(absolute))
            with os.scandir(absolute) as scan:
                entries = {entry.name: entry for entry in scan}
        except OSError as error:
            return Folder(path, UNSETTLED, error=error.strerror)
        if path and (kind := skipping.foreign_kind(absolute, entries)):
            return Folder(path, stamp, skipped=(("", kind),))
        marks = " ".join(mark for mark in RULE_MARKS if mark in entries)
        context = self._context(path, marks)
        files, folders, left_out, skipped = [], [], [], []
        for name, entry in sorted(entries.items()):
            is_folder = entry.is_dir(follow_symlinks=False) and not _is_junction(entry)
            child = child_of(path, name)
            if name == ".git" or entry.path == self._own_folder:
                continue
            if not name.isascii() and (readable := os.fsencode(name).decode(errors="backslashreplace")) != name:
                left_out.append((readable, "its name is not UTF-8"))
            elif not self._is_listed(context, child, name, is_folder):
                continue
            elif name in self._skipped and (reason := self._skip_reason(context, child, is_folder, entries)):
                skipped.append((name, reason))
            elif is_folder:
                folders.append(name)
            elif not entry.is_file(follow_symlinks=False) and (reason := self._unlistable(entry, child)):
                left_out.append((name, reason))
            else:
                files.append(name)
        endings = (self._types.by_name(child_of(path, name)) for name in files)
        unsupported = "".join(f" {ending}" for ending in endings if ending in self._unsupported)
        return Folder(
            path, stamp, tuple(files), tuple(folders), marks, tuple(left_out), None, unsupported, tuple(skipped)
        )

    def would_list(self, path: str) -> bool:
        """Whether the rules let a file through. It need not exist."""
        names = path.split("/")
        for depth, name in enumerate(names):
            folder, child = "/".join(names[:depth]), "/".join(names[: depth + 1])
            context, is_folder = self._context(folder), child != path
            if name == ".git" or not self._is_listed(context, child, name, is_folder):
                return False
            if name in self._skipped and self._skip_reason(context, child, is_folder, self._names_in(folder)):
                return False
        return True

    def _names_in(self, folder: str) -> Sequence[str]:
        try:
            return os.listdir(os.path.join(self._root, folder))
        except OSError:
            return ()

    def _skip_reason(self, context: _Context, path: str, is_folder: bool, siblings: Iterable[str]) -> str | None:
        """Why an entry with a name from `skipDirs` is left out, if it is."""
        folder, _, name = path.rpartition("/")
        if name in skipping.INSTALLED_NAMES:
            return skipping.INSTALLED
        if not is_folder:
            return None
        if name in skipping.OUTPUT_NAMES and self._has_default_names:
            # These are also ordinary names for a package. In git, the ignore files say which is meant.
            return skipping.OUTPUT if not context.in_git and (not folder or skipping.holds_manifest(siblings)) else None
        return None if name in skipping.OUTPUT_NAMES and path in context.tracked() else skipping.SETTING

    def _is_listed(self, context: _Context, path: str, name: str, is_folder: bool) -> bool:
        if self._excluded and _ignores(self._excluded, path, name, is_folder):
            return False
        if context.ignored or (context.layers and _ignores(context.layers, path, name, is_folder)):
            return path in context.tracked()
        return True

    def _unlistable(self, entry: os.DirEntry[str], path: str) -> str | None:
        if not entry.is_symlink() and not _is_junction(entry):
            return "a pipe, socket or device"
        # No watcher reports a change to a link's target under the link's own name.
        self.inputs[path] = read_input(self._root, path, "symlink", folder_of(path))[0]
        if os.path.isdir(entry.path):
            return "a link to a folder, which is not followed"
        if not os.path.isfile(entry.path):
            return "a link that loops, or leads to no regular file"
        if not is_inside(self._root, entry.path):
            return "a link that leaves the root"
        target = os.path.relpath(os.path.realpath(entry.path), self._root).replace(os.sep, "/")
        return None if self.would_list(target) else "a link to an ignored file"

    def _context(self, path: str, marks: str | None = None) -> _Context:
        if path in self._contexts:
            return self._contexts[path]
        absolute = os.path.join(self._root, path)
        held = [m for m in RULE_MARKS if os.path.lexists(os.path.join(absolute, m))] if marks is None else marks.split()
        if ".git" in held:
            context = self._repository_context(os.path.normpath(absolute), path)
        elif path:
            context = self._context(folder_of(path))
            if not context.ignored and _ignores(context.layers, path, path.rpartition("/")[2], True):
                context = context._replace(ignored=True)
        else:
            context = self._enclosing_context()
        if ".gitignore" in held:
            own = self._ignore_file(child_of(path, ".gitignore"), path, context.ignore_case, len(child_of(path, "")))
            context = context._replace(layers=own + context.layers)
        self._contexts[path] = context
        return context

    def _repository_context(self, top: str, folder: str, prefix: str = "") -> _Context:
        repository = repository_at(top)

        @cache
        def tracked() -> frozenset[str]:
            found, listed = read_input(self._root, repository.index_file, "tracked", folder)
            self.inputs[found.path] = found
            files = [child_of(folder, file) for file in os.fsdecode(listed or b"").split("\0")[:-1]]
            parents = {folder_of(file) for file in files}
            return frozenset(files).union(parents, *map(folders_above, parents))

        cut = len(child_of(folder, ""))
        context = self._configured_context(repository, cut, prefix)
        own = self._ignore_file(repository.exclude_file, folder, context.ignore_case, cut, prefix)
        return context._replace(layers=own + context.layers, tracked=tracked, in_git=True)

    def _configured_context(self, repository: Repository | None, cut: int = 0, prefix: str = "") -> _Context:
        """What git's configuration hides. Nested repositories share these files, so a change relists the root."""
        config = ignore_config(repository)
        for file in config.sources:
            self.inputs[file] = read_input(self._root, file, "ignore")[0]
        if config.error and repository:
            file = repository.config_file
            self.inputs[file] = self.inputs[file]._replace(problem=f"{config.error}, so core.excludesFile is unknown")
        excludes = config.excludes_file
        layers = self._ignore_file(excludes, "", config.ignore_case, cut, prefix) if excludes else ()
        return _Context(layers, ignore_case=config.ignore_case)

    def _enclosing_context(self) -> _Context:
        """The rules of a repository above the root. They do not hold where they ignore the root itself."""
        top = enclosing_repository(self._root)
        if top is None:
            return self._configured_context(None)
        names = os.path.relpath(self._root, top).split(os.sep)
        context = self._repository_context(top, "", "/".join(names) + "/")
        for depth, name in enumerate(names):
            file = os.path.join(top, *names[:depth], ".gitignore")
            layers = (
                self._ignore_file(file, "", context.ignore_case, prefix="/".join(names[depth:]) + "/") + context.layers
            )
            below = len("/".join(["", *names[depth + 1 :], ""]))
            if _ignores(tuple(layer._replace(prefix=layer.prefix[:-below]) for layer in layers), "", name, True):
                return self._configured_context(None)
            context = context._replace(layers=layers)
        return context

    def _ignore_file(
        self, path: str, folder: str, ignore_case: bool, cut: int = 0, prefix: str = ""
    ) -> tuple[_Layer, ...]:
        source, text = read_text_input(self._root, path, "ignore", folder)
        self.inputs[path] = source
        return self._layers(source, text or "", ignore_case, cut, prefix)

    def _layers(
        self, source: Input, text: str, ignore_case: bool, cut: int = 0, prefix: str = ""
    ) -> tuple[_Layer, ...]:
        if all(not line or line.startswith("#") for line in text.split("\n")):
            return ()
        from ctxe_index.tree.ignore import rules_of  # Slow to import, and many trees have no patterns.

        try:
            return (_Layer(rules_of(text, ignore_case), cut, prefix),)
        except ValueError as error:
            self.inputs[source.path] = source._replace(problem=f"is ignored: {error}")
            return ()


def _ignores(layers: tuple[_Layer, ...], path: str, name: str, is_folder: bool) -> bool:
    for rules, cut, prefix in layers:
        if (verdict := rules.verdict(prefix + path[cut:], name, is_folder)) is not None:
            return verdict
    return False


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows's other link to a folder, which does not count as a symlink."""
    if sys.platform == "win32":
        return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False
