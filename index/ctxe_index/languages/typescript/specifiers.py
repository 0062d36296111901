"""The imports of a file: found in its bytes, and confirmed by its tree, which may be broken around them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.pieces import comment_spans
from ctxe_index.model.facts import Import

if TYPE_CHECKING:
    from tree_sitter import Node

# The forms of import that may take other conditions of a package's exports than a plain statement does.
REQUIRE = "require"
DYNAMIC = "dynamic"
AS_IMPORT, AS_REQUIRE = "resolution-mode import", "resolution-mode require"
URL = "url"
"""`new URL("./x", import.meta.url)`, by which a bundler finds workers and assets."""
GLOB = "glob"
"""One pattern of `import.meta.glob`. The statement's names are the patterns that it leaves out."""

_GAP = rb"(?>\s|/\*(?>[^*]|\*(?!/))*+\*/|//[^\n]*+)*+"
_LITERAL = rb"""(?:"([^"\n]*)"|'([^'\n]*)'|`([^`$\n]*)`)"""
# One pattern a word: a pattern that starts with fixed text is searched for much faster.
_CANDIDATES = (
    (b"from", re.compile(rb"from" + _GAP + _LITERAL)),
    (b"import", re.compile(rb"import" + _GAP + _LITERAL)),
    (b"import", re.compile(rb"import" + _GAP + rb"\(" + _GAP + _LITERAL + _GAP + rb"[,)]")),
    (b"require", re.compile(rb"require" + _GAP + rb"\(" + _GAP + _LITERAL + _GAP + rb"[,)]")),
)
_MODE = rb"""(?:with|assert)[\s:]*+\{\s*+["']resolution-mode["']\s*+:\s*+["'](?P<mode>import|require)["']"""
_ATTRIBUTES = re.compile(rb"\s*+" + _MODE)
# A call gives a promise, so `import("x").Name` is a type.
_CALL = re.compile(
    rb"import" + _GAP + rb"\(" + _GAP + _LITERAL + _GAP + rb"(?:,\s*+\{\s*+" + _MODE + rb")?"
    rb"(?P<type>\)\s*+\.(?!\s*+(?:then|catch|finally)\b))?"
)
_URL = re.compile(rb"URL\(" + _GAP + _LITERAL + _GAP + rb"," + _GAP + rb"import\.meta\.url\b")
_NAMES_A_FILE = re.compile(r"(?!\w+:).*[^./]\.\w+(?:\?.*)?")
_GLOB = re.compile(
    rb"(?:meta\.glob(?:Eager)?|Astro\.glob)(?:<[^\n]*?>)?\("
    + _GAP
    + rb"""(\[(?>[^\]"']|"[^"]*"|'[^']*')*+\]|"""
    + _LITERAL
    + rb")"
)
_STRING = re.compile(_LITERAL)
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
                if word == b"from":
                    form = statement_form(source, candidate.end())
                else:
                    form = REQUIRE if word == b"require" else call_form(source, start)
                found.append((start, Import(specifier, node.start_point[0] + 1, form=form)))
    return [statement for _, statement in sorted([*found, *_for_bundlers(source, root)])]


def _for_bundlers(source: bytes, root: Node) -> Iterator[tuple[int, Import]]:
    """Workers, assets and globs, each with its offset."""
    for call in (*_URL.finditer(source), *(_GLOB.finditer(source) if b".glob" in source else ())):
        node = root.descendant_for_byte_range(call.start(), call.start() + 1)
        if node is None or node.type not in ("identifier", "meta"):
            continue
        line = node.start_point[0] + 1
        texts = [found[found.lastindex or 0].decode(errors="replace") for found in _STRING.finditer(call[0])]
        if call.re is _GLOB:
            left_out = tuple(text[1:] for text in texts if text.startswith("!"))
            yield from ((call.start(), Import(text, line, left_out, GLOB)) for text in texts if text[:1] not in "!")
        elif _NAMES_A_FILE.fullmatch(texts[0]):
            yield call.start(), Import(texts[0], line, form=URL)


def statement_form(source: bytes, end: int) -> str:
    """The form of an `import` or `export` statement whose specifier ends here."""
    return _stated_mode(_ATTRIBUTES.match(source, end))


def call_form(source: bytes, start: int) -> str:
    """The form of an `import("x")` that starts here. As a type it resolves like a statement."""
    call = _CALL.match(source, start)
    is_type = not call or call["type"] or source[max(start - 16, 0) : start].rstrip().endswith(b"typeof")
    return _stated_mode(call) or ("" if is_type else DYNAMIC)


def _stated_mode(found: re.Match[bytes] | None) -> str:
    return {b"import": AS_IMPORT, b"require": AS_REQUIRE}.get(found["mode"], "") if found else ""
