"""Turns a tool's call into a claim on the ledger."""

import json
import math
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ctxe_index.base.errors import InputError
from ctxe_index.base.source import digest_of
from ctxe_index.base.stamps import UNSETTLED
from ctxe_index.base.tokens import estimate_tokens
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import DEFAULT_BUDGET
from ctxe_server.calls.roots import project_of
from ctxe_server.calls.workspace import Workspace
from ctxe_server.inputs.fields import unstructure
from ctxe_server.ledger.book import Book, Claim
from ctxe_server.ledger.tables import Counts, Entry
from ctxe_server.render.text import shown

SCHEMAS = "mcp_schemas"
"""Stands where a tool's name would, in the charge for an MCP connection."""

PATH_ARGUMENTS = ("path", "file")


def record_answer(call: Call, tool: str, arguments: object, text: str) -> str:
    """Returns the text, with the ledger's warnings if its budget has room for them."""
    if not call.settings.savings_enabled:
        return text
    # A spill file is the rest of an earlier answer, not something that its reader was spared.
    spills = os.path.join(call.settings.spill_folder, "")
    files = {
        _digest([file, stamp.removesuffix(UNSETTLED)]): tokens
        for file, stamp, tokens in call.baselines.values()
        if not file.startswith(spills)
    }
    entry = _entry(call.root, tool, text)
    if call.grep_tokens is not None:
        entry = entry.counting(
            grep_calls=1, grep_tokens=call.grep_tokens, grep_output_tokens=entry.counts.output_tokens
        )
    _add(call, Claim(entry, _digest([tool, call.root, _effective(call, arguments)]), files))
    budget = getattr(arguments, "budget", math.inf) or DEFAULT_BUDGET

    def told(news: list[str]) -> str:
        return "\n".join([text, *(shown(f"warning: {fault}") for fault in news)])

    return told(call.workspace.kept(Book).take_news(lambda news: estimate_tokens(told(news)) <= budget))


def record_failure(call: Call, tool: str, given: object, message: str) -> None:
    """A call that is asked again after it failed is no repeat, unless it fails in the same way."""
    if call.root is None:
        _enter_likely_root(call, given)
    if call.settings.savings_enabled:
        entry = _entry(call.root, tool, message).counting(failures=1)
        _add(call, Claim(entry, _digest([tool, call.root, given, message]), {}))


def charge_for_schemas(workspace: Workspace, text: str) -> None:
    root = next(iter(workspace.roots), None)
    settings = workspace.settings_of(root).settings if root else workspace.settings
    if settings.savings_enabled:
        workspace.kept(Book).add(_entry(root, SCHEMAS, text).counting(calls=0), settings.savings_max_rows)


def root_key(root: Path | None) -> str:
    """How the ledger spells a root. SQLite takes only UTF-8, which a folder's name need not be."""
    return str(root or "").encode(errors="backslashreplace").decode()


def _entry(root: Path | None, tool: str, text: str) -> Entry:
    counts = Counts(calls=1, output_tokens=estimate_tokens(text))
    return Entry(time.time_ns() // 10**6, root_key(root and project_of(root)), tool, counts)


def _add(call: Call, claim: Claim) -> None:
    book = call.workspace.kept(Book)
    add = book.add_for_shell if call.in_shell else book.add_for_server
    add(claim, call.settings.savings_max_rows)


def _effective(call: Call, arguments: object) -> dict[str, object]:
    """The arguments with what the settings fill in, and each path in one spelling. The root is settled apart."""
    settings = call.settings
    from_settings = {"limit": settings.max_hits, "lengthBytes": settings.slice_bytes, "budget": DEFAULT_BUDGET}
    values = unstructure(arguments) | {"root": None}
    for name, value in values.items():
        if value is None:
            values[name] = from_settings.get(name)
        elif name in PATH_ARGUMENTS and call.root:
            with suppress(InputError):
                values[name] = [
                    call.project_path(path, name) for path in ([value] if isinstance(value, str) else value)
                ]
    return values


def _enter_likely_root(call: Call, given: object) -> None:
    """For a call that was refused before it had a root: the one that its good arguments name, else the first."""
    items = given.items() if isinstance(given, Mapping) else ()
    firsts = {key: value[0] if isinstance(value, list) and value else value for key, value in items}
    texts = {key: value for key, value in firsts.items() if isinstance(value, str)}
    for root, path in ((texts.get("root"), next(filter(None, map(texts.get, PATH_ARGUMENTS)), None)), (None, None)):
        with suppress(InputError, ValueError):
            call.enter(root, path)
            return


def _digest(value: object) -> bytes:
    return digest_of(json.dumps(value, sort_keys=True, default=str).encode())
