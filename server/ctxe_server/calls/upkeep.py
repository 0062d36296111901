"""What a long-running server does besides answering: it checks its roots, keeps a log, and leaves with its client."""

import ctypes
import gc
import logging
import os
import sys
import threading
import time
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TextIO

import psutil

from ctxe_index.base.errors import Cancelled, InputError
from ctxe_index.indexing.barrier import Barrier
from ctxe_server.calls.workspace import Workspace

PULSE_SECONDS = 1
LOG_BYTES = 1_000_000
SWITCH_SECONDS = 0.001
M_ARENA_MAX = -8


class Timer:
    """One timer for all loaded roots: the safety net under the watcher."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._stopped = threading.Event()
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def tick(self) -> None:
        """A root that is still being checked is skipped."""
        for root in self._workspace.loaded_roots:
            with suppress(InputError, Cancelled):
                if not (index := self._workspace.index_of(root)).busy:
                    index.start_check(Barrier("timer", sweep=True, words=False))
        self._workspace.workers.close()

    def _run(self) -> None:
        workspace, ticked = self._workspace, time.monotonic()
        # The interval is a setting, and may change at any time.
        while not self._stopped.wait(PULSE_SECONDS):
            settings = [workspace.settings_of(root).settings for root in workspace.loaded_roots] or [workspace.settings]
            if (time.monotonic() - ticked) * 1000 >= min(each.interval_ms for each in settings):
                ticked = time.monotonic()
                self.tick()


def exit_with(process_id: int) -> None:
    """End this process when that one ends. Another may still hold our input open, so its closing is not enough.

    An id that is unknown here belongs to a client in another container, and is not followed.
    """

    def follow(process: psutil.Process) -> None:
        with suppress(psutil.NoSuchProcess):
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(PULSE_SECONDS)
        os._exit(1)

    with suppress(psutil.Error, ValueError, OverflowError):
        threading.Thread(target=follow, args=(psutil.Process(process_id),), daemon=True).start()


def become_server() -> TextIO:
    """Make this process a server on standard input and output. Returns the only stream that reaches the client."""
    protocol = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="")
    os.dup2(2, 1)
    # A quick request gives up the interpreter at every query, and must not wait long to get it back from a slow one.
    sys.setswitchinterval(SWITCH_SECONDS)
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # By default each thread has a heap of its own, and keeps the most that it ever used.
        mallopt(M_ARENA_MAX, 1)
    gc.freeze()  # What was imported stays, so no collection need walk it again.
    exit_with(os.getppid())
    return protocol


def keep_log(file: str | None) -> None:
    """Warnings go to standard error; with `logFile`, to that file and one older half of it."""
    handler: logging.Handler = logging.StreamHandler()
    if file:
        try:
            path = Path(file).expanduser()
            path.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(path, maxBytes=LOG_BYTES // 2, backupCount=1, encoding="utf-8")
        except (OSError, ValueError) as error:
            print(f"logFile cannot be written: {error}", file=sys.stderr)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message).4000s", handlers=[handler], force=True)
    logging.getLogger("ctxe").setLevel(logging.INFO if file else logging.WARNING)
