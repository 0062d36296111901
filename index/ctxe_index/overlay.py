"""Facts of text that the store does not hold: unsaved buffers, and files outside the listing."""

import threading
from collections import OrderedDict

from ctxe_index.errors import Cancellation
from ctxe_index.scan import PARSE_SECONDS, Scan, scan_text
from ctxe_index.source import Source
from ctxe_index.workers.pool import Failure, WorkerPool

MAX_KEPT = 128


class LooseScans:
    """The latest scan of each such file."""

    def __init__(self) -> None:
        self._scans: OrderedDict[str, Scan] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, path: str, extension: str, source: Source, workers: WorkerPool, cancellation: Cancellation) -> Scan:
        scan = self._scans.get(path)
        if scan is None or scan.digest != source.digest:
            result = workers.call(scan_text, (source.text, extension), cancellation, PARSE_SECONDS)
            scan = Scan.failed(result) if isinstance(result, Failure) else result
            scan = scan._replace(digest=source.digest)
        with self._lock:
            self._scans[path] = scan
            self._scans.move_to_end(path)
            if len(self._scans) > MAX_KEPT:
                self._scans.popitem(last=False)
        return scan
