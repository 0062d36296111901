"""The terms and hidden names that only TypeScript and JavaScript have."""

from ctxe_index.languages.typescript.specifiers import REQUIRE
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.terms import Term

CONDITIONAL = "conditional"  # checked type, pattern, the names that it infers, type if it fits, type if not
INDEXED = "indexed"  # type, key type
INTERSECTION = "intersection"  # a type scope, the sides
MAPPING = "mapping"  # a type scope, the type whose members it maps
KEYS = "keys"  # type
COMPUTED = "computed"  # a `Lazy`; made by the resolver, for a member of a derived type
NULLISH = "nullish"  # "null", "undefined" or UNSURE; it evaluates to nothing
KIND_OF = "kind of"  # subject, results of `typeof`, whether it gives one of them
IMPORTED = "imported"  # a module: itself in a type, and a promise of it as a value
DOCUMENTED = "documented"  # a type that JSDoc names, often without importing it
HAVING = "having"  # subject, member name, the values that it may equal or TRUTHY or None for `in`, whether it does
EXPECTED_THIS = "expected this"  # a function scope: the `this` that its place gives it
OWN_EXPORTS = ("own exports",)
TRUTHY = ("truthy",)
UNSURE = "unsure"
"""Stands for a type that may or may not allow `null` and `undefined`."""

# The values of `Scope.derived`.
ALL_SIDES = ("all sides",)
SPREAD = ("spread",)  # a literal whose bases are what it spreads
MAPPED = "mapped"  # the key's parameter, the keys if not all, the `as` clause, the members' type

GLOBAL = "global"
"""The key of the scopes that every file sees."""

CALL_SIGNATURE = "()"
INDEX_SIGNATURE = "[]"
ITERATORS = ("[Symbol.iterator]", "[Symbol.asyncIterator]")
DEFAULT = "default"
WHOLE_EXPORT = "export="

STRING = terms.outside("string")
NUMBER = terms.outside("number")
BOOLEAN = terms.outside("boolean")


def literal(text: str) -> Term:
    return terms.outside(f'"{text}')


def array(item: Term | None) -> Term:
    return terms.standard("Array", item)


def imported(specifier: str, form: str = "") -> Term:
    return terms.module(Import(specifier, 0, form=form))


def required(specifier: str, form: str = REQUIRE) -> Term | None:
    module = imported(specifier, form)
    return terms.first(terms.attribute(module, WHOLE_EXPORT), module)
