"""Runs one call of a tool, the same way for every bridge."""

from typing import Any

from ctxe_index.errors import Cancellation
from ctxe_index.tokens import estimate_tokens
from ctxe_server.checking import structure
from ctxe_server.ledger.recording import record_answer, record_failure
from ctxe_server.tools import load_tool
from ctxe_server.tools.call import Call
from ctxe_server.tools.text import shown
from ctxe_server.workspace import Workspace


def run_tool(
    workspace: Workspace,
    name: str,
    arguments: object,
    cancellation: Cancellation | None = None,
    patience: float | None = None,
    *,
    display: bool = False,
) -> dict[str, Any]:
    """Blocks. Raises InputError, Cancelled, or StillIndexing once the first index outlasts `patience` seconds."""
    tool = load_tool(name)
    call = Call(workspace, cancellation or Cancellation(), patience, display=display)
    recorded = tool.recorded and not display
    try:
        checked = structure(tool.arguments, arguments)
        result: dict[str, Any] = tool.run(checked, call)
    except Exception as error:
        if recorded:
            record_failure(call, name, arguments, str(error))
        raise
    text = "\n".join([result["text"], *_replaced_bytes(result["text"], call), *call.notes])
    if recorded:
        text = record_answer(call, name, checked, text)
    if text != result["text"] and "tokens" in result:
        result["tokens"] = estimate_tokens(text)
    result["text"] = text
    return result


def _replaced_bytes(text: str, call: Call) -> list[str]:
    files = sorted(path for path in call.lossy_files if path.rpartition("/")[2] in text) if "\ufffd" in text else []
    return [shown(f"Not UTF-8, so \ufffd stands for bytes that were replaced: {', '.join(files)}")] if files else []
