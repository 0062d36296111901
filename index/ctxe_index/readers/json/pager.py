"""One bounded page of the entries at a pointer, and the place from which the next page goes on."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import islice
from typing import Literal, NamedTuple

from ctxe_index.errors import Cancellation
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.json.leaps import FILLER_KEY, LONGEST_ESCAPE, OBJECT, Leap
from ctxe_index.readers.json.pointer import index_named
from ctxe_index.readers.json.scanner import Expect, Fault, Kind, Scanner, ScanState

MAX_KEY_BYTES = 4096
MAX_PREVIEW = 240
PREVIEW_BYTES = 4096
"""Enough for a full preview of a deeply indented value."""
MOST_KEYS_SEEN = 1000

Validation = Literal["complete", "incomplete", "invalid", "budget_exhausted", "cancelled"]


class Phase(IntEnum):
    SEEKING = 0
    """On the way to the pointer."""
    LISTING = 1
    CHECKING = 2
    """Past the pointer's value, on the way to the end of the file."""


@dataclass
class Place:
    """All that one page hands to the next. Keys and previews are read again from their positions."""

    scan: ScanState = field(default_factory=ScanState)
    phase: Phase = Phase.SEEKING
    kind: Kind | None = None
    """Of the pointer's value."""
    level: int = 0
    """How many of the open containers lie on the pointer's path. The innermost of them is the one watched."""
    count: int = 0
    """How many entries of the watched container have begun."""
    key_start: int = 0
    key_end: int = 0
    value_start: int | None = None
    """Of an entry that has begun, and is on no page yet."""


class Entry(NamedTuple):
    key: str
    start: int
    end: int
    preview: str
    whole: bool
    """Whether the preview shows all of the value."""


class Limits(NamedTuple):
    entries: int
    has_room: Callable[[Entry], bool] = lambda _: True
    """Asked once for each entry in turn. A page takes its first entry whatever the answer."""
    scan_bytes: int = 16 << 20
    seconds: float = 2.0


@dataclass
class Page:
    place: Place
    validation: Validation = "incomplete"
    entries: list[Entry] = field(default_factory=list)
    scalar: Entry | None = None
    """The pointer's value, where it is no container."""
    fault: Fault | None = None
    repeated_key_at: int | None = None
    """A later twin of a key on the pointer's path. Most parsers keep the last; a stream can only follow the first."""

    @property
    def has_more(self) -> bool:
        return self.validation != "complete" and self.fault is None


@dataclass
class NoSuchValue(Exception):
    depth: int
    """How many of the pointer's keys lead somewhere."""
    kind: Kind
    """Of the value that they lead to."""
    count: int = 0
    keys_seen: Sequence[str] = ()


def read_page(file: FileBytes, keys: Sequence[str], place: Place, limits: Limits, cancellation: Cancellation) -> Page:
    return _Pager(file, keys, replace(place), limits).read(cancellation)


class _Pager:
    def __init__(self, file: FileBytes, keys: Sequence[str], place: Place, limits: Limits) -> None:
        self._file = file
        self._keys = keys
        self._indices = [index_named(key) for key in keys]
        self._place = place
        self._limits = limits
        self._scanner = Scanner(file, place.scan, place.scan.position + limits.scan_bytes)
        self._page = Page(place)
        self._keys_seen: list[str] = []

    def read(self, cancellation: Cancellation) -> Page:
        page = self._page
        try:
            page.validation = self._scan(cancellation)
        except Fault as fault:
            page.validation, page.fault = "budget_exhausted" if fault.is_limit else "invalid", fault
        self._place.scan = self._scanner.state
        return page

    def _scan(self, cancellation: Cancellation) -> Validation:
        scanner, place, entries = self._scanner, self._place, self._page.entries
        start, deadline = scanner.position, time.monotonic() + self._limits.seconds
        while True:
            if place.phase is Phase.LISTING and len(scanner.stack) == place.level:
                ended = place.value_start if scanner.expect is Expect.SEPARATOR else None
                if ended is not None and not self._list(ended):
                    return "incomplete"
                # A full page goes on as far as a comma, so that the last entry needs no empty page after it.
                if len(entries) == self._limits.entries and scanner.at_comma:
                    return "incomplete"
            if scanner.finished:
                return "complete"
            if cancellation.is_set():
                return "cancelled"
            if scanner.at_stop or (time.monotonic() >= deadline and scanner.position > start):
                return "budget_exhausted"
            self._advance()

    def _advance(self) -> None:
        scanner, place = self._scanner, self._place
        watched = scanner.stack[place.level - 1 : place.level]
        if scanner.expect is not Expect.SEPARATOR or not self._take_shortcut():
            self._step()
        if len(scanner.stack) < place.level:
            if place.phase is Phase.SEEKING:
                kind: Kind = "object" if OBJECT in watched else "array"
                raise NoSuchValue(place.level - 1, kind, place.count, self._keys_seen)
            place.phase, place.level = Phase.CHECKING, len(scanner.stack)

    def _take_shortcut(self) -> bool:
        scanner, place = self._scanner, self._place
        if place.phase is not Phase.LISTING:
            return scanner.leap(place.level - 1, self._pass_over)
        if len(scanner.stack) > place.level:
            return scanner.leap(place.level)
        if positions := scanner.plain_entry():
            place.key_start, place.key_end, place.value_start = positions
            place.count += 1
        return positions is not None

    def _step(self) -> None:
        scanner, place = self._scanner, self._place
        start, stack, expected = scanner.state
        began = scanner.step()
        if len(stack) != place.level:
            return
        if began == "key" or expected is Expect.KEY_TEXT:
            place.key_start, place.key_end = start if began else place.key_start, scanner.position
            length = place.key_end - place.key_start - 1 - (scanner.expect is Expect.COLON)
            if place.phase is Phase.LISTING and length > MAX_KEY_BYTES:
                raise Fault(f"a key is longer than {MAX_KEY_BYTES} bytes", place.key_start, is_limit=True)
        elif began is not None:
            self._begin_value(began, start)

    def _begin_value(self, kind: Kind, start: int) -> None:
        place = self._place
        if place.phase is Phase.CHECKING:
            if self._in_object and self._page.repeated_key_at is None and self._is_on_path():
                self._page.repeated_key_at = place.key_start
            return
        place.count += 1
        if place.phase is Phase.LISTING:
            place.value_start = start
        elif place.level == 0 or self._is_on_path():
            if place.level == len(self._keys):
                place.phase, place.kind = Phase.LISTING, kind
            place.count, self._keys_seen = 0, []
            if kind in ("object", "array"):
                place.level += 1
            elif place.phase is Phase.LISTING:
                place.value_start = start
            else:
                raise NoSuchValue(place.level, kind)

    def _is_on_path(self) -> bool:
        """Whether the value that has just begun is the one that the pointer names at this level."""
        place = self._place
        if not self._in_object:
            return place.count - 1 == self._indices[place.level - 1]
        wanted = self._keys[place.level - 1]
        if place.key_end - place.key_start > max(LONGEST_ESCAPE * len(wanted.encode()) + 2, MAX_KEY_BYTES):
            return False
        key = self._key()
        if len(self._keys_seen) < MOST_KEYS_SEEN:
            self._keys_seen.append(key)
        return key == wanted

    def _pass_over(self, leap: Leap) -> bool:
        """Account for a leap through the watched container, unless the pointer's next key lies in it."""
        place = self._place
        if self._in_object:
            keys = islice(leap.outermost, max(MOST_KEYS_SEEN - len(self._keys_seen), 0))
            self._keys_seen += (key[:MAX_PREVIEW] for key in keys if key != FILLER_KEY)
            return self._keys[place.level - 1] not in leap.outermost or self._page.repeated_key_at is not None
        if place.phase is Phase.SEEKING:
            wanted = self._indices[place.level - 1]
            if wanted is not None and place.count + leap.items_begun > wanted:
                return False
            place.count += leap.items_begun
        return True

    def _list(self, start: int) -> bool:
        """Put the value that has just ended on the page, if there is room."""
        place, page = self._place, self._page
        if place.kind in ("object", "array"):
            entry = self._entry(self._key() if self._in_object else str(place.count - 1), start)
            if not self._limits.has_room(entry) and page.entries:
                return False
            page.entries.append(entry)
        else:
            page.scalar, place.phase = self._entry("", start), Phase.CHECKING
        place.value_start, place.key_start, place.key_end = None, 0, 0
        return True

    def _entry(self, key: str, start: int) -> Entry:
        end = self._scanner.position
        # No string holds a line break, so the white space around one is never a value's own.
        lines = self._file.read(start, min(end, start + PREVIEW_BYTES)).splitlines()
        text = b"".join(line.strip() for line in lines).decode(errors="ignore")
        whole = end - start <= PREVIEW_BYTES and len(text) <= MAX_PREVIEW
        return Entry(key, start, end, text if whole else text[: MAX_PREVIEW - 1] + "…", whole)

    @property
    def _in_object(self) -> bool:
        return self._place.level > 0 and self._scanner.stack[self._place.level - 1] == OBJECT

    def _key(self) -> str:
        key: str = json.loads(self._file.read(self._place.key_start, self._place.key_end).decode())
        return key
