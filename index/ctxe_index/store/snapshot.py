"""Every read of the stored index."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from ctxe_index.base.paths import child_of
from ctxe_index.model.facts import Symbol
from ctxe_index.model.links import Link, Package, resolved, seen_from
from ctxe_index.model.rows import Bundle, Heal, Meta, SourceRow
from ctxe_index.model.scans import Statement, statements_in
from ctxe_index.store.schema import SYMBOL_COLUMNS
from ctxe_index.store.texts import Texts
from ctxe_index.tree.inputs import Input
from ctxe_index.tree.listing import Folder

Linked = tuple[Statement, Sequence[Link]]
AMONG = "IN (SELECT value FROM json_each(?))"


class Snapshot:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.texts = Texts(connection)
        self._execute = connection.execute
        self._packages: dict[str, Package] = {}

    def meta(self) -> Meta:
        return Meta(**{key: value for key, value in self._execute("SELECT * FROM meta") if key in Meta._fields})

    def value(self, key: str) -> Any:
        row = self._execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return row and row[0]

    def folder(self, path: str) -> Folder | None:
        row = self._execute("SELECT * FROM folders WHERE path = ?", (path,)).fetchone()
        return _folder(row) if row else None

    def folder_stamps(self) -> list[tuple[str, str]]:
        return self._execute("SELECT path, stamp FROM folders").fetchall()

    def troubled_folders(self) -> list[Folder]:
        rows = self._execute("SELECT * FROM folders WHERE left_out IS NOT NULL OR error IS NOT NULL ORDER BY path")
        return list(map(_folder, rows))

    def skipped_folders(self) -> dict[str, str]:
        """The reason for each."""
        rows = self._execute("SELECT path, skipped FROM folders WHERE skipped IS NOT NULL ORDER BY path")
        return {child_of(path, name).rstrip("/"): why for path, skipped in rows for name, why in _pairs(skipped)}

    def unreadable_folders(self) -> list[str]:
        return self._column("SELECT path FROM folders WHERE error IS NOT NULL")

    def unsupported_extensions(self) -> list[str]:
        """One for each such file."""
        return "".join(self._column("SELECT unsupported FROM folders WHERE unsupported != ''")).split()

    def holds_files(self, folder: str) -> bool:
        query = "SELECT 1 FROM folders WHERE path >= ?1 || '/' AND path < ?1 || '0' AND files != '/' LIMIT 1"
        own = self.folder(folder)
        return not folder or bool(own and own.files) or bool(self._column(query, folder))

    def files(self) -> list[str]:
        rows = self._execute("SELECT path, files FROM folders")
        return [child_of(folder, name) for folder, names in rows for name in _names(names)]

    def file_count(self) -> int:
        query = "SELECT total(length(files) - length(replace(files, '/', '')) - 1) FROM folders"
        return int(self._column(query)[0])

    def files_named(self, name: str) -> list[str]:
        folders = self._column("SELECT path FROM folders WHERE instr(files, ?)", f"/{name}/")
        return [child_of(folder, name) for folder in folders if "/" not in name]

    def inputs(self) -> list[Input]:
        return list(map(Input._make, self._execute("SELECT * FROM inputs WHERE role != 'absent'")))

    def absent_inputs(self, folders: Iterable[str]) -> list[Input]:
        query = f"SELECT * FROM inputs WHERE role = 'absent' AND folder {AMONG}"
        return list(map(Input._make, self._execute(query, _list(folders))))

    def source(self, path: str) -> SourceRow | None:
        row = self._execute("SELECT * FROM sources WHERE path = ?", (path,)).fetchone()
        return SourceRow._make(row) if row else None

    def sources(self, paths: Iterable[str] | None = None) -> list[SourceRow]:
        if paths is None:
            return list(map(SourceRow._make, self._execute("SELECT * FROM sources")))
        return list(map(SourceRow._make, self._execute(f"SELECT * FROM sources WHERE path {AMONG}", _list(paths))))

    def source_stamps(self) -> list[tuple[str, str]]:
        return self._execute("SELECT path, stamp FROM sources").fetchall()

    def unread_sources(self) -> list[SourceRow]:
        query = "SELECT * FROM sources WHERE state NOT IN ('parsed', 'plain')"
        return list(map(SourceRow._make, self._execute(query)))

    def lossy_sources(self) -> list[str]:
        return self._column("SELECT path FROM sources WHERE lossy")

    def symbols_in(self, path: str) -> list[Symbol]:
        query = f"SELECT {SYMBOL_COLUMNS} FROM sources JOIN symbols ON source = id WHERE path = ? ORDER BY ordinal"
        return list(map(Symbol._make, self._execute(query, (path,))))

    def symbols_matching(self, folded: str, *, whole: bool) -> list[tuple[str, Symbol]]:
        """The symbols whose case-folded name is, or holds, this text."""
        rows = self._execute(
            f"""SELECT path, {SYMBOL_COLUMNS}
                FROM names CROSS JOIN symbols USING (name) CROSS JOIN sources ON id = source
                WHERE {"folded = ?" if whole else "instr(folded, ?)"}""",
            (folded,),
        )
        return [(row[0], Symbol._make(row[1:])) for row in rows]

    def names(self) -> list[str]:
        return self._column("SELECT name FROM names")

    def symbol_names(self, path: str) -> str:
        query = "SELECT group_concat(name, ' ') FROM sources JOIN symbols ON source = id WHERE path = ?"
        return self._column(query, path)[0] or ""

    def declarations(self, name: str) -> list[tuple[str, str, str]]:
        """The path, kind and container of each symbol of this name."""
        query = "SELECT path, kind, container FROM symbols JOIN sources ON id = source WHERE name = ?"
        return self._execute(query, (name,)).fetchall()

    def providers(self, key: str) -> list[str]:
        return self._column("SELECT path FROM providers JOIN sources ON id = source WHERE key = ?", key)

    def imports_of(self, paths: Iterable[str]) -> Iterator[tuple[str, list[Linked]]]:
        query = f"SELECT path, statements, links FROM sources JOIN imports ON source = id WHERE path {AMONG}"
        for path, statements, stored in self._execute(query, _list(paths)).fetchall():
            links = [
                seen_from(path, self._package(name)) if (name := made[0].target) and is_package(name) else made
                for made in links_in(stored)
            ]
            yield path, list(zip(statements_in(statements), links, strict=True))

    def importers(self, targets: Iterable[str]) -> set[str]:
        wanted = _list(targets)
        query = f"SELECT path FROM sources WHERE id IN (SELECT source FROM edges WHERE target {AMONG})"
        direct = self._column(query, *wanted)
        # A file that imports its own package does not import itself.
        query = f"""SELECT path
            FROM (SELECT name, min(file) AS first, count(*) AS files FROM packages WHERE file {AMONG} GROUP BY name)
            CROSS JOIN edges ON target = name CROSS JOIN sources ON id = source WHERE files > 1 OR path != first"""
        return {*direct, *self._column(query, *wanted)}

    def bundles(self) -> list[Bundle]:
        """All edges, those to one file or to one package together."""
        paths = dict(self._execute("SELECT id, path FROM sources"))
        bundles = []
        for target, edges in groupby(self._execute("SELECT * FROM edges ORDER BY target"), key=itemgetter(0)):
            sources = [(paths[source], count) for _, source, count in edges]
            if not is_package(target):
                bundles.append(Bundle(sources, (target,)))
                continue
            package = self._package(target)
            if outside := [source for source in sources if source[0] not in package.members]:
                bundles.append(Bundle(outside, package.files))
            for path, count in sources:
                if path in package.members:
                    bundles.append(Bundle([(path, count)], [file for file in package.files if file != path]))
        return bundles

    def weights(self, edges_version: str) -> dict[str, float] | None:
        stored = self._column("SELECT weights FROM ranks WHERE edges_version = ?", edges_version)
        return json.loads(stored[0]) if stored else None

    def history(self, most: int) -> list[Heal]:
        rows = self._execute("SELECT * FROM history ORDER BY id DESC LIMIT ?", (most,))
        return [Heal._make(row[1:]) for row in rows]

    def check_integrity(self) -> None:
        if (verdict := self._column("PRAGMA quick_check(1)")[0]) != "ok":
            raise sqlite3.DatabaseError(verdict.rpartition("\n")[2])

    def _package(self, name: str) -> Package:
        if name not in self._packages:
            files = self._column("SELECT file FROM packages WHERE name = ? ORDER BY file", name)
            self._packages[name] = Package(resolved(*files))
        return self._packages[name]

    def _column(self, query: str, *parameters: object) -> list[Any]:
        return [value for (value,) in self._execute(query, parameters)]


def is_package(target: str) -> bool:
    return target.startswith("/")


def links_in(stored: str) -> list[list[Link]]:
    return [[Link(*link) for link in links] for links in json.loads(stored)]


def _list(values: Iterable[object]) -> tuple[str]:
    return (json.dumps(list(values)),)


def _names(joined: str) -> tuple[str, ...]:
    return tuple(joined.split("/")[1:-1])


def _folder(row: tuple[Any, ...]) -> Folder:
    path, stamp, files, folders, marks, left_out, error, unsupported, skipped = row
    return Folder(
        path, stamp, _names(files), _names(folders), marks, _pairs(left_out), error, unsupported, _pairs(skipped)
    )


def _pairs(stored: str | None) -> tuple[tuple[str, str], ...]:
    return tuple(map(tuple, json.loads(stored))) if stored else ()
