"""The terms and notes that only Python has."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ctxe_index.languages.python import imports
from ctxe_index.model.record import Notes
from ctxe_index.model.terms import NOWHERE, Call, Term, Terms, last_name
from ctxe_index.resolve.values import Values


@dataclass
class PythonNotes(Notes):
    exported: set[str] | None = None
    """`__all__`, where it is spelled out."""
    metaclasses: dict[int, Term] = field(default_factory=dict)
    """By the scope of the class."""
    one_way_guards: set[int] = field(default_factory=set)
    """The scopes of the functions that return `TypeGuard` and not `TypeIs`."""
    decorators: dict[int, tuple[Term, ...]] = field(default_factory=dict)
    """By the scope of the function or class, the outermost first."""


class Text(NamedTuple):
    """A short string with no prefix or escape."""

    text: str
    at: int
    scope: int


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


class Constant(Term, frozen=True):
    """An argument that is a literal, or the type `None`. Overloads tell these apart."""

    spelled: str
    """A string has double quotes."""
    at: int = NOWHERE
    """Where the text of a string starts."""

    @property
    def text(self) -> str:
        return self.spelled[1:-1] if self.spelled.startswith('"') else ""


NONE = Constant("None")


class Decorated(Term, frozen=True):
    """What its decorators make of a function; nothing where that is still the function."""

    scope: int


class AnnotatedSelf(Term, frozen=True):
    """In a method whose receiver has a type: the receiver, or with `result`, that type as the receiver binds it."""

    receiver: Term
    type: Term
    result: Term | None = None


class Given(Term, frozen=True):
    """Values that the resolver passes to a call which the text only implies, so no record holds one."""

    values: Values


class FoundModule(Term, frozen=True):
    """A module that the resolver has found already, so no record holds one."""

    module: imports.Module


def decorator_name(decorator: Term) -> str:
    return last_name(decorator.callee if isinstance(decorator, Call) else decorator)
