"""What Swift's lowering tells its rules, beyond the common record."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.record import Notes
from ctxe_index.model.terms import Call, Term

TRAILING = "{"
"""The label of a trailing closure."""


class OptionalOf(Term, frozen=True):
    wrapped: Term


class Literal(Term, frozen=True):
    default_type: str
    value: Term | None
    scope: int = terms.NOWHERE
    """Holds the value that its context expects."""


class Payload(Term, frozen=True):
    """An item of an enum case's associated values."""

    case: Term
    position: int


class Spread(Term, frozen=True):
    """A closure's parameter that is one item of the tuple which the closure is given."""

    scope: int
    position: int


class Result(Term, frozen=True):
    """What a call returns."""

    call: Call


@dataclass
class SwiftNotes(Notes):
    imports: list[Import] = field(default_factory=list)
    reexports: list[Import] = field(default_factory=list)
    testable: set[str] = field(default_factory=set)
    constraints: dict[int, dict[str, list[Term]]] = field(default_factory=dict)
    """By scope: what a `where` clause says of each name."""
    awaited: set[int] = field(default_factory=set)
    """The offsets at which awaited calls end."""
    selectors: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The labels of `f(a:b:)`, by the offset of `f`."""


class ImplicitMember(NamedTuple):
    member: terms.Member
    scope: int
    """Holds the value that its context expects."""


def implicit_root(term: Term | None) -> ImplicitMember | None:
    """The `.a` with which `.a.b()` starts."""
    match term:
        case terms.Member(receiver=terms.Static(terms.Expected(scope))):
            return ImplicitMember(term, scope)
        case terms.Member(receiver=inner) | Result(inner) | Call(inner) | terms.Part(inner):
            return implicit_root(inner)
    return None
