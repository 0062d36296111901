"""What the parts of the lowering share."""

import re

from tree_sitter import Node

from ctxe_index.languages.c import grammar
from ctxe_index.languages.c.grammar import Parsed
from ctxe_index.languages.c.scopes.vocabulary import GLOBAL, MEMBERS, ORDINARY, TAG, CNotes
from ctxe_index.model.record import Scope
from ctxe_index.model.terms import TYPE
from ctxe_index.syntax.builder import Builder

_AFTER_TAG_WORD = re.compile(rb"\b(?:struct|union|enum)\s+$")


class CBuilder(Builder):
    def __init__(self, source: bytes, parsed: Parsed) -> None:
        super().__init__(source)
        self.parsed, self.is_cpp = parsed, parsed.is_cpp
        self.scope.key = GLOBAL
        self.notes = self.record.notes = CNotes(self.is_cpp)
        self.names_space = MEMBERS if self.is_cpp else ORDINARY
        # C has one space for both, and its grammar cannot always tell which of them a name is.
        self.types_space = TYPE | TAG if self.is_cpp else ORDINARY
        self.templates: set[int] = set()
        """The scopes that hold only the parameters of a template."""
        self.is_private = False
        self.scratch = bytearray(len(source) + 8)
        """Where a macro's body is parsed, at the offsets that it has in the file."""

    def text(self, node: Node) -> str:
        return grammar.spelling(self.source, node) if node.child_count else super().text(node)

    def space_at(self, offset: int) -> int:
        """Error recovery takes the `struct` off a macro's argument."""
        before = self.source[max(0, offset - 12) : offset]
        return TAG if before[-2:] in (b"t ", b"n ", b"m ") and _AFTER_TAG_WORD.search(before) else self.names_space

    def home(self) -> Scope:
        """Where a declaration's name goes."""
        scope = self.scope
        while scope.index in self.templates:
            scope = self.record.scopes[scope.parent]
        return scope

    def namespace(self) -> Scope:
        return self.enclosing("namespace", "module") or self.scope

    def template_parameters(self) -> tuple[str, ...]:
        return self.scope.type_parameters if self.scope.index in self.templates else ()
