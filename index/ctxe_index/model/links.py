"""What import rules may ask, and what they answer."""

from collections.abc import Callable, Sequence
from typing import Concatenate, Literal, NamedTuple, ParamSpec, Protocol, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

Status = Literal["resolved", "external", "outside", "unresolved"]


class Link(NamedTuple):
    status: Status
    target: str | None = None


EXTERNAL = (Link("external"),)
OUTSIDE = (Link("outside"),)
UNRESOLVED = (Link("unresolved"),)


class Tree(Protocol):
    """The project's files. Paths are normalised, relative to the root, and exact in case; the root is "".

    Every question is recorded, and a file is linked again when an answer that it got changes.
    So import rules keep no state and touch no disk: all that they know comes through here.

    Installed packages have absolute paths, which `is_file`, `is_folder`, `files_in` and `read` answer from the disk.
    Only navigation sees them: for the links that are stored, nothing is installed.
    """

    def root_name(self) -> str:
        """The name of the root's own folder."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool:
        """Whether any listed file lies below it."""

    def files_in(self, folder: str) -> Sequence[str]:
        """The paths of the files directly in a folder, sorted."""

    def files_named(self, name: str) -> Sequence[str]:
        """The paths of all files with this last component, sorted."""

    def providers(self, key: str) -> Sequence[str]:
        """The paths of the files whose `Facts.provides` holds the key, sorted."""

    def read(self, path: str) -> str | None:
        """The text of a manifest or config inside the root, ignored or not; None where there is none."""

    def installed(self, path: str) -> str | None:
        """Where a file or folder really is, listed or not. None where it is missing, or may not be read.

        The answer is absolute, unless it is listed: a workspace's link leads back into the project.
        """

    def folders_in(self, folder: str) -> Sequence[str]:
        """The absolute paths of the folders on disk directly in a folder, listed or not, sorted."""

    def environments(self) -> Sequence[str]:
        """The user's own folders of installed packages, such as an active virtual environment."""

    def report(self, path: str, problem: str) -> None:
        """Say what is wrong with a file that `read` gave. The status shows it."""

    def cached(self, function: Callable[Concatenate["Tree", P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`function(tree, *args)`, computed once. The arguments are positional and hashable."""


def resolved(*targets: str) -> tuple[Link, ...]:
    return tuple(Link("resolved", target) for target in targets)
