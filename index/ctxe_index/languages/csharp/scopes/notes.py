"""What C#'s lowering tells its rules, beyond the common record."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ctxe_index.model.record import Binding
from ctxe_index.model.terms import TYPE, Term
from ctxe_index.resolve.values import File

# Spaces. Types of one name differ by their number of type parameters, which take the bits from 8 to 64.
CONSTRUCTOR = 4
GENERIC_METHOD = 128

# Flags
EXPLICIT = 1024
"""An explicit implementation, which only its interface leads to."""
BY_REFERENCE = 2048
PARTIAL = 4096
CONVERTS = 8192
"""A type with an implicit conversion."""

# Tags
NULLABLE = "nullable"  # type
PLAIN = "plain"  # a value, without its `Nullable`
RESULT = "result"  # call
ARITHMETIC = "arithmetic"  # left, right
REFERENCE = "reference"  # the argument after `ref` or `out`
OUTSIDE_NAME = "outside name"  # name

INDEXER = "this"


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
class Notes:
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
    collections: set[int] = field(default_factory=set)
    """The scopes that stand for the places of collection expressions."""
    accessed: dict[int, str] = field(default_factory=dict)
    """The member that follows a plain name, by the name's offset."""


def notes_of(file: File) -> Notes:
    notes: Notes = file.record.notes["csharp"]
    return notes
