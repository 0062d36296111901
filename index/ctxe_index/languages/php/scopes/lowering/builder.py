"""What the parts of the lowering share."""

from dataclasses import dataclass, field

from tree_sitter import Node

from ctxe_index.languages.php.imports import namespace_key
from ctxe_index.model.record import Scope
from ctxe_index.model.terms import Term
from ctxe_index.syntax.conditions import ConditionBuilder


@dataclass
class Frame:
    """The function that is being lowered."""

    variables: set[str] = field(default_factory=set)
    results: list[Term | None] = field(default_factory=list)
    yielded: list[Term | None] = field(default_factory=list)


class PhpBuilder(ConditionBuilder):
    def __init__(self, source: bytes, root: Node) -> None:
        super().__init__(source)
        self.namespace = ""
        self.aliases: dict[str, str] = {}
        self.parents: dict[int, Term | None] = {}
        """What each class extends, by its scope."""
        self.frame = Frame()
        self.properties_set: list[tuple[Node, Node, Term | None]] = []
        """The name, the whole and the value of each `$this->name = value` in the current class."""
        self.hints: dict[str, Term] = {}
        """The types that a `@var` comment gives the variables of the statement below it."""
        self.hints_end = 0
        # No namespace lies inside the global one, whose classes are not seen from the others.
        self.namespace_scope = self.global_scope = self.start_namespace("", root)

    def start_namespace(self, name: str, node: Node) -> Scope:
        self.scope = self.record.scopes[0]
        self.scope = self.namespace_scope = self.add_scope("namespace", node)
        self.scope.key = namespace_key(name)
        self.namespace, self.aliases = name, {}
        return self.scope
