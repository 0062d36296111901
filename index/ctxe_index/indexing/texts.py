"""Brings the index of words up to date with the listed files."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import accumulate
from typing import NamedTuple

from ctxe_index.base.paths import extension_of
from ctxe_index.base.source import Source, digest_of, open_regular
from ctxe_index.base.stamps import UNSETTLED, settled_stamp, stamp_at
from ctxe_index.indexing.refresh import Job
from ctxe_index.model.roles import role_of
from ctxe_index.model.rows import TextRow
from ctxe_index.store.texts import TextWriter
from ctxe_index.text.scanning import WHOLE_BYTES, is_binary_start
from ctxe_index.text.segments import MAX_FILES, Packed, SegmentBuilder
from ctxe_index.tree.file_types import FileTypes
from ctxe_index.workers.pool import Failure

BATCH_SECONDS = 60
SMALL_BYTES = 512 << 10
"""Less than this is not worth a worker."""
LARGE_BYTES = 8 << 20
SNIFFED_BYTES = 8192


class _File(NamedTuple):
    row: TextRow
    names: str
    """Those of its symbols."""
    is_source: bool


_Result = tuple[list[TextRow], Packed] | Failure


def is_much(job: Job) -> bool:
    """Whether the files that changed need workers."""
    sizes = accumulate(_size_of(job.root, row.path) for row in job.writer.texts.waiting())
    return any(total > SMALL_BYTES for total in sizes)


def update_words(job: Job) -> None:
    """Index the files that changed. Each batch is committed, so that the work can be cancelled and resumed."""
    for files, result in _read_all(job, _plan(job)):
        _store(job.writer.texts, files, result)
        job.writer.commit()


def update_words_aside(writing: Callable[[], AbstractContextManager[Job]]) -> None:
    """The same, with the index free for others while the files are read. What they change meanwhile stays waiting."""
    with writing() as planner:
        batches, planned_at = _plan(planner), planner.writer.meta().generation
    for files, result in _read_all(planner, batches):
        with writing() as job:
            texts = job.writer.texts
            # A file that was hidden meanwhile may hold a secret, so its batch is not kept.
            if not texts.are_waiting([file.row.path for file in files]):
                continue
            _store(texts, files, result)
            stamps = texts.stamps(file.row.path for file in files)
            texts.suspect(path for path, stamp in stamps if stamp_at(os.path.join(job.root, path)) != stamp)
            if job.writer.meta().generation != planned_at:
                texts.add(file.row.path for file in files if file.names != job.writer.symbol_names(file.row.path))


def _plan(job: Job) -> list[list[_File]]:
    texts, types = job.writer.texts, FileTypes(job.root, job.options)
    waiting = [row for row in texts.waiting() if not _is_unchanged(job, row)]
    sizes = {row.path: _size_of(job.root, row.path) for row in waiting}
    waiting += _to_merge(texts, sum(sizes.values()))
    rows = sorted((row._replace(size=sizes.get(row.path, row.size)) for row in waiting), key=_kinship)
    total = sum(row.size for row in rows)
    return [
        [_File(row, job.writer.symbol_names(row.path), types.parses(row.path)) for row in batch]
        for batch in _batches(rows, min(max(total // (2 * job.workers.size), SMALL_BYTES), LARGE_BYTES))
    ]


def _read_all(job: Job, batches: Sequence[list[_File]]) -> Iterator[tuple[list[_File], _Result]]:
    if sum(file.row.size for batch in batches for file in batch) <= SMALL_BYTES:
        return ((batch, read_batch(job.root, batch)) for batch in batches)
    results = job.workers.map(read_batch, [(job.root, batch) for batch in batches], job.cancellation, BATCH_SECONDS)
    return ((batches[position], result) for position, result in results)


def _store(texts: TextWriter, files: Sequence[_File], result: _Result) -> None:
    if isinstance(result, Failure):
        # Without words, a file is searched at every query.
        texts.put_segment([file.row._replace(state="unindexed") for file in files], None)
    else:
        texts.put_segment(*result)


def read_batch(root: str, files: Sequence[_File]) -> tuple[list[TextRow], Packed]:
    builder = SegmentBuilder()
    return [_read(root, file, builder) for file in files], builder.pack()


def _read(root: str, file: _File, builder: SegmentBuilder) -> TextRow:
    path = file.row.path
    is_source, absolute = file.is_source, os.path.join(root, path)
    row = TextRow(path, "unindexed", UNSETTLED, role=role_of(path))
    try:
        status = os.stat(absolute)
        row = row._replace(stamp=settled_stamp(status), size=status.st_size)
        with open_regular(absolute) as stream:
            if is_binary_start(start := stream.read(SNIFFED_BYTES), is_source=is_source):
                return row._replace(state="binary")
            if status.st_size > WHOLE_BYTES:
                return row
            source = Source.from_bytes(start + stream.read(WHOLE_BYTES), path)
    except OSError:
        return row
    slot, role = builder.files, role_of(path, source.text)
    body, names, path_words = builder.add(path, source.text, file.names, is_source=is_source)
    return TextRow(
        path, "indexed", row.stamp, source.digest, role, row.size, None, slot, body, names, path_words, source.lossy
    )


def _is_unchanged(job: Job, row: TextRow) -> bool:
    """A file that was only touched, or checked out in another worktree, keeps its words."""
    if row.segment is None:
        return False
    job.cancellation.check()
    try:
        status = os.stat(file := os.path.join(job.root, row.path))
        with open_regular(file) as stream:
            if status.st_size != row.size or digest_of(stream.read(row.size + 1)) != row.digest:
                return False
    except OSError:
        return False
    job.writer.texts.confirm(row.path, settled_stamp(status))
    return True


def _to_merge(texts: TextWriter, new_bytes: int) -> list[TextRow]:
    """The files of the segments that are mostly dead, or no larger than the one being made: so there stay few."""
    merged = []
    for segment, size, live in texts.segment_sizes():
        if live < size / 2 or (new_bytes and live <= min(2 * new_bytes + (16 << 10), SMALL_BYTES * 2)):
            merged += texts.release(segment)
            new_bytes += live
    return merged


def _batches(rows: Sequence[TextRow], most_bytes: int) -> Iterator[list[TextRow]]:
    batch: list[TextRow] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += row.size
        if size >= most_bytes or len(batch) == MAX_FILES:
            yield batch
            batch, size = [], 0
    yield from [batch] if batch else []


def _kinship(row: TextRow) -> tuple[str, str]:
    """Files of one kind share most of their words."""
    return extension_of(row.path), row.path


def _size_of(root: str, path: str) -> int:
    try:
        return min(os.path.getsize(os.path.join(root, path)), WHOLE_BYTES)
    except OSError:
        return 0
