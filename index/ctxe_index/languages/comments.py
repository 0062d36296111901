"""Which parts of a file are comments, by its grammar, so that none is taken from a string or from markup."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxe_index.model.languages import OUTLINED
from ctxe_index.syntax.parsing import parse, parts

if TYPE_CHECKING:
    from tree_sitter import Node

Span = tuple[int, int]
# The others have the name of their language. TypeScript's `<T>x` is no cast where markup may stand.
_GRAMMARS = {
    "typescript": ("typescript", "language_typescript"),
    ".tsx": ("typescript", "language_tsx"),
    "csharp": ("c_sharp", "language"),
    "php": ("php", "language_php"),
    "shell": ("bash", "language"),
    "cuda": ("cpp", "language"),
    ".h": ("cpp", "language"),
}


def lines_without_comments(text: str, extension: str) -> dict[int, str]:
    """Runs in a worker. What is left of each line that holds a comment or a docstring, by its number."""
    source = text.encode()
    kept = bytearray()
    changed: set[int] = set()
    line, at = 1, 0
    for start, end in sorted(_comments(source, extension)):
        end = start + len(source[start:end].rstrip(b"\n"))
        line += source.count(b"\n", at, start)
        breaks = source.count(b"\n", start, end)
        is_between_words = source[start - 1 : start].isalnum() and source[end : end + 1].isalnum()
        kept += source[at:start] + (b"\n" * breaks or b" " * is_between_words)
        changed.update(range(line, line + breaks + 1))
        line, at = line + breaks, end
    lines = (kept + source[at:]).decode().split("\n")
    return {number: lines[number - 1].rstrip() for number in changed}


def _comments(source: bytes, extension: str) -> Iterator[Span]:
    language = OUTLINED[extension]
    if language.module == "components":
        from ctxe_index.languages.components.blocks import script_of

        script = script_of(source, extension)
        yield from _comments(script.source, script.extension)
    elif language.name == "sql":
        from ctxe_index.languages.sql import statements

        yield from statements.comments_in(source)
    elif language.name == "protobuf":
        from ctxe_index.languages import protobuf

        yield from protobuf.comments_in(source)
    elif not language.prose:
        waiting = [parse(source, *(_GRAMMARS.get(extension) or _GRAMMARS.get(language.name) or [language.name]))]
        while waiting:
            node = waiting.pop()
            if not node.type.endswith("comment") and not (language.name == "python" and _is_docstring(node)):
                waiting += node.named_children
            elif not source.startswith(b"#!", node.start_byte):
                yield node.start_byte, node.end_byte


def _is_docstring(node: Node) -> bool:
    """One that is a whole body stays, or the function would seem to have none."""
    is_string = node.type == "expression_statement" and [child.type for child in node.children] == ["string"]
    return is_string and (node.text or b"")[:1] not in b"fF" and len(parts(node.parent)) > 1
