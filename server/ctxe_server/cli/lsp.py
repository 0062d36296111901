"""ctxe lsp"""

import os
import sys
from collections.abc import Sequence

from ctxe_index.indexing.scan import load_parser
from ctxe_index.workers.pool import WorkerPool
from ctxe_server.calls.upkeep import become_server
from ctxe_server.cli import OTHER_COMMANDS
from ctxe_server.cli.flags import Parser, given_settings


def main(argv: Sequence[str]) -> int:
    parser = Parser("lsp", OTHER_COMMANDS["lsp"])
    parser.add_argument("--stdio", action="store_true", help="the only transport; accepted since clients pass it")
    parser.add_argument("--clientProcessId", metavar="ID", help="accepted since clients pass it")
    parser.add_settings()
    settings = given_settings(parser.parse_args(argv))
    workers = WorkerPool()
    workers.warm_up(load_parser)
    from ctxe_server.lsp.setup import create_server  # Half a second, in which the workers start.

    server = create_server(settings, workers)
    protocol = become_server()
    server.start_io(sys.stdin.buffer, protocol.buffer)
    server.stop_work()
    # Requests that are still running have nobody left to answer, so their threads are not waited for.
    os._exit(0 if server.shut_down else 1)
