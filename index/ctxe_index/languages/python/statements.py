"""Splits Python that does not parse into statements, by brackets and indentation alone."""

import re
from collections.abc import Iterator

MAX_NESTING = 100
"""Python's own limit on indentation. Each level parses its lines once more."""

_TOKEN = re.compile(
    rb'''"""(?>[^"\\]++|\\.|"(?!""))*+"""'''
    rb"""|'''(?>[^'\\]++|\\.|'(?!''))*+'''"""
    rb"""|"(?>[^"\\\n]++|\\.)*+"?|'(?>[^'\\\n]++|\\.)*+'?|\#[^\n]*|\\\n"""
    rb"|(?P<open>[(\[{])|(?P<close>[)\]}])|\n(?P<indent>[ \t]*+)(?=[^\n#])",
    re.DOTALL,
)
_NEVER_IN_BRACKETS = re.compile(rb"(?:def|class|import|async[ \t]+def)[ \t]|from[ \t]+\S+[ \t]+import\b")


class Statement:
    """A logical line with its decorators and all that is indented under it. Rows count from 0."""

    def __init__(self, start: int, head: int, head_end: int, row: int, last_row: int) -> None:
        self.start, self.first_row = start, row
        self.head, self.head_end, self.row = head, head_end, row
        self.end, self.last_row = head_end, last_row
        self.body: list[Statement] = []


def split_statements(source: bytes) -> list[Statement]:
    top: list[Statement] = []
    enclosing: list[tuple[int, Statement]] = []
    decorator = None
    for line in _logical_lines(source):
        indent = line.head - line.start
        if decorator and decorator.head - decorator.start == indent:
            line.start, line.first_row = decorator.start, decorator.first_row
        if source.startswith(b"@", line.head):
            line.head = line.start + indent
            decorator = line
            continue
        decorator = None
        while enclosing and (enclosing[-1][0] >= indent or len(enclosing) > MAX_NESTING):
            enclosing.pop()
        (enclosing[-1][1].body if enclosing else top).append(line)
        for _, outer in enclosing:
            outer.end, outer.last_row = line.end, line.last_row
        enclosing.append((indent, line))
    return top


def breaks_before_outdented(source: bytes) -> list[tuple[int, int]]:
    """The gaps of line breaks and comments in brackets that hold or precede a line left of their statement."""
    breaks = []
    for line in _logical_lines(source):
        margin = source[line.start : line.head]
        code_end = at = line.head
        for token in _TOKEN.finditer(source, line.head, line.head_end) if margin else ():
            if code := source[at : token.start()].rstrip():
                code_end = at + len(code)
            at = token.end()
            if token.lastgroup == "indent":
                below = source[code_end : at + 1].split(b"\n")[1:]
                if any(text.strip() and not text.startswith(margin) for text in below):
                    breaks.append((code_end, token.start("indent")))
            elif not token[0].startswith(b"#"):
                code_end = at
    return breaks


def without_comments_before_outdented(source: bytes) -> bytes:
    """The parser is not shown those comments, so no node would tell that they are no part of a signature."""
    blanked = bytearray(source)
    for start, end in breaks_before_outdented(source):
        blanked[start:end] = re.sub(rb".", b" ", source[start:end])
    return bytes(blanked)


def _logical_lines(source: bytes) -> Iterator[Statement]:
    starts = _line_starts(source)
    row = counted = 0
    for (start, head), (following, _) in zip(starts, [*starts[1:], (len(source), 0)], strict=False):
        row += source.count(b"\n", counted, start)
        counted, end = start, following
        while (above := source.rfind(b"\n", head, end)) >= 0 and source[above:end].lstrip()[:1] in (b"", b"#"):
            end = above
        yield Statement(start, head, end, row, row + source.count(b"\n", start, end))


def _line_starts(source: bytes) -> list[tuple[int, int]]:
    """Where each logical line and its first word start."""
    starts: list[tuple[int, int]] = []
    inside: list[tuple[int, int]] = []
    depth = 0
    for token in _TOKEN.finditer(b"\n" + source):
        if token.lastgroup == "open":
            depth += 1
        elif token.lastgroup == "close":
            depth = max(depth - 1, 0)
            if not depth:
                inside.clear()
        elif token.lastgroup == "indent":
            line = (token.start(), token.end() - 1)
            if depth and not _NEVER_IN_BRACKETS.match(source, line[1]):
                inside.append(line)
                continue
            starts += _after_open_bracket(source, starts, inside)
            starts.append(line)
            inside.clear()
            depth = 0
    return starts + _after_open_bracket(source, starts, inside)


def _after_open_bracket(
    source: bytes, starts: list[tuple[int, int]], inside: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """Of the lines after a bracket that never closes, those indented no further than its own line start anew."""
    if not inside or not starts:
        return []
    indent = starts[-1][1] - starts[-1][0]
    return [(start, head) for start, head in inside if head - start <= indent and source[head] not in b")]}"]
