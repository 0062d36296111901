"""Sums over the ledger."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ctxe_server.ledger.tables import PERIOD_MS, Entry

_COUNTS = "calls, failures, repeats, output_tokens, naive_tokens"
_CHOSEN = "(:root IS NULL OR root = :root) AND (:tool IS NULL OR tool = :tool)"
# Totals that began before `since` cannot be split, so the calls that are still kept stand in for them.
_SUMS = f"""
SELECT date(at / 1000, 'unixepoch', 'localtime') AS day, root, tool,
    sum(calls), sum(failures), sum(repeats), sum(output_tokens), sum(naive_tokens)
FROM (
    SELECT first_at AS at, root, tool, {_COUNTS} FROM totals WHERE period >= :period AND first_at >= :since
    UNION ALL
    SELECT at, root, tool, {_COUNTS} FROM recent
    WHERE at >= :since AND at < :period + {PERIOD_MS}
        AND (root, tool) IN (SELECT root, tool FROM totals WHERE period = :period AND first_at < :since)
)
WHERE {_CHOSEN} GROUP BY day, root, tool
"""


class Selection(NamedTuple):
    root: str | None
    tool: str | None
    since: int


class Sums(NamedTuple):
    calls: int = 0
    failures: int = 0
    repeats: int = 0
    output_tokens: int = 0
    naive_tokens: int = 0


class Cell(NamedTuple):
    """One tool in one root on one day, by the local clock."""

    day: str
    root: str
    tool: str
    sums: Sums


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
    recent = f"SELECT {', '.join(Entry._fields)} {chosen} ORDER BY at DESC, number DESC LIMIT :limit"
    return Report(
        [Cell(day, root, tool, Sums(*sums)) for day, root, tool, *sums in db.execute(_SUMS, values)],
        [Entry(*row) for row in db.execute(recent, values)],
        db.execute(f"SELECT count(*) {chosen}", values).fetchone()[0],
        [root for [root] in db.execute("SELECT DISTINCT root FROM totals")],
    )


def summed(cells: Iterable[Cell]) -> Sums:
    return Sums(*map(sum, zip(*(cell.sums for cell in cells), strict=True)))


def grouped(cells: Sequence[Cell], key: Callable[[Cell], str]) -> dict[str, Sums]:
    """In the order of the keys."""
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return {name: summed(groups[name]) for name in sorted(groups)}
