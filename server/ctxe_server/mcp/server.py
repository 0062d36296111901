"""Serves the tools, and the prompt `context`, to one MCP client."""

import logging
import time
from collections.abc import Mapping
from functools import partial
from typing import Any

import anyio.to_thread
from mcp import MCPError, types
from mcp.server import Server

from ctxe_index.base.errors import Cancellation, InputError
from ctxe_index.base.progress import Progress, StillIndexing
from ctxe_server import __version__
from ctxe_server.calls.recording import charge_for_schemas
from ctxe_server.calls.roots import Caller
from ctxe_server.calls.runner import run_tool
from ctxe_server.calls.workspace import Workspace
from ctxe_server.mcp.handshake import NAME
from ctxe_server.mcp.listing import PROMPT, PROMPT_TOOL, Listing, prompts
from ctxe_server.mcp.roots import Context, Roots, Scope
from ctxe_server.render.text import shown
from ctxe_server.tools import CATALOG

# The answer must be on its way within 20 s.
PATIENCE_SECONDS = 19.5
# Codex cuts the middle out of a result of over 40,000 bytes as JSON, and Claude Code shows only the start of one of
# over 50,000 characters.
MAX_ANSWER_BYTES = 36_000


class Bridge:
    def __init__(self, workspace: Workspace, roots: Roots, listing: Listing) -> None:
        self._workspace = workspace
        self._roots = roots
        self._listing = listing
        self._owed = False
        self._charged = False
        self.server: Server[Any] = Server(
            NAME,
            version=__version__,
            instructions=listing.instructions,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
        )
        for notification in ("notifications/initialized", "notifications/roots/list_changed"):
            self.server.add_notification_handler(notification, types.NotificationParams, self._learn_roots)

    def charge(self) -> None:
        """Once, for a client that has seen the schemas. It waits until the root is known, or the client leaves."""
        if self._owed and not self._charged:
            self._charged = True
            charge_for_schemas(self._workspace, self._listing.text)

    async def _learn_roots(self, context: Context, _: object) -> None:
        await self._roots.learn(context, changed=context.method.endswith("list_changed"))

    async def _list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        self._owed = True
        if await self._roots.learn(context):
            await anyio.to_thread.run_sync(self.charge)
        return types.ListToolsResult.model_validate({"tools": self._listing.tools})

    async def _call_tool(
        self, context: Context, request: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        asked_at = time.monotonic()
        scope = await self._roots.scope(context, request)
        if not isinstance(scope, Scope):
            return scope
        self._owed = True
        if not self._charged:
            await anyio.to_thread.run_sync(self.charge)
        try:
            text, failed = await self._answer(scope, self._allowed(request.name), request.arguments, asked_at), False
        except InputError as error:
            text, failed = shown(str(error)), True
        except StillIndexing as waiting:
            text, failed = _ask_again(waiting.progress), False
        except Exception as error:
            logging.getLogger("ctxe").exception("%s failed", request.name)
            text, failed = shown(f"{request.name} failed, through no fault of the call: {error!r}"), True
        return types.CallToolResult(content=[_content(text)], is_error=failed)

    async def _list_prompts(self, *_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult.model_validate({"prompts": prompts()})

    async def _get_prompt(
        self, context: Context, request: types.GetPromptRequestParams
    ) -> types.GetPromptResult | types.InputRequiredResult:
        if request.name != PROMPT:
            raise MCPError(types.INVALID_PARAMS, f"unknown prompt {request.name[:60]!r}; use {PROMPT}")
        scope = await self._roots.scope(context, request)
        if not isinstance(scope, Scope):
            return scope
        # A field that the user left blank arrives as "".
        arguments = {name: value for name, value in (request.arguments or {}).items() if value}
        try:
            text = await self._answer(scope, PROMPT_TOOL, arguments, time.monotonic())
        except InputError as error:
            raise MCPError(types.INVALID_PARAMS, shown(str(error))) from None
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=_content(text))])

    def _allowed(self, name: str) -> str:
        tool = CATALOG.named(name)
        if tool not in self._listing.allowed:
            raise InputError(f"{tool} is not among this server's --tools; use {', '.join(self._listing.allowed)}")
        return tool

    async def _answer(self, scope: Scope, tool: str, arguments: Mapping[str, Any] | None, asked_at: float) -> str:
        """Runs on a thread. A cancelled request ends at once, and its work is told to stop."""
        cancellation = Cancellation()
        patience = PATIENCE_SECONDS - (time.monotonic() - asked_at)
        caller = Caller(patience=patience, start=scope.start, max_bytes=MAX_ANSWER_BYTES)
        work = partial(run_tool, CATALOG, scope.workspace, tool, arguments, cancellation, caller)
        try:
            return str((await anyio.to_thread.run_sync(work, abandon_on_cancel=True))["text"])
        finally:
            cancellation.set()


def _ask_again(progress: Progress) -> str:
    done = f"{progress.done} of {progress.total} files" if progress.total else "the files are not counted yet"
    return f"Still indexing ({done}); ask again in a few seconds. The slice and JSON tools need no index."


def _content(text: str) -> types.TextContent:
    # A name that is not UTF-8 holds lone surrogates, which cannot be sent.
    return types.TextContent(text=text.encode(errors="backslashreplace").decode())
