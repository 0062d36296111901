"""The spaces, flags and terms that both languages' records hold."""

from ctxe_index.model import terms
from ctxe_index.model.terms import Term

METHOD = 4
NAMED = terms.VALUE | terms.TYPE | METHOD
CONSTRUCTOR = 8
"""A use in this space stands where its class's name does, and means the constructor that the call runs."""
OR_NAME = 16
"""On a member that the text spells with no receiver, and that may be a plain name instead."""

SINGLETON = 1024
"""A class whose name is also its one instance."""
FUNCTIONS = ("function", "method", "constructor")
CALL_MEMBER = "()"
"""A hidden second name of the method that calling an instance, or passing a lambda as one, stands for."""
TRAILING = "{}"
"""The label of a lambda after a call's parentheses."""
ARRAY = "$Array"
COMPONENTS = "components"
"""A note: by type scope, the names of the fields that destructuring takes."""

JDK = "jdk"  # name, arguments
FOREIGN = "foreign"  # name of a class from outside
ARITHMETIC = "arithmetic"  # whether it may join strings, operands
RECEIVER = "receiver"  # scope, the label of `this@label` or ""
ACCESSOR = "accessor"  # the scope of a function that no text spells


def jdk(name: str, *arguments: Term | None) -> Term:
    """An instance of a class of Java's prelude, in a file of either language."""
    return (JDK, name, arguments)


STRING = jdk("String")
BOOLEAN = terms.outside("boolean")
NULL = terms.outside("null")
SMALL_NUMBER = terms.outside("integer literal")
"""Kotlin takes one for any integer type."""
