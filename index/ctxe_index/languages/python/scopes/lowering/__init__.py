"""Lowers a Python file to a record."""

from ctxe_index.languages.python.scopes.lowering import (
    calls,
    conditions,
    definitions,
    expressions,
    imports,
    patterns,
    targets,
    types,
)
from ctxe_index.languages.python.scopes.lowering.builder import PythonBuilder
from ctxe_index.languages.python.scopes.recovery import parse_with_recovery
from ctxe_index.languages.python.scopes.vocabulary import Text
from ctxe_index.model.record import Record


class _Lowering(PythonBuilder, parts=(types, expressions, calls, conditions, targets, patterns, imports, definitions)):
    test, exits, returns = conditions.test, conditions.exits, conditions.returns


def lower(source: bytes) -> tuple[Record, list[Text]]:
    """With the file's short strings, in order."""
    root, fragments = parse_with_recovery(source)
    builder = _Lowering(source, fragments)
    return builder.build(root), sorted(builder.texts, key=lambda text: text.at)
