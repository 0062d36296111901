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

# The code that shapes an index. Navigation's `scopes` store nothing there.
SHAPING_CODE = ("base", "model", "tree", "text", "syntax", "languages", "store", "indexing", "queries/graph")
_PACKAGE = os.path.dirname(os.path.dirname(__file__))


def file_stem(root: str, options: IndexOptions) -> str:
    """FAMILY-LISTING. Indexes of one family, such as a repository's worktrees, can start from each other's file."""
    top = enclosing_repository(root)
    origin = (os.path.realpath(repository_at(top).common_folder), os.path.relpath(root, top)) if top else root
    family = origin, options.extensions, options.languages, options.max_scan_bytes, _code_version()
    return f"{_short(family)}-{_short((root, options.skip_dirs, options.exclude, environment_key()))}"


@cache
def lowering_version() -> bytes:
    """Of all the package's code, so that no helper of a language's `lower` can be overlooked."""
    return digest_of(ascii((digest_of(_code_in(_PACKAGE, ())), _parsers(), sys.version)).encode())


def _short(value: object) -> str:
    return digest_of(ascii(value).encode())[:8].hex()


@cache
def _code_version() -> tuple[bytes, list[str]]:
    code = b"".join(_code_in(os.path.join(_PACKAGE, name), ("scopes",)) for name in SHAPING_CODE)
    return digest_of(code), _parsers()


def _parsers() -> list[str]:
    # The names of the installed distributions hold their versions; importlib.metadata would take 30 ms.
    parser = find_spec("tree_sitter")
    installed = os.listdir(os.path.dirname(os.path.dirname(parser.origin))) if parser and parser.origin else []
    return sorted(name for name in installed if name.startswith("tree_sitter"))


def _code_in(folder: str, but: tuple[str, ...]) -> bytes:
    """A folder that is missing is an error: taken as empty, it would keep outdated indexes valid."""
    code = []
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(("__pycache__", *but)):
            continue
        if entry.is_dir():
            code.append(_code_in(entry.path, but))
        else:
            with open(entry.path, "rb") as stream:
                code.append(stream.read())
    return b"".join(code)
