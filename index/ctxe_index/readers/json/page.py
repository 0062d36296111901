"""One bounded page of the entries at a pointer, and the bookmark from which the next page goes on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from ctxe_index.readers.json.scanner import Fault, Kind, ScanState

Validation = Literal["complete", "incomplete", "invalid", "budget_exhausted", "cancelled"]


class Phase(IntEnum):
    SEEKING = 0
    """On the way to the pointer."""
    LISTING = 1
    CHECKING = 2
    """Past the pointer's value, on the way to the end of the document. No page follows."""
    BETWEEN_RECORDS = 3
    """In JSON Lines, on the way to the next record that is wanted."""


@dataclass
class Bookmark:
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
    first_fault: int | None = None
    """In JSON Lines, the byte at which a listed record first could not be read."""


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
    """Asked for each entry in turn. A page takes its first entry whatever the answer."""
    scan_bytes: int = 1 << 62
    seconds: float = 20.0
    """What ends a page that has found nothing yet. A limit in bytes would end some that could still arrive."""
    spare_bytes: int = 16 << 20
    """What a page may scan when it already has an answer."""
    patient_bytes: int = 256 << 20
    """With no more of the file left than this, a page waits for the end of any value, to list what follows it."""


@dataclass
class Page:
    bookmark: Bookmark
    validation: Validation = "incomplete"
    entries: list[Entry] = field(default_factory=list)
    scalar: Entry | None = None
    """The pointer's value, where it is no container."""
    unfinished: Entry | None = None
    """The value in which the scan stopped, as far as it came."""
    fault: Fault | None = None
    """What ended the paging."""
    bad_records: dict[int, Fault] = field(default_factory=dict)
    """By index, the lines of JSON Lines that were passed over."""
    has_comments: bool = False
    """Whether any were left out of what is listed."""
    repeated_key_at: int | None = None
    """A later twin of a key on the pointer's path. Most parsers keep the last; a stream can only follow the first."""

    @property
    def has_more(self) -> bool:
        return self.bookmark.phase is not Phase.CHECKING and self.fault is None

    @property
    def first_fault(self) -> Fault | None:
        return next(iter(self.bad_records.values()), self.fault)


@dataclass
class NoSuchValue(Exception):
    depth: int
    """How many of the pointer's keys lead somewhere."""
    kind: Kind
    """Of the value that they lead to."""
    count: int = 0
    keys_seen: Sequence[str] = ()
