"""Turns one file into what is stored of it."""

import json
import os
import re
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, Literal, NamedTuple

from ctxe_index.languages import BY_EXTENSION, extension_of
from ctxe_index.languages.conflicts import facts_of_both_sides
from ctxe_index.languages.extents import with_doubts_marked
from ctxe_index.languages.facts import Facts, Import, Symbol
from ctxe_index.languages.syntax import ERRORS
from ctxe_index.source import Source, open_regular
from ctxe_index.store.words import Words, words_of
from ctxe_index.tokens import estimate_tokens
from ctxe_index.tree.stamps import UNSETTLED, settled_stamp
from ctxe_index.workers.pool import Failure

PARSE_SECONDS = 10
MAX_CONTEXT = 400
MINIFIED_LINE_LENGTH = 400
MINIFIED_STATEMENTS_A_LINE = 5
_STRING_OR_COMMENT = re.compile(rb"""(["'`])(?>(?!\1)[^\\\n]|\\.)*+\1?|(?<![^\s;])//.*""")

State = Literal["parsed", "unparsed", "failed", "pending"]


class Statement(NamedTuple):
    """An import, with its line of source."""

    written: Import
    context: str


class Scan(NamedTuple):
    stamp: str
    digest: bytes | None
    state: State
    reason: str | None = None
    tokens: int = 0
    symbol_rows: Sequence[tuple[Any, ...]] = ()
    """The fields of each `Symbol`. Plain tuples are pickled three times faster."""
    statements: str = "[]"
    """JSON, for `statements_in`."""
    provides: Sequence[str] = ()
    words: Words | None = None
    size: int = 0
    lossy: bool = False

    @property
    def symbols(self) -> list[Symbol]:
        return list(map(Symbol._make, self.symbol_rows))

    @classmethod
    def failed(cls, failure: Failure) -> "Scan":
        return cls("", None, "failed", f"the parser failed: {failure.reason}")


class Unreadable(Exception):
    """The file has no bytes to parse. `scan` is what to store instead."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan


def read_file(file: str, max_bytes: int) -> tuple[str, bytes]:
    """The file's stamp and bytes."""
    try:
        # By path, as the sweep does: on Windows, `fstat` may give another ctime.
        status = os.stat(file)
        stamp = settled_stamp(status)
        if status.st_size > max_bytes:
            raise Unreadable(Scan(stamp, None, "unparsed", f"too large: over maxScanBytes ({max_bytes})"))
        with open_regular(file) as stream:
            return stamp, stream.read(min(os.fstat(stream.fileno()).st_size, max_bytes))
    except OSError as error:
        raise Unreadable(Scan(UNSETTLED, None, "pending", error.strerror)) from None


def load_parser() -> None:
    """Runs in a worker, ahead of its first file."""
    import_module("tree_sitter")


def scan_file(file: str, max_bytes: int) -> Scan:
    """Runs in a worker."""
    try:
        stamp, data = read_file(file, max_bytes)
    except Unreadable as error:
        return error.scan
    source = Source.from_bytes(data, file)
    scan = scan_text(source.text, extension_of(file.replace(os.sep, "/")))
    return scan._replace(stamp=stamp, digest=source.digest, size=len(data), lossy=source.lossy)


def scan_text(text: str, extension: str) -> Scan:
    """Runs in a worker."""
    source = text.encode()
    if is_binary(source):
        return Scan("", None, "unparsed", "binary")
    if BY_EXTENSION[extension].name == "javascript" and _is_minified(source):
        return Scan("", None, "unparsed", "minified")
    facts = facts_of_both_sides(source, partial(_extract, extension=extension))
    tokens, symbols, statements = estimate_tokens(text), list(map(tuple, facts.symbols)), _statements(facts, text)
    return Scan("", None, "parsed", None, tokens, symbols, statements, facts.provides, words_of(source))


def is_binary(data: bytes) -> bool:
    # Real sources hold a stray NUL in a string now and then.
    return data.count(b"\0", 0, 8192) > min(len(data), 8192) // 500


def _is_minified(source: bytes) -> bool:
    """Long lines of many statements. What stands in a string or a comment is no statement."""
    lines = source.count(b"\n") + 1
    if len(source) <= MINIFIED_LINE_LENGTH * (lines + 1):
        return False
    code = _STRING_OR_COMMENT.sub(b"", source)
    statements = code.count(b";") + code.count(b"){")
    return len(code) > MINIFIED_LINE_LENGTH and statements > MINIFIED_STATEMENTS_A_LINE * lines


def _extract(source: bytes, extension: str) -> Facts:
    errors, language = ERRORS.count, BY_EXTENSION[extension]
    facts = language.load().extract(source, extension)
    if ERRORS.count == errors or language.prose:
        return facts
    return facts._replace(symbols=with_doubts_marked(facts.symbols, source))


def statements_in(stored: str) -> list[Statement]:
    return [
        Statement(Import(specifier, line, tuple(names), form), context)
        for specifier, line, names, form, context in json.loads(stored)
    ]


def _statements(facts: Facts, text: str) -> str:
    lines = text.split("\n", max((statement.line for statement in facts.imports), default=0))
    rows = [(*statement, lines[statement.line - 1].strip()[:MAX_CONTEXT]) for statement in facts.imports]
    return json.dumps(rows, separators=(",", ":"))
