"""What the lowering leaves in a record for the rules of C and C++."""

from typing import NamedTuple

from ctxe_index.model import terms
from ctxe_index.model.terms import TYPE, VALUE, Term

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

# Flags
INCOMPLETE = 1024
"""A prototype, an `extern` variable or a forward declaration."""

# Notes
IS_CPP = "is C++"
SIGNATURES = "signatures"
"""By the offset of a function's name."""
HOSTS = "hosts"
"""By its scope, the class that a macro may make a function a method of: the `A` of `CASE(A, name) { ... }`."""
UNDEFINED = "undefined"
"""The offsets of each name's `#undef`s."""

# Terms
FIELDS_OF = "fields of"
"""The members that a macro adds to the struct which names it."""
ARGUMENT = "argument"
"""What a macro's parameter gets: the macro's scope, and the position."""
EXPANSION = "expansion"
"""A macro's value. Unlike a function's, it is worked out anew for a call within its own arguments."""

GLOBAL = "::"
POINTER = "*"
ARROW, DEREFERENCE = "arrow", "dereference"


class Signature(NamedTuple):
    parameters: tuple[str, ...]
    qualifiers: str


def pointer_to(type_term: Term | None) -> Term:
    """Arrays are pointers here too."""
    return terms.standard(POINTER, type_term)


def key_in(outer: str, name: str) -> str:
    return f"{outer}{name}::"
