"""The imports of a file: found in its bytes, and confirmed by its tree, which may be broken around them."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

from ctxe_index.languages.facts import Import
from ctxe_index.languages.typescript.pieces import comment_spans

if TYPE_CHECKING:
    from tree_sitter import Node

REQUIRE = "require"
"""The form of an import that takes the `require` condition of a package's exports."""

_GAP = rb"(?>\s|/\*(?>[^*]|\*(?!/))*+\*/|//[^\n]*+)*+"
_LITERAL = rb"""(?:"([^"\n]*)"|'([^'\n]*)'|`([^`$\n]*)`)"""
# One pattern a word: a pattern that starts with fixed text is searched for much faster.
_CANDIDATES = (
    (b"from", re.compile(rb"from" + _GAP + _LITERAL)),
    (b"import", re.compile(rb"import" + _GAP + _LITERAL)),
    (b"import", re.compile(rb"import" + _GAP + rb"\(" + _GAP + _LITERAL + _GAP + rb"[,)]")),
    (b"require", re.compile(rb"require" + _GAP + rb"\(" + _GAP + _LITERAL + _GAP + rb"[,)]")),
)
_WORDS = frozenset({"from", "import", "require", "identifier", "type_identifier"})


def imports_in(source: bytes, root: Node) -> list[Import]:
    found = []
    # After an error the parser may read a comment as code.
    comments = comment_spans(source) if root.has_error else []
    for word, pattern in _CANDIDATES:
        at = 0
        while candidate := pattern.search(source, at):
            start = candidate.start()
            at = start + len(word)
            node = root.descendant_for_byte_range(start, at)
            if node is None or node.type not in _WORDS or node.start_byte != start:
                continue
            if (span := bisect_left(comments, (start, 0))) and comments[span - 1][1] > start:
                continue
            if word == b"from" and node.parent and node.parent.type in ("import_statement", "export_statement"):
                node = node.parent
            if specifier := candidate[candidate.lastindex or 0].decode(errors="replace"):
                form = REQUIRE if word == b"require" else ""
                found.append((start, Import(specifier, node.start_point[0] + 1, form=form)))
    return [statement for _, statement in sorted(found)]
