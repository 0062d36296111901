"""What the parts of the lowering share."""

import re

from ctxe_index.languages.rust.macros import MacroArguments
from ctxe_index.languages.rust.scopes.vocabulary import RustNotes
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.syntax.builder import Builder

PUB = re.compile(rb"pub\b")


class RustBuilder(Builder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.notes = self.record.notes = RustNotes()
        self.module = self.scope
        self.inline_modules: tuple[str, ...] = ()
        self.token_trees = MacroArguments(source)
        self.macro_depth = 0

    def bind(self, binding: Binding, scope: Scope | None = None) -> Binding:
        if PUB.match(self.source, binding.start):
            binding.flags |= Flag.PUBLIC
        return super().bind(binding, scope)
