"""A server's life, its unsaved documents, and requests by name."""

import asyncio
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from lsprotocol import types as lsp

from ctxe_index.base.errors import InputError
from ctxe_index.base.source import decode
from ctxe_index.model.languages import language_of
from ctxe_server.calls.catalog import ToolSchema
from ctxe_server.client.connection import OWN_SERVER, Connection, RequestError, ServerExited
from ctxe_server.inputs.paths import parse_path
from ctxe_server.inputs.settings import client_layer
from ctxe_server.tools import CATALOG, COMMANDS, EVERYDAY_TOOLS

StrPath = str | os.PathLike[str]

START_SECONDS = 60
TIMEOUT_SECONDS = 120
CAPABILITIES = lsp.ClientCapabilities(
    # A column is then an index into a Python string.
    general=lsp.GeneralClientCapabilities(position_encodings=[lsp.PositionEncodingKind.Utf32]),
    text_document=lsp.TextDocumentClientCapabilities(
        document_symbol=lsp.DocumentSymbolClientCapabilities(hierarchical_document_symbol_support=True),
        hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown]),
    ),
)


class Session:
    def __init__(
        self,
        root: StrPath = ".",
        *more_roots: StrPath,
        settings: Mapping[str, object] | None = None,
        timeout: float | None = TIMEOUT_SECONDS,
        command: Sequence[str] = OWN_SERVER,
    ) -> None:
        """The server starts on entering a `with` block, or at the first request. `timeout` is for each request."""
        self.timeout = timeout
        self._roots = [Path(folder).expanduser().resolve() for folder in (root, *more_roots)]
        self._settings = dict(settings or {})
        problems = [f"root {folder} is not a folder" for folder in self._roots if not folder.is_dir()]
        if problems := [*problems, *client_layer(self._settings).problems]:
            raise ValueError("; ".join(problems))
        self._command = command
        self._connection = Connection()
        self._starting: asyncio.Task[None] | None = None
        self._closed = False
        self._versions: dict[str, int] = {}

    async def __aenter__(self) -> Self:
        try:
            await self._connected()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Stop the server, and wait until it is gone."""
        self._closed = True
        if self._starting:
            self._starting.cancel()
            await asyncio.gather(self._starting, return_exceptions=True)
        await self._connection.close()

    @staticmethod
    def tool_schemas(names: Iterable[str] | None = None, *, everyday: bool = False) -> list[ToolSchema]:
        """`name`, `description` and `inputSchema` of each tool. `everyday` gives fewer tools and arguments."""
        try:
            usual = EVERYDAY_TOOLS if everyday else COMMANDS
            return CATALOG.schemas(usual if names is None else names, everyday=everyday)
        except InputError as error:
            raise ValueError(error) from None

    async def call(self, tool: str, arguments: Mapping[str, object] | str | None = None) -> dict[str, Any]:
        """Run a tool as a model asked for it: the arguments are an object, or its JSON. The model reads `text`."""
        try:
            method = f"ctxe/{CATALOG.named(tool)}"
            given = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
            plain = json.loads(json.dumps(given, default=os.fspath))
        except InputError as error:
            raise RequestError(str(error)) from None
        except (ValueError, TypeError) as error:
            raise RequestError(f"the arguments must be one JSON object: {error}") from None
        result: dict[str, Any] = await self.request(method, plain)
        return result

    async def request(self, method: str, params: object = None) -> Any:
        """Any LSP request. A standard one takes a dict or `lsprotocol`'s type, and returns `lsprotocol`'s types."""
        return await (await self._connected()).request(method, params, self.timeout)

    async def edit(self, path: StrPath, text: str, range: lsp.Range | None = None) -> None:
        """Give a file unsaved text, whole or in place of a range. Later answers use it. The disk is not written."""
        connection, uri = await self._connected(), self._uri(path)
        if uri not in self._versions:
            language = language_of(os.fspath(path))
            before = decode(self._file(path).read_bytes(), str(path)) if range else ""
            item = lsp.TextDocumentItem(uri, language.name if language else "plaintext", 0, before)
            connection.notify(lsp.TEXT_DOCUMENT_DID_OPEN, lsp.DidOpenTextDocumentParams(item))
        version = self._versions[uri] = self._versions.get(uri, 0) + 1
        change: lsp.TextDocumentContentChangeEvent = (
            lsp.TextDocumentContentChangePartial(range, text)
            if range
            else lsp.TextDocumentContentChangeWholeDocument(text)
        )
        document = lsp.VersionedTextDocumentIdentifier(version, uri)
        connection.notify(lsp.TEXT_DOCUMENT_DID_CHANGE, lsp.DidChangeTextDocumentParams(document, [change]))

    async def discard(self, path: StrPath) -> None:
        """Forget a file's unsaved text, so that answers use the disk again."""
        connection, uri = await self._connected(), self._uri(path)
        if self._versions.pop(uri, None):
            params = lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri))
            connection.notify(lsp.TEXT_DOCUMENT_DID_CLOSE, params)

    def _file(self, path: StrPath) -> Path:
        """A relative path is in the first root that has it."""
        try:
            files = [root / parse_path(os.fspath(path), "path") for root in self._roots]
        except InputError as error:
            raise RequestError(str(error)) from None
        return Path(os.path.normpath(next(filter(os.path.lexists, files), files[0])))

    def _uri(self, path: StrPath) -> str:
        return self._file(path).as_uri()

    async def _connected(self) -> Connection:
        if not self._closed:
            self._starting = self._starting or asyncio.create_task(self._start())
            # Other requests wait for the same start, so one that is cancelled must not cancel it.
            await asyncio.wait([self._starting])
        if self._closed or self._starting is None:
            raise ServerExited("the client is closed")
        self._starting.result()
        return self._connection

    async def _start(self) -> None:
        await self._connection.start(self._command)
        params = lsp.InitializeParams(
            CAPABILITIES,
            process_id=os.getpid(),
            client_info=lsp.ClientInfo(self._connection.name, self._connection.version),
            initialization_options=self._settings,
            workspace_folders=[lsp.WorkspaceFolder(root.as_uri(), root.name) for root in self._roots],
        )
        await self._connection.request(lsp.INITIALIZE, params, START_SECONDS)
        self._connection.notify(lsp.INITIALIZED, lsp.InitializedParams())
