"""The symbols that a change adds, removes, moves and edits."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.facts import Symbol
from ctxe_index.queries.changes.files import FileChange
from ctxe_index.text.line_diff import matching
from ctxe_index.text.statements import statement_end

How = Literal["added", "removed", "moved", "signature", "body"]

_VALUE = re.compile(r"(?<![=!<>])=(?![=>]).*")


class Version(NamedTuple):
    """A symbol on one side of the change."""

    path: str
    symbol: Symbol
    header: str
    """What its users rely on."""
    own_text: str
    """Without the symbols that it encloses."""


class SymbolChange(NamedTuple):
    how: How
    old: Version | None
    new: Version | None
    successor: Version | None = None
    """For a removed symbol: an added one that has the same code under another name."""

    @property
    def latest(self) -> Version:
        version = self.new or self.old
        assert version
        return version


class ChangedSymbols(NamedTuple):
    changes: list[SymbolChange]
    """In the order of the files, and of the lines in each."""
    loose_lines: dict[str, list[int]]
    """For each file, the lines outside any symbol that were added, or at which some were removed."""
    unparsed: dict[str, str]


def changed_symbols(before: View, after: View, files: Sequence[FileChange]) -> ChangedSymbols:
    changes: list[SymbolChange] = []
    loose_lines, unparsed = {}, {}
    for file in files:
        before.cancellation.check()
        if file.fold or not after.parses(file.path):
            continue
        sides = [(before, file.old_path, file.before), (after, file.path, file.after)]
        if reason := next(filter(None, (view.unparsed(path) for view, path, text in sides if text.text)), None):
            unparsed[file.path] = reason
            continue
        old, new = (
            _versions(path, view.symbols_in(path), text.lines) if text.text else [] for view, path, text in sides
        )
        changes += _compared(old, new)
        loose_lines[file.path] = _loose_lines(file, old, new)
    position = {path: at for at, file in enumerate(files) for path in (file.path, file.old_path)}
    changes = _with_successors(_with_moves_paired(changes))
    changes.sort(key=lambda change: (position[change.latest.path], change.latest.symbol.line))
    return ChangedSymbols(changes, loose_lines, unparsed)


def _versions(path: str, symbols: Sequence[Symbol], lines: Sequence[str]) -> list[Version]:
    owners: list[list[int]] = [[] for _ in lines]
    for at, symbol in enumerate(symbols):
        for number in range(symbol.start_line, min(symbol.end_line, len(lines)) + 1):
            # A line that declares several symbols is the text of each.
            held = owners[number - 1]
            owners[number - 1] = [*(other for other in held[-8:] if symbols[other].line == number), at]
    own: list[list[str]] = [[] for _ in symbols]
    for text, holders in zip(lines, owners, strict=True):
        for at in holders if text.strip() else ():
            own[at].append(text.rstrip())
    versions = []
    for symbol, own_lines in zip(symbols, own, strict=True):
        margin = min((len(text) - len(text.lstrip()) for text in own_lines), default=0)
        own_text = "\n".join(text[margin:] for text in own_lines)
        versions.append(Version(path, symbol, _header(symbol, lines), own_text))
    return versions


def _header(symbol: Symbol, lines: Sequence[str]) -> str:
    header = symbol.signature
    if symbol.kind in ("variable", "constant", "field"):
        header = _VALUE.sub("", header)
    elif header.endswith("…"):  # It was cut short. All of a type alias is what its users see.
        end = symbol.end_line if symbol.kind == "type" else statement_end(lines, symbol.line)
        header = "".join(lines[symbol.line - 1 : end])
    # A formatter's choices are no change.
    return "".join(header.split()).replace(",)", ")").replace(",}", "}").replace("'", '"')


def _compared(old: Sequence[Version], new: Sequence[Version]) -> Iterator[SymbolChange]:
    """Overloads share a name, so those that are the same are paired first."""
    partners: dict[int, int] = {}
    for depth in (4, 3, 2):
        taken, waiting = set(partners.values()), dict[tuple[str, ...], list[int]]()
        for at in reversed(range(len(old))):
            if at not in taken:
                waiting.setdefault(_likeness(old[at])[:depth], []).append(at)
        for at, version in enumerate(new):
            if at not in partners and (same := waiting.get(_likeness(version)[:depth])):
                partners[at] = same.pop()
    in_order = matching(range(len(old)), [partners.get(at) for at in range(len(new))])
    for at, version in enumerate(new):
        if at not in partners:
            yield SymbolChange("added", None, version)
        elif how := _difference(was := old[partners[at]], version, is_moved=at not in in_order):
            yield SymbolChange(how, was, version)
    taken = set(partners.values())
    yield from (SymbolChange("removed", version, None) for at, version in enumerate(old) if at not in taken)


def _likeness(version: Version) -> tuple[str, ...]:
    return version.symbol.container, version.symbol.name, version.header, version.own_text


def _difference(old: Version, new: Version, *, is_moved: bool) -> How | None:
    if old.header != new.header:
        return "signature"
    if old.own_text != new.own_text:
        return "body"
    return "moved" if is_moved or old.path != new.path else None


def _with_moves_paired(changes: list[SymbolChange]) -> list[SymbolChange]:
    """A symbol moved if one of its name and kind is added elsewhere, with its header or with most of its lines."""
    removed: dict[tuple[str, str], list[Version]] = {}
    for change in changes:
        if change.old and not change.new:
            removed.setdefault((change.old.symbol.name, change.old.symbol.kind), []).append(change.old)
    paired, moved = [], set()
    for how, old, new, _ in changes:
        namesakes = removed.get((new.symbol.name, new.symbol.kind), []) if new and not old else []
        if new and (old := old or next((each for each in namesakes[:50] if _is_moved(each, new)), None)) in namesakes:
            assert old
            namesakes.remove(old)
            moved.add(old)
            how = _difference(old, new, is_moved=True) or how
        paired.append(SymbolChange(how, old, new))
    return [change for change in paired if change.new or change.old not in moved]


def _is_moved(old: Version, new: Version) -> bool:
    if old.symbol.container == new.symbol.container and old.header == new.header:
        return True
    before, after = (set(map(str.strip, each.own_text.split("\n"))) for each in (old, new))
    return 2 * len(before & after) >= max(len(before), len(after))


def _with_successors(changes: list[SymbolChange]) -> list[SymbolChange]:
    def shape(version: Version) -> tuple[str, ...]:
        return version.path, version.symbol.container, version.own_text.replace(version.symbol.name, "")

    added: dict[tuple[str, ...], Version | None] = {}
    for version in (change.latest for change in changes if change.how == "added"):
        added[shape(version)] = None if shape(version) in added else version
    return [each._replace(successor=added.pop(shape(each.latest), None)) if not each.new else each for each in changes]


def _loose_lines(file: FileChange, old: Sequence[Version], new: Sequence[Version]) -> list[int]:
    old_held, new_held = (
        {line for each in side for line in range(each.symbol.start_line, each.symbol.end_line + 1)}
        for side in (old, new)
    )
    lines = {line for line in file.added_lines if line not in new_held}
    new_line, place = {old_at: new_at for new_at, old_at in file.kept.items()}, 1
    for line in range(1, max(file.removed_lines, default=0) + 1):
        place = new_line[line] + 1 if line in new_line else place
        if line in file.removed_lines and line not in old_held:
            lines.add(place)
    return sorted(lines)
