"""Lowers a Go file to a record."""

from ctxe_index.languages.go import grammar
from ctxe_index.languages.go.scopes.lowering import expressions, statements, types
from ctxe_index.languages.go.scopes.lowering.builder import GoBuilder
from ctxe_index.model.record import Record


class _Lowering(GoBuilder, parts=(types, expressions, statements)):
    pass


def lower(source: bytes) -> Record:
    return _Lowering(source).build(grammar.parse_go(source))
