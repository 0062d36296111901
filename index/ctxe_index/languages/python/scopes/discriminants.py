"""Unions whose classes are told apart by a `Literal` field."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ctxe_index.languages.python.scopes.vocabulary import Having
from ctxe_index.model import terms
from ctxe_index.model.terms import Term
from ctxe_index.resolve.values import Context, Value, Values, type_argument

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver


def literal(constants: Iterable[str]) -> Term:
    """`Literal[...]`: a string, to all but `having`, which finds the constants in its type argument."""
    return terms.standard("str", terms.union(map(terms.External, constants)))


def is_literal(term: Term | None) -> bool:
    return isinstance(term, terms.Standard) and term.name == "str"


def having(resolver: Resolver, term: Having, context: Context) -> Values:
    subject, name, compared, holds = term.subject, term.name, term.constants, term.holds
    values = resolver.values(subject, context)

    def stays(value: Value) -> bool:
        held = [type_argument(one, 0) for one in resolver.members.get(value, name, context)]
        own = {getattr(constant, "name", "") for constants in held for constant in constants}
        # An enum's member may equal a plain constant.
        if not held or not all(held) or len({constant.startswith(".") for constant in (*own, *compared)}) > 1:
            return True
        return bool(own.intersection(compared) if holds else own.difference(compared))

    return values if len(values) < 2 else tuple(filter(stays, values)) or values
