"""The spaces, terms and notes that only Rust has."""

from dataclasses import dataclass, field

from ctxe_index.model.record import Notes
from ctxe_index.model.terms import TYPE, VALUE, Term

FIELD, MACRO, LIFETIME = 4, 8, 16
METHOD = 32
"""A function that takes `self`, and so can be called after a dot."""
ITEMS = VALUE | TYPE | MACRO
CALLED = "__called"
"""What runs when a pointer to a closure is called."""


@dataclass
class RustNotes(Notes):
    public_globs: list[Term] = field(default_factory=list)
    """The wildcards of each `pub use`."""


class CrateRoot(Term, frozen=True):
    """`crate`"""


class OwnModule(Term, frozen=True):
    """`self`, in a path."""

    scope: int


class ParentModule(Term, frozen=True):
    """`module::super`"""

    module: Term


class Glob(Term, frozen=True):
    """`path::*`"""

    path: Term | None


class Built(Term, frozen=True):
    """The value of a struct expression."""

    path: Term


class Unpacked(Term, frozen=True):
    """A field of the value that a pattern matches."""

    path: Term
    subject: Term | None
    key: int | str
    """The field's position or name."""
