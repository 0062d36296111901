"""`ctxe map`, whose `--html` names a file to write the page to."""

from collections.abc import Sequence

from ctxe_server.cli.tool_command import ToolCommand


def main(argv: Sequence[str]) -> int:
    return ToolCommand("project_map").main(argv)
