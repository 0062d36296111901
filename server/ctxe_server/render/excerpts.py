"""Verbatim lines under a title that says where they are. Over budget, a type or key folds and anything else is cut."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, NotRequired, TypedDict

from ctxe_index.base.conflicts import Conflict
from ctxe_index.model.facts import TYPE_KINDS, Symbol
from ctxe_index.queries.names import Match
from ctxe_server.render.budget import fits, most_that_fit
from ctxe_server.render.outline import outline
from ctxe_server.render.places import label_of
from ctxe_server.render.text import UNCERTAIN_END, UNSAVED, counted, shown

MAX_GAP = 3
"""Overloads this many lines apart, with no other symbol between them, are one excerpt."""
ALWAYS_SHOWN = 240
"""A line of this length is shown whatever the budget, so that each continuation advances."""
LINES_AROUND = 10
LINES_AROUND_IN_CODE = 20
NAMED_CONFLICTS = 5


class Saved(NamedTuple):
    file: Path
    status: os.stat_result


class SourceFile(NamedTuple):
    path: str
    """As an answer spells it."""
    lines: list[str]
    unsaved: bool
    symbols: Sequence[Symbol]
    unparsed: str | None = None
    """Why it has no symbols."""
    saved: Saved | None = None
    conflicts: Sequence[Conflict] = ()
    extension: str = ""
    """That of the files which it is read like."""
    numbered: bool = False
    replaced: Mapping[int, str] = {}
    """What is shown in place of a line, by its number. An empty one is left out."""
    remark: str = ""
    """Says so, in the title of an excerpt that holds such a line."""

    def line(self, number: int, text: str) -> str:
        return (f"{number}: {text}" if text else f"{number}:") if self.numbered else text

    def shown_lines(self, first: int, last: int) -> Iterator[str]:
        for number, text in enumerate(self.lines[first - 1 : last], first):
            if self.replaced.get(number) != "":
                yield self.line(number, self.replaced.get(number, text))

    def title(self, place: str = "") -> str:
        return shown(self.path + place) + (UNSAVED if self.unsaved else "") + self._conflict_note()

    def _conflict_note(self) -> str:
        spans = [f"{conflict.first_line}-{conflict.last_line}" for conflict in self.conflicts]
        more = f" and {len(spans) - NAMED_CONFLICTS} more" if len(spans) > NAMED_CONFLICTS else ""
        return f" (merge conflict at {', '.join(spans[:NAMED_CONFLICTS])}{more})" if spans else ""


class Continuations(NamedTuple):
    """Spell the calls that read on."""

    read: Callable[..., str]
    """From arguments of project_read."""
    within_line: Callable[[SourceFile, int, int], str]
    """From a line, and how many of its characters were shown."""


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
    focus: int = 0
    """The line that was asked for. Over budget, the lines around it stay."""

    def title(self) -> str:
        lines = f"{self.first}-{self.last}" if self.last > self.first else self.first
        replaced = self.file.replaced
        is_remarked = not replaced or any(number in replaced for number in range(self.first, self.last + 1))
        return self.file.title(" ".join(filter(None, [f":{lines}", self.note, self.file.remark * is_remarked])))

    def around_focus(self, reach: int) -> "Excerpt":
        first, last = max(self.focus - reach, self.first), min(self.focus + reach, self.last)
        note = f"in {self.note} {self.first}-{self.last}" if self.symbol else self.note
        return Excerpt(self.file, first, last, note, focus=self.focus)

    def whole(self) -> str:
        return "\n".join([self.title(), *self.file.shown_lines(self.first, self.last)])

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
        note = label_of(match) + (UNCERTAIN_END if any(symbol.uncertain for symbol in run) else "")
        yield Excerpt(file, min(symbol.start_line for symbol in run), last, note, largest, match.name)


def fitted(excerpt: Excerpt, budget: int, width: int, more: Continuations) -> tuple[str, Part]:
    if fits(whole := excerpt.whole(), budget):
        return whole, excerpt.part()
    if excerpt.focus:
        reach = most_that_fit(LINES_AROUND_IN_CODE, lambda reach: excerpt.around_focus(reach).whole(), budget)
        return fitted(excerpt.around_focus(reach)._replace(focus=0), budget, width, more)
    if len(family := _family(excerpt)) > 1:
        return _folded(excerpt, family, budget, width, more.read), excerpt.part()
    return _cut(excerpt, budget, more)


def _family(excerpt: Excerpt) -> Sequence[Symbol]:
    """The symbols in an excerpt of a type, or of a key."""
    symbol = excerpt.symbol
    if symbol is None or symbol.kind not in (*TYPE_KINDS, "key"):
        return ()
    inside = (other for other in excerpt.file.symbols if excerpt.first <= other.line <= excerpt.last)
    return [other for other in inside if other.depth >= symbol.depth]


def _folded(excerpt: Excerpt, family: Sequence[Symbol], budget: int, width: int, again: Callable[..., str]) -> str:
    path = excerpt.file.path
    title = f"{excerpt.title()}, folded. Source: {again(path=path, lines=f'{excerpt.first}-{excerpt.last}')}"

    def unshed(enough: int) -> str:
        return again(symbol=[excerpt.name], path=path, budget=enough)

    return outline(title, family, budget, width, unshed)


def _cut(excerpt: Excerpt, budget: int, more: Continuations) -> tuple[str, Part]:
    file, first, last = excerpt[:3]

    def rest(taken: int) -> list[str]:
        left = last - first + 1 - taken
        return (
            [f"{counted(left, 'more line')}: {more.read(path=file.path, lines=f'{first + taken}-{last}')}"]
            if left
            else []
        )

    def render(taken: int) -> str:
        return "\n".join([excerpt._replace(last=first + taken - 1).whole(), *rest(taken)])

    taken = most_that_fit(min(last - first, budget), render, budget)
    part = excerpt._replace(last=first + max(taken, 1) - 1).part()
    line = file.lines[first - 1]
    if taken or len(line) <= ALWAYS_SHOWN:
        return render(max(taken, 1)), part

    def render_start(length: int) -> str:
        left = f"{counted(len(line) - length, 'more character')} in this line: {more.within_line(file, first, length)}"
        return "\n".join([excerpt._replace(last=first).title(), file.line(first, line[:length]), left, *rest(1)])

    return render_start(most_that_fit(min(len(line) - 1, 10 * budget), render_start, budget)), part
