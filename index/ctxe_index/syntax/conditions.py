"""Branches, and what their tests show: for languages in which a test narrows a type."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.model import terms
from ctxe_index.model.record import NEVER
from ctxe_index.model.terms import Call, Term, Use
from ctxe_index.syntax.builder import Builder

if TYPE_CHECKING:
    from tree_sitter import Node

Finding = tuple[Term | None, Term | None]
"""What a test shows: a subject, and its narrowed value."""


class Test(NamedTuple):
    term: Term | None = None
    if_true: tuple[Finding, ...] = ()
    if_false: tuple[Finding, ...] = ()

    @classmethod
    def of_type(cls, subject: Term | None, type_term: Term | None) -> Test:
        return cls(
            None, ((subject, terms.Narrow(subject, type_term)),), ((subject, terms.Narrow(subject, type_term, False)),)
        )

    @classmethod
    def of_term(cls, subject: Term | None, narrowed: Callable[[Use, bool], Term]) -> Test:
        """`narrowed` makes the subject's new value from the subject and the test's result."""
        if not isinstance(subject, Use):
            return cls()
        return cls(None, ((subject, narrowed(subject, True)),), ((subject, narrowed(subject, False)),))

    @classmethod
    def of_call(cls, call: Call) -> Test:
        """A call that may be to a type guard, which tests an argument or else its receiver."""
        receiver = call.callee.receiver if isinstance(call.callee, terms.Member) else None
        subjects = enumerate(call.arguments) if call.arguments else [(terms.NOWHERE, receiver)]

        def guarded(position: int, subject: Use, holds: bool) -> Term:
            return terms.Guarded(subject, call, position, holds)

        tests = [cls.of_term(subject, partial(guarded, position)) for position, subject in subjects]
        return cls(call, sum((test.if_true for test in tests), ()), sum((test.if_false for test in tests), ()))

    def negated(self) -> Test:
        return Test(None, self.if_false, self.if_true)


class ConditionBuilder(Builder):
    def test(self, node: Node | None) -> Test:
        """Visit a condition. A language overrides this for the forms that show something."""
        return Test(self.visit(node))

    def exits(self, body: Node) -> bool:
        """Whether control never leaves a body by its end."""
        return False

    def returns(self, body: Node) -> bool:
        """Whether it exits so that no later code sees what it assigns, as a loop's `break` does not."""
        return self.exits(body)

    def assume_all(self, findings: Iterable[Finding], since: int) -> None:
        for subject, value in findings:
            self.assume(subject, value, since)

    def arms(self, whole: Node, arms: Iterable[tuple[Node | None, Node | None]]) -> Term | None:
        """Visit the conditions and bodies of an `if`, a ternary or a loop. An `else` has no condition."""
        results, all_exit, any_exits = [], True, False
        ways: list[tuple[Finding, ...]] = []
        failed: tuple[Finding, ...] | None = ()
        for condition, body in arms:
            test = self.test(condition)
            if body is None:
                ways += [()] if condition else []
                continue
            exits = self.exits(body)
            with self.branching(body.end_byte, NEVER if exits and self.returns(body) else whole.end_byte):
                self.assume_all(test.if_true, body.start_byte)
                results.append(self.visit(body))
            all_exit &= exits
            any_exits |= exits and not all_exit
            ways += [] if exits else [(failed or ()) + test.if_true]
            failed = (failed or ()) + test.if_false if condition else None
            if condition and test.if_false:
                with self.branching(self.branch[0] if all_exit else whole.end_byte):
                    self.assume_all(test.if_false, max(body.end_byte, condition.end_byte))
        if any_exits:
            self.join(whole, ways if failed is None else [*ways, failed])
        return terms.union(results)

    def join(self, whole: Node, ways: Sequence[tuple[Finding, ...]]) -> None:
        """After a statement, a subject is what one of the ways to its end has shown, unless it was assigned to."""
        for subject, value in on_every(ways):
            name, start = terms.last_name(subject), whole.start_byte
            is_written = any(fact.assigned and fact.since > start for fact in self.record.facts.get(name, ()))
            if not is_written and not any(binding.at > start for binding in self.scope.names.get(name, ())):
                self.assume(subject, value, whole.end_byte)

    def both(self, left: Node | None, right: Node | None) -> Test:
        """`left and right`"""
        first = self.test(left)
        second = self.test_given(first.if_true, right)
        return Test(second.term, first.if_true + second.if_true, on_every([first.if_false, second.if_false]))

    def either(self, left: Node | None, right: Node | None) -> Test:
        """`left or right`"""
        first = self.test(left)
        second = self.test_given(first.if_false, right)
        if_true = on_every([first.if_true, second.if_true])
        return Test(terms.union([first.term, second.term]), if_true, first.if_false + second.if_false)

    def test_given(self, findings: tuple[Finding, ...], node: Node | None) -> Test:
        if not findings or node is None:
            return self.test(node)
        with self.branching(node.end_byte, node.end_byte):
            self.assume_all(findings, node.start_byte)
            return self.test(node)


def on_every(ways: Sequence[tuple[Finding, ...]]) -> tuple[Finding, ...]:
    """Join paths of control flow: the findings that all have. On each path the last about a subject counts."""
    shared: list[Finding] = []
    for subject, _ in ways[0] if ways else ():
        if not any(terms.same_path(subject, other) for other, _ in shared):
            values = [next((v for other, v in way[::-1] if terms.same_path(subject, other)), None) for way in ways]
            shared += [(subject, terms.union(values))] if all(values) else []
    return tuple(shared)
