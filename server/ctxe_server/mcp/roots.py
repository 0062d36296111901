"""Which folders a call works on: those of the flags, else what the client gives with it, else the current one."""

import logging
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from ctxe_index.base.errors import InputError
from ctxe_index.indexing.barrier import Barrier
from ctxe_server.calls.roots import project_around
from ctxe_server.calls.workspace import Workspace
from ctxe_server.inputs.paths import parse_path, real

# Some clients declare roots and then never answer.
ANSWER_SECONDS = 3
QUESTION = "roots"
CODEX_TURN = "x-codex-turn-metadata"
KEPT_FOLDERS = 4
"""An agent moves between a checkout and its worktrees, so the indexes of the latest few stay loaded."""

Context = ServerRequestContext[Any]


class Scope(NamedTuple):
    workspace: Workspace
    """With this call's folders alone."""
    start: Path | None
    """The folder that the agent is in, which may lie below the first of them."""


class Roots:
    def __init__(self, workspace: Workspace, flagged: Sequence[Path]) -> None:
        self._workspace = workspace
        self._flagged = list(map(real, flagged))
        self._current = real(Path.cwd())
        self._told: list[Path] = []
        """The client's latest answer, which stands while it gives no other."""
        self._is_silent = False
        self._started: set[Path] = set()
        workspace.set_folders(self._flagged or [project_around(self._current)])

    async def learn(self, context: Context, *, changed: bool = False) -> bool:
        """Start indexing ahead of the first call. Returns whether the folders are known without one."""
        self._is_silent &= not changed
        if self._has_roots(context) and context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            if not self._started and (likely := _folders([os.environ.get("CLAUDE_PROJECT_DIR", "")])):
                self._adopt(likely)
            return False
        if changed or not self._started:
            await self.scope(context, types.InputResponseRequestParams())
        return True

    async def scope(
        self, context: Context, request: types.InputResponseRequestParams
    ) -> Scope | types.InputRequiredResult:
        """Asked for each call: Claude Code enters a worktree without a word, and tells of it only when asked."""
        if not self._has_roots(context):
            return self._adopt(self._codex_folders(context))
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            answer: object = await self._ask(context)
        elif request.request_state == QUESTION or request.input_responses:
            answer = (request.input_responses or {}).get(QUESTION)
        else:
            # From protocol 2026-07-28 a server sends no requests: it answers with a question, and is called again.
            asked: types.InputRequests = {QUESTION: types.ListRootsRequest()}
            return types.InputRequiredResult(input_requests=asked, request_state=QUESTION)
        if isinstance(answer, types.ListRootsResult):
            self._told = _folders(str(root.uri) for root in answer.roots)
        return self._adopt(self._told)

    def _has_roots(self, context: Context) -> bool:
        capabilities = context.session.client_capabilities
        return not self._flagged and capabilities is not None and capabilities.roots is not None

    def _codex_folders(self, context: Context) -> list[Path]:
        """Codex names the turn's repositories. It started this server in the folder where it works."""
        turn = ((context.params or {}).get("_meta") or {}).get(CODEX_TURN)
        workspaces = turn.get("workspaces") if isinstance(turn, dict) else None
        folders = _folders(workspaces) if isinstance(workspaces, dict) else []
        own = project_around(self._current)
        return [self._current, *folders] if own in folders else folders

    async def _ask(self, context: Context) -> types.ListRootsResult | None:
        if self._is_silent:
            return None
        try:
            with anyio.fail_after(ANSWER_SECONDS):
                return await context.session.send_request(types.ListRootsRequest(), types.ListRootsResult)
        except (TimeoutError, MCPError, ValidationError) as error:
            logging.getLogger("ctxe").warning("The client gave no roots (%r)", error)
            self._is_silent = not self._told  # One that has answered before was only slow.
            return None

    def _adopt(self, given: Sequence[Path]) -> Scope:
        workspace, starts = self._workspace, given or [self._current]
        folders = self._flagged or list(dict.fromkeys(map(project_around, starts)))
        if workspace.folders[: len(folders)] != folders:
            earlier = [folder for folder in workspace.folders if folder in self._started and folder not in folders]
            workspace.set_folders([*folders, *earlier[:KEPT_FOLDERS]])
            self._started.intersection_update(workspace.folders)
        for folder in set(folders) - self._started:
            self._started.add(folder)
            workspace.heal_soon(folder, Barrier("start", words=False))
        return Scope(workspace.narrowed_to(folders), None if self._flagged else starts[0])


def _folders(names: Iterable[str]) -> list[Path]:
    folders = []
    for name in names:
        with suppress(InputError):
            folders.append(parse_path(name, "root"))
    return [real(folder) for folder in folders if folder.is_absolute() and os.path.isdir(folder)]
