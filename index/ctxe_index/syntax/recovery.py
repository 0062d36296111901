"""Confines a syntax error to its own statement, where a grammar's recovery would lose far more."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from ctxe_index.syntax.brackets import without_strays
from ctxe_index.syntax.masking import erase, masked
from ctxe_index.syntax.parsing import parse

_TOKEN = re.compile(rb"[(\[{}\])]|\n[ \t]*+(?=[^\s)\]}.{:?&|=])(?!(?:else|catch|finally|where|get|set)\b)")
_GOES_ON = re.compile(rb"(?:[=(:&|+.]|->|^\s*@[\w.:]+(?:\(.*\))?)\s*\Z")
_MAX_DEPTH = 40
_MAX_PARSED_BYTES = 8_000_000

Span = tuple[int, int]
Plainer = Callable[[bytes], Iterator[bytes]]


class Recovery:
    """Tries each statement alone inside the headers that enclose it, and blanks those that do not parse.

    `skipped` is for `masked`. `plainer` gives simpler forms of a header that fails; without it, the header stays.
    """

    def __init__(self, source: bytes, skipped: re.Pattern[bytes], grammar: str, plainer: Plainer | None = None) -> None:
        source = without_strays(source, skipped.pattern)
        self._source, self._code = bytearray(source), masked(source, skipped)
        self._grammar, self._plainer = grammar, plainer
        self._budget = _MAX_PARSED_BYTES

    def repaired(self) -> bytes:
        self._repair_block((0, len(self._source)), b"", b"", 0)
        return bytes(self._source)

    def _repair_block(self, block: Span, before: bytes, after: bytes, depth: int) -> None:
        for start, end in self._statements(*block):
            if not self._fits(before, bytes(self._source[start:end]), after):
                self._repair_statement(start, end, before, after, depth)

    def _repair_statement(self, start: int, end: int, before: bytes, after: bytes, depth: int) -> None:
        blocks = list(self._blocks(start, end)) if depth < _MAX_DEPTH else []
        if not self._fits(before, b"".join(self._around(start, end, blocks)), after):
            if blocks and not self._plainer:
                return
            blocks = blocks[-1:]
            header_end = blocks[0][0] - 1 if blocks else end
            rest = b"{}" if blocks else b""
            forms = self._plainer(self._code[start:header_end]) if self._plainer else ()
            plain = next((form for form in forms if self._fits(before, form + rest, after)), None)
            if plain is None:
                erase(self._source, start, end)
                return
            self._source[start:header_end] = plain
            erase(self._source, blocks[0][1] + 1 if blocks else end, end)
        pieces = self._around(start, end, blocks)
        for index, block in enumerate(blocks, 1):
            self._repair_block(block, before + b"".join(pieces[:index]), b"".join(pieces[index:]) + after, depth + 1)

    def _fits(self, before: bytes, statement: bytes, after: bytes) -> bool:
        self._budget -= len(before) + len(statement) + len(after)
        # The members of an enum follow a semicolon.
        trials = (b"%s%s%s\n%s\n" % (before, gap, statement, after) for gap in (b"", b";"))
        return self._budget < 0 or any(not parse(trial, self._grammar).has_error for trial in trials)

    def _around(self, start: int, end: int, blocks: list[Span]) -> list[bytes]:
        """The text before, between and after the contents of blocks."""
        edges = [start, *(edge for block in blocks for edge in block), end]
        return [bytes(self._source[first:last]) for first, last in zip(edges[::2], edges[1::2], strict=True)]

    def _statements(self, start: int, end: int) -> Iterator[Span]:
        """Each ends where its code does, so that the comments below it stay with the next."""
        cuts, depth, indent = [start], 0, len(self._code)
        for token in _TOKEN.finditer(self._code, start, end):
            if token[0][0] != ord("\n"):
                depth += 1 if token[0] in b"([{" else -1
            elif not depth and len(token[0]) <= indent:
                indent = len(token[0])
                written = self._code[cuts[-1] : token.start()].rstrip()
                last_line = written.rpartition(b"\n")[2]
                if written and not _GOES_ON.search(last_line):
                    cuts.append(cuts[-1] + len(written))
        return pairwise([*cuts, end])

    def _blocks(self, start: int, end: int) -> Iterator[Span]:
        """The contents of the outermost braces."""
        depth = opened = 0
        for brace in re.finditer(rb"[{}]", self._code[start:end]):
            depth += 1 if brace[0] == b"{" else -1
            if brace[0] == b"{" and depth == 1:
                opened = start + brace.end()
            elif brace[0] == b"}" and depth == 0:
                yield opened, start + brace.start()
