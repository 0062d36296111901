"""A Swift file's symbols and imports."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.swift import grammar, modules
from ctxe_index.languages.swift.grammar import name_of
from ctxe_index.languages.swift.recovery import parse_swift, without_directives
from ctxe_index.model.facts import Facts, Import, Kind
from ctxe_index.resolve.rules import extension_key
from ctxe_index.syntax.parsing import (
    TOP,
    Collector,
    Owner,
    child,
    children,
    doc_start,
    header,
    last_row,
    short_head,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_BODIES = {"class_body", "enum_class_body", "protocol_body", "function_body", "computed_property"}
_HEADER_ENDS = {*_BODIES, "willset_didset_block", "macro_definition"}
_GROUPS = {"ERROR", "statements", *_BODIES}
_KINDS: dict[str, Kind] = {
    "function_declaration": "function",
    "protocol_function_declaration": "function",
    "deinit_declaration": "function",
    "subscript_declaration": "function",
    "init_declaration": "constructor",
    "typealias_declaration": "type",
    "associatedtype_declaration": "type",
    "macro_declaration": "macro",
}
_LOCAL = ("function", "method", "constructor")


def extract(source: bytes, extension: str) -> Facts:
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: bytes) -> None:
        root, _ = parse_swift(source)
        self._source = without_directives(source)
        self._symbols = Collector()
        self._imports: list[Import] = []
        self._provides = {modules.SOURCE}
        self._waiting = [(root, TOP)]

    def read(self) -> Facts:
        while self._waiting:
            group, owner = self._waiting.pop()
            for node in group.named_children:
                self._read(node, owner)
        imports = sorted(self._imports, key=lambda statement: statement.line)
        return Facts(self._symbols.in_order(), imports, sorted(self._provides))

    def _read(self, node: Node, owner: Owner) -> None:
        match node.type:
            case "class_declaration" if grammar.keyword_of(node) == "extension":
                self._extension(node, owner)
            case "class_declaration" | "protocol_declaration":
                self._declaration(node, owner, grammar.TYPE_KINDS.get(grammar.keyword_of(node), "class"))
            case "property_declaration" | "protocol_property_declaration" if owner.kind not in _LOCAL:
                self._properties(node, owner)
            case "enum_entry":
                self._cases(node, owner)
            case "import_declaration" if statement := grammar.import_of(node):
                self._imports.append(statement)
                if "@_exported" in text_of(node):
                    self._provides.add(modules.REEXPORTS)
            case declaration if declaration in _KINDS:
                is_method = _KINDS[declaration] == "function" and owner.kind not in (None, *_LOCAL)
                self._declaration(node, owner, "method" if is_method else _KINDS[declaration])
            case group if group in _GROUPS:
                self._waiting.append((node, owner))

    def _extension(self, node: Node, owner: Owner) -> None:
        """An extension is no symbol, so that a search for a type finds its one declaration."""
        written = node.child_by_field_name("name")
        if written and (names := grammar.extended_names(written)):
            self._provides.add(extension_key(names[-1]))
            self._waiting.append((node, Owner(".".join(names), owner.depth, "type")))

    def _declaration(self, node: Node, owner: Owner, kind: Kind) -> None:
        if name := grammar.declared_name(node):
            inner = self._add(node, name, owner, kind, self._header(node))
            if body := node.child_by_field_name("body"):
                self._waiting.append((body, inner))

    def _properties(self, node: Node, owner: Owner) -> None:
        signature = self._header(node)
        if value := node.child_by_field_name("value"):
            observers = child(node, "willset_didset_block")
            end = value.end_byte if observers else node.end_byte
            signature = short_head(self._source, _after_attributes(node), value.start_byte, end)
        binding = child(node, "value_binding_pattern")
        kind: Kind = "property" if owner.kind else "constant" if binding and binding.text == b"let" else "variable"
        for pattern in children(node, "pattern"):
            for name in grammar.pattern_names(pattern):
                self._add(node, name, owner, kind, signature)

    def _cases(self, node: Node, owner: Owner) -> None:
        for name in node.children_by_field_name("name"):
            last = name
            while last.next_sibling and last.next_sibling.type not in (",", ";"):
                last = last.next_sibling
            self._add(
                node, name, owner, "constant", "case " + header(self._source, node, name.start_byte, last.end_byte)
            )

    def _header(self, node: Node) -> str:
        body = child(node, *_HEADER_ENDS)
        return header(self._source, node, _after_attributes(node), body.start_byte if body else node.end_byte)

    def _add(self, node: Node, name: Node, owner: Owner, kind: Kind, signature: str) -> Owner:
        if name.text in (b"", b"_"):
            return owner
        if not owner.container:
            self._provides.add(modules.name_key(name_of(name)))
        first = doc_start(node, grammar.COMMENTS)
        return self._symbols.add(owner, name_of(name), kind, name.start_point, first, last_row(node), signature)


def _after_attributes(node: Node) -> int:
    words = (word for part in node.children for word in (part.children if part.type == "modifiers" else [part]))
    return next((word for word in words if word.type != "attribute" and not word.is_extra), node).start_byte
