"""The terms, notes and hidden names that only TypeScript and JavaScript have."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ctxe_index.languages.typescript.specifiers import REQUIRE
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.record import Notes
from ctxe_index.model.terms import Term, Terms
from ctxe_index.resolve.values import Lazy


class Container(NamedTuple):
    root: str
    """`GLOBAL`; the quoted name of a `declare module`; or "" for the file's own module."""
    path: tuple[str, ...] = ()
    """The namespaces from there."""


@dataclass
class ScriptNotes(Notes):
    is_javascript: bool = False
    receivers: dict[int, Term | None] = field(default_factory=dict)
    """By function scope, the value of a declared `this` parameter."""
    constructs: set[int] = field(default_factory=set)
    """The function scopes of construct signatures and constructor types."""
    containers: dict[int, Container] = field(default_factory=dict)
    """By scope, the places whose declarations merge with others: the top of the file, namespaces, `declare` blocks."""


class Conditional(Term, frozen=True):
    """`checked extends pattern ? fitting : failing`"""

    checked: Term | None
    pattern: Term | None
    scope: int
    """Holds the names after `infer`."""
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
    """A mapped type, which `Scope.derived` describes."""

    scope: int


class TupleType(Term, frozen=True):
    items: Terms
    spreads: tuple[int, ...]
    """The positions of the items after `...`."""


class Elements(Term, frozen=True):
    """The type of an array literal's items. They stay apart, since the literal may be taken as a tuple."""

    items: Terms


class Template(Term, frozen=True):
    """A template literal type: its texts and its substitutions, in order."""

    parts: Terms


class Intrinsic(Term, frozen=True):
    """`Uppercase<type>`, `NoInfer<type>` and their like."""

    name: str
    type: Term | None


class IntrinsicProps(Term, frozen=True):
    """The attributes of a plain element in JSX."""

    tag: str


class LiteralThis(Term, frozen=True):
    """The `ThisType` that the context of an object literal gives its methods."""

    scope: int


class Keys(Term, frozen=True):
    """`keyof type`"""

    type: Term | None


class Computed(Term, frozen=True):
    """The type of a derived type's member. The resolver makes it, so no record holds one."""

    values: Lazy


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

    source: Term | None
    """The type whose keys it takes, if any. The members of that type declare its own."""
    parameter: str
    keys: Term | None
    """None for all those of the source."""
    renamed: Term | None
    template: Term | None
    is_copy: bool
    """Whether each member keeps its type."""
    optional: bool | None
    """True after `?`, and False after `-?`."""


OWN_EXPORTS, ALL_SIDES, SPREAD = OwnExports(), AllSides(), Spread()

GLOBAL = "global"
"""The root of the declarations that every file sees."""

CALL_SIGNATURE = "()"
INDEX_SIGNATURE = "[]"
ITERATORS = ("[Symbol.iterator]", "[Symbol.asyncIterator]")
DEFAULT = "default"
WHOLE_EXPORT = "export="

STRING = terms.External("string")
NUMBER = terms.External("number")
BOOLEAN = terms.External("boolean")
NULL = terms.External("null")
UNDEFINED = terms.External("undefined")
NEVER = terms.External("never")


def literal(text: str) -> Term:
    return terms.External(f'"{text}')


def array(item: Term | None) -> Term:
    return terms.standard("Array", item)


def imported(specifier: str, form: str = "") -> Term:
    return terms.Module(Import(specifier, 0, form=form))


def required(specifier: str, form: str = REQUIRE) -> Term | None:
    module = imported(specifier, form)
    return terms.first(terms.attribute(module, WHOLE_EXPORT), module)
