"""What C#'s lowering tells its rules, beyond the common record."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ctxe_index.model.record import Binding, Notes
from ctxe_index.model.terms import TYPE, Call, Term

# Spaces. Types of one name differ by their number of type parameters, which take the bits from 8 to 64.
CONSTRUCTOR = 4
GENERIC_METHOD = 128

INDEXER = "this"


class Nullable(Term, frozen=True):
    """`T?`, which wraps only a value type."""

    type: Term


class NonNull(Term, frozen=True):
    """A value without its `Nullable`."""

    value: Term


class Result(Term, frozen=True):
    """What a call without `new` returns."""

    call: Call


class Arithmetic(Term, frozen=True):
    left: Term | None
    right: Term | None


class ByReference(Term, frozen=True):
    """The argument after `ref` or `out`."""

    value: Term | None


class ExternalName(Term, frozen=True):
    """A type or namespace that the project does not declare."""

    name: str


class TargetTyped(Term, frozen=True):
    """A value that takes the type which its context expects: `new()`, `out var a` or `[a]`."""

    scope: int
    """Holds what is expected."""
    is_collection: bool = False


def type_space(arity: int) -> int:
    return 4 << min(arity, 4) if arity else TYPE


class Extension(NamedTuple):
    member: Binding
    """As it is seen through a receiver, which is then no parameter."""
    receiver: Binding
    type_parameters: tuple[str, ...]
    holder: int
    """The scope of its static class."""


@dataclass
class Usings:
    namespaces: list[str] = field(default_factory=list)
    types: list[Term] = field(default_factory=list)
    aliases: list[Binding] = field(default_factory=list)


@dataclass
class CSharpNotes(Notes):
    namespaces: dict[int, str] = field(default_factory=lambda: {0: ""})
    """The full name of each scope that is a namespace."""
    usings: dict[int, Usings] = field(default_factory=dict)
    """By scope."""
    global_usings: Usings = field(default_factory=Usings)
    extensions: dict[str, list[Extension]] = field(default_factory=dict)
    attributes: set[int] = field(default_factory=set)
    """The offsets of the names of attributes."""
    arities: dict[int, int] = field(default_factory=dict)
    """How many type arguments follow a name, by its offset."""
    accessed: dict[int, str] = field(default_factory=dict)
    """The member that follows a plain name, by the name's offset."""
