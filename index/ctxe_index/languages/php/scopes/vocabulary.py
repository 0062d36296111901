"""What the lowering and the rules both speak of."""

from ctxe_index.model import terms

# Spaces, beside `terms.TYPE`. Variables and properties are named without their `$`.
VARIABLE = terms.VALUE
FUNCTION = 4
CONSTANT = 8
METHOD = 16
PROPERTY = 32
STATIC_PROPERTY = 64

DOCUMENTED = "documented"
"""A type that a comment names, which counts only if the project declares it."""
CASE_OF = "case of"
"""An instance of a class, if that is an enum."""
UNKNOWN = (terms.UNION,)
"""A value of which nothing is known. None would be taken for no value yet."""
