"""The client for code that has no event loop. It runs the asyncio client on a thread of its own."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable, Coroutine, Mapping, Sequence
from concurrent.futures import Future
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from ctxe_server.client.asynchronous import AsyncClient
from ctxe_server.client.connection import OWN_SERVER, ServerExited
from ctxe_server.client.session import TIMEOUT_SECONDS, StrPath

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[Client, P], T]:
    @wraps(method)
    def wait(self: Client, /, *positional: P.args, **named: P.kwargs) -> T:
        return self._wait(method(self._client, *positional, **named))

    return wait


class Client:
    """`with` gives blocking methods, which threads may share. `async with` gives an `AsyncClient`."""

    def __init__(
        self,
        root: StrPath = ".",
        *more_roots: StrPath,
        settings: Mapping[str, object] | None = None,
        timeout: float | None = TIMEOUT_SECONDS,
        command: Sequence[str] = OWN_SERVER,
    ) -> None:
        self._client = AsyncClient(root, *more_roots, settings=settings, timeout=timeout, command=command)
        self._running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None
        self._waiting: set[Future[Any]] = set()
        self._closed = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        try:
            self._wait(self._client.__aenter__())
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> AsyncClient:
        return await self._client.__aenter__()

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()

    @property
    def timeout(self) -> float | None:
        return self._client.timeout

    @timeout.setter
    def timeout(self, seconds: float | None) -> None:
        self._client.timeout = seconds

    def cancel(self) -> None:
        """Cancel the requests that other threads wait for. Each raises `concurrent.futures.CancelledError`."""
        for future in self._waiting.copy():
            future.cancel()

    def close(self) -> None:
        """Stop the server, and wait until it is gone."""
        with self._lock:
            self._closed, running, self._running = True, self._running, None
        self.cancel()
        if running:
            loop, thread = running
            try:
                asyncio.run_coroutine_threadsafe(self._client.close(), loop).result()
            finally:
                loop.call_soon_threadsafe(loop.stop)
                thread.join()
                loop.close()

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        with self._lock:
            if self._closed:
                work.close()
                raise ServerExited("the client is closed")
            if self._running is None:
                loop = asyncio.new_event_loop()
                self._running = loop, threading.Thread(target=loop.run_forever, name="ctxe client", daemon=True)
                self._running[1].start()
            future = asyncio.run_coroutine_threadsafe(work, self._running[0])
            self._waiting.add(future)
        try:
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C it is still running.
            self._waiting.discard(future)

    tool_schemas = staticmethod(AsyncClient.tool_schemas)
    call = _blocking(AsyncClient.call)
    request = _blocking(AsyncClient.request)
    edit = _blocking(AsyncClient.edit)
    discard = _blocking(AsyncClient.discard)
    project_index_status = _blocking(AsyncClient.project_index_status)
    project_files = _blocking(AsyncClient.project_files)
    project_symbols_find = _blocking(AsyncClient.project_symbols_find)
    project_imports = _blocking(AsyncClient.project_imports)
    project_read = _blocking(AsyncClient.project_read)
    project_slice_read = _blocking(AsyncClient.project_slice_read)
    project_json_read = _blocking(AsyncClient.project_json_read)
    project_references = _blocking(AsyncClient.project_references)
    project_search = _blocking(AsyncClient.project_search)
    project_diff = _blocking(AsyncClient.project_diff)
    project_rename = _blocking(AsyncClient.project_rename)
    project_map = _blocking(AsyncClient.project_map)
    project_cost_probe = _blocking(AsyncClient.project_cost_probe)
    project_savings = _blocking(AsyncClient.project_savings)
    context_report = _blocking(AsyncClient.context_report)
    definition = _blocking(AsyncClient.definition)
    implementation = _blocking(AsyncClient.implementation)
    references = _blocking(AsyncClient.references)
    hover = _blocking(AsyncClient.hover)
    document_symbols = _blocking(AsyncClient.document_symbols)
    workspace_symbols = _blocking(AsyncClient.workspace_symbols)
    incoming_calls = _blocking(AsyncClient.incoming_calls)
    outgoing_calls = _blocking(AsyncClient.outgoing_calls)
    supertypes = _blocking(AsyncClient.supertypes)
    subtypes = _blocking(AsyncClient.subtypes)
