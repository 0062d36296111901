"""Lowers a C or C++ file to a record."""

from ctxe_index.languages.c import grammar
from ctxe_index.languages.c.scopes.lowering import classes, declarations, expressions, loose_names, macros, types
from ctxe_index.languages.c.scopes.lowering.builder import CBuilder
from ctxe_index.model.record import Record


class _Lowering(CBuilder, parts=(types, expressions, declarations, classes, macros)):
    pass


def lower(source: bytes, extension: str) -> Record:
    parsed = grammar.parse_file(source, extension)
    builder = _Lowering(source, parsed)
    builder.visit(parsed.root)
    macros.declare_all(builder, parsed.directives.macros)
    loose_names.add_uses(builder, parsed)
    return builder.record
