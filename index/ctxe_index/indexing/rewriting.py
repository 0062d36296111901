"""Rewrites several files, all or none.

Both versions of every file are first put beside it, which is where a full disk shows. Each file is then replaced in
one step. A journal outside the tree names them meanwhile, so that after a kill the work can be finished or undone.
"""

import json
import os
import shutil
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from ctxe_index.base.errors import Cancellation, InputError
from ctxe_index.base.paths import is_inside
from ctxe_index.base.source import digest_of, open_regular
from ctxe_index.model.edits import Edit
from ctxe_index.store.database import StoreError
from ctxe_index.store.lock import file_lock
from ctxe_index.text.stored import edited_bytes

Side = Literal["old", "new"]
SIDES: tuple[Side, ...] = ("old", "new")


class Unfinished(InputError):
    """A journal is in the way."""


class Rewrite(NamedTuple):
    path: str
    file: str
    """Absolute, with links resolved."""
    old: bytes
    new: bytes


class _Entry(NamedTuple):
    path: str
    file: str
    stem: str
    """Of its two versions."""
    digests: Mapping[str, str]
    in_place: bool
    """Replacing it would part it from its other hard links, or from its owner."""

    def version(self, side: Side) -> str:
        return f"{self.stem}.{side}"


class Recovery(NamedTuple):
    title: str
    files: int
    skipped: list[str]
    """These were changed by someone else meanwhile, or have lost the version that was wanted."""


def rewrites_of(root: str, edits: Sequence[Edit], digests: Mapping[str, bytes]) -> list[Rewrite]:
    """Reads each file, and refuses unless it still has its digest. A file with several names is rewritten once."""
    by_path: dict[str, list[Edit]] = {}
    for edit in edits:
        by_path.setdefault(edit.path, []).append(edit)
    by_file: dict[tuple[int, int], tuple[str, str, bytes, set[Edit]]] = {}
    for path, own in by_path.items():
        file = os.path.realpath(os.path.join(root, path))
        data = _read(file) if is_inside(root, file) else None
        if data is None or digest_of(data) != digests[path]:
            raise _changed(path)
        status = os.stat(file)
        by_file.setdefault((status.st_dev, status.st_ino), (path, file, data, set()))[3].update(
            edit._replace(path="") for edit in own
        )
    return [
        Rewrite(path, file, data, edited_bytes(data, path, sorted(own))) for path, file, data, own in by_file.values()
    ]


def rewrite(journal: Path, title: str, rewrites: Sequence[Rewrite], cancellation: Cancellation) -> None:
    """Raises InputError with every file as it was, unless the message says otherwise."""
    token = os.urandom(4).hex()
    with _locked(journal, cancellation):
        if journal.exists():
            raise Unfinished("an earlier rename is not finished")
        entries = [_entry(each, f".ctxe-{token}-{number}") for number, each in enumerate(rewrites)]
        at = str(journal)
        try:
            _record(journal, title, "staging", entries)
            for entry, each in zip(entries, rewrites, strict=True):
                cancellation.check()
                at = entry.path
                _stage(entry, each)
            _record(journal, title, "replacing", entries)
            for entry in entries:
                if _side_of(entry) != "old":
                    raise _changed(entry.path)
            for entry in entries:
                at = entry.path
                if _side_of(entry) != "old":
                    raise _changed(entry.path)
                _put(entry, "new")
        except BaseException as error:
            try:
                _settle(journal, entries, "old")
            except OSError as second:
                raise Unfinished(f"{at} could not be written, nor all files restored ({second.strerror})") from None
            if isinstance(error, OSError):
                raise InputError(f"{at} could not be written ({error.strerror}), so no file was changed") from None
            raise
        _clear(journal, entries)


def recover(journal: Path, side: Side, cancellation: Cancellation) -> Recovery | None:
    """Brings every file of an unfinished rewrite to one side. None where there is none."""
    with _locked(journal, cancellation):
        if not journal.exists():
            return None
        title, stage, rows = json.loads(journal.read_bytes())
        entries = [_Entry(*row) for row in rows]
        if stage == "staging":  # No file was touched, and a version may be incomplete.
            _clear(journal, entries)
            return Recovery(title, len(entries), [entry.path for entry in entries if side == "new"])
        try:
            return Recovery(title, len(entries), _settle(journal, entries, side))
        except OSError as error:
            raise Unfinished(f"{error.filename} could not be written ({error.strerror})") from None


@contextmanager
def _locked(journal: Path, cancellation: Cancellation) -> Iterator[None]:
    try:
        journal.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with file_lock(str(journal.with_suffix(".lock")), cancellation):
            yield
    except (OSError, StoreError) as error:
        raise InputError(f"the rename cannot be journalled in {journal.parent} ({error})") from None


def _entry(rewrite: Rewrite, stem: str) -> _Entry:
    path, file, old, new = rewrite
    try:
        status = os.stat(file)
    except OSError:
        raise _changed(path) from None
    # The mode counts too, since the superuser may write to any file.
    if not os.access(file, os.W_OK) or not status.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise InputError(f"{path} is read-only, so no file was changed")
    can_own = (
        os.name == "nt"
        or not os.geteuid()
        or (status.st_uid == os.geteuid() and status.st_gid in {os.getegid(), *os.getgroups()})
    )
    digests = {"old": digest_of(old).hex(), "new": digest_of(new).hex()}
    return _Entry(path, file, os.path.join(os.path.dirname(file), stem), digests, status.st_nlink > 1 or not can_own)


def _stage(entry: _Entry, rewrite: Rewrite) -> None:
    status = os.stat(entry.file)
    for side, data in zip(SIDES, (rewrite.old, rewrite.new), strict=True):
        _create(version := entry.version(side), data)
        if not entry.in_place:
            if os.name != "nt":
                os.chown(version, status.st_uid, status.st_gid)
            shutil.copystat(entry.file, version)  # The mode and extended attributes too.
    os.utime(entry.version("new"))


def _create(file: str, data: bytes) -> None:
    with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _put(entry: _Entry, side: Side) -> None:
    if not entry.in_place:
        os.replace(entry.version(side), entry.file)
        return
    Path(entry.stem + ".writing").touch()
    with open(entry.file, "r+b") as stream:
        stream.write(Path(entry.version(side)).read_bytes())
        stream.truncate()
        stream.flush()
        os.fsync(stream.fileno())
    os.remove(entry.stem + ".writing")


def _settle(journal: Path, entries: Sequence[_Entry], side: Side) -> list[str]:
    skipped = []
    for entry in entries:
        if (now := _side_of(entry)) == side:
            continue
        wanted = _read(entry.version(side))
        is_ours = now or os.path.exists(entry.stem + ".writing")
        if is_ours and wanted is not None and digest_of(wanted).hex() == entry.digests[side]:
            _put(entry, side)
        else:
            skipped.append(entry.path)
    _clear(journal, entries)
    return skipped


def _clear(journal: Path, entries: Sequence[_Entry]) -> None:
    for file in [f"{entry.stem}.{ending}" for entry in entries for ending in (*SIDES, "writing")]:
        with suppress(OSError):
            os.remove(file)
    journal.with_suffix(".draft").unlink(missing_ok=True)
    journal.unlink(missing_ok=True)


def _record(journal: Path, title: str, stage: str, entries: Sequence[_Entry]) -> None:
    (draft := journal.with_suffix(".draft")).unlink(missing_ok=True)
    _create(str(draft), json.dumps([title, stage, entries]).encode())
    draft.replace(journal)


def _side_of(entry: _Entry) -> Side | None:
    data = _read(entry.file)
    return next((side for side in SIDES if data is not None and entry.digests[side] == digest_of(data).hex()), None)


def _read(file: str) -> bytes | None:
    try:
        with open_regular(file) as stream:
            return stream.read()
    except OSError:
        return None


def _changed(path: str) -> InputError:
    return InputError(f"{path} changed after it was read, so no file was changed; ask again")
