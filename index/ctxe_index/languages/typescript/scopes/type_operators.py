"""Evaluates the terms of `tags`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import tags
from ctxe_index.model import terms
from ctxe_index.model.terms import Term
from ctxe_index.resolve.values import Context, Function, Instance, Lazy, Module, Outside, Value, Values, merged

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
            return _having(resolver, term, context)
        case tags.CONDITIONAL:
            return _conditional(resolver, term, context)
        case tags.INTERSECTION:
            return _intersection(resolver, term, context)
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
        return merged(resolver.members.get(value, name, context) for name in value.scope.names)
    return ()


def _having(resolver: Resolver, term: Term, context: Context) -> Values:
    _, subject, name, literal = term[:4]
    holds: bool = term[4]
    values = resolver.values(subject, context)
    if len(values) < 2:
        return values
    wanted = resolver.values(literal, context)
    if literal and not (len(wanted) == 1 and _is_literal(wanted[0])):
        return values

    def stays(value: Value) -> bool:
        if not literal:
            return bool(resolver.members.find(value, terms.implied(name), context)) == holds
        own = resolver.members.get(value, name, context)
        if not own or not all(map(_is_literal, own)):
            return True
        return wanted[0] in own if holds else own != wanted

    return tuple(filter(stays, values)) or values


def _is_literal(value: Value) -> bool:
    return isinstance(value, Outside) and (value.name in ("true", "false") or '"' in value.name or "." in value.name)


def _conditional(resolver: Resolver, term: Term, context: Context) -> Values:
    """Each alternative takes the branch that it clearly belongs in, or else both."""
    _, checked, pattern, inferred, fitting, failing = term
    patterns, results = resolver.types(pattern, context), []
    values = resolver.types(checked, context)
    for value in values:
        likeness = max((_fit(resolver, value, wanted, context) for wanted in patterns), default=0)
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


def _fit(resolver: Resolver, value: Value, wanted: Value, context: Context) -> int:
    """A type with no name is matched by its shape: it must have every member, and the same literals in them."""
    if not isinstance(wanted, Instance) or wanted.name or not isinstance(value, Instance):
        return resolver.calls.likeness(value, wanted, context)
    for name in wanted.scope.names:
        literals = [other for other in resolver.members.get(wanted, name, context) if _is_literal(other)]
        if literals and not set(literals) & set(resolver.members.get(value, name, context)):
            return -1
    return 0


def _intersection(resolver: Resolver, term: Term, context: Context) -> Values:
    """One type that inherits from all sides. With a union on a side, the sides are kept as alternatives."""
    scope = context.file.scopes[term[1]]
    sides = [resolver.types(side, context) for side in scope.bases]
    if all(len(side) <= 1 and all(isinstance(value, Instance) for value in side) for side in sides):
        return (Instance(context, scope),)
    return merged(sides)
