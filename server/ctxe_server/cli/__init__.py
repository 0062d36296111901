"""The command `ctxe`. Each subcommand is imported only when it is run."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ctxe_server import __version__

OTHER_COMMANDS = {
    "lsp": "Run the language server on standard input and output.",
    "mcp": "Run the MCP server on standard input and output.",
    "setup": "Print or install the configuration for an agent or editor.",
}
# These have a module here with its own `main`; the other tools need only their definition.
OWN_MODULE = {*OTHER_COMMANDS, "context", "map", "read", "savings", "search"}
# Imports, indexing and logs make many small objects and few cycles. The default is 700.
COLLECT_AFTER = 50_000
COMMAND_COLLECTS_AFTER = 1_500_000
"""Collecting would be most of the time of a large `refs`, and a command soon gives back all its memory."""


def main(argv: Sequence[str] | None = None) -> int:
    command, *rest = (sys.argv[1:] if argv is None else argv) or [""]
    gc.set_threshold(COLLECT_AFTER if command in OTHER_COMMANDS else COMMAND_COLLECTS_AFTER, 2, 2)
    from ctxe_server.cli.terminal import guarded

    status = guarded(command, lambda: _run(command, rest))
    if argv is None:
        # As the process's own command, it need not free each object on the way out, which takes a tenth of a find.
        status = guarded(command, _flush) or status
        os._exit(status)
    return status


def _flush() -> int:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    return 0


def _run(command: str, argv: list[str]) -> int:
    if command in ("-V", "--version"):
        print(f"ctxe {__version__}")
        return 0
    if command in ("-h", "--help", "help", ""):
        print(_usage(), file=sys.stdout if command else sys.stderr)
        return 0 if command else 2
    if command in OWN_MODULE:
        status: int = import_module(f"{__name__}.{command}").main(argv)
        return status
    from ctxe_server.tools import COMMANDS

    tool_of = {command: tool for tool, command in COMMANDS.items()}
    if command in tool_of:
        from ctxe_server.cli.tool_command import ToolCommand

        return ToolCommand(tool_of[command]).main(argv)
    from ctxe_index.base.errors import InputError
    from ctxe_server.inputs.fields import suggestion

    raise InputError(f"no such command{suggestion(command, [*tool_of, *OTHER_COMMANDS]) or '; see ctxe --help'}")


def _usage() -> str:
    from ctxe_server.tools import CATALOG, COMMANDS

    summaries = {command: CATALOG.load(tool).summary for tool, command in COMMANDS.items()} | OTHER_COMMANDS
    rows = [f"  {command:8} {summary.partition('. ')[0].rstrip('.')}" for command, summary in summaries.items()]
    return "\n".join(["usage: ctxe COMMAND [ARGUMENTS]", "", *rows, "", "`ctxe COMMAND --help` lists its arguments."])
