"""Lowers a Rust file to a record."""

from ctxe_index.languages.rust import grammar
from ctxe_index.languages.rust.scopes.lowering import expressions, items, macros, patterns, types
from ctxe_index.languages.rust.scopes.lowering.builder import RustBuilder
from ctxe_index.model.record import Record


class _Lowering(RustBuilder, parts=(types, patterns, expressions, macros, items)):
    pass


def lower(source: bytes) -> Record:
    return _Lowering(source).build(grammar.parse_rust(source))
