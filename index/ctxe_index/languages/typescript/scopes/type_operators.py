"""Evaluates the terms of `vocabulary`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import derived, narrowing, vocabulary
from ctxe_index.languages.typescript.scopes.assignability import fits
from ctxe_index.languages.typescript.scopes.literals import is_primitive
from ctxe_index.languages.typescript.scopes.vocabulary import ScriptNotes
from ctxe_index.model import terms
from ctxe_index.model.terms import Term
from ctxe_index.resolve.values import (
    PRELUDE,
    Context,
    External,
    Function,
    Instance,
    Lazy,
    Module,
    Value,
    Values,
    merged,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver


def evaluate(resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
    file = context.file
    match term:
        case vocabulary.Indexed():
            keys = partial(resolver.types, term.key, context)
            return merged(_indexed(resolver, value, keys, context) for value in resolver.types(term.type, context))
        case vocabulary.Documented():
            return tuple(value for value in resolver.types(term.type, context) if not isinstance(value, External))
        case vocabulary.Having():
            return narrowing.having(resolver, term, context)
        case vocabulary.KindOf():
            return narrowing.of_kind(resolver, term, context)
        case vocabulary.Nullish():
            return ()
        case vocabulary.Computed():
            return tuple(term.values())
        case vocabulary.Keys():
            return derived.keys(resolver, resolver.types(term.type, context), context)
        case vocabulary.Mapping():
            return derived.mapped(resolver, term.source, file.scopes[term.scope], context)
        case vocabulary.Conditional():
            return _conditional(resolver, term, context)
        case vocabulary.Intersection():
            sides = (resolver.types(side, context) for side in term.sides)
            return derived.intersection(resolver, sides, file.scopes[term.scope], context)
        case vocabulary.ExpectedThis():
            return merged(
                resolver.values(_receiver(function), function.context)
                for function in resolver.calls.expected_functions(file.scopes[term.scope], context)
            )
        case vocabulary.Imported():
            modules = resolver.values(term.module, context)
            return modules + resolver.evaluation.standard("Promise", (lambda: modules,), context) * (not as_type)
    return (Module(file.context, file.scopes[file.record.module.inner]),)


def _receiver(function: Function) -> Term | None:
    return ScriptNotes.of(function.context.file.record).receivers.get(function.scope.index)


def _indexed(resolver: Resolver, value: Value, keys: Lazy, context: Context) -> Values:
    """`value[key]`. With a key that is not spelled out, any member may be meant."""
    names = [key.name[1:] for key in keys() if isinstance(key, External) and key.name.startswith('"')]
    if found := merged(resolver.members.get(value, name, context) for name in names):
        return found
    if found := resolver.evaluation.part(value, "item", None, context):
        return found
    if isinstance(value, Instance) and not names and not (value.scope.owner and value.scope.owner.kind == "class"):
        return merged(resolver.members.get(value, name, context) for name in derived.names_of(resolver, value, context))
    return ()


def _conditional(resolver: Resolver, term: vocabulary.Conditional, context: Context) -> Values:
    """Each alternative takes the branch that it clearly belongs in, or else both."""
    checked, fitting, failing = term.checked, term.fitting, term.failing
    patterns, results = resolver.types(term.pattern, context), []
    values = resolver.types(checked, context)
    for value in values:
        likeness = _fit(resolver, value, patterns, context)
        given = partial(tuple, [value])
        arguments = {
            name: resolver.lazy(partial(resolver.calls.unify, name, patterns, given, context), context)
            for name in term.inferred
        }
        if isinstance(checked, terms.Name):
            arguments[checked.name] = given
        inside = Context(context.file, context, arguments)
        for branch in [fitting] * (likeness >= 0) + [failing] * (likeness <= 0):
            results.append(resolver.guarded((id(term), value), resolver.types, branch, inside))
    return merged(results) if values else resolver.types(terms.union([fitting, failing]), context)


def _fit(resolver: Resolver, value: Value, patterns: Values, context: Context) -> int:
    """Above zero where it fits, below where it does not. Functions and external types go by their likeness."""
    if (verdict := fits(resolver, value, patterns, context)) is not None:
        return 1 if verdict else -1
    likeness = max((resolver.calls.likeness(value, wanted, context) for wanted in patterns), default=0)
    is_shape = any(isinstance(wanted, Instance) and wanted.context.file.path != PRELUDE for wanted in patterns)
    return 0 if is_shape or (is_primitive(value) and any(map(is_primitive, patterns))) else likeness
