"""Finds the first hit of a literal or a regular expression in a file, ignoring case, within budgets."""

import re
import time
import unicodedata
from typing import Literal, NamedTuple

from ctxe_index.base.errors import Cancellation, InputError
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.needle import Needle
from ctxe_index.readers.windows import byte_length, character_across
from ctxe_index.workers.pool import Failure, WorkerPool

CHUNK_BYTES = 256 << 10
# The matcher's own timeout spares the worker, but may overshoot; this much later the worker is killed.
KILL_GRACE_SECONDS = 0.25
# Compiling writes a repeat out in full. The worker would survive that, but only by spending its whole budget.
HUGE_REPEAT = re.compile(r"(?<!\\)\{0*[1-9][0-9]{6,}(?:,[0-9]*)?\}")

Status = Literal["matched", "not_found", "byte_budget", "time_budget"]


class Budget(NamedTuple):
    size: int
    seconds: float


class Search(NamedTuple):
    status: Status
    start: int
    end: int
    """With `start`, the bytes that were searched."""
    hit: range | None = None
    resume: int | None = None
    """Where the next search starts."""


def find_literal(file: FileBytes, literal: str, start: int, budget: Budget, cancellation: Cancellation) -> Search:
    """Looks at enough bytes for one hit however small the budget, so that following `resume` always advances."""
    deadline = time.monotonic() + budget.seconds
    # An accented letter may be stored as one character, or as a letter and its accent.
    forms = {literal, unicodedata.normalize("NFC", literal), unicodedata.normalize("NFD", literal)}
    needles = [Needle(form) for form in sorted(forms)]
    overlap = max(needle.most_bytes for needle in needles) - 1
    limit = min(start + max(budget.size, overlap + 1), file.size)
    position = start
    while True:
        cancellation.check()
        end = min(position + CHUNK_BYTES + overlap, limit)
        chunk = file.read(position, end)
        if hits := [found for needle in needles if (found := needle.find_in(chunk))]:
            found = min(hits, key=lambda hit: hit.start)
            hit = range(position + found.start, position + found.stop)
            return Search("matched", start, hit.stop, hit, character_across(file, hit.start + 1).stop)
        if end == file.size:
            return Search("not_found", start, end)
        position = end - overlap
        if end == limit or time.monotonic() >= deadline:
            resume = character_across(file, position).stop
            return Search("byte_budget" if end == limit else "time_budget", start, end, resume=resume)


def find_pattern(
    file: FileBytes, pattern: str, start: int, budget: Budget, cancellation: Cancellation, workers: WorkerPool
) -> Search:
    """A match may be of any length, so the pattern runs on one window, and a stopped search cannot be resumed."""
    if HUGE_REPEAT.search(pattern):
        raise InputError("find repeats something a million times or more; use a smaller count, or + or *")
    start = character_across(file, start).stop
    end = max(character_across(file, min(start + budget.size, file.size)).start, start)
    job = (file.path, file.size, pattern, start, end, budget.seconds)
    outcome = workers.call(_match, job, cancellation, budget.seconds + KILL_GRACE_SECONDS)
    if isinstance(outcome, InputError):
        raise outcome
    if isinstance(outcome, Failure):
        if outcome.timed_out:
            return Search("time_budget", start, end)
        raise InputError(f"find is too costly as a regex (it {outcome.reason}); simplify it, or lower searchMaxBytes")
    if outcome is None:
        return Search("not_found" if end == file.size else "byte_budget", start, end)
    resume = character_across(file, max(outcome.stop, outcome.start + 1)).stop
    return Search("matched", start, end, outcome, resume if resume <= file.size else None)


def _match(
    path: str, size: int, pattern: str, start: int, end: int, seconds: float
) -> range | InputError | Failure | None:
    """Runs in a worker: even compiling a pattern can take all the time and memory that there is."""
    import regex

    try:
        compiled = regex.compile(pattern, regex.IGNORECASE, cache_pattern=False)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        return InputError(f"find is not a valid regex: {error}; correct it, or drop re to find it as it is")
    try:
        with FileBytes(path) as file:
            file.size = size  # As the caller saw it, so that a file that has shrunk since is noticed.
            text = file.read(start, end).decode(errors="surrogateescape")
        match = compiled.search(text, timeout=seconds)
    except InputError as error:
        return error
    except TimeoutError:
        return Failure("timed out", timed_out=True)
    if match is None:
        return None
    first = start + byte_length(text[: match.start()])
    return range(first, first + byte_length(match[0]))
