"""`ctxe map`, whose `--html` names a file to write the page to."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from ctxe_index.base.errors import InputError
from ctxe_server.cli.terminal import say
from ctxe_server.cli.tool_command import ToolCommand


def main(argv: Sequence[str]) -> int:
    command = ToolCommand("project_map", without=["html"])
    command.parser.add_argument("--html", metavar="FILE", help="write the import graph to FILE, as a web page")
    options = command.parse(argv)
    arguments, wants_page = command.arguments(options), options.html is not None
    if wants_page:
        command.caller = command.caller._replace(display=True)  # A page is for people, so it is not charged.
    with closing(command.workspace(options)) as workspace:
        result = command.ask(workspace, arguments | {"html": wants_page})
    if wants_page:
        _write(options.html, result.pop("html"))
    if not wants_page or options.json or arguments.keys() & {"query", "focus"}:
        command.show(result, options)
    if wants_page and not options.json:
        say(f"Wrote {options.html}")
    return 0


def _write(file: str, page: str) -> None:
    try:
        Path(file).write_bytes(page.encode())
    except OSError as error:
        raise InputError(f"--html {file} cannot be written ({error.strerror}); name another file") from None
