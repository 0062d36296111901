"""The check that comes before a query."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.base.errors import Cancelled, Closed

if TYPE_CHECKING:
    from ctxe_index.indexing.refresh import Job


class Barrier(NamedTuple):
    """What a caller wants of the check before its query."""

    trigger: str = "query"
    files: tuple[str, ...] = ()
    """Paths that are known to have changed."""
    sweep: bool = False
    """Stat every file, whatever the watcher says."""
    reconcile: bool = False
    """List every folder and hash every source again, and retry those that failed."""
    derived: Callable[[Job], None] | None = None
    """Brings tables up to date that only some queries need. It runs once for each generation."""
    early: bool = False
    """Do not wait for a first index, unless the query turns out to need it."""
    patience: float | None = None
    """Seconds after which to raise `StillIndexing`."""


PLAIN = Barrier()


class Check:
    """Work that starts on a thread of its own as soon as an earlier check is done."""

    def __init__(self, work: Callable[[], None], after: Check | None) -> None:
        self.done = threading.Event()
        self.error: Exception | None = None
        threading.Thread(target=self._run, args=(work, after and after.done), daemon=True).start()

    def _run(self, work: Callable[[], None], turn: threading.Event | None) -> None:
        try:
            if turn:
                turn.wait()
            work()
        except Cancelled:
            self.error = Closed()
        except Exception as error:
            self.error = error
        finally:
            self.done.set()
