"""One server process, and requests to it that always end: in an answer, a timeout or a clear error."""

import asyncio
import logging
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any
from uuid import uuid4

import attrs
import cattrs
from lsprotocol import converters
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient
from pygls.protocol import LanguageServerProtocol

from ctxe_server import __version__

OWN_SERVER = (sys.executable, "-P", "-m", "ctxe_server", "lsp")
STDERR_BYTES = 2000
GRACE_SECONDS = 2


class ClientError(Exception):
    """The base of this client's errors. A request that takes too long raises the built-in `TimeoutError`."""


class RequestError(ClientError):
    """The server refused a request. For a wrong call the message is one line that says how to put it right."""

    def __init__(self, message: str, code: int = lsp.ErrorCodes.InvalidParams) -> None:
        super().__init__(message)
        self.code = code


class ServerExited(ClientError):
    """The server could not start, has died, or was closed."""


@attrs.define
class _PlainResponse:
    id: int | str
    jsonrpc: str
    result: Any = None


class _Protocol(LanguageServerProtocol):
    def get_result_type(self, method: str) -> Any:
        """pygls would turn a tool's result into named tuples, and rename a key such as `from`."""
        return super().get_result_type(method) or _PlainResponse


class Connection(LanguageClient):
    def __init__(self) -> None:
        super().__init__("ctxe-python", __version__, _Protocol)
        self._stderr = b""
        # pygls warns of each notification that has no handler.
        self.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda _: None)
        self.feature(lsp.WINDOW_SHOW_MESSAGE)(lambda params: logging.getLogger("ctxe").warning("%s", params.message))

    async def start(self, command: Sequence[str]) -> None:
        try:
            # In a session of its own, Ctrl-C cancels a request and spares the server. It still ends with us.
            await self.start_io(*command, start_new_session=True)
        except OSError as error:
            raise ServerExited(f"the server {command[0]} cannot be started: {error.strerror}") from error
        self._async_tasks.append(asyncio.create_task(self._read_stderr()))

    async def request(self, method: str, params: object, timeout: float | None) -> Any:
        self._check()
        params, request_id = self._typed(method, params), str(uuid4())
        try:
            async with asyncio.timeout(timeout):
                return await asyncio.wrap_future(self.protocol.send_request(method, params, msg_id=request_id))
        except JsonRpcException as error:
            raise RequestError(error.message, error.code) from None
        except RuntimeError:  # How pygls ends the requests of a server that has exited.
            await self._ended()
            self._check()
            raise
        except TimeoutError:
            self._cancel(request_id)
            raise TimeoutError(f"{method} got no answer in {timeout} s, and was cancelled") from None
        except asyncio.CancelledError:
            self._cancel(request_id)
            raise

    def _typed(self, method: str, params: object) -> object:
        """pygls cannot send a dict as a standard method's params. It only logs that, so no answer would come."""
        types: Any = lsp.METHOD_TO_TYPES.get(method)
        if not types or not types[2] or not isinstance(params, Mapping):
            return params
        try:
            return converters.get_converter().structure(params, types[2])
        except cattrs.BaseValidationError as error:
            raise RequestError(f"{method}: {'; '.join(cattrs.transform_error(error, 'params'))}") from None

    def notify(self, method: str, params: object) -> None:
        self._check()
        self.protocol.notify(method, params)

    async def close(self) -> None:
        """Ask the server to leave, and kill it if it does not."""
        if self._server is None:
            return
        try:
            with suppress(ClientError, TimeoutError):
                await self.request(lsp.SHUTDOWN, None, GRACE_SECONDS)
                self.notify(lsp.EXIT, None)
                assert self._server.stdin
                self._server.stdin.close()
                await asyncio.wait_for(self._server.wait(), GRACE_SECONDS)
        finally:
            with suppress(ProcessLookupError):
                self._server.kill()
        await self._ended()

    async def _read_stderr(self) -> None:
        """Keeps its end. Unread, a full pipe would stop the server."""
        assert self._server and self._server.stderr
        while data := await self._server.stderr.read(1 << 16):
            self._stderr = (self._stderr + data)[-STDERR_BYTES:]

    async def _ended(self) -> None:
        """Wait for the last of what a server that has exited wrote."""
        await asyncio.wait(self._async_tasks, timeout=GRACE_SECONDS)

    def _check(self) -> None:
        if self._server and self._server.returncode is not None:
            said = self._stderr.decode(errors="replace").strip()
            raise ServerExited(f"the server exited with status {self._server.returncode}" + (said and f": {said}"))

    def _cancel(self, request_id: str) -> None:
        with suppress(ServerExited):
            self.notify(lsp.CANCEL_REQUEST, lsp.CancelParams(request_id))
