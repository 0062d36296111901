"""`ctxe read`, which tells a path from a name among its words."""

import os
import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ctxe_index.base.errors import InputError
from ctxe_index.base.paths import extension_of
from ctxe_index.model.languages import CODE_EXTENSIONS
from ctxe_server.calls.roots import root_named
from ctxe_server.cli.tool_command import ToolCommand
from ctxe_server.inputs.paths import parse_path

_LINE = re.compile(r"(?::\d+(?:-\d+)?){1,2}:?$")


def main(argv: Sequence[str]) -> int:
    command = ToolCommand("project_read")
    command.parser.add_argument(
        "words", nargs="*", metavar="WHAT", help="names, a path, a path and names, path:40 or path:10-40"
    )
    options = command.parse(argv)
    with closing(command.workspace(options)) as workspace:
        arguments = command.arguments(options)
        root = root_named(workspace, command.caller, arguments["root"]) if "root" in arguments else workspace.folders[0]
        command.show(command.ask(workspace, _with_words(arguments, options.words, root)), options)
    return 0


def _with_words(arguments: dict[str, Any], words: Sequence[str], root: Path) -> dict[str, Any]:
    if "path" in arguments:
        paths = []
    elif "lines" in arguments:
        paths = list(words)
    else:
        paths = [word for word in words if _is_path(word, root)]
    if len(paths) > 1:
        raise InputError(f"one path is read at a time, not {paths[0]} and {paths[1]}; give a name with --symbol")
    names = [word for word in words if word not in paths] + arguments.get("symbol", [])
    return arguments | {"symbol": names} | ({"path": paths[0]} if paths else {})


def _is_path(word: str, root: Path) -> bool:
    """A file that exists, or a word that no name looks like."""
    stem, folders = _LINE.sub("", word), (root, Path())
    if any(os.path.isfile(folder / parse_path(text, "path")) for folder in folders for text in (word, stem)):
        return True
    # `Lexer.go` and `Point.r` are members, while `lexer.go` is a mistyped file.
    extension = extension_of(stem)
    is_file_name = extension in CODE_EXTENSIONS and len(extension) > 2 and not stem[0].isupper()
    # `Input/Output` is a heading.
    is_nested = "/" in word and (bool(extension) or any(os.path.isdir(folder / word) for folder in folders))
    return " " not in word and (stem != word or is_nested or is_file_name)
