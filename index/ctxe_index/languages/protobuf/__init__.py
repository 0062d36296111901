"""Protocol Buffers. Every declaration ends at `;` or opens a block, so it is read by its tokens."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxe_index.base.paths import child_of, folders_above
from ctxe_index.model.facts import Facts, Import, Kind
from ctxe_index.model.links import EXTERNAL, UNRESOLVED, Link, Tree
from ctxe_index.syntax.masking import blank
from ctxe_index.syntax.parsing import TOP, Collector, Owner, one_line

_SKIPPED = re.compile(rb"""(?s)(//[^\n]*|/\*.*?(?:\*/|\Z))|"(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'""")
_OPENER = rb"(message|enum|service|oneof|extend)\s+([\w.]+)\s*(?=\{)"
# A block's head also ends what stands before it, so that a missing `;` costs nothing.
_BOUNDARY = re.compile(
    rb"(?m)[;{}]|\[[^\[\];]*(?:\[[^\[\];]*\][^\[\];]*)*\]|^(?=[ \t]*(?:%s|rpc\s+\w+\s*\())" % _OPENER
)
_BLOCK = re.compile(_OPENER)
_RPC = re.compile(rb"rpc\s+(\w+)")
_FIELD = re.compile(rb"(?!option\b|reserved\b|syntax\b|edition\b)[\w.<>,\s]*?(\w+)\s*=\s*-?\d")
_IMPORT = re.compile(rb"""import\s+(?:\w+\s+)?["']([^"'\n]+)""")
_KINDS: dict[bytes, Kind] = {b"message": "message", b"enum": "enum", b"service": "service"}


@dataclass
class _Declaration:
    owner: Owner
    kind: Kind
    name: tuple[int, int]
    start: int
    signature: str
    end: int


def extract(source: bytes, extension: str) -> Facts:
    code = _SKIPPED.sub(lambda found: blank(found[0]) if found[1] else b'"%s"' % blank(found[0][2:]), source)
    declarations, imports = list[_Declaration](), list[Import]()
    # For each open block: what it declares, and the owner of its members. An option's value has no members.
    blocks: list[tuple[_Declaration | None, Owner | None]] = [(None, TOP)]
    is_balanced = code.count(b"{") == code.count(b"}")
    for start, end, mark in _statements(code):
        head = _BLOCK.match(code, start)
        if head and not is_balanced and code[start - 1 : start] == b"\n":
            del blocks[1:]
        owner, found = blocks[-1][1], None
        if owner and start < end:
            found = _declaration(code, owner, start, end)
            declarations += [found] if found else []
            if imported := _IMPORT.match(source, start, end):
                imports.append(Import(imported[1].decode(errors="replace"), code.count(b"\n", 0, start) + 1))
        for declaration, _ in blocks if start < end or mark == b"}" else ():
            if declaration:
                declaration.end = end
        if mark == b"{" and owner and head:
            inner = ".".join(filter(None, [owner.container, head[2].decode()]))
            members = Owner(inner, owner.depth + bool(found), found.kind if found else "message")
            blocks.append((found, owner if head[1] == b"oneof" else members))
        elif mark == b"{":
            blocks.append((found, None))
        elif mark == b"}" and blocks[1:]:
            blocks.pop()
    return Facts(_symbols(source, code, declarations).in_order(), imports)


def comments_in(source: bytes) -> list[tuple[int, int]]:
    return [found.span() for found in _SKIPPED.finditer(source) if found[1]]


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    """The compiler's search path is unknown: an enclosing folder, else the one file whose path ends so."""
    written = statement.specifier
    files = [file for file in tree.files_named(written.rpartition("/")[2]) if f"/{file}".endswith(f"/{written}")]
    enclosing = [file for folder in folders_above(path) if (file := child_of(folder, written)) in files]
    if enclosing or len(files) == 1:
        return [Link("resolved", (enclosing or files)[0])]
    return UNRESOLVED if files or "/" not in written else EXTERNAL


def _statements(code: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The start and end of each, and the mark that ends it."""
    start = 0
    for boundary in _BOUNDARY.finditer(code):
        if not boundary[0].startswith(b"["):
            text = code[start : boundary.start()]
            end = boundary.start() if boundary[0] else start + len(text.rstrip())
            yield boundary.start() - len(text.lstrip()), end, boundary[0]
            start = boundary.end()


def _declaration(code: bytes, owner: Owner, start: int, end: int) -> _Declaration | None:
    kind: Kind
    if (found := _BLOCK.match(code, start)) and found[1] in _KINDS:
        kind, name = _KINDS[found[1]], found.span(2)
    elif found := _RPC.match(code, start, end):
        kind, name = "method", found.span(1)
    elif owner.kind and (found := _FIELD.match(code, start, end)):
        kind, name = "constant" if owner.kind == "enum" else "field", found.span(1)
    else:
        return None
    return _Declaration(owner, kind, name, start, one_line(code, start, end).partition(" [")[0], end)


def _symbols(source: bytes, code: bytes, declarations: Sequence[_Declaration]) -> Collector:
    symbols, lines, code_lines = Collector(), source.split(b"\n"), code.split(b"\n")
    first, counted = 0, 0
    for each in declarations:
        first, counted = first + code.count(b"\n", counted, each.start), each.start
        at, top = each.name[0], first
        if not code[code.rfind(b"\n", 0, each.start) + 1 : each.start].strip():
            while top and lines[top - 1].strip() and not code_lines[top - 1].strip():
                top -= 1
        point = first + code.count(b"\n", each.start, at), at - code.rfind(b"\n", 0, at) - 1
        last = first + code.count(b"\n", each.start, each.end)
        symbols.add(each.owner, code[slice(*each.name)].decode(), each.kind, point, top, last, each.signature)
    return symbols
