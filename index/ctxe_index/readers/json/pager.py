"""Reads one page of a JSON document: goes to the pointer, lists what is there, and checks the rest."""

import json
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from ctxe_index.base.errors import Cancellation
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.json.comments import as_strict
from ctxe_index.readers.json.dialects import Dialect
from ctxe_index.readers.json.leaps import FILLER_KEY, LONGEST_ESCAPE, OBJECT, Leap
from ctxe_index.readers.json.page import Bookmark, Entry, Limits, NoSuchValue, Page, Phase, Validation
from ctxe_index.readers.json.pointer import index_named
from ctxe_index.readers.json.scanner import Expect, Fault, Kind, Scanner
from ctxe_index.readers.marks import foreign_encoding

MAX_KEY_BYTES = 4096
MAX_PREVIEW = 240
PREVIEW_BYTES = 4096
"""Enough for a full preview of a deeply indented value."""
COMMENTED_PREVIEW_BYTES = 16 << 10
"""Enough for the options that `tsc --init` writes, nearly all of them as comments."""
MOST_KEYS_SEEN = 1000


class Pager:
    def __init__(
        self, file: FileBytes, dialect: Dialect, keys: Sequence[str], bookmark: Bookmark, limits: Limits
    ) -> None:
        self._file = file
        self._dialect = dialect
        self._keys = keys
        self._indices = [index_named(key) for key in keys]
        self._bookmark = replace(bookmark)
        self._limits = limits
        self._scanner = Scanner(file, dialect, bookmark.scan, bookmark.scan.position + limits.scan_bytes)
        self._page = Page(self._bookmark)
        self._keys_seen: list[str] = []
        self._start = bookmark.scan.position
        self._first_value_start: int | None = None
        self._checking_from: int | None = None

    def read(self, cancellation: Cancellation) -> Page:
        page, bookmark = self._page, self._bookmark
        try:
            page.validation = self._scan(cancellation)
        except Fault as fault:
            page.validation, page.fault = "budget_exhausted" if fault.is_limit else "invalid", fault
        if bookmark.value_start is not None and page.validation != "incomplete":
            entry = self._entry(bookmark.value_start, has_ended=False)
            page.unfinished = entry if self._has_room(entry) else None
        if bookmark.phase is Phase.LISTING:
            page.has_comments = self._scanner.met_comment
        bookmark.scan = self._scanner.state
        return page

    def _scan(self, cancellation: Cancellation) -> Validation:
        scanner, deadline = self._scanner, time.monotonic() + self._limits.seconds
        if self._start == 0 and (encoding := foreign_encoding(self._file)):
            raise Fault(f"the file is {encoding}; JSON must be saved as UTF-8", 0)
        while not (verdict := self._verdict()):
            if cancellation.is_set():
                return "cancelled"
            is_late = time.monotonic() >= deadline and scanner.position > self._start
            if scanner.at_stop or is_late or self._is_held_up():
                return "incomplete" if self._bookmark.phase is Phase.CHECKING else "budget_exhausted"
            self._advance()
        return verdict

    def _verdict(self) -> Validation | None:
        """List a value that has just ended, and say whether the page is done."""
        scanner, bookmark = self._scanner, self._bookmark
        if bookmark.phase is Phase.LISTING and len(scanner.stack) == bookmark.level:
            ended = bookmark.value_start if scanner.expect is Expect.SEPARATOR else None
            if ended is not None and not self._list(ended):
                return "incomplete"
            # A full page goes on as far as the next entry, so that no cursor leads to nothing.
            if self._is_full and scanner.at_next_entry:
                return "incomplete"
        if bookmark.phase is Phase.CHECKING:
            if self._checking_from is None:
                self._checking_from, self._page.has_comments = scanner.position, scanner.met_comment
            if scanner.finished:
                return "complete"
            if self._least_document_end - self._checking_from > self._limits.spare_bytes:
                return "incomplete"
        return None

    def _is_held_up(self) -> bool:
        """Whether the page has new keys to show, and should not keep them waiting for a huge file's long values."""
        start, position, limits = self._bookmark.value_start, self._scanner.position, self._limits
        if start is None or start < self._start or self._file.size - position <= limits.patient_bytes:
            return False
        if self._first_value_start is None:
            self._first_value_start = start
        return position - self._first_value_start > limits.spare_bytes

    @property
    def _is_full(self) -> bool:
        return len(self._page.entries) == self._limits.entries

    @property
    def _least_document_end(self) -> int:
        return self._file.size

    def _advance(self) -> None:
        scanner, bookmark = self._scanner, self._bookmark
        watched = scanner.stack[bookmark.level - 1 : bookmark.level]
        if scanner.expect is not Expect.SEPARATOR or not self._take_shortcut():
            self._step()
        if len(scanner.stack) < bookmark.level:
            if bookmark.phase is Phase.SEEKING:
                kind: Kind = "object" if OBJECT in watched else "array"
                raise NoSuchValue(bookmark.level - 1, kind, bookmark.count, self._keys_seen)
            bookmark.phase, bookmark.level = Phase.CHECKING, len(scanner.stack)

    def _take_shortcut(self) -> bool:
        scanner, bookmark = self._scanner, self._bookmark
        if bookmark.phase is not Phase.LISTING:
            return scanner.leap(bookmark.level - 1, self._pass_over)
        if len(scanner.stack) > bookmark.level:
            return scanner.leap(bookmark.level)
        if positions := None if self._is_full else scanner.plain_entry():
            bookmark.key_start, bookmark.key_end, bookmark.value_start = positions
            bookmark.count += 1
        return positions is not None

    def _step(self) -> None:
        scanner, bookmark = self._scanner, self._bookmark
        start, stack, expected = scanner.position, scanner.stack, scanner.expect
        began = scanner.step()
        if len(stack) != bookmark.level:
            return
        if began == "key" or expected is Expect.KEY_TEXT:
            bookmark.key_start, bookmark.key_end = start if began else bookmark.key_start, scanner.position
            length = bookmark.key_end - bookmark.key_start - 1 - (scanner.expect is Expect.COLON)
            if bookmark.phase is Phase.LISTING and length > MAX_KEY_BYTES:
                raise Fault(f"a key is longer than {MAX_KEY_BYTES} bytes", bookmark.key_start, is_limit=True)
        elif began is not None:
            self._begin_value(began, start)

    def _begin_value(self, kind: Kind, start: int) -> None:
        bookmark = self._bookmark
        if bookmark.phase is Phase.CHECKING:
            if self._in_object and self._page.repeated_key_at is None and self._is_on_path():
                self._page.repeated_key_at = bookmark.key_start
            return
        bookmark.count += 1
        if bookmark.phase is Phase.LISTING:
            bookmark.value_start = start
        elif bookmark.level == 0 or self._is_on_path():
            if bookmark.level == len(self._keys):
                bookmark.phase, bookmark.kind, self._scanner.met_comment = Phase.LISTING, kind, False
            bookmark.count, self._keys_seen = 0, []
            if kind in ("object", "array"):
                bookmark.level += 1
            elif bookmark.phase is Phase.LISTING:
                bookmark.value_start = start
            else:
                raise NoSuchValue(bookmark.level, kind)

    def _is_on_path(self) -> bool:
        """Whether the value that has just begun is the one that the pointer names at this level."""
        bookmark = self._bookmark
        if not self._in_object:
            return bookmark.count - 1 == self._indices[bookmark.level - 1]
        wanted = self._keys[bookmark.level - 1]
        if bookmark.key_end - bookmark.key_start > max(LONGEST_ESCAPE * len(wanted.encode()) + 2, MAX_KEY_BYTES):
            return False
        key = self._key()
        if len(self._keys_seen) < MOST_KEYS_SEEN:
            self._keys_seen.append(key)
        return key == wanted

    def _pass_over(self, leap: Leap) -> bool:
        """Account for a leap through the watched container, unless the pointer's next key lies in it."""
        bookmark = self._bookmark
        if self._in_object:
            keys = islice(leap.outermost, max(MOST_KEYS_SEEN - len(self._keys_seen), 0))
            self._keys_seen += (key[:MAX_PREVIEW] for key in keys if key != FILLER_KEY)
            return self._keys[bookmark.level - 1] not in leap.outermost or self._page.repeated_key_at is not None
        if bookmark.phase is Phase.SEEKING:
            wanted = self._indices[bookmark.level - 1]
            if wanted is not None and bookmark.count + leap.items_begun > wanted:
                return False
            bookmark.count += leap.items_begun
        return True

    def _list(self, start: int) -> bool:
        """Put the value that has just ended on the page, if there is room."""
        bookmark, page, entry = self._bookmark, self._page, self._entry(start)
        if bookmark.kind in ("object", "array"):
            if not self._has_room(entry):
                return False
            page.entries.append(entry)
        else:
            page.scalar, bookmark.phase = entry, Phase.CHECKING
        bookmark.value_start, bookmark.key_start, bookmark.key_end = None, 0, 0
        return True

    def _has_room(self, entry: Entry) -> bool:
        return self._limits.has_room(entry) or not (self._page.entries or self._page.bad_records)

    def _entry(self, start: int, has_ended: bool = True) -> Entry:
        bookmark, end, commented = self._bookmark, self._value_end, self._dialect is Dialect.COMMENTS
        key = self._key() if bookmark.kind == "object" else str(bookmark.count - 1) if bookmark.kind == "array" else ""
        most = COMMENTED_PREVIEW_BYTES if commented else PREVIEW_BYTES
        data = self._file.read(start, min(end, start + most))
        # No string holds a line break, so the white space around one is never a value's own.
        lines = (as_strict(data, b"")[0] if commented else data).splitlines()
        # The scanner has seen that all of it is UTF-8, but its last character may be cut.
        text = b"".join(line.strip() for line in lines).decode(errors="ignore")
        whole = has_ended and end - start <= most and len(text) <= MAX_PREVIEW
        return Entry(key, start, end, text if whole else text[: MAX_PREVIEW - 1] + "…", whole)

    @property
    def _value_end(self) -> int:
        return self._scanner.position

    @property
    def _in_object(self) -> bool:
        return self._bookmark.level > 0 and self._scanner.stack[self._bookmark.level - 1] == OBJECT

    def _key(self) -> str:
        key: str = json.loads(self._file.read(self._bookmark.key_start, self._bookmark.key_end).decode())
        return key
