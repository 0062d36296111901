"""Cuts a list or an answer at its limit, and keeps the rest in a spill file."""

import json
import os
import time
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Generic, NamedTuple, NotRequired, TypedDict, TypeVar

from ctxe_index.base.source import digest_of
from ctxe_server.calls.call import Call
from ctxe_server.render.text import by_folder, shown

T = TypeVar("T")

KEEP_SECONDS = 24 * 3600
KEEP_FILES = 100
KEEP_BYTES = 32 << 20
FRAME_BYTES = 2000
"""What an answer at the output limit keeps free for its title and continuation."""


class Counts(TypedDict):
    """The fields of every result that holds a list."""

    total: int
    returned: int
    spillPath: NotRequired[str]
    spillCount: NotRequired[int]


class Page(NamedTuple, Generic[T]):
    items: Sequence[T]
    counts: Counts
    footer: list[str]
    """For the end of the text: what is left, and the call that reads it. Empty where nothing is."""


def page(
    call: Call, items: Sequence[T], limit: int | None, file_of: Callable[[T], str], line_of: Callable[[T], str]
) -> Page[T]:
    limit = limit or call.settings.max_hits
    first, rest = items[:limit], items[limit:]
    counts = Counts(total=len(items), returned=len(first))
    if not rest:
        return Page(first, counts, [])
    summary = f"{len(rest)} more: {by_folder(map(file_of, rest))}"
    if call.caller.display:
        return Page(first, counts, [summary])
    try:
        spill = _spill(call.settings.spill_folder, "".join(shown(line_of(item)) + "\n" for item in rest).encode())
    except OSError as error:
        return Page(first, counts, [summary, f"They could not be saved ({error.strerror}); set limit to {len(items)}."])
    counts["spillPath"], counts["spillCount"] = str(spill), len(rest)
    return Page(first, counts, [summary, f"Rest: {call.continuation('project_slice_read', path=str(spill))}"])


def within_output_limit(call: Call, text: str) -> str:
    """As much of an answer as its client shows whole, and the call that reads all the rest."""
    most = call.caller.max_bytes
    if most is None or fitting_length(text, most) == len(text):
        return text
    length = fitting_length(text, most - FRAME_BYTES)
    line_end = text.rfind("\n", length // 2, length)
    head, rest = (text[:line_end], text[line_end + 1 :]) if line_end > 0 else (text[:length], text[length:])
    data = rest.encode(errors="backslashreplace")
    cut = f"{head}\nCut at the client's output limit, with {len(data)} bytes left"
    try:
        spill = _spill(call.settings.spill_folder, data)
    except OSError as error:
        return f"{cut}, which could not be saved ({error.strerror}); ask for less at a time."
    return f"{cut}: {call.continuation('project_slice_read', path=str(spill), length_bytes=min(len(data), most))}"


def fitting_length(text: str, most: int) -> int:
    """How many of the first characters take at most so many bytes as JSON."""

    def size(length: int) -> int:
        return len(json.dumps(text[:length], ensure_ascii=False).encode(errors="backslashreplace"))

    longest = min(len(text), most)
    return longest if size(longest) <= most else bisect_right(range(1, longest), most, key=size)


def _spill(folder: Path, data: bytes) -> Path:
    # Named by content, so that the same call gives the same answer.
    file = folder / f"{digest_of(data)[:6].hex()}.txt"
    with suppress(FileNotFoundError):
        if file.stat().st_size == len(data):
            os.utime(file)
            return file
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    _remove_old(folder)
    draft = folder / f"{os.urandom(6).hex()}.part"
    draft.write_bytes(data)
    return draft.replace(file)


def _remove_old(folder: Path) -> None:
    with suppress(OSError):  # Another process may be doing the same.
        files = sorted((file.stat().st_mtime, file.stat().st_size, file.path) for file in os.scandir(folder))
        kept_bytes = 0
        for position, (modified, size, path) in enumerate(reversed(files)):
            kept_bytes += size
            if position >= KEEP_FILES or kept_bytes > KEEP_BYTES or modified < time.time() - KEEP_SECONDS:
                os.remove(path)
