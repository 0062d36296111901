"""The text of a list of uses. Over budget it drops source lines first, and positions last."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.model.answers import Occurrence
from ctxe_server.render.budget import budget_for, fits, most_that_fit
from ctxe_server.render.places import Place
from ctxe_server.render.text import UNSAVED, by_folder, clipped, counted, folder_lines, shown

if TYPE_CHECKING:
    from ctxe_index.indexing.view import View


class Use(NamedTuple):
    name: Occurrence
    certain: bool


class Quoter:
    """The source lines of uses."""

    def __init__(self, view: View, width: int) -> None:
        self.view = view
        self._width = width
        self._lines: dict[str, list[str]] = {}

    def column(self, name: Occurrence) -> int:
        """In characters, from 0."""
        line = self._line(name)
        return name.column if line.isascii() else len(line.encode()[: name.column].decode(errors="ignore"))

    def quote(self, name: Occurrence) -> str:
        """A long line is cut so that the name stays in it."""
        line = self._line(name)
        if len(whole := line.strip()) <= self._width:
            return whole
        start = self.column(name) - self._width // 3
        is_near_start = start <= len(line) - len(line.lstrip())
        return clipped(whole if is_near_start else "…" + line[start : start + self._width].rstrip(), self._width)

    def spill_line(self, use: Use) -> str:
        return f"{use.name.path}:{use.name.line} {'' if use.certain else '(possible) '}{self.quote(use.name)}"

    def _line(self, name: Occurrence) -> str:
        self.view.cancellation.check()
        if name.path not in self._lines:
            source = self.view.source(name.path)
            self._lines[name.path] = source.lines if source else []
        return self._lines[name.path][name.line - 1]


class UseList:
    """The certain uses, then the possible ones, each by file. Those in the declaration's file stand under it."""

    def __init__(
        self, quoter: Quoter, home: Place, heading: str, uses: Sequence[Use], possible: int, footer: Sequence[str]
    ) -> None:
        self._quoter, self._home, self._possible, self._footer = quoter, home["file"], possible, footer
        self._heading = shown(f"{self._home}:{home['line']}{self._unsaved(self._home)} {heading}")
        by_line: dict[tuple[bool, str, int], Use] = {}
        for use in uses:
            known = by_line.setdefault(key := (use.certain, use.name.path, use.name.line), use)
            by_line[key] = use if known.name.role == "import" else known
        self._uses = sorted(by_line.values(), key=lambda use: (not use.certain, use.name.path != self._home))

    def within(self, budget: int, again: Callable[[int], str]) -> str:
        count = len(self._uses)
        if fits(whole := self._text(count, count, []), budget) or not count:
            return whole
        cure = again(budget_for(whole))

        def quoting(quoted: int) -> str:
            bare = sum(use.name.role != "import" for use in self._uses[quoted:])
            return self._text(count, quoted, [f"{counted(bare, 'source line')} left out: {cure}"])

        def naming(named: int) -> str:
            rest = by_folder((use.name.path for use in self._uses[named:]), most=4)
            return self._text(
                named, 0, [f"Source lines and {counted(count - named, 'place')} ({rest}) left out: {cure}"]
            )

        if fits(quoting(0), budget):
            return quoting(most_that_fit(count - 1, quoting, budget))
        return naming(most_that_fit(count - 1, naming, budget))

    def _text(self, named: int, quoted: int, notes: Sequence[str]) -> str:
        """The first `named` uses, of which the first `quoted` show their source."""
        self._quoter.view.cancellation.check()
        sections: dict[bool, dict[str, list[tuple[Occurrence, bool]]]] = {True: {}, False: {}}
        for position, (name, certain) in enumerate(self._uses[:named]):
            sections[certain].setdefault(name.path, []).append((name, position < quoted and name.role != "import"))
        lines = [self._heading]
        if at_home := sections[True].pop(self._home, None):
            imports, rows = self._rows(at_home)
            lines += [imports.lstrip(), *rows] if imports else rows
        lines += self._files(sections[True])
        if self._possible:
            lines += [f"{self._possible} possible (receiver unknown):", *self._files(sections[False])]
        return "\n".join([*lines, *notes, *self._footer])

    def _files(self, files: dict[str, list[tuple[Occurrence, bool]]]) -> list[str]:
        lines = []
        importing: list[tuple[str, str]] = []
        unquoted: list[tuple[str, str]] = []
        for path, own in files.items():
            unsaved = self._unsaved(path)
            if not any(is_quoted for _, is_quoted in own):
                only_imports = all(name.role == "import" for name, _ in own)
                (importing if only_imports else unquoted).append((path, f":{_numbers(own)}{unsaved}"))
                continue
            imports, rows = self._rows(own)
            is_short = len(rows) == 1 and not imports and not unsaved
            lines += [f"{shown(path)}:{rows[0]}"] if is_short else [shown(path) + unsaved + imports, *rows]
        lines += folder_lines(unquoted)
        if imported := folder_lines(importing):
            lines += [f"import {imported[0]}"] if len(imported) == 1 else ["imports:", *imported]
        return lines

    def _rows(self, own: Sequence[tuple[Occurrence, bool]]) -> tuple[str, list[str]]:
        """The note on a file's imports, and a row for each other use."""
        imports = _numbers([use for use in own if use[0].role == "import"])
        bare = _numbers([(name, is_quoted) for name, is_quoted in own if not is_quoted and name.role != "import"])
        rows = [f"{name.line} {self._quoter.quote(name)}" for name, is_quoted in own if is_quoted]
        return f" import {imports}" if imports else "", [*rows, bare] if bare else rows

    def _unsaved(self, path: str) -> str:
        return UNSAVED if self._quoter.view.is_unsaved(path) else ""


def _numbers(uses: Sequence[tuple[Occurrence, bool]]) -> str:
    return ",".join(str(name.line) for name, _ in uses)
