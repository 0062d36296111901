"""Where `source` and `.` lead."""

from collections.abc import Sequence

from ctxe_index.base.paths import folder_of, join
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, OUTSIDE, UNRESOLVED, Link, Tree, resolved

# An import's form says what its path, the only one of its `names`, starts from. With no form the path is unknown.
BESIDE, ROOT, WORKING_FOLDER, SYSTEM = "beside", "root", "working folder", "system"


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    if statement.form in ("", SYSTEM):
        return OUTSIDE if statement.form else UNRESOLVED
    (written,) = statement.names
    # A script is mostly run from its own folder or from the root. Where both have the file, nothing says which.
    starts = {BESIDE: [folder_of(path)], ROOT: [""], WORKING_FOLDER: [folder_of(path), ""]}[statement.form]
    places = {join(start, written) for start in starts}
    files = [place for place in places if place is not None and tree.is_file(place)]
    if len(files) == 1:
        return resolved(*files)
    if places == {None}:
        return OUTSIDE
    is_on_path = statement.form == WORKING_FOLDER and "/" not in written
    return EXTERNAL if is_on_path and not files else UNRESOLVED
