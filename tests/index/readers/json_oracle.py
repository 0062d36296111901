"""Holds the JSON pager to the standard parser. The property tests and the fuzzer share it."""

import json

from ctxe_index.errors import Cancellation
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.json.cursors import Cursors
from ctxe_index.readers.json.pager import Limits, NoSuchValue, Place, read_page

ABSENT = object()


def _refuse(constant):
    raise ValueError(constant)


def parse(data):
    """Objects are tuples of pairs, so that duplicate keys stay. Numbers stay as they are spelled."""
    text = data.decode("utf-8-sig")
    return json.loads(
        text, object_pairs_hook=tuple, parse_constant=_refuse, parse_int=str.encode, parse_float=str.encode
    )


def entries_of(value):
    if isinstance(value, list):
        return [(str(index), item) for index, item in enumerate(value)]
    return list(value) if isinstance(value, tuple) else []


def all_pages(path, keys=(), limits=Limits(1000)):  # noqa: B008
    """Each page goes on from the last through a cursor and a newly opened file, as real ones do."""
    pages, cursor, cursors_seen = [], None, set()
    while True:
        with FileBytes(str(path)) as file:
            cursors = Cursors(b"key", file, "")
            place = cursors.open(cursor) if cursor else Place()
            page = read_page(file, keys, place, limits, Cancellation())
        assert 0 <= page.place.scan.position - place.scan.position <= limits.scan_bytes
        assert len(page.entries) <= limits.entries
        pages.append(page)
        if not page.has_more:
            return pages
        cursor = cursors.seal(page.place)
        assert cursor not in cursors_seen
        cursors_seen.add(cursor)


def check_against_parser(path, data, keys, limits):
    path.write_bytes(data)
    try:
        wanted, valid = parse(data), True
    except (ValueError, RecursionError):
        wanted, valid = ABSENT, False
    for key in keys:
        wanted = next((value for name, value in entries_of(wanted) if name == key), ABSENT)
    try:
        pages = all_pages(path, keys, limits)
    except NoSuchValue:
        assert wanted is ABSENT
        return
    last = pages[-1]
    if last.fault and last.fault.is_limit:
        assert data.count(b"[") + data.count(b"{") > 128 or len(data) > 4096
    elif not valid:
        assert last.validation == "invalid"
        assert last.fault.position <= len(data)
    else:
        assert last.validation == "complete"
        assert wanted is not ABSENT
        entries = [entry for page in pages for entry in page.entries]
        assert [(entry.key, parse(data[entry.start : entry.end])) for entry in entries] == entries_of(wanted)
        assert all(parse(e.preview.encode()) == parse(data[e.start : e.end]) for e in entries if e.whole)
        assert last.place.count == len(entries)
        scalars = [parse(data[page.scalar.start : page.scalar.end]) for page in pages if page.scalar]
        assert scalars == ([] if isinstance(wanted, list | tuple) else [wanted])
