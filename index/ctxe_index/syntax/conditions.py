"""Branches, and what their tests show: for languages in which a test narrows a type."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.model import terms
from ctxe_index.model.record import NEVER
from ctxe_index.model.terms import Term
from ctxe_index.syntax.builder import Builder

if TYPE_CHECKING:
    from tree_sitter import Node

Finding = tuple[Term | None, Term | None]
"""A subject, and its value."""


class Test(NamedTuple):
    term: Term | None = None
    if_true: tuple[Finding, ...] = ()
    if_false: tuple[Finding, ...] = ()

    @classmethod
    def of_type(cls, subject: Term | None, type_term: Term | None) -> Test:
        return cls(
            None, ((subject, terms.narrow(subject, type_term)),), ((subject, terms.narrow(subject, type_term, False)),)
        )

    @classmethod
    def of_term(cls, subject: Term | None, tag: str, *details: object) -> Test:
        """The subject becomes the term `(tag, subject, *details, whether the test passed)`."""
        if not subject or subject[0] not in terms.REFERENCES:
            return cls()
        return cls(None, ((subject, (tag, subject, *details, True)),), ((subject, (tag, subject, *details, False)),))

    @classmethod
    def of_call(cls, call: Term) -> Test:
        """A call that may be to a type guard, which tests its first argument or else its receiver."""
        receiver = call[1][5] if call[1][0] == terms.MEMBER else None
        subject, position = (call[2][0], 0) if call[2] else (receiver, terms.NOWHERE)
        return cls.of_term(subject, terms.GUARDED, call, position)._replace(term=call)

    def negated(self) -> Test:
        return Test(None, self.if_false, self.if_true)


class ConditionBuilder(Builder):
    def test(self, node: Node | None) -> Test:
        """Visit a condition. A language overrides this for the forms that show something."""
        return Test(self.visit(node))

    def exits(self, body: Node) -> bool:
        """Whether control never leaves a body by its end."""
        return False

    def assume_all(self, findings: Iterable[Finding], since: int) -> None:
        for subject, value in findings:
            self.assume(subject, value, since)

    def arms(self, whole: Node, arms: Iterable[tuple[Node | None, Node | None]]) -> Term | None:
        """Visit the conditions and bodies of an `if`, a ternary or a loop. An `else` has no condition."""
        results, all_exit = [], True
        for condition, body in arms:
            test = self.test(condition)
            if body is None:
                continue
            exits = self.exits(body)
            with self.branching(body.end_byte, NEVER if exits else whole.end_byte):
                self.assume_all(test.if_true, body.start_byte)
                results.append(self.visit(body))
            all_exit &= exits
            if condition and test.if_false:
                with self.branching(self.branch[0] if all_exit else whole.end_byte):
                    self.assume_all(test.if_false, max(body.end_byte, condition.end_byte))
        return terms.union(results)

    def both(self, left: Node | None, right: Node | None) -> Test:
        """`left and right`"""
        first = self.test(left)
        second = self._test_given(first.if_true, right)
        return Test(second.term, first.if_true + second.if_true)

    def either(self, left: Node | None, right: Node | None) -> Test:
        """`left or right`"""
        first = self.test(left)
        second = self._test_given(first.if_false, right)
        shared = tuple(
            (subject, terms.union([value, other_value]))
            for subject, value in first.if_true
            for other, other_value in second.if_true
            if terms.same_path(subject, other)
        )
        return Test(terms.union([first.term, second.term]), shared, first.if_false + second.if_false)

    def _test_given(self, findings: tuple[Finding, ...], node: Node | None) -> Test:
        if not findings or node is None:
            return self.test(node)
        with self.branching(node.end_byte, node.end_byte):
            self.assume_all(findings, node.start_byte)
            return self.test(node)
