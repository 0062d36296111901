"""The path that an expression spells, as far as one file tells."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ctxe_index.languages.php import grammar
from ctxe_index.model.facts import Import
from ctxe_index.syntax.parsing import parts, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

# A spelled path starts with one of these marks, unless it is a plain string.
_HERE = "\0."
_CONSTANT = "\0:"
_MAGIC = {"__DIR__": _HERE, "__FILE__": _HERE + "/file", "DIRECTORY_SEPARATOR": "/"}
_MAX_BYTES = 400


def spelled(node: Node, known: Mapping[str, str]) -> str | None:
    """`known` holds the constants and variables that the file has set so far."""
    if node.end_byte - node.start_byte > _MAX_BYTES:
        return None
    match node.type:
        case "string_content" | "escape_sequence":
            return text_of(node).replace("\\\\", "/").replace("\\", "/")
        case "name" | "qualified_name":
            name = text_of(node).lstrip("\\")
            return _MAGIC.get(name.upper()) or known.get(name) or f"{_CONSTANT}{name}\0"
        case "variable_name":
            return known.get(text_of(node))
        case "binary_expression" if (sign := node.child_by_field_name("operator")) and sign.type != ".":
            return None
        case "string" | "encapsed_string" | "parenthesized_expression" | "binary_expression":
            pieces = [spelled(part, known) for part in parts(node)]
            if None in pieces or any("\0" in (piece or "") for piece in pieces[1:]):
                return None
            return "".join(filter(None, pieces))
        case "function_call_expression" if arguments := grammar.arguments_of(node):
            return _result(grammar.called_name(node), arguments, known)
    return None


def from_here(path: str | None) -> str | None:
    """The path as seen from the file's own folder, if it starts there."""
    return posixpath.normpath(path[1:]) if path and (path + "/").startswith(_HERE + "/") else None


def inclusion(path: str | None, line: int) -> Import | None:
    if relative := from_here(path):
        return Import(relative if relative.startswith("../") else f"./{relative}", line, form="beside")
    if path and path.startswith(_CONSTANT):
        constant, _, rest = path.removeprefix(_CONSTANT).partition("\0")
        return Import(f"{constant}/{rest.lstrip('/')}", line, form="below") if rest else None
    return Import(path, line, form="search") if path and "\0" not in path else None


def _result(function: str, arguments: list[Node], known: Mapping[str, str]) -> str | None:
    path = spelled(arguments[0], known) if function in ("dirname", "realpath") else None
    levels = text_of(arguments[1]) if len(arguments) > 1 else "1"
    if not path or not path.startswith("\0") or levels not in tuple("123456789"):
        return None
    return path + "/.." * int(levels) if function == "dirname" else path
