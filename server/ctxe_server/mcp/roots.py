"""Which folders an MCP server works on: those of the flags, else the client's, else the current one."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from ctxe_index.base.errors import InputError
from ctxe_index.indexing.barrier import Barrier
from ctxe_server.calls.workspace import Workspace
from ctxe_server.inputs.paths import parse_path

# Some clients declare roots and then never answer.
ANSWER_SECONDS = 3
QUESTION = "roots"


class Roots:
    def __init__(self, workspace: Workspace, flagged: Sequence[Path]) -> None:
        self.settled = False
        self._workspace = workspace
        self._flagged = bool(flagged)
        self._fallback = flagged or [Path.cwd()]
        self._asking = anyio.Lock()
        workspace.set_folders(self._fallback)

    async def settle(self, context: ServerRequestContext[Any], *, changed: bool = False) -> None:
        """Learn the roots, unless only a `question` can tell them."""
        async with self._asking:
            if self.settled and not changed:
                return
            capabilities = context.session.client_capabilities
            if self._flagged or not capabilities or capabilities.roots is None:
                self._adopt(None)
            elif context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
                self._adopt(await _ask(context))

    def question(self, request: types.InputResponseRequestParams) -> types.InputRequiredResult | None:
        """From protocol 2026-07-28 a server sends no requests: it answers with a question, and is called again."""
        if not self.settled and request.request_state != QUESTION and not request.input_responses:
            asked: types.InputRequests = {QUESTION: types.ListRootsRequest()}
            return types.InputRequiredResult(input_requests=asked, request_state=QUESTION)
        if not self.settled:
            self._adopt((request.input_responses or {}).get(QUESTION))
        return None

    def _adopt(self, answer: object) -> None:
        folders = []
        for root in answer.roots if isinstance(answer, types.ListRootsResult) else ():
            with suppress(InputError):
                folders.append(parse_path(str(root.uri), "root"))
        self._workspace.set_folders([folder for folder in folders if folder.is_dir()] or self._fallback)
        self.settled = True
        for folder in self._workspace.folders:
            self._workspace.heal_soon(folder, Barrier("start", words=False))


async def _ask(context: ServerRequestContext[Any]) -> types.ListRootsResult | None:
    try:
        with anyio.fail_after(ANSWER_SECONDS):
            return await context.session.send_request(types.ListRootsRequest(), types.ListRootsResult)
    except (TimeoutError, MCPError, ValidationError) as error:
        logging.getLogger("ctxe").warning("The client gave no roots (%r), so the current folder is used", error)
        return None
