"""Makes edits in a file's bytes as they are stored, so that nothing else in it changes."""

import codecs
import re
from collections.abc import Sequence

from ctxe_index.base.errors import InputError
from ctxe_index.base.notebooks import NOTEBOOK
from ctxe_index.base.paths import extension_of
from ctxe_index.base.source import Source, decode_exactly
from ctxe_index.model.edits import Edit, edited


def edited_bytes(data: bytes, path: str, edits: Sequence[Edit]) -> bytes:
    """The edits are of `Source.from_bytes(data, path)`. Line ends, byte order mark and encoding stay."""
    source = Source.from_bytes(data, path)
    try:
        codec = "utf-8" if source.lossy else decode_exactly(data, path)[1].removesuffix("-sig")
        mark = codecs.BOM_UTF8 * data.startswith(codecs.BOM_UTF8)
        # UTF-16's mark decodes as a character, and bytes that are not UTF-8 come back as they were.
        stored = data.removeprefix(mark).decode(codec, "surrogateescape")
        pieces, lines = re.split(r"(\r\n|\r|\n)", stored), source.lines
        for number in {edit.line for edit in edits}:
            own = [edit for edit in edits if edit.line == number]
            pieces[2 * number - 2] = _edited_line(pieces[2 * number - 2], lines[number - 1], own, path)
        result = mark + "".join(pieces).encode(codec, "surrogateescape")
        is_exact = mark + stored.encode(codec, "surrogateescape") == data
    except UnicodeEncodeError:
        raise InputError(f"to has a letter that the encoding of {path} lacks") from None
    except (UnicodeError, IndexError):
        is_exact = False
    if not is_exact or Source.from_bytes(result, path).text != edited(source.text, edits):
        raise InputError(f"{path}:{edits[0].line} is stored in a form that cannot be edited in place; edit it first")
    return result


def _edited_line(stored: str, line: str, edits: Sequence[Edit], path: str) -> str:
    """Columns differ where bytes were replaced, or JSON escapes the line. The n-th match in one is so in the other."""
    spans = []
    for edit in edits:
        escaped = r"(?<!\\)" if extension_of(path) == NOTEBOOK else ""
        pattern = re.compile(f"{escaped}(?={re.escape(edit.old)})")
        start = len(line.encode()[: edit.column].decode())
        rank = sum(found.start() < start for found in pattern.finditer(line))
        spans.append(([found.start() for found in pattern.finditer(stored)][rank], edit))
    for start, edit in sorted(spans, reverse=True):
        stored = stored[:start] + edit.new + stored[start + len(edit.old) :]
    return stored
