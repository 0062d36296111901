"""Hides IPython's own syntax in a notebook, so that the rest parses as Python. No line or column moves."""

import re

from ctxe_index.syntax.masking import blank

_RUNS_PYTHON = rb"(?:time|timeit|capture|prun|lprun|memit|debug)\b"
_FOREIGN_CELL = re.compile(rb"(?ms)^(# %%%% cell \d+\n\s*)(%%%%(?!%s)\w.*?)(?=^# %%%% cell \d|\Z)" % _RUNS_PYTHON)
_TIMED = re.compile(rb"(?m)^([ \t]*)(%%%s(?: +-\w(?: *\d+)?)* +)(?=\S)" % _RUNS_PYTHON)
# `% x` and `!= x` are the second line of an expression.
_COMMAND = re.compile(rb"(?m)^([ \t]*(?:[\w, ]+= *)?)((?:%%?[A-Za-z]|!(?!=))(?>\\\n|.)*+|\?+[\w.]+|[\w.]+\?+)$")


def without_magics(script: bytes) -> bytes:
    script = _FOREIGN_CELL.sub(lambda cell: cell[1] + blank(cell[2]), script)
    # A statement that does nothing keeps the indentation, and the statement that is timed can follow it.
    script = _TIMED.sub(lambda line: line[1] + b"0;".ljust(len(line[2])), script)
    return _COMMAND.sub(lambda line: line[1] + b"0" + blank(line[2][1:]), script)
