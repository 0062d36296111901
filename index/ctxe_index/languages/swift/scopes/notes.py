"""What Swift's lowering tells its rules, beyond the common record."""

from dataclasses import dataclass, field

from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.terms import Term
from ctxe_index.resolve.values import File

# Flags
REQUIREMENT = 1024
"""Declared in a protocol's own body."""
TAKES_CLOSURE = 2048
PUBLIC = 4096
ASYNC = 8192

# Tags
OPTIONAL_OF = "optional"  # type
LITERAL = "literal"  # the name of its default type, its value, the scope that stands for its place
PAYLOAD = "payload"  # enum case, position
SPREAD = "spread"  # closure scope, position: a parameter that is one item of a tuple
RESULT = "result"  # call

TRAILING = "{"
"""The label of a trailing closure."""


@dataclass
class Notes:
    imports: list[Import] = field(default_factory=list)
    reexports: list[Import] = field(default_factory=list)
    testable: set[str] = field(default_factory=set)
    constraints: dict[int, dict[str, list[Term]]] = field(default_factory=dict)
    """By scope: what a `where` clause says of each name."""
    awaited: set[int] = field(default_factory=set)
    """The offsets at which awaited calls end."""
    selectors: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The labels of `f(a:b:)`, by the offset of `f`."""


def notes_of(file: File) -> Notes:
    notes: Notes = file.record.notes["swift"]
    return notes


def implicit_root(term: Term | None) -> Term | None:
    """The `.a` with which `.a.b()` starts."""
    while term and term[0] in (RESULT, terms.CALL, terms.MEMBER, terms.PART):
        inner = term[5] if term[0] == terms.MEMBER else term[1]
        if term[0] == terms.MEMBER and inner and inner[0] == terms.STATIC and inner[1][0] == terms.EXPECTED:
            return term
        term = inner
    return None
