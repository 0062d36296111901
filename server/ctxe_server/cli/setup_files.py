"""Applies a client's steps to the user's files: all of them, or none where one cannot be parsed."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tomlkit.exceptions import TOMLKitError

from ctxe_index.base.errors import InputError
from ctxe_index.base.source import open_regular
from ctxe_server.cli.setup_parts import Part
from ctxe_server.cli.setups import Step
from ctxe_server.inputs.paths import real

BOM = "\ufeff"


class Edit(NamedTuple):
    file: Path
    before: bytes
    after: bytes


def apply(steps: Sequence[Step], *, remove: bool, project: Path | None) -> Iterator[str]:
    """Yields a line for each file. Those of a `project` are not trusted to lead outside it."""
    parts: dict[Path, list[Part]] = {}
    for where, part in steps:
        if isinstance(where, Path):
            parts.setdefault(where, []).append(part)
    for edit in [_planned(file, own, remove, project) for file, own in parts.items()]:
        if edit.after == edit.before:
            yield f"Unchanged: {edit.file}"
        elif edit.after.strip() in (b"", b"{}") and not edit.file.is_symlink():
            edit.file.unlink()
            yield f"Deleted, as nothing else was in it: {edit.file}"
        else:
            _replace(real(edit.file), edit.after, is_private=project is None)
            yield f"{'Removed from' if remove else 'Written'}: {edit.file}"


def _planned(file: Path, parts: Sequence[Part], remove: bool, project: Path | None) -> Edit:
    try:
        if project and not real(file).is_relative_to(real(project)):
            raise ValueError("it is a link that leaves the project")
        before = _read(file)
        # Mixed line ends are left as they are.
        newline = "\r\n" if 0 < before.count(b"\r\n") == before.count(b"\n") else "\n"
        stored = before.decode()
        text = stored.removeprefix(BOM).replace(newline, "\n")
        for part in parts:
            text = part.removed_from(text) if remove else part.added_to(text)
        after = (BOM * stored.startswith(BOM) + text.replace("\n", newline)).encode()
        nearest = next(filter(os.path.exists, real(file).parents))
        if after != before and not all(os.access(each, os.W_OK) for each in (nearest, file) if each.exists()):
            raise ValueError("it is read-only")
    except (OSError, ValueError, TOMLKitError, RecursionError) as error:
        cause = "it is not UTF-8" if isinstance(error, UnicodeError) else getattr(error, "strerror", None) or error
        raise InputError(
            f"{file} cannot be edited ({cause}), so no file was changed; mend it, or edit by hand"
        ) from None
    return Edit(file, before, after)


def _read(file: Path) -> bytes:
    try:
        with open_regular(file) as stream:
            return stream.read()
    except FileNotFoundError:
        return b""


def _replace(file: Path, data: bytes, *, is_private: bool) -> None:
    """In one step, since the client may be reading it. A user's new file is private: clients add keys to them."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".ctxe-") as folder:
        draft = Path(folder, file.name)
        draft.touch(0o600 if is_private else 0o666)
        with open(draft, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
