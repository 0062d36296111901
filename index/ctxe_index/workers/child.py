"""A worker process: runs pickled jobs from standard input until that closes."""

import faulthandler
import gc
import os
import pickle
import queue
import signal
import sys
import threading
import time
from typing import Any

SHARED_PART = 0.02
WALL_FACTOR = 1 if sys.platform == "win32" else 12
# Jobs make many small objects and few cycles.
COLLECT_AFTER = 50_000


def serve(memory_limit: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    batches: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(batches,), daemon=True).start()
    _limit_resources(memory_limit)
    gc.set_threshold(COLLECT_AFTER)
    while True:
        function, jobs, seconds = batches.get()
        replies.write(pickle.dumps("started"))
        replies.flush()
        rearm_at = 0.0
        for arguments in jobs:
            _limit_processor_time(seconds)
            # The watchdog ends a job that waits for ever. It is a C thread, so it needs no GIL.
            # Starting one costs as much as a small job, so those that follow closely share it.
            if (now := time.monotonic()) > rearm_at:
                faulthandler.dump_traceback_later(seconds * WALL_FACTOR, exit=True, file=2)
                rearm_at = now + seconds * SHARED_PART
            try:
                reply = pickle.dumps((function(*arguments), None))
            except MemoryError:
                reply = pickle.dumps((None, "ran out of memory"))
            except Exception as error:
                reply = pickle.dumps((None, f"{type(error).__name__}: {error}"))
            replies.write(reply)
            replies.flush()
        _limit_processor_time(0)
        faulthandler.cancel_dump_traceback_later()


def _receive(batches: queue.SimpleQueue[Any]) -> None:
    try:
        while True:
            batches.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _limit_processor_time(seconds: float) -> None:
    """The timer's signal ends the process, even inside a call that never returns to Python."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _limit_resources(memory_limit: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        inherited = resource.getrlimit(resource.RLIMIT_DATA)[0]
        # macOS neither enforces this limit nor always accepts it.
        if sys.platform == "linux" and not 0 <= inherited <= memory_limit:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_limit, memory_limit))


if __name__ == "__main__":
    serve(int(sys.argv[1]))
