"""Runs one call of a tool, the same way for every bridge."""

from typing import Any

from ctxe_index.errors import Cancellation
from ctxe_server.checking import structure
from ctxe_server.tools import load_tool
from ctxe_server.tools.call import Call
from ctxe_server.workspace import Workspace


def run_tool(
    workspace: Workspace,
    name: str,
    arguments: object,
    cancellation: Cancellation | None = None,
    patience: float | None = None,
) -> dict[str, Any]:
    """Blocks. Raises InputError, Cancelled, or StillIndexing once the first index outlasts `patience` seconds."""
    tool = load_tool(name)
    call = Call(workspace, cancellation or Cancellation(), patience)
    result: dict[str, Any] = tool.run(structure(tool.arguments, arguments), call)
    result["text"] = "\n".join([result["text"], *call.notes])
    return result
