"""What the lowering leaves in a record for the rules of C and C++."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ctxe_index.model import terms
from ctxe_index.model.record import Notes
from ctxe_index.model.terms import TYPE, VALUE, Term, Use

# Spaces
TAG = 4
"""What follows `struct`. In C++ a tag is a type's name too."""
FIELD = 8
"""A member of a C struct, which no bare name means in C."""
LABEL = 16
UNSEEN = 32
"""Reached only through another declaration: constructors, and definitions outside their class or namespace."""
ORDINARY = VALUE | TYPE
MEMBERS = ORDINARY | TAG | FIELD

GLOBAL = "::"
POINTER = "*"
ARROW, DEREFERENCE = "arrow", "dereference"


class Signature(NamedTuple):
    parameters: tuple[str, ...]
    qualifiers: str


@dataclass
class CNotes(Notes):
    is_cpp: bool = False
    signatures: dict[int, Signature] = field(default_factory=dict)
    """By the offset of a function's name."""
    hosts: dict[int, Term | None] = field(default_factory=dict)
    """By its scope, the class that a macro may make a function a method of: the `A` of `CASE(A, name) { ... }`."""
    undefined: dict[str, list[int]] = field(default_factory=dict)
    """The offsets of each name's `#undef`s."""


class FieldsOf(Term, frozen=True):
    """The members that a macro adds to the struct which names it."""

    macro: Use


class MacroArgument(Term, frozen=True):
    """What a macro's parameter gets."""

    scope: int
    position: int


class Expansion(Term, frozen=True):
    """A macro's value. Unlike a function's, it is worked out anew for a call within its own arguments."""

    value: Term


def pointer_to(type_term: Term | None) -> Term:
    """Arrays are pointers here too."""
    return terms.standard(POINTER, type_term)


def key_in(outer: str, name: str) -> str:
    return f"{outer}{name}::"
