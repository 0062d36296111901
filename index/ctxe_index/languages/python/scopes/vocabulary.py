"""The terms and notes that only Python has."""

from dataclasses import dataclass, field

from ctxe_index.languages.python import imports
from ctxe_index.model.record import Notes
from ctxe_index.model.terms import Term, Terms


@dataclass
class PythonNotes(Notes):
    exported: set[str] | None = None
    """`__all__`, where it is spelled out."""
    metaclasses: dict[int, Term] = field(default_factory=dict)
    """By the scope of the class."""
    one_way_guards: set[int] = field(default_factory=set)
    """The scopes of the functions that return `TypeGuard` and not `TypeIs`."""


class Subscript(Term, frozen=True):
    """Only evaluation tells `Box[int]` from `boxes[0]`."""

    subject: Term
    indices: Terms
    key: int | str | None
    """The index, where it is a literal."""


class Having(Term, frozen=True):
    """The subject, given that a field of it is one of the constants, or none."""

    subject: Term
    name: str
    constants: tuple[str, ...]
    holds: bool


class FoundModule(Term, frozen=True):
    """A module that the resolver has found already, so no record holds one."""

    module: imports.Module
