"""What the parts of the lowering share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes.lowering.jsdoc import Docs, Tag, comments_in
from ctxe_index.languages.typescript.scopes.vocabulary import Container, Elements, ScriptNotes
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Scope
from ctxe_index.model.terms import ANY, NOWHERE, Term
from ctxe_index.syntax.conditions import ConditionBuilder, Test

if TYPE_CHECKING:
    from tree_sitter import Node


@dataclass(slots=True)
class Frame:
    """The function or class member that is being read."""

    receiver: Term | None = None
    """What `this` is."""
    plain_function: Scope | None = None
    """The nearest function with a `this` of its own. In JavaScript, one that uses it is a constructor."""
    expected_result: Term | None = None
    returned: list[Term | None] = field(default_factory=list)
    yielded: list[Term | None] = field(default_factory=list)


@dataclass(slots=True)
class Additions:
    """What assignments add to values. They wait for the end of the file, since the value may be declared below."""

    properties: list[tuple[Term, Binding]] = field(default_factory=list)
    """`holder.name = value`"""
    mixins: list[tuple[Term, Term]] = field(default_factory=list)
    """A holder, and a value whose members it gets."""
    pushed: list[tuple[Term, Term]] = field(default_factory=list)
    """`array.push(item)` or `array[i] = item`"""


class ScriptBuilder(ConditionBuilder):
    def __init__(self, source: bytes, *, is_javascript: bool) -> None:
        super().__init__(source)
        self.is_javascript = is_javascript
        self.notes = self.record.notes = ScriptNotes(is_javascript)
        self.frame = Frame()
        self.additions = Additions()
        self.docs = Docs(self)
        self.comments: dict[int, list[Tag]] = dict(comments_in(source)) if is_javascript else {}
        """By the offset of what they describe."""
        self.named_tests: dict[str, tuple[Scope, Test]] = {}
        """Constants that hold the result of a test."""
        self.exports = Scope("module", 1, NOWHERE, 0, 0)
        self.record.scopes.append(self.exports)
        self.record.module.inner = self.exports.index

    @contextmanager
    def framed(self, frame: Frame) -> Iterator[Frame]:
        outer, self.frame = self.frame, frame
        yield frame
        self.frame = outer

    def expect(self, term: Term | None, expected: Term | None) -> None:
        match term:
            case terms.Standard(arguments=[Elements(items)]) | terms.Tuple(items):
                for position, item in enumerate(items):
                    if not isinstance(item, terms.Use | terms.External):
                        self.expect(item, terms.element(expected, position))
            case terms.Call() if expected and term.end != NOWHERE:
                self.record.expected[term.end] = expected
            case _:
                super().expect(term, expected)

    @property
    def container(self) -> Container | None:
        return self.notes.containers.get(self.scope.index)

    def doc(self, node: Node) -> list[Tag]:
        return self.comments.get(node.start_byte, [])

    def unquoted(self, node: Node) -> str:
        return self.source[node.start_byte + 1 : node.end_byte - 1].decode(errors="replace")

    def quoted_members(self, receiver: Term | None, keys: Node | None) -> None:
        """`keys` is a string or a union of them; anything else names none."""
        waiting = [keys] if receiver and keys else []
        for node in waiting:
            if node.type in ("union_type", "literal_type"):
                waiting += node.named_children
            elif node.type == "string" and (name := self.unquoted(node)).isidentifier():
                at = node.start_byte + 1
                self.record.quoted.append(terms.Member(name, at, self.scope.index, terms.VALUE, receiver))

    def declared(self, name: str) -> list[Binding]:
        """The bindings of a name in the nearest scope that has any so far."""
        scope = self.scope
        while name not in scope.names and scope.parent != NOWHERE:
            scope = self.record.scopes[scope.parent]
        return scope.names.get(name, [])

    def companion_of(self, function: Scope) -> Scope:
        """The scope of a function's own properties, and of those of what it constructs."""
        scopes = self.record.scopes
        if function.companion == NOWHERE:
            function.companion = len(scopes)
            start = function.start
            scopes.append(Scope("type", len(scopes), function.index, start, start, {}, function.owner))
        return scopes[function.companion]

    def adopt(self, binding: Binding) -> Binding:
        """A name that is given a function or a class declares it."""
        value = binding.value
        if isinstance(value, terms.Static) and isinstance(value.instance, terms.Object):
            binding.kind, binding.space, binding.inner = "class", ANY, value.instance.scope
            self.record.scopes[binding.inner].owner = binding
        elif isinstance(value, terms.Function):
            binding.kind = "method" if self.record.scopes[binding.scope].kind == "type" else "function"
            binding.inner = value.scope
        return binding
