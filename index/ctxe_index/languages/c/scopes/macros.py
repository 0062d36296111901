"""Lowers macros, and the names that the tree does not hold."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import TYPE_CHECKING, cast

from ctxe_index.languages.c.grammar import Parsed
from ctxe_index.languages.c.mending import Content, mend
from ctxe_index.languages.c.preprocessor import Macro, Span
from ctxe_index.languages.c.scopes.classes import ClassLowering
from ctxe_index.languages.c.scopes.vocabulary import ARROW, MEMBERS, Expansion, MacroArgument
from ctxe_index.languages.c.tokens import C_KEYWORDS, COMMENT, CPP_KEYWORDS, LITERAL, STATEMENTS, WORD, Tokens, is_word
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Record, Scope
from ctxe_index.model.terms import NOWHERE, Call, Term, Use
from ctxe_index.syntax.parsing import parse_part

if TYPE_CHECKING:
    from tree_sitter import Node

_PASTED = re.compile(rb"\w+(?:\s*\#\#\s*\w+)+")
_PARAMETER = re.compile(COMMENT + rb"|(%b)?\s*(\.\.\.)|(%b)" % (WORD, WORD), re.DOTALL)
_NAME = re.compile(COMMENT + b"|" + LITERAL + rb"|(?P<name>%b)" % WORD, re.DOTALL)
_UNDEF = re.compile(rb"(?m)^[ \t]*\#[ \t]*undef[ \t]+(\w+)")
_INCLUDE = re.compile(rb"(?m)^[ \t]*\#[ \t]*(?:include|import|error|warning|pragma)\b.*")
_NOT_IN_FIELDS = STATEMENTS | {b"=", b"->", b"."}
_NOT_NAMES = frozenset([b"define", b"undef", b"ifdef", b"ifndef", b"elif", b"endif", b"override", b"final"])


class Lowering(ClassLowering):
    def __init__(self, source: bytes, parsed: Parsed) -> None:
        super().__init__(source, parsed)
        self._scratch = bytearray(len(source) + 8)
        """Where a macro's body is parsed, at the offsets that it has in the file."""

    def run(self) -> Record:
        self.visit(self.parsed.root)
        directives = self.parsed.directives
        for macro in directives.macros:
            self._macro(macro)

        for found in _UNDEF.finditer(self.source):
            self.notes.undefined.setdefault(found[1].decode(), []).append(found.start())
        bodies = [(macro.body, macro.end) for macro in directives.macros]
        loose = _LooseNames(self)
        loose.read(directives.code, (0, len(self.source)))
        without_includes = _INCLUDE.sub(lambda found: b" " * len(found[0]), self.source)
        for span in bodies + directives.conditions + directives.set_aside:
            loose.read(without_includes, span)
        return self.record

    def _macro(self, macro: Macro) -> None:
        binding = self.bind(Binding(macro.name, "macro", macro.at, 0, macro.start, macro.end, self.names_space))
        tokens = Tokens(self.source, macro.body, macro.end)
        if not macro.parameters and not any(map(is_word, tokens.texts)):
            return
        scope = Scope("function", len(self.record.scopes), 0, macro.start, macro.end, owner=binding)
        self.record.scopes.append(scope)
        with self.inside(scope):
            if macro.parameters:
                binding.inner = scope.index
                self._macro_parameters(macro.parameters)
            if not tokens.is_balanced or not tokens.count or self._fields(macro, tokens, binding):
                return
            if body := self._parsed_body(macro, b"T f(){", "code"):
                values = self.visit_children(body)
                value = values[0] if len(values) == 1 else None
                scope.returns, binding.value = value and Expansion(value), None if macro.parameters else value

    def _macro_parameters(self, span: Span) -> None:
        for found in _PARAMETER.finditer(self.source, *span):
            if found.lastindex:
                name, flags = (
                    (found[1] or found[3] or b"__VA_ARGS__").decode(errors="replace"),
                    Flag.REST.when(found[2]),
                )
                binding = Binding(name, "parameter", found.start(), 0, *found.span(), MEMBERS, flags)
                binding.type = None if flags else MacroArgument(self.scope.index, len(self.scope.parameters))
                self.scope.parameters += (self.bind(binding),)

    def _fields(self, macro: Macro, tokens: Tokens, binding: Binding) -> bool:
        """A body of declarations with no values is taken for the members of a struct."""
        if b";" not in tokens.texts or not _NOT_IN_FIELDS.isdisjoint(tokens.texts):
            return False
        body = self._parsed_body(macro, b"struct{", "declarations")
        parts = [part for part in body.named_children if not part.is_extra] if body else []
        if not body or not parts or not all(part.child_by_field_name("type") for part in parts):
            return False
        with self.open("type", body, binding):
            self.members(body)
        return True

    def _parsed_body(self, macro: Macro, opener: bytes, content: Content) -> Node | None:
        text = self.source[macro.body : macro.end].replace(b"\\\n", b" \n")
        text = _PASTED.sub(lambda pasted: b"x" * len(pasted[0]), text).replace(b"#", b" ")
        code, lone_macros = mend(
            text + (b"" if text.rstrip().endswith(b";") else b"\n;"), is_cpp=self.is_cpp, content=content
        )
        self.parsed = self.parsed._replace(lone_macros=[macro.body + at for at in lone_macros])
        wrapped, start = opener + code + b"};", macro.body - len(opener)
        self._scratch[start : start + len(wrapped)] = wrapped
        root = parse_part(cast(bytes, self._scratch), start, start + len(wrapped), 0, "cpp" if self.is_cpp else "c")
        return None if root.has_error else root.children[0].child_by_field_name("body")


class _LooseNames:
    """Makes a use of each name that is none yet: in directives, blanked macros and code that did not parse."""

    def __init__(self, builder: Lowering) -> None:
        self._builder, record = builder, builder.record
        self._reserved = (CPP_KEYWORDS if builder.is_cpp else C_KEYWORDS) | _NOT_NAMES
        self._known: dict[int, Term | None] = {binding.at: None for binding in record.bindings()}
        self._known |= {use.at: use for uses in record.uses.values() for use in uses}
        self._scopes = sorted(record.scopes, key=lambda scope: scope.start)
        self._starts = [scope.start for scope in self._scopes]

    def read(self, text: bytes, span: Span) -> None:
        for found in _NAME.finditer(text, *span):
            if found.lastgroup == "name" and found.start() not in self._known and found[0] not in self._reserved:
                self._add(text, *found.span())

    def _add(self, text: bytes, start: int, end: int) -> None:
        before, after = text[max(0, start - 80) : start].rstrip(), text[end : end + 80].lstrip()
        if before.endswith((b"##", b"~", b"operator")) or after.startswith(b"##"):
            return
        builder, name, scope = self._builder, text[start:end].decode(errors="replace"), self._scope_at(start)
        if before.endswith((b".", b"->", b"::")) and not before.endswith(b"..."):
            owner = re.search(rb"(\w+)\s*(?:\.|->|::)$", before)
            receiver = self._known.get(max(0, start - 80) + owner.start()) if owner else None
            receiver = terms.part(receiver, ARROW) if before.endswith(b"->") else receiver
            use: Use = terms.Member(name, start, scope, MEMBERS, receiver)
        else:
            use = terms.Name(name, start, scope, builder.space_at(start))
        self._known[start] = builder.use(use)
        if after.startswith(b"(") and (count := _argument_count(text, end)) is not None:
            builder.record.calls[start] = Call(use, (None,) * count, (), end)

    def _scope_at(self, offset: int) -> int:
        scope = self._scopes[bisect_right(self._starts, offset) - 1]
        while offset >= scope.end and scope.parent != NOWHERE:
            scope = self._builder.record.scopes[scope.parent]
        return scope.index


def _argument_count(text: bytes, start: int) -> int | None:
    for length in (120, 2000):
        tokens = Tokens(text, start, start + length)
        if 0 in tokens.partners:
            return len(tokens.items(0))
    return None
