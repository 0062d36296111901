"""One refresh: survey the tree, parse what changed, link, and note the heal."""

import os
import time
from collections.abc import Callable, Generator, Sequence
from itertools import islice
from typing import NamedTuple

from ctxe_index.base.errors import Cancellation
from ctxe_index.base.progress import Progress
from ctxe_index.base.source import digest_of
from ctxe_index.base.stamps import UNSETTLED, settled_stamp_at, stamp_at
from ctxe_index.indexing.link_tree import probe
from ctxe_index.indexing.linker import Linker
from ctxe_index.indexing.scan import PARSE_SECONDS, Unreadable, failed_scan, read_file, scan_file
from ctxe_index.indexing.survey import Findings, Survey
from ctxe_index.model.options import IndexOptions
from ctxe_index.model.rows import Heal, Meta, SourceRow, TextRow
from ctxe_index.model.scans import Scan, statements_in
from ctxe_index.store.records import RecordStore
from ctxe_index.store.writer import Writer
from ctxe_index.tree.file_types import SCRIPT_EXTENSIONS, FileTypes
from ctxe_index.tree.listing import Lister
from ctxe_index.tree.watcher import Suspects, Watcher
from ctxe_index.workers.pool import Failure, WorkerPool

PROGRESS_STEP = 100
COMMIT_SECONDS = 3
MIN_FILES_FOR_PROGRESS = 200
FIRST_RETRY_SECONDS = 30
LAST_RETRY_SECONDS = 24 * 3600


class Job(NamedTuple):
    """What a refresh works with."""

    root: str
    options: IndexOptions
    writer: Writer
    workers: WorkerPool
    cancellation: Cancellation
    report: Callable[[Progress], None]


class Refresh:
    """It is one transaction. A first index alone commits as it goes: it can be navigated early, and resumed."""

    def __init__(self, job: Job, watcher: Watcher, *, reconcile: bool) -> None:
        self._job = job
        self._writer = job.writer
        self._watcher = watcher
        self._reconcile = reconcile
        self._meta = job.writer.meta()
        self._first = self._meta.stage in ("new", "listed")
        self._types = FileTypes(job.root, job.options)
        self._linker = Linker(job.root, job.writer, self._types)
        self._retries = self._reconcile or retry_is_due(self._meta)
        self._rescanned = 0
        self._scanned_bytes = 0

    def run(self, suspects: Suspects, trigger: str) -> None:
        started = time.monotonic()
        job, writer = self._job, self._writer
        findings = Survey(job.root, writer, Lister(job.root, job.options), self._watcher, job.cancellation).run(
            suspects
        )
        # These go into the listing's own commit, since a resumed first index does not find the same changes again.
        self._follow_texts(findings, suspects)
        if self._first:
            self._drop_sources(findings)
            writer.set_meta(stage="listed")
            writer.commit()
            self._linker.invalidate_all()
        else:
            moved = {probe("root", "")} if self._meta.stage == "copied" else set()
            self._linker.invalidate(findings.probes() | moved)
            self._drop_sources(findings)
        self._parse(self._changed_sources(findings, suspects))
        self._schedule_retry()
        self._linker.finish(job.cancellation)
        writer.flush()
        if findings.folders_changed:
            writer.set_meta(folders_version=self._meta.folders_version + 1)
        if self._meta.stage != "complete" or findings.added or findings.dropped or findings.configs or self._rescanned:
            now, ms = time.time(), round((time.monotonic() - started) * 1000)
            writer.set_meta(stage="complete", generation=self._meta.generation + 1, updated_at=now)
            added, rescanned = len(findings.added), self._rescanned + len(findings.configs)
            heal = Heal(now, trigger, added, rescanned, len(findings.dropped), self._scanned_bytes, ms)
            writer.add_history(heal, job.options.history_max_rows)

    def _drop_sources(self, findings: Findings) -> None:
        for row in self._writer.sources(findings.dropped):
            self._writer.drop_source(row.id, row.path)

    def _follow_texts(self, findings: Findings, suspects: Suspects) -> None:
        """Only notes which files changed. Their words are read when a query needs them."""
        root, texts = self._job.root, self._writer.texts
        # A file that was hidden, and not deleted, may hold a secret.
        hidden = list(filter(os.path.lexists, (os.path.join(root, path) for path in findings.dropped)))
        texts.drop(findings.dropped, purge=bool(hidden))
        RecordStore(self._job.options.folder, self._job.options.max_cache_bytes).purge(hidden)
        stamps = texts.stamps([*findings.seen, *suspects.files])
        texts.suspect(path for path, stamp in stamps if stamp_at(os.path.join(root, path)) != stamp)
        if self._reconcile:
            texts.suspect(row.path for row in texts.rows() if row.state == "indexed" and self._text_differs(row))
        texts.add(findings.added)

    def _text_differs(self, row: TextRow) -> bool:
        self._job.cancellation.check()
        try:
            return digest_of(read_file(os.path.join(self._job.root, row.path), row.size)[1]) != row.digest
        except Unreadable:
            return True

    def _schedule_retry(self) -> None:
        """The machine may have been at fault. The waits grow, since a file that is at fault costs a query its limit."""
        if not any(row.state == "failed" for row in self._writer.unread_sources()):
            self._writer.set_meta(retry_at=None, retry_seconds=0)
        elif self._retries or self._meta.retry_at is None:
            seconds = min(4 * self._meta.retry_seconds or FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS)
            self._writer.set_meta(retry_at=time.time() + seconds, retry_seconds=seconds)

    def _changed_sources(self, findings: Findings, suspects: Suspects) -> list[tuple[str, int | None]]:
        """The path of each file to parse, and its id where it has one."""
        listed = {path for path in findings.added + findings.seen if self._types.may_parse(path)}
        rows = self._writer.sources(listed | suspects.files)
        changed = [(row.path, row.id) for row in sorted(rows) if self._needs_parsing(row)]
        new = [(path, None) for path in sorted(listed - {row.path for row in rows})]
        return [*changed, *(file for file in new if not self._settle_unparsed(*file))]

    def _settle_unparsed(self, path: str, source: int | None) -> bool:
        """Store a file whose first line names no language that is parsed. False for any other."""
        if self._types.by_name(path) not in SCRIPT_EXTENSIONS:
            return False
        # The stamp is taken before the line is read, so that a write between the two is seen next time.
        stamp = settled_stamp_at(os.path.join(self._job.root, path)) or UNSETTLED
        if self._types.parses(path):
            return False
        reason = "unsupported language" if self._types.extension(path) else None
        self._store(path, source, Scan(stamp, None, "unparsed" if reason else "plain", reason))
        return True

    def _needs_parsing(self, row: SourceRow) -> bool:
        """A file whose bytes are known, or cannot be had, is settled here, with no worker."""
        self._job.cancellation.check()
        file = os.path.join(self._job.root, row.path)
        if row.state == "failed" and self._retries:
            return True
        if not self._reconcile and stamp_at(file) == row.stamp:
            return False
        if self._settle_unparsed(row.path, row.id):
            return False
        try:
            stamp, data = read_file(file, self._job.options.max_scan_bytes)
        except Unreadable as error:
            stamp = error.scan.stamp
            if (error.scan.state, error.scan.reason) != (row.state, row.reason):
                self._store(row.path, row.id, error.scan)
        else:
            if digest_of(data) != row.digest:
                return True
        self._writer.restamp(row.id, stamp)
        return False

    def _parse(self, files: Sequence[tuple[str, int | None]]) -> None:
        job = self._job
        shown = self._first or len(files) >= MIN_FILES_FOR_PROGRESS
        scans, committed = self._scans([path for path, _ in files]), time.monotonic()
        try:
            for done in range(0, len(files), PROGRESS_STEP):
                if shown:
                    job.report(Progress(job.root, done, len(files)))
                for position, scan in islice(scans, PROGRESS_STEP):
                    self._store(*files[position], scan)
                if self._first and time.monotonic() - committed > COMMIT_SECONDS:
                    self._writer.commit()
                    committed = time.monotonic()
        finally:
            scans.close()
            if shown and files:
                job.report(Progress(job.root, len(files), len(files), finished=True))

    def _scans(self, paths: Sequence[str]) -> Generator[tuple[int, Scan], None, None]:
        job = self._job
        jobs = [
            (os.path.join(job.root, path), job.options.max_scan_bytes, self._types.extension(path)) for path in paths
        ]
        for position, first in job.workers.map(scan_file, jobs, job.cancellation, PARSE_SECONDS):
            # Something else may have killed the worker, so a file is blamed only the second time.
            retry = isinstance(first, Failure) and not first.timed_out
            scan = job.workers.call(scan_file, jobs[position], job.cancellation, PARSE_SECONDS) if retry else first
            yield position, _failed(*jobs[position][:2], scan) if isinstance(scan, Failure) else scan

    def _store(self, path: str, source: int | None, scan: Scan) -> None:
        statements = statements_in(scan.statements)
        self._linker.link(
            self._writer.put_source(source, path, scan, len(statements)), path, scan.statements, statements
        )
        self._rescanned += source is not None
        self._scanned_bytes += scan.size


def retry_is_due(meta: Meta) -> bool:
    return meta.retry_at is not None and time.time() >= meta.retry_at


def _failed(file: str, max_bytes: int, failure: Failure) -> Scan:
    try:
        stamp, data = read_file(file, max_bytes)
    except Unreadable as error:
        return error.scan
    return failed_scan(failure)._replace(stamp=stamp, digest=digest_of(data))
