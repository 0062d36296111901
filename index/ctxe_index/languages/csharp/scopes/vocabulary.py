"""What C#'s lowering tells its rules, beyond the common record."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ctxe_index.model.record import Binding, Notes
from ctxe_index.model.terms import TYPE, Call, Term

# Spaces. Types of one name differ by their number of type parameters, which take the bits from 8 to 64.
CONSTRUCTOR = 4
GENERIC_METHOD = 128

INDEXER = "this"

KEYWORD_TYPES = {
    "bool": "Boolean",
    "byte": "Byte",
    "sbyte": "SByte",
    "char": "Char",
    "short": "Int16",
    "ushort": "UInt16",
    "int": "Int32",
    "uint": "UInt32",
    "long": "Int64",
    "ulong": "UInt64",
    "nint": "IntPtr",
    "nuint": "UIntPtr",
    "float": "Single",
    "double": "Double",
    "decimal": "Decimal",
    "string": "String",
    "object": "Object",
    "void": "Void",
}

_REALS = "Single Double Decimal"
WIDENINGS = {
    narrow: wider.split()
    for narrow, wider in {
        "SByte": f"Int16 Int32 Int64 {_REALS}",
        "Byte": f"Int16 UInt16 Int32 UInt32 Int64 UInt64 {_REALS}",
        "Int16": f"Int32 Int64 {_REALS}",
        "UInt16": f"Int32 UInt32 Int64 UInt64 {_REALS}",
        "Char": f"UInt16 Int32 UInt32 Int64 UInt64 {_REALS}",
        "Int32": f"Int64 {_REALS}",
        "UInt32": f"Int64 UInt64 {_REALS}",
        "Int64": _REALS,
        "UInt64": _REALS,
        "Single": "Double",
        "Double": "",
        "Decimal": "",
    }.items()
}
"""The implicit conversions between numbers, the best first."""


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
