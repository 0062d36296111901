"""Hands jobs to worker processes, and outlives their deaths."""

import os
import pickle
import queue
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any, TypeVar, cast

from ctxe_index.base.errors import Cancellation

T = TypeVar("T")
Job = tuple[Any, ...]

MAX_PROCESSES = 8
WARM_PROCESSES = 2
WARM_SECONDS = 30
MAX_BATCH = 24
MAX_FALSE_STARTS = 3
POLL_SECONDS = 0.05
PIPE_ERRORS = (EOFError, OSError, pickle.UnpicklingError)
# How a worker ends at its limits. Windows has no timer of processor time, so there the wall clock is the limit.
STALLED = 1
OUT_OF_TIME = STALLED if sys.platform == "win32" else -signal.SIGPROF


@dataclass(frozen=True)
class Failure:
    """A job that raised, ran out of time or memory, or killed its worker."""

    reason: str
    timed_out: bool = False


class _Worker:
    def __init__(self, memory_limit: int) -> None:
        import subprocess  # A call that parses nothing is spared it.

        # -P and a folder of our own: no module of the user's tree can stand in for one that we import.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ctxe_index.workers.child", str(memory_limit)],
            cwd=os.path.dirname(os.path.dirname(os.path.dirname(__file__))),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._jobs = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, function: Callable[..., T], jobs: Sequence[Job], seconds: float) -> Iterator[T | Failure]:
        """Yield a result for each job in turn; end early after the job that the process died on."""
        try:
            pickle.dump((function, jobs, seconds), self._jobs)
            self._jobs.flush()
            pickle.load(self._replies)
        except PIPE_ERRORS:
            self.kill()  # It died before any job, so none is to blame.
            return
        try:
            for _ in jobs:
                value, error = pickle.load(self._replies)
                yield value if error is None else Failure(error)
        except PIPE_ERRORS:
            self.kill()
            if self._process.returncode == OUT_OF_TIME:
                yield Failure(f"took over {seconds:g} s", timed_out=True)
            else:
                yield Failure("stalled" if self._process.returncode == STALLED else "crashed its worker")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self._replies.close()
        with suppress(OSError):
            self._jobs.close()


class WorkerPool:
    """Starts processes on first need. Calls from several threads never wait for each other.

    A job's function must be importable by name; its arguments and result are pickled.
    `seconds` limits each job's processor time, so that a busy or suspended machine fails none.
    """

    def __init__(self, memory_limit: int = 2 << 30) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.size = min(cores or 1, MAX_PROCESSES)
        self._memory_limit = memory_limit
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()

    def call(self, function: Callable[..., T], job: Job, cancellation: Cancellation, seconds: float) -> T | Failure:
        [(_, result)] = self.map(function, [job], cancellation, seconds)
        return result

    def map(
        self, function: Callable[..., T], jobs: Sequence[Job], cancellation: Cancellation, seconds: float
    ) -> Iterator[tuple[int, T | Failure]]:
        """Yield each job's position and result as it ends. Cancelling, or leaving the loop, kills the work."""
        waiting = deque(range(len(jobs)))
        results: queue.SimpleQueue[tuple[int, T | Failure] | Exception] = queue.SimpleQueue()
        busy: set[_Worker] = set()
        abandoned = threading.Event()

        def take_batch() -> list[int]:
            with self._lock:
                size = min(len(waiting) // (4 * self.size) + 1, MAX_BATCH, len(waiting))
                return [waiting.popleft() for _ in range(size)]

        def feed() -> None:
            false_starts = 0
            try:
                while not abandoned.is_set() and (batch := take_batch()):
                    worker = self._lease()
                    busy.add(worker)
                    done = list(worker.run(function, [jobs[position] for position in batch], seconds))
                    busy.discard(worker)
                    self._release(worker)
                    if (false_starts := 0 if done else false_starts + 1) == MAX_FALSE_STARTS:
                        raise ChildProcessError(f"worker processes do not start; check the install in {sys.prefix}")
                    waiting.extend(batch[len(done) :])
                    for result in zip(batch, done, strict=False):
                        results.put(result)
            except Exception as error:
                results.put(error)

        for _ in range(min(self.size, len(jobs))):
            threading.Thread(target=feed, daemon=True).start()
        try:
            for _ in jobs:
                yield _next_result(results, cancellation)
        finally:
            abandoned.set()
            for worker in list(busy):
                worker.kill()

    def warm_up(self, prepare: Callable[[], None]) -> None:
        """Start the processes now, while this one is busy with something else."""
        results = self.map(prepare, [()] * WARM_PROCESSES, Cancellation(), WARM_SECONDS)
        threading.Thread(target=list, args=(results,), daemon=True).start()

    def close(self) -> None:
        """End the idle processes. The pool can still be used."""
        with self._lock:
            idle, self._idle = self._idle, []
        for worker in idle:
            worker.close()

    def _lease(self) -> _Worker:
        with self._lock:
            while self._idle:
                if (worker := self._idle.pop()).alive:
                    return worker
                worker.close()
        return _Worker(self._memory_limit)

    def _release(self, worker: _Worker) -> None:
        with self._lock:
            if worker.alive and len(self._idle) < self.size:
                self._idle.append(worker)
                return
        worker.close()


def _next_result(results: queue.SimpleQueue[T | Exception], cancellation: Cancellation) -> T:
    while True:
        cancellation.check()
        with suppress(queue.Empty):
            result = results.get(timeout=POLL_SECONDS)
            if isinstance(result, Exception):
                raise result
            return result
