"""What the lowering and the rules both speak of."""

from ctxe_index.model import terms
from ctxe_index.model.terms import Term

# Spaces, beside `terms.TYPE`. Variables and properties are named without their `$`.
VARIABLE = terms.VALUE
FUNCTION = 4
CONSTANT = 8
METHOD = 16
PROPERTY = 32
STATIC_PROPERTY = 64


class Documented(Term, frozen=True):
    """A type that a comment names, which counts only if the project declares it."""

    type: Term


class CaseOf(Term, frozen=True):
    """An instance of a class, if that is an enum."""

    type: Term | None
