"""Lowers the definitions of macros."""

import re
from collections.abc import Iterable
from typing import cast

from tree_sitter import Node

from ctxe_index.languages.c.preprocessor import Macro, Span
from ctxe_index.languages.c.recovery import Content, repair
from ctxe_index.languages.c.scopes.lowering import classes
from ctxe_index.languages.c.scopes.lowering.builder import CBuilder
from ctxe_index.languages.c.scopes.vocabulary import MEMBERS, Expansion, MacroArgument
from ctxe_index.languages.c.tokens import COMMENT, STATEMENTS, WORD, Tokens, is_word
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.syntax.parsing import parse_part

_PASTED = re.compile(rb"\w+(?:\s*\#\#\s*\w+)+")
_PARAMETER = re.compile(COMMENT + rb"|(%b)?\s*(\.\.\.)|(%b)" % (WORD, WORD), re.DOTALL)
_UNDEF = re.compile(rb"(?m)^[ \t]*\#[ \t]*undef[ \t]+(\w+)")
_NOT_IN_FIELDS = STATEMENTS | {b"=", b"->", b"."}


def declare_all(builder: CBuilder, macros: Iterable[Macro]) -> None:
    for macro in macros:
        _macro(builder, macro)
    for found in _UNDEF.finditer(builder.source):
        builder.notes.undefined.setdefault(found[1].decode(), []).append(found.start())


def _macro(builder: CBuilder, macro: Macro) -> None:
    binding = builder.bind(Binding(macro.name, "macro", macro.at, 0, macro.start, macro.end, builder.names_space))
    tokens = Tokens(builder.source, macro.body, macro.end)
    if not macro.parameters and not any(map(is_word, tokens.texts)):
        return
    scope = Scope("function", len(builder.record.scopes), 0, macro.start, macro.end, owner=binding)
    builder.record.scopes.append(scope)
    with builder.inside(scope):
        if macro.parameters:
            binding.inner = scope.index
            _macro_parameters(builder, macro.parameters)
        if not tokens.is_balanced or not tokens.count or _fields(builder, macro, tokens, binding):
            return
        if body := _parsed_body(builder, macro, b"T f(){", "code"):
            values = builder.visit_children(body)
            value = values[0] if len(values) == 1 else None
            scope.returns, binding.value = value and Expansion(value), None if macro.parameters else value


def _macro_parameters(builder: CBuilder, span: Span) -> None:
    for found in _PARAMETER.finditer(builder.source, *span):
        if found.lastindex:
            name, flags = ((found[1] or found[3] or b"__VA_ARGS__").decode(errors="replace"), Flag.REST.when(found[2]))
            binding = Binding(name, "parameter", found.start(), 0, *found.span(), MEMBERS, flags)
            binding.type = None if flags else MacroArgument(builder.scope.index, len(builder.scope.parameters))
            builder.scope.parameters += (builder.bind(binding),)


def _fields(builder: CBuilder, macro: Macro, tokens: Tokens, binding: Binding) -> bool:
    """A body of declarations with no values is taken for the members of a struct."""
    if b";" not in tokens.texts or not _NOT_IN_FIELDS.isdisjoint(tokens.texts):
        return False
    body = _parsed_body(builder, macro, b"struct{", "declarations")
    parts = [part for part in body.named_children if not part.is_extra] if body else []
    if not body or not parts or not all(part.child_by_field_name("type") for part in parts):
        return False
    with builder.open("type", body, binding):
        classes.members(builder, body)
    return True


def _parsed_body(builder: CBuilder, macro: Macro, opener: bytes, content: Content) -> Node | None:
    text = builder.source[macro.body : macro.end].replace(b"\\\n", b" \n")
    text = _PASTED.sub(lambda pasted: b"x" * len(pasted[0]), text).replace(b"#", b" ")
    code, lone_macros = repair(
        text + (b"" if text.rstrip().endswith(b";") else b"\n;"), is_cpp=builder.is_cpp, content=content
    )
    builder.parsed = builder.parsed._replace(lone_macros=[macro.body + at for at in lone_macros])
    wrapped, start = opener + code + b"};", macro.body - len(opener)
    builder.scratch[start : start + len(wrapped)] = wrapped
    root = parse_part(cast(bytes, builder.scratch), start, start + len(wrapped), 0, "cpp" if builder.is_cpp else "c")
    return None if root.has_error else root.children[0].child_by_field_name("body")
