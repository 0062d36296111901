"""Evaluates the terms of `vocabulary`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import (
    derived,
    generics,
    inference,
    literals,
    merging,
    narrowing,
    templates,
    tuples,
    vocabulary,
)
from ctxe_index.languages.typescript.scopes.assignability import all_fit
from ctxe_index.languages.typescript.scopes.literals import ANY, NEVER, NUMBER, UNDEFINED, solid
from ctxe_index.languages.typescript.scopes.vocabulary import ScriptNotes
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.resolve.members import sources_of
from ctxe_index.resolve.values import (
    Context,
    External,
    Function,
    Instance,
    Known,
    Lazy,
    Module,
    TypeVariable,
    Value,
    Values,
    merged,
    type_argument,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

MAX_OPEN_KEYS = 64
"""`T[K]` stays unknown while `K` may be any of more keys than this, as for all of HTML's elements."""
MAX_UNDECIDED = 2
"""How often a conditional type that takes both branches may lead to itself."""


def evaluate(resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
    file = context.file
    match term:
        case vocabulary.Computed():
            return tuple(term.values())
        case vocabulary.Conditional():
            return _conditional(resolver, term, context)
        case vocabulary.Indexed():
            return _indexed(resolver, term, context)
        case vocabulary.Intersection():
            sides = (resolver.types(side, context) for side in term.sides)
            return derived.intersection(resolver, sides, file.scopes[term.scope], context)
        case vocabulary.Mapping():
            return derived.mapped(resolver, term, context)
        case vocabulary.Keys():
            return derived.keys(resolver, resolver.types(term.type, context), context)
        case vocabulary.TupleType():
            return tuples.evaluate(resolver, term, context)
        case vocabulary.Elements():
            return merged(resolver.guarded(id(item), resolver.values, item, context) for item in term.items)
        case vocabulary.Template():
            return templates.evaluate(resolver, term, context)
        case vocabulary.Intrinsic():
            return templates.intrinsic(term.name, resolver.types(term.type, context))
        case vocabulary.Having():
            return narrowing.having(resolver, term, context)
        case vocabulary.KindOf():
            return narrowing.of_kind(resolver, term, context)
        case vocabulary.Documented():
            return tuple(value for value in resolver.types(term.type, context) if not isinstance(value, External))
        case vocabulary.ExpectedThis():
            expected = resolver.calls.expected_functions(file.scopes[term.scope], context)
            return merged(resolver.values(_receiver(function), function.context) for function in expected)
        case vocabulary.LiteralThis():
            return _literal_this(resolver, file.scopes[term.scope], context)
        case vocabulary.IntrinsicProps():
            elements = resolver.cached(file.context, merging.intrinsic_elements, file)
            return merged(resolver.members.get(one, term.tag, context) for one in elements)
        case vocabulary.Imported():
            modules = resolver.values(term.module, context)
            return modules + resolver.evaluation.standard("Promise", (Known(modules),), context) * (not as_type)
    return (Module(file.context, file.scopes[file.record.module.inner]),)


def expected(resolver: Resolver, literal: Scope, context: Context) -> Values:
    """Where a literal is itself the argument of a type parameter, it is expected to be what that parameter must be."""

    def replaced(option: Value) -> Values:
        if isinstance(option, Instance | Function) and option.scope is literal:
            return tuple(one for one in inference.bound_of_literal(literal, context) if one != option)
        is_intersection = isinstance(option, Instance) and option.scope.derived == vocabulary.ALL_SIDES
        sides = sources_of(option) if is_intersection else ()
        others = merged(map(replaced, sides))
        return (option,) if others == sides else others

    options = solid(merged(map(replaced, resolver.values(literal.expected, context))))
    return narrowing.expected(resolver, options, literal, context) if literal.kind == "type" else options


def _receiver(function: Function) -> Term | None:
    return ScriptNotes.of(function.context.file.record).receivers.get(function.scope.index)


def _literal_this(resolver: Resolver, literal: Scope, context: Context) -> Values:
    """The marker may also stand in the type of a literal around it."""
    [marker] = resolver.evaluation.standard("ThisType", (), context)
    assert isinstance(marker, Instance)
    options = resolver.values(terms.Expected(literal.index), context)
    marked = (resolver.members.as_ancestor(option, marker, context) for option in options)
    if found := solid(merged(type_argument(one, 0) for one in marked if one)):
        return found
    match literal.expected:
        case terms.Member(receiver=terms.Expected(outer)):
            return _literal_this(resolver, context.file.scopes[outer], context)
    return ()


def _indexed(resolver: Resolver, term: vocabulary.Indexed, context: Context) -> Values:
    keys = resolver.types(term.key, context)
    if any(isinstance(key, TypeVariable) for key in keys):
        keys = merged(_bound_of(resolver, key) if isinstance(key, TypeVariable) else (key,) for key in keys)
        if len(keys) > MAX_OPEN_KEYS and not isinstance(term.key, terms.TypeOf):
            return ()
    if keys == (NEVER,):
        return keys
    values = resolver.types(term.type, context)
    return derived.without_never(merged(_at_keys(resolver, value, keys, context) for value in values))


def _bound_of(resolver: Resolver, variable: TypeVariable) -> Values:
    return resolver.types(variable.parameter.binding.type, variable.parameter.context)


def _at_keys(resolver: Resolver, value: Value, keys: Values, context: Context) -> Values:
    """With a key that is not spelled out, any member may be meant."""
    if value == ANY:
        return (value,)
    if names := [name for key in keys if (name := literals.name_of(key)) is not None]:
        return merged(_at_name(resolver, value, name, context) for name in names)
    if held := resolver.evaluation.part(value, "item", None, context):
        return held
    if isinstance(value, Instance | Module) and not (value.scope.owner and value.scope.owner.kind == "class"):
        names = list(filter(None, derived.names_of(resolver, value, context)))
        return merged(resolver.members.get(value, name, context) for name in names)
    return ()


def _at_name(resolver: Resolver, value: Value, name: str, context: Context) -> Values:
    if (name.isdecimal() or name == "length") and (items := tuples.as_tuple(resolver, value)):
        if name != "length":
            return type_argument(items, int(name))
        return (External(f"#{len(items.arguments)}") if tuples.rest_position(items) is None else NUMBER,)
    found = resolver.members.resolve(value, terms.implied(name, VALUE), context)
    held = resolver.evaluation.values_of(found)
    return (*held, UNDEFINED) if held and any(Flag.OPTIONAL in one.binding.flags for one in found) else held


def _conditional(resolver: Resolver, term: vocabulary.Conditional, context: Context) -> Values:
    """Over a bare type parameter, each alternative takes its own branch. One that is undecided takes both."""
    values, patterns = resolver.types(term.checked, context), resolver.types(term.pattern, context)
    parameter = generics.parameter_named(resolver, term.checked, context)
    if parameter and values == (NEVER,):
        return values
    inferred = [namesakes[0] for namesakes in context.file.scopes[term.scope].names.values()]
    results: list[Values] = []
    for group in [(value,) for value in values if value != NEVER] if parameter and values else [values]:
        verdict = all_fit(resolver, group, patterns, context)
        if verdict is not None and (branch := term.fitting if verdict else term.failing) == vocabulary.NEVER:
            results.append((NEVER,))
        elif verdict is not None and parameter and terms.same_path(branch, term.checked):
            results.append(group)
        else:
            arguments = [(one, _inferred(resolver, one, patterns, group, context)) for one in inferred]
            if parameter and len(values) > 1:
                arguments.append((parameter.binding, Known(group)))
            inside = generics.binding_in(context, arguments) if arguments else context
            results.append(_undecided(resolver, term, inside) if verdict is None else resolver.types(branch, inside))
    return derived.without_never(merged(results))


def _inferred(resolver: Resolver, parameter: Binding, patterns: Values, given: Values, context: Context) -> Lazy:
    search = inference.Search(resolver, parameter.name, parameter, context)
    return resolver.lazy(partial(search.among, patterns, Known(given)), context)


def _undecided(resolver: Resolver, term: vocabulary.Conditional, context: Context) -> Values:
    memo, key = context.file.context.memo, ("undecided", id(term))
    nesting = memo.get(key, 0)
    if nesting >= MAX_UNDECIDED:
        resolver.cycles += 1
        return ()
    memo[key] = nesting + 1
    try:
        branches = [resolver.types(branch, context) for branch in (term.fitting, term.failing)]
    finally:
        memo[key] = nesting
    # Beside a branch of which nothing is known, `never` would pass for the whole answer.
    return merged(branches) if all(branches) else solid(merged(branches))
