"""What the parts of the lowering share."""

from tree_sitter import Node

from ctxe_index.languages.python.scopes.vocabulary import PythonNotes, Text
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import Term
from ctxe_index.syntax.conditions import ConditionBuilder


class PythonBuilder(ConditionBuilder):
    def __init__(self, source: bytes, fragments: dict[int, Node]) -> None:
        super().__init__(source)
        self.fragments = fragments
        """What each broken statement gave when it was parsed alone, by its offset."""
        self.notes = self.record.notes = PythonNotes()
        self.texts: list[Text] = []
        self.in_annotation = False
        self.receiver: tuple[str, Scope] | None = None
        """The first parameter of the method that is being read, and its class."""
        self.returned: list[Term | None] = []
        self.yielded: list[Term | None] = []
        self.declared_outside: dict[tuple[int, str], str] = {}
        """For a scope and a name, the type of its `global` or `nonlocal` statement."""
        self.unchecked: set[int] = set()
        """Where the blocks start that type checkers skip."""
        self.at_run_time_only = False
        """Whether such a block is being read."""

    def bind(self, binding: Binding, scope: Scope | None = None) -> Binding:
        if self.at_run_time_only and binding.kind != "parameter":
            binding.flags |= Flag.FALLBACK
        return super().bind(binding, scope)

    def annotation(self, node: Node | None) -> Term | None:
        if node is None:
            return None
        outer, self.in_annotation = self.in_annotation, True
        term = self.visit(node)
        self.in_annotation = outer
        return term
