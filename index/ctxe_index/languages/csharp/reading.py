"""A C# file's symbols and imports."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.csharp import grammar, keys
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
    parts,
    short_head,
    text_of,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_COMMENTS = ("comment", "documentation_comment")
_GROUPS = {"ERROR", "global_statement", "declaration_list", "extension_body", "enum_member_declaration_list"}
_BODIES = {"block", "arrow_expression_clause", "constructor_initializer", "accessor_list", ";", *_GROUPS} - {"ERROR"}
_MEMBER_KINDS: dict[str, Kind] = {
    "method_declaration": "method",
    "constructor_declaration": "constructor",
    "destructor_declaration": "method",
    "property_declaration": "property",
    "event_declaration": "property",
    "local_function_statement": "function",
    "delegate_declaration": "type",
    "enum_member_declaration": "constant",
}


def extract(source: bytes, extension: str) -> Facts:
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: bytes) -> None:
        root, self._source = grammar.parse_csharp(source)
        self._symbols = Collector()
        self._imports: list[Import] = []
        self._provides: set[str] = set()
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
            case "namespace_declaration" | "file_scoped_namespace_declaration":
                self._namespace(node, owner)
            case "using_directive":
                self._using(node, owner)
            case "field_declaration" | "event_field_declaration":
                self._fields(node, owner)
            case "operator_declaration" | "conversion_operator_declaration" | "indexer_declaration":
                if named := grammar.operator_name(node):
                    kind: Kind = "property" if node.type == "indexer_declaration" else "method"
                    self._add(node, named[1], owner, kind, self._header(node), named[0])
            case "extension_declaration":
                self._waiting.append((node, owner))
            case declaration if declaration in grammar.TYPE_KINDS:
                self._type(node, owner)
            case declaration if declaration in _MEMBER_KINDS:
                self._member(node, owner, _MEMBER_KINDS[declaration])
            case group if group in _GROUPS:
                self._waiting.append((node, owner))

    def _namespace(self, node: Node, owner: Owner) -> None:
        if name := node.child_by_field_name("name"):
            dotted = grammar.dotted(name)
            inner = self._add(node, name, owner, "namespace", f"namespace {dotted}", dotted)
            self._provides.update(map(keys.within_key, keys.outwards(inner.container)[:-1]))
            self._waiting.append((node, inner))

    def _using(self, node: Node, owner: Owner) -> None:
        if written := parts(node):
            around = () if text_of(written[-1]).startswith("global::") else (owner.container,)
            form = "static" if child(node, "static") else "alias" if node.child_by_field_name("name") else ""
            self._imports.append(Import(grammar.dotted(written[-1]), node.start_point[0] + 1, around, form))
            if child(node, "global"):
                self._provides.add(keys.GLOBAL_USINGS)

    def _type(self, node: Node, owner: Owner) -> None:
        if not (name := node.child_by_field_name("name")):
            return
        inner = self._add(node, name, owner, grammar.type_kind(node), self._header(node))
        self._provide_type(owner, inner)
        if "partial" in grammar.modifiers(node):
            self._provides.add(extension_key(grammar.dotted(name)))
        if node.type == "record_declaration" and (parameters := child(node, "parameter_list")):
            for parameter in children(parameters, "parameter"):
                if written := parameter.child_by_field_name("name"):
                    self._add(parameter, written, inner, "property", self._header(parameter))
        if body := node.child_by_field_name("body"):
            self._waiting.append((body, inner))

    def _provide_type(self, owner: Owner, declared: Owner) -> None:
        self._provides.add(keys.type_key(declared.container))
        if owner.kind in (None, "namespace"):
            self._provides.add(keys.namespace_key(owner.container))

    def _member(self, node: Node, owner: Owner, kind: Kind) -> None:
        if not (name := node.child_by_field_name("name")):
            return
        prefix = "~" if node.type == "destructor_declaration" else ""
        inner = self._add(node, name, owner, kind, self._header(node), prefix + grammar.dotted(name))
        if kind == "type":
            self._provide_type(owner, inner)
        elif _extends(node):
            self._provides.add(keys.extension_member_key(grammar.dotted(name)))
        if (body := node.child_by_field_name("body")) and body.type == "block":
            self._waiting.append((body, inner))

    def _fields(self, node: Node, owner: Owner) -> None:
        declaration = child(node, "variable_declaration")
        declarators = children(declaration, "variable_declarator")
        kind: Kind = "constant" if "const" in grammar.modifiers(node) else "field"
        for declarator in declarators:
            if name := declarator.child_by_field_name("name"):
                head = header(self._source, node, _after_attributes(node), declarators[0].start_byte)
                own = short_head(self._source, name.start_byte, name.end_byte + len(" = "), declarator.end_byte)
                self._add(node, name, owner, kind, f"{head} {own}")

    def _header(self, node: Node) -> str:
        body = next((part for part in node.children if part.type in _BODIES), None)
        return header(self._source, node, _after_attributes(node), body.start_byte if body else node.end_byte)

    def _add(self, node: Node, name: Node, owner: Owner, kind: Kind, signature: str, spelled: str = "") -> Owner:
        if name.is_missing:
            return owner
        whole = node.parent if node.parent and node.parent.type == "global_statement" else node
        first = doc_start(whole, _COMMENTS)
        spelled = spelled or text_of(name).removeprefix("@")
        return self._symbols.add(owner, spelled, kind, name.start_point, first, last_row(node), signature)


def _after_attributes(node: Node) -> int:
    return next(
        (part for part in node.children if part.type != "attribute_list" and not part.is_extra), node
    ).start_byte


def _extends(member: Node) -> bool:
    if member.parent and member.parent.type == "extension_body":
        return True
    parameters = member.child_by_field_name("parameters")
    first = parameters and child(parameters, "parameter")
    return bool(first and "this" in grammar.modifiers(first))
