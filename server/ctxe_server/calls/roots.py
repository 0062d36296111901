"""Who is calling, which root a call works on, and what it may read."""

import os
from pathlib import Path
from typing import NamedTuple

from ctxe_index.base.errors import InputError
from ctxe_index.base.paths import enclosing_repository
from ctxe_index.queries.checkouts import is_linked_worktree, main_checkout
from ctxe_server.calls.workspace import NAME_A_ROOT, Workspace, is_too_wide
from ctxe_server.inputs.paths import parse_path, real


class Caller(NamedTuple):
    """How one call came."""

    shell_folder: Path | None = None
    """Where the command was typed; None for a server's client. The shell reads wherever its user points."""
    display: bool = False
    """Whether the answer is only shown in an editor. It then reaches no model: nothing is spilled or recorded."""
    patience: float | None = None
    """Seconds to wait for a first index."""
    start: Path | None = None
    """The folder that a server's client works in, where that is known."""
    max_bytes: int | None = None
    """Of an answer's text as JSON. Past it, the client would cut the answer as it pleases."""

    @property
    def folder(self) -> Path | None:
        """Where a relative path may start, besides the root."""
        return self.shell_folder or self.start


CLIENT = Caller()


def may_read(workspace: Workspace, caller: Caller, path: Path) -> bool:
    """Whether a path with no symlinks lies in a root. Home or `/` is one only when `allowedRoots` says so."""
    opened = [folder for folder in workspace.folders if not is_too_wide(folder)]
    allowed = workspace.roots[len(workspace.folders) :]
    return bool(caller.shell_folder) or any(map(path.is_relative_to, opened + allowed))


def root_named(workspace: Workspace, caller: Caller, name: str) -> Path:
    path, folders = parse_path(name, "root"), workspace.folders
    if caller.shell_folder:
        root = real(caller.shell_folder / path)
    else:
        namesake = next((folder for folder in folders if folder.name == name), None)
        root = namesake or real(folders[0] / path if folders else path)
        if not workspace.holds(root):
            raise InputError(f"root {name} is outside the workspace; add it as a folder or to allowedRoots")
    if not os.path.isdir(root):
        raise InputError(f"root {name} is not a folder")
    return root


def default_root(workspace: Workspace, caller: Caller, path: Path | None) -> Path:
    """The root that holds the path, else the first."""
    if path is not None and path.is_absolute():
        holder = workspace.root_holding(path)
        if caller.shell_folder and (holder is None or is_too_wide(holder)):
            holder = project_around(real(path.parent))
    else:
        holder = next((root for root in workspace.folders if path and os.path.lexists(root / path)), None)
    if holder is None and not workspace.roots:
        raise InputError(f"the server has no workspace folder; {NAME_A_ROOT}")
    return holder or workspace.roots[0]


def worktree_holding(root: Path, path: Path) -> Path | None:
    """The innermost worktree that lies below the root and holds the path. The root's index leaves it out."""
    inner = real(root / path)
    below = (folder for folder in (inner, *inner.parents) if folder != root and folder.is_relative_to(root))
    return next((folder for folder in below if is_linked_worktree(str(folder))), None)


def project_around(folder: Path) -> Path:
    """The enclosing repository, else the folder itself. A repository of dotfiles at home encloses no project."""
    repository = enclosing_repository(str(folder))
    return folder if repository is None or is_too_wide(Path(repository)) else Path(repository)


def project_of(root: Path) -> Path:
    """What a root counts for: a subfolder for its repository, and a worktree for the checkout that it was added to."""
    return Path(main_checkout(str(project_around(root))))
