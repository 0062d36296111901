"""The path that an expression spells, as far as one file tells."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ctxe_index.languages.ruby import grammar
from ctxe_index.syntax.parsing import parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_HERE = "\0."
"""Starts a path that is spelled from the file's own folder."""
_MAGIC = {"__dir__": _HERE, "__FILE__": _HERE + "/file"}
_MAX_BYTES = 400


def spelled(node: Node, known: Mapping[str, str]) -> str | None:
    """`known` holds the constants and variables that the file has set so far."""
    if node.end_byte - node.start_byte > _MAX_BYTES:
        return None
    match node.type:
        case "string_content":
            return text_of(node)
        case "identifier" | "constant" | "file":
            return _MAGIC.get(text_of(node)) or known.get(text_of(node))
        case "binary" if (sign := node.child_by_field_name("operator")) and sign.type != "+":
            return None
        case "string" | "interpolation" | "parenthesized_statements" | "binary":
            return _joined("", parts(node), known)
        case "call" if arguments := grammar.arguments_of(node):
            match grammar.called(node), len(arguments):
                case "File.join", _:
                    return _joined("/", arguments, known)
                case "File.expand_path" | "File.absolute_path" | "File.realpath", _:
                    return _joined("/", arguments[::-1], known)
                case "File.dirname", 1:
                    return (path := spelled(arguments[0], known)) and path + "/.."
    return None


def from_here(path: str | None) -> str | None:
    """The path as seen from the file's own folder, if it starts there."""
    return posixpath.normpath(path[1:]) if path and (path + "/").startswith(_HERE + "/") else None


def _joined(separator: str, nodes: list[Node], known: Mapping[str, str]) -> str | None:
    pieces = [spelled(node, known) for node in nodes]
    if None in pieces or any(_HERE in (piece or "") for piece in pieces[1:]):
        return None
    return separator.join(filter(None, pieces))
