"""The terms, notes and hidden names that only TypeScript and JavaScript have."""

from dataclasses import dataclass, field
from typing import Literal

from ctxe_index.languages.typescript.specifiers import REQUIRE
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.record import Notes
from ctxe_index.model.terms import Term, Terms
from ctxe_index.resolve.values import Lazy


@dataclass
class ScriptNotes(Notes):
    is_javascript: bool = False
    receivers: dict[int, Term | None] = field(default_factory=dict)
    """By function scope, the value of a declared `this` parameter."""


class Conditional(Term, frozen=True):
    """`checked extends pattern ? fitting : failing`"""

    checked: Term | None
    pattern: Term | None
    inferred: tuple[str, ...]
    """The names after `infer`."""
    fitting: Term | None
    failing: Term | None


class Indexed(Term, frozen=True):
    """`type[key]`; both are read as types."""

    type: Term | None
    key: Term | None


class Intersection(Term, frozen=True):
    scope: int
    sides: Terms


class Mapping(Term, frozen=True):
    """A mapped type over the members of another type."""

    scope: int
    source: Term


class Keys(Term, frozen=True):
    """`keyof type`"""

    type: Term | None


class Computed(Term, frozen=True):
    """The type of a derived type's member. The resolver makes it, so no record holds one."""

    values: Lazy


class Nullish(Term, frozen=True):
    """It evaluates to nothing."""

    word: str
    """`null`, `undefined` or `UNSURE`."""


class TypeofOperand(Term, frozen=True):
    """`typeof subject`, as a side of a comparison. No record holds one."""

    subject: Term | None


class KindOf(Term, frozen=True):
    """The subject, given that `typeof` gives one of these results for it, or none."""

    subject: Term
    kinds: tuple[str, ...]
    holds: bool


class Imported(Term, frozen=True):
    """`import("x")`: the module in a type, and a promise of it as a value."""

    module: Term


class Documented(Term, frozen=True):
    """A type that JSDoc names, often without importing it."""

    type: Term | None


Compared = tuple[Term, ...] | Literal["truthy", "present"]
"""The values that a test compares a member with, or what else it asks of the member."""


class Having(Term, frozen=True):
    """The subject, given that a test of one of its members passed, or failed."""

    subject: Term
    name: str
    compared: Compared
    holds: bool


class ExpectedThis(Term, frozen=True):
    """The `this` that a function's context gives it."""

    scope: int


class OwnExports(Term, frozen=True):
    """`exports` or `module.exports`"""


# The values of `Scope.derived`.


class AllSides(Term, frozen=True):
    """An intersection."""


class Spread(Term, frozen=True):
    """A literal whose bases are what it spreads."""


class Mapped(Term, frozen=True):
    """`{ [parameter in keys as renamed]: template }`"""

    parameter: str
    keys: Term | None
    """None for all those of the source."""
    renamed: Term | None
    template: Term | None


OWN_EXPORTS, ALL_SIDES, SPREAD = OwnExports(), AllSides(), Spread()
UNSURE = "unsure"
"""Stands for a type that may or may not allow `null` and `undefined`."""

GLOBAL = "global"
"""The key of the scopes that every file sees."""

CALL_SIGNATURE = "()"
INDEX_SIGNATURE = "[]"
ITERATORS = ("[Symbol.iterator]", "[Symbol.asyncIterator]")
DEFAULT = "default"
WHOLE_EXPORT = "export="

STRING = terms.External("string")
NUMBER = terms.External("number")
BOOLEAN = terms.External("boolean")


def literal(text: str) -> Term:
    return terms.External(f'"{text}')


def array(item: Term | None) -> Term:
    return terms.standard("Array", item)


def imported(specifier: str, form: str = "") -> Term:
    return terms.Module(Import(specifier, 0, form=form))


def required(specifier: str, form: str = REQUIRE) -> Term | None:
    module = imported(specifier, form)
    return terms.first(terms.attribute(module, WHOLE_EXPORT), module)
