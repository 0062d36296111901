"""The resolver: from a use to its declarations, for any language."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ctxe_index.base.errors import NotReady
from ctxe_index.model import terms
from ctxe_index.model.origins import PRELUDE_PATH
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.shortfall import Shortfall
from ctxe_index.model.terms import NOWHERE, Term, Use
from ctxe_index.resolve.calls import Calls
from ctxe_index.resolve.evaluation import Evaluation
from ctxe_index.resolve.members import Members
from ctxe_index.resolve.names import Names
from ctxe_index.resolve.rules import Rules
from ctxe_index.resolve.values import Context, Entity, File, Lazy, Module, Values, Written

if TYPE_CHECKING:
    from ctxe_index.resolve.project import Project

T = TypeVar("T")
Subject = TypeVar("Subject")

MAX_STEPS = 60_000
"""For one question. Inference that takes more gives up, which the `Shortfall` records."""
_IN_PROGRESS = object()


class _OutOfSteps(Exception):
    pass


class Resolver:
    """Holds every file that it has looked at, so it serves one request, or one batch of a large one."""

    def __init__(self, project: Project, shortfall: Shortfall) -> None:
        self.project = project
        self.shortfall = shortfall
        self.names = Names(self)
        self.members = Members(self)
        self.calls = Calls(self)
        self.evaluation = Evaluation(self)
        self.limits_hit = 0
        """Grows whenever a result is cut short by a limit, or such a result is used again."""
        self.cycles = 0
        """Grows likewise, for results that needed themselves."""
        self._files: dict[str, File | None] = {}
        self._preludes: dict[str, File] = {}
        self._declaring: dict[str, set[str]] = {}
        self._active: set[Hashable] = set()
        self._provisional: list[tuple[Context, Hashable]] = []
        self._steps = 0

    def successor(self) -> Resolver:
        """One for the next batch of the same request."""
        return Resolver(self.project, self.shortfall)

    # Files

    def files(self, paths: Iterable[str]) -> list[File]:
        """Those that can be read, lowered in parallel."""
        paths = list(paths)
        if new := [path for path in paths if path not in self._files]:
            records = self.project.records(new)
            self.shortfall.unread.update(self.project.spelled(path) for path, record in records.items() if not record)
            for path in new:
                record, rules = records.get(path), self.project.rules_for(path)
                self._files[path] = File(path, record, rules) if record and rules else None
        return [file for path in paths if (file := self._files[path])]

    def file(self, path: str) -> File | None:
        if path not in self._files:
            self.files([path])
        return self._files[path]

    def files_read(self) -> Iterator[File]:
        """So far, in the order in which they were needed."""
        return filter(None, list(self._files.values()))

    def module(self, path: str) -> Module | None:
        file = self.file(path)
        return Module(file.context, file.scopes[file.record.module.inner]) if file else None

    def augmenting(self, key: str) -> Sequence[str]:
        """The providers of a key, where they only add declarations. None are known during a first index."""
        try:
            return self.project.tree.providers(key)
        except NotReady:
            self.shortfall.lacks_augmentations = True
            return ()

    def declaring(self, name: str) -> set[str]:
        """The files whose symbols have this name."""
        if name not in self._declaring:
            self._declaring[name] = {path for path, _ in self.project.symbols_named(name)}
        return self._declaring[name]

    def standard(self, rules: Rules, name: str) -> list[Entity]:
        """What the prelude declares under a name."""
        if name not in rules.prelude or not rules.prelude:
            return []
        if rules.prelude not in self._preludes:
            self._preludes[rules.prelude] = File(PRELUDE_PATH, self.project.prelude(rules), rules)
        prelude = self._preludes[rules.prelude]
        return [Entity(binding, prelude.context) for binding in prelude.scopes[0].names.get(name, ())]

    # Questions

    def ask(self, question: Callable[..., Iterable[T]], *arguments: Any) -> list[T]:
        """Start all work through this, which bounds it. Rules are already inside it."""
        self.project.cancellation.check()
        self._steps = 0
        try:
            return list(question(*arguments))
        except (_OutOfSteps, RecursionError):
            self.cut_short()
            return []
        finally:
            # What was worked out while a cycle was cut short depends on where the question entered the cycle.
            for context, key in self._provisional:
                context.memo.pop(key, None)
            self._provisional.clear()

    def ask_meanings(self, use: Use, file: File) -> list[Entity]:
        """Ask what a use means. If inference gives up on it, the shortfall names it."""
        limits_hit = self.limits_hit
        found = self.ask(self.meanings, use, file.context)
        if limits_hit != self.limits_hit:
            self.shortfall.uses.add((file.path, *file.record.position(use.at)))
        return found

    def step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise _OutOfSteps

    def cut_short(self) -> None:
        """Whatever stops at a limit of its own, and goes on with less, must call this."""
        self.limits_hit += 1
        self.shortfall.gave_up = True

    def meanings(self, reference: Term | None, context: Context) -> list[Entity]:
        """The declarations that a name, member, label or module refers to, through all imports."""
        if not reference:
            return []
        return list(self.remembered(self.names.meanings, reference, context))

    def values(self, term: Term | None, context: Context) -> Values:
        return self.remembered(self.evaluation.values, term, context) if term else ()

    def types(self, term: Term | None, context: Context) -> Values:
        """The values that have the type which the term spells."""
        return self.remembered(self.evaluation.types, term, context) if term else ()

    def lazy(self, compute: Lazy, context: Context) -> Lazy:
        """For values that are costly to work out again."""
        return partial(self.remembered, _forced, compute, context)

    def lazy_types(self, type_terms: Iterable[Term | None], context: Context) -> tuple[Lazy, ...]:
        return tuple(Written(self.types, term, context) for term in type_terms)

    def stand_in(self, name: str, value: Term | None, context: Context) -> Entity:
        """A synthetic declaration for a name that has none, such as a package."""
        return Entity(Binding(name, "import", NOWHERE, 0, 0, 0, terms.ANY, Flag.HIDDEN, None, value), context)

    # Cycles

    def remembered(
        self,
        compute: Callable[[Subject, Context], Iterable[T]],
        subject: Subject,
        context: Context,
        key: Hashable = None,
    ) -> tuple[T, ...]:
        """`compute(subject, context)`, once for the subject or the key. Asked for again while it runs, it is empty."""
        key = key or (compute.__name__, id(subject))
        known = context.memo.get(key)
        if known is _IN_PROGRESS:
            self.cycles += 1
            return ()
        if known:
            result: tuple[T, ...] = known[0]
            # What is built on a result that a cycle or a limit cut short is not whole either.
            self.cycles += known[2]
            self.limits_hit += known[3]
            return result
        self.step()
        cycles, limits_hit = self.cycles, self.limits_hit
        context.memo[key] = _IN_PROGRESS
        try:
            result = tuple(compute(subject, context))
        except BaseException:
            del context.memo[key]
            raise
        # Holding the subject keeps its id from being used again.
        context.memo[key] = (result, subject, cycles != self.cycles, limits_hit != self.limits_hit)
        if cycles != self.cycles:
            self._provisional.append((context, key))
        return result

    def cached(self, context: Context, compute: Callable[..., Iterable[T]], *arguments: Hashable) -> tuple[T, ...]:
        """`compute(self, *arguments)`, once for equal arguments."""
        return self.remembered(lambda *_: compute(self, *arguments), None, context, (compute, *arguments))

    def guarded(self, key: Hashable, compute: Callable[..., Iterable[T]], *arguments: Any) -> tuple[T, ...]:
        """`compute(*arguments)`, or nothing if work under the same key is already running, in whatever context."""
        if key in self._active:
            self.cycles += 1
            return ()
        self._active.add(key)
        try:
            return tuple(compute(*arguments))
        finally:
            self._active.remove(key)


def _forced(compute: Lazy, context: Context) -> Values:
    return compute()
