"""Says what may have changed since it was last asked.

Linux queues an event before the write that causes it returns, so reading the queue is an exact barrier and
needs no thread. No other system promises that, so there, and on network disks, every check is a sweep.
"""

import errno
import os
import sys
from dataclasses import dataclass, field

from ctxe_index.base.paths import child_of
from ctxe_index.tree.mounts import MountTable


@dataclass
class Suspects:
    """Paths to compare with the disk."""

    sweep: bool = False
    """Whether anything at all may have changed."""
    files: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    subtrees: set[str] = field(default_factory=set)

    def __bool__(self) -> bool:
        return self.sweep or bool(self.files or self.folders or self.subtrees)


class Watcher:
    def __init__(self, root: str, *, wanted: bool) -> None:
        self.problem: str | None = None
        """Why a wanted watcher is not running."""
        self._root = root
        self._folders: dict[int, str] = {}
        self._root_identity: tuple[int, int] | None = None
        self._mounts: MountTable | None = None
        self._queue = None
        if wanted and sys.platform == "linux":
            from inotify_simple import INotify, flags

            changes = flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE | flags.DELETE
            self._mask = changes | flags.MOVED_FROM | flags.MOVED_TO | flags.ONLYDIR | flags.DONT_FOLLOW
            try:
                self._mounts = MountTable(root)
                self._queue = INotify(nonblocking=True)
                self._check_mounts("")
            except OSError as error:
                self.problem = f"the watcher did not start: {error.strerror}"

    @property
    def watching(self) -> bool:
        return self._queue is not None

    def watch(self, folder: str) -> None:
        """Call it before reading the folder, so that no change falls between the two."""
        self._check_mounts(folder)
        if self._queue is None:
            return
        try:
            self._folders[self._queue.add_watch(f"{self._root}/{folder}".rstrip("/"), self._mask)] = folder
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.ENOMEM):
                self.close()
                self.problem = "the system's watch limit is used up (fs.inotify.max_user_watches)"

    def _check_mounts(self, folder: str) -> None:
        if self._mounts and folder in self._mounts.unreported:
            self.problem = self._mounts.unreported[folder]
            self.close()

    def drain(self) -> Suspects:
        # The sweep watches every folder again, which checks it against the new mounts.
        if self._queue is None or (self._mounts and self._mounts.update()):
            return Suspects(sweep=True)
        from inotify_simple import flags

        status = os.stat(self._root)
        suspects = Suspects(sweep=self._root_identity != (status.st_dev, status.st_ino))
        self._root_identity = status.st_dev, status.st_ino
        entry_changed = int(flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO)
        for descriptor, mask, _, name in self._queue.read(timeout=0):
            folder = self._folders.get(descriptor)
            if mask & int(flags.Q_OVERFLOW | flags.UNMOUNT):
                suspects.sweep = True
            elif mask & int(flags.IGNORED):
                suspects.sweep |= self._folders.pop(descriptor, None) == ""
            elif folder is not None:
                path = child_of(folder, name) if name else folder
                (suspects.subtrees if mask & int(flags.ISDIR) else suspects.files).add(path)
                if mask & entry_changed:
                    suspects.folders.add(folder)
        return suspects

    def close(self) -> None:
        if self._queue is not None:
            self._queue.close()
            self._queue = None
        if self._mounts:
            self._mounts.close()
            self._mounts = None
