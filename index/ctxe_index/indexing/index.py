"""The index of one root. Every query first passes a barrier that heals it."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TypeVar

from ctxe_index.base.caches import Keeper
from ctxe_index.base.errors import Cancellation, NotReady
from ctxe_index.base.paths import folder_of
from ctxe_index.base.progress import Progress, StillIndexing
from ctxe_index.base.source import Source
from ctxe_index.indexing.barrier import PLAIN, Barrier, Check
from ctxe_index.indexing.buffers import Buffers
from ctxe_index.indexing.fingerprint import file_stem
from ctxe_index.indexing.priority import Priority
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
FIRST_ANSWER_SECONDS = 0.3
"""Left to the questions that waited for a first index, before its words are read."""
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
        self._priority = Priority()
        self._reading: Check | None = None
        """Reads the words of many files, out of turn, so that questions about symbols need not wait for it."""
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
        with ExitStack() as stack:
            # What needs the index of words goes on to read the files that hold them.
            if not barrier.words:
                stack.enter_context(self._priority.cheap())
            self.heal(cancellation, barrier)
            if barrier.words:
                stack.enter_context(self._priority.heavy(cancellation))
            connection = stack.enter_context(self.database.transaction())
            snapshot = Snapshot(connection)
            stage = snapshot.meta().stage
            if stage != "complete" and not (barrier.early and stage == "listed"):
                raise NotReady  # Another process has just replaced the file.
            resources = Resources(self.root, self.options, self.workers, self.kept, self.database)
            watch = Watch(self.verified_at, self.watcher.watching, self.watcher.problem, barrier.words)
            yield View(resources, watch, snapshot, {**(pinned or {}), **self._buffers.below(self.root)}, cancellation)

    def heal(self, cancellation: Cancellation, barrier: Barrier) -> None:
        started = time.monotonic()

        def wait_for(check: Check) -> None:
            while not check.done.wait(POLL_SECONDS):
                cancellation.check()
                if barrier.early and self._is_listed():
                    return
                if barrier.patience is not None and time.monotonic() - started > barrier.patience:
                    raise StillIndexing(self._progress)
            if check.error:
                raise check.error

        earlier = self._reading
        was_idle = earlier is None or earlier.done.is_set()
        wait_for(self.start_check(barrier))
        reading = self._reading
        # A command that ends with its answer cannot read the words afterwards.
        if reading and (reading is not earlier or not was_idle) and (barrier.words or not self._is_server):
            wait_for(reading)
            if barrier.words:
                wait_for(self.start_check(barrier._replace(reconcile=False), all_words=True))

    def start_check(self, barrier: Barrier, *, all_words: bool = False) -> Check:
        """Checks run in turn, on threads of their own, so a caller that gives up does not undo the work."""
        with self._turn:
            check = self._last_check = Check(lambda: self._check(barrier, all_words), after=self._last_check)
        return check

    @property
    def busy(self) -> bool:
        return self._last_check is not None and not self._last_check.done.is_set()

    def close(self) -> None:
        self._closing.set()
        Check(self.watcher.close, after=self._last_check).done.wait(CLOSE_SECONDS)
        if self._reading:
            self._reading.done.wait(CLOSE_SECONDS)
        self.kept.close()

    def _is_listed(self) -> bool:
        if self.database.write_error:
            return False  # Memory has one connection, and the refresh holds it.
        with suppress(*STORE_ERRORS), self.database.transaction() as connection:
            return Snapshot(connection).meta().stage == "listed"
        return False

    def _check(self, barrier: Barrier, all_words: bool) -> None:
        for recoveries in range(MAX_RECOVERIES + 1):
            self._closing.check()
            started = time.time()
            try:
                self.database.prepare(self._closing)
                self._refresh(barrier, all_words)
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

    def _refresh(self, barrier: Barrier, all_words: bool) -> None:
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
        with self._writing() as job:
            writer = job.writer
            if barrier.reconcile:
                writer.check_integrity()
            is_first = writer.meta().stage != "complete"
            self._widen(suspects, writer, watched, barrier)
            Refresh(job, self.watcher, reconcile=barrier.reconcile).run(suspects, barrier.trigger)
            meta = writer.meta()
            if (barrier.words or is_first) and writer.texts.has_waiting():
                from ctxe_index.indexing import texts

                writer.commit()
                if all_words or not texts.is_much(job):
                    texts.update_words(job)
                elif self._reading is None or self._reading.done.is_set():
                    self._reading = Check(partial(self._read_words, is_awaited=barrier.words), after=None)
        self._watched = meta.identity, meta.folders_version

    def _read_words(self, *, is_awaited: bool) -> None:
        """Whatever fails here is left to the check that follows it."""
        if self._is_server and not is_awaited:
            self._closing.wait(FIRST_ANSWER_SECONDS)
        from ctxe_index.indexing.texts import update_words_aside

        with suppress(*STORE_ERRORS), self.database.locked(self._closing, "words"):
            update_words_aside(self._writing)

    @contextmanager
    def _writing(self) -> Iterator[Job]:
        with self.database.locked(self._closing), self.database.transaction(write=True) as connection:
            yield Job(self.root, self.options, Writer(connection), self.workers, self._closing, self._report)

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
