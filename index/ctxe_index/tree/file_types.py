"""Decides which language a file is in: by the `languages` setting, else by its name, else by its `#!` line."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress

from ctxe_index.base.paths import extension_of
from ctxe_index.base.source import Source, open_regular
from ctxe_index.model.languages import BY_EXTENSION, INTERPRETERS, Language
from ctxe_index.model.options import IndexOptions

SCRIPT_EXTENSIONS = ("", ".cgi", ".fcgi", ".command")
"""They say nothing of the language."""
FIRST_LINE_BYTES = 256
_PROGRAM = re.compile(r"(?:^|[\s/])([a-z][a-z-]*?)[\d.]*(?=\s|$)")


class FileTypes:
    """Serves one state of a tree. `texts` stand in for files on disk."""

    def __init__(self, root: str, options: IndexOptions, texts: Mapping[str, Source] | None = None) -> None:
        self._root = root
        self._texts = texts or {}
        self._parsed = BY_EXTENSION.keys() & options.extensions
        self._scripts: dict[str, str] = {}
        self._mapped = []
        if options.languages:
            from ctxe_index.tree.globs import path_matcher  # Slow to import.

            self._mapped = [(path_matcher(glob), extension) for glob, extension in reversed(options.languages)]

    def extension(self, path: str) -> str:
        """That of the files which this one is read like: `.py` for a Python script that has none."""
        if (named := self.by_name(path)) not in SCRIPT_EXTENSIONS:
            return named
        if path not in self._scripts:
            self._scripts[path] = _script_extension(self._first_line(path))
        return self._scripts[path]

    def language(self, path: str) -> Language | None:
        return BY_EXTENSION.get(self.extension(path))

    def parses(self, path: str) -> bool:
        return self.extension(path) in self._parsed

    def may_parse(self, path: str) -> bool:
        """Whether it is parsed, or would be with another first line."""
        named = self.by_name(path)
        return named in self._parsed or named in SCRIPT_EXTENSIONS

    def by_name(self, path: str) -> str:
        for matches, extension in self._mapped:
            if matches(path):
                return extension
        return extension_of(path)

    def _first_line(self, path: str) -> str:
        start = self._texts[path].text[:FIRST_LINE_BYTES] if path in self._texts else ""
        if path not in self._texts:
            with suppress(OSError), open_regular(os.path.join(self._root, path)) as stream:
                start = Source.from_bytes(stream.read(FIRST_LINE_BYTES)).text
        return start.partition("\n")[0]


def _script_extension(line: str) -> str:
    """The last program that it names decides, as in `env -S uv run --with rich python` or `npx tsx`."""
    programs = _PROGRAM.findall(line[2:]) if line.startswith("#!") else []
    return next((INTERPRETERS[name] for name in reversed(programs) if name in INTERPRETERS), "")
