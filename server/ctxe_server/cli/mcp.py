"""ctxe mcp"""

import os
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO, cast

from ctxe_index.base.errors import InputError
from ctxe_server.calls.upkeep import Timer, become_server, keep_log
from ctxe_server.calls.workspace import Workspace
from ctxe_server.cli import OTHER_COMMANDS
from ctxe_server.cli.flags import Parser, given_settings
from ctxe_server.mcp.handshake import Wire
from ctxe_server.mcp.listing import Listing, listing


def main(argv: Sequence[str]) -> int:
    parser = Parser("mcp", OTHER_COMMANDS["mcp"])
    parser.add_argument(
        "--root",
        action="append",
        default=[],
        help="a project folder; may be repeated (default: the client's roots, else the current repository)",
    )
    parser.add_argument(
        "--tools",
        action="extend",
        nargs="+",
        default=[],
        metavar="LIST",
        help="all, or names such as find,read,savings or default,files (default: the everyday tools, in short)",
    )
    parser.add_argument("--stdio", action="store_true", help="the only transport; accepted since clients pass it")
    parser.add_settings()
    options = parser.parse_args(argv)
    folders = [Path(os.path.expanduser(root)) for root in options.root]
    if missing := [folder for folder in folders if not os.path.isdir(folder)]:
        raise InputError(f"--root {missing[0]} is not a folder")
    tools = listing(" ".join(options.tools).replace(",", " ").split())
    workspace = Workspace([], given_settings(options))
    keep_log(workspace.settings.log_file)
    # The SDK's read of standard input cannot be cancelled, so Python's own handler would wait for another line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    wire = Wire(_claim_input(), become_server())
    wire.greet(tools)
    _serve(workspace, folders, tools, wire)
    # Requests that are still running have nobody left to answer, so their threads are not waited for.
    os._exit(0)


def _claim_input() -> TextIO:
    """The only stream from the client. A child process inherits an empty one."""
    protocol = os.fdopen(os.dup(0), encoding="utf-8", errors="replace")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return protocol


def _serve(workspace: Workspace, folders: Sequence[Path], tools: Listing, wire: Wire) -> None:
    # The SDK takes most of a second to import, which neither the handshake nor a wrong flag should wait for.
    import anyio
    from mcp.server.stdio import stdio_server

    from ctxe_server.mcp.roots import Roots
    from ctxe_server.mcp.server import Bridge

    bridge = Bridge(workspace, Roots(workspace, folders), tools)

    async def run() -> None:
        streams = anyio.wrap_file(cast(TextIO, wire))
        async with stdio_server(streams, streams) as (incoming, outgoing):
            await bridge.server.run(incoming, outgoing, bridge.server.create_initialization_options())

    timer = Timer(workspace)
    try:
        anyio.run(run)
    finally:
        timer.stop()
        bridge.charge()
        workspace.close()
