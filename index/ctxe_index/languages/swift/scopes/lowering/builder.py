"""What the parts of the lowering share."""

from tree_sitter import Node

from ctxe_index.languages.swift.scopes.vocabulary import Literal, Result, SwiftNotes, implicit_root
from ctxe_index.model.record import Flag, Scope
from ctxe_index.model.terms import NOWHERE, Term
from ctxe_index.syntax.builder import Builder


class SwiftBuilder(Builder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.notes = self.record.notes = SwiftNotes()
        self.is_awaited = False
        self.ending_at: dict[int, Term] = {}
        self.inherited: dict[Scope, Flag] = {}
        """The flags that a protocol or an extension gives its members."""

    def text(self, node: Node) -> str:
        return super().text(node).strip("`")

    def expect(self, term: Term | None, expected: Term | None) -> None:
        if not term or not expected:
            return
        if root := implicit_root(term):
            self.record.scopes[root.scope].expected = expected
        elif isinstance(term, Literal) and term.scope != NOWHERE:
            self.record.scopes[term.scope].expected = expected
        else:
            super().expect(term.call if isinstance(term, Result) else term, expected)
