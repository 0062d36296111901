"""The keys and list items of a config, in one form for every format, and the symbols that they become."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ctxe_index.model.facts import Symbol
from ctxe_index.syntax.parsing import MAX_VALUE, one_line

MAX_DEPTH = 40
NAMING_KEYS = ("id", "name", "key", "alias", "title")
"""An item of a list goes by the value of the first of these that it has."""
_SEGMENT = re.compile(rb""""(?:[^"\\]|\\.)*"|'[^']*'|[^\s.]+""")
_COMMENT_MARKS = (b"#", b"//")


@dataclass
class Entry:
    """A key with its value, an item of a list, or a document. Rows count from 0."""

    key: tuple[str, ...]
    """As it is written: only TOML's have several parts. An item has none, unless it is a TOML table."""
    row: int
    column: int
    last: int
    value: bytes = b""
    """Its start, where it holds no entries."""
    index: int | None = None
    """Of an item."""
    children: list[Entry] = field(default_factory=list)

    def scalar(self, *keys: str) -> str:
        found = next((child for child in self.children if child.key == keys[:1]), None)
        if found and keys[1:]:
            return found.scalar(*keys[1:])
        is_short = found and found.row == found.last and len(found.value) <= 2 * MAX_VALUE
        return unquoted(found.value) if found and is_short else ""


def unquoted(text: bytes) -> str:
    word = one_line(text, 0, len(text))
    return word[1:-1] if word[:1] in ('"', "'") and word[1:].endswith(word[0]) else word


def toml_key(text: bytes) -> tuple[str, ...]:
    return tuple(map(unquoted, _SEGMENT.findall(text)))


def nested_tables(entries: Sequence[Entry]) -> list[Entry]:
    """In TOML, `[fruit.colour]` belongs to the `[[fruit]]` above it. This also numbers the items."""
    outer: list[Entry] = []
    counts: Counter[tuple[str, ...]] = Counter()
    for entry in entries:
        item = outer[-1] if outer and outer[-1].index is not None else None
        if item and len(entry.key) > len(item.key) and entry.key[: len(item.key)] == item.key:
            item.children.append(replace(entry, key=entry.key[len(item.key) :]))
            item.last = entry.last
            continue
        if entry.index is not None:
            entry.index = counts[entry.key]
            counts[entry.key] += 1
        outer.append(entry)
    return [entry if entry.index is None else replace(entry, children=nested_tables(entry.children)) for entry in outer]


def symbols_of(documents: Sequence[Entry], lines: list[bytes]) -> list[Symbol]:
    reader, documents = _Reader(lines), [document for document in documents if document.children]
    if len(documents) == 1:
        reader.add(documents[0].children, (), 0)
        return reader.symbols
    for index, document in enumerate(documents):
        # Files of several documents mostly hold Kubernetes objects.
        name = ".".join(filter(None, [document.scalar("kind"), document.scalar("metadata", "name")])) or str(index)
        first, last = document.children[0].row + 1, reader.end_of(document.children[-1])
        reader.symbols.append(Symbol(name, "namespace", "", 0, first, first, 0, last, f"[{index}]"))
        reader.add(document.children, (name,), 1)
    return reader.symbols


class _Reader:
    def __init__(self, lines: list[bytes]) -> None:
        self._lines = lines
        self.symbols: list[Symbol] = []

    def add(self, entries: Sequence[Entry], owner: tuple[str, ...], depth: int) -> None:
        labels = [next(filter(None, map(e.scalar, NAMING_KEYS)), "") if e.index is not None else "" for e in entries]
        uses = Counter((entry.key, label) for entry, label in zip(entries, labels, strict=True))
        for entry, label in zip(entries, labels, strict=True):
            if entry.index is None:
                key, written = entry.key, ".".join(entry.key)
                signature = f"{written}: {self._short(entry)}" if entry.value else written
            else:
                key = (*entry.key, label if label and uses[entry.key, label] == 1 else str(entry.index))
                signature = f"[{entry.index}]"
            if not key or (entry.index is not None and not entry.children and not entry.key):
                continue
            *container, name = path = (*owner, *key)
            lines = self._start_of(entry), entry.row + 1, entry.column, self.end_of(entry)
            self.symbols.append(Symbol(name, "key", ".".join(container), depth, *lines, signature))
            if depth < MAX_DEPTH:
                self.add(entry.children, path, depth + 1)

    def end_of(self, entry: Entry) -> int:
        """Without the blank lines and the comments that lead to the next entry."""
        row = min(entry.last, len(self._lines) - 1)
        while row > entry.row and (not self._lines[row].strip() or self._is_comment(row, entry)):
            row -= 1
        return row + 1

    def _start_of(self, entry: Entry) -> int:
        row = entry.row
        if not self._lines[row][: entry.column].strip():
            while row and self._is_comment(row - 1, entry):
                row -= 1
        return row + 1

    def _is_comment(self, row: int, entry: Entry) -> bool:
        """One that is indented further belongs to a value."""
        text = self._lines[row].lstrip()
        return text.startswith(_COMMENT_MARKS) and len(self._lines[row]) - len(text) <= entry.column

    def _short(self, entry: Entry) -> str:
        start = entry.value.partition(b"\n")[0][:MAX_VALUE]
        return one_line(start, 0, len(start)) + ("…" if start != entry.value else "")
