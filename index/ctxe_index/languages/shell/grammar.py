"""Parses a script so that syntax which the grammar lacks costs only the function that holds it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.syntax.parsing import parse

if TYPE_CHECKING:
    from tree_sitter import Node

_FUNCTION = re.compile(
    rb"(?m)^(?:function[ \t]+[^\s(){}]+(?:[ \t]*\(\))?|[^\s(){}=#]+[ \t]*\(\))\s*\{[ \t]*(?:#.*)?\n"
    rb"(?P<body>(?>(?!\}[ \t]*(?:#.*)?$|function\s|[^\s(){}=#]+[ \t]*\(\)).*\n)*+)\}"
)
# The grammar trips over brackets and quotes in the pattern of `${name%pattern}`.
_PATTERN = re.compile(rb"(\$\{\w+[#%/])(?>\\.|\$\{[^{}\n]*\}|[^}\n])*+(?=\})")


def parse_shell(source: bytes) -> Node:
    root = parse(source, "bash")
    return parse(_FUNCTION.sub(_repaired, source), "bash") if root.has_error else root


def _repaired(function: re.Match[bytes]) -> bytes:
    """As it is if it parses alone to its end; or else with plain patterns; or else with an empty body."""
    for text in (function[0], _PATTERN.sub(lambda found: found[1].ljust(len(found[0]), b"_"), function[0])):
        first = parse(text, "bash").children[0]
        if first.type == "function_definition" and first.end_byte == len(text):
            return text
    head = function.string[function.start() : function.start("body")]
    return head + re.sub(rb"[^\n]", b" ", function["body"]).replace(b" ", b":", 1) + b"}"
