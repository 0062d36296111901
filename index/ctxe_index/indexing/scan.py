"""Turns one file into what is stored of it."""

import json
import os
import re
from functools import partial
from importlib import import_module

from ctxe_index.base.notebooks import NOTEBOOK, NOTEBOOK_ALLOWANCE, problem_of
from ctxe_index.base.paths import extension_of, stem_of
from ctxe_index.base.source import Source, is_binary, open_regular
from ctxe_index.base.stamps import UNSETTLED, settled_stamp
from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.languages import load_language
from ctxe_index.model.facts import NAMED_BY_FILE, Facts, Symbol
from ctxe_index.model.languages import CONFIG_FORMATS, OUTLINED
from ctxe_index.model.scans import Scan
from ctxe_index.syntax.conflicts import facts_of_both_sides
from ctxe_index.syntax.extents import with_doubts_marked
from ctxe_index.syntax.parsing import ERRORS
from ctxe_index.workers.pool import Failure

PARSE_SECONDS = 10
MAX_CONTEXT = 400
MINIFIED_LINE_LENGTH = 400
MINIFIED_STATEMENTS_A_LINE = 5
_STRING_OR_COMMENT = re.compile(rb"""(["'`])(?>(?!\1)[^\\\n]|\\.)*+\1?|(?<![^\s;])//.*""")


class Unreadable(Exception):
    """The file has no bytes to parse. `scan` is what to store instead."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan


def read_file(file: str, max_bytes: int) -> tuple[str, bytes]:
    """The file's stamp and bytes."""
    most = max_bytes * NOTEBOOK_ALLOWANCE if extension_of(file) == NOTEBOOK else max_bytes
    try:
        # By path, as the sweep does: on Windows, `fstat` may give another ctime.
        status = os.stat(file)
        stamp = settled_stamp(status)
        if status.st_size > most:
            raise Unreadable(Scan(stamp, None, "unparsed", f"too large: over maxScanBytes ({max_bytes})"))
        with open_regular(file) as stream:
            return stamp, stream.read(min(os.fstat(stream.fileno()).st_size, most))
    except OSError as error:
        raise Unreadable(Scan(UNSETTLED, None, "pending", error.strerror)) from None


def failed_scan(failure: Failure) -> Scan:
    return Scan("", None, "failed", f"the parser failed: {failure.reason}")


def load_parser() -> None:
    """Runs in a worker, ahead of its first file."""
    import_module("tree_sitter")


def scan_file(file: str, max_bytes: int, extension: str) -> Scan:
    """Runs in a worker."""
    try:
        stamp, data = read_file(file, max_bytes)
    except Unreadable as error:
        return error.scan
    source = Source.from_bytes(data, file)
    scan = named_after(file, scan_text(source.text, extension))
    return scan._replace(stamp=stamp, digest=source.digest, size=len(data), lossy=source.lossy)


def scan_text(text: str, extension: str) -> Scan:
    """Runs in a worker."""
    source = text.encode()
    if is_binary(source):
        return Scan("", None, "unparsed", "binary")
    if OUTLINED[extension].name == "javascript" and _is_minified(source):
        return Scan("", None, "unparsed", "minified")
    if OUTLINED[extension].name == "json" and len(source) > MINIFIED_LINE_LENGTH * (10 * source.count(b"\n") + 2):
        return Scan("", None, "unparsed", "minified")
    if extension == NOTEBOOK and (problem := problem_of(text)):
        return Scan("", None, "unparsed", problem)
    facts = facts_of_both_sides(source, partial(_extract, extension=extension))
    tokens, symbols, statements = estimate_tokens(text), list(map(tuple, facts.symbols)), _statements(facts, text)
    return Scan("", None, "parsed", None, tokens, symbols, statements, facts.provides)


def named_after(path: str, scan: Scan) -> Scan:
    whole = Symbol._make(scan.symbol_rows[0]) if scan.symbol_rows else None
    if not whole or whole.name != NAMED_BY_FILE or whole.kind != "class":
        return scan
    whole = whole._replace(name=stem_of(path), signature=f"{whole.signature} {stem_of(path)}")
    return scan._replace(symbol_rows=[tuple(whole), *scan.symbol_rows[1:]])


def _is_minified(source: bytes) -> bool:
    """Long lines of many statements. What stands in a string or a comment is no statement."""
    lines = source.count(b"\n") + 1
    if len(source) <= MINIFIED_LINE_LENGTH * (lines + 1):
        return False
    code = _STRING_OR_COMMENT.sub(b"", source)
    statements = code.count(b";") + code.count(b"){")
    return len(code) > MINIFIED_LINE_LENGTH and statements > MINIFIED_STATEMENTS_A_LINE * lines


def _extract(source: bytes, extension: str) -> Facts:
    errors, language = ERRORS.count, OUTLINED[extension]
    facts = load_language(language).extract(source, extension)
    if ERRORS.count == errors or language.prose or extension in CONFIG_FORMATS:
        return facts
    return facts._replace(symbols=with_doubts_marked(facts.symbols, source))


def _statements(facts: Facts, text: str) -> str:
    lines = text.split("\n", max((statement.line for statement in facts.imports), default=0))
    rows = [(*statement, lines[statement.line - 1].strip()[:MAX_CONTEXT]) for statement in facts.imports]
    return json.dumps(rows, separators=(",", ":"))
