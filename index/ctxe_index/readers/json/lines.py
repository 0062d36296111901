"""Pages through JSON Lines as through an array. Each line that is not blank is a record, and a document of its own."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from itertools import islice

from ctxe_index.base.errors import Cancellation
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.json.dialects import Dialect
from ctxe_index.readers.json.page import Bookmark, Entry, Limits, NoSuchValue, Page, Phase, Validation
from ctxe_index.readers.json.pager import PREVIEW_BYTES, Pager
from ctxe_index.readers.json.pointer import index_named
from ctxe_index.readers.json.scanner import STEP_BYTES, Expect, Fault, Skipping

COUNTED_BYTES = 256 << 10
_BLANKS = b" \t\r"
_RECORD = re.compile(rb"\n[ \t\r]*+(?=[^\n])")


class LinePager(Pager):
    """The first key of a pointer is a record's index. The lines before that record are counted, and not parsed."""

    def __init__(
        self, file: FileBytes, dialect: Dialect, keys: Sequence[str], bookmark: Bookmark, limits: Limits
    ) -> None:
        super().__init__(file, dialect, keys[1:], bookmark, limits)
        self._lists_records = not keys
        self._index = index_named(keys[0]) if keys else None
        self._out_of_room = False
        if bookmark == Bookmark():
            self._bookmark.phase, self._bookmark.kind = Phase.BETWEEN_RECORDS, None if keys else "array"

    def read(self, cancellation: Cancellation) -> Page:
        try:
            page = super().read(cancellation)
        except NoSuchValue as miss:
            miss.depth += self._bookmark.phase is not Phase.BETWEEN_RECORDS
            raise
        if page.bad_records:
            is_invalid = not all(fault.is_limit for fault in page.bad_records.values())
            page.validation = "invalid" if is_invalid else "budget_exhausted"
        elif page.validation == "complete" and page.bookmark.first_fault is not None:
            page.validation, page.fault = (
                "invalid",
                Fault("an earlier record could not be read", page.bookmark.first_fault),
            )
        return page

    def _verdict(self) -> Validation | None:
        scanner, bookmark = self._scanner, self._bookmark
        if bookmark.phase is Phase.BETWEEN_RECORDS:
            if scanner.position < self._file.size:
                return None
            if not self._lists_records:
                raise NoSuchValue(0, "array", bookmark.count)
            bookmark.phase = Phase.CHECKING
            return "complete"
        if not self._lists_records:
            return super()._verdict()
        if bookmark.value_start is None:
            return "incomplete" if self._is_full else None
        if scanner.finished:
            if not self._list(bookmark.value_start):
                return "incomplete"
            self._leave_record()
            return self._verdict()
        return None

    def _advance(self) -> None:
        scanner, bookmark = self._scanner, self._bookmark
        if bookmark.phase is Phase.BETWEEN_RECORDS:
            self._count_records()
        elif not self._lists_records:
            super()._advance()
        else:
            if bookmark.value_start is None:
                bookmark.value_start, bookmark.count = scanner.position, bookmark.count + 1
            try:
                if not scanner.leap(0):
                    scanner.step()
            except Fault as fault:
                self._pass_over_record(fault)

    def _count_records(self) -> None:
        """Go one block on, or to the first byte of the wanted record if that is in the block."""
        scanner, bookmark = self._scanner, self._bookmark
        if scanner.position == 0 and self._file.read(0, len(BOM_UTF8)) == BOM_UTF8:
            scanner.position = len(BOM_UTF8)
            return
        wanted = bookmark.count if self._lists_records else self._index
        block = scanner.ahead(STEP_BYTES if self._lists_records else COUNTED_BYTES)
        lines = block if scanner.skipping else b"\n" + block
        count = len(_RECORD.findall(lines))
        if wanted is None or bookmark.count + count <= wanted:
            bookmark.count += count
            scanner.position += len(block)
            in_record = b"\n" not in lines or lines.rpartition(b"\n")[2].strip(_BLANKS)
            scanner.skipping = Skipping.LINE if in_record else Skipping.NOTHING
        else:
            record = next(islice(_RECORD.finditer(lines), wanted - bookmark.count, None))
            scanner.position += record.end() - (len(lines) - len(block))
            scanner.skipping = Skipping.NOTHING
            bookmark.phase = Phase.LISTING if self._lists_records else Phase.SEEKING

    def _pass_over_record(self, fault: Fault) -> None:
        bookmark = self._bookmark
        self._page.bad_records[bookmark.count - 1] = fault
        self._out_of_room = not self._limits.has_room(Entry(str(bookmark.count), 0, fault.position, fault.cause, False))
        if bookmark.first_fault is None:
            bookmark.first_fault = fault.position
        self._leave_record()

    def _leave_record(self) -> None:
        scanner, bookmark = self._scanner, self._bookmark
        scanner.stack, scanner.expect, scanner.skipping = b"", Expect.VALUE, Skipping.LINE
        bookmark.phase, bookmark.value_start = Phase.BETWEEN_RECORDS, None

    @property
    def _is_full(self) -> bool:
        return self._out_of_room or len(self._page.entries) + len(self._page.bad_records) == self._limits.entries

    @property
    def _value_end(self) -> int:
        end = self._scanner.position
        if not self._lists_records:
            return end
        # A record is listed only when the rest of its line has proved blank.
        tail = self._file.read(max(end - PREVIEW_BYTES, self._bookmark.value_start or 0), end)
        return end - len(tail) + len(tail.rstrip(_BLANKS))

    @property
    def _least_document_end(self) -> int:
        return self._scanner.position
