"""The text of a search: hits by file and enclosing symbol, with repeats folded and a flood summed up."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.indexing.view import View
from ctxe_index.queries.text.enclosing import Enclosure
from ctxe_index.text.scanning import FileHits, Hit
from ctxe_server.render.budget import budget_for, fits, most_that_fit
from ctxe_server.render.text import UNSAVED, around, by_folder, counted, folder_lines, shown

LINE_WIDTH = 160
MIN_REPEATS = 3
NAMED_REPEATS = 12
NAMED_REST = 12
"""So many hits past the budget are named one by one, and more by folder."""
WHOLE_LINES = 40
"""A symbol of this length is shown whole. Of a longer one, the lines around the hit are."""
NEAR_LINES = 6
_COMPONENTS = (".vue", ".svelte", ".astro")


class Row(NamedTuple):
    path: str
    hit: Hit
    enclosure: Enclosure
    is_declaration: bool

    def quote(self, width: int) -> str:
        return around(self.hit.text, self.hit.column, width, is_cut=self.hit.cut > 0)


Span = Callable[[Row], tuple[int, int]]
"""The lines to show for a hit."""
More = Callable[[int], str]
"""The call that shows what is left, given the budget that all of it needs, or 0 where that is unknown."""


def enclosing_span(row: Row) -> tuple[int, int]:
    line, symbol = row.hit.line, row.enclosure.symbol
    first, last = (min(symbol.line, line), symbol.end_line) if symbol else (1, line + WHOLE_LINES)
    if last - first < WHOLE_LINES and symbol and symbol.kind != "heading":
        return first, last
    reach = NEAR_LINES if symbol and symbol.kind != "heading" else NEAR_LINES // 3
    return max(first, line - reach), min(last, line + reach)


class HitList:
    def __init__(self, view: View, files: Sequence[FileHits], rows: Sequence[Row], width: int) -> None:
        self._view, self._files, self._rows, self._width = view, files, rows, min(width, LINE_WIDTH)
        self._total = sum(file.total for file in files)
        self._lines: dict[str, list[str]] = {}

    def within(self, frame: Callable[[list[str]], str], budget: int, more: More, span: Span | None = None) -> str:
        """`frame` adds the heading and the notes."""

        def text(count: int, span: Span | None = span) -> str:
            rows = self._rows[:count]
            return frame([*(self._with_code(rows, span) if span else self._bare(rows)), *self._rest(rows, cure)])

        count, cure = len(self._rows), more(0)
        if fits(whole := text(count), budget):
            return whole
        cure = more(budget_for(whole)) if count == self._total else cure
        if taken := most_that_fit(count, text, budget):
            return text(taken)

        def narrowed(reach: int) -> str:
            assert span
            line, (first, last) = self._rows[0].hit.line, span(self._rows[0])
            lines = self._with_code(self._rows[:1], lambda _: (max(first, line - reach), min(last, line + reach)))
            rest = self._rest(self._rows[:1], cure) or [cure]
            return frame([*lines, f"Context cut to {counted(reach, 'line')} a side", *rest])

        least = narrowed(most_that_fit(budget, narrowed, budget)) if span else text(1)
        return least if fits(least, budget) else min(least, whole, frame([cure]), key=estimate_tokens)

    def _bare(self, rows: Sequence[Row]) -> Iterator[str]:
        self._view.cancellation.check()
        by_text: dict[str, list[Row]] = {}
        for row in rows:
            by_text.setdefault(row.quote(self._width), []).append(row)
        repeats = {text: own for text, own in by_text.items() if _is_worth_folding(own)}
        for path, own in groupby(rows, key=lambda row: row.path):
            quoted = {row: row.quote(self._width) for row in own}
            lines = list(_by_symbol({row: text for row, text in quoted.items() if text not in repeats}))
            if lines:
                yield from [f"{self._title(path)}:{lines[0]}"] if len(lines) == 1 else [self._title(path), *lines]
            for row, text in quoted.items():
                if text in repeats and repeats[text][0] is row:
                    yield f"{len(repeats[text])} times: {shown(text)}"
                    yield from (f" {line}" for line in _places(repeats[text]))

    def _with_code(self, rows: Sequence[Row], span: Span) -> Iterator[str]:
        for path, grouped in groupby(rows, key=lambda row: row.path):
            own = {row.hit.line: row for row in grouped}
            lines, last, label = self._lines_of(path), 0, ""
            shown_lines: list[str] = []
            for row in own.values():
                first, end = span(row) if lines else (row.hit.line, row.hit.line)
                numbers = range(max(first, last + 1, 1), max(min(end, len(lines)), row.hit.line) + 1)
                # The lines of context may start in the symbol before.
                opening = max(row.enclosure.symbol.start_line if row.enclosure.symbol else 0, numbers.start)
                heading = "" if _label(row) == label else _label(row)
                if numbers and last and numbers[0] > last + 1 and not (heading and opening == numbers[0]):
                    shown_lines.append("--")
                for number in numbers:
                    if heading and number == opening:
                        shown_lines.append(label := heading)
                    text = lines[number - 1] if number <= len(lines) else own[number].quote(self._width)
                    if len(text) > 2 * self._width:
                        text = own[number].quote(self._width) if number in own else text[: self._width] + "…"
                    shown_lines.append(f"{number}{':' if number in own else '-'}{text}")
                last = max(last, numbers.stop - 1)
            yield from _titled(self._title(path), shown_lines)

    def _rest(self, rows: Sequence[Row], more: str) -> list[str]:
        if len(rows) == self._total:
            return []
        if len(self._rows) == self._total <= len(rows) + NAMED_REST:
            return [f"{counted(self._total - len(rows), 'more hit')}:", *_places(self._rows[len(rows) :]), more]
        left = Counter({file.path: file.total for file in self._files})
        left.subtract(row.path for row in rows)
        return [f"{counted(self._total - len(rows), 'more hit')}: {by_folder(+left)}", more]

    def _title(self, path: str) -> str:
        return shown(path) + (UNSAVED if self._view.is_unsaved(path) else "")

    def _lines_of(self, path: str) -> list[str]:
        if path not in self._lines:
            source = self._view.source(path)
            self._lines[path] = source.text.removesuffix("\n").split("\n") if source else []
        return self._lines[path]


def _by_symbol(quoted: dict[Row, str]) -> Iterator[str]:
    """The first hit in a symbol names it, with its lines where they are new. The others are indented."""
    named = set()
    for label, group in groupby(quoted, key=_label):
        for position, row in enumerate(group):
            symbol, text = row.enclosure.symbol, shown(quoted[row])
            if not label or position:
                yield f"{' ' * bool(label)}{row.hit.line}:{text}"
            elif symbol and row.is_declaration and symbol.name in text and symbol.end_line > symbol.line:
                owner = f" in {shown(symbol.container)}" * bool(symbol.container)
                yield f"{symbol.line}-{symbol.end_line}{owner}: {text}"
            else:
                where = f"in {shown(row.enclosure.label())}" if label in named and symbol else label
                yield f"{row.hit.line} {where}: {text}"
        named.add(label)


def _titled(title: str, lines: list[str]) -> list[str]:
    """The first symbol's name shares the file's line."""
    return [title, *lines] if lines[0][0].isdigit() else [f"{title} {lines[0]}", *lines[1:]]


def _label(row: Row) -> str:
    """Nothing for a symbol of one line, which the hit shows, or for a component, which the path names."""
    symbol, name = row.enclosure.symbol, shown(row.enclosure.label())
    if symbol and symbol.line == 1 and row.path.endswith(_COMPONENTS) and not symbol.depth:
        symbol, name = None, shown(row.enclosure.callback)
    if symbol is None:
        return name and f"in {name}"
    if symbol.line == symbol.end_line == row.hit.line:
        return symbol.container and f"in {shown(symbol.container)}"
    return f"in {name} {symbol.line}-{symbol.end_line}"


def _is_worth_folding(rows: Sequence[Row]) -> bool:
    """A repeat loses its enclosing symbol, which matters less the more there are."""
    return not any(row.is_declaration for row in rows) and len(rows) >= MIN_REPEATS


def _places(rows: Iterable[Row]) -> list[str]:
    lines: dict[str, list[str]] = {}
    for row in rows:
        lines.setdefault(row.path, []).append(str(row.hit.line))
    named = folder_lines((path, f":{','.join(numbers)}") for path, numbers in lines.items())
    if len(named) <= NAMED_REPEATS:
        return named
    folders = list(dict.fromkeys(path.rpartition("/")[0] for path in lines))[NAMED_REPEATS // 3 :]
    rest = Counter({path: len(numbers) for path, numbers in lines.items() if path.rpartition("/")[0] in folders})
    return [*named[: NAMED_REPEATS // 3], f"{rest.total()} more, in {len(rest)} files: {by_folder(rest, most=3)}"]
