"""Markdown. A document's symbols are its headings, and each spans its section. Links are not imports."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxe_index.model.facts import Facts, Import
from ctxe_index.model.links import UNRESOLVED, Link, Tree
from ctxe_index.syntax.parsing import TOP, Collector, Owner, last_row, one_line, parse

# How a line starts decides its block. Only `>`, which may end HTML, and `|`, which may make a table, matter later on.
_PROSE_LINE = re.compile(rb"(?m)^([ \t>*+\-\d.)]*+[A-Za-z])[^\n>|]*+$")
# At the margin, a fence or a heading ends any list or quotation. What may be nested, HTML or underlined is unclear.
_BLOCK = re.compile(
    rb"""\n(?:
      (?P<fence>(?P<mark>[`~])(?>(?P=mark)){2,}+)[^`\n]*+(?>\n(?![ \t]*+(?P=fence))[^\n]*+)*+\n(?P=fence)(?=\n|\Z)
    | (?P<heading>\#{1,6}[ \t])
    | <!--[^\n]*--> | <(?![!?]|(?i:pre|script|style|textarea))[^\n]*+(?=\n\n)  # HTML that ends with its line
    | (?P<unclear>[ \t>*+\-\d.)]*+(?:```|~~~|<) | [ \t]++\# | (?<!\n\n)[ \t]*+(?:=++|-++|\+\+\+)[ \t]*+(?=\n|\Z)))""",
    re.VERBOSE,
)
_CLOSING_MARKS = re.compile(r"(?:^| )#+$")
_ANCHOR = re.compile(r" ?(?:\{:? ?#[^{}]*\}|\{/\*[^{}]*\*/\})$")
_INLINE = re.compile(
    r"""(?P<ticks>`+)(?P<code>.+?)(?P=ticks)
    | \\(?P<escaped>[^\w\s]|_)
    | \[?!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])(?:\]\([^)]*\)|\]\[[^\]]*\])?
    | \[(?P<linked>[^\]]*)\]\([^)]*\)
    | (?<!\w)(?P<stars>\*{1,3})(?P<stressed>[^*\s](?:[^*]*[^*\s])?)(?P=stars)
    | </?(?:a|b|br|code|em|i|img|kbd|small|span|strong|sub|sup)\b[^<>]*> | <!--.*?-->""",
    re.VERBOSE,
)

_Place = tuple[int, int | None]
"""The row of a heading, and that of its underline where it has one."""


class _Heading(NamedTuple):
    level: int
    row: int
    column: int
    name: str


def extract(source: bytes, extension: str) -> Facts:
    lines = source.split(b"\n")
    places = _plain_headings(source)
    places = list(_parsed_headings(source)) if places is None else places
    headings = [heading for row, underline in places if (heading := _heading(lines, row, underline)).name]

    ends: dict[_Heading, int] = {}
    below: list[_Heading] = []
    for heading in reversed(headings):
        while below and below[-1].level > heading.level:
            below.pop()
        last = (below[-1].row if below else len(lines)) - 1
        while not lines[last].strip():
            last -= 1
        ends[heading] = last
        below.append(heading)

    symbols = Collector()
    above: list[tuple[int, Owner]] = [(0, TOP)]
    for heading in headings:
        level, row, column, name = heading
        while above[-1][0] >= level:
            above.pop()
        signature = f"{'#' * level} {name}"
        above.append((level, symbols.add(above[-1][1], name, "heading", (row, column), row, ends[heading], signature)))
    return Facts(symbols.in_order())


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    return UNRESOLVED


def _plain_headings(source: bytes) -> list[_Place] | None:
    """Most documents need no parser, which is ten times slower. None for one that does."""
    text, row, counted = b"\n" + source, 0, 0
    places: list[_Place] = []
    for block in _BLOCK.finditer(text):
        if block["unclear"]:
            return None
        if block["heading"]:
            row, counted = row + text.count(b"\n", counted, block.start()), block.start()
            places.append((row, None))
    return places


def _parsed_headings(source: bytes) -> Iterator[_Place]:
    """In the order of the text. A heading inside a quotation or a list item starts no section of the document."""
    # The grammar makes a token of every word, so without the prose it takes less than half the time.
    waiting = [parse(_PROSE_LINE.sub(rb"\1", source) + b"\n", "markdown")]
    while waiting:
        node = waiting.pop()
        if node.type in ("atx_heading", "setext_heading"):
            yield node.start_point[0], last_row(node) if node.type == "setext_heading" else None
        elif node.type in ("document", "section", "ERROR"):
            waiting += reversed(node.named_children)


def _heading(lines: list[bytes], row: int, underline: int | None) -> _Heading:
    if underline is None:
        marked = lines[row].lstrip()
        text = marked.lstrip(b"#")
        level, column = len(marked) - len(text), len(lines[row]) - len(text.lstrip())
        name = _CLOSING_MARKS.sub("", one_line(text, 0, len(text)))
    else:
        text = b" ".join(lines[row:underline])
        level, column = 1 if b"=" in lines[underline] else 2, len(text) - len(text.lstrip())
        name = one_line(text, 0, len(text))
    name = " ".join(_INLINE.sub(_shown, _ANCHOR.sub("", name)).split())
    return _Heading(level, row, max(column, lines[row].find(name.encode(), column)), name)


def _shown(markup: re.Match[str]) -> str:
    """The text that a reader sees. Underscores stay, since `__init__` is more often a name than bold text."""
    inner = markup["linked"] or markup["stressed"]
    return _INLINE.sub(_shown, inner) if inner else markup["code"] or markup["escaped"] or ""
