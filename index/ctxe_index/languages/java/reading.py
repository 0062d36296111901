"""A Java file's symbols and imports."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.java import grammar
from ctxe_index.languages.java.grammar import after_annotations, signature
from ctxe_index.languages.jvm.packages import keys_of, type_key
from ctxe_index.model.facts import Facts, Import, Kind
from ctxe_index.syntax.parsing import TOP, Collector, Owner, child, doc_start, last_row, parts, short_head, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_COMMENTS = ("block_comment", "line_comment")
_LOCAL_TYPE = re.compile(rb"(?:class|interface|enum|record) +\w")
_CALLABLES: dict[str, Kind] = {
    "method_declaration": "method",
    "annotation_type_element_declaration": "method",
    "constructor_declaration": "constructor",
    "compact_constructor_declaration": "constructor",
}


def extract(source: bytes, extension: str) -> Facts:
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._symbols = Collector()
        self._imports: list[Import] = []
        self._package = ""
        self._top_level: list[str] = []
        self._waiting = [(grammar.parse_java(source), TOP)]

    def read(self) -> Facts:
        while self._waiting:
            group, owner = self._waiting.pop()
            for node in group.named_children:
                self._read(node, owner)
        provides = {*keys_of(self._package), *(type_key(self._package, name) for name in self._top_level)}
        return Facts(self._symbols.in_order(), sorted(self._imports, key=lambda found: found.line), sorted(provides))

    def _read(self, node: Node, owner: Owner) -> None:
        match node.type:
            case written if written in grammar.TYPE_KINDS:
                self._type(node, owner)
            case written if written in _CALLABLES:
                inner = self._declaration(node, owner, _CALLABLES[written] if owner.kind else "function")
                self._local_types(node.child_by_field_name("body"), inner)
            case "field_declaration" | "constant_declaration":
                self._fields(node, owner)
            case "local_variable_declaration" if not owner.kind:
                self._fields(node, owner)
            case "enum_constant":
                self._enum_constant(node, owner)
            case "package_declaration":
                self._package = ".".join(map(text_of, grammar.path_of(node)))
            case "import_declaration" if path := grammar.path_of(node):
                specifier = ".".join(map(text_of, path)) + (".*" if child(node, "asterisk") else "")
                self._imports.append(Import(specifier, node.start_point[0] + 1))
            case "enum_body_declarations" | "ERROR":
                self._waiting.append((node, owner))
            case "static_initializer" | "block":
                self._local_types(node, owner)

    def _type(self, node: Node, owner: Owner) -> None:
        inner = self._declaration(node, owner, grammar.TYPE_KINDS[node.type])
        if not owner.kind:
            self._top_level.append(inner.container)
        for component in parts(node.child_by_field_name("parameters")):
            written = signature(self._source, component, after_annotations(component), component.end_byte)
            self._add(component, grammar.parameter_name(component), inner, "field", written)
        if body := node.child_by_field_name("body"):
            self._waiting.append((body, inner))

    def _declaration(self, node: Node, owner: Owner, kind: Kind) -> Owner:
        body = node.child_by_field_name("body")
        written = signature(self._source, node, after_annotations(node), body.start_byte if body else node.end_byte)
        return self._add(node, node.child_by_field_name("name"), owner, kind, written)

    def _fields(self, node: Node, owner: Owner) -> None:
        declarators = node.children_by_field_name("declarator")
        head = signature(self._source, node, after_annotations(node), declarators[0].start_byte) if declarators else ""
        for declarator in declarators:
            value, end = declarator.child_by_field_name("value"), declarator.end_byte
            written = short_head(self._source, declarator.start_byte, value.start_byte if value else end, end)
            name = declarator.child_by_field_name("name")
            inner = self._add(node, name, owner, grammar.field_kind(node), f"{head} {written}")
            if body := child(value, "class_body"):
                self._waiting.append((body, inner))

    def _enum_constant(self, node: Node, owner: Owner) -> None:
        if name := node.child_by_field_name("name"):
            end = (node.child_by_field_name("arguments") or name).end_byte
            inner = self._add(
                node, name, owner, "constant", short_head(self._source, name.start_byte, name.end_byte, end)
            )
            if body := node.child_by_field_name("body"):
                self._waiting.append((body, inner))

    def _local_types(self, body: Node | None, owner: Owner) -> None:
        """Named ones. An anonymous class inside a method is a detail of that method."""
        waiting = [body] if body else []
        while waiting:
            node = waiting.pop()
            if node.type in grammar.TYPE_KINDS:
                self._type(node, owner)
            elif _LOCAL_TYPE.search(self._source, node.start_byte, node.end_byte):
                waiting += node.named_children

    def _add(self, node: Node, name: Node | None, owner: Owner, kind: Kind, written: str) -> Owner:
        if not name or not name.text:
            return owner
        first = doc_start(node, _COMMENTS)
        return self._symbols.add(owner, text_of(name), kind, name.start_point, first, last_row(node), written)
