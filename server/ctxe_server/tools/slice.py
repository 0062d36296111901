"""project_slice_read: a window of any file's bytes, at an offset, at its end, or around a hit."""

from typing import Any, Literal, NotRequired

import attrs

from ctxe_index.base.errors import InputError
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.readers.file import FileBytes
from ctxe_index.readers.marks import foreign_encoding
from ctxe_index.readers.search import Budget, Search, Status, find_literal, find_pattern
from ctxe_index.readers.windows import Window, end_of_whole_characters, first_invalid_byte, read_window
from ctxe_server.calls.call import Call
from ctxe_server.calls.definition import Result, Tool, argument, root_argument
from ctxe_server.calls.on_disk import credit_file, name_of_file
from ctxe_server.calls.paging import FRAME_BYTES, fitting_length
from ctxe_server.render.text import counted

MAX_WINDOW = 16 << 20
MAX_SEARCH_BYTES, REGEX_BYTES = 64 << 20, 16 << 20
MAX_SEARCH_MS = 10_000
MAX_LITERAL, MAX_REGEX = 65_536, 256
MAX_MATCH_SHOWN = 64 << 10
"""`.*` matches a whole bundle, and must not pour it into the answer."""
NUL_SAMPLE = 4096


@attrs.frozen
class Arguments:
    path: str = argument("file", positional=True, everyday=True)
    start_bytes: int = argument("first byte", 0, minimum=0, everyday=True)
    length_bytes: int | None = argument("window size", None, minimum=1, maximum=MAX_WINDOW, everyday=True)
    mode: Literal["window", "tail"] = argument("tail: the file's end", "window", everyday=True)
    find: str | None = argument("text to jump to, any case", None, everyday=True)
    re: bool = argument("find is a regex", False)
    find_from: int | None = argument("byte to search from (default: the window's start)", None, minimum=0)
    context_before: int = argument("bytes to show before a hit", 256, minimum=0, maximum=MAX_WINDOW)
    search_max_bytes: int | None = argument(
        "most bytes to search (default: 64 MiB, regex 16 MiB)", None, minimum=1, maximum=MAX_SEARCH_BYTES
    )
    search_budget_ms: int = argument("most time to search", 1000, minimum=1, maximum=MAX_SEARCH_MS)
    root: str | None = root_argument()


class Slice(Result):
    snippet: str
    byteOffset: int
    lengthBytes: int
    totalBytes: int
    nextByteOffset: int
    rangeAdjusted: bool
    requestedStartBytes: int
    requestedLengthBytes: int
    invalidByteOffset: NotRequired[int]
    encoding: NotRequired[str]
    tailOffset: NotRequired[int]
    hitByteOffset: NotRequired[int]
    searchStatus: Status | Literal["not_requested"]
    searchComplete: bool
    searchScope: Literal["none", "remaining_file", "bounded_regex_window"]
    searchByteStart: int
    searchByteEnd: int
    scannedBytes: int
    nextFindFrom: NotRequired[int]
    searchDiagnostic: NotRequired[str]


def run(arguments: Arguments, call: Call) -> Slice:
    settings = call.enter_to_read(arguments.root, arguments.path)
    length = arguments.length_bytes or settings.slice_bytes
    with FileBytes(str(call.readable_file(arguments.path))) as file:
        start = _inside(file, "startBytes", arguments.start_bytes)
        if arguments.mode == "tail":
            start = max(start, file.size - length)
        search = _search(arguments, call, file, start)
        window = read_window(file, *(_around(search, arguments, length) if search else (start, start + length)))
        window = _shown_whole(window, file, call.caller.max_bytes)
        result = _result(arguments, length, file, window, search)
        result["text"] = _text(arguments, call, name_of_file(call, file), result, search)
        if window.text:
            credit_file(call, file)
            call.instead_of(estimate_tokens(window.text))
    return result


def _shown_whole(window: Window, file: FileBytes, most: int | None) -> Window:
    """A window that the client would cut is shortened here, so that its continuation follows on."""
    while most and (length := fitting_length(window.text, most - FRAME_BYTES)) < len(window.text):
        window = read_window(
            file, window.start, window.start + (window.end - window.start) * length // len(window.text) - 4
        )
    return window


def _inside(file: FileBytes, name: str, offset: int) -> int:
    if offset > file.size:
        cure = f"give at most {file.size}, or 0 if the file was cut or replaced"
        raise InputError(f"{name} {offset} is past the end of the file, which has {counted(file.size, 'byte')}; {cure}")
    return offset


def _search(arguments: Arguments, call: Call, file: FileBytes, start: int) -> Search | None:
    if arguments.find is None:
        return None
    kind, most = ("a regex", MAX_REGEX) if arguments.re else ("a literal", MAX_LITERAL)
    if not 0 < len(arguments.find) <= most:
        raise InputError(f"find must have 1 to {most} characters as {kind}, not {len(arguments.find)}")
    if arguments.find_from is not None:
        start = _inside(file, "findFrom", arguments.find_from)
    size = arguments.search_max_bytes or (REGEX_BYTES if arguments.re else MAX_SEARCH_BYTES)
    budget = Budget(size, arguments.search_budget_ms / 1000)
    if arguments.re:
        return find_pattern(file, arguments.find, start, budget, call.cancellation, call.workspace.workers)
    return find_literal(file, arguments.find, start, budget, call.cancellation)


def _around(search: Search, arguments: Arguments, length: int) -> tuple[int, int]:
    """The window grows to hold the hit. A miss has an empty one."""
    if (hit := search.hit) is None:
        return search.start, search.start
    start = max(hit.start - arguments.context_before, 0)
    held = min(hit.stop, hit.start + MAX_MATCH_SHOWN) if arguments.re else hit.stop
    return start, max(start + length, held)


def _result(arguments: Arguments, length: int, file: FileBytes, window: Window, search: Search | None) -> Slice:
    searched = range(search.start, search.end) if search else range(0)
    result = Slice(
        text="",
        snippet=window.text,
        byteOffset=window.start,
        lengthBytes=window.end - window.start,
        totalBytes=file.size,
        nextByteOffset=window.end,
        rangeAdjusted=window.adjusted,
        requestedStartBytes=arguments.start_bytes,
        requestedLengthBytes=length,
        searchStatus=search.status if search else "not_requested",
        searchComplete=search is not None and search.status in ("matched", "not_found"),
        searchScope="none" if search is None else "bounded_regex_window" if arguments.re else "remaining_file",
        searchByteStart=searched.start,
        searchByteEnd=searched.stop,
        scannedBytes=len(searched),
    )
    if window.invalid_at is not None:
        result["invalidByteOffset"] = window.invalid_at
    if encoding := foreign_encoding(file):
        result["encoding"] = encoding
    if arguments.mode == "tail":
        result["tailOffset"] = end_of_whole_characters(file)
    if search is not None:
        if search.hit is not None:
            result["hitByteOffset"] = search.hit.start
        if search.resume is not None:
            result["nextFindFrom"] = search.resume
        cautions = (
            None if encoding else _diagnostic(arguments, search, file.size),
            _encoding_doubt(arguments, search, file),
        )
        if any(cautions):
            result["searchDiagnostic"] = "\n".join(filter(None, cautions))
    return result


def _encoding_doubt(arguments: Arguments, search: Search, file: FileBytes) -> str | None:
    """Why the search may have missed text that the file holds. Most encodings spell ASCII alike."""
    if encoding := foreign_encoding(file):
        return f"the file is {encoding}, and find matches only UTF-8; convert a copy to search it"
    if search.hit is not None:
        return None
    if b"\0" in file.read(0, NUL_SAMPLE):
        return "the file has NUL bytes, as UTF-16 and binary files do, and find matches only UTF-8"
    is_ascii = not arguments.re and (arguments.find or "").isascii()
    invalid_at = None if is_ascii else first_invalid_byte(file, search.start, search.end)
    return None if invalid_at is None else f"the file is not UTF-8 at byte {invalid_at}, and find matches only UTF-8"


def _diagnostic(arguments: Arguments, search: Search, total: int) -> str | None:
    if search.status in ("byte_budget", "time_budget"):
        by_time = search.status == "time_budget"
        name, most = ("searchBudgetMs", MAX_SEARCH_MS) if by_time else ("searchMaxBytes", MAX_SEARCH_BYTES)
        if not arguments.re:
            return f"stopped by {name} with {counted(total - search.end, 'byte')} unsearched"
        otherwise = "simplify the regex" if by_time else "move findFrom on"
        return f"the regex search was stopped; raise the budget {name} (at most {most}), or {otherwise}"
    if arguments.re and search.hit is not None and search.hit.stop == search.end < total:
        return "the match ends where the searched window does, not the file; raise searchMaxBytes to be sure of it"
    if arguments.re and search.hit is None and (arguments.find or "").startswith("^"):
        return "^ is the start of the searched window; put (?m) first to match at each line"
    return None


def _text(arguments: Arguments, call: Call, name: str, result: Slice, search: Search | None) -> str:
    total, end = result["totalBytes"], result["nextByteOffset"]
    if search is not None and search.hit is None:
        if "encoding" in result:
            return f"{name}: {result['searchDiagnostic']}"
        verdict = "no hit" if result["searchComplete"] else "no hit yet"
        lines = [f"{name}: {verdict} in bytes {search.start}-{search.end} of {total}"]
    else:
        lines = [f"{name} bytes {result['byteOffset']}-{end} of {total}{_remarks(arguments, result)}"]
        if result["snippet"]:
            lines.append(result["snippet"])
    if "searchDiagnostic" in result:
        lines.append(result["searchDiagnostic"])

    def again(**changes: Any) -> str:
        same = {"path": arguments.path, "length_bytes": arguments.length_bytes, "root": arguments.root}
        return call.continuation(TOOL.name, **{**same, **changes})

    if search is None:
        if "tailOffset" in result and end >= result["tailOffset"]:
            lines.append(f"later, for what is appended: {again(start_bytes=result['tailOffset'])}")
        elif end < total:
            lines.append(f"{counted(total - end, 'byte')} left: {again(start_bytes=end)}")
        return "\n".join(lines)
    if search.hit is not None and search.hit.stop > end:
        lines.append(f"the match runs on to byte {search.hit.stop}: {again(start_bytes=end)}")
    if search.resume is not None and search.resume < total:
        onward = attrs.evolve(arguments, find_from=search.resume, start_bytes=0, mode="window")
        lines.append(f"{'search on' if search.hit is None else 'next hit'}: {again(**attrs.asdict(onward))}")
    return "\n".join(lines)


def _remarks(arguments: Arguments, result: Slice) -> str:
    remarks = []
    if "hitByteOffset" in result:
        remarks.append(f"hit at {result['hitByteOffset']}")
    if result["rangeAdjusted"]:
        remarks.append("moved forward to UTF-8 character boundaries")
    if "encoding" in result:
        remarks.append(f"the file is {result['encoding']}, not UTF-8, so its text is garbled")
    elif "invalidByteOffset" in result:
        remarks.append(f"the file is not UTF-8 at byte {result['invalidByteOffset']} (shown as \ufffd)")
    if arguments.find is None and (arguments.re or arguments.find_from is not None):
        remarks.append("no search without find")
    return "".join(f", {remark}" for remark in remarks)


TOOL: Tool[Arguments, Slice] = Tool(
    "project_slice_read", "Read or search bytes of any file, however large: logs, bundles.", Arguments, run
)
