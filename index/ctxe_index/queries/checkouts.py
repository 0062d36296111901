"""How the checkouts of one repository are related. These questions need no index."""

import os

from ctxe_index.tree.git import repository_at


def is_linked_worktree(folder: str) -> bool:
    """Whether `git worktree add` made the folder. A submodule has a `.git` file too, but shares no history."""
    repository = repository_at(folder)
    return repository.git_folder != repository.common_folder


def main_checkout(top: str) -> str:
    """The checkout that a linked worktree was added to. Any other, and one of a bare repository, is its own."""
    parent, name = os.path.split(repository_at(top).common_folder)
    return os.path.realpath(parent) if name == ".git" and is_linked_worktree(top) else top
