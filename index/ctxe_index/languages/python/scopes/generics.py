"""Type variables that no brackets declare: those of a class, of an alias, and of an annotated `self`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from ctxe_index.languages.python.scopes.protocols import base_name
from ctxe_index.languages.python.scopes.vocabulary import AnnotatedSelf, Subscript
from ctxe_index.model import terms
from ctxe_index.model.record import Scope
from ctxe_index.model.terms import Term, Use
from ctxe_index.resolve.values import Context, Instance, Known, Lazy, Static, Values, merged

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver


def class_variables(resolver: Resolver, context: Context, scope: Scope) -> list[str]:
    """Those that its bases mention, unless `Generic` or `Protocol` lists them."""
    generic = [base for base in scope.bases if isinstance(base, Subscript)]
    listing = [base for base in generic if base_name(base) in ("Generic", "Protocol")]
    return _variables_in(resolver, listing or generic, context.file.context)


def subscripted_type(resolver: Resolver, subject: Term, arguments: tuple[Lazy, ...], context: Context) -> Values:
    """An alias such as `Pair = tuple[T, T]` takes its arguments in the order in which it mentions its variables."""
    aliases = [
        (binding.value, home)
        for binding, home in (resolver.meanings(subject, context) if isinstance(subject, Use) else ())
        if binding.kind in ("variable", "constant") and not binding.type and not isinstance(binding.value, Use)
    ]

    def applied(value: Term | None, home: Context) -> Values:
        given = dict(zip(_variables_in(resolver, [value], home), arguments, strict=False))
        return resolver.guarded(("alias", id(value)), resolver.types, value, Context(home.file, home, given))

    return merged(applied(*alias) for alias in aliases) or resolver.evaluation.named_types(subject, arguments, context)


def annotated_self(resolver: Resolver, term: AnnotatedSelf, context: Context) -> Values:
    receivers, declared = resolver.values(term.receiver, context), resolver.types(term.type, context)
    if term.result:
        given = {
            name: resolver.lazy(partial(resolver.calls.unify, name, declared, Known(receivers), context), context)
            for name in _variables_in(resolver, [term.type], context.file.context)
        }
        return resolver.types(term.result, Context(context.file, context, given))

    # A mixin says so what it is mixed into.
    own = [value.instance if isinstance(value, Static) else value for value in receivers]
    return receivers + tuple(
        value
        for value in declared
        if isinstance(wanted := value.instance if isinstance(value, Static) else value, Instance)
        and not any(resolver.members.as_ancestor(one, wanted, context) for one in own)
    )


def _variables_in(resolver: Resolver, types: Iterable[Term | None], context: Context) -> list[str]:
    found = (entity.binding for use in _uses_in(types, context) for entity in resolver.meanings(use, context))
    return list(dict.fromkeys(binding.name for binding in found if binding.kind == "type parameter"))


def _uses_in(types: Iterable[Term | None], context: Context) -> Iterator[Use]:
    """The names that stand as types, short of those that are subscripted."""
    for term in types:
        match term:
            case Use():
                yield term
            case Subscript(indices=inner) | terms.Union(inner) | terms.Tuple(inner) | terms.Standard(_, inner):
                yield from _uses_in(inner, context)
            case terms.Static(one) | terms.Typed(one):
                yield from _uses_in([one], context)
            case terms.Function():
                function = context.file.scopes[term.scope]
                yield from _uses_in([*(each.type for each in function.parameters), function.returns], context)
