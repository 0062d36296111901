"""The files that a change touches, with their text before and after it."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from ctxe_index.base.errors import InputError
from ctxe_index.base.paths import enclosing_repository, extension_of, folders_above
from ctxe_index.base.source import Source, is_binary
from ctxe_index.indexing.view import View
from ctxe_index.model.roles import ROLES, role_of
from ctxe_index.text.line_diff import matching
from ctxe_index.text.statements import statement_end
from ctxe_index.tree import revisions
from ctxe_index.tree.git import GitError
from ctxe_index.tree.listing import Lister
from ctxe_index.tree.revisions import LINK, SUBMODULE, Blob, Comparison, Entry

MAX_FILES = 300
MAX_BYTES = 24 << 20
MOVED_SHARE = 0.5
"""Of its lines, what an added file must share with a deleted one to count as moved. Git's default too."""

Status = Literal["added", "removed", "modified", "moved"]
Fold = Literal["generated", "vendored", "binary", "submodule", "link", "not indexed", "unreadable", "not compared"]
EMPTY = Source.from_buffer("")


@dataclass(frozen=True)
class FileChange:
    path: str
    status: Status
    old_path: str
    before: Source = EMPTY
    after: Source = EMPTY
    fold: Fold | None = None
    """Why only its name is given."""

    @cached_property
    def kept(self) -> dict[int, int]:
        return kept_lines(self.before, self.after)

    @cached_property
    def added_lines(self) -> dict[int, str]:
        return _lines_outside(self.after, self.kept.keys())

    @cached_property
    def removed_lines(self) -> dict[int, str]:
        return _lines_outside(self.before, self.kept.values())


class ChangedFiles(NamedTuple):
    label: str
    files: list[FileChange]
    """Source first."""
    unmerged: list[str]
    is_checked_out: bool
    """Whether the working tree holds these files as the change left them."""


class Untouched:
    """Which lines of the working tree were there before the change."""

    def __init__(self, view: View, files: Iterable[FileChange]) -> None:
        self._view = view
        self._files = {file.path: file for file in files}
        self._kept: dict[str, tuple[dict[int, int], list[str]]] = {}

    def origin(self, path: str, line: int) -> tuple[str, int] | None:
        """Its path and number then."""
        if path not in self._files:
            return path, line
        old = self._of(path)[0].get(line)
        return (self._files[path].old_path, old) if old else None

    def statement(self, path: str, line: int) -> bool:
        """Whether the call or header that starts on a line is as it was, up to its closing bracket."""
        if path not in self._files:
            return True
        kept, lines = self._of(path)
        return line in kept and all(
            kept.get(each) == kept[line] + each - line for each in range(line, statement_end(lines, line) + 1)
        )

    def _of(self, path: str) -> tuple[dict[int, int], list[str]]:
        if path not in self._kept:
            file, now = self._files[path], self._view.source(path) or EMPTY
            self._kept[path] = file.kept if now.text == file.after.text else kept_lines(file.before, now), now.lines
        return self._kept[path]


def kept_lines(before: Source, after: Source) -> dict[int, int]:
    """The old number of each line that was kept, by its new one. Indentation does not count."""
    old, new = ([line.strip() for line in source.lines] for source in (before, after))
    return {new_at + 1: old_at + 1 for new_at, old_at in matching(old, new).items()}


def changed_files(view: View, revision: str | None, wanted: Callable[[str], bool] | None) -> ChangedFiles:
    """All of them. Where there are too many to compare, the wanted ones come first."""
    if enclosing_repository(view.root) is None:
        raise InputError(f"{view.root} is in no git repository, so there is nothing to compare it with")
    try:
        comparison = revisions.comparison_of(view.root, revision)
        entries, unmerged = _entries(view, comparison)
        paths = sorted(entries, key=lambda path: (bool(wanted and not wanted(path)), *_order(view, path)))
        files = _with_moves_paired(_read(view, {path: entries[path] for path in paths}, comparison))
    except GitError as error:
        raise InputError(f"the change cannot be read: {error}") from None
    is_checked_out = not comparison.new or all(_is_as_left(view, file) for file in files if not file.fold)
    return ChangedFiles(comparison.label, files, sorted(unmerged), is_checked_out)


def _entries(view: View, comparison: Comparison) -> tuple[dict[str, Entry], set[str]]:
    entries = revisions.differing(view.root, comparison)
    if comparison.new:
        return entries, set()
    tracked = revisions.tracked(view.root)
    unsaved = [path for path in view.loose if view.is_unsaved(path)]
    entries = {path: entry for path, entry in entries.items() if not _is_only_touched(view, path, entry)}
    stored = revisions.blobs_at(view.root, comparison.old, unsaved)
    for path in {*view.files(), *unsaved}.difference(tracked.paths).union(unsaved):
        if not any(os.path.lexists(os.path.join(view.root, above, ".git")) for above in folders_above(path)[:-1]):
            old = entries[path].old if path in entries else stored.get(path)
            mode = LINK if os.path.islink(os.path.join(view.root, path)) else old.mode if old else "100644"
            entries[path] = Entry(old, Blob(mode, ""))
    return entries, tracked.unmerged


def _is_only_touched(view: View, path: str, entry: Entry) -> bool:
    view.cancellation.check()
    old, new = entry
    if not old or not new or new.id or new.mode != old.mode:
        return False
    return revisions.holds_blob(os.path.join(view.root, path), old, view.options.max_scan_bytes)


def _order(view: View, path: str) -> tuple[bool, int, str]:
    role = role_of(path)
    return not view.parses(path) or role == "docs", ROLES.index(role), path


def _read(view: View, entries: dict[str, Entry], comparison: Comparison) -> list[FileChange]:
    lister, limit = Lister(view.root, view.options), view.options.max_scan_bytes
    folds: dict[str, Fold | None] = {}
    chosen: list[str] = []
    for path, entry in entries.items():
        folds[path] = _fold_by_name(path, entry) or ("not compared" if len(chosen) == MAX_FILES else None)
        if not folds[path] and not view.is_file(path) and not lister.would_list(path):
            folds[path] = "not indexed"
        chosen += [] if folds[path] else [path]
    ids = {blob.id: None for path in chosen for blob in entries[path][: 2 if comparison.new else 1] if blob}
    blobs = revisions.read_blobs(view.root, ids, limit)

    def stored(path: str, blob: Blob) -> Source | None:
        return Source.from_bytes(blobs[blob.id], path)._replace(unsaved=True) if blob.id in blobs else None

    files, room = [], MAX_BYTES
    for path, (old, new) in entries.items():
        view.cancellation.check()
        file = FileChange(path, "modified" if old and new else "added" if new else "removed", path, fold=folds[path])
        if file.fold or room < 0:
            files.append(replace(file, fold=file.fold or "not compared"))
            continue
        before = stored(path, old) if old else EMPTY
        after = EMPTY if not new else stored(path, new) if comparison.new else view.source(path)
        if before is None or after is None:
            is_known = path in view.words.rows and view.words.rows[path].state == "binary"
            files.append(replace(file, fold="binary" if is_known else "unreadable"))
        elif before.text != after.text or not old or not new or old.mode != new.mode or _differ_unseen(before, after):
            fold = _fold_by_text(path, after.text or before.text)
            files.append(replace(file, fold=fold) if fold else replace(file, before=before, after=after))
            room -= 0 if fold else len(before.text) + len(after.text)
    return files


def _differ_unseen(before: Source, after: Source) -> bool:
    """Bytes that are not text all decode alike."""
    return before.lossy and after.lossy and before.digest != after.digest


def _fold_by_name(path: str, entry: Entry) -> Fold | None:
    modes, role = {blob.mode for blob in entry if blob}, role_of(path)
    if SUBMODULE in modes or LINK in modes:
        return "submodule" if SUBMODULE in modes else "link"
    return role if role == "generated" or role == "vendored" else None


def _fold_by_text(path: str, text: str) -> Fold | None:
    if is_binary(text[:8192].encode()):
        return "binary"
    return "generated" if role_of(path, text) == "generated" else None


def _with_moves_paired(files: list[FileChange]) -> list[FileChange]:
    def lines_of(status: Status) -> dict[str, set[str]]:
        texts = {f.path: f.before.text + f.after.text for f in files if f.status == status and not f.fold}
        return {path: set(map(str.strip, text.split("\n"))) - {""} for path, text in texts.items()}

    gone, new = lines_of("removed"), lines_of("added")
    pairs = [
        (-share, old.rpartition("/")[2] != path.rpartition("/")[2], old, path)
        for old, old_lines in gone.items()
        for path, lines in new.items()
        if extension_of(old) == extension_of(path)
        and (share := len(lines & old_lines) / max(len(lines), len(old_lines), 1)) >= MOVED_SHARE
    ]
    by_path = {file.path: file for file in files}
    for _, _, old, path in sorted(pairs):
        if old in by_path and by_path[path].status == "added":
            by_path[path] = replace(by_path[path], status="moved", old_path=old, before=by_path.pop(old).before)
    return list(by_path.values())


def _is_as_left(view: View, file: FileChange) -> bool:
    now = view.source(file.path) if view.is_file(file.path) else None
    return (now or EMPTY).text == file.after.text


def _lines_outside(source: Source, kept: Iterable[int]) -> dict[int, str]:
    skipped = set(kept)
    return {number: line for number, line in enumerate(source.lines, 1) if number not in skipped and line.strip()}
