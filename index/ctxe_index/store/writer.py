"""Every write to the stored index."""

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence

from ctxe_index.model.links import Link, Package, resolved
from ctxe_index.model.rows import Heal
from ctxe_index.model.scans import Scan
from ctxe_index.store.probes import Probes
from ctxe_index.store.snapshot import Snapshot, is_package, links_in
from ctxe_index.store.texts import TextWriter
from ctxe_index.tree.inputs import Input
from ctxe_index.tree.listing import Folder

CACHE_KIB = 16_000
_compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Writer(Snapshot):
    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection)
        self.probes = Probes(connection)
        self.texts: TextWriter = TextWriter(connection)
        self._connection = connection
        self.changed_keys: set[str] = set()
        """The keys that a source began or ceased to provide."""
        self._new_names: set[str] = set()
        self._lost_names: set[str] = set()
        self._stored_packages: set[str] = set()
        self._left_packages: set[str] = set()
        self._many = connection.executemany
        self._edges_changed = False
        self._execute(f"PRAGMA cache_size = -{CACHE_KIB}")
        self._execute("PRAGMA secure_delete = ON")

    def set_meta(self, **values: object) -> None:
        """A check that changes nothing writes nothing, and so need not wait for the disk."""
        changed = [(key, value) for key, value in values.items() if value != self.value(key)]
        self._many("INSERT OR REPLACE INTO meta VALUES (?, ?)", changed)

    def flush(self) -> None:
        """Write what was held back, to be written in order."""
        self.probes.flush()
        new, lost = (sorted((name.casefold(), name) for name in names) for names in (self._new_names, self._lost_names))
        self._new_names, self._lost_names = set(), set()
        self._many("INSERT OR IGNORE INTO names VALUES (?, ?)", new)
        unused = "NOT EXISTS (SELECT 1 FROM symbols WHERE name = ?2)"
        self._many(f"DELETE FROM names WHERE folded = ?1 AND name = ?2 AND {unused}", lost)
        left, self._left_packages, self._stored_packages = self._left_packages, set(), set()
        unused = "NOT EXISTS (SELECT 1 FROM edges WHERE target = ?1)"
        self._many(f"DELETE FROM packages WHERE name = ?1 AND {unused}", [(name,) for name in left])

    def commit(self) -> None:
        """Make what was written so far last, and go on."""
        self.flush()
        self._connection.commit()
        self._execute("BEGIN IMMEDIATE")
        self._edges_changed = False

    def put_folder(self, folder: Folder) -> None:
        files, folders = ("/".join(["", *names, ""]) for names in (folder.files, folder.folders))
        left_out, skipped = (json.dumps(pairs) if pairs else None for pairs in (folder.left_out, folder.skipped))
        row = folder.path, folder.stamp, files, folders, folder.marks, left_out, folder.error, folder.unsupported
        self._execute("INSERT OR REPLACE INTO folders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*row, skipped))

    def drop_folder(self, path: str) -> None:
        self._execute("DELETE FROM folders WHERE path = ?", (path,))

    def put_input(self, found: Input) -> None:
        self._execute("INSERT OR REPLACE INTO inputs VALUES (?, ?, ?, ?, ?, ?)", found)

    def add_input(self, found: Input) -> None:
        """An input that is already known keeps its stamp, so that the next check sees a change made since."""
        self._execute(
            """INSERT INTO inputs VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (path, role)
               DO UPDATE SET problem = excluded.problem WHERE problem IS NULL AND excluded.problem IS NOT NULL""",
            found,
        )

    def drop_input(self, found: Input) -> None:
        self._execute("DELETE FROM inputs WHERE path = ? AND role = ?", found[:2])

    def restamp(self, source: int, stamp: str) -> None:
        self._execute("UPDATE sources SET stamp = ?2 WHERE id = ?1 AND stamp != ?2", (source, stamp))

    def put_source(self, source: int | None, path: str, scan: Scan, imports: int) -> int:
        """Store a file's facts, but for its imports. Returns its id, which is `source` where it had one."""
        row = (
            source,
            path,
            scan.stamp,
            scan.digest,
            scan.state,
            scan.reason,
            scan.tokens,
            len(scan.symbol_rows),
            imports,
            scan.lossy,
        )
        cursor = self._execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        assert cursor.lastrowid is not None
        self._put_facts(cursor.lastrowid, scan, replacing=source is not None)
        return cursor.lastrowid

    def drop_source(self, source: int, path: str) -> None:
        self._put_facts(source, Scan("", None, "unparsed"), replacing=True)
        self.put_imports(source, path, "[]", [])
        self.probes.put(source, ())
        self._execute("DELETE FROM sources WHERE id = ?", (source,))

    def statements_of(self, sources: Iterable[int]) -> Iterable[tuple[int, str, str]]:
        """The id, path and stored statements of each source that has any, in rising order."""
        query = "SELECT id, path, statements FROM sources JOIN imports ON source = id WHERE id = ?"
        return (row for source in sorted(sources) for row in self._execute(query, (source,)).fetchall())

    def put_imports(self, source: int, path: str, statements: str, links: Sequence[Sequence[Link]]) -> None:
        links = [self._put_package(made) if isinstance(made, Package) else made for made in links]
        row = statements, _compact_json(links)
        old = self._execute("SELECT statements, links FROM imports WHERE source = ?", (source,)).fetchone()
        if row == (old or ("[]", "[]")):
            return
        if links:
            self._execute("INSERT OR REPLACE INTO imports VALUES (?, ?, ?)", (source, *row))
        else:
            self._execute("DELETE FROM imports WHERE source = ?", (source,))
        before, after = targets_of(path, links_in(old[1])) if old else {}, targets_of(path, links)
        if before != after:
            self._left_packages.update(filter(is_package, before))
            self._many("DELETE FROM edges WHERE target = ? AND source = ?", [(target, source) for target in before])
            self._many("INSERT INTO edges VALUES (?, ?, ?)", [(target, source, n) for target, n in after.items()])
            if not self._edges_changed:
                self._edges_changed = True
                self.set_meta(edges_version=os.urandom(8).hex())

    def add_history(self, heal: Heal, most: int) -> None:
        newest = self._execute("INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", heal).lastrowid
        self._execute("DELETE FROM history WHERE id <= ? - ?", (newest, most))

    def _put_package(self, package: Package) -> Sequence[Link]:
        """Returns the one link that stands for it."""
        name = package.name
        if name not in self._stored_packages:
            self._stored_packages.add(name)
            if not self._column("SELECT 1 FROM packages WHERE name = ? LIMIT 1", name):
                self._many("INSERT INTO packages VALUES (?, ?)", [(name, file) for file in package.files])
        return resolved(name)

    def _put_facts(self, source: int, scan: Scan, *, replacing: bool) -> None:
        old_names, old_keys = set(), set()
        if replacing:
            old_names = set(self._column("SELECT name FROM symbols WHERE source = ?", source))
            old_keys = set(self._column("SELECT key FROM providers WHERE source = ?", source))
            self._execute("DELETE FROM symbols WHERE source = ?", (source,))
        rows = [(source, ordinal, *symbol) for ordinal, symbol in enumerate(scan.symbol_rows)]
        self._many("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        names, keys = {symbol[0] for symbol in scan.symbol_rows}, set(scan.provides)
        self._new_names |= names - old_names
        self._lost_names |= old_names - names
        if keys != old_keys:
            self._execute("DELETE FROM providers WHERE source = ?", (source,))
            self._many("INSERT INTO providers VALUES (?, ?)", [(key, source) for key in keys])
            self.changed_keys |= keys ^ old_keys


def targets_of(path: str, links: Iterable[Sequence[Link]]) -> Counter[str]:
    """How many edges lead from a file to each other file."""
    return Counter([target for made in links for _, target in made if target is not None and target != path])
