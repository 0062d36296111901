"""Finds the mounts, at and below a root, whose changes inotify would miss. Linux only."""

import os
import select

LOCAL_FILE_SYSTEMS = frozenset(
    ("ext2", "ext3", "ext4", "xfs", "btrfs", "bcachefs", "zfs", "f2fs", "jfs", "tmpfs", "ramfs", "overlay")
)


class MountTable:
    def __init__(self, root: str) -> None:
        self._root = root
        # The kernel marks this file when anything is mounted or unmounted.
        self._descriptor = os.open("/proc/self/mounts", os.O_RDONLY)
        self._poll = select.poll()
        self._poll.register(self._descriptor, select.POLLPRI)
        self.unreported = self._read()
        """Why a watch on a folder would miss changes, by the folder's path in the root."""

    def update(self) -> bool:
        """Whether the table has changed since the last call."""
        if changed := bool(self._poll.poll(0)):
            self.unreported = self._read()
        return changed

    def close(self) -> None:
        os.close(self._descriptor)

    def _read(self) -> dict[str, str]:
        from psutil import disk_partitions

        kinds = {mount.mountpoint: mount.fstype for mount in disk_partitions(all=True)}
        prefix = os.path.join(self._root, "")
        holder = max((point for point in kinds if prefix.startswith(os.path.join(point, ""))), key=len, default="")
        below = {point.removeprefix(prefix): kind for point, kind in kinds.items() if point.startswith(prefix)}
        unreported = {}
        for path, kind in {"": kinds.get(holder, "unknown"), **below}.items():
            if os.path.isfile(prefix + path):
                unreported[path.rpartition("/")[0]] = f"{path} is a mounted file, whose folder is not told of a write"
            elif kind not in LOCAL_FILE_SYSTEMS:
                unreported[path] = f"a {kind} disk{path and f' at {path}/'} does not report every change"
        return unreported
