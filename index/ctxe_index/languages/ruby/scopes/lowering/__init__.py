"""Lowers a Ruby file to a record."""

from ctxe_index.languages.ruby import grammar
from ctxe_index.languages.ruby.scopes.lowering import calls, definitions, statements
from ctxe_index.languages.ruby.scopes.lowering.builder import RubyBuilder
from ctxe_index.model.record import Record


class _Lowering(RubyBuilder, parts=(definitions, calls, statements)):
    test, exits = statements.test, statements.exits


def lower(source: bytes) -> Record:
    root = grammar.parse_ruby(source)
    builder = _Lowering(source, root)
    with builder.framed(root, builder.frame):
        return builder.build(root)
