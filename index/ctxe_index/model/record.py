"""A file as the resolver sees it. Offsets count UTF-8 bytes; scopes are named by their index in the record."""

import sys
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from ctxe_index.model.answers import DeclarationKind
from ctxe_index.model.terms import ANY, NOWHERE, Term

BindingKind = DeclarationKind | Literal["import"]
ScopeKind = Literal["module", "namespace", "type", "function", "block"]
Mark = Literal["import", "write", "key"]
"""A key names a member in a literal. It is a use where it resolves, and never a possible one."""

NEVER = sys.maxsize

Branch = tuple[int, int]
"""What holds in a branch holds for certain up to the first offset, and may hold again from the second."""
WHOLE_FILE: Branch = (NEVER, NEVER)

# A binding's flags. A language may give the bits from 1024 on a meaning.
STATIC = 1
ORDERED = 2
"""Unseen before `since`; from there on it hides earlier namesakes in its scope."""
ASSIGNED = 4
"""Declared by being assigned to, so that later ones are writes."""
PRIVATE = 8
"""Unseen by the other files of its namespace."""
OPTIONAL = 16
REST = 32
"""A parameter that takes the remaining arguments. Its type is a collection of them."""
GETTER = 64
"""A function whose name stands for its result."""
HIDDEN = 128
"""The text does not spell its name at `at`."""
YIELDS = 256
"""A member that counts only if no base has one of its name."""
EXTENSION = 512
"""Declared outside any type, yet used as a member."""


@dataclass(slots=True, eq=False)
class Binding:
    """One declaration of a name. An import stands for what its `value` refers to, and so can any alias."""

    name: str
    kind: BindingKind
    at: int
    scope: int
    start: int
    end: int
    space: int = ANY
    flags: int = 0
    type: Term | None = None
    """The declared type; the bound of a type parameter; what a type alias stands for."""
    value: Term | None = None
    """The initial value; the default of a type parameter."""
    inner: int = NOWHERE
    """The scope of the function, type or namespace that it declares."""
    since: int = 0
    branch: Branch = WHOLE_FILE

    def __reduce__(self) -> tuple[Any, ...]:
        return Binding, _binding_fields(self)


@dataclass(slots=True, eq=False)
class Scope:
    kind: ScopeKind
    index: int
    parent: int
    start: int
    end: int
    names: dict[str, list[Binding]] = field(default_factory=dict)
    owner: Binding | None = None
    key: str = ""
    """Namespaces with one key are one namespace, and types with one key are parts of one type."""
    wildcards: tuple[Term, ...] = ()
    """Values whose members are seen here: wildcard imports and textual includes."""
    type_parameters: tuple[str, ...] = ()
    bases: tuple[Term, ...] = ()
    """The types that it inherits members from, the nearest first."""
    interfaces: tuple[Term, ...] = ()
    """Supertypes that give it no members."""
    extends: Term | None = None
    """The type, declared elsewhere, to which this scope adds its members and bases."""
    companion: int = NOWHERE
    """A type scope with further static members. A function that has one constructs it."""
    parameters: tuple[Binding, ...] = ()
    """Without the receiver."""
    returns: Term | None = None
    """Read as a type."""
    expected: Term | None = None
    """The value that the place of a lambda or a literal calls for."""
    tests: tuple[int, Term | None] | None = None
    """The position of the argument, or NOWHERE for the receiver, that a true result shows to be of a type."""
    derived: Term | None = None
    """How its members come from other types, which are its instances' arguments; see `Rules.derived_members`."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Scope, _scope_fields(self)


# Pickling by position takes a third of the time that pickling slots by name does.
_binding_fields = attrgetter(*Binding.__slots__)
_scope_fields = attrgetter(*Scope.__slots__)


class Fact(NamedTuple):
    """From an offset on, a name or a dotted path has a value: by a test, or by assignment."""

    subject: Term
    value: Term | None
    since: int
    branch: Branch
    assigned: bool


@dataclass(slots=True, eq=False)
class Record:
    module: Binding
    """Its `inner` is the scope that importers see."""
    line_starts: Sequence[int]
    scopes: list[Scope] = field(default_factory=list)
    uses: dict[str, list[Term]] = field(default_factory=dict)
    roles: dict[int, Mark] = field(default_factory=dict)
    calls: dict[int, Term] = field(default_factory=dict)
    """By the offset of the name that is called."""
    facts: dict[str, list[Fact]] = field(default_factory=dict)
    """By the last name of the subject."""
    expected: dict[int, Term] = field(default_factory=dict)
    """What the place of a call calls for, by the offset of its end."""
    repeated: list[tuple[int, int]] = field(default_factory=list)
    """Loops and functions, in which a variable that is assigned to has its declared type again."""
    notes: dict[str, Any] = field(default_factory=dict)
    """Plain data that a language keeps for its own rules."""

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1]

    def bindings(self) -> list[Binding]:
        return [binding for scope in self.scopes for namesakes in scope.names.values() for binding in namesakes]
