"""What a map is made of."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ctxe_index.model.facts import Symbol
from ctxe_index.model.roles import Role

MIN_PLACES = 10
MAX_PLACES = 500

Focus = Mapping[str, Sequence[Symbol]]
"""The files that the caller has in mind, each with the symbols that it named there."""


class RankedFile(NamedTuple):
    file: str
    role: Role
    score: float
    """From 1 for the best down to 0, for a file that only fills the list."""
    symbols: Sequence[tuple[Symbol, float]] = ()
    """Best first, each with its worth on the same scale."""


class Passage(NamedTuple):
    file: str
    first: int
    last: int
    line: int
    """The one that matches best."""
    symbol: Symbol | None
    odds: float
    """A logarithm."""


def best_first(scores: Mapping[str, float]) -> list[str]:
    """Ties go by name."""
    return sorted(sorted(scores), key=scores.__getitem__, reverse=True)
