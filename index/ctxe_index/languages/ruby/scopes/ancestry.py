"""The order in which Ruby looks for a method."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxe_index.languages.ruby.scopes.vocabulary import SINGLETON, RubyNotes
from ctxe_index.model.record import Scope
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Context, Entity, Instance, Value


class Step(NamedTuple):
    """The methods of a class or module, or those of its singleton."""

    owner: Instance
    singleton: bool = False

    @property
    def identity(self) -> tuple[object, bool]:
        return self.owner.scope.key or self.owner.scope, self.singleton


class Ancestry:
    """It holds only the project's own classes and modules."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def of(self, value: Instance, *, singleton: bool = False) -> tuple[Step, ...]:
        walk = self._of_class if singleton else self._of_instance
        return self._resolver.remembered(walk, value.scope, value.context.file.context)

    def members(self, step: Step, name: str, space: int, this: Value) -> list[Entity]:
        members = self._resolver.members
        return [
            Entity(binding, members.context_in(part, this))
            for part in members.parts(step.owner, step.owner.context)
            for binding in part.scope.names.get(name, ())
            if binding.space & space * (SINGLETON if step.singleton else 1)
        ]

    def _of_instance(self, scope: Scope, context: Context) -> list[Step]:
        own = Instance(context, scope)
        steps = [*self._mixed(own, "prepend"), Step(own), *self._mixed(own, "include"), *self._mixed(own, "superclass")]
        # Including a module that a superclass has already changes nothing.
        return list({step.identity: step for step in reversed(steps)}.values())[::-1]

    def _of_class(self, scope: Scope, context: Context) -> list[Step]:
        own = Instance(context, scope)
        steps = [Step(own, singleton=True), *self._mixed(own, "extend")]
        for module in self._named(own, "include"):
            steps += self._mixed(module, "included")
        return steps + [step for base in self._named(own, "superclass") for step in self.of(base, singleton=True)]

    def _mixed(self, value: Instance, how: str) -> list[Step]:
        return [step for ancestor in self._named(value, how) for step in self.of(ancestor)]

    def _named(self, value: Instance, how: str) -> Iterator[Instance]:
        for part in self._resolver.members.parts(value, value.context):
            file = part.context.file
            for term in RubyNotes.of(file.record).ancestors.get((part.scope.index, how), ()):
                # A reopened class has several declarations, and any of them leads to all its parts.
                yield from [v for v in self._resolver.types(term, file.context) if isinstance(v, Instance)][:1]
