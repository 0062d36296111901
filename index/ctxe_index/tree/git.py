"""Where a repository is, and how git is run so that it starts none of the repository's own commands."""

import os
from typing import NamedTuple

from ctxe_index.base.source import open_regular

GIT_SECONDS = 30
MAX_POINTER_BYTES = 4096
EMPTY_VARIABLE = "GIT_CTXE_EMPTY"
"""For `--config-env`, to blank a setting."""


class Repository(NamedTuple):
    """Absolute paths."""

    top: str
    git_folder: str
    common_folder: str
    """Shared by all the worktrees of one repository."""

    @property
    def index_file(self) -> str:
        return os.path.join(self.git_folder, "index")

    @property
    def config_file(self) -> str:
        return os.path.join(self.common_folder, "config")

    @property
    def exclude_file(self) -> str:
        return os.path.join(self.common_folder, "info", "exclude")


class GitError(Exception):
    pass


class GitTimeout(GitError):
    pass


def repository_at(top: str) -> Repository:
    marker = os.path.join(top, ".git")
    pointer = _pointer(marker).removeprefix("gitdir:").strip()
    git_folder = os.path.normpath(os.path.join(top, pointer)) if pointer else marker
    common_folder = os.path.normpath(os.path.join(git_folder, _pointer(os.path.join(git_folder, "commondir"))))
    return Repository(top, git_folder, common_folder)


def tracked_files(folder: str) -> bytes:
    """The paths below a folder that git tracks, relative to it, each ended by a NUL."""
    return run_git(folder, "ls-files", "-z", "--cached")


def run_git(folder: str, *arguments: str, input: bytes = b"") -> bytes:
    import subprocess

    # Without the first option, git runs the command that the repository's own config names.
    command = [_git_program(), "-c", "core.fsmonitor=false", "--no-optional-locks", *arguments]
    # A hook or an editor may have pointed git at another repository. GIT_CONFIG_* is the user's own configuration.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith("GIT_CONFIG_")
    }
    # In a partial clone, git would fetch what is missing, through a program that the repository may name.
    environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", EMPTY_VARIABLE: ""}
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, input=input, capture_output=True, timeout=GIT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise GitTimeout(f"git took over {GIT_SECONDS} s") from None
    except OSError as error:
        raise GitError(f"git could not be run ({error})") from None
    if done.returncode:
        raise GitError("git failed: " + done.stderr.decode(errors="replace").strip().partition("\n")[0])
    return done.stdout


def _git_program() -> str:
    # A relative entry in PATH, and Windows by default, would find a program in the repository.
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise GitError("git is not installed")


def _pointer(file: str) -> str:
    try:
        with open_regular(file) as stream:
            return os.fsdecode(stream.read(MAX_POINTER_BYTES)).partition("\0")[0].strip()
    except OSError:
        return ""
