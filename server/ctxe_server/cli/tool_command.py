"""The bridge from the shell to a tool."""

import argparse
import json
from collections.abc import Collection, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ctxe_server.calls.roots import Caller, project_around
from ctxe_server.calls.runner import run_tool
from ctxe_server.calls.workspace import Workspace
from ctxe_server.cli.flags import Parser, given_fields, given_settings
from ctxe_server.cli.terminal import draw_progress, say
from ctxe_server.inputs.fields import fields_of
from ctxe_server.tools import CATALOG, COMMANDS


class ToolCommand:
    """A subcommand with more to do adds flags to `parser`, and takes the steps of `main` itself."""

    def __init__(self, name: str, *, without: Collection[str] = ()) -> None:
        self.tool = CATALOG.load(name)
        self.caller = Caller(Path.cwd())
        self._fields = [field for field in fields_of(self.tool.arguments) if field.name not in without]
        self.parser = Parser(COMMANDS[name], self.tool.summary)
        self.parser.add_fields(self._fields)
        self.parser.add_argument("--json", action="store_true", help="print the whole result object")
        self.parser.add_settings()

    def main(self, argv: Sequence[str]) -> int:
        options = self.parse(argv)
        with closing(self.workspace(options)) as workspace:
            self.show(self.ask(workspace, self.arguments(options)), options)
        return 0

    def parse(self, argv: Sequence[str]) -> argparse.Namespace:
        return self.parser.parse_intermixed_args(argv)

    def arguments(self, options: argparse.Namespace) -> dict[str, Any]:
        return given_fields(options, self._fields)

    def workspace(self, options: argparse.Namespace) -> Workspace:
        return Workspace([project_around(Path.cwd())], given_settings(options), watch=False, on_progress=draw_progress)

    def ask(self, workspace: Workspace, arguments: dict[str, Any]) -> dict[str, Any]:
        return run_tool(CATALOG, workspace, self.tool.name, arguments, caller=self.caller)

    def show(self, result: dict[str, Any], options: argparse.Namespace) -> None:
        if options.json:
            print(json.dumps(result))
        else:
            say(result["text"])
