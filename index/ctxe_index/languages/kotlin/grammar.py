"""Parses Kotlin. The grammar misreads some valid code, which is rewritten first, with every offset kept.

So a node's text and line are read from the source by its offsets, never from the tree.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.syntax.masking import blank, masked
from ctxe_index.syntax.parsing import child, first_part, parse, parse_part
from ctxe_index.syntax.recovery import Recovery, Span

if TYPE_CHECKING:
    from tree_sitter import Node


def _nested(opener: bytes, closer: bytes, other: bytes, depth: int = 4) -> bytes:
    """A pattern for brackets that nest up to a depth."""
    inner = b"|" + _nested(opener, closer, other, depth - 1) if depth else b""
    return b"%s(?>%s%s)*+%s" % (opener, other, inner, closer)


_PARENTHESES = _nested(rb"\(", rb"\)", rb"[^()]")
_ANGLES = _nested(rb"<", rb">", rb"[\w.,? *]")
_TEMPLATE = rb"\$" + _nested(rb"\{", rb"\}", rb"[^{}\n]", 3)
_COMMENT = rb"//[^\n]*|" + _nested(rb"/\*", rb"\*/", rb"[^/*]++|/(?!\*)|\*(?!/)", 2)
_LITERAL = rb'''"""(?>[^"]++|"(?!""))*+"{3,}|"(?>%s|[^"\\\n]|\\.)*+"?|'(?>[^'\\\n]|\\.)*+'|`[^`\n]*`''' % _TEMPLATE
_SKIPPED = re.compile(b"(%s)|%s" % (_COMMENT, _LITERAL), re.DOTALL)

_ANNOTATION = re.compile(rb"(?<!\w)@(?:\w+:)?(?:([\w.]+(?:%s)?(?:%s)?)|\[[^\]]*\])" % (_ANGLES, _PARENTHESES))
_DELEGATION = re.compile(rb"(?:[:,]\s*[\w.]+(?:%s)?\s+)(by ((?>[\w.]|%s)++))(?=\s*\{)" % (_ANGLES, _PARENTHESES))
_PROPERTY_HEAD = re.compile(rb"\bva[lr] [^:=()]*(?::[^=()]*)?\Z")
_TYPE_ARGUMENTS = re.compile(rb"(?<=\w)%s(?=\(| ?\{|::)" % _ANGLES)
_NEWER = re.compile(rb"(?m)(?P<dollars>\$\$+)(?=\")|^[ \t]*(?:!?is [\w.<>*, ]+|else) (?P<guard>if [^\n]*?)(?= ->)")
# Before a declaration, or before a function type.
_CONTEXT = re.compile(
    rb"(?<![\w.])context(?=\(\s*(?:(?P<named>\w+\s*:)|[A-Z]))%s"
    rb"(?=\s+(?:[a-z]+\s+)*(?P<declared>fun|va[lr]|class)\b|\s*(?:suspend\s*)?[\w.<>]*%s\s*->)"
    % (_PARENTHESES, _PARENTHESES)
)
_SOFT_KEYWORD = re.compile(
    rb"\b(?:final|by|open|data|inner|value|sealed|actual|expect|operator|annotation|external|internal|inline|const"
    rb"|public|private|protected|abstract|override|enum|suspend|infix|companion|init|where)\b"
    rb"(?:(?<!suspend)(?=\()|(?=[.)\[,]|\?\.|!!| *(?:[-+*/=!]?=|&&|\|\||\n *[}])))"
)
_KEYWORD_LOOKALIKE = re.compile(rb"\b(?:(?:in|is|as)[\d_]|get\((?!\))|set(?= *[=.\[]))")
_ONE_LINE_BODY = re.compile(rb"(?m)(?:\b(?:class|object|interface)\b|^\s*[A-Z]\w*(?=[( ])).*\{.*\}")
_CLOSER = re.compile(rb"(?<=[^\s{;,>]) (?=\})|(?<=[^-]>) (?=\})")
_LATE_CONSTRUCTOR = re.compile(rb"\bclass \w+(?:%s)?(\s+)(?=(?:\w+\s+)*constructor\b)" % _ANGLES)
_JVM_NAME = re.compile(rb'(?m)^@file:[\w.]*JvmName\(\s*"([^"]+)"')
_DECLARED_NAME = re.compile(rb"\b(?:class|interface|object|va[lr]) \w+|\bfun [^(]*(\()")


class Parsed(NamedTuple):
    root: Node
    plain: bytes
    """The source with its comments, annotations and context parameters blanked."""
    lifted: list[Span]
    """Annotations and expressions that were taken out, and parse alone."""
    type_arguments: dict[int, int]
    """From start to end, those that were taken out."""
    contexts: list[Span]
    """Each `context(name: Type)` that was taken out before a declaration."""


def parse_kotlin(source: bytes) -> Parsed:
    text = bytearray(_SKIPPED.sub(lambda found: blank(found[0]) if found[1] else found[0], source))
    code, lifted = bytearray(masked(source, _SKIPPED)), []
    # An annotation often makes an expression of the declaration below it.
    for found in list(_ANNOTATION.finditer(bytes(code))):
        text[found.start() : found.end()] = code[found.start() : found.end()] = blank(found[0])
        lifted += [found.span(1)] if found[1] else []
    contexts: list[Span] = []
    for found in _CONTEXT.finditer(bytes(code)):
        text[slice(*found.span())] = blank(found[0])
        (contexts if found["named"] and found["declared"] else lifted).append(found.span())
    plain = bytes(text)
    for found in _delegations(bytes(code)):
        text[slice(*found.span(1))] = blank(found[1])
        lifted.append(found.span(2))
    for found in _NEWER.finditer(bytes(code)):
        text[slice(*found.span(found.lastgroup or 0))] = blank(found[found.lastgroup or 0])
        lifted += [(found.start("guard") + len("if "), found.end())] if found["guard"] else []
    root = _parse(text)
    if root.has_error:
        root = _parse(text := _with_known_faults_repaired(bytes(text)))
    if root.has_error:
        text = bytearray(Recovery(bytes(text), _SKIPPED, "kotlin", _plainer).repaired())
        root = _parse(text)
    # `f<T>(x)` is taken for two comparisons.
    generic = {found.start(): found.end() for found in _TYPE_ARGUMENTS.finditer(code) if _compares(root, found.start())}
    for start, end in generic.items():
        text[start:end] = blank(plain[start:end])
    return Parsed(_parse(text) if generic else root, plain, lifted, generic, contexts)


def parse_lifted(source: bytes, span: Span) -> Node:
    """The offsets of its nodes are the file's, but not the rows and columns."""
    return parse_part(source[: span[1]] + b"\n", span[0], span[1] + 1, 0, "kotlin")


def parse_type_arguments(source: bytes, start: int, end: int) -> Node | None:
    call = first_part(parse_lifted(source[: start - 1] + b"f" + source[start:end] + b"()", (start - 1, end + 2)))
    return child(call, "type_arguments")


def parse_context(source: bytes, span: Span) -> Node | None:
    """The list of a declaration's context parameters."""
    function = first_part(parse_lifted(source[: span[0]] + source[span[0] :].replace(b"context", b"fun fff", 1), span))
    return child(function, "function_value_parameters")


def facade_name(source: bytes) -> str:
    """The name that the file chooses for the class in which Java finds its top-level functions."""
    found = _JVM_NAME.search(source)
    return found[1].decode(errors="replace") if found else ""


def _compares(root: Node, at: int) -> bool:
    bracket = root.descendant_for_byte_range(at, at + 1)
    return bool(bracket and bracket.parent and bracket.parent.type == "binary_expression")


def _parse(text: bytes | bytearray) -> Node:
    return parse(bytes(text if text.endswith(b"\n") else text + b"\n"), "kotlin")


def _delegations(code: bytes) -> Iterator[re.Match[bytes]]:
    """In `class A : B by c { ... }` the body is taken for an argument of `c`."""
    for found in _DELEGATION.finditer(code) if b"by " in code else ():
        if not _PROPERTY_HEAD.search(code, code.rfind(b"\n", 0, found.start(1)) + 1, found.start(1)):
            yield found


def _with_known_faults_repaired(source: bytes) -> bytearray:
    code, text = masked(source, _SKIPPED), bytearray(source)
    for found in (*_SOFT_KEYWORD.finditer(code), *_KEYWORD_LOOKALIKE.finditer(code)):
        text[found.start()] = ord("_")
    for found in _LATE_CONSTRUCTOR.finditer(code):
        text[slice(*found.span(1))] = b" " * len(found[1])
    # The last member of a body needs a line break or a semicolon after it.
    for line in _ONE_LINE_BODY.finditer(code):
        for found in _CLOSER.finditer(code, *line.span()):
            text[found.start()] = ord(";")
    return text.replace(b" < ", b" > ")  # A comparison may be taken for type arguments.


def _plainer(header: bytes) -> Iterator[bytes]:
    """A declaration with no more than its name."""
    if found := _DECLARED_NAME.search(header):
        rest = blank(header[found.end() :])
        if not found[1]:
            yield header[: found.end()] + rest
        elif (space := rest.find(b" ")) >= 0:
            yield header[: found.end()] + rest[:space] + b")" + rest[space + 1 :]
