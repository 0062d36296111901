"""What the parts of the lowering share."""

from ctxe_index.languages.go.scopes.vocabulary import GoNotes
from ctxe_index.syntax.builder import Builder


class GoBuilder(Builder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.notes = self.record.notes = GoNotes()
