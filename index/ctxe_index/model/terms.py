"""Terms: expressions and types, reduced to what it takes to find the declarations that they refer to.

None stands for a term of which nothing is known. The functions at the end pass it on, so lowering needs few checks.
A term is read either as a value (`Resolver.values`) or as a type (`Resolver.types`): the name of a class is
the class itself as a value, and an instance of it as a type. A language may subclass `Term`, and evaluate its own
terms in `Rules.evaluate`. A field named `scope` is an index into `Record.scopes`.
"""

from collections.abc import Iterable
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ctxe_index.model.facts import Import

# A space is a kind of name, as a bit: a use sees the bindings with which it shares one.
# Each language gives the bits from 4 to 128 its own meanings, such as labels or macros.
VALUE = 1
TYPE = 2
ANY = 255

NOWHERE = -1
"""The offset of a name that the text does not spell, and the index of no scope."""


class Term(Struct, frozen=True):
    """Terms are equal if their classes and fields are."""


Terms = tuple[Term | None, ...]


class Use(Term, frozen=True, gc=False):
    """An occurrence of a name.

    Most terms are uses, so the collector is spared them. That is safe while none holds a term with the resolver's
    values in it, which would form a cycle.
    """

    name: str
    at: int
    scope: int
    space: int


class Name(Use, frozen=True):
    """A bare name, which is looked up through the scopes around it."""


class Member(Use, frozen=True):
    receiver: Term | None


class Label(Use, frozen=True):
    """The name of a named argument."""

    callee: Term | None


class Spelled(Use, frozen=True):
    """A name that needs no lookup, since it means what another term does: a part of a module's path, say."""

    meaning: Term | None


AnyUse = TypeVar("AnyUse", bound=Use)


class Call(Term, frozen=True):
    callee: Term
    arguments: Terms = ()
    labels: tuple[str, ...] = ()
    """Empty, or a name or "" for each argument."""
    end: int = NOWHERE
    is_new: bool = False
    """Whether the syntax says that it constructs an instance, as `new` does."""


class Module(Term, frozen=True):
    """What an import leads to; see `Rules.module`."""

    statement: Import


class Namespace(Term, frozen=True):
    """All scopes with this `Scope.key`, in the files that provide the key."""

    key: str


class This(Term, frozen=True):
    """The receiver inside a type or an extension of one; as a type, `Self`."""

    scope: int


class Super(Term, frozen=True):
    """The receiver, with members looked up from its bases on."""

    receiver: Term


class Function(Term, frozen=True):
    """A lambda or a function type."""

    scope: int


class Object(Term, frozen=True):
    """An instance of a type scope that may have no name: an object literal, an anonymous class or struct."""

    scope: int


class Apply(Term, frozen=True):
    """A generic type or function with its arguments, which are read as types."""

    generic: Term
    arguments: Terms


class Union(Term, frozen=True):
    alternatives: tuple[Term, ...]


class First(Term, frozen=True):
    """The first of the alternatives that evaluates to anything."""

    alternatives: tuple[Term, ...]


class Tuple(Term, frozen=True):
    """A tuple, or the several results of a function."""

    items: Terms


class Part(Term, frozen=True):
    """What `Rules.part` takes out of a value. With a position, a tuple gives that item."""

    whole: Term
    operation: str
    position: int | None


class Standard(Term, frozen=True):
    """An instance of a type of the prelude, or else of an external type. The arguments are read as types."""

    name: str
    arguments: Terms


class External(Term, frozen=True):
    """A value of a type that neither the project nor the prelude declares."""

    name: str


class Typed(Term, frozen=True):
    """A value of this type: a cast, or a composite literal."""

    type: Term


class TypeOf(Term, frozen=True):
    """A value, where a type is read."""

    value: Term


class Static(Term, frozen=True):
    """The class of an instance."""

    instance: Term


class Narrow(Term, frozen=True):
    """The subject, given that it is of the type, or that it is not."""

    subject: Term | None
    type: Term | None
    holds: bool = True


class Guarded(Term, frozen=True):
    """The subject, given the result of a call that may be to a type guard."""

    subject: Term
    call: Call
    position: int
    """Where the call has the subject, as in `TypeGuard.position`."""
    holds: bool


class Parameter(Term, frozen=True):
    """The value that a call expects as its argument at this position."""

    call: Call
    position: int


class Returned(Term, frozen=True):
    """The value that a lambda's context expects it to return."""

    scope: int


class Expected(Term, frozen=True):
    """The value that a literal's context expects; see `Scope.expected`."""

    scope: int


UNKNOWN = Union(())
"""A value of which nothing is known, for where None would mean that there is no value yet."""


def implied(name: str, space: int = ANY) -> Member:
    """A use that stands nowhere, to look a member up with."""
    return Member(name, NOWHERE, 0, space, None)


def attribute(receiver: Term | None, name: str, space: int = ANY) -> Member | None:
    """A member that the text implies. `Builder.member` makes one that is spelled out."""
    return Member(name, NOWHERE, 0, space, receiver) if receiver else None


def invoke(callee: Term | None, *arguments: Term | None) -> Call | None:
    """A call that the text implies."""
    return Call(callee, arguments) if callee else None


def super_of(receiver: Term | None) -> Term | None:
    return receiver and Super(receiver)


def apply(generic: Term | None, arguments: Iterable[Term | None]) -> Term | None:
    return generic and Apply(generic, tuple(arguments))


def union(alternatives: Iterable[Term | None]) -> Term | None:
    known = tuple(filter(None, alternatives))
    return Union(known) if len(known) > 1 else known[0] if known else None


def first(*alternatives: Term | None) -> Term | None:
    known = tuple(filter(None, alternatives))
    return First(known) if len(known) > 1 else known[0] if known else None


def tuple_of(items: Iterable[Term | None]) -> Tuple:
    return Tuple(tuple(items))


def part(whole: Term | None, operation: str, position: int | None = None) -> Term | None:
    return whole and Part(whole, operation, position)


def element(iterable: Term | None, position: int | None = None) -> Term | None:
    """What a loop gets, or with a position, what destructuring gets."""
    return part(iterable, "element", position)


def item(collection: Term | None, position: int | None = None) -> Term | None:
    """What a subscript gets."""
    return part(collection, "item", position)


def unwrap(wrapper: Term | None) -> Term | None:
    """What `await`, `?` and their like get."""
    return part(wrapper, "unwrap")


def standard(name: str, *arguments: Term | None) -> Standard:
    return Standard(name, arguments)


def typed(type_term: Term | None) -> Term | None:
    return type_term and Typed(type_term)


def type_of(value: Term | None) -> Term | None:
    return value and TypeOf(value)


def static(instance: Term | None) -> Term | None:
    return instance and Static(instance)


def in_space(use: AnyUse, space: int) -> AnyUse:
    return replace(use, space=space)


def unapplied(term: Term | None) -> Term | None:
    """The `a.b` of `a.b<T>`."""
    return term.generic if isinstance(term, Apply) else term


def path_root(term: Term | None) -> Term | None:
    """The `a` of `a.b.c`."""
    while isinstance(term, Member):
        term = term.receiver
    return term


def is_name(term: Term | None, name: str) -> bool:
    return isinstance(term, Name) and term.name == name


def last_name(term: Term | None) -> str:
    """The `c` of `a.b.c<T>`, or ""."""
    match term:
        case Name() | Member() | Standard() | External():
            return term.name
        case Apply(inner) | Typed(inner) | TypeOf(inner):
            return last_name(inner)
    return ""


def same_path(one: Term | None, other: Term | None) -> bool:
    """Whether both spell the same `a.b.c`."""
    while isinstance(one, Member) and isinstance(other, Member):
        if one.name != other.name or not one.space & other.space:
            return False
        one, other = one.receiver, other.receiver
    if isinstance(one, Name) and isinstance(other, Name):
        return one.name == other.name and bool(one.space & other.space)
    return isinstance(one, This) and one == other
