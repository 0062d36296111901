"""The bridge from the shell to a tool."""

import argparse
import json
from collections.abc import Collection, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ctxe_server.checking import fields_of
from ctxe_server.cli.flags import Parser, given_fields, given_settings
from ctxe_server.cli.terminal import draw_progress, say
from ctxe_server.tools import COMMANDS, load_tool
from ctxe_server.tools.runner import run_tool
from ctxe_server.workspace import Workspace, shell_root


class ToolCommand:
    """A subcommand with more to do adds flags to `parser`, and takes the steps of `main` itself."""

    def __init__(self, name: str, *, without: Collection[str] = ()) -> None:
        self.tool = load_tool(name)
        self._fields = [field for field in fields_of(self.tool.arguments) if field.name not in without]
        self.parser = Parser(COMMANDS[name], self.tool.summary)
        self.parser.add_fields(self._fields)
        self.parser.add_argument("--json", action="store_true", help="print the whole result object")
        self.parser.add_settings()

    def main(self, argv: Sequence[str]) -> int:
        options = self.parse(argv)
        with closing(self.workspace(options)) as workspace:
            self.show(run_tool(workspace, self.tool.name, self.arguments(options)), options)
        return 0

    def parse(self, argv: Sequence[str]) -> argparse.Namespace:
        return self.parser.parse_intermixed_args(argv)

    def arguments(self, options: argparse.Namespace) -> dict[str, Any]:
        return given_fields(options, self._fields)

    def workspace(self, options: argparse.Namespace) -> Workspace:
        return Workspace([shell_root(Path.cwd())], given_settings(options), shell=True, on_progress=draw_progress)

    def show(self, result: dict[str, Any], options: argparse.Namespace) -> None:
        if options.json:
            print(json.dumps(result))
        else:
            say(result["text"])
