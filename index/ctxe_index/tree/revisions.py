"""What differs between two commits, or between one and the working tree.

Only git's plumbing is used, which writes nothing and runs no hook, external diff or text conversion.
"""

import hashlib
import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ctxe_index.base.errors import InputError
from ctxe_index.base.source import open_regular
from ctxe_index.tree.git import EMPTY_VARIABLE, GitError, run_git

MAX_REVISION_LENGTH = 1000
SUBMODULE, LINK = "160000", "120000"
FORMS = "give a revision such as main, or main... (its merge base), A..B, or HEAD^! (one commit)"


class Comparison(NamedTuple):
    old: str
    """The id of a commit, or of the empty tree."""
    new: str | None
    """None for the working tree."""
    label: str


class Blob(NamedTuple):
    mode: str
    id: str
    """Empty for a file on disk that git has not hashed."""


class Entry(NamedTuple):
    """A path that may differ. A side on which it is absent is None."""

    old: Blob | None
    new: Blob | None


class Tracked(NamedTuple):
    paths: set[str]
    unmerged: set[str]


def comparison_of(folder: str, revision: str | None) -> Comparison:
    """As `git diff` reads it, except that a range with no end ends at the working tree."""
    run_git(folder, "rev-parse", "--git-dir")  # For git's own words on a repository that it distrusts.
    if not revision:
        if head := _commit_or_none(folder, "HEAD"):
            return Comparison(head, None, "Working tree against HEAD")
        return Comparison(_empty_tree(folder), None, "No commit yet, so every file is new")
    if len(revision) > MAX_REVISION_LENGTH or not revision.isprintable():
        raise InputError(f"revision {revision[:60]} is not one; {FORMS}")
    if revision.endswith("^!"):
        commit = _commit(folder, revision[:-2])
        return Comparison(_parent(folder, commit), commit, f"Commit {revision[:-2]}")
    start, dots, end = revision.partition("..." if "..." in revision else "..")
    old, new, base = _commit(folder, start or "HEAD"), _commit(folder, end) if end else None, start or "HEAD"
    if dots == "...":
        try:
            old = run_git(folder, "merge-base", old, new or "HEAD").decode().strip()
        except GitError:
            raise InputError(f"revision {revision} has no merge base in this clone; give {base}..{end}") from None
        base = f"its merge base with {base} ({old[:9]})"
    return Comparison(old, new, f"{end or 'Working tree'} against {base}")


def differing(folder: str, comparison: Comparison) -> dict[str, Entry]:
    """The tracked paths below the folder. In the working tree, a file that was only touched is among them."""
    options = "--raw", "-z", "--relative", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty"
    if comparison.new:
        output = run_git(folder, "diff-tree", "-r", *options, comparison.old, comparison.new, "--")
    else:
        output = run_git(folder, *_without_filters(folder), "diff-index", *options, comparison.old, "--")
    fields, entries = os.fsdecode(output).split("\0"), {}
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old_id, new_id, _ = header[1:].split()
        entries[path] = Entry(_blob(old_mode, old_id), _blob(new_mode, new_id))
    return entries


def tracked(folder: str) -> Tracked:
    rows = [row.partition("\t") for row in os.fsdecode(run_git(folder, "ls-files", "-z", "--stage")).split("\0")[:-1]]
    return Tracked({path for _, _, path in rows}, {path for header, _, path in rows if not header.endswith("0")})


def blobs_at(folder: str, tree: str, paths: Collection[str]) -> dict[str, Blob]:
    output = run_git(folder, "--literal-pathspecs", "ls-tree", "-z", tree, "--", *paths) if paths else b""
    rows = [row.partition("\t") for row in os.fsdecode(output).split("\0")[:-1]]
    return {path: Blob(header.split()[0], header.split()[2]) for header, _, path in rows}


def read_blobs(folder: str, ids: Collection[str], max_bytes: int) -> dict[str, bytes]:
    """As they are stored. Those that are larger, or that a partial clone lacks, are left out."""
    if not ids:
        return {}
    sizes = [row.split() for row in run_git(folder, "cat-file", "--batch-check", input=_lines(ids)).splitlines()]
    wanted = {row[0].decode(): int(row[2]) for row in sizes if len(row) == 3 and int(row[2]) <= max_bytes}
    output, at, found = run_git(folder, "cat-file", "--batch", input=_lines(wanted)), 0, {}
    for id, size in wanted.items():
        at = output.index(b"\n", at) + 1
        found[id] = output[at : at + size]
        at += size + 1
    return found


def holds_blob(file: str, blob: Blob, max_bytes: int) -> bool:
    """Whether a file on disk has the blob's bytes, or has them with the CRLF that a checkout may give it."""
    try:
        return any(_blob_id(size, chunks, blob) == blob.id for size, chunks in _readings(file, blob, max_bytes))
    except OSError:
        return False


def _readings(file: str, blob: Blob, max_bytes: int) -> Iterator[tuple[int, Iterator[bytes]]]:
    if blob.mode == LINK and os.path.islink(file):
        target = os.fsencode(os.readlink(file))
        yield len(target), iter([target])
        return
    with open_regular(file) as stream:
        size = os.fstat(stream.fileno()).st_size
        yield size, iter(lambda: stream.read(1 << 20), b"")
        if size <= max_bytes:
            stream.seek(0)
            data = stream.read(size).replace(b"\r\n", b"\n")
            yield len(data), iter([data])


def _blob_id(size: int, chunks: Iterator[bytes], like: Blob) -> str:
    digest = hashlib.new("sha1" if len(like.id) == 40 else "sha256", b"blob %d\0" % size, usedforsecurity=False)
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()


def _without_filters(folder: str) -> list[str]:
    """Git hashes a file that is as new as its index, and would pass it through the repository's clean filter."""
    keys = os.fsdecode(run_git(folder, "config", "--list", "--name-only", "-z")).split("\0")
    drivers = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
    options = []
    for key in (f"{driver}.{name}" for driver in sorted(drivers) for name in ("clean", "process", "required")):
        # `-c` would cut the key at its first "=". Only git 2.31 and later know the other form; the rest refuse it.
        options += [f"--config-env={key}={EMPTY_VARIABLE}"] if "=" in key else ["-c", f"{key}="]
    return options


def _commit(folder: str, name: str) -> str:
    if not name or name.startswith(("-", "^")):
        raise InputError(f"revision {name} is not one, and no flag of git is taken; {FORMS}")
    if commit := _commit_or_none(folder, name):
        return commit
    raise InputError(f"revision {name} is not a commit of this repository; {FORMS}")


def _commit_or_none(folder: str, name: str) -> str | None:
    try:
        # In two steps, since in `:/words` a suffix would be part of the words.
        id = run_git(folder, "rev-parse", "--verify", "--quiet", name).decode().strip()
        return run_git(folder, "rev-parse", "--verify", "--quiet", f"{id}^{{commit}}").decode().strip()
    except GitError:
        return None


def _parent(folder: str, commit: str) -> str:
    """The first. The commit's own text names it even where a shallow clone lacks it."""
    second_line = run_git(folder, "cat-file", "commit", commit).split(b"\n")[1]
    if not second_line.startswith(b"parent "):
        return _empty_tree(folder)
    if parent := _commit_or_none(folder, second_line.split()[1].decode()):
        return parent
    raise InputError(f"revision {commit[:9]} has a parent that this shallow clone lacks; run git fetch --deepen=1")


def _empty_tree(folder: str) -> str:
    return run_git(folder, "hash-object", "-t", "tree", "--no-filters", "--stdin").decode().strip()


def _blob(mode: str, id: str) -> Blob | None:
    return Blob(mode, id if id.strip("0") else "") if mode.strip("0") else None


def _lines(ids: Collection[str]) -> bytes:
    return "".join(f"{id}\n" for id in ids).encode()
