"""Sums over the ledger."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ctxe_server.ledger.tables import COUNTS, PERIOD_MS, Counts, Entry

_CHOSEN = "(:root IS NULL OR root IN (:root, :project)) AND (:tool IS NULL OR tool = :tool)"
# Totals that began before `since` cannot be split, so the calls that are still kept stand in for them.
_SUMS = f"""
SELECT date(at / 1000, 'unixepoch', 'localtime') AS day, root, tool,
    {", ".join(f"sum({name})" for name in Counts._fields)}
FROM (
    SELECT first_at AS at, root, tool, {COUNTS} FROM totals WHERE period >= :period AND first_at >= :since
    UNION ALL
    SELECT at, root, tool, {COUNTS} FROM recent
    WHERE at >= :since AND at < :period + {PERIOD_MS}
        AND (root, tool) IN (SELECT root, tool FROM totals WHERE period = :period AND first_at < :since)
)
WHERE {_CHOSEN} GROUP BY day, root, tool
"""


class Selection(NamedTuple):
    root: str | None
    project: str | None
    """That of `root`. Rows of format 1 may name a subfolder, so both are selected."""
    tool: str | None
    since: int


class Cell(NamedTuple):
    """One tool in one root on one day, by the local clock."""

    day: str
    root: str
    tool: str
    sums: Counts


class Report(NamedTuple):
    cells: list[Cell]
    recent: list[Entry]
    """The newest first."""
    kept: int
    """How many of the chosen entries are still kept one by one."""
    roots: list[str]
    """Every root that the ledger knows, chosen or not."""


def report(db: sqlite3.Connection, selection: Selection, limit: int) -> Report:
    values = selection._asdict() | {"period": selection.since - selection.since % PERIOD_MS, "limit": limit}
    chosen = f"FROM recent WHERE at >= :since AND {_CHOSEN}"
    recent = f"SELECT at, root, tool, {COUNTS} {chosen} ORDER BY at DESC, number DESC LIMIT :limit"
    return Report(
        [Cell(day, root, tool, Counts(*sums)) for day, root, tool, *sums in db.execute(_SUMS, values)],
        [Entry(at, root, tool, Counts(*counts)) for at, root, tool, *counts in db.execute(recent, values)],
        db.execute(f"SELECT count(*) {chosen}", values).fetchone()[0],
        [root for [root] in db.execute("SELECT DISTINCT root FROM totals")],
    )


def summed(cells: Iterable[Cell]) -> Counts:
    return Counts(*map(sum, zip(*(cell.sums for cell in cells), strict=True)))


def grouped(cells: Sequence[Cell], key: Callable[[Cell], str]) -> dict[str, Counts]:
    """In the order of the keys."""
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return {name: summed(groups[name]) for name in sorted(groups)}
