"""The value of a name at one use, given the assignments and tests that come before it.

There is no flow graph. Going back through the text, each assignment that may reach the place adds its value,
until one is met that certainly does.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.model import terms
from ctxe_index.model.record import Fact
from ctxe_index.model.terms import Use
from ctxe_index.resolve.values import Context, Entity, Values, merged

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_TESTS_AT_ONCE = 16


def values_at(resolver: Resolver, use: Use, context: Context) -> Values:
    evaluation, file = resolver.evaluation, context.file
    facts = [fact for fact in file.record.facts.get(use.name, ()) if terms.same_path(fact.subject, use)]
    bound: list[Entity] = []
    if isinstance(use, terms.Name):
        bound = [entity for entity in resolver.names.lookup(use, context) if entity.file is file]
        if bound and facts:
            # A fact from outside the variable's scope is about a namesake.
            facts = [fact for fact in facts if bound[0].scope.start <= fact.since <= bound[0].scope.end]
        if not all(entity.binding.kind in ("variable", "constant", "parameter") for entity in bound):
            bound = []
    if not facts and (not bound or (len(bound) == 1 and not (bound[0].binding.type and bound[0].binding.value))):
        return evaluation.referred(use, context)

    # Each test narrows what the one before it left. Starting from the first keeps a long chain of them off the stack.
    for fact in [fact for fact in facts if not fact.assigned and fact.since < use.at][_TESTS_AT_ONCE::_TESTS_AT_ONCE]:
        resolver.values(fact.value, context)
    is_declared = any(entity.binding.type for entity in resolver.meanings(use, context))

    def after(step: Fact | Entity) -> Values:
        if isinstance(step, Fact) and not step.assigned:
            return resolver.values(step.value, context)
        if isinstance(step, Entity) and (not is_declared or step.binding.kind == "parameter"):
            return evaluation.value_of(step)
        term, where = (step.value, context) if isinstance(step, Fact) else (step.binding.value, step.context)
        if not is_declared:
            return resolver.values(term, where)
        declared = evaluation.referred(use, context)
        since = step.since if isinstance(step, Fact) else step.binding.since
        may_change = declared and any(fact.assigned for fact in facts)
        if may_change and any(since <= start <= use.at < end for start, end in file.record.repeated):
            return declared
        return file.rules.assigned(resolver, declared, lambda: resolver.values(term, where))

    reaching, certain = _reaching([*bound, *facts], use.at)
    found = merged(map(after, reaching))
    if not certain:
        found = merged([found, evaluation.referred(use, context)]) if not (found and bound) else found
    if not found and bound and all(map(_is_empty, reaching)):
        # It has no value yet, so this code must run later, as a closure or in the next round of a loop.
        later: list[Fact | Entity] = [*bound, *(fact for fact in facts if fact.assigned)]
        return merged(map(after, later))
    return found or (() if bound else evaluation.referred(use, context))


def _is_empty(step: Fact | Entity) -> bool:
    return isinstance(step, Entity) and not step.binding.value and step.binding.kind != "parameter"


def _reaching(steps: list[Fact | Entity], at: int) -> tuple[list[Fact | Entity], bool]:
    """The steps that may give the value at an offset, and whether they cover every way there."""
    timed = [(step if isinstance(step, Fact) else step.binding, step) for step in steps]
    reaching: list[Fact | Entity] = []
    for when, step in sorted((pair for pair in timed if pair[0].since <= at), key=lambda pair: pair[0].since)[::-1]:
        end, rejoins = when.branch
        if at < end:
            return [*reaching, step], True
        if at >= rejoins and (isinstance(step, Entity) or step.assigned):
            reaching.append(step)
    return reaching, False
