"""What Claude Code sends to the command of its status line."""

import json
import os
import sys
import threading
from contextlib import suppress
from typing import NamedTuple

from ctxe_server.conversations.claude_entries import USAGE
from ctxe_server.conversations.fields import as_count, as_object, as_text, sum_of_counts

WAIT_SECONDS = 0.5
MAX_BYTES = 1 << 20


class Status(NamedTuple):
    log: str
    model: str
    window: int | None
    total: int
    """0 before the first reply, and after a compaction."""


def status_on_input() -> Status | None:
    """Another status bar may leave the input open and send nothing, so it is read on a thread."""
    data = bytearray()

    def read() -> None:
        with suppress(OSError, ValueError, AttributeError):
            while not sys.stdin.isatty() and len(data) < MAX_BYTES and (more := os.read(sys.stdin.fileno(), MAX_BYTES)):
                data.extend(more)

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    reader.join(WAIT_SECONDS)
    try:
        given = as_object(json.loads(bytes(data)))
    except (ValueError, RecursionError):
        return None
    window = as_object(given.get("context_window"))
    status = Status(
        as_text(given.get("transcript_path")),
        as_text(as_object(given.get("model")).get("id")),
        as_count(window.get("context_window_size")) or None,
        sum_of_counts(as_object(window.get("current_usage")), USAGE),
    )
    return status if status.log or window else None
