"""Finds the lines of a file that match a pattern, in bounded memory."""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from operator import itemgetter
from typing import Any, BinaryIO, NamedTuple

import webencodings

from ctxe_index.base.source import Source, is_binary, open_regular
from ctxe_index.text.patterns import Pattern
from ctxe_index.text.words import without_odd_letters

WHOLE_BYTES = 8 << 20
"""A larger file is read in pieces, and so is a longer line."""
OVERLAP = 4096
"""Characters that two pieces of one line share."""
MARGIN = 400
"""Characters of a line that a hit keeps on each side of its match."""


class Hit(NamedTuple):
    line: int
    column: int
    """Where the match starts in `text`, in characters."""
    text: str
    cut: int = 0
    """How many characters of the line stand before `text`."""


class FileHits(NamedTuple):
    path: str
    total: int = 0
    hits: Sequence[Hit] = ()
    """The first ones."""
    digest: bytes | None = None
    lossy: bool = False
    problem: str | None = None
    """Why the file, or a part of it, was not searched."""
    overlong: int = 0
    """How many characters the matching lines have beyond what a hit can keep."""


_Match = tuple[int, str, int, int]
"""A hit before its line is cut: most hits of a flood are only counted."""


class BadPattern(NamedTuple):
    reason: str


def scan_files(
    root: str, files: Sequence[tuple[str, str | None]], pattern: Pattern, keep: int
) -> list[FileHits] | BadPattern:
    """Runs in a worker, unless the pattern is plain. A file may come with its text. `keep` bounds all their hits."""
    try:
        _compiled(pattern.expression, pattern.ignore_case, pattern.is_plain)
    except Exception as error:  # The regex module has no one class for what compiling may raise.
        return BadPattern(str(error) or type(error).__name__)
    found = []
    for path, text in files:
        own = _scan_file(root, path, pattern, keep) if text is None else scan_text(path, text, pattern, keep)
        keep -= len(own.hits)
        found += [own] if own.total or own.problem else []
    return found


def scan_text(path: str, text: str, pattern: Pattern, keep: int) -> FileHits:
    return _collected(path, _matches(text, pattern), keep)


def _scan_file(root: str, path: str, pattern: Pattern, keep: int) -> FileHits:
    try:
        with open_regular(os.path.join(root, path)) as stream:
            if (size := os.fstat(stream.fileno()).st_size) > WHOLE_BYTES:
                return _scan_stream(path, stream, pattern, keep)
            source = Source.from_bytes(stream.read(size), path)
    except FileNotFoundError:
        return FileHits(path)
    except OSError as error:
        return FileHits(path, problem=error.strerror)
    return scan_text(path, source.text, pattern, keep)._replace(digest=source.digest, lossy=source.lossy)


def _scan_stream(path: str, stream: BinaryIO, pattern: Pattern, keep: int) -> FileHits:
    search = _compiled(pattern.expression, pattern.ignore_case, pattern.is_plain).search
    split_lines: list[int] = []

    def matches() -> Iterator[_Match]:
        line, cut, rest, is_found = 1, 0, "", False
        for piece in chain(_pieces(stream), [None]):
            rest += "\n" if piece is None else piece
            if cut and "\n" in rest:
                head, _, rest = rest.partition("\n")
                if not is_found and (match := search(head, 1)):
                    yield line, head, match.start(), cut
                line, cut, is_found = line + 1, 0, False
            whole, ended, rest = rest.rpartition("\n")
            if ended and (whole or piece is not None):
                yield from _matches(whole + ended, pattern, line)
                line += whole.count("\n") + 1
            if len(rest) > WHOLE_BYTES:
                # Starting at 1 keeps `^` from matching, and a match at the very end may owe that to `$`.
                if not is_found and (match := search(rest, min(cut, 1))) and match.end() < len(rest):
                    is_found = True
                    yield line, rest, match.start(), cut
                split_lines.append(line)
                cut, rest = cut + len(rest) - OVERLAP, rest[-OVERLAP:]

    found = _collected(path, matches(), keep)
    if split_lines and not pattern.is_plain:
        return found._replace(
            problem=f"line {split_lines[0]} is huge, so a match of over {OVERLAP} characters is missed"
        )
    return found


def _pieces(stream: BinaryIO) -> Iterator[str]:
    texts, _ = webencodings.iter_decode(iter(partial(stream.read, WHOLE_BYTES // 4), b""), "utf-8")
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(newlines.decode, texts)
    yield newlines.decode("", final=True)


def is_binary_start(data: bytes, *, is_source: bool) -> bool:
    """By a file's first bytes. A source may hold a stray NUL in a string, and UTF-16 is full of them."""
    if b"\0" not in data:
        return False
    start = webencodings.decode(data, "utf-8")[0].encode()
    return is_binary(start) if is_source else b"\0" in start


def _collected(path: str, matches: Iterator[_Match], keep: int) -> FileHits:
    kept: list[Hit] = []
    total = overlong = 0
    for total, match in enumerate(matches, 1):
        if total <= keep:
            kept.append(_hit(*match))
        if len(match[1]) > 2 * MARGIN:
            overlong += len(match[1]) - 2 * MARGIN
    return FileHits(path, total, kept, overlong=overlong)


def _matches(text: str, pattern: Pattern, first_line: int = 1) -> Iterator[_Match]:
    """A match never spans lines, so each line is tried alone."""
    search = _compiled(pattern.expression, pattern.ignore_case, pattern.is_plain).search
    starts = _candidate_lines(text, pattern)
    if starts is None:
        lines = text.removesuffix("\n").split("\n") if text else []
        for number, match in filter(itemgetter(1), enumerate(map(search, lines), first_line)):
            yield number, match.string, match.start(), 0
        return
    number, counted = first_line, 0
    for start in starts:
        end = text.find("\n", start)
        line = text[start:end] if end >= 0 else text[start:]
        if match := search(line):
            number, counted = number + text.count("\n", counted, start), start
            yield number, line, match.start(), 0


def _candidate_lines(text: str, pattern: Pattern) -> list[int] | None:
    """Where the lines start that hold a literal of the pattern, or pass its sieve. None where all must be tried."""
    literals = {max(branch, key=len, default="") for branch in pattern.branches}
    finders: list[Callable[[int], int]]
    if min(map(len, literals)) < 2 or (pattern.any_case and not all(map(str.isascii, literals))):
        if pattern.sieve is None:
            return None
        search = _compiled(f"(?m){pattern.sieve}", pattern.ignore_case, pattern.is_plain).search
        finders = [lambda start: match.start() if (match := search(text, start)) else -1]
    elif pattern.any_case:
        # A byte for each character, and far quicker than the text's own `lower`.
        folded = without_odd_letters(text).encode("ascii", "replace").lower()
        finders = [partial(folded.find, literal.lower().encode()) for literal in literals]
    else:
        finders = [partial(text.find, literal) for literal in literals]
    starts = set()
    for find in finders:
        start = 0
        while start < len(text) and (at := find(start)) >= 0:
            starts.add(text.rfind("\n", 0, at) + 1)
            start = text.find("\n", at) + 1 or len(text)
    return sorted(starts - {len(text)})


def _hit(number: int, line: str, at: int, cut: int) -> Hit:
    start = max(at - MARGIN, 0)
    return Hit(number, at - start, line[start : at + MARGIN], cut + start)


@lru_cache(maxsize=16)
def _compiled(expression: str, ignore_case: bool, is_plain: bool) -> Any:
    if is_plain:
        return re.compile(expression, re.IGNORECASE if ignore_case else 0)
    import regex

    return regex.compile(expression, regex.IGNORECASE if ignore_case else 0, cache_pattern=False)
