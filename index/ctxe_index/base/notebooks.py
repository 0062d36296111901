"""A Jupyter notebook as a script: its code as written, its prose as comments, and a marker above each cell.

Each line keeps the number that it has in the JSON, so that other tools agree with ours. Where the JSON holds several
on one line, the later ones move down.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

NOTEBOOK = ".ipynb"
NOTEBOOK_ALLOWANCE = 4
"""A notebook may be this many times as large as a source file, since most of it is output."""
_MARKER = r"(?m)^# %% cell (\d+)(?: \[(.+)\])?$"
_TOKEN = r'(?m)"(?>[^"\\\n]++|\\.)*+"(?P<colon>\s*:)?|[\[\]{}]|^(?P<conflict>[<|=>]{7}.*)'
_LANGUAGE_KEYS = (["metadata", "kernelspec", "language"], ["metadata", "language_info", "name"])


class Cell(NamedTuple):
    number: int
    kind: str
    """Empty for Python; else `markdown`, `raw`, or the language of the kernel."""
    first: int
    """The line of its marker."""
    last: int


class _Written:
    def __init__(self) -> None:
        self.kind = "code"
        self.pieces: list[tuple[int, str]] = []
        """The strings of its source, each with its row in the JSON."""


def cells_as_script(text: str) -> str:
    """A broken notebook gives the cells that can be read. Text that is no notebook stays as it is."""
    cells: list[_Written] = []
    language, is_notebook = "python", False
    for row, keys, token in _tokens(text):
        place = keys[2:] if keys[:1] == ["worksheets"] else keys  # Format 3 nests its cells.
        if keys in _LANGUAGE_KEYS and token[0] == '"':
            language = _string(token).lower()
        elif place[:1] != ["cells"]:
            continue
        elif place[1:] == [""] and token == "{":
            cells.append(_Written())
        elif cells and place[2:] == ["cell_type"]:
            cells[-1].kind = _string(token)
        elif cells and place[2:3] in (["source"], ["input"]) and token not in "[{":
            cells[-1].pieces.append((row, _string(token) if token[0] == '"' else f"{token}\n"))
        is_notebook |= place[:1] == ["cells"]
    lines: list[str] = []
    for number, cell in enumerate(cells, 1):
        kind = cell.kind if cell.kind != "code" else "" if "python" in language else language
        if own := list(_lines_of(cell)):
            lines += [""] * (own[0][0] - 1 - len(lines))
            lines.append(f"# %% cell {number}" + (f" [{' '.join(kind.split())}]" if kind else ""))
        for row, line in own:
            lines += [""] * (row - len(lines))
            lines.append(line if cell.kind == "code" else f"# {line}".rstrip())
    return "".join(f"{line}\n" for line in lines) if is_notebook else text


def cells_in(script: str) -> list[Cell]:
    markers = list(re.finditer(_MARKER, script))
    cells, line, counted = [], 1, 0
    for marker, end in zip(markers, [*(marker.start() for marker in markers[1:]), len(script)], strict=False):
        line, counted = line + script.count("\n", counted, marker.start()), marker.start()
        cells.append(Cell(int(marker[1]), marker[2] or "", line, line + script[counted:end].rstrip().count("\n")))
    return cells


def problem_of(script: str) -> str | None:
    """Why a notebook cannot be read as Python."""
    kinds = {cell.kind for cell in cells_in(script)}
    if script.strip() and not kinds:
        return "not a notebook"
    return next((f"a notebook in {kind}" for kind in sorted(kinds - {"", "markdown", "raw", "heading"})), None)


def _tokens(text: str) -> Iterator[tuple[int, list[str], str]]:
    """Each string, opening bracket and conflict marker, with its row and the keys that lead to it ("" in a list)."""
    keys: list[str] = []
    row, counted = 0, 0
    for token in re.finditer(_TOKEN, text):
        if token["colon"]:
            keys[-1:] = [token[0].rpartition('"')[0][1:]]
        elif token[0] in "]}":
            del keys[-1:]
        else:
            row, counted = row + text.count("\n", counted, token.start()), token.start()
            yield row, keys, token[0]
            keys += [""] * (token[0] in "[{")


def _string(token: str) -> str:
    try:
        return str(json.loads(token, strict=False)).encode(errors="replace").decode()
    except ValueError:
        return token[1:-1]


def _lines_of(cell: _Written) -> Iterator[tuple[int, str]]:
    """A string may hold several lines, or part of one."""
    start, line = None, ""
    for row, piece in cell.pieces:
        if line and re.match(r"[<|=>]{7}", piece):  # A side of a conflict ends with the cell's last line.
            yield start or row, line
            start, line = None, ""
        *whole, line = (line + piece.replace("\r\n", "\n").replace("\r", "\n")).split("\n")
        for text in whole:
            yield start or row, text
            start = None
        start = (start or row) if line else None
    if line:
        yield start or 0, line
