"""Lowers a PHP file to a record."""

from ctxe_index.languages.php import grammar
from ctxe_index.languages.php.scopes.lowering import declarations, expressions, naming, statements
from ctxe_index.languages.php.scopes.lowering.builder import PhpBuilder
from ctxe_index.model.record import Record


class _Lowering(PhpBuilder, parts=(naming, declarations, expressions, statements)):
    test, exits = statements.test, statements.exits


def lower(source: bytes) -> Record:
    root = grammar.parse_php(source)
    return _Lowering(source, root).build(root)
