"""Lowers a Swift file to a record."""

from ctxe_index.languages.swift.recovery import parse_swift
from ctxe_index.languages.swift.scopes.lowering import declarations, expressions, statements, types
from ctxe_index.languages.swift.scopes.lowering.builder import SwiftBuilder
from ctxe_index.model.record import Record


class _Lowering(SwiftBuilder, parts=(types, expressions, statements, declarations)):
    pass


def lower(source: bytes) -> Record:
    root, text = parse_swift(source)
    return _Lowering(text).build(root)
