"""What the lowering and the rules both speak of."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Notes
from ctxe_index.model.terms import UNKNOWN, Term

# The spaces of bindings. A setter is named without its `=`, and an instance variable counts as a method.
LOCAL = terms.VALUE
CONSTANT = terms.TYPE
METHOD = 4
SETTER = 8
SINGLETON = 4
"""A space times this is the same space on the class itself."""

# The spaces of uses. No binding has them, which leaves Ruby's own order of lookup to the rules.
LOOKED_UP = 0
CALLED = 64
SET = 128

MAIN = 1
"""The scope of the methods that a file defines outside any class."""


class Either(Term, frozen=True):
    """Alternatives that are known only if all of them are."""

    alternatives: tuple[Term, ...]


class Yielded(Term, frozen=True):
    """What a method yields to its block at this position."""

    method: terms.Member
    position: int


TOP_LEVEL = terms.Namespace("")
NOTHING = terms.First(())
"""`nil`, or an expression that does not return."""


@dataclass
class RubyNotes(Notes):
    constants: dict[str, list[Binding]] = field(default_factory=dict)
    """By full name. Global variables are among them."""
    nesting: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The full names of the classes and modules around the scope of one, its own last."""
    ancestors: dict[tuple[int, str], list[Term]] = field(default_factory=dict)
    """By scope, and by "superclass", "include", "prepend", "extend" or "included"; the last that was added first."""
    yields: dict[int, list[list[Term | None]]] = field(default_factory=dict)
    """The arguments of each `yield`, by the scope of its method."""


def either(alternatives: Iterable[Term | None]) -> Term:
    found = [term or UNKNOWN for term in alternatives if term != NOTHING]
    return UNKNOWN if UNKNOWN in found else Either(tuple(found)) if len(found) > 1 else found[0] if found else NOTHING
