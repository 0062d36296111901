"""The server's state, and how a request leaves the event loop."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcRequestCancelled
from pygls.lsp.server import LanguageServer

from ctxe_index.base.errors import Cancellation, Cancelled, InputError
from ctxe_index.base.progress import Progress
from ctxe_index.workers.pool import WorkerPool
from ctxe_server import __version__
from ctxe_server.calls.upkeep import Timer
from ctxe_server.calls.workspace import Workspace
from ctxe_server.inputs.settings import Layer
from ctxe_server.lsp.documents import Documents
from ctxe_server.lsp.progress import ProgressBar
from ctxe_server.lsp.protocol import Protocol

T = TypeVar("T")

# Many requests may be waiting for a first index while one that needs none arrives.
MAX_REQUEST_THREADS = 64


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self, flag_settings: Layer, workers: WorkerPool) -> None:
        super().__init__("ctxe", __version__, protocol_cls=Protocol)
        self.project = Workspace([], flag_settings, workers=workers, on_progress=self._on_progress)
        self.documents = Documents(self.project.buffers)
        self.first_settings = flag_settings
        """From the flags and `initializationOptions`. Later settings are laid over these."""
        self.shut_down = False
        self.loop: asyncio.AbstractEventLoop | None = None
        self._timer = Timer(self.project)
        self._threads = ThreadPoolExecutor(MAX_REQUEST_THREADS)
        self._bars: dict[str, ProgressBar] = {}

    @property
    def encoding(self) -> str:
        """The unit of the client's columns."""
        encoding = self.workspace.position_encoding or "utf-16"
        return str(getattr(encoding, "value", encoding))

    async def work(self, action: Callable[[Cancellation], T]) -> T:
        """Run blocking work on a thread. A cancelled request is answered at once, and its work is told to stop."""
        cancellation = Cancellation()
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, action, cancellation)
        except InputError as error:
            raise JsonRpcInvalidParams(str(error)) from None
        except Cancelled:
            raise JsonRpcRequestCancelled("the server is stopping") from None
        finally:
            cancellation.set()

    def stop_work(self) -> None:
        self._timer.stop()
        self.project.close()

    def report_server_error(self, error: Exception, source: Any) -> None:
        """A failed request has its own answer, so nothing pops up for the user."""
        if source is JsonRpcException and isinstance(error, ValueError | RecursionError):
            self.protocol.refuse_unreadable(error)
        elif not isinstance(error, JsonRpcInvalidParams):
            logging.getLogger("ctxe").error("%s", error)

    def _on_progress(self, progress: Progress) -> None:
        window = self.client_capabilities.window
        if self.loop and not self.loop.is_closed() and window and window.work_done_progress:
            self.loop.call_soon_threadsafe(self._show_progress, progress)

    def _show_progress(self, progress: Progress) -> None:
        bar = self._bars.pop(progress.root, None) or ProgressBar(self, progress)
        bar.update(progress)
        if not progress.finished:
            self._bars[progress.root] = bar
