"""Paths as callers spell them."""

import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from ctxe_index.base.errors import InputError

MAX_PATH_LENGTH = 4096
PLACE = re.compile(r"(.+?):(\d{1,9}(?:-\d{1,9})?)(?::\d+)?:?")
"""The path and the line or lines of `a.py:40`, `a.py:10-40` or a compiler's `a.py:40:7`."""


def parse_path(text: str, argument: str) -> Path:
    """A relative or absolute path with either slash, `~/path`, or a `file:` URI. Nothing is resolved."""
    if text.startswith("file:"):
        from pygls.uris import to_fs_path

        try:
            text = to_fs_path(text) or text
        except ValueError as error:
            raise InputError(f"{argument} is not a file URI: {error}") from None
    if "\0" in text or len(text) > MAX_PATH_LENGTH:
        raise InputError(f"{argument} is not a path: it holds a NUL, or is over {MAX_PATH_LENGTH} characters")
    text = text.replace("\\", "/")
    return Path(os.path.expanduser(text) if text.startswith("~/") else text)


def real(path: Path) -> Path:
    """With symlinks resolved. Unlike `Path.resolve`, a loop raises nothing."""
    return Path(os.path.realpath(path))


def relative_to(path: Path, root: Path) -> str | None:
    """The path as the index spells it, or None where it lies outside the root. A last symlink is kept."""
    for candidate in (real(path.parent) / path.name, real(path)):
        if candidate.name != ".." and candidate.is_relative_to(root):
            return _as_listed(root, candidate.relative_to(root).as_posix()) if candidate != root else ""
    return None


def _as_listed(root: Path, path: str) -> str:
    """A disk that ignores letter case or the form of accents opens a file by names that it does not list."""
    if not os.path.lexists(root / (path.swapcase() if path.isascii() else path)):
        return path
    folder = root
    for name in path.split("/"):
        with suppress(OSError):
            if name not in (listed := os.listdir(folder)) and os.path.lexists(folder / name):
                name = next((other for other in listed if _folded(other) == _folded(name)), name)
        folder /= name
    return folder.relative_to(root).as_posix()


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
