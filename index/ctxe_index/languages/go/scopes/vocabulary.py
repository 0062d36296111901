"""The spaces, hidden names and notes that only Go has."""

from dataclasses import dataclass, field

from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.record import Binding, Notes

NAMES = terms.VALUE | terms.TYPE
LABELS = 4
SLICE, MAP, CHANNEL = "[]", "map", "chan"
CALLED = "()"
"""The hidden member through which a value of a named function type is called."""


@dataclass
class GoNotes(Notes):
    package: str = ""
    constraint: str = ""
    """The expression after `//go:build`."""
    imports: list[tuple[Import, Binding]] = field(default_factory=list)
    """Those with no alias, whose names only their packages know."""
