"""The arguments that narrow a call to some files."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from ctxe_index.base.errors import InputError
from ctxe_index.base.paths import folders_above
from ctxe_index.indexing.view import View
from ctxe_index.model.roles import is_test
from ctxe_index.queries.symbols import file_filter, glob_filter
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import argument

MAX_PATHS = 1000

Test = Callable[[str], bool]


def within_argument(*, everyday: bool = True) -> Any:
    return argument("paths or globs", (), everyday=everyday)


def tests_argument() -> Any:
    return argument("with false, leave tests out", True)


def path_filter(
    view: View, call: Call, within: Sequence[str], *, tests: bool = True, globs: Sequence[str] = ()
) -> Test | None:
    """A file must be in one of `within` and match one of `globs`. An item that starts with `!` leaves files out."""
    if max(len(within), len(globs)) > MAX_PATHS:
        raise InputError(f"within and glob take at most {MAX_PATHS} items; name their folder")
    excluded = [_excluding(item[1:]) for item in (*within, *globs) if item.startswith("!")]
    excluded += [] if tests else [is_test]
    groups = [
        [_files_in(view, call, item) for item in within if item and not item.startswith("!")],
        [glob_filter(item) for item in globs if item and not item.startswith("!")],
    ]
    if not excluded and not any(groups):
        return None

    def is_wanted(path: str) -> bool:
        is_in = all(any(test(path) for test in group) for group in groups if group)
        return is_in and not any(test(path) for test in excluded)

    return is_wanted


def change_filter(view: View, call: Call, within: Sequence[str]) -> Test | None:
    """As `path_filter`, for paths that may be gone from the working tree."""
    paths = {item: call.project_path(item, "within") for item in within[:MAX_PATHS] if item and item[0] != "!"}
    globs = [item if item not in paths or file_filter(view, paths[item]) else "" for item in within]
    gone = {paths[item] for item, kept in zip(within, globs, strict=True) if item and not kept}
    listed = path_filter(view, call, globs)
    if not gone:
        return listed
    is_allowed = path_filter(view, call, [item for item in globs if item.startswith("!")]) or bool
    is_listed = listed if listed and len(gone) < len(paths) else lambda _: False
    return lambda path: is_listed(path) or (not gone.isdisjoint([path, *folders_above(path)]) and is_allowed(path))


def _files_in(view: View, call: Call, text: str) -> Test:
    path = call.project_path(text, "within")
    if test := file_filter(view, path):
        return test
    if os.path.isdir(os.path.join(view.root, path)):
        raise InputError(f"within {text} holds no listed file: it is empty, ignored or skipped")
    return call.listed_file(view, text, "within").__eq__


def _excluding(pattern: str) -> Test:
    """A folder's name leaves out all that is in it."""
    matches = glob_filter(pattern.rstrip("/"))
    return lambda path: any(map(matches, [path, *folders_above(path)[:-1]]))
