"""`ctxe search`, which takes ripgrep's usual flags."""

import argparse
import re
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from ctxe_index.model.languages import LANGUAGES
from ctxe_server.cli.tool_command import ToolCommand

# ripgrep's names for types. Any other is taken for a language's name, or else an extension.
TYPES = {
    "py": "python",
    "ts": "typescript",
    "js": "javascript",
    "cs": "csharp",
    "sh": "shell",
    "md": "markdown",
    "yaml": "yaml yml",
    "html": "html htm",
    "css": "css scss",
}
ALWAYS_TRUE = ("-n", "--line-number", "-H", "--with-filename", "-r", "-R", "-E", "-P", "-I", "--hidden", "--no-heading")


def main(argv: Sequence[str]) -> int:
    command = ToolCommand("project_search", without=["pattern", "fixed", "ignore_case", "word", "glob"])
    _add_flags(command.parser)
    # `parse_intermixed_args` does not honour `--` in every Python.
    cut = argv.index("--") if "--" in argv else len(argv)
    options = command.parse(argv[:cut])
    words = [*options.words, *argv[cut + 1 :]]
    with closing(command.workspace(options)) as workspace:
        result = command.ask(workspace, _arguments(command.arguments(options), options, words))
    command.show(result, options)
    return 0 if result["total"] else 1


def _add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="PATTERN [PATH ...]")
    add("-e", "--regexp", "--pattern", action="append", default=[], metavar="PATTERN", help="one of several patterns")
    add("-i", "--ignore-case", action="store_true", help="any letter case")
    add("-s", "--case-sensitive", dest="ignore_case", action="store_false", help="the default")
    add("-S", "--smart-case", action="store_true", help="any letter case, unless the pattern has a capital")
    add("-w", "--word", "--word-regexp", action="store_true", help="only whole words")
    add("-F", "--fixed", "--fixed-strings", action="store_true", help="take the pattern as it is")
    add("-g", "--glob", "--include", action="append", default=[], help="only these files; !GLOB leaves files out")
    add("-t", "--type", action="append", default=[], help="only this language or extension")
    add("-T", "--type-not", action="append", default=[], metavar="TYPE", help="leave this one out")
    add("-l", "--files-with-matches", dest="show", action="store_const", const="files", help="only the files")
    add("-c", "--count", dest="show", action="store_const", const="counts", help="the hits in each file")
    add("-A", "--after-context", dest="after", metavar="N", help="lines after a hit")
    add("-B", "--before-context", dest="before", metavar="N", help="lines before a hit")
    add("-C", "--context", metavar="N", help="lines around a hit")
    add("--color", help=argparse.SUPPRESS)
    add(*ALWAYS_TRUE, action="store_true", help=argparse.SUPPRESS)


def _arguments(given: dict[str, Any], options: argparse.Namespace, words: list[str]) -> dict[str, Any]:
    patterns, paths = (options.regexp, words) if options.regexp else (words[:1], words[1:])
    # As in ripgrep, a glob that names files overrides the types.
    types = options.type if all(glob.startswith("!") for glob in options.glob) else []
    globs = [*options.glob, *(glob for name in types for glob in _globs_of(name))]
    literals = patterns if options.fixed else [re.sub(r"\\.", "", each) for each in patterns]
    has_capital = any(each != each.lower() for each in literals)
    return {
        "before": options.context,
        "after": options.context,
        **given,
        "pattern": patterns or None,
        "fixed": options.fixed,
        "ignoreCase": options.ignore_case or (options.smart_case and not has_capital),
        "word": options.word,
        "within": [*given.get("within", []), *paths],
        "glob": globs + [f"!{glob}" for name in options.type_not for glob in _globs_of(name)],
    }


def _globs_of(type_name: str) -> list[str]:
    name = TYPES.get(type_name, type_name)
    extensions = next((language.extensions for language in LANGUAGES if language.name == name), name)
    return [f"*.{extension.lstrip('.')}" for extension in extensions.split()]
