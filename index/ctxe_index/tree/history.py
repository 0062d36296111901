"""The recent commits of a repository, read from its trees alone: no file's content is needed."""

import os
import sys
from collections import Counter
from typing import NamedTuple

from ctxe_index.base.paths import enclosing_repository
from ctxe_index.base.stamps import stamp_at
from ctxe_index.tree.git import GitError, repository_at, run_git

MAX_COMMITS = 2000
MAX_FILES = 50
"""A commit with more is a sweep, such as a reformatting, and says nothing about any one of its files."""
MAX_SUBJECT = 200


class Commit(NamedTuple):
    id: str
    subject: str
    files: tuple[str, ...]
    """Relative to the folder that was asked about, and spelled as after their latest move."""


def history_version(folder: str) -> str | None:
    """It changes whenever the history may. None with no git, no repository or no commit."""
    top = enclosing_repository(folder)
    if top is None:
        return None
    try:
        head = run_git(folder, "rev-parse", "--verify", "--quiet", "HEAD").decode().strip()
    except GitError:
        return None
    return f"{head} {stamp_at(os.path.join(repository_at(top).common_folder, 'shallow'))}"


def read_commits(folder: str, version: str) -> list[Commit]:
    """The newest first, without merges, sweeps, and commits that touch nothing in the folder. Raises GitError."""
    output = run_git(
        folder,
        # A commit with no parent, such as the oldest of a shallow clone, would seem to add every file.
        *("-c", "log.showRoot=false", "log", f"--max-count={MAX_COMMITS}", "--no-merges", "--no-show-signature"),
        *("--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules", "--relative"),
        *("--name-status", "-z", "--encoding=UTF-8", "--format=%H %s", version.partition(" ")[0], "--"),
    )
    entries: list[tuple[bytes, dict[str, bytes]]] = []
    fields = iter(output.split(b"\0"))
    for field in fields:
        if len(status := field.lstrip(b"\n")) == 1:
            entries[-1][1][sys.intern(os.fsdecode(next(fields)))] = status
        elif field:
            entries.append((field, {}))
    commits, today = [], dict[str, str]()
    for header, statuses in entries:
        moves = _moves(statuses)
        files = tuple(today.get(path, path) for path in statuses if path not in moves)
        today |= {old: today.get(new, new) for old, new in moves.items()}
        if 0 < len(files) <= MAX_FILES:
            id, _, subject = header.decode(errors="replace").strip().partition(" ")
            commits.append(Commit(id, subject[:MAX_SUBJECT], files))
    return commits


def _moves(statuses: dict[str, bytes]) -> dict[str, str]:
    """A deleted file moved to the added one whose path ends in the same way, where no other does."""
    old, new = ([path for path, status in statuses.items() if status == wanted] for wanted in (b"D", b"A"))
    moves: dict[str, str] = {}
    for parts in (3, 2, 1) if old and new else ():
        endings = {path: tuple(path.split("/")[-parts:]) for path in old + new}
        counts, added = Counter(endings.values()), {endings[path]: path for path in new}
        moves |= {path: added[end] for path in old if (end := endings[path]) in added and counts[end] == 2}
        taken = set(moves.values())
        old, new = [path for path in old if path not in moves], [path for path in new if path not in taken]
    return moves
