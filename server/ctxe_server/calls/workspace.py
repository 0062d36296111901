"""What one server or shell command works on: its roots, their settings and their indexes."""

from __future__ import annotations

import copy
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ctxe_index.base.caches import Keeper
from ctxe_index.base.errors import Cancellation, Cancelled, Closed, InputError
from ctxe_index.base.stamps import stamp_at
from ctxe_index.indexing.barrier import Barrier
from ctxe_index.indexing.buffers import Buffers
from ctxe_index.workers.pool import WorkerPool
from ctxe_server.inputs.paths import real
from ctxe_server.inputs.settings import FILE_NAME, Layer, Settings, file_layer

if TYPE_CHECKING:
    from ctxe_index.base.progress import Progress
    from ctxe_index.indexing.index import Index
    from ctxe_index.indexing.view import View

T = TypeVar("T")

NAME_A_ROOT = "open a project's folder, or name one with `root` (--root in the shell)"


class RootSettings(NamedTuple):
    settings: Settings
    problems: tuple[str, ...]
    """What is wrong in the root's own file."""


class Workspace:
    def __init__(
        self,
        folders: Sequence[Path],
        client_settings: Layer | None = None,
        *,
        watch: bool = True,
        workers: WorkerPool | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self._watch = watch
        self.folders = [real(folder) for folder in folders]
        self.buffers = Buffers()
        self.workers = workers or WorkerPool()
        self.kept = Keeper()
        self.client_settings = client_settings or Layer()
        self._on_progress = on_progress
        self._settings: dict[Path, tuple[str | None, RootSettings]] = {}
        self._indexes: dict[Path, Index] = {}
        self._closed = threading.Event()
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

    def narrowed_to(self, folders: Sequence[Path]) -> Workspace:
        """The same indexes and caches, for one call that may see only these of the folders."""
        narrowed = copy.copy(self)
        narrowed.folders = list(folders)
        return narrowed

    @property
    def roots(self) -> list[Path]:
        """The folders that may be read: the workspace's, then `allowedRoots`."""
        return [*self.folders, *(real(Path(root).expanduser()) for root in self.settings.allowed_roots)]

    def holds(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self.roots))

    def root_holding(self, path: Path) -> Path | None:
        """The innermost root that holds an absolute path."""
        for candidate in (real(path.parent) / path.name, real(path)):
            if holders := [root for root in self.roots if candidate.is_relative_to(root)]:
                return max(holders, key=lambda root: len(root.parts))
        return None

    def query(self, root: Path, answer: Callable[[View], T], cancellation: Cancellation, barrier: Barrier) -> T:
        was_inside = self.holds(root)
        while True:
            try:
                return self.index_of(root).query(answer, cancellation, barrier)
            except Closed:
                if was_inside and not self.holds(root):
                    raise InputError(f"the folder {root} was removed from the workspace") from None

    def heal_soon(self, root: Path, barrier: Barrier) -> None:
        """Start a check and return. If it fails, so will that of the next query, which has someone to tell."""
        with suppress(InputError, Cancelled):
            self.index_of(root).start_check(barrier)

    def index_of(self, root: Path) -> Index:
        from ctxe_index.indexing.index import Index

        if is_too_wide(root):
            reason = "it is the home folder or the top of a disk, which holds far more than one project"
            raise InputError(f"{root} is never indexed: {reason}; {NAME_A_ROOT}")
        if not os.path.isdir(root):
            raise InputError(f"the root {root} is gone; {NAME_A_ROOT}")
        options = self.settings_of(root).settings.index_options()
        with self._lock:
            if self._closed.is_set():
                raise Cancelled
            index = self._indexes.get(root)
            if index is None or index.options != options:
                if index is not None:
                    index.close()
                index = self._indexes[root] = Index(
                    str(root), options, self.workers, self.buffers, watch=self._watch, on_progress=self._on_progress
                )
            return index

    @property
    def loaded_roots(self) -> list[Path]:
        with self._lock:
            return list(self._indexes)

    def close(self) -> None:
        self._closed.set()
        self._close_indexes(self.loaded_roots)
        self.workers.close()
        self.kept.close()

    def _close_unreachable(self) -> None:
        self._close_indexes([root for root in self.loaded_roots if not (self.holds(root) and os.path.isdir(root))])

    def _close_indexes(self, roots: Sequence[Path]) -> None:
        with self._lock:
            closing = [self._indexes.pop(root) for root in roots if root in self._indexes]
        for index in closing:
            index.close()


def is_too_wide(folder: Path) -> bool:
    return folder == folder.parent or folder == real(Path(os.path.expanduser("~")))
