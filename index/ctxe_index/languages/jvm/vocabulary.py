"""The spaces, flags and terms that both languages' records hold."""

from dataclasses import dataclass, field

from ctxe_index.model import terms
from ctxe_index.model.record import Notes, Scope
from ctxe_index.model.terms import Term, Terms

METHOD = 4
NAMED = terms.VALUE | terms.TYPE | METHOD
CONSTRUCTOR = 8
"""A use in this space stands where its class's name does, and means the constructor that the call runs."""
OR_NAME = 16
"""On a member that the text spells with no receiver, and that may be a plain name instead."""

FUNCTIONS = ("function", "method", "constructor")
CALL_MEMBER = "()"
"""A hidden second name of the method that calling an instance, or passing a lambda as one, stands for."""
TRAILING = "{}"
"""The label of a lambda after a call's parentheses."""
ARRAY = "$Array"
BOXES = {name: name.title() for name in ("long", "double", "float", "short", "byte", "boolean")}
BOXES |= {"int": "Integer", "char": "Character"}


@dataclass
class JvmNotes(Notes):
    package: str = ""
    components: dict[int, list[str]] = field(default_factory=dict)
    """By type scope, the names of the fields that destructuring takes."""


class Jdk(Term, frozen=True):
    """An instance of a class of Java's prelude, in a file of either language."""

    name: str
    arguments: Terms


class ExternalClass(Term, frozen=True):
    """A class that neither the project nor the prelude declares."""

    name: str


class Arithmetic(Term, frozen=True):
    may_join_strings: bool
    operands: Terms


class Receiver(Term, frozen=True):
    """Kotlin's `this` in a scope."""

    scope: int
    label: str
    """That of `this@label`, or empty."""


class Accessor(Term, frozen=True):
    """A function that no text spells."""

    function: Scope


def jdk(name: str, *arguments: Term | None) -> Term:
    return Jdk(name, arguments)


STRING = jdk("String")
BOOLEAN = terms.External("boolean")
NULL = terms.External("null")
SMALL_NUMBER = terms.External("integer literal")
"""Kotlin takes one for any integer type."""
