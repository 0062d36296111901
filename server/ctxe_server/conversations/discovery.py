"""Finds a folder's latest conversation."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ctxe_index.base.errors import Cancellation
from ctxe_index.base.source import open_regular
from ctxe_index.base.stamps import stamp_of
from ctxe_server.conversations.claude_code import is_sidechain
from ctxe_server.conversations.fields import as_object, as_text
from ctxe_server.conversations.lines import Lines
from ctxe_server.conversations.places import Places
from ctxe_server.conversations.records import Json, UnusableLog


class Candidate(NamedTuple):
    modified_ns: int
    path: Path
    stamp: str


class Finder:
    """Remembers which folder each log records, so that a repeated search opens only the logs that changed."""

    def __init__(self) -> None:
        self._folders: dict[Path, tuple[str, str | None]] = {}

    def latest(self, places: Places, start: Path, cancellation: Cancellation) -> Path | None:
        """The log of `start`, a real path, that was written last; else that of its nearest parent with one."""
        codex = _candidates(places.codex_logs())
        for folder in (start, *start.parents):
            filed_here = _candidates([*places.dsh_logs(folder), *places.claude_code_logs(folder)])
            wanted = os.path.normcase(folder)
            for candidate in sorted(filed_here + codex, key=lambda candidate: candidate.modified_ns, reverse=True):
                if self._folder_of(candidate, cancellation) == wanted:
                    return candidate.path
        return None

    def _folder_of(self, candidate: Candidate, cancellation: Cancellation) -> str | None:
        known = self._folders.get(candidate.path)
        if known is None or known[0] != candidate.stamp:
            known = self._folders[candidate.path] = candidate.stamp, _recorded_folder(candidate.path, cancellation)
        return known[1]


def _candidates(paths: Iterable[Path]) -> list[Candidate]:
    found = []
    for path in sorted(paths):
        with suppress(OSError):
            status = path.stat()
            found.append(Candidate(status.st_mtime_ns, path, stamp_of(status)))
    return found


def _recorded_folder(path: Path, cancellation: Cancellation) -> str | None:
    """The real folder in which a conversation began. None for a sub-agent's log, or one that cannot be read."""
    try:
        with open_regular(path) as file:
            cwd = as_text(_main_cwd(Lines().records(file, cancellation)))
        return os.path.normcase(os.path.realpath(cwd)) if os.path.isabs(cwd) else None
    except (OSError, ValueError, UnusableLog):
        return None


def _main_cwd(records: Iterable[Json]) -> object:
    for record in records:
        if record.get("type") == "session":
            return None if record.get("origin") == "subagent" else record.get("cwd")
        if record.get("type") == "session_meta":
            meta = as_object(record.get("payload"))
            return None if "subagent" in as_object(meta.get("source")) else meta.get("cwd")
        if "uuid" in record and "cwd" in record and not is_sidechain(record):
            return record["cwd"]
    return None
