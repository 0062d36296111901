"""One log on disk, read once and then only as it grows."""

import os
import threading
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ctxe_index.base.errors import Cancellation, Cancelled
from ctxe_index.base.source import open_regular
from ctxe_server.conversations.claude_code import ClaudeCodeReader
from ctxe_server.conversations.codex import CodexReader
from ctxe_server.conversations.dsh import DshReader
from ctxe_server.conversations.lines import Lines
from ctxe_server.conversations.records import Conversation, Json, Reader, UnusableLog
from ctxe_server.conversations.stream import Stream

MAX_FOLLOWED_LOGS = 4
EDGE_BYTES = 4096
NO_CONVERSATION = (
    "is not a conversation log of DeepSeek Harness, Claude Code or Codex CLI"
    " (one JSON object a line, in UTF-8, plain or zstd)"
)


class Reading(NamedTuple):
    conversation: Conversation
    warnings: list[str]


class Parser:
    """Recognises the format by content, and gives its reader whatever the file has gained."""

    def __init__(self) -> None:
        self.lines = Lines()
        self._scout = Stream()
        self._reader: Reader | None = None
        self._recognised = False
        self._conversation: Conversation | None = None

    def advance(self, file: BinaryIO, cancellation: Cancellation) -> None:
        # A first pass that keeps and parses nothing makes the refusal of a log past the limits quick and small.
        for _ in self._scout.pieces(file, cancellation):
            pass
        for record in self.lines.records(file, cancellation):
            self._conversation = None
            if self._reader is None:
                self._reader = _reader_after_header(record)
                if self._reader is not None:
                    self._recognised = True
                    continue
                # Claude Code writes no header, and its first lines are often bookkeeping.
                self._reader = ClaudeCodeReader()
            if not self._recognised:
                self._recognised = "uuid" in record and "sessionId" in record
            try:
                self._reader.add(record)
            except RecursionError:
                self.lines.skip()

    def reading(self) -> Reading:
        if self._reader is None or not self._recognised:
            raise UnusableLog("is damaged: zstd cannot expand it" if self.lines.stream.damaged else NO_CONVERSATION)
        self._conversation = self._conversation or self._reader.conversation()
        return Reading(self._conversation, self.lines.warnings())


def _reader_after_header(first: Json) -> Reader | None:
    match first.get("type"):
        case "session":
            return DshReader(first)
        case "session_meta":
            return CodexReader(first)
    return None


class Bookmark(NamedTuple):
    """Enough of what has been read to tell a log that grew from one that was cut, rewritten or replaced."""

    status: os.stat_result
    offset: int
    edges: bytes

    def holds_for(self, file: BinaryIO, status: os.stat_result) -> bool:
        grew = status.st_size > self.status.st_size
        untouched = (status.st_size, status.st_mtime_ns) == (self.status.st_size, self.status.st_mtime_ns)
        return os.path.samestat(status, self.status) and (grew or untouched) and _edges(file, self.offset) == self.edges


class Log:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._parser = Parser()
        self._bookmark: Bookmark | None = None
        self._lock = threading.Lock()

    def read(self, cancellation: Cancellation) -> Reading:
        """Raises UnusableLog or OSError. The file is open only meanwhile, so that its agent can move or remove it."""
        with self._lock, open_regular(self._path) as file:
            status = os.fstat(file.fileno())
            if self._bookmark is None or not self._bookmark.holds_for(file, status):
                self._parser = Parser()
            self._advance(file, status, cancellation)
            if self._parser.lines.retracted:
                self._parser = Parser()
                self._advance(file, status, cancellation)
            return self._parser.reading()

    def _advance(self, file: BinaryIO, status: os.stat_result, cancellation: Cancellation) -> None:
        # A cancelled read stops between two pieces and can go on. Any other failure leaves no bookmark.
        self._bookmark = None
        try:
            self._parser.advance(file, cancellation)
        except Cancelled:
            self._place_bookmark(file, status)
            raise
        self._place_bookmark(file, status)

    def _place_bookmark(self, file: BinaryIO, status: os.stat_result) -> None:
        offset = self._parser.lines.stream.offset
        self._bookmark = Bookmark(status, offset, _edges(file, offset)) if offset else None


class FollowedLogs:
    """The few logs that were asked about last."""

    def __init__(self) -> None:
        self._logs: dict[Path, Log] = {}
        self._lock = threading.Lock()

    def read(self, path: Path, cancellation: Cancellation) -> Reading:
        with self._lock:
            log = self._logs.pop(path) if path in self._logs else Log(path)
            self._logs[path] = log
            if len(self._logs) > MAX_FOLLOWED_LOGS:
                del self._logs[next(iter(self._logs))]
        return log.read(cancellation)


def _edges(file: BinaryIO, offset: int) -> bytes:
    """The first and the last bytes before the offset."""
    length = min(EDGE_BYTES, offset)
    file.seek(0)
    first = file.read(length)
    file.seek(offset - length)
    return first + file.read(length)
