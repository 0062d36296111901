"""Where a root's rename is journalled while it writes."""

import os
from pathlib import Path

from ctxe_index.base.source import digest_of
from ctxe_server.inputs.settings import data_folder


def journal_of(root: Path) -> Path:
    """With the user's data and not in the cache, which may be emptied."""
    return data_folder() / "renames" / f"{digest_of(os.fsencode(root)).hex()}.json"


def unfinished_note(root: Path, *, in_shell: bool) -> str | None:
    if not os.path.exists(journal_of(root)):
        return None
    cure = (
        "ctxe rename --recover finish, or --recover undo"
        if in_shell
        else 'project_rename {"recover":"finish"}, or "undo"'
    )
    return f"a rename has not finished, so some files may still have the old name; in {root}, run {cure}"
