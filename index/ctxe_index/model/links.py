"""What import rules may ask, and what they answer."""

from collections.abc import Callable, Sequence, Set
from functools import cached_property
from typing import Concatenate, Literal, NamedTuple, ParamSpec, Protocol, TypeVar

from ctxe_index.base.source import digest_of

P = ParamSpec("P")
T = TypeVar("T")

Status = Literal["resolved", "external", "outside", "unresolved"]


class Link(NamedTuple):
    status: Status
    target: str | None = None


EXTERNAL = (Link("external"),)
OUTSIDE = (Link("outside"),)
UNRESOLVED = (Link("unresolved"),)


class Package(tuple[Link, ...]):
    """Links to all the files of a package, namespace or module. It is stored once, however many files import it.

    Make it inside `Tree.cached`, so that its importers share it. An importer gets no link to itself.
    """

    @cached_property
    def files(self) -> tuple[str, ...]:
        return tuple(link.target for link in self if link.target)

    @cached_property
    def name(self) -> str:
        """After its files. It starts with a slash, as no listed file's path does."""
        return "/" + digest_of("\0".join(self.files).encode(errors="replace")).hex()

    @cached_property
    def members(self) -> frozenset[str]:
        return frozenset(self.files)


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

    def files_below(self, folder: str) -> Sequence[str]:
        """The paths of the project's files at any depth in a folder, sorted."""

    def files_named(self, name: str) -> Sequence[str]:
        """The paths of all files with this last component, sorted."""

    def providers(self, key: str) -> Sequence[str]:
        """The paths of the files whose `Facts.provides` holds the key, sorted."""

    def read(self, path: str) -> str | None:
        """The text of a manifest or config inside the root, ignored or not; None where there is none."""

    def installed(self, path: str, *, named_by: str = "") -> str | None:
        """Where a file or folder really is, listed or not. None where it is missing, or may not be read.

        The answer is absolute, unless it is listed: a workspace's link leads back into the project.
        What a file of the user's own environment names, as a `.pth` file does, may be read from then on.
        """

    def folders_in(self, folder: str) -> Sequence[str]:
        """The absolute paths of the folders on disk directly in a folder, listed or not, sorted."""

    def environments(self, *, active: bool = True) -> Sequence[str]:
        """The user's own folders of installed packages: those of the setting, then the active ones."""

    def report(self, path: str, problem: str) -> None:
        """Say what is wrong with a file that `read` gave. The status shows it."""

    def cached(self, function: Callable[Concatenate["Tree", P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`function(tree, *args)`, computed once. The arguments are positional and hashable."""


def resolved(*targets: str) -> tuple[Link, ...]:
    return tuple(Link("resolved", target) for target in targets)


def whole_package(files: Sequence[str]) -> Sequence[Link]:
    return Package(resolved(*sorted(files))) if len(files) > 1 else resolved(*files)


def seen_from(path: str, links: Sequence[Link]) -> Sequence[Link]:
    """The links that a statement in this file makes."""
    if isinstance(links, Package) and path in links.members:
        return [link for link in links if link.target != path]
    return links


def links_to(targets: Set[str], links: Sequence[Link]) -> Sequence[Link]:
    if isinstance(links, Package):
        return resolved(*sorted(links.members & targets))
    return [link for link in links if link.target in targets]
