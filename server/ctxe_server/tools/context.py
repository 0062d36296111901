"""context_report: how full an agent's context window is, and what fills it."""

import os
import time
from pathlib import Path
from typing import NotRequired, TypedDict

import attrs

from ctxe_index.base.errors import InputError
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument, root_argument
from ctxe_server.conversations.discovery import Finder
from ctxe_server.conversations.layout import full_text, overflow
from ctxe_server.conversations.log import FollowedLogs
from ctxe_server.conversations.places import Places
from ctxe_server.conversations.records import Basis, Format, UnusableLog
from ctxe_server.conversations.report import MAX_TOP, Overrides, Report, make_report
from ctxe_server.render.text import counted, shown

OLD_SECONDS = 3600


@attrs.frozen
class Arguments:
    log: str | None = argument("conversation log (default: this folder's latest)", None, positional=True, everyday=True)
    top: int | None = argument(
        f"list this many of the largest messages, up to {MAX_TOP}", None, minimum=1, everyday=True
    )
    window: int | None = argument("window size in tokens, instead of the log's", None, minimum=1)
    compact_ratio: float | None = argument("share of the window at which to compact", None, minimum=0, maximum=1)
    compact_headroom: int | None = argument("tokens that compaction keeps free", None, minimum=0)
    root: str | None = root_argument()


class Row(TypedDict):
    name: str
    tokens: int


class LargeNode(TypedDict):
    label: str
    tokens: int
    turn: int | None


class ContextResult(Result):
    format: Format
    model: str
    provider: NotRequired[str]
    window: NotRequired[int]
    total: int
    basis: Basis
    free: NotRequired[int]
    categories: list[Row]
    compactionTrigger: NotRequired[int]
    largest: list[LargeNode]
    log: str
    windowAssumed: NotRequired[bool]
    warnings: NotRequired[list[str]]
    remarks: NotRequired[list[str]]


def run(arguments: Arguments, call: Call) -> ContextResult:
    path, remarks = _log_path(arguments, call)
    name = call.spelled(path)
    try:
        conversation, warnings = call.workspace.kept(FollowedLogs).read(path, call.cancellation)
    except UnusableLog as error:
        raise InputError(f"log {shown(arguments.log or name)} {error}") from None
    except OSError as error:
        raise InputError(f"log {shown(arguments.log or name)} cannot be read: {error.strerror}") from None
    overrides = Overrides(arguments.window, arguments.compact_ratio, arguments.compact_headroom)
    report = make_report(conversation, overrides, arguments.top)
    result = _result(report, name, full_text(report, remarks, with_largest=arguments.top is not None))
    if report.window and report.window_assumed:
        result["windowAssumed"] = True
    if remarks:
        result["remarks"] = remarks
    if warnings := warnings + overflow(report):
        result["warnings"] = warnings
    return result


def _log_path(arguments: Arguments, call: Call) -> tuple[Path, list[str]]:
    """And why a log that was found, not named, may not be the one that the caller means."""
    # Without a root, the shell starts from the current folder, where its agent runs, and not from the repository.
    workspace = call.workspace
    if arguments.root or (not call.in_shell and (workspace.roots or not arguments.log)):
        call.enter(arguments.root, arguments.log)
        call.notes.clear()  # They are about the root's settings, which play no part here.
    places = Places.from_environment()
    if arguments.log:
        return call.readable_file(os.path.expanduser(arguments.log), "log", also=places.readable), []
    folder = (None if arguments.root else call.caller.folder) or call.root or Path.cwd()
    found = call.workspace.kept(Finder).latest(places, folder, call.cancellation)
    if found is None:
        searched = ", ".join(map(str, places.searched_for(folder)))
        raise InputError(shown(f"no conversation found for {folder} or its parents; name a log. Searched {searched}"))
    remarks = [f"from the parent folder {found.folder}"] if found.folder != folder else []
    if (idle := int(time.time()) - found.modified_ns // 10**9) >= OLD_SECONDS:
        age = counted(idle // 86_400, "day") if idle >= 86_400 else counted(idle // 3600, "hour")
        remarks.append(f"old: last written {age} ago")
    return call.readable_file(str(found.path), "log", also=places.readable), remarks


def _result(report: Report, log: str, text: str) -> ContextResult:
    result = ContextResult(
        format=report.format,
        model=report.model,
        total=report.total,
        basis=report.basis,
        categories=[Row(name=category.value, tokens=tokens) for category, tokens in report.rows.items()],
        largest=[LargeNode(label=node.label, tokens=node.tokens, turn=node.turn) for node in report.largest],
        log=log,
        text=text,
    )
    if report.provider:
        result["provider"] = report.provider
    if report.window is not None and report.free is not None:
        result["window"], result["free"] = report.window, report.free
    if report.trigger is not None:
        result["compactionTrigger"] = report.trigger
    return result


TOOL = Tool(
    "context_report",
    "How full an agent's context window is, and what fills it.",
    Arguments,
    run,
    recorded=False,
)
