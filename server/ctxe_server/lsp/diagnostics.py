"""Publishes each open document's dead imports, and again when the files that they depend on change."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from ctxe_index.base.errors import Cancellation
from ctxe_index.base.stamps import stamp_at
from ctxe_index.indexing.barrier import EARLY
from ctxe_index.model.facts import Import
from ctxe_index.queries.dead_imports import Stamps, dead_imports
from ctxe_server.lsp.asking import in_document
from ctxe_server.lsp.places import Places, Spelling
from ctxe_server.lsp.server import Server

DEBOUNCE_SECONDS = 0.15
POLL_SECONDS = 1
MAX_AT_ONCE = 2
"""An editor that restores fifty tabs must not start fifty parsers."""
MAX_STATEMENT_LINES = 500


class Published(NamedTuple):
    diagnostics: list[lsp.Diagnostic]
    stamps: Stamps


class Diagnostics:
    """Lives on the event loop. Agents write files and tell nobody, so it looks at the disk itself."""

    def __init__(self) -> None:
        self._published: dict[str, Published] = {}
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._turns = asyncio.Semaphore(MAX_AT_ONCE)
        self._poll: asyncio.Task[None] | None = None

    def opened(self, ls: Server, uri: str) -> None:
        self._start(ls, uri, 0, None)
        if self._poll is None or self._poll.done():
            self._poll = asyncio.create_task(self._follow_disk(ls))

    def changed(self, ls: Server, uri: str) -> None:
        self._start(ls, uri, DEBOUNCE_SECONDS, None)

    def closed(self, ls: Server, uri: str) -> None:
        self._stop(uri)
        ls.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))

    def _stop(self, uri: str) -> None:
        self._published.pop(uri, None)
        if check := self._checks.pop(uri, None):
            check.cancel()

    def _start(self, ls: Server, uri: str, delay: float, known: list[lsp.Diagnostic] | None) -> None:
        self._stop(uri)
        self._checks[uri] = asyncio.create_task(self._check(ls, uri, delay, known))

    async def _check(self, ls: Server, uri: str, delay: float, known: list[lsp.Diagnostic] | None) -> None:
        """What the client already has, `known`, is not sent again."""
        await asyncio.sleep(delay)
        found = None
        async with self._turns:
            with suppress(JsonRpcException):  # Its folder is gone, or the server is stopping.
                found = await ls.work(partial(_find, ls, Spelling.of(ls), uri))
        found = self._published[uri] = found or Published([], {})
        if found.diagnostics != known and not ls.shut_down:
            document = ls.documents.by_uri.get(uri)
            version = document.version if document else None
            ls.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, found.diagnostics, version))

    async def _follow_disk(self, ls: Server) -> None:
        while self._checks and not ls.shut_down:
            published = dict(self._published)
            files = {file for each in published.values() for file in each.stamps}
            now = await ls.work(partial(_stamps, files))
            for uri, each in published.items():
                if self._published.get(uri) is each and not each.stamps.items() <= now.items():
                    self._start(ls, uri, 0, each.diagnostics)
            await asyncio.sleep(POLL_SECONDS)


def _stamps(files: set[str], _: Cancellation) -> Stamps:
    return {file: stamp_at(file) for file in files}


def _find(ls: Server, spelling: Spelling, uri: str, cancellation: Cancellation) -> Published | None:
    def answer(places: Places, path: str) -> Published:
        dead, stamps = dead_imports(places.view, path)
        return Published([_diagnostic(places, path, statement) for statement in dead], stamps)

    return in_document(ls.project, spelling, uri, answer, cancellation, EARLY)


def _diagnostic(places: Places, path: str, statement: Import) -> lsp.Diagnostic:
    names = f" {', '.join(statement.names)} from" if not statement.specifier.strip(".") and statement.names else ""
    return lsp.Diagnostic(
        _specifier_range(places, path, statement),
        f'Cannot import{names} "{statement.specifier}": no such file.',
        lsp.DiagnosticSeverity.Error,
        code="unresolved-import",
        source="ctxe",
    )


def _specifier_range(places: Places, path: str, statement: Import) -> lsp.Range:
    """Where the statement spells its specifier; else its first line."""
    specifier, first = statement.specifier.encode(), statement.line
    for line, text in enumerate(places.lines(path)[first - 1 : first + MAX_STATEMENT_LINES], first):
        if (column := text.encode().find(specifier)) >= 0:
            return places.span(path, line, column, column + len(specifier))
    return places.span(path, first, 0, None)
