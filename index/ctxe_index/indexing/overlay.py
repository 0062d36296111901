"""Facts of text that the store does not hold: unsaved buffers, and files outside the listing."""

from ctxe_index.base.caches import SharedCache
from ctxe_index.base.errors import Cancellation
from ctxe_index.base.source import Source
from ctxe_index.indexing.scan import PARSE_SECONDS, failed_scan, scan_text
from ctxe_index.model.scans import Scan
from ctxe_index.workers.pool import Failure, WorkerPool

MAX_KEPT = 128


class LooseScans:
    """The latest scan of each such file."""

    def __init__(self) -> None:
        self._scans = SharedCache[str, Scan](MAX_KEPT)

    def of(self, path: str, extension: str, source: Source, workers: WorkerPool, cancellation: Cancellation) -> Scan:
        if (kept := self._scans.get(path)) and kept.digest == source.digest:
            return kept
        result = workers.call(scan_text, (source.text, extension), cancellation, PARSE_SECONDS)
        scan = (failed_scan(result) if isinstance(result, Failure) else result)._replace(digest=source.digest)
        if not isinstance(result, Failure) or result.timed_out:
            self._scans.put(path, scan)
        return scan
