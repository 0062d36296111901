"""Verbatim lines under a title that says where they are. Over budget, a type folds and anything else is cut."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, NotRequired, TypedDict

from ctxe_index.languages.facts import Symbol
from ctxe_server.tools.budget import fits, most_that_fit
from ctxe_server.tools.call import Call
from ctxe_server.tools.naming import Match, root_to_name
from ctxe_server.tools.outline import TYPE_KINDS, outline
from ctxe_server.tools.source_file import SourceFile
from ctxe_server.tools.text import UNCERTAIN_END, counted

MAX_GAP = 3
"""Overloads this many lines apart, with no other symbol between them, are one excerpt."""
ALWAYS_SHOWN = 240
"""A line of this length is shown whatever the budget, so that each continuation advances."""

Again = Callable[..., str]
"""Spells a call of project_read with these arguments."""


class Part(TypedDict):
    file: str
    line: int
    endLine: int
    name: NotRequired[str]


class Excerpt(NamedTuple):
    file: SourceFile
    first: int
    last: int
    note: str = ""
    symbol: Symbol | None = None
    name: str = ""

    def title(self) -> str:
        lines = f"{self.first}-{self.last}" if self.last > self.first else self.first
        return self.file.title(f":{lines} {self.note}".rstrip())

    def whole(self) -> str:
        return "\n".join([self.title(), *self.file.lines[self.first - 1 : self.last]])

    def part(self) -> Part:
        part = Part(file=self.file.path, line=self.first, endLine=self.last)
        if self.name:
            part["name"] = self.name
        return part


def excerpts_of(file: SourceFile, match: Match) -> Iterator[Excerpt]:
    runs: list[list[Symbol]] = []
    for symbol in sorted(match.symbols, key=lambda symbol: symbol.start_line):
        gap = range(runs[-1][-1].end_line + 1, symbol.start_line) if runs else None
        if gap is not None and len(gap) <= MAX_GAP and not (gap and any(other.line in gap for other in file.symbols)):
            runs[-1].append(symbol)
        else:
            runs.append([symbol])
    for run in runs:
        last = min(max(symbol.end_line for symbol in run), len(file.lines))
        largest = max(run, key=lambda symbol: symbol.end_line - symbol.line)
        note = match.label + (UNCERTAIN_END if any(symbol.uncertain for symbol in run) else "")
        yield Excerpt(file, min(symbol.start_line for symbol in run), last, note, largest, match.name)


def fitted(excerpt: Excerpt, budget: int, call: Call, again: Again) -> tuple[str, Part]:
    if fits(whole := excerpt.whole(), budget):
        return whole, excerpt.part()
    if len(family := _family(excerpt)) > 1:
        return _folded(excerpt, family, budget, call, again), excerpt.part()
    return _cut(excerpt, budget, call, again)


def _family(excerpt: Excerpt) -> Sequence[Symbol]:
    """The symbols in an excerpt of a type."""
    symbol = excerpt.symbol
    if symbol is None or symbol.kind not in TYPE_KINDS:
        return ()
    inside = (other for other in excerpt.file.symbols if excerpt.first <= other.line <= excerpt.last)
    return [other for other in inside if other.depth >= symbol.depth]


def _folded(excerpt: Excerpt, family: Sequence[Symbol], budget: int, call: Call, again: Again) -> str:
    path = excerpt.file.path
    title = f"{excerpt.title()}, folded. Source: {again(path=path, lines=f'{excerpt.first}-{excerpt.last}')}"

    def unshed(enough: int) -> str:
        return again(symbol=[excerpt.name], path=path, budget=enough)

    return outline(title, family, budget, call.settings.max_context_len, unshed)


def _cut(excerpt: Excerpt, budget: int, call: Call, again: Again) -> tuple[str, Part]:
    file, first, last = excerpt[:3]

    def rest(taken: int) -> list[str]:
        left = last - first + 1 - taken
        return (
            [f"{counted(left, 'more line')}: {again(path=file.path, lines=f'{first + taken}-{last}')}"] if left else []
        )

    def render(taken: int) -> str:
        return "\n".join([excerpt._replace(last=first + taken - 1).whole(), *rest(taken)])

    taken = most_that_fit(min(last - first, budget), render, budget)
    part = excerpt._replace(last=first + max(taken, 1) - 1).part()
    line = file.lines[first - 1]
    if taken or len(line) <= ALWAYS_SHOWN:
        return render(max(taken, 1)), part
    start = _byte_offset(call, file, first)

    def render_start(length: int) -> str:
        offset = start + len(line[:length].encode())
        window = call.continuation("project_slice_read", path=file.path, start_bytes=offset, root=root_to_name(call))
        more = f"{counted(len(line) - length, 'more character')} in this line: {window}"
        return "\n".join([excerpt._replace(last=first).title(), line[:length], more, *rest(1)])

    return render_start(most_that_fit(min(len(line) - 1, 10 * budget), render_start, budget)), part


def _byte_offset(call: Call, file: SourceFile, line: int) -> int:
    """Where a line starts on disk, whatever the file's line ends are."""
    if line == 1 or file.unsaved:
        return sum(len(text.encode()) + 1 for text in file.lines[: line - 1])
    with open(call.readable_file(file.path), encoding="latin-1", newline="") as stream:
        return sum(map(len, islice(stream, line - 1)))
