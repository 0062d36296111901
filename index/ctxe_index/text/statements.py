"""How far a statement reaches, judged by its brackets alone."""

import re
from collections.abc import Sequence

MAX_STATEMENT_LINES = 200

_BRACKET_OR_SKIPPED = re.compile(r"""(["'`])(?>\\.|(?!\1).)*+\1|(?:^|\s)(?://|# ).*|[()\[\]]""")


def statement_end(lines: Sequence[str], line: int) -> int:
    """The line on which the round and square brackets that a line opens are closed: the end of a call or header."""
    depth = 0
    for number, text in enumerate(lines[line - 1 : line + MAX_STATEMENT_LINES], line):
        for mark in _BRACKET_OR_SKIPPED.finditer(text[:2000]):
            depth = max(depth + (mark[0] in "([") - (mark[0] in ")]"), 0)
        if not depth:
            return number
    return line
