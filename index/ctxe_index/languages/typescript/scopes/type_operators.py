"""Evaluates the terms of `tags`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import derived, narrowing, tags
from ctxe_index.languages.typescript.scopes.assignability import fits
from ctxe_index.languages.typescript.scopes.literals import is_primitive
from ctxe_index.model import terms
from ctxe_index.model.terms import Term
from ctxe_index.resolve.values import (
    PRELUDE,
    Context,
    Function,
    Instance,
    Lazy,
    Module,
    Outside,
    Value,
    Values,
    merged,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver


def evaluate(resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
    file = context.file
    match term[0]:
        case tags.INDEXED:
            keys = partial(resolver.types, term[2], context)
            return merged(_indexed(resolver, value, keys, context) for value in resolver.types(term[1], context))
        case tags.DOCUMENTED:
            return tuple(value for value in resolver.types(term[1], context) if not isinstance(value, Outside))
        case tags.HAVING:
            return narrowing.having(resolver, term, context)
        case tags.KIND_OF:
            return narrowing.of_kind(resolver, term, context)
        case tags.NULLISH:
            return ()
        case tags.COMPUTED:
            return tuple(term[1]())
        case tags.KEYS:
            return derived.keys(resolver, resolver.types(term[1], context), context)
        case tags.MAPPING:
            return derived.mapped(resolver, term[2], file.scopes[term[1]], context)
        case tags.CONDITIONAL:
            return _conditional(resolver, term, context)
        case tags.INTERSECTION:
            sides = (resolver.types(side, context) for side in term[2:])
            return derived.intersection(resolver, sides, file.scopes[term[1]], context)
        case tags.EXPECTED_THIS:
            return merged(
                resolver.values(_receiver(function), function.context)
                for function in resolver.calls.expected_functions(file.scopes[term[1]], context)
            )
        case tags.IMPORTED:
            modules = resolver.values(term[1], context)
            return modules + resolver.evaluation.standard("Promise", (lambda: modules,), context) * (not as_type)
    return (Module(file.context, file.scopes[file.record.module.inner]),)


def _receiver(function: Function) -> Term | None:
    noted: dict[int, Term] = function.context.file.record.notes.get("receivers", {})
    return noted.get(function.scope.index)


def _indexed(resolver: Resolver, value: Value, keys: Lazy, context: Context) -> Values:
    """`value[key]`. With a key that is not spelled out, any member may be meant."""
    names = [key.name[1:] for key in keys() if isinstance(key, Outside) and key.name.startswith('"')]
    if found := merged(resolver.members.get(value, name, context) for name in names):
        return found
    if found := resolver.evaluation.part(value, "item", None, context):
        return found
    if isinstance(value, Instance) and not names and not (value.scope.owner and value.scope.owner.kind == "class"):
        return merged(resolver.members.get(value, name, context) for name in derived.names_of(resolver, value, context))
    return ()


def _conditional(resolver: Resolver, term: Term, context: Context) -> Values:
    """Each alternative takes the branch that it clearly belongs in, or else both."""
    _, checked, pattern, inferred, fitting, failing = term
    patterns, results = resolver.types(pattern, context), []
    values = resolver.types(checked, context)
    for value in values:
        likeness = _fit(resolver, value, patterns, context)
        given = partial(tuple, [value])
        arguments = {
            name: resolver.lazy(partial(resolver.calls.unify, name, patterns, given, context), context)
            for name in inferred
        }
        if checked[0] == terms.NAME:
            arguments[checked[1]] = given
        inside = Context(context.file, context, arguments)
        for branch in [fitting] * (likeness >= 0) + [failing] * (likeness <= 0):
            results.append(resolver.guarded((id(term), value), resolver.types, branch, inside))
    return merged(results) if values else resolver.types(terms.union([fitting, failing]), context)


def _fit(resolver: Resolver, value: Value, patterns: Values, context: Context) -> int:
    """Above zero where it fits, below where it does not. Functions and outside types go by their likeness."""
    if (verdict := fits(resolver, value, patterns, context)) is not None:
        return 1 if verdict else -1
    likeness = max((resolver.calls.likeness(value, wanted, context) for wanted in patterns), default=0)
    is_shape = any(isinstance(wanted, Instance) and wanted.context.file.path != PRELUDE for wanted in patterns)
    return 0 if is_shape or (is_primitive(value) and any(map(is_primitive, patterns))) else likeness
