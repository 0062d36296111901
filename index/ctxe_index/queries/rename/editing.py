"""The edit for each site, which may open a shorthand or close one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.edits import Edit
from ctxe_index.model.naming import Naming
from ctxe_index.model.record import Record
from ctxe_index.queries.rename.sites import Position, Site, parts_of
from ctxe_index.resolve.resolver import Resolver

_MODIFIERS = re.compile(rb"(?:\b(?:ref|mut) +)*$")
_VALUE_ENDS = re.compile(rb"\s*(?://.*\s*)*[,}]")
_DEFAULT_FOLLOWS = re.compile(rb"\s*=(?![=>])")


class Renamed(NamedTuple):
    edit: Edit
    offset: int = 0
    """Where the new name starts in the edit's text, in bytes."""
    is_key: bool | None = None
    """The side that was renamed, where the result is a shorthand whose other side was not."""


class Editor:
    def __init__(self, view: View, resolver: Resolver, old: str, new: str) -> None:
        self._view, self._resolver, self._old, self._new = view, resolver, old, new
        self._path = ""
        self._lines: list[bytes] = []
        self._record: Record | None = None
        self._partners: dict[tuple[int, int], tuple[bool, bool]] = {}
        """For each place of the new name in the file: whether it is a key, and whether it declares a variable."""

    def rename(self, position: Position, sites: Sequence[Site]) -> Renamed:
        """`sites` are the sides at the position that are renamed. A mention has none."""
        path, line, column = position
        old, new, rules = self._old, self._new, self._view.rules_for(path)
        plain = Renamed(Edit(*position, old, new))
        if len(sites) != 1 or not rules or not rules.naming.shorthand:
            return plain
        self._open(path)
        site, naming = sites[0], rules.naming
        record = self._record
        if record and (form := rules.shorthand_at(record, record.line_starts[line - 1] + column)):
            key, value = (new, old) if site.is_key else (old, new)
            short = form.opener and form.opener + old + form.closer
            edit = Edit(path, line, column - len(form.opener), short or old, key + form.joint + value + form.closer)
            return Renamed(edit, 0 if site.is_key else len((key + form.joint).encode()))
        if not site.is_shorthand:
            return self._closed(site, naming) or plain
        # In Rust's patterns, `ref` and `mut` belong to the variable.
        found = _MODIFIERS.search(self._lines[line - 1], 0, column)
        modifiers = found[0].decode() if found else ""
        key, value = (new, old) if site.is_key else (old, new)
        start = f"{key}{naming.shorthand}{modifiers}"
        edit = Edit(path, line, column - len(modifiers), modifiers + old + naming.shorthand_mark, start + value)
        return Renamed(edit, 0 if site.is_key else len(start.encode()))

    def _closed(self, site: Site, naming: Naming) -> Renamed | None:
        """`size: size` is written `size`, so that a rename and its reverse leave the same text."""
        if naming.shorthand_mark:  # Older versions of such a language lack it.
            return None
        path, line, column = site.position
        text, joint = self._lines[line - 1], naming.shorthand.encode()
        key, value = (self._old, self._new) if site.is_key else (self._new, self._old)
        pair = re.escape(key.encode() + joint) + rb"((?:(?:ref|mut) +)*)(" + re.escape(value.encode()) + b")"
        for found in re.finditer(rb"(?<![\w.$#])" + pair, text):
            own, other = (found.start(), found.start(2)) if site.is_key else (found.start(2), found.start())
            if own != column or (line, other) not in self._partners:
                continue
            is_key, declares = self._partners[line, other]
            declares = declares if site.is_key else bool(site.homes)
            rest = b"\n".join([text[found.end() :], *self._lines[line : line + 8]])
            ends = _VALUE_ENDS.match(rest) or (declares and _DEFAULT_FOLLOWS.match(rest))
            if ends and is_key != site.is_key and (site.is_key or site.is_expression):
                edit = Edit(path, line, found.start(), found[0].decode(), found[1].decode() + self._new)
                return Renamed(edit, len(found[1]), site.is_key)
        return None

    def _open(self, path: str) -> None:
        if path == self._path:
            return
        source, file = self._view.source(path), self._resolver.successor().file(path)
        self._path, self._lines = path, source.text.encode().split(b"\n") if source else []
        self._record = file.record if file else None
        self._partners = {
            file.record.position(part.at): (part.is_key, bool(part.bindings))
            for part in (parts_of(self._view, file, self._new) if file else ())
            if file and not part.is_shorthand and (part.is_key or part.is_expression)
        }
