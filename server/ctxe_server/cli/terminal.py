"""Everything that the shell writes: answers, errors and the progress bar."""

import io
import os
import re
import sys
from collections.abc import Callable

from ctxe_index.base.errors import InputError
from ctxe_index.base.progress import Progress

BAR_CELLS = 24
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def inert(text: str) -> str:
    """Text that cannot drive a terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def say(text: str) -> None:
    print(inert(text), flush=True)


def warn(text: str) -> None:
    print(inert(text), file=sys.stderr, flush=True)


def draw_progress(progress: Progress) -> None:
    if not sys.stderr.isatty():
        return
    filled = BAR_CELLS * progress.done // max(progress.total, 1)
    bar = f"Indexing [{'#' * filled:-<{BAR_CELLS}}] {progress.done}/{progress.total} files"
    print("\r" + (" " * len(bar) + "\r" if progress.finished else bar), end="", file=sys.stderr, flush=True)


def guarded(command: str, run: Callable[[], int]) -> int:
    """Run a subcommand, and turn the ways in which it may end into an exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return run()
    except InputError as error:
        warn(f"ctxe {command}: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        warn(f"ctxe {command}: {error}")
        return 1
