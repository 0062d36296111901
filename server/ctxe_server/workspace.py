"""What one server or shell command works on: its roots, their settings and their indexes."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ctxe_index.barrier import Barrier
from ctxe_index.buffers import Buffers
from ctxe_index.errors import Cancellation, Cancelled, Closed, InputError
from ctxe_index.keeping import Keeper
from ctxe_index.tree.git import enclosing_repository
from ctxe_index.tree.stamps import stamp_at
from ctxe_index.workers.pool import WorkerPool
from ctxe_server.paths import parse_path, real
from ctxe_server.settings import FILE_NAME, Layer, Settings, file_layer

if TYPE_CHECKING:
    from ctxe_index.index import Index
    from ctxe_index.progress import Progress
    from ctxe_index.view import View

T = TypeVar("T")

NAME_A_ROOT = "open a project's folder, or name one with `root` (--root in the shell)"


class RootSettings(NamedTuple):
    settings: Settings
    problems: tuple[str, ...]
    """What is wrong in the root's own file."""


class Workspace:
    """A `shell` workspace lives for one command: it watches nothing, and reads wherever its user points."""

    def __init__(
        self,
        folders: Sequence[Path],
        client_settings: Layer | None = None,
        *,
        shell: bool = False,
        workers: WorkerPool | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self.shell = shell
        self.folders = [real(folder) for folder in folders]
        self.buffers = Buffers()
        self.workers = workers or WorkerPool()
        self.kept = Keeper()
        self.client_settings = client_settings or Layer()
        self._on_progress = on_progress
        self._settings: dict[Path, tuple[str | None, RootSettings]] = {}
        self._indexes: dict[Path, Index] = {}
        self._closed = False
        self._lock = threading.Lock()

    @property
    def settings(self) -> Settings:
        """The settings that belong to no root."""
        return Settings(**self.client_settings.values)

    def settings_of(self, root: Path) -> RootSettings:
        stamp = stamp_at(str(root / FILE_NAME))
        known = self._settings.get(root)
        if known is None or known[0] != stamp:
            file, client = file_layer(root), self.client_settings
            merged = RootSettings(Settings(**{**file.values, **client.values}), file.problems)
            known = self._settings[root] = stamp, merged
        return known[1]

    def configure(self, client_settings: Layer) -> None:
        self.client_settings = client_settings
        self._settings = {}
        self._close_unreachable()

    def set_folders(self, folders: Sequence[Path]) -> None:
        self.folders = list(dict.fromkeys(real(folder) for folder in folders))
        self._close_unreachable()

    @property
    def roots(self) -> list[Path]:
        """The folders that may be read: the workspace's, then `allowedRoots`."""
        return [*self.folders, *(real(Path(root).expanduser()) for root in self.settings.allowed_roots)]

    def may_read(self, path: Path) -> bool:
        """Whether a path with no symlinks lies in a root. Home or `/` is one only when `allowedRoots` says so."""
        opened = [folder for folder in self.folders if not is_too_wide(folder)]
        return self.shell or any(path.is_relative_to(root) for root in opened + self.roots[len(self.folders) :])

    def root_holding(self, path: Path) -> Path | None:
        """The innermost root that holds an absolute path."""
        for candidate in (real(path.parent) / path.name, real(path)):
            if holders := [root for root in self.roots if candidate.is_relative_to(root)]:
                return max(holders, key=lambda root: len(root.parts))
        return None

    def root_named(self, name: str) -> Path:
        path = parse_path(name, "root")
        if self.shell:
            root = real(path)
        else:
            namesake = next((folder for folder in self.folders if folder.name == name), None)
            root = namesake or real(self.folders[0] / path if self.folders else path)
            if not any(root.is_relative_to(allowed) for allowed in self.roots):
                raise InputError(f"root {name} is outside the workspace; add it as a folder or to allowedRoots")
        if not os.path.isdir(root):
            raise InputError(f"root {name} is not a folder")
        return root

    def default_root(self, path: Path | None) -> Path:
        """The root that holds the path, else the first."""
        if path is not None and path.is_absolute():
            holder = self.root_holding(path)
            if self.shell and (holder is None or is_too_wide(holder)):
                holder = shell_root(real(path.parent))
        else:
            holder = next((root for root in self.folders if path and os.path.lexists(root / path)), None)
        if holder is None and not self.roots:
            raise InputError(f"the server has no workspace folder; {NAME_A_ROOT}")
        return holder or self.roots[0]

    def query(self, root: Path, answer: Callable[[View], T], cancellation: Cancellation, barrier: Barrier) -> T:
        while True:
            try:
                return self.index_of(root).query(answer, cancellation, barrier)
            except Closed:
                if not self.shell and not any(map(root.is_relative_to, self.roots)):
                    raise InputError(f"the folder {root} was removed from the workspace") from None

    def heal_soon(self, root: Path, barrier: Barrier) -> None:
        """Start a check and return. If it fails, so will that of the next query, which has someone to tell."""
        with suppress(InputError, Cancelled):
            self.index_of(root).start_check(barrier)

    def index_of(self, root: Path) -> Index:
        from ctxe_index.index import Index

        if is_too_wide(root):
            reason = "it is the home folder or the top of a disk, which holds far more than one project"
            raise InputError(f"{root} is never indexed: {reason}; {NAME_A_ROOT}")
        if not os.path.isdir(root):
            raise InputError(f"the root {root} is gone; {NAME_A_ROOT}")
        options = self.settings_of(root).settings.index_options()
        with self._lock:
            if self._closed:
                raise Cancelled
            index = self._indexes.get(root)
            if index is None or index.options != options:
                if index is not None:
                    index.close()
                index = self._indexes[root] = Index(
                    str(root), options, self.workers, self.buffers, watch=not self.shell, on_progress=self._on_progress
                )
            return index

    @property
    def loaded_roots(self) -> list[Path]:
        with self._lock:
            return list(self._indexes)

    def close(self) -> None:
        self._closed = True
        self._close_indexes(self.loaded_roots)
        self.workers.close()
        self.kept.close()

    def _close_unreachable(self) -> None:
        roots = self.roots
        self._close_indexes([root for root in self.loaded_roots if not any(map(root.is_relative_to, roots))])

    def _close_indexes(self, roots: Sequence[Path]) -> None:
        with self._lock:
            closing = [self._indexes.pop(root) for root in roots if root in self._indexes]
        for index in closing:
            index.close()


def is_too_wide(folder: Path) -> bool:
    return folder == folder.parent or folder == real(Path(os.path.expanduser("~")))


def shell_root(folder: Path) -> Path:
    """The enclosing repository, else the folder itself. A repository of dotfiles at home encloses no project."""
    repository = enclosing_repository(str(folder))
    return folder if repository is None or is_too_wide(Path(repository)) else Path(repository)
