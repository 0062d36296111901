"""A file as the resolver sees it. Offsets count UTF-8 bytes; scopes are named by their index in the record."""

import enum
import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from msgspec import Struct

from ctxe_index.model.answers import DeclarationKind
from ctxe_index.model.terms import ANY, NOWHERE, Call, Term, Use

BindingKind = DeclarationKind | Literal["import"]
ScopeKind = Literal["module", "namespace", "type", "function", "block"]
Mark = Literal["import", "write", "key"]
"""A key names a member in a literal. It is a use where it resolves, and never a possible one."""

NEVER = sys.maxsize

Branch = tuple[int, int]
"""Where a fact from a branch applies: for certain up to the first offset, and possibly from the second on."""
WHOLE_FILE: Branch = (NEVER, NEVER)


class Flag(enum.Flag):
    """What a binding's kind does not tell. The resolver reads those up to `EXTENSION`, and languages read the rest."""

    NONE = 0
    STATIC = enum.auto()
    ORDERED = enum.auto()
    """Not visible before `since`; from there on it shadows earlier bindings of its name."""
    ASSIGNED = enum.auto()
    """Declared by being assigned to, so that later ones are writes."""
    PRIVATE = enum.auto()
    """Not visible in the other files of its namespace."""
    OPTIONAL = enum.auto()
    REST = enum.auto()
    """A parameter that takes the remaining arguments. Its type is a collection of them."""
    GETTER = enum.auto()
    """A function whose name stands for its result."""
    HIDDEN = enum.auto()
    """The text does not spell its name at `at`."""
    FALLBACK = enum.auto()
    """A member that counts only if no base has one of its name."""
    EXTENSION = enum.auto()
    """Declared outside any type, yet used as a member."""
    PUBLIC = enum.auto()
    """Seen outside its module, where that is not the default."""
    ASYNC = enum.auto()
    INCOMPLETE = enum.auto()
    """A prototype, an `extern` variable or a forward declaration."""
    PARTIAL = enum.auto()
    """One of several declarations that make up a type or a method."""
    EXPLICIT = enum.auto()
    """An explicit implementation, which only its interface leads to."""
    BY_REFERENCE = enum.auto()
    """A `ref` or `out` parameter."""
    CONVERTS = enum.auto()
    """A type with an implicit conversion."""
    REQUIREMENT = enum.auto()
    """Declared in a protocol's own body."""
    TAKES_CLOSURE = enum.auto()
    """A parameter whose type is spelled as a function."""
    SINGLETON = enum.auto()
    """A class whose name is also its one instance."""
    PER_PLATFORM = enum.auto()
    """An `expect` or `actual` declaration."""
    MACRO_EXPORT = enum.auto()
    """A macro that is seen at the root of its crate."""
    MACRO_USE = enum.auto()
    """A module or crate whose macros are seen outside it."""
    WRAPPER = enum.auto()
    """A class or module that is opened only to declare constants in it."""
    GENERATED = enum.auto()
    """Made by a framework's macro or annotation. `at` is the name that it is derived from."""

    KEYWORD = enum.auto()
    """A parameter that only a named argument reaches. With `REST`, it takes the names that no other has."""

    def when(self, condition: object) -> "Flag":
        return self if condition else Flag.NONE


class Binding(Struct, eq=False):
    """One declaration of a name. An import stands for what its `value` refers to, and so can any alias."""

    name: str
    kind: BindingKind
    at: int
    scope: int
    start: int
    end: int
    space: int = ANY
    flags: Flag = Flag.NONE
    type: Term | None = None
    """The declared type; the bound of a type parameter; what a type alias stands for."""
    value: Term | None = None
    """The initial value; the default of a type parameter."""
    inner: int = NOWHERE
    """The scope of the function, type or namespace that it declares."""
    since: int = 0
    branch: Branch = WHOLE_FILE


class TypeGuard(NamedTuple):
    """What a function's true result shows."""

    position: int
    """The index of the argument that it narrows, or NOWHERE if it narrows the receiver."""
    type: Term | None


class Scope(Struct, eq=False):
    kind: ScopeKind
    index: int
    parent: int
    start: int
    end: int
    names: dict[str, list[Binding]] = {}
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
    """The value that the context of a lambda or a literal expects."""
    guard: TypeGuard | None = None
    derived: Term | None = None
    """How its members come from other types, which are its instances' arguments; see `Rules.derived_members`."""


class Fact(NamedTuple):
    """A narrowing or an assignment: from an offset on, a name or a dotted path has this value."""

    subject: Use
    value: Term | None
    since: int
    branch: Branch
    assigned: bool


class Notes:
    """Plain data that a language's lowering keeps for its rules. Each subclass is a dataclass with defaults."""

    @classmethod
    def of(cls, record: "Record") -> Self:
        """A record of another language has empty ones."""
        return record.notes if isinstance(record.notes, cls) else cls()


@dataclass(slots=True, eq=False)
class Record:
    module: Binding
    """Its `inner` is the scope that importers see."""
    line_starts: Sequence[int]
    scopes: list[Scope] = field(default_factory=list)
    uses: dict[str, list[Use]] = field(default_factory=dict)
    roles: dict[int, Mark] = field(default_factory=dict)
    calls: dict[int, Call] = field(default_factory=dict)
    """By the offset of the name that is called."""
    facts: dict[str, list[Fact]] = field(default_factory=dict)
    """By the last name of the subject."""
    expected: dict[int, Term] = field(default_factory=dict)
    """The value that each call's context expects, keyed by the call's end offset."""
    repeated: list[tuple[int, int]] = field(default_factory=list)
    """Loops and functions, in which a variable that is assigned to has its declared type again."""
    quoted: list[Use] = field(default_factory=list)
    """Strings that name a member, as in `shape["size"]`. A rename follows them."""
    notes: Notes = field(default_factory=Notes)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1]

    def scopes_around(self, index: int) -> Iterator[Scope]:
        """A scope and those that enclose it, from the innermost on."""
        while index != NOWHERE:
            yield self.scopes[index]
            index = self.scopes[index].parent

    def bindings(self) -> list[Binding]:
        return [binding for scope in self.scopes for namesakes in scope.names.values() for binding in namesakes]
