"""Holds the JSON pager to the standard parser. The property tests and the fuzzer share it."""

import json
import re

from ctxe_index.base.errors import Cancellation
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.json import read_page
from ctxe_index.readers.json.cursors import Cursors
from ctxe_index.readers.json.dialects import Dialect, dialect_of
from ctxe_index.readers.json.page import Bookmark, Limits, NoSuchValue
from ctxe_index.readers.json.scanner import LOOKAHEAD

ABSENT = object()
TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*"|//[^\r\n]*|/\*.*?\*/|.', re.DOTALL)


def _refuse(constant):
    raise ValueError(constant)


def without_extras(data):
    """A space for each comment and trailing comma."""
    tokens = [b" " if token.startswith((b"//", b"/*")) else token for token in TOKEN.findall(data)]
    solid = [at for at, token in enumerate(tokens) if token.strip(b" \t\r\n")]
    for before, at, after in zip(solid, solid[1:], solid[2:], strict=False):
        if tokens[at] == b"," and tokens[after] in (b"]", b"}") and tokens[before] not in (b"[", b"{"):
            tokens[at] = b" "
    return b"".join(tokens)


def parse(data, dialect=Dialect.STRICT):
    """Objects are tuples of pairs, so that duplicate keys stay. Numbers stay as they are spelled."""
    text = (without_extras(data) if dialect is Dialect.COMMENTS else data).decode()
    return json.loads(
        text, object_pairs_hook=tuple, parse_constant=_refuse, parse_int=str.encode, parse_float=str.encode
    )


def parse_or_absent(data, dialect):
    try:
        return parse(data, dialect)
    except (ValueError, RecursionError):
        return ABSENT


def entries_of(value):
    if isinstance(value, list):
        return [(str(index), item) for index, item in enumerate(value)]
    return list(value) if isinstance(value, tuple) else []


def all_pages(path, keys=(), limits=Limits(1000)):  # noqa: B008
    """Each page goes on from the last through a cursor and a newly opened file, as real ones do."""
    pages, cursor, cursors_seen = [], None, set()
    dialect = dialect_of(path.name)
    while True:
        with FileBytes(str(path)) as file:
            cursors = Cursors(b"key", file, dialect, "")
            bookmark = cursors.open(cursor) if cursor else Bookmark()
            page = read_page(file, dialect, keys, bookmark, limits, Cancellation())
            cursor = cursors.seal(page.bookmark) if page.has_more else None
        assert 0 <= page.bookmark.scan.position - bookmark.scan.position <= limits.scan_bytes
        assert len(page.entries) + len(page.bad_records) <= limits.entries
        pages.append(page)
        if not page.has_more:
            return pages
        assert cursor not in cursors_seen
        cursors_seen.add(cursor)


def check_against_parser(path, data, keys, limits):
    """The path's name gives the dialect."""
    path.write_bytes(data)
    dialect, content = dialect_of(path.name), data.removeprefix(b"\xef\xbb\xbf")
    if dialect is not Dialect.LINES:
        wanted = parse_or_absent(content, dialect)
        valid = wanted is not ABSENT
    elif data.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")):
        wanted, valid = ABSENT, False
    else:
        wanted = [parse_or_absent(line, dialect) for line in content.split(b"\n") if line.strip(b" \t\r")]
        valid = all(record is not ABSENT for name, record in entries_of(wanted) if not keys or name == keys[0])
    for key in keys:
        wanted = next((value for name, value in entries_of(wanted) if name == key), ABSENT)
    try:
        pages = all_pages(path, keys, limits)
    except NoSuchValue:
        assert wanted is ABSENT
        return
    last = pages[-1]
    is_hurried = limits.scan_bytes < len(data) + LOOKAHEAD or not (limits.seconds and limits.patient_bytes)
    if any(fault and fault.is_limit for page in pages for fault in (page.fault, *page.bad_records.values())):
        assert data.count(b"[") + data.count(b"{") > 128 or len(data) > 4096
        return
    if last.validation == "incomplete":
        # The page ran out before the rest was checked. What it did pass holds no fault.
        assert is_hurried
        unhurried = all_pages(path, keys)[-1]
        assert unhurried.validation == ("complete" if valid else "invalid")
        assert valid or unhurried.first_fault.position >= last.bookmark.scan.position
    else:
        assert last.validation == ("complete" if valid else "invalid")
        assert valid or last.first_fault.position <= len(data)
    if wanted is ABSENT:
        assert not valid
        return

    def value_of(entry):
        return parse(data[entry.start : entry.end], dialect)

    entries = [entry for page in pages for entry in page.entries]
    assert [(e.key, value_of(e)) for e in entries] == [pair for pair in entries_of(wanted) if pair[1] is not ABSENT]
    assert all(data[e.start : e.end] == data[e.start : e.end].strip() for e in entries)
    assert all(parse(entry.preview.encode()) == value_of(entry) for entry in entries if entry.whole)
    passed_over = [str(index) for page in pages for index in page.bad_records]
    assert passed_over == [name for name, value in entries_of(wanted) if value is ABSENT]
    assert last.bookmark.count == len(entries_of(wanted))
    scalars = [value_of(page.scalar) for page in pages if page.scalar]
    assert scalars == ([] if isinstance(wanted, list | tuple) else [wanted])
    if not is_hurried and len(pages) > 1:
        assert all(page.entries or page.bad_records for page in pages)
