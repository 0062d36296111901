"""`ctxe read`, which tells a path from a name among its words."""

import os
import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ctxe_index.base.paths import extension_of
from ctxe_index.model.languages import CODE_EXTENSIONS, CONFIG_FORMATS
from ctxe_server.calls.roots import root_named
from ctxe_server.cli.tool_command import ToolCommand
from ctxe_server.inputs.paths import parse_path
from ctxe_server.inputs.ranges import PATH_AND_NAME, PLACES

# `response.json` and `query.sql` are members more often than mistyped files.
_FILE_ENDINGS = (CODE_EXTENSIONS | CONFIG_FORMATS.keys()) - {".json", ".sql", ".ddl", ".mysql"}
_RANGES = re.compile(r"\d+-\d*(?:,\d+(?:-\d*)?)*")


def main(argv: Sequence[str]) -> int:
    command = ToolCommand("project_read")
    command.parser.add_argument(
        "words", nargs="*", metavar="WHAT", help="names, paths, paths and names, path:40 or path:10-40,60-70"
    )
    command.parser.add_argument("-n", dest="numbered", action="store_const", const=True, help="--numbered")
    options = command.parse(argv)
    with closing(command.workspace(options)) as workspace:
        arguments = command.arguments(options)
        root = root_named(workspace, command.caller, arguments["root"]) if "root" in arguments else workspace.folders[0]
        command.show(command.ask(workspace, _with_words(arguments, options.words, root)), options)
    return 0


def _with_words(arguments: dict[str, Any], words: Sequence[str], root: Path) -> dict[str, Any]:
    ranges = [word for word in words[1:] if _RANGES.fullmatch(word) and _is_path(words[0], root)]
    if ranges and "lines" not in arguments and len(ranges) == len(words) - 1:
        return arguments | {"path": [f"{words[0]}:{','.join(ranges)}"]}
    if "path" in arguments:
        paths = []
    elif "lines" in arguments:
        paths = list(words)
    else:
        # After a config, only a file that exists is a path, since its keys look like anything: `paths./pets/{id}`.
        has_config = bool(words) and extension_of(words[0]) in CONFIG_FORMATS
        paths = [word for at, word in enumerate(words) if _is_path(word, root, must_exist=has_config and at > 0)]
    names = [word for word in words if word not in paths] + arguments.get("symbol", [])
    return arguments | {"symbol": names} | ({"path": paths} if paths else {})


def _is_path(word: str, root: Path, *, must_exist: bool = False) -> bool:
    """A file that exists, or a word that no name looks like."""
    place, named, folders = PLACES.fullmatch(word), PATH_AND_NAME.fullmatch(word), (root, Path())
    stem = place[1] if place else word
    readings = word, stem, named[1] if named else word
    if any(os.path.isfile(folder / parse_path(text, "path")) for folder in folders for text in readings):
        return True
    # `Lexer.go` and `Point.r` are members, while `lexer.go` is a mistyped file.
    extension = extension_of(stem)
    is_file_name = extension in _FILE_ENDINGS and len(extension) > 2 and not stem[0].isupper()
    # `Input/Output` is a heading.
    is_nested = "/" in word and (bool(extension) or any(os.path.isdir(folder / word) for folder in folders))
    return not must_exist and " " not in word and (stem != word or is_nested or is_file_name)
