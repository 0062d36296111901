"""project_files: the files that are not ignored."""

import os
from typing import TypedDict

import attrs

from ctxe_index.indexing.barrier import FACTS
from ctxe_index.indexing.view import View
from ctxe_index.queries.symbols import file_filter, is_glob
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument, limit_argument, root_argument
from ctxe_server.calls.paging import Counts, page
from ctxe_server.render.text import UNSAVED, counted, folder_lines


@attrs.frozen
class Arguments:
    pattern: str = argument("glob, or part of a path", "", positional=True, everyday=True)
    limit: int | None = limit_argument(everyday=True)
    root: str | None = root_argument()


class FileEntry(TypedDict):
    file: str
    size: int


class Files(Result, Counts):
    files: list[FileEntry]


def run(arguments: Arguments, call: Call) -> Files:
    call.enter(arguments.root, arguments.pattern)
    return call.query(lambda view: _files(view, arguments, call), FACTS)


def _files(view: View, arguments: Arguments, call: Call) -> Files:
    first = page(call, _matching(view, arguments.pattern, call), arguments.limit, str, str)
    names = folder_lines((path, UNSAVED if view.is_unsaved(path) else "") for path in first.items)
    return Files(
        text="\n".join([counted(first.counts["total"], "file"), *(names or call.other_roots()), *first.footer]),
        files=[FileEntry(file=path, size=_size(view, path)) for path in first.items],
        **first.counts,
    )


def _matching(view: View, pattern: str, call: Call) -> list[str]:
    pattern = pattern.replace("\\", "/")
    if pattern.startswith(("file:", "./", view.root.replace("\\", "/") + "/")):
        pattern = call.project_path(pattern, "pattern")
    matches = file_filter(view, pattern) if is_glob(pattern) else None
    folded = pattern.casefold()
    return [path for path in view.files() if (matches(path) if matches else folded in path.casefold())]


def _size(view: View, path: str) -> int:
    """Read now, since the index follows the contents of source files alone."""
    if view.is_unsaved(path) and (source := view.source(path)):
        return len(source.text.encode())
    try:
        return os.path.getsize(os.path.join(view.root, path))
    except OSError:
        return 0


TOOL = Tool("project_files", "List the project's files, by glob or part of a path.", Arguments, run)
