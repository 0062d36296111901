"""Lowers a C# file to a record."""

from ctxe_index.languages.csharp import grammar
from ctxe_index.languages.csharp.scopes.lowering import declarations, expressions, statements, types
from ctxe_index.languages.csharp.scopes.lowering.builder import CSharpBuilder
from ctxe_index.model.record import Record


class _Lowering(CSharpBuilder, parts=(types, expressions, statements, declarations)):
    pass


def lower(source: bytes) -> Record:
    root, text = grammar.parse_csharp(source)
    return _Lowering(text).build(root)
