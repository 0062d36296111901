"""The text of lists of uses. Over budget it drops source lines first, and positions last."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.model.answers import Occurrence, qualified
from ctxe_index.queries.text.enclosing import Enclosures
from ctxe_index.queries.text.mentions import Mention
from ctxe_server.render.budget import fits, most_that_fit
from ctxe_server.render.text import UNSAVED, around, by_folder, clipped, counted, folder_lines, shown

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View

LINE_WIDTH = 160


class Row(NamedTuple):
    path: str
    line: int
    column: int
    """In characters, from 0."""
    text: str
    container: str
    label: str
    """The container, and the anonymous function within it."""
    is_import: bool = False


class Quoter:
    """Gives an occurrence its source line and its enclosing function."""

    def __init__(self, view: View, width: int) -> None:
        self.view = view
        self._width = width
        self._enclosures: dict[str, Enclosures] = {}

    def use(self, use: Occurrence) -> Row:
        enclosure = self._of(use.path).at(use.line)
        named = qualified(use.enclosing) if use.enclosing else ""
        # A variable encloses no code for the resolver, but a long table or component is worth naming.
        if enclosure.symbol and enclosure.symbol.line < use.line and enclosure.container.startswith(named):
            label = enclosure.label()
        else:
            label = enclosure._replace(symbol=None).label(named)
        return Row(use.path, use.line, self._column(use), self.quote(use), named or label, label, use.role == "import")

    def quote(self, use: Occurrence) -> str:
        return around(self._of(use.path).lines[use.line - 1], self._column(use), self._width)

    def mention(self, mention: Mention) -> Row:
        path, hit, _ = mention
        enclosure = self._of(path).at(hit.line)
        is_own_line = enclosure.symbol and enclosure.symbol.line == enclosure.symbol.end_line
        label = (enclosure.symbol.container if enclosure.symbol else "") if is_own_line else enclosure.label()
        text = around(hit.text, hit.column, self._width, is_cut=hit.cut > 0)
        return Row(path, hit.line, hit.cut + hit.column, text, enclosure.container, label)

    def _column(self, use: Occurrence) -> int:
        line = self._of(use.path).lines[use.line - 1]
        return use.column if line.isascii() else len(line.encode()[: use.column].decode(errors="ignore"))

    def _of(self, path: str) -> Enclosures:
        self.view.cancellation.check()
        if path not in self._enclosures:
            self._enclosures[path] = Enclosures(self.view, path)
        return self._enclosures[path]


class Section(NamedTuple):
    title: str
    rows: Sequence[Row]


class UseList:
    """Sections of rows, each by file. The first section's rows in the `home` file stand directly under the heading."""

    def __init__(self, view: View, sections: Iterable[Section], home: str | None = None) -> None:
        self._view, self._home = view, home
        self._rows: list[tuple[str, Row]] = []
        for title, rows in sections:
            by_line: dict[tuple[str, int], Row] = {}
            for row in rows:
                known = by_line.setdefault(row[:2], row)
                by_line[row[:2]] = row if known.is_import else known
            self._rows += [(title, row) for row in sorted(by_line.values(), key=lambda row: row.path != home)]
        self.count = len(self._rows)

    def within(self, budget: int) -> list[str]:
        if fits("\n".join(whole := self.lines(self.count, self.count)), budget):
            return whole

        def quoting(quoted: int) -> str:
            bare = sum(not row.is_import for _, row in self._rows[quoted:])
            return "\n".join([*self.lines(self.count, quoted), f"{counted(bare, 'source line')} left out"])

        def naming(named: int) -> str:
            rest = by_folder(Counter(row.path for _, row in self._rows[named:]), most=4)
            return "\n".join([*self.lines(named, 0), f"{counted(self.count - named, 'place')} left out: {rest}"])

        render = quoting if fits(quoting(0), budget) else naming
        return render(most_that_fit(self.count - 1, render, budget)).split("\n")

    def lines(self, named: int, quoted: int) -> list[str]:
        """The first `named` rows, of which the first `quoted` show their source."""
        self._view.cancellation.check()
        sections: dict[str, dict[str, list[tuple[Row, bool]]]] = {}
        for position, (title, row) in enumerate(self._rows[:named]):
            is_quoted = position < quoted and not row.is_import
            sections.setdefault(title, {}).setdefault(row.path, []).append((row, is_quoted))
        lines: list[str] = []
        for title, files in sections.items():
            if title:
                own = self._files(files)
                lines += [f"{title}: {own[0]}"] if len(own) == 1 else [f"{title}:", *own]
                continue
            if at_home := files.pop(self._home or "", None):
                imports, rows = _rows(at_home)
                lines += [imports.lstrip(), *rows] if imports else rows
            lines += self._files(files)
        return lines

    def _files(self, files: dict[str, list[tuple[Row, bool]]]) -> list[str]:
        lines = []
        importing: list[tuple[str, str]] = []
        unquoted: list[tuple[str, str]] = []
        for path, own in files.items():
            unsaved = UNSAVED if self._view.is_unsaved(path) else ""
            if not any(is_quoted for _, is_quoted in own):
                only_imports = all(row.is_import for row, _ in own)
                (importing if only_imports else unquoted).append((path, f":{_numbers(r for r, _ in own)}{unsaved}"))
                continue
            imports, rows = _rows(own)
            is_short = len(rows) == 1 and not imports and not unsaved
            lines += [f"{shown(path)}:{rows[0]}"] if is_short else [shown(path) + unsaved + imports, *rows]
        lines += folder_lines(unquoted)
        if imported := folder_lines(importing):
            lines += [f"import {imported[0]}"] if len(imported) == 1 else ["imports:", *imported]
        return lines


def _rows(own: Sequence[tuple[Row, bool]]) -> tuple[str, list[str]]:
    """The note on a file's imports, and the rows of its other uses."""
    imports = _numbers(row for row, _ in own if row.is_import)
    bare = _numbers(row for row, is_quoted in own if not is_quoted and not row.is_import)
    rows = list(_grouped([row for row, is_quoted in own if is_quoted]))
    return f" import {imports}" if imports else "", [*rows, bare] if bare else rows


def _grouped(rows: Sequence[Row]) -> Iterator[str]:
    """The first row in a function names it, and the others are indented. A repeated line is quoted once."""
    previous = ""
    for label, group in groupby(rows, key=lambda row: row.label):
        by_text: dict[str, list[Row]] = {}
        for row in group:
            by_text.setdefault(row.text, []).append(row)
        for position, (text, same) in enumerate(by_text.items()):
            quote = shown(clipped(text, LINE_WIDTH) if same[0].column < LINE_WIDTH // 2 else text)
            if not label:
                yield f"{_numbers(same)} {quote}"
            elif position:
                yield f" {_numbers(same)} {quote}"
            else:
                yield f"{_numbers(same)} in {shown(_shortened(label, previous))}: {quote}"
        previous = label


def _shortened(label: str, previous: str) -> str:
    """A method of the class that was named last is `.name`."""
    owner = previous.partition(" > ")[0].rpartition(".")[0]
    return label.removeprefix(owner) if owner and label.startswith(owner + ".") else label


def _numbers(rows: Iterable[Row]) -> str:
    return ",".join(str(row.line) for row in rows)
