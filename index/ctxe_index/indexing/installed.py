"""The files of installed packages: which may be read, and what is on disk now."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ctxe_index.base.caches import SharedCache
from ctxe_index.base.paths import enclosing_repository, folder_of
from ctxe_index.base.source import Source
from ctxe_index.base.stamps import stamp_at
from ctxe_index.indexing.scan import Unreadable, read_file
from ctxe_index.model.options import IndexOptions

PACKAGE_FOLDERS = ("node_modules", ".venv", "venv")
"""A root that is one part of a repository also uses these in the folders above it."""
LIBRARY_FOLDERS = frozenset({"node_modules", "site-packages", "dist-packages"})
MAX_DIGESTS = 4096
MAX_DEPTH = 64


class Listing(NamedTuple):
    """Names, sorted."""

    files: Sequence[str] = ()
    folders: Sequence[str] = ()
    refused: Sequence[str] = ()
    """Links that loop, or lead to what may not be read."""


class Digests(SharedCache[str, tuple[str, bytes]]):
    """Each file's stamp and digest, so that a call need not read the files whose records are kept."""

    def __init__(self) -> None:
        super().__init__(MAX_DIGESTS)


class Installed:
    """Serves one view. Nothing but digests outlives it, so the next call sees an upgrade."""

    def __init__(self, root: str, options: IndexOptions, digests: Digests) -> None:
        self._root = _spelled(root)
        self._options = options
        self._digests = digests
        self._real: dict[str, str] = {}
        self._listings: dict[str, Listing] = {}
        self.refused: dict[str, str] = {}
        """What was looked for and is there, but cannot or may not be read, with the reason."""

    def environments(self, *, active: bool = True) -> list[str]:
        options = self._options
        return list(map(self._leads_to, options.environments + options.active_environments * active))

    @cached_property
    def _readable(self) -> list[str]:
        """The folders whose files may be read. None comes from what a repository holds."""
        top, above = enclosing_repository(self._root), []
        folder = self._root
        while top and len(folder) > len(top):
            folder = folder_of(folder)
            above += [f"{folder}/{name}" for name in PACKAGE_FOLDERS]
        return [self._root, *above, *self.environments(), *map(self._leads_to, self._options.other_roots)]

    def admit(self, path: str, named_by: str) -> None:
        """Let a path be read, if the file that names it is the user's own. One in the root may be the repository's."""
        file = self._leads_to(named_by)
        if _is_in(file, self.environments()) and self.in_root(file) is None and (real := self._leads_to(path)):
            self._readable.append(real)

    def real(self, path: str) -> str | None:
        """Where a path, absolute or relative to the root, leads. None where that may not be read."""
        real = self._leads_to(path)
        return real if real and _is_in(real, self._readable) else None

    def existing(self, path: str, *, is_named: bool = False) -> str | None:
        """As `real`, and None for what is missing. A path that is only guessed is not noted, unless it is a link."""
        real, full = self.real(path), _spelled(os.path.normpath(os.path.join(self._root, path)))
        if real and os.path.exists(real):
            return real
        is_link = _is_in(full, self._readable) and os.path.islink(full)
        if (is_link or is_named) and os.path.exists(full) and not full.endswith("/.env"):
            self.refused[self.in_root(full) or full] = "leads outside the root; see allowedRoots"
        elif is_link:
            self.refused[self.in_root(full) or full] = "a link that loops or leads nowhere"
        return None

    def is_file(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        listing = self.listing(folder or "/")
        return name in listing.files or (name in listing.refused and bool(self.existing(path)))

    def in_root(self, real: str) -> str | None:
        return real[len(self._root) + 1 :] if _is_in(real, [self._root]) else None

    def listing(self, folder: str) -> Listing:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def source(self, path: str) -> Source | None:
        real = self.real(path)
        try:
            stamp, data = read_file(real or "", self._options.max_scan_bytes)
        except Unreadable:
            return None
        source = Source.from_bytes(data, path)
        self._digests.put(path, (stamp, source.digest))
        return source

    def known_digest(self, path: str) -> bytes | None:
        """None where the file must be read to tell."""
        known = self._digests.get(path)
        return known[1] if known and known[0] == stamp_at(path) and self.real(path) else None

    def _leads_to(self, path: str) -> str:
        return self._resolved(_spelled(os.path.join(self._root, path))) if "\0" not in path else ""

    def _resolved(self, path: str) -> str:
        """`os.path.realpath`, with one system call for a path whose folder has been seen."""
        if path not in self._real:
            folder, _, name = path.rpartition("/")
            is_plain = 1 < path.count("/") < MAX_DEPTH and name not in ("", ".", "..") and os.name != "nt"
            is_plain = is_plain and not os.path.islink(path)
            self._real[path] = f"{self._resolved(folder)}/{name}" if is_plain else _spelled(os.path.realpath(path))
        return self._real[path]

    def _list(self, folder: str) -> Listing:
        try:
            entries = sorted(os.scandir(self.real(folder) or ""), key=lambda entry: entry.name)
        except OSError as error:
            if isinstance(error, PermissionError):
                self.refused[self.in_root(folder) or folder] = "permission denied"
            return Listing()
        files: list[str] = []
        folders: list[str] = []
        refused: list[str] = []
        for entry in entries:
            is_readable = not entry.is_symlink() or (os.path.exists(entry.path) and self.real(entry.path))
            (refused if not is_readable else folders if entry.is_dir() else files).append(entry.name)
        return Listing(files, folders, refused)


def _is_in(path: str, folders: Sequence[str]) -> bool:
    return any(f"{path}/".startswith(f"{folder}/") for folder in folders if folder)


def _spelled(path: str) -> str:
    return path.replace(os.sep, "/")
