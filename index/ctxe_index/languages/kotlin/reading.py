"""A Kotlin file's symbols and imports."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate
from typing import TYPE_CHECKING

from ctxe_index.languages.jvm.packages import callable_key, keys_of, type_key
from ctxe_index.languages.kotlin import nodes
from ctxe_index.languages.kotlin.grammar import facade_name, parse_kotlin
from ctxe_index.model.facts import Facts, Import, Kind
from ctxe_index.syntax.parsing import TOP, Collector, Owner, child, header, short_head

if TYPE_CHECKING:
    from tree_sitter import Node

_LOCAL_DECLARATION = re.compile(rb"\b(?:fun|class|interface)\b")
_DECLARATIONS = {"function_declaration", *nodes.CLASSES}


def extract(source: bytes, extension: str) -> Facts:
    return _Reader(source + b"\n").read(is_script=extension == ".kts")


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._root, self._plain, *_ = parse_kotlin(source)
        self._starts = list(accumulate((len(line) + 1 for line in source.split(b"\n")), initial=0))
        self._symbols = Collector()
        self._imports: list[Import] = []
        self._package = ""
        self._provides: set[str] = set()
        self._waiting = [(self._root, TOP)]

    def read(self, *, is_script: bool) -> Facts:
        while self._waiting:
            group, owner = self._waiting.pop()
            for node in group.named_children:
                self._read(node, owner)
        self._provides.update(keys_of(self._package))
        if name := facade_name(self._source):
            self._provides.add(callable_key(self._package, name))
        return Facts(self._symbols.in_order(), self._imports, () if is_script else sorted(self._provides))

    def _read(self, node: Node, owner: Owner) -> None:
        match node.type:
            case "class_declaration" | "object_declaration" | "companion_object":
                self._class(node, owner)
            case "function_declaration":
                is_member = node.parent and node.parent.type in nodes.BODIES
                self._function(node, node.child_by_field_name("name"), owner, "method" if is_member else "function")
            case "secondary_constructor":
                self._function(node, child(node, "constructor"), owner, "constructor")
            case "property_declaration":
                self._property(node, owner)
            case "type_alias":
                self._add(node, child(node, "identifier"), owner, "type", self._header(node, node.end_byte))
            case "enum_entry" if name := child(node, "identifier"):
                end = (child(node, "value_arguments") or name).end_byte
                written = short_head(self._source, name.start_byte, name.end_byte, end)
                self._members(node, self._add(node, name, owner, "constant", written))
            case "package_header":
                self._package = self._dotted(node)
            case "import" if specifier := self._dotted(node):
                self._imports.append(
                    Import(specifier + (".*" if child(node, "*") else ""), self._row(node.start_byte) + 1)
                )
            case "ERROR":
                self._waiting.append((node, owner))
            case _:
                self._local_declarations(node, owner)

    def _class(self, node: Node, owner: Owner) -> None:
        name, body = node.child_by_field_name("name"), child(node, *nodes.BODIES)
        written = self._header(node, body.start_byte if body else node.end_byte)
        if name is None and (keyword := child(node, "companion")):
            # Its members are known by the name of the class.
            inner = self._add(node, keyword, owner, "class", written, "Companion")._replace(container=owner.container)
        else:
            inner = self._add(node, name, owner, nodes.class_kind(node), written)
        for parameter in filter(nodes.is_property, nodes.class_parameters(node)):
            self._add(parameter, child(parameter, "identifier"), inner, "property", self._with_value(parameter))
        self._members(node, inner)

    def _members(self, node: Node, owner: Owner) -> None:
        if body := child(node, *nodes.BODIES):
            self._waiting.append((body, owner))

    def _function(self, node: Node, name: Node | None, owner: Owner, kind: Kind) -> None:
        body = child(node, "function_body", "block")
        rest = (child(node, ":") if kind == "constructor" else None) or body
        inner = self._add(node, name, owner, kind, self._header(node, rest.start_byte if rest else node.end_byte))
        if body:
            self._local_declarations(body, inner)

    def _property(self, node: Node, owner: Owner) -> None:
        kind: Kind = "constant" if "const" in nodes.modifiers(node) else "property" if owner.kind else "variable"
        for variable in nodes.variables_of(node):
            owner_of_locals = self._add(node, child(variable, "identifier"), owner, kind, self._with_value(node))
            if variable.parent == node:
                self._local_declarations(node, owner_of_locals)

    def _local_declarations(self, holder: Node, owner: Owner) -> None:
        waiting = holder.named_children[:]
        while waiting:
            node = waiting.pop()
            if node.type in _DECLARATIONS:
                self._read(node, owner)
            elif _LOCAL_DECLARATION.search(self._plain, node.start_byte, node.end_byte):
                waiting += node.named_children

    def _header(self, node: Node, end: int) -> str:
        return header(self._plain, node, node.start_byte, end).replace("( ", "(")

    def _with_value(self, node: Node) -> str:
        rest = child(node, "=", "property_delegate", "getter", "setter")
        written = self._header(node, rest.start_byte if rest else node.end_byte)
        value = nodes.after(node, "=") or child(node, "property_delegate")
        if not (rest and value):
            return written
        return f"{written} {short_head(self._plain, rest.start_byte, value.start_byte, value.end_byte)}"

    def _dotted(self, node: Node) -> str:
        return ".".join(nodes.name_in(self._source, part) for part in nodes.path_of(node))

    def _add(self, node: Node, name: Node | None, owner: Owner, kind: Kind, written: str, implied: str = "") -> Owner:
        text = implied or (nodes.name_in(self._source, name) if name else "")
        if not name or text in ("", "_"):
            return owner
        if node.parent == self._root and "private" not in nodes.modifiers(node):
            key = type_key if kind in ("class", "interface", "enum", "type") else callable_key
            self._provides.add(key(self._package, text))
        at = name.start_byte
        row, last = self._row(at), node.end_byte - 1
        while last > at and self._plain[last] in b" \t\n":
            last -= 1
        point = row, at - self._starts[row]
        return self._symbols.add(owner, text, kind, point, self._first_row(node), self._row(last), written)

    def _row(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def _first_row(self, node: Node) -> int:
        """With the comments and annotations directly above."""
        row = self._row(node.start_byte)
        if self._plain[self._starts[row] : node.start_byte].strip():
            return row
        while row and self._is_preamble(*self._starts[row - 1 : row + 1]):
            row -= 1
        return row

    def _is_preamble(self, start: int, end: int) -> bool:
        if self._source[start:end].strip():
            return not self._plain[start:end].strip()
        # An empty line counts inside a comment.
        opened = self._source.rfind(b"/*", 0, start)
        return opened > self._source.rfind(b"*/", 0, start) and not self._plain[opened:start].strip()
