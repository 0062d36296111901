"""Files that are not parsed, but decide what is listed or linked. Every check compares their stamps."""

import os
from typing import Literal, NamedTuple

from ctxe_index.base.paths import is_inside
from ctxe_index.base.source import decode, digest_of, open_regular
from ctxe_index.base.stamps import UNSETTLED, settled_stamp_at
from ctxe_index.tree.git import GitError, GitTimeout, tracked_files

MAX_INPUT_BYTES = 1 << 20

Role = Literal["ignore", "tracked", "symlink", "config", "absent"]
"""An "absent" config was looked for in a listed folder, and is looked for again only when that folder changes."""


class Input(NamedTuple):
    path: str
    """Relative to the root, or absolute for git's own files."""
    role: Role
    folder: str
    """The folder whose listing depends on it."""
    stamp: str | None = None
    digest: bytes | None = None
    problem: str | None = None


def read_input(root: str, path: str, role: Role, folder: str = "") -> tuple[Input, bytes | None]:
    """The input as it is now, and its content: for git's index, the list of tracked files."""
    file = os.path.join(root, path)
    stamp = settled_stamp_at(file)
    data, problem = None, None
    try:
        if stamp is None or role == "symlink" or os.path.isdir(file) or file == os.devnull:
            pass
        elif role == "tracked":
            data = tracked_files(os.path.join(root, folder))
        elif (role == "config" or not os.path.isabs(path)) and not is_inside(root, file):
            problem = "is a link that leaves the root"
        else:
            with open_regular(file) as stream:
                data = stream.read(MAX_INPUT_BYTES + 1)
            if len(data) > MAX_INPUT_BYTES:
                data, problem = None, "is over 1 MiB, and was not read"
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    except GitError as error:
        problem = f"{error}, so tracked files in ignored folders are left out"
        # The cure, such as an entry in safe.directory, changes no file of the repository. So ask at each check.
        stamp = stamp if isinstance(error, GitTimeout) else UNSETTLED
    digest = digest_of(data) if data is not None else problem.encode() if problem else None
    return Input(path, role, folder, stamp, digest, problem), data


def read_text_input(root: str, path: str, role: Role, folder: str = "") -> tuple[Input, str | None]:
    found, data = read_input(root, path, role, folder)
    return found, None if data is None else decode(data)
