"""Cheap questions go first. Threads share one interpreter, so a find would otherwise get a twentieth of it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ctxe_index.base.errors import Cancellation

HEAD_START_SECONDS = 1
"""A cheap query that takes longer is waiting for something else."""
HEAVY_AT_ONCE = 2
QUEUE_SECONDS = 5
"""A heavy query waits no longer for its turn, so that two slow ones cannot hold up the rest."""
POLL_SECONDS = 0.05


class Priority:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._head_starts: list[float] = []
        """When that of each running cheap query ends."""
        self._turns = threading.Semaphore(HEAVY_AT_ONCE)

    @contextmanager
    def cheap(self) -> Iterator[None]:
        with self._changed:
            self._head_starts.append(end := time.monotonic() + HEAD_START_SECONDS)
        try:
            yield
        finally:
            with self._changed:
                self._head_starts.remove(end)
                self._changed.notify_all()

    @contextmanager
    def heavy(self, cancellation: Cancellation) -> Iterator[None]:
        """It waits for its turn, and then pauses for cheap queries at each check, for about half its time at most."""
        started, paused = time.monotonic(), 0.0

        def give_way() -> None:
            nonlocal paused
            if self._head_starts:
                with self._changed:
                    now = time.monotonic()
                    allowed = HEAD_START_SECONDS + (now - started) / 2 - paused
                    seconds = min(max(self._head_starts, default=now) - now, allowed)
                    self._changed.wait_for(lambda: not self._head_starts, seconds)
                    paused += time.monotonic() - now

        while not (has_turn := self._turns.acquire(timeout=POLL_SECONDS)):
            cancellation.check()
            if time.monotonic() - started > QUEUE_SECONDS:
                break
        cancellation.give_way = give_way
        try:
            yield
        finally:
            cancellation.give_way = None
            if has_turn:
                self._turns.release()
