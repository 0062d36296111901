"""A worker process: runs pickled jobs from standard input until that closes."""

import faulthandler
import os
import pickle
import queue
import signal
import sys
import threading
from typing import Any


def serve(memory_limit: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    batches: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(batches,), daemon=True).start()
    _limit_resources(memory_limit)
    while True:
        function, jobs, seconds = batches.get()
        replies.write(pickle.dumps("started"))
        replies.flush()
        for arguments in jobs:
            # The watchdog is a C thread, so it also ends a call that never lets go of the GIL.
            faulthandler.dump_traceback_later(seconds, exit=True, file=2)
            try:
                reply = pickle.dumps((function(*arguments), None))
            except MemoryError:
                reply = pickle.dumps((None, "ran out of memory"))
            except Exception as error:
                reply = pickle.dumps((None, f"{type(error).__name__}: {error}"))
            faulthandler.cancel_dump_traceback_later()
            replies.write(reply)
            replies.flush()


def _receive(batches: queue.SimpleQueue[Any]) -> None:
    try:
        while True:
            batches.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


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
