"""A file's identity, by which a change is seen without reading it."""

import os
import time

UNSETTLED = "?"
"""Ends the stored stamp of a file that must be read again at the next check."""

# A write in the same clock tick as the one before it leaves the times unchanged.
FINE_TICK_NS = 20_000_000
COARSE_TICK_NS = 2_000_000_000


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size:x} {status.st_mtime_ns:x} {status.st_ctime_ns:x} {status.st_ino:x}"


def settled_stamp(status: os.stat_result) -> str:
    """The stamp to store for content that is about to be read."""
    tick = FINE_TICK_NS if status.st_mtime_ns % 10**9 or status.st_ctime_ns % 10**9 else COARSE_TICK_NS
    now = time.time_ns()
    fresh = abs(now - status.st_ctime_ns) < tick or abs(now - status.st_mtime_ns) < tick
    return stamp_of(status) + UNSETTLED if fresh else stamp_of(status)


def stamp_at(path: str) -> str | None:
    """The stamp of what the path leads to now; None where it leads nowhere."""
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return None


def settled_stamp_at(path: str) -> str | None:
    try:
        return settled_stamp(os.stat(path))
    except OSError:
        return None
