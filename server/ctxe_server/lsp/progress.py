"""Shows a long refresh as work-done progress."""

from concurrent.futures import Future
from os.path import basename
from uuid import uuid4

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from ctxe_index.base.progress import Progress


class ProgressBar:
    """One refresh. It lives on the event loop, and waits for nothing: some clients never grant the token."""

    def __init__(self, server: LanguageServer, first: Progress) -> None:
        self._server = server
        self._token = f"ctxe/{uuid4()}"
        self._latest = first
        self._begun = False
        create = lsp.WorkDoneProgressCreateParams(self._token)
        server.protocol.send_request(lsp.WINDOW_WORK_DONE_PROGRESS_CREATE, create).add_done_callback(self._begin)

    def update(self, progress: Progress) -> None:
        self._latest = progress
        if self._begun and progress.finished:
            self._send(lsp.WorkDoneProgressEnd(message=f"{progress.total} files"))
        elif self._begun:
            percentage = 100 * progress.done // progress.total
            self._send(
                lsp.WorkDoneProgressReport(message=f"{progress.done}/{progress.total} files", percentage=percentage)
            )

    def _begin(self, granted: Future[None]) -> None:
        if not granted.cancelled() and granted.exception() is None:
            self._begun = True
            self._send(lsp.WorkDoneProgressBegin(title=f"Indexing {basename(self._latest.root)}", percentage=0))
            self.update(self._latest)

    def _send(self, value: lsp.WorkDoneProgressBegin | lsp.WorkDoneProgressReport | lsp.WorkDoneProgressEnd) -> None:
        self._server.progress(lsp.ProgressParams(self._token, value))
