"""The lines and symbols of one file. A file that the caller names is read with no index, so it may lie anywhere."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from ctxe_index.base.conflicts import conflicts_in
from ctxe_index.base.errors import InputError
from ctxe_index.base.notebooks import NOTEBOOK, cells_in
from ctxe_index.base.source import Source, is_binary, open_regular
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.overlay import LooseScans, extension_to_read, without_comments
from ctxe_index.model.facts import Symbol
from ctxe_index.model.languages import CONFIG_FORMATS, OUTLINED
from ctxe_index.queries.keys import is_config, keys_in
from ctxe_server.calls.call import Call
from ctxe_server.inputs.paths import PLACE
from ctxe_server.render.budget import budget_for
from ctxe_server.render.excerpts import Saved, SourceFile

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View

MAX_TEXT_BYTES = 16 << 20
JSON_EXTENSIONS = (".json", ".jsonl", ".ndjson")


def split_place(call: Call, text: str) -> tuple[str, str | None]:
    """A path and the line or lines that follow it, unless a file has that whole name."""
    place = PLACE.fullmatch(text)
    return (place[1], place[2]) if place and not on_disk(call, text) else (text, None)


def on_disk(call: Call, text: str) -> Path | None:
    """What exists at a path argument, whether or not the caller may read it."""
    path = call.absolute(text, "path")
    return path if os.path.lexists(path) else None


def unsaved_text(call: Call, text: str) -> tuple[str, Source] | None:
    try:
        path = call.project_path(text, "path")
    except InputError:
        return None
    source = call.workspace.buffers.below(str(call.root)).get(path)
    return (path, source) if source else None


def named_file(call: Call, text: str, *, parsed: bool) -> SourceFile:
    saved, buffer = None, unsaved_text(call, text)
    if buffer is None:
        saved, source = _saved_text(call, text)
        # The path may be a symlink to a file with unsaved text.
        buffer = unsaved_text(call, str(saved.file)) or (call.spelled(saved.file), source)
    path, source = buffer
    call.lossy_files.update([path] if source.lossy else [])
    extension = extension_to_read(path.replace(os.sep, "/"), source, call.settings.index_options())
    symbols, reason = _symbols(call, path, extension, source) if parsed else ((), None)
    conflicts = conflicts_in(source.text.encode())
    return SourceFile(path, _lines(source), source.unsaved, symbols, reason, saved, conflicts, extension)


def cells_of(file: SourceFile) -> list[Symbol]:
    """A notebook's cells, each with its first line as its signature."""
    cells = cells_in("\n".join(file.lines)) if file.extension == NOTEBOOK else []
    symbols = []
    for number, kind, first, last in cells:
        start = next(
            filter(None, (line.removeprefix("#" if kind else "").strip() for line in file.lines[first:last])), ""
        )
        symbols.append(
            Symbol(f"cell {number}", "heading", "", 0, first, first, 0, last, f"cell {number}: {start[:60]}")
        )
    return symbols


def styled(call: Call, file: SourceFile, *, numbered: bool, comments: bool) -> SourceFile:
    """As excerpts show it. A notebook is always numbered, since the JSON between its cells is left out."""
    replaced: dict[int, str] = {}
    remark = ""
    if not comments:
        text = "\n".join(file.lines)
        can_parse = file.extension in OUTLINED and len(text) <= call.settings.max_scan_bytes
        rest = without_comments(text, file.extension, call.workspace.workers, call.cancellation) if can_parse else None
        replaced, remark = rest or {}, "(comments kept: not parsed)" if rest is None else "(no comments)" * bool(rest)
    if cells := cells_of(file):
        inside = {number for cell in cells for number in range(cell.line, cell.end_line + 1)}
        replaced |= dict.fromkeys(set(range(1, len(file.lines) + 1)) - inside, "")
    return file._replace(numbered=numbered or bool(cells), replaced=replaced, remark=remark)


def credit(call: Call, file: SourceFile) -> None:
    """Say that the answer spares its caller a file that they named."""
    if file.saved:
        call.stands_for_file(*file.saved, estimate_tokens("\n".join([*file.lines, ""])))


def indexed_file(view: View, path: str) -> SourceFile:
    source = view.source(path)
    lines, conflicts = (_lines(source), conflicts_in(source.text.encode())) if source else ([], [])
    symbols = keys_in(view, path) if is_config(view, path) else view.symbols_in(path)
    return SourceFile(path, lines, view.is_unsaved(path), symbols, None, None, conflicts, view.types.extension(path))


def _lines(source: Source) -> list[str]:
    return source.text.removesuffix("\n").split("\n") if source.text else []


def _saved_text(call: Call, text: str) -> tuple[Saved, Source]:
    file = call.readable_file(text)
    most = max(MAX_TEXT_BYTES, call.settings.max_scan_bytes)
    try:
        with open_regular(file) as stream:
            status = os.fstat(stream.fileno())
            source = Source.from_bytes(stream.read(status.st_size), file.name) if status.st_size <= most else None
    except OSError as error:
        raise InputError(f"path {text} cannot be read: {error.strerror}") from None
    if source is None or is_binary(source.text[:8192].encode()):
        cause = "binary" if source else f"over {most >> 20} MiB"
        tool = "project_json_read" if not source and file.suffix in JSON_EXTENSIONS else "project_slice_read"
        raise InputError(f"path {text} is {cause}; read it with {call.name_of(tool)}")
    return Saved(file, status), source


def _symbols(call: Call, path: str, extension: str, source: Source) -> tuple[Sequence[Symbol], str | None]:
    options = call.settings.index_options()
    if extension not in OUTLINED:
        return (), "unsupported language"
    if extension not in (*options.extensions, *CONFIG_FORMATS):
        return (), "not in includeExts"
    if len(source.text) > options.max_scan_bytes:
        return (), "over maxScanBytes"
    workspace = call.workspace
    scan = workspace.kept(LooseScans).of(path, extension, source, workspace.workers, call.cancellation)
    return scan.symbols, scan.reason


def slice_within_line(call: Call, file: SourceFile, line: int, column: int) -> str:
    """The call that reads on from a column, in characters."""
    if file.extension == NOTEBOOK:  # Its lines are not the file's bytes.
        budget = budget_for(file.lines[line - 1]) + 100
        return call.continuation("project_read", path=file.path, lines=str(line), budget=budget, root=call.root_to_name)
    offset = _byte_offset(call, file, line) + len(file.lines[line - 1][:column].encode())
    return call.continuation("project_slice_read", path=file.path, start_bytes=offset, root=call.root_to_name)


def _byte_offset(call: Call, file: SourceFile, line: int) -> int:
    """Where a line starts on disk, whatever the file's line ends are."""
    if line == 1 or file.unsaved:
        return sum(len(text.encode()) + 1 for text in file.lines[: line - 1])
    with open(call.readable_file(file.path), encoding="latin-1", newline="") as stream:
        return sum(map(len, islice(stream, line - 1)))
