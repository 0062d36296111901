"""Serves each tool as the request `ctxe/<tool>` and as the command `ctxe.<tool>`."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from ctxe_server.calls.roots import Caller
from ctxe_server.calls.runner import run_tool
from ctxe_server.inputs.fields import suggestion
from ctxe_server.lsp.server import Server
from ctxe_server.tools import CATALOG, COMMANDS


def serve_tools(server: Server) -> None:
    for name in COMMANDS:
        server.feature(f"ctxe/{name}")(_handler(name))
        server.command(f"ctxe.{name}")(_handler(name))
    server.feature(lsp.WORKSPACE_EXECUTE_COMMAND)(_execute_command)


def _handler(name: str) -> Callable[[Server, object], Awaitable[dict[str, Any]]]:
    async def handle(ls: Server, arguments: object) -> dict[str, Any]:
        meta = arguments.pop("_meta", None) if isinstance(arguments, dict) else None
        display = isinstance(meta, dict) and meta.get("display") is True
        return await ls.work(partial(run_tool, CATALOG, ls.project, name, arguments, caller=Caller(display=display)))

    return handle


async def _execute_command(ls: Server, params: lsp.ExecuteCommandParams) -> Any:
    commands = ls.protocol.fm.commands
    if params.command not in commands:
        raise JsonRpcInvalidParams(f"unknown command {params.command}{suggestion(params.command, commands)}")
    arguments, *extra = params.arguments or [None]
    if extra:
        raise JsonRpcInvalidParams("arguments must be a list of one object")
    return await commands[params.command](arguments)
