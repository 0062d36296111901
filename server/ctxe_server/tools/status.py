"""project_index_status: what the index holds, how fresh it is, and what it left out."""

import time
from datetime import UTC, datetime
from itertools import islice
from typing import TypedDict

import attrs

from ctxe_index.indexing.barrier import FACTS, Barrier
from ctxe_index.indexing.view import View
from ctxe_index.queries.health import health_of, recent_heals
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument, root_argument
from ctxe_server.render.text import counted, shown

NAMED_IN_TEXT = 20


@attrs.frozen
class Arguments:
    refresh: bool = argument("check every file again", False)
    history: int = argument("how many recent heals to return", 10, minimum=0)
    root: str | None = root_argument()


class HealEntry(TypedDict):
    at: str
    trigger: str
    addedFiles: int
    rescannedFiles: int
    droppedFiles: int
    scannedBytes: int
    ms: int


class Status(Result):
    root: str
    files: int
    symbols: int
    imports: int
    languages: dict[str, int]
    updatedAt: str
    verifiedAt: str
    staleMs: int
    pendingFiles: list[str]
    failedFiles: list[str]
    unparsedFiles: list[str]
    reasons: dict[str, str]
    skippedFolders: dict[str, str]
    unsavedFiles: list[str]
    scanErrors: list[str]
    cacheWriteError: str | None
    cacheInvalidReason: str | None
    watching: bool
    history: list[HealEntry]


def run(arguments: Arguments, call: Call) -> Status:
    call.enter(arguments.root)
    barrier = Barrier("refresh", reconcile=True) if arguments.refresh else FACTS
    status = call.query(lambda view: _status(view, arguments.history), barrier)
    call.notes += [f"warning: {problem}" for problem in call.workspace.client_settings.problems]
    status["scanErrors"] += [note.removeprefix("warning: ") for note in call.notes]
    return status


def _status(view: View, history: int) -> Status:
    health = health_of(view)
    verified_at = view.watch.verified_at or time.time()
    status = Status(
        text="",
        root=view.root,
        files=health.files,
        symbols=health.symbols,
        imports=health.imports,
        languages=dict(sorted(health.languages.items(), key=lambda item: (-item[1], item[0]))),
        updatedAt=_instant(view.meta.updated_at or verified_at),
        verifiedAt=_instant(max(verified_at, view.meta.updated_at or 0)),
        staleMs=max(0, round((time.time() - verified_at) * 1000)),
        pendingFiles=list(health.pending),
        failedFiles=list(health.failed),
        unparsedFiles=list(health.unparsed),
        reasons=health.pending | health.failed | health.unparsed,
        skippedFolders=health.skipped,
        unsavedFiles=sorted(filter(view.is_unsaved, view.overlay)),
        scanErrors=health.errors,
        cacheWriteError=health.write_error,
        cacheInvalidReason=view.meta.invalid_reason,
        watching=view.watch.is_watching,
        history=[
            HealEntry(
                at=_instant(heal.at),
                trigger=heal.trigger,
                addedFiles=heal.added,
                rescannedFiles=heal.rescanned,
                droppedFiles=heal.dropped,
                scannedBytes=heal.scanned_bytes,
                ms=heal.ms,
            )
            for heal in recent_heals(view, history)
        ],
    )
    status["text"] = "\n".join(map(shown, _lines(status)))
    return status


def _lines(status: Status) -> list[str]:
    totals = [
        counted(status["files"], "file"),
        counted(status["symbols"], "symbol"),
        counted(status["imports"], "import"),
    ]
    languages = ", ".join(f"{name} {count}" for name, count in status["languages"].items())
    lines = [f"{status['root']}: {', '.join(totals)}", f"Parsed: {languages or 'nothing'}"]
    for label, files in (
        ("Unread, will be retried", status["pendingFiles"]),
        ("Failed", status["failedFiles"]),
        ("Not parsed", status["unparsedFiles"]),
    ):
        if files:
            lines += [
                f"{label} ({len(files)}):",
                *(f" {f}: {status['reasons'][f]}" for f in islice(files, NAMED_IN_TEXT)),
            ]
            lines += [f" and {len(files) - NAMED_IN_TEXT} more"] if len(files) > NAMED_IN_TEXT else []
    if skipped := [f"{path}/ ({reason})" for path, reason in status["skippedFolders"].items()]:
        more = f" and {len(skipped) - NAMED_IN_TEXT} more" if len(skipped) > NAMED_IN_TEXT else ""
        lines.append(f"Skipped: {', '.join(skipped[:NAMED_IN_TEXT])}{more}")
    if status["unsavedFiles"]:
        lines.append(f"Unsaved: {', '.join(status['unsavedFiles'])}")
    lines += [f"warning: {error}" for error in status["scanErrors"][:NAMED_IN_TEXT]]
    if status["cacheInvalidReason"]:
        lines.append(f"Rebuilt: {status['cacheInvalidReason']}")
    if status["cacheWriteError"]:
        lines.append(f"warning: {status['cacheWriteError']}")
    for heal in status["history"][:3]:
        changes = f"{heal['addedFiles']} added, {heal['rescannedFiles']} rescanned, {heal['droppedFiles']} dropped"
        lines.append(f"Healed {heal['at'][:19]}Z on {heal['trigger']}: {changes}, {heal['ms']} ms")
    return lines


def _instant(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


TOOL = Tool("project_index_status", "What the index holds, and which files it could not read.", Arguments, run)
