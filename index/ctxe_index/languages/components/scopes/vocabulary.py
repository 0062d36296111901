"""The terms and notes that only components have."""

from dataclasses import dataclass, field

from ctxe_index.languages.typescript.scopes.vocabulary import ScriptNotes
from ctxe_index.model.naming import Shorthand
from ctxe_index.model.terms import NOWHERE, Term

REF_BRAND = "[RefSymbol]"
"""The member by which Vue's declarations tell a ref from any object with a `value`."""


@dataclass
class ComponentNotes(ScriptNotes):
    markup: int = NOWHERE
    """The scope of all markup."""
    props: list[Term] = field(default_factory=list)
    """Values whose members are the component's properties."""
    in_markup: list[Term] = field(default_factory=list)
    """Values whose members the markup sees by their bare names."""
    shorthands: dict[int, Shorthand] = field(default_factory=dict)
    """By the offset of the name."""


class PropsOf(Term, frozen=True):
    component: Term


class Unwrapped(Term, frozen=True):
    """A value as a Vue template sees it: a ref stands for what it holds."""

    value: Term
