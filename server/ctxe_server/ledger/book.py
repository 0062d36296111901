"""One process's hold on the ledger. It settles what each call earns, and never lets a fault reach the call."""

import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from ctxe_index.base.caches import SharedCache
from ctxe_server.inputs.settings import data_folder
from ctxe_server.ledger import tables
from ctxe_server.ledger.file import WAIT_SECONDS, LedgerFile, ReadOnly, Unusable, read_empty
from ctxe_server.ledger.tables import Entry, ShellMemory
from ctxe_server.render.text import shown

T = TypeVar("T")

MAX_REMEMBERED = 100_000
MAX_WAITING = 10_000


class Claim(NamedTuple):
    """A call, and what it earns if nothing in it was seen before."""

    entry: Entry
    call: bytes
    """A digest of the tool, the root and the effective arguments."""
    files: Mapping[bytes, int]
    """The tokens of each file that the answer stands for, by a digest of its path and stamp."""

    def settled(self, is_new: Callable[[bytes], bool]) -> Entry:
        if not is_new(self.call):
            return self.entry.counting(repeats=1, grep_tokens=0)
        return self.entry.counting(naive_tokens=sum(tokens for file, tokens in self.files.items() if is_new(file)))


class Book:
    """Threads share it. A server's entries that cannot be written wait in memory for the next chance."""

    def __init__(self) -> None:
        self._file = LedgerFile(data_folder(), self._note_set_aside)
        self._seen: SharedCache[bytes, bool] | None = None
        self._waiting: deque[tuple[Entry, int]] = deque(maxlen=MAX_WAITING)
        self._lost = 0
        self._fault: str | None = None
        self._news: list[str] = []
        self._lock = threading.Lock()

    def add(self, entry: Entry, max_rows: int) -> None:
        with self._lock:
            self._append(entry, max_rows)

    def add_for_server(self, claim: Claim, max_rows: int) -> None:
        with self._lock:
            self._append(claim.settled(self._is_new), max_rows)

    def add_for_shell(self, claim: Claim, max_rows: int) -> None:
        def write(db: sqlite3.Connection) -> None:
            tables.add(db, claim.settled(ShellMemory(db, claim.entry.at).is_new), max_rows)

        with self._lock:
            # In a sandbox every command would give the same warning, to a model that can do nothing about it.
            self._write(write, "this call is not counted", quiet=ReadOnly)

    def take_news(self, has_room: Callable[[list[str]], bool]) -> list[str]:
        """The faults that no caller has been told of. They wait for an answer that has room for them."""
        with self._lock:
            if not self._news or not has_room(self._news):
                return []
            news, self._news = self._news, []
            return news

    def read(self, action: Callable[[sqlite3.Connection], T], *, repair: bool) -> tuple[T, list[str]]:
        """The answer, and every reason why it may be short of the truth."""
        with self._lock:
            self._flush()
            problems = []
            try:
                answer = self._file.read(action, repair=repair)
            except Unusable as fault:
                answer = read_empty(action)
                problems.append(self._described(fault))
            if self._waiting:
                problems = [f"{self._fault}; calls waiting to be written: {len(self._waiting)}"]
            if self._lost:
                problems.append(f"{self._lost} calls were dropped while the savings ledger could not be written")
            self._news = []
            return answer, problems + [_set_aside(file) for file in self._file.files_set_aside()]

    def close(self) -> None:
        with self._lock:
            self._fault = None  # The last chance is worth a full wait.
            self._flush()
            self._file.close()
            for news in self._news:
                import logging  # Seldom needed, and the shell starts light.

                logging.getLogger("ctxe").warning("warning: %s", shown(news))

    def _is_new(self, digest: bytes) -> bool:
        self._seen = self._seen or SharedCache(MAX_REMEMBERED)
        known = self._seen.get(digest)
        self._seen.put(digest, True)
        return not known

    def _append(self, entry: Entry, max_rows: int) -> None:
        self._lost += len(self._waiting) == MAX_WAITING
        self._waiting.append((entry, max_rows))
        self._flush()

    def _flush(self) -> None:
        def write(db: sqlite3.Connection) -> None:
            for entry, max_rows in self._waiting:
                tables.add(db, entry, max_rows)

        if self._waiting and self._write(write, "calls are counted in memory until that ends"):
            self._waiting.clear()

    def _write(
        self, action: Callable[[sqlite3.Connection], None], consequence: str, quiet: type[Unusable] | None = None
    ) -> bool:
        """Only the first call that meets a fault waits for it to pass, and tells of it."""
        try:
            self._file.write(action, wait=0 if self._fault else WAIT_SECONDS)
        except Unusable as fault:
            if self._fault is None and type(fault) is not quiet:
                self._news.append(f"{self._described(fault)}; {consequence}")
            self._fault = self._described(fault)
            return False
        self._fault = None
        return True

    def _described(self, fault: Unusable) -> str:
        return f"the savings ledger {self._file.path} {fault}"

    def _note_set_aside(self, file: Path) -> None:
        self._news.append(_set_aside(file))


def _set_aside(file: Path) -> str:
    return f"a damaged savings ledger was set aside as {file}, and the count began again"
