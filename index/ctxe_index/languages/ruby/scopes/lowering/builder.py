"""What the parts of the lowering share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tree_sitter import Node

from ctxe_index.languages.ruby.scopes.vocabulary import RubyNotes
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Scope
from ctxe_index.model.terms import UNKNOWN, Term
from ctxe_index.syntax.conditions import ConditionBuilder

_LITERALS = {
    **dict.fromkeys(["string", "chained_string", "heredoc_beginning"], "::String"),
    **dict.fromkeys(["array", "string_array", "symbol_array"], "::Array"),
    **dict.fromkeys(["simple_symbol", "delimited_symbol"], "::Symbol"),
    "hash": "::Hash",
    "integer": "::Integer",
    "float": "::Float",
    "regex": "::Regexp",
    "range": "::Range",
}


@dataclass
class Frame:
    """What `self` is, where `def` puts a method, and which names are variables."""

    home: Scope
    on_class: bool = False
    """Whether `self` is the class and not an instance."""
    defines: int = 1
    """A method's space is multiplied by this: 1, `SINGLETON`, or their sum for a module's functions."""
    nesting: tuple[str, ...] = ()
    method: Binding | None = None
    is_lost: bool = False
    """Whether `self` is some object that the text does not tell."""
    variables: set[str] = field(default_factory=set)
    results: list[Term | None] = field(default_factory=list)


class RubyBuilder(ConditionBuilder):
    def __init__(self, source: bytes, root: Node) -> None:
        super().__init__(source)
        self.notes = self.record.notes = RubyNotes()
        self.frame = Frame(self.add_scope("type", root))
        self.negated: set[int] = set()

    @contextmanager
    def framed(self, node: Node, frame: Frame) -> Iterator[None]:
        """A type's own scope shows no names, so its body gets one for variables."""
        outer, self.frame = self.frame, frame
        with self.inside(frame.home), self.open("block", node):
            yield
        self.frame = outer

    def receiver(self) -> Term | None:
        instance = None if self.frame.is_lost else terms.This(self.frame.home.index)
        return terms.static(instance) if self.frame.on_class else instance

    def visit(self, node: Node | None) -> Term | None:
        """Never None for a node, since an alternative that is unknown must not be dropped."""
        if node and node.type in _LITERALS:
            super().visit(node)
            return terms.External(_LITERALS[node.type])
        return super().visit(node) or (node and UNKNOWN)
