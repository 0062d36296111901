"""project_json_read: one page of the entries of a JSON object or array, in a file of any size."""

import json
import re
from collections.abc import Callable, Sequence
from typing import NotRequired, TypedDict

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.json import read_page
from ctxe_index.readers.json.cursors import Cursors
from ctxe_index.readers.json.dialects import Dialect, dialect_of
from ctxe_index.readers.json.page import Bookmark, Entry, Limits, NoSuchValue, Page, Phase, Validation
from ctxe_index.readers.json.pointer import parse_pointer, spell_pointer
from ctxe_index.readers.json.scanner import Fault, Kind
from ctxe_server.calls.call import Call
from ctxe_server.calls.cursor_key import cursor_key
from ctxe_server.calls.definition import Result, Tool, argument, root_argument
from ctxe_server.calls.on_disk import credit_file, name_of_file
from ctxe_server.inputs.fields import suggestion
from ctxe_server.render.text import clipped, counted, shown

MAX_ENTRIES = 1000
MAX_OUTPUT_BYTES = 64 << 10
FIXED_OUTPUT_BYTES = 2 << 10
"""Room for all of a result that is neither an entry nor an argument said again."""
CONTAINER_PREVIEW = 100
"""In the text. A container's start shows its shape, and a pointer gives the rest."""
NAME_SHOWN = 120
SLICE = "project_slice_read"
ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")


@attrs.frozen
class Arguments:
    path: str = argument("file", positional=True, everyday=True)
    pointer: str = argument("JSON Pointer, as /a/0", "", positional=True, everyday=True)
    limit: int | None = argument("most entries (default: maxHits)", None, minimum=1, maximum=MAX_ENTRIES)
    cursor: str | None = argument("from the last page", None, everyday=True)
    root: str | None = root_argument()


class WireEntry(TypedDict):
    key: str
    byteStart: int
    byteEnd: int
    preview: str


class UnfinishedEntry(TypedDict):
    key: str
    byteStart: int
    preview: str


class BadLine(TypedDict):
    key: str
    error: str
    errorByte: int


class JsonPage(Result):
    topLevel: Kind | None
    entries: list[WireEntry]
    value: NotRequired[WireEntry]
    unfinished: NotRequired[UnfinishedEntry]
    badLines: NotRequired[list[BadLine]]
    hasMore: bool
    nextCursor: NotRequired[str]
    totalKeys: NotRequired[int]
    totalKeysKnown: bool
    validation: Validation
    error: NotRequired[str]
    errorByte: NotRequired[int]
    scannedBytes: int
    readBytes: int
    resumeByteOffset: NotRequired[int]


def run(arguments: Arguments, call: Call) -> JsonPage:
    settings = call.enter_to_read(arguments.root, arguments.path)
    keys = parse_pointer(arguments.pointer)
    with FileBytes(str(call.readable_file(arguments.path))) as file:
        name = name_of_file(call, file)
        dialect = dialect_of(arguments.path, file.path)
        cursors = Cursors(cursor_key(call), file, dialect, arguments.pointer)
        bookmark = cursors.open(arguments.cursor) if arguments.cursor else Bookmark()
        again = call.continuation(TOOL.name, **attrs.asdict(arguments))
        room = MAX_OUTPUT_BYTES - FIXED_OUTPUT_BYTES - 3 * len(json.dumps([name, again]))
        limits = Limits(arguments.limit or min(settings.max_hits, MAX_ENTRIES), _filling(room))
        try:
            with file.unchanged(may_grow=dialect is Dialect.LINES):
                page = read_page(file, dialect, keys, bookmark, limits, call.cancellation)
        except NoSuchValue as miss:
            raise InputError(_missing(arguments, call, keys, miss)) from None
        result = _result(page, page.bookmark.scan.position - bookmark.scan.position, file.bytes_read)
        if page.has_more:
            result["nextCursor"] = cursors.seal(page.bookmark)
        lines = [_heading(name, dialect, arguments.pointer, page), *_listing(page)]
        result["text"] = "\n".join([*lines, *_ending(arguments, call, page, result, dialect, file.size)])
        if page.entries or page.scalar:
            credit_file(call, file)
    return result


def _filling(room: int) -> Callable[[Entry], bool]:
    """Charges each entry for both of its places in the result, as the wire spells them."""

    def has_room(entry: Entry) -> bool:
        nonlocal room
        room -= len(json.dumps([_wire(entry), _line(entry)]))
        return room >= 0

    return has_room


def _wire(entry: Entry) -> WireEntry:
    return WireEntry(key=entry.key, byteStart=entry.start, byteEnd=entry.end, preview=entry.preview)


def _result(page: Page, scanned: int, read: int) -> JsonPage:
    is_counted = page.bookmark.phase is Phase.CHECKING and page.first_fault is None
    result = JsonPage(
        text="",
        topLevel=page.bookmark.kind,
        entries=[_wire(entry) for entry in page.entries],
        hasMore=page.has_more,
        totalKeysKnown=is_counted,
        validation=page.validation,
        scannedBytes=scanned,
        readBytes=read,
    )
    if page.scalar:
        result["value"] = _wire(page.scalar)
    if entry := page.unfinished:
        result["unfinished"] = UnfinishedEntry(key=entry.key, byteStart=entry.start, preview=entry.preview)
    if page.bad_records:
        result["badLines"] = [
            BadLine(key=str(index), error=fault.cause, errorByte=fault.position)
            for index, fault in page.bad_records.items()
        ]
    if is_counted:
        result["totalKeys"] = page.bookmark.count
    if fault := page.first_fault:
        result["error"], result["errorByte"] = fault.cause, fault.position
    if page.has_more or page.validation not in ("complete", "invalid"):
        result["resumeByteOffset"] = page.fault.position if page.fault else page.bookmark.scan.position
    return result


def _heading(name: str, dialect: Dialect, pointer: str, page: Page) -> str:
    bookmark = page.bookmark
    heading = f"{name} {_name(pointer)}" if pointer else name
    if page.validation == "invalid":
        heading += " (invalid JSON)"
    if page.has_comments:
        heading += " (comments left out)"
    if page.scalar:
        return f"{heading}: {bookmark.kind} {_preview(page.scalar)}"
    if bookmark.kind not in ("object", "array"):
        start = f" {_unfinished(page.unfinished)}" if page.unfinished else ""
        return f"{heading}: {bookmark.kind}{start}" if bookmark.kind else heading
    title, noun = f"{heading}: {bookmark.kind}", "key" if bookmark.kind == "object" else "item"
    if dialect is Dialect.LINES and not pointer:
        title, noun = f"{heading}: JSON Lines", "record"
    return f"{title}, {counted(bookmark.count, noun)}" if bookmark.phase is Phase.CHECKING and not page.fault else title


def _listing(page: Page) -> list[str]:
    lines = list(map(_line, page.entries))
    if page.bad_records:
        lines += (f"{index}: {_fault(fault, 'not read')}" for index, fault in page.bad_records.items())
        lines.sort(key=lambda line: int(line.partition(":")[0]))
    if page.unfinished and page.bookmark.kind in ("object", "array"):
        lines.append(f"{_name(page.unfinished.key, most=len(page.unfinished.key))}: {_unfinished(page.unfinished)}")
    return lines


def _fault(fault: Fault, if_limit: str) -> str:
    return f"{if_limit if fault.is_limit else 'invalid JSON'} at byte {fault.position}: {fault.cause}"


def _line(entry: Entry) -> str:
    return f"{_name(entry.key, most=len(entry.key))}: {_preview(entry)}"


def _name(key: str, most: int = NAME_SHOWN) -> str:
    """Bare where that cannot mislead, else as a JSON string."""
    key = clipped(key, most)
    if key and key.isprintable() and key == key.strip() and not key.startswith('"') and ": " not in key:
        return key
    return shown(json.dumps(key, ensure_ascii=False).encode(errors="backslashreplace").decode())


def _unfinished(entry: Entry) -> str:
    return f"{_legibly(clipped(entry.preview, CONTAINER_PREVIEW))} (from byte {entry.start})"


def _preview(entry: Entry) -> str:
    """Only a value that is cut needs its byte range."""
    text = clipped(entry.preview, CONTAINER_PREVIEW) if entry.preview.startswith(("[", "{")) else entry.preview
    cut = not entry.whole or text != entry.preview
    return _legibly(text) + (f" (bytes {entry.start}-{entry.end})" if cut else "")


def _legibly(preview: str) -> str:
    return shown(ESCAPES.sub(_letters, preview))


def _letters(escapes: re.Match[str]) -> str:
    """Many writers escape all that is not ASCII, which hides the words and costs several times the tokens."""
    text: str = json.loads(f'"{escapes[0]}"')
    return text if text.isprintable() and not text.isascii() else escapes[0]


def _ending(arguments: Arguments, call: Call, page: Page, result: JsonPage, dialect: Dialect, size: int) -> list[str]:
    def slice_from(start: int, length: int | None = None) -> str:
        return call.continuation(
            SLICE, path=arguments.path, start_bytes=start, length_bytes=length, root=arguments.root
        )

    lines = []
    if page.scalar and not page.scalar.whole:
        length = page.scalar.end - page.scalar.start
        lines.append(
            f"read it: {slice_from(page.scalar.start, length if length < call.settings.slice_bytes else None)}"
        )
    if page.repeated_key_at is not None:
        lines.append(f"a key of the pointer comes again at byte {page.repeated_key_at}; this is its first value")
    if fault := page.fault:
        lines.append(_fault(fault, "paging ends"))
        lines.append(f"read on as text: {slice_from(fault.position)}")
    elif page.has_more:
        left = counted(size - page.bookmark.scan.position, "byte")
        onward = attrs.evolve(arguments, cursor=result["nextCursor"])
        progress = _progress(page, arguments.pointer, dialect is Dialect.LINES)
        lines.append(f"{progress}, {left} left: {call.continuation(TOOL.name, **attrs.asdict(onward))}")
    elif page.validation in ("incomplete", "cancelled"):
        lines.append("the rest of the file is not checked")
    return lines


def _progress(page: Page, pointer: str, is_lines: bool) -> str:
    if page.validation == "cancelled":
        return "cancelled"
    if page.bookmark.kind is None:
        return f"scan budget spent on the way to the pointer{_reached(page.bookmark, pointer, is_lines)}"
    if page.unfinished:
        return "the last value goes on; for its end and whatever follows"
    return "scan budget spent" if page.validation == "budget_exhausted" else "more entries"


def _reached(bookmark: Bookmark, pointer: str, is_lines: bool) -> str:
    """A page that ends before the pointer has no entries to show, so it says how far it came."""
    if bookmark.phase is Phase.BETWEEN_RECORDS:
        return f", at record {bookmark.count}"
    parent = spell_pointer(parse_pointer(pointer)[: max(bookmark.level - 1, 0) + is_lines])
    return f", in entry {bookmark.count - 1} of {_name(parent) if parent else 'the root'}" if bookmark.count else ""


def _missing(arguments: Arguments, call: Call, keys: Sequence[str], miss: NoSuchValue) -> str:
    parent, key = spell_pointer(keys[: miss.depth]), keys[miss.depth]
    holder = f"pointer {_name(arguments.pointer)} does not exist: {_name(parent) if parent else 'the root'}"
    if miss.kind == "array":
        cure = f"give an index from 0 to {miss.count - 1}" if miss.count else "point at the array itself"
        return f"{holder} is an array of {counted(miss.count, 'item')}; {cure}"
    if miss.kind != "object":
        return f"{holder} is of type {miss.kind} and has no entries; point at it, not into it"
    near = suggestion(key, {_name(spell_pointer([seen])[1:]) for seen in miss.keys_seen})
    listing = call.continuation(TOOL.name, path=arguments.path, pointer=parent, root=arguments.root)
    return f"{holder} has no key {_name(key)}{near or f'; list its keys: {listing}'}"


TOOL: Tool[Arguments, JsonPage] = Tool(
    "project_json_read", "Page through the keys or items of a JSON file, however large.", Arguments, run
)
