"""What is stored of one file."""

import json
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from ctxe_index.model.facts import Import, Symbol

State = Literal["parsed", "unparsed", "failed", "pending", "plain"]
"""A plain file is no source, but a `#!` line would make it one."""


class Statement(NamedTuple):
    """An import, with its line of source."""

    written: Import
    context: str


class Scan(NamedTuple):
    stamp: str
    digest: bytes | None
    state: State
    reason: str | None = None
    tokens: int = 0
    symbol_rows: Sequence[tuple[Any, ...]] = ()
    """The fields of each `Symbol`. Plain tuples are pickled three times faster."""
    statements: str = "[]"
    """JSON, for `statements_in`."""
    provides: Sequence[str] = ()
    size: int = 0
    lossy: bool = False

    @property
    def symbols(self) -> list[Symbol]:
        return list(map(Symbol._make, self.symbol_rows))


def statements_in(stored: str) -> list[Statement]:
    return [
        Statement(Import(specifier, line, tuple(names), form), context)
        for specifier, line, names, form, context in json.loads(stored)
    ]
