"""Keeps a root's recent commits, so that git lists them once for each HEAD."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ctxe_index.indexing.fingerprint import file_stem
from ctxe_index.indexing.view import View
from ctxe_index.tree.git import GitError
from ctxe_index.tree.history import Commit, history_version, read_commits


class _Latest:
    def __init__(self) -> None:
        self.latest: tuple[str | None, Sequence[Commit]] = None, ()


def recent_commits(view: View) -> Sequence[Commit]:
    """The newest first; none where git cannot tell. For one HEAD, a process gets the same object again."""
    kept, version = view.kept(_Latest), history_version(view.root)
    known, commits = kept.latest
    if version != known:
        # It shares the index's stem, and so is evicted with it.
        file = Path(view.options.folder, f"{file_stem(view.root, view.options)}.history")
        commits = _load(view.root, version, file) if version else ()
        kept.latest = version, commits
    return commits


def _load(root: str, version: str, file: Path) -> list[Commit]:
    with suppress(OSError, ValueError, TypeError):
        stored_version, rows = json.loads(file.read_bytes())
        if stored_version == version:
            return [Commit(id, subject, tuple(files)) for id, subject, files in rows]
    try:
        commits = read_commits(root, version)
    except GitError:
        return []
    draft = file.with_suffix(f".{os.urandom(6).hex()}")
    with suppress(OSError):
        draft.write_text(json.dumps([version, commits], separators=(",", ":")), "ascii")
        draft.replace(file)
    with suppress(OSError):
        draft.unlink()
    return commits
