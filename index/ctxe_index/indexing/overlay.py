"""Facts of text that the store does not hold: unsaved buffers, and files outside the listing."""

from ctxe_index.base.caches import SharedCache
from ctxe_index.base.errors import Cancellation
from ctxe_index.base.source import Source
from ctxe_index.indexing.scan import PARSE_SECONDS, failed_scan, named_after, scan_text
from ctxe_index.model.options import IndexOptions
from ctxe_index.model.scans import Scan
from ctxe_index.tree.file_types import FileTypes
from ctxe_index.workers.pool import Failure, WorkerPool

MAX_KEPT = 128


class LooseScans:
    """The latest scan of each such file."""

    def __init__(self) -> None:
        self._scans = SharedCache[tuple[str, str], Scan](MAX_KEPT)

    def of(self, path: str, extension: str, source: Source, workers: WorkerPool, cancellation: Cancellation) -> Scan:
        if (kept := self._scans.get((path, extension))) and kept.digest == source.digest:
            return kept
        result = workers.call(scan_text, (source.text, extension), cancellation, PARSE_SECONDS)
        scan = (failed_scan(result) if isinstance(result, Failure) else named_after(path, result))._replace(
            digest=source.digest
        )
        if not isinstance(result, Failure) or result.timed_out:
            self._scans.put((path, extension), scan)
        return scan


def extension_to_read(path: str, source: Source, options: IndexOptions) -> str:
    """What `FileTypes` decides for a file that is read with no index."""
    return FileTypes("", options, {path: source}).extension(path)


def without_comments(
    text: str, extension: str, workers: WorkerPool, cancellation: Cancellation
) -> dict[int, str] | None:
    """What is left of each line that holds a comment, by its number. None where the parser failed."""
    from ctxe_index.languages.comments import lines_without_comments

    result = workers.call(lines_without_comments, (text, extension), cancellation, PARSE_SECONDS)
    return None if isinstance(result, Failure) else result
