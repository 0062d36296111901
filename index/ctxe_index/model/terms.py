"""Terms: what is left of an expression or a type once only its way to a declaration matters.

A term is a plain tuple with a tag first, because those pickle fastest. None stands for "unknown".
A term is read either as a value (`Resolver.values`) or as a type (`Resolver.types`): the name of a class is
the class itself as a value, and an instance of it as a type. A language may add tags, and evaluate them in
`Rules.evaluate`.
"""

from collections.abc import Iterable
from typing import Any

from ctxe_index.model.facts import Import

Term = tuple[Any, ...]

# Spaces are bits. A use sees the bindings with which it shares one. A language may give 4 to 128 a meaning.
VALUE = 1
TYPE = 2
ANY = 255

NOWHERE = -1
"""The offset of a name that the text does not spell, and the index of no scope."""

NAME = "name"  # name, offset, scope, space
MEMBER = "member"  # name, offset, scope, space, receiver
LABEL = "label"  # name, offset, scope, space, callee
SPELLED = "spelled"  # name, offset, scope, space, the term that it spells
CALL = "call"  # callee, arguments, labels, offset of the end
NEW = "new"  # as CALL
MODULE = "module"
NAMESPACE = "namespace"
THIS = "this"
SUPER = "super"
FUNCTION = "function"
OBJECT = "object"
APPLY = "apply"
UNION = "union"
FIRST = "first"
ROW = "row"
PART = "part"
STANDARD = "standard"
OUTSIDE = "outside"
TYPED = "typed"
TYPE_OF = "type of"
STATIC = "static"
NARROW = "narrow"
GUARDED = "guarded"  # subject, the call that tests it, its position there as in `Scope.tests`, whether it passed
PARAMETER = "parameter"  # call, position
RETURNED = "returned"  # function scope
EXPECTED = "expected"  # scope

REFERENCES = (NAME, MEMBER, LABEL, SPELLED)


def implied(name: str, space: int = ANY) -> Term:
    """A use that stands nowhere, to look a member up with."""
    return (MEMBER, name, NOWHERE, 0, space, None)


def attribute(receiver: Term | None, name: str, space: int = ANY) -> Term | None:
    """A member that the text implies. `Builder.member` makes one that is spelled out."""
    return receiver and (MEMBER, name, NOWHERE, 0, space, receiver)


def invoke(callee: Term | None, *arguments: Term | None) -> Term | None:
    """A call that the text implies."""
    return callee and (CALL, callee, arguments, (), NOWHERE)


def module(statement: Import) -> Term:
    """What an import leads to, by `Rules.module`."""
    return (MODULE, statement)


def namespace(key: str) -> Term:
    """All scopes with this `Scope.key`, in the files that provide the key."""
    return (NAMESPACE, key)


def this(type_scope: int) -> Term:
    """The receiver inside a type or an extension of one; as a type, `Self`."""
    return (THIS, type_scope)


def super_of(receiver: Term | None) -> Term | None:
    """The receiver, with members looked up from its bases on."""
    return receiver and (SUPER, receiver)


def function(scope: int) -> Term:
    """A lambda or a function type."""
    return (FUNCTION, scope)


def object_of(scope: int) -> Term:
    """An instance of a type scope that may have no name: an object literal, an anonymous class or struct."""
    return (OBJECT, scope)


def apply(generic: Term | None, arguments: Iterable[Term | None]) -> Term | None:
    """A generic type or function with its arguments, which are read as types."""
    return generic and (APPLY, generic, tuple(arguments))


def union(alternatives: Iterable[Term | None]) -> Term | None:
    known = [term for term in alternatives if term]
    return (UNION, *known) if len(known) > 1 else known[0] if known else None


def first(*choices: Term | None) -> Term | None:
    """The first of the choices that is known."""
    known = [term for term in choices if term]
    return (FIRST, *known) if len(known) > 1 else known[0] if known else None


def row(items: Iterable[Term | None]) -> Term:
    """A tuple, or the several results of a function."""
    return (ROW, *items)


def part(whole: Term | None, operation: str, position: int | None = None) -> Term | None:
    """What `Rules.part` takes out of a value. With a position, a row gives that item."""
    return whole and (PART, whole, operation, position)


def element(iterable: Term | None, position: int | None = None) -> Term | None:
    """What a loop gets, or with a position, what destructuring gets."""
    return part(iterable, "element", position)


def item(collection: Term | None, position: int | None = None) -> Term | None:
    """What a subscript gets."""
    return part(collection, "item", position)


def unwrap(wrapper: Term | None) -> Term | None:
    """What `await`, `?` and their like get."""
    return part(wrapper, "unwrap")


def standard(name: str, *arguments: Term | None) -> Term:
    """An instance of a type of the prelude, or else of an outside type. The arguments are read as types."""
    return (STANDARD, name, arguments)


def outside(name: str) -> Term:
    """A value that is known to have no member of the project's."""
    return (OUTSIDE, name)


def typed(type_term: Term | None) -> Term | None:
    """A value of this type: a cast, or a composite literal."""
    return type_term and (TYPED, type_term)


def type_of(value: Term | None) -> Term | None:
    """A value, where a type is read."""
    return value and (TYPE_OF, value)


def static(instance: Term | None) -> Term | None:
    """The class of an instance."""
    return instance and (STATIC, instance)


def narrow(subject: Term | None, type_term: Term | None, holds: bool = True) -> Term:
    """The subject, given that it is of the type, or that it is not."""
    return (NARROW, subject, type_term, holds)


def last_name(term: Term | None) -> str:
    """The `c` of `a.b.c<T>`, or ""."""
    while term and term[0] in (APPLY, TYPED, TYPE_OF):
        term = term[1]
    return term[1] if term and term[0] in (NAME, MEMBER, STANDARD, OUTSIDE) else ""


def same_path(one: Term | None, other: Term | None) -> bool:
    """Whether both spell the same `a.b.c`."""
    while one and other and one[:2] == other[:2]:
        if one[0] in (NAME, MEMBER) and not one[4] & other[4]:
            return False
        if one[0] != MEMBER:
            return one[0] in (NAME, THIS)
        one, other = one[5], other[5]
    return False
