"""Finds a folder's latest conversation."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ctxe_index.base.errors import Cancellation
from ctxe_index.base.source import open_regular
from ctxe_index.base.stamps import stamp_of
from ctxe_server.conversations.claude_code import is_sidechain
from ctxe_server.conversations.fields import as_object, as_text
from ctxe_server.conversations.lines import Lines
from ctxe_server.conversations.places import Places, claude_slugs
from ctxe_server.conversations.records import Json, UnusableLog

MAX_MOVE_BYTES = 1 << 16


class Candidate(NamedTuple):
    modified_ns: int
    path: Path
    stamp: str


class Found(NamedTuple):
    path: Path
    folder: Path
    modified_ns: int


class Finder:
    """Remembers which folders each log records, so that a repeated search opens only the logs that changed."""

    def __init__(self) -> None:
        self._folders: dict[Path, tuple[str, set[str]]] = {}

    def latest(self, places: Places, start: Path, cancellation: Cancellation) -> Found | None:
        """The log of `start`, a real path, that was written last; else that of its nearest parent with one."""
        filed_elsewhere = _candidates([*places.codex_logs(), *places.claude_code_worktree_logs(start)])
        for folder in (start, *start.parents):
            filed_here = _candidates([*places.dsh_logs(folder), *places.claude_code_logs(folder)])
            for candidate in sorted(filed_here + filed_elsewhere, key=lambda each: each.modified_ns, reverse=True):
                if os.path.normcase(folder) in self._folders_of(candidate, cancellation):
                    return Found(candidate.path, folder, candidate.modified_ns)
        return None

    def _folders_of(self, candidate: Candidate, cancellation: Cancellation) -> set[str]:
        known = self._folders.get(candidate.path)
        if known is None or known[0] != candidate.stamp:
            known = self._folders[candidate.path] = candidate.stamp, _recorded_folders(candidate.path, cancellation)
        return known[1]


def _candidates(paths: Iterable[Path]) -> list[Candidate]:
    found = []
    for path in sorted(paths):
        with suppress(OSError):
            status = path.stat()
            found.append(Candidate(status.st_mtime_ns, path, stamp_of(status)))
    return found


def _recorded_folders(path: Path, cancellation: Cancellation) -> set[str]:
    """The real folder in which a conversation began, and the one to which it moved. A sub-agent's log has none."""
    try:
        with open_regular(path) as file:
            folders = [as_text(_main_cwd(Lines().records(file, cancellation)))]
            if path.parent.parent.name == "projects" and path.parent.name not in claude_slugs(folders[0]):
                folders.append(_relocated_cwd(file, cancellation) if folders[0] else "")
        return {os.path.normcase(os.path.realpath(folder)) for folder in folders if os.path.isabs(folder)}
    except (OSError, ValueError, UnusableLog):
        return set()


def _relocated_cwd(file: BinaryIO, cancellation: Cancellation) -> str:
    """Where Claude Code last moved the log. Other lines are not parsed, since a log may be large."""
    file.seek(0)
    cwd = ""
    while line := file.readline(MAX_MOVE_BYTES):
        if b'"relocatedCwd"' in line:
            with suppress(ValueError, RecursionError):
                cwd = as_text(as_object(json.loads(line)).get("relocatedCwd")) or cwd
        cancellation.check()
    return cwd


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
