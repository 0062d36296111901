"""The check that comes before a query."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import NamedTuple

from ctxe_index.base.errors import Cancelled, Closed


class Barrier(NamedTuple):
    """What a caller wants of the check before its query."""

    trigger: str = "query"
    files: tuple[str, ...] = ()
    """Paths that are known to have changed."""
    sweep: bool = False
    """Stat every file, whatever the watcher says."""
    reconcile: bool = False
    """List every folder and hash every source again, and retry those that failed."""
    words: bool = True
    """Bring the index of words up to date too. Without this, a query that turns out to need it starts again."""
    early: bool = False
    """Do not wait for a first index, unless the query turns out to need it."""
    patience: float | None = None
    """Seconds after which to raise `StillIndexing`."""


PLAIN = Barrier()
FACTS = Barrier(words=False)
"""For questions about symbols and imports."""
EARLY = Barrier(early=True, words=False)
"""For questions that a few files answer, so that they need not wait for the first index."""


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
