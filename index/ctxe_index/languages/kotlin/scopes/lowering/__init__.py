"""Lowers a Kotlin file to a record."""

from ctxe_index.languages.kotlin import grammar
from ctxe_index.languages.kotlin.scopes.lowering import declarations, expressions, statements
from ctxe_index.languages.kotlin.scopes.lowering.builder import KotlinBuilder
from ctxe_index.model.record import Record


class _Lowering(KotlinBuilder, parts=(expressions, statements, declarations)):
    test, exits = statements.test, statements.exits


def lower(source: bytes) -> Record:
    parsed = grammar.parse_kotlin(source)
    builder = _Lowering(source, parsed)
    scopes = builder.build(parsed.root).scopes[:]
    for start, end in parsed.contexts:
        declarations.context_parameters(builder, grammar.parse_context(source, (start, end)), end)
    for start, end in parsed.lifted:
        around = next(scope for scope in reversed(scopes) if scope.start <= start < scope.end or not scope.index)
        with builder.inside(around):
            builder.visit_children(grammar.parse_lifted(source, (start, end)))
    return builder.record
