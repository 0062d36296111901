"""Names what is stored, so that code or settings that would store other facts never find it."""

import os
import sys
from functools import cache
from importlib.util import find_spec

from ctxe_index.base.paths import enclosing_repository
from ctxe_index.base.source import digest_of
from ctxe_index.model.options import IndexOptions
from ctxe_index.tree.git import repository_at
from ctxe_index.tree.git_config import environment_key

# Only navigation runs this code, so it shapes records and no index. Of the queries, only the graph's store anything.
NAVIGATION = ("scopes", "resolve", "conventions")
_PACKAGE = os.path.dirname(os.path.dirname(__file__))


def file_stem(root: str, options: IndexOptions) -> str:
    """FAMILY-LISTING. Indexes of one family, such as a repository's worktrees, can start from each other's file."""
    top = enclosing_repository(root)
    origin = (os.path.realpath(repository_at(top).common_folder), os.path.relpath(root, top)) if top else root
    family = origin, options.extensions, options.languages, options.max_scan_bytes, _code_version()
    return f"{_short(family)}-{_short((root, options.skip_dirs, options.exclude, environment_key()))}"


@cache
def lowering_version() -> bytes:
    return digest_of(ascii((_code_version(), sys.version)).encode() + _contents(_code_files()[1]))


def _short(value: object) -> str:
    return digest_of(ascii(value).encode())[:8].hex()


@cache
def _code_version() -> tuple[bytes, list[str]]:
    return digest_of(_contents(_code_files()[0])), _parsers()


def _parsers() -> list[str]:
    # The names of the installed distributions hold their versions; importlib.metadata would take 30 ms.
    parser = find_spec("tree_sitter")
    installed = os.listdir(os.path.dirname(os.path.dirname(parser.origin))) if parser and parser.origin else []
    return sorted(name for name in installed if name.startswith("tree_sitter"))


@cache
def _code_files() -> tuple[list[str], list[str]]:
    """Those that shape an index, and those of navigation."""
    files: tuple[list[str], list[str]] = [], []
    waiting = [(_PACKAGE, False), (os.path.join(_PACKAGE, "queries", "graph"), False)]
    for folder, is_navigation in waiting:  # The list grows by the folders in each.
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            navigates = is_navigation or entry.name.startswith(NAVIGATION)
            if not entry.is_dir():
                files[navigates].append(entry.path)
            elif entry.name not in ("__pycache__", "queries"):
                waiting.append((entry.path, navigates))
    return files


def _contents(files: list[str]) -> bytes:
    contents = []
    for file in files:
        with open(file, "rb", buffering=0) as stream:
            contents.append(stream.read())
    return b"".join(contents)
