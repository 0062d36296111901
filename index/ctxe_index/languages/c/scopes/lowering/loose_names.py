"""Names that the tree does not hold: those in directives, in blanked macros and in code that did not parse."""

import re
from bisect import bisect_right

from ctxe_index.languages.c.grammar import Parsed
from ctxe_index.languages.c.preprocessor import Span
from ctxe_index.languages.c.scopes.lowering.builder import CBuilder
from ctxe_index.languages.c.scopes.vocabulary import ARROW, MEMBERS
from ctxe_index.languages.c.tokens import C_KEYWORDS, COMMENT, CPP_KEYWORDS, LITERAL, WORD, Tokens
from ctxe_index.model import terms
from ctxe_index.model.terms import NOWHERE, Call, Term, Use

_NAME = re.compile(COMMENT + b"|" + LITERAL + rb"|(?P<name>%b)" % WORD, re.DOTALL)
_INCLUDE = re.compile(rb"(?m)^[ \t]*\#[ \t]*(?:include|import|error|warning|pragma)\b.*")
_NOT_NAMES = frozenset([b"define", b"undef", b"ifdef", b"ifndef", b"elif", b"endif", b"override", b"final"])


def add_uses(builder: CBuilder, parsed: Parsed) -> None:
    loose, source, directives = _LooseNames(builder), builder.source, parsed.directives
    loose.read(directives.code, (0, len(source)))
    without_includes = _INCLUDE.sub(lambda found: b" " * len(found[0]), source)
    for span in [(macro.body, macro.end) for macro in directives.macros] + directives.conditions + directives.set_aside:
        loose.read(without_includes, span)


class _LooseNames:
    def __init__(self, builder: CBuilder) -> None:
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
