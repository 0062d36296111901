"""What the parts of the lowering share."""

from tree_sitter import Node

from ctxe_index.languages.csharp.scopes.vocabulary import ByReference, CSharpNotes, Result, TargetTyped
from ctxe_index.model.record import Binding
from ctxe_index.model.terms import Term
from ctxe_index.syntax.builder import Builder


class CSharpBuilder(Builder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.notes = self.record.notes = CSharpNotes()
        self.before_question_mark: Term | None = None
        self.extended: Binding | None = None
        """The receiver of the `extension` block that is being read."""

    def text(self, node: Node) -> str:
        return super().text(node).removeprefix("@")

    def expect(self, term: Term | None, expected: Term | None) -> None:
        match term:
            case TargetTyped(scope):
                self.record.scopes[scope].expected = expected
            case Result(inner) | ByReference(inner):
                self.expect(inner, expected)
            case _:
                super().expect(term, expected)

    def last(self, node: Node) -> Term | None:
        """The value of the last child alone, which may be the keyword `this`."""
        return self.visit(next((part for part in reversed(node.children) if not part.is_extra), None))

    def operands(self, node: Node) -> list[Term | None]:
        return [
            self.visit(part) for part in node.children if part.type == "this" or (part.is_named and not part.is_extra)
        ]
