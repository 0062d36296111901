"""Lowers a Java file to a record."""

from ctxe_index.languages.java import grammar
from ctxe_index.languages.java.scopes.lowering import declarations, expressions, statements
from ctxe_index.languages.java.scopes.lowering.builder import JavaBuilder
from ctxe_index.model.record import Record


class _Lowering(JavaBuilder, parts=(expressions, statements, declarations)):
    pass


def lower(source: bytes) -> Record:
    return _Lowering(source).build(grammar.parse_java(source))
