"""The index of one root. Every query first passes a barrier that heals it."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TypeVar

from ctxe_index.base.caches import Keeper
from ctxe_index.base.errors import Cancellation, NotReady
from ctxe_index.base.paths import folder_of
from ctxe_index.base.progress import Progress, StillIndexing
from ctxe_index.base.source import Source
from ctxe_index.indexing.barrier import PLAIN, Barrier, Check
from ctxe_index.indexing.buffers import Buffers
from ctxe_index.indexing.fingerprint import file_stem
from ctxe_index.indexing.refresh import Job, Refresh, retry_is_due
from ctxe_index.indexing.survey import changed_inputs, sweep
from ctxe_index.indexing.view import NeedsWords, Outdated, Resources, View, Watch
from ctxe_index.model.options import IndexOptions
from ctxe_index.store.database import STORE_ERRORS, Database
from ctxe_index.store.snapshot import Snapshot
from ctxe_index.store.writer import Writer
from ctxe_index.tree.watcher import Suspects, Watcher
from ctxe_index.workers.pool import WorkerPool

T = TypeVar("T")

POLL_SECONDS = 0.02
CLOSE_SECONDS = 2
TRIM_SECONDS = 60
MAX_RECOVERIES = 4


class Index:
    def __init__(
        self,
        root: str,
        options: IndexOptions,
        workers: WorkerPool,
        buffers: Buffers,
        *,
        watch: bool,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self.root = root
        self.options = options
        self.workers = workers
        self.kept = Keeper()
        self.database = Database(options.folder, file_stem(root, options), root)
        self.watcher = Watcher(root, wanted=watch)
        self.verified_at: float | None = None
        self._is_server = watch
        self._buffers = buffers
        self._on_progress = on_progress
        self._progress = Progress(root, 0, 0)
        self._last_check: Check | None = None
        self._trimmed_at = 0.0
        self._turn = threading.Lock()
        self._closing = Cancellation()
        self._watched: tuple[str, int] | None = None
        """Which file's folders the watcher covers. Another process may add folders, or replace the file."""

    def query(self, answer: Callable[[View], T], cancellation: Cancellation, barrier: Barrier = PLAIN) -> T:
        """Run `answer` on a view that reflects every write made before now. It may be run more than once."""
        pinned: dict[str, Source] = {}
        recoveries = 0
        while True:
            try:
                with self.view(cancellation, barrier, pinned) as view:
                    return answer(view)
            except Outdated as outdated:
                # With its text pinned, a file that is being written cannot make the query start again.
                pinned[outdated.path] = outdated.source
                barrier = barrier._replace(files=(outdated.path,), reconcile=False)
            except NeedsWords:
                barrier = barrier._replace(early=False, words=True)
            except NotReady:
                barrier = barrier._replace(early=False)
            except STORE_ERRORS as error:
                if (recoveries := recoveries + 1) > MAX_RECOVERIES:
                    raise
                self.database.recover(error, cancellation)

    @contextmanager
    def view(
        self, cancellation: Cancellation, barrier: Barrier = PLAIN, pinned: Mapping[str, Source] | None = None
    ) -> Iterator[View]:
        self.heal(cancellation, barrier)
        with self.database.transaction() as connection:
            snapshot = Snapshot(connection)
            stage = snapshot.meta().stage
            if stage != "complete" and not (barrier.early and stage == "listed"):
                raise NotReady  # Another process has just replaced the file.
            resources = Resources(self.root, self.options, self.workers, self.kept, self.database)
            watch = Watch(self.verified_at, self.watcher.watching, self.watcher.problem, barrier.words)
            yield View(resources, watch, snapshot, {**(pinned or {}), **self._buffers.below(self.root)}, cancellation)

    def heal(self, cancellation: Cancellation, barrier: Barrier) -> None:
        started = time.monotonic()
        check = self.start_check(barrier)
        while not check.done.wait(POLL_SECONDS):
            cancellation.check()
            if barrier.early and self._is_listed():
                return
            if barrier.patience is not None and time.monotonic() - started > barrier.patience:
                raise StillIndexing(self._progress)
        if check.error:
            raise check.error

    def start_check(self, barrier: Barrier) -> Check:
        """Checks run in turn, on threads of their own, so a caller that gives up does not undo the work."""
        with self._turn:
            check = self._last_check = Check(lambda: self._check(barrier), after=self._last_check)
        return check

    @property
    def busy(self) -> bool:
        return self._last_check is not None and not self._last_check.done.is_set()

    def close(self) -> None:
        self._closing.set()
        Check(self.watcher.close, after=self._last_check).done.wait(CLOSE_SECONDS)
        self.kept.close()

    def _is_listed(self) -> bool:
        if self.database.write_error:
            return False  # Memory has one connection, and the refresh holds it.
        with suppress(*STORE_ERRORS), self.database.transaction() as connection:
            return Snapshot(connection).meta().stage == "listed"
        return False

    def _check(self, barrier: Barrier) -> None:
        for recoveries in range(MAX_RECOVERIES + 1):
            self._closing.check()
            started = time.time()
            try:
                self.database.prepare(self._closing)
                self._refresh(barrier)
            except STORE_ERRORS as error:
                if recoveries == MAX_RECOVERIES:
                    raise
                self.database.recover(error, self._closing)
            else:
                self.verified_at = started
                self.database.mark_verified()
                if started - self._trimmed_at > TRIM_SECONDS:
                    self._trimmed_at = started
                    self.database.trim_cache(self.options.max_cache_bytes)
                return

    def _refresh(self, barrier: Barrier) -> None:
        watched, self._watched = self._watched, None  # Should this fail, the drained events are lost: sweep next.
        suspects = self.watcher.drain()
        suspects.files.update(barrier.files)
        suspects.folders.update(map(folder_of, barrier.files))
        suspects.sweep |= barrier.sweep or watched is None
        if not suspects and not barrier.reconcile:
            with self.database.transaction() as connection:
                snapshot = Snapshot(connection)
                if self._is_current(snapshot, watched, barrier):
                    self._watched = watched
                    return
        with self.database.locked(self._closing), self.database.transaction(write=True) as connection:
            writer = Writer(connection)
            if barrier.reconcile:
                writer.check_integrity()
            is_first = writer.meta().stage != "complete"
            self._widen(suspects, writer, watched, barrier)
            job = Job(self.root, self.options, writer, self.workers, self._closing, self._report)
            Refresh(job, self.watcher, reconcile=barrier.reconcile).run(suspects, barrier.trigger)
            meta = writer.meta()
            # A command that ends with its answer cannot read the words afterwards.
            if barrier.words or (is_first and not self._is_server):
                from ctxe_index.indexing.texts import update_words

                writer.commit()
                update_words(job)
            elif is_first:
                self.start_check(Barrier("start"))
        self._watched = meta.identity, meta.folders_version

    def _is_current(self, snapshot: Snapshot, watched: tuple[str, int] | None, barrier: Barrier) -> bool:
        meta = snapshot.meta()
        return (
            watched == (meta.identity, meta.folders_version)
            and not (barrier.words and snapshot.texts.has_waiting())
            and not changed_inputs(self.root, snapshot)
            and not _unread(snapshot)
        )

    def _widen(self, suspects: Suspects, writer: Writer, watched: tuple[str, int] | None, barrier: Barrier) -> None:
        """Add what the watcher cannot know."""
        meta = writer.meta()
        if barrier.reconcile or meta.stage != "complete":
            suspects.subtrees.add("")
        elif suspects.sweep or watched != (meta.identity, meta.folders_version):
            # A watcher's later events say nothing of what changed before, so its sweep must be whole.
            sweep(self.root, writer, self.watcher, suspects, texts=barrier.words or self.watcher.watching)
        unread = _unread(writer)
        suspects.files |= unread.files
        suspects.folders |= unread.folders

    def _report(self, progress: Progress) -> None:
        self._progress = progress
        if self._on_progress:
            self._on_progress(progress)


def _unread(snapshot: Snapshot) -> Suspects:
    """Failed reads, which every check tries again, and failed parses whose time has come."""
    states = ("pending", "failed") if retry_is_due(snapshot.meta()) else ("pending",)
    pending = {row.path for row in snapshot.unread_sources() if row.state in states}
    return Suspects(files=pending, folders=set(snapshot.unreadable_folders()))
