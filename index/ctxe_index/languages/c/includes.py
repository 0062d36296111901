"""Which file an `#include` means, with no knowledge of the build's flags."""

from collections.abc import Sequence

from ctxe_index.base.paths import folder_of, join
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, OUTSIDE, UNRESOLVED, Link, Tree, resolved

QUOTED, ANGLED, NEXT = "", "angled", "next"

_INCLUDE_FOLDERS = frozenset(["include", "includes", "inc"])
_STANDARD = (
    "assert complex ctype dirent dlfcn errno fcntl fenv float fnmatch getopt glob grp iconv inttypes limits locale math"
    " memory netdb poll pthread pwd regex sched search semaphore setjmp signal stdalign stdarg stdatomic stdbool stddef"
    " stdint stdio stdlib string strings syslog termios threads time uchar unistd utime wchar wctype"
)
_STANDARD_HEADERS = frozenset(f"{name}.h" for name in _STANDARD.split())


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    wanted, is_quoted = statement.specifier.replace("\\", "/"), statement.form == QUOTED
    if wanted.startswith("/") or wanted[1:2] == ":":
        return OUTSIDE
    beside = join(folder_of(path), wanted)
    if is_quoted and beside and beside != path and tree.is_file(beside):
        return resolved(beside)
    if wanted.startswith("../"):
        return OUTSIDE if beside is None else UNRESOLVED
    places = {file: folder for file, folder in tree.cached(_ending_in, join("", wanted) or "").items() if file != path}
    if _is_standard(wanted):
        # A project's own `string.h` or `vector` stands in for the standard one only from an include folder.
        places = {file: folder for file, folder in places.items() if is_quoted or _serves(folder, path, named=True)}
    if not places:
        return UNRESOLVED if is_quoted and not _is_standard(wanted) else EXTERNAL
    if len(places) > 1:
        places = {file: folder for file, folder in places.items() if _serves(folder, path)}
        deepest = max((len(_home_of(folder)) for folder in places.values()), default=0)
        places = {file: folder for file, folder in places.items() if len(_home_of(folder)) == deepest}
    return resolved(*places) if len(places) == 1 else UNRESOLVED


def _ending_in(tree: Tree, suffix: str) -> dict[str, str]:
    """The files that the suffix could mean, each with the include folder that would make it so."""
    files = tree.files_named(suffix.rpartition("/")[2])
    return {file: file[: -len(suffix)].rstrip("/") for file in files if f"/{file}".endswith(f"/{suffix}")}


def _is_standard(wanted: str) -> bool:
    return wanted in _STANDARD_HEADERS or "." not in wanted or wanted.startswith("sys/")


def _home_of(folder: str) -> str:
    """The part of the project that an include folder belongs to."""
    parent, _, name = folder.rpartition("/")
    return parent if name in _INCLUDE_FOLDERS else folder


def _serves(folder: str, path: str, *, named: bool = False) -> bool:
    """Whether a folder lies above a file, or is the `include` of one that does."""
    home = _home_of(folder)
    return (not home or path.startswith(f"{home}/")) and not (named and home == folder)
