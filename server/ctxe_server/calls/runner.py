"""Runs one call of a tool, the same way for every bridge."""

from typing import Any

from ctxe_index.base.errors import Cancellation
from ctxe_index.base.tokens import estimate_tokens
from ctxe_server.calls.call import Call
from ctxe_server.calls.catalog import Catalog
from ctxe_server.calls.paging import within_output_limit
from ctxe_server.calls.recording import record_answer, record_failure
from ctxe_server.calls.roots import CLIENT, Caller
from ctxe_server.calls.workspace import Workspace
from ctxe_server.inputs.fields import structure
from ctxe_server.render.text import shown


def run_tool(
    catalog: Catalog,
    workspace: Workspace,
    name: str,
    arguments: object,
    cancellation: Cancellation | None = None,
    caller: Caller = CLIENT,
) -> dict[str, Any]:
    """Blocks. Raises InputError, Cancelled, or StillIndexing once the first index outlasts the caller's patience."""
    tool = catalog.load(name)
    call = Call(catalog, workspace, caller, cancellation or Cancellation())
    recorded = tool.recorded and not caller.display
    try:
        checked = structure(tool.arguments, arguments)
        result: dict[str, Any] = tool.run(checked, call)
    except Exception as error:
        if recorded:
            record_failure(call, name, arguments, str(error))
        raise
    text = within_output_limit(call, "\n".join([result["text"], *_replaced_bytes(result["text"], call), *call.notes]))
    if recorded:
        text = record_answer(call, name, checked, text)
    if text != result["text"] and "tokens" in result:
        result["tokens"] = estimate_tokens(text)
    result["text"] = text
    return result


def _replaced_bytes(text: str, call: Call) -> list[str]:
    files = sorted(path for path in call.lossy_files if path.rpartition("/")[2] in text) if "\ufffd" in text else []
    return [shown(f"Not UTF-8, so \ufffd stands for bytes that were replaced: {', '.join(files)}")] if files else []
