"""Says where an answer from the index may be missing something."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from ctxe_index.base.notebooks import NOTEBOOK
from ctxe_index.indexing.view import View
from ctxe_index.queries.health import lossy_text_files, output_folders, unparsed_sources, unsupported_code
from ctxe_server.render.text import by_folder, counted, shown

if TYPE_CHECKING:
    from ctxe_index.queries.text.search import Matches
    from ctxe_index.text.patterns import Pattern

NAMED_EXTENSIONS = 4
NAMED_FILES = 2


def gaps(view: View, *, unread: bool) -> list[str]:
    """One line on the code of unsupported languages and, with `unread`, the sources with no facts; or nothing."""
    extensions = unsupported_code(view)
    parts = [counted(count, f"{ending} file") for ending, count in extensions.most_common(NAMED_EXTENSIONS)]
    if others := sum(count for _, count in extensions.most_common()[NAMED_EXTENSIONS:]):
        parts.append(f"{others} others")
    causes = [f"{', '.join(parts)} (unsupported language)"] if parts else []
    rows = list(unparsed_sources(view).items()) if unread else []
    if len(rows) == 1:
        causes.append(shown(f"{rows[0][0]} ({rows[0][1]})"))
    elif rows:
        causes.append(f"{len(rows)} unparsed files (the index status names them)")
    return [f"Not searched: {'; '.join(causes)}"] if causes else []


def unread_configs(paths: Sequence[str]) -> list[str]:
    """For a search of keys. It reads neither lock files nor large data, unless they are named."""
    return [shown(f"Not searched for keys: {_some(paths, 'config')}; name a file")] if paths else []


def unsearched_text(view: View, found: Matches, pattern: Pattern) -> list[str]:
    """What a search of the text did not cover. Binary files and skipped folders are worth naming where nothing is."""
    from ctxe_index.queries.text.search import binary_files  # A find starts without it.

    binary = [] if found.files else binary_files(view, found)
    return _not_searched(view, found, pattern, binary, with_folders=not found.files)


def unsearched_for_name(view: View, found: Matches, pattern: Pattern, *, is_empty: bool) -> list[str]:
    """An image uses no name, but a source that looks binary may."""
    rows, unparsed = view.words.rows, filter(found.wanted, unparsed_sources(view))
    sources = sorted(path for path in unparsed if path in rows and rows[path].state == "binary")
    return _not_searched(view, found, pattern, sources, with_folders=is_empty)


def _not_searched(
    view: View, found: Matches, pattern: Pattern, binary: Sequence[str], *, with_folders: bool
) -> list[str]:
    causes = [f"{path} ({problem})" for path, problem in islice(found.problems.items(), NAMED_FILES)]
    causes += [f"{len(found.problems) - NAMED_FILES} more"] if len(found.problems) > NAMED_FILES else []
    if found.stopped:
        causes.append(f"{counted(len(found.unfinished), 'file')} ({by_folder(found.unfinished, 3)}): {found.stopped}")
    if not pattern.expression.isascii() and (lossy := lossy_text_files(view)):
        causes.append(f"letters beyond ASCII in {_some(lossy, 'file')} (not UTF-8)")
    causes += [f"{_some(binary, 'file')} (binary)"] if binary else []
    if not found.files and (notebooks := sorted(path for path in view.words.rows if path.endswith(NOTEBOOK))):
        causes.append(f"the outputs of {_some(notebooks, 'notebook')}")
    if with_folders and (folders := output_folders(view)):
        causes.append(f"{_some(folders, 'folder')} (taken for build output)")
    return [shown(f"Not searched: {'; '.join(causes)}")] if causes else []


def _some(paths: Sequence[str], noun: str) -> str:
    return ", ".join(paths) if len(paths) <= NAMED_FILES else counted(len(paths), noun)
