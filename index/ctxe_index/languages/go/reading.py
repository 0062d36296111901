"""A Go file's symbols and imports."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.go import grammar
from ctxe_index.languages.go.modules import NOT_IMPORTABLE, package_key
from ctxe_index.model.facts import Facts, Import, Kind
from ctxe_index.resolve.rules import extension_key
from ctxe_index.syntax.parsing import (
    TOP,
    Collector,
    Owner,
    doc_start,
    first_part,
    header,
    last_row,
    short_head,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_MEMBERS = {"struct_type", "interface_type", "field_declaration_list"}
_LISTS = {"import_spec_list", "var_spec_list", "ERROR"}
_GROUPS = {"import_declaration", "type_declaration", "const_declaration", "var_declaration", *_LISTS, *_MEMBERS}


def extract(source: bytes, extension: str) -> Facts:
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._symbols = Collector()
        self._imports: list[Import] = []
        self._provides: set[str] = set()
        self._waiting = [(grammar.parse_go(source), TOP)]

    def read(self) -> Facts:
        while self._waiting:
            group, owner = self._waiting.pop()
            for node in group.named_children:
                self._read(node, owner)
        imports = sorted(self._imports, key=lambda statement: statement.line)
        return Facts(self._symbols.in_order(), imports, sorted(self._provides))

    def _read(self, node: Node, owner: Owner) -> None:
        match node.type:
            case "function_declaration":
                self._function(node, owner, "function")
            case "method_elem":
                self._function(node, owner, "method")
            case "method_declaration":
                receiver = grammar.receiver_of(node)
                if name := receiver and grammar.type_name(receiver.child_by_field_name("type")):
                    self._provides.add(extension_key(text_of(name)))
                    self._function(node, Owner(text_of(name)), "method")
            case "type_spec" | "type_alias":
                self._type(node, owner)
            case "field_declaration":
                self._field(node, owner)
            case "const_spec":
                self._values(node, "const ", "constant")
            case "var_spec":
                self._values(node, "var ", "variable")
            case "import_spec" if path := node.child_by_field_name("path"):
                self._imports.append(grammar.import_of(path))
            case "package_clause" if package := first_part(node):
                self._provides.add(package_key(text_of(package)))
                if text_of(package) == "main" or grammar.build_constraint(self._source, node) == "ignore":
                    self._provides.add(NOT_IMPORTABLE)
            case group if group in _GROUPS:
                self._waiting.append((node, owner))

    def _function(self, node: Node, owner: Owner, kind: Kind) -> None:
        body = node.child_by_field_name("body")
        signature = header(self._source, node, node.start_byte, body.start_byte if body else node.end_byte)
        self._add(node, node.child_by_field_name("name"), owner, kind, signature)

    def _type(self, node: Node, owner: Owner) -> None:
        written = node.child_by_field_name("type")
        signature = "type " + self._up_to_members(node, written)
        inner = self._add(node, node.child_by_field_name("name"), owner, grammar.type_kind(node), signature)
        if written and written.type in _MEMBERS:
            self._waiting.append((written, inner))

    def _field(self, node: Node, owner: Owner) -> None:
        written = node.child_by_field_name("type")
        signature = self._up_to_members(node, written)
        # An embedded field is no symbol: a search for its type would find every struct that embeds it.
        inner = [self._add(node, name, owner, "field", signature) for name in grammar.named(node, "name")]
        if inner and written and written.type in _MEMBERS:
            self._waiting.append((written, inner[-1]))

    def _values(self, node: Node, keyword: str, kind: Kind) -> None:
        if value := node.child_by_field_name("value"):
            signature = short_head(self._source, node.start_byte, value.start_byte, node.end_byte)
        else:
            signature = self._up_to_members(node, node.child_by_field_name("type"))
        for name in grammar.named(node, "name"):
            self._add(node, name, TOP, kind, keyword + signature)

    def _up_to_members(self, node: Node, written: Node | None) -> str:
        last = written.child(0) if written and written.type in _MEMBERS else written
        return header(self._source, node, node.start_byte, (last or node).end_byte)

    def _add(self, node: Node, name: Node | None, owner: Owner, kind: Kind, signature: str) -> Owner:
        if not name or name.text in (b"", b"_"):
            return owner
        first = doc_start(grammar.with_keyword(node))
        return self._symbols.add(owner, text_of(name), kind, name.start_point, first, last_row(node), signature)
