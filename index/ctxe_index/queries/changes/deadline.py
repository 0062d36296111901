"""How long a review may search for what a change affects."""

import time

WORK_SECONDS = 8
WAIT_SECONDS = 15
"""On a busy machine. An MCP client waits for about 20."""


class Deadline:
    def __init__(self) -> None:
        self._work, self._wait = time.thread_time() + WORK_SECONDS, time.monotonic() + WAIT_SECONDS

    @property
    def has_passed(self) -> bool:
        return time.thread_time() > self._work or time.monotonic() > self._wait
