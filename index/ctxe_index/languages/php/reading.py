"""A PHP file's symbols and imports."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.php import grammar, paths
from ctxe_index.languages.php.imports import declaration_key, folder_key, namespace_key
from ctxe_index.model.facts import Facts, Import, Kind
from ctxe_index.syntax.parsing import TOP, Collector, Owner, doc_start, header, last_row, parts, short_head, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_INCLUSIONS = {"require_expression", "require_once_expression", "include_expression", "include_once_expression"}
# Code with none of these declares and includes nothing, and is not walked.
_OF_INTEREST = re.compile(rb"(?i)\b(?:function|class|interface|trait|enum|define|require|include|dirname|__DIR__)")
_FORMS: dict[Kind, str] = {"function": "function", "constant": "const"}
_ANONYMOUS = "class@anonymous"


def extract(source: bytes, extension: str) -> Facts:
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._symbols = Collector()
        self._imports: list[Import] = []
        self._provides: set[str] = set()
        self._namespace = ""
        self._paths: dict[str, str] = {}
        self._waiting = [(grammar.parse_php(source), TOP)]

    def read(self) -> Facts:
        while self._waiting:
            self._read(*self._waiting.pop())
        return Facts(self._symbols.in_order(), self._imports, sorted(self._provides))

    def _enter(self, node: Node | None, owner: Owner) -> None:
        """In the order of the text, since a namespace holds for what follows it."""
        if node:
            self._waiting += [(child, owner) for child in reversed(node.named_children)]

    def _read(self, node: Node, owner: Owner) -> None:
        match node.type:
            case "namespace_definition":
                self._namespace = grammar.namespace_name(node)
                self._enter(node.child_by_field_name("body"), owner)
            case "namespace_use_declaration":
                self._imports += map(self._import, grammar.uses_in(node))
            case written if written in grammar.TYPE_KINDS:
                self._with_body(node, owner, grammar.TYPE_KINDS[written])
            case "anonymous_class":
                self._enter(node, Owner(_ANONYMOUS, owner.depth, "class"))
            case "function_definition":
                self._with_body(node, owner, "function")
            case "method_declaration":
                self._method(node, owner)
            case "property_declaration" | "const_declaration":
                self._elements(node, owner)
            case "enum_case":
                self._add(node, node.child_by_field_name("name"), owner, "constant", self._head(node, node.end_byte))
            case "function_call_expression" if defined := grammar.defined_by(node):
                signature = short_head(self._source, node.start_byte, defined[1].start_byte, node.end_byte)
                self._define(node, *defined, owner, signature)
            case written if written in _INCLUSIONS:
                for argument in parts(node):
                    statement = paths.inclusion(paths.spelled(argument, self._paths), node.start_point[0] + 1)
                    self._imports += [statement] if statement else []
            case "assignment_expression" if len(sides := parts(node)) == 2:
                self._note_path(text_of(sides[0]), sides[1])
                self._waiting.append((sides[1], owner))
            case "expression_statement" | "declaration_list" | "enum_declaration_list" | "ERROR" | "program":
                self._enter(node, owner)
            case _ if _OF_INTEREST.search(self._source, node.start_byte, node.end_byte):
                self._enter(node, owner)

    def _import(self, use: grammar.Use) -> Import:
        """A namespace that is imported reaches the classes that the file names in it."""
        prefix = ((use.alias or use.name).text or b"") + b"\\"
        below = rb"(?<![\w\\])%s([\w\\]+)" % re.escape(prefix)
        names = re.findall(below, self._source) if self._source.find(prefix, use.name.end_byte) >= 0 else ()
        return Import(use.path, use.name.start_point[0] + 1, tuple(sorted(set(map(bytes.decode, names)))), use.form)

    def _with_body(self, node: Node, owner: Owner, kind: Kind) -> None:
        body = node.child_by_field_name("body")
        signature = self._head(node, body.start_byte if body else node.end_byte)
        self._enter(body, self._add(node, node.child_by_field_name("name"), owner, kind, signature))

    def _method(self, node: Node, owner: Owner) -> None:
        name = node.child_by_field_name("name")
        is_constructor = name and text_of(name).lower() == grammar.CONSTRUCTOR
        self._with_body(node, owner, "constructor" if is_constructor else "method")
        for parameter in parts(node.child_by_field_name("parameters")) if is_constructor else ():
            if parameter.type == "property_promotion_parameter" and (written := parameter.child_by_field_name("name")):
                inside = owner._replace(depth=owner.depth + 1)
                self._add(
                    parameter, grammar.bare_name(written), inside, "field", self._head(parameter, written.end_byte)
                )

    def _elements(self, node: Node, owner: Owner) -> None:
        elements = [child for child in node.named_children if child.type.endswith("_element")]
        kind: Kind = "constant" if node.type == "const_declaration" else "field"
        for element in elements:
            name, *value = parts(element)
            own = short_head(self._source, element.start_byte, (value or [name])[0].start_byte, element.end_byte)
            signature = f"{self._head(node, elements[0].start_byte)} {own}"
            self._add(node, grammar.bare_name(name), owner, kind, signature)
            if value and not _is_type(owner):
                self._note_path(text_of(name), value[0])

    def _define(self, call: Node, name: Node, value: Node, owner: Owner, signature: str) -> None:
        namespace, self._namespace = self._namespace, ""
        whole = call.parent if call.parent and call.parent.type == "expression_statement" else call
        self._add(whole, name, Owner(depth=owner.depth), "constant", signature)
        self._namespace = namespace
        self._note_path(text_of(name), value)

    def _note_path(self, name: str, value: Node) -> None:
        self._paths.pop(name, None)
        path = paths.spelled(value, self._paths)
        if path and (folder := paths.from_here(path)):
            self._paths[name] = path
            if name.isidentifier():
                self._provides.add(folder_key(name, folder))

    def _head(self, node: Node, end: int) -> str:
        """Without attributes, or the `public` of a method, which is the default."""
        start = next(child for child in node.children if child.type not in ("attribute_list", "comment")).start_byte
        text = header(self._source, node, start, end).removesuffix(";")
        return text.replace("public ", "", 1) if "public " in text.partition("function ")[0] and "(" in text else text

    def _add(self, node: Node, name: Node | None, owner: Owner, kind: Kind, signature: str) -> Owner:
        if not name or name.is_missing:
            return owner
        if kind in grammar.TYPE_KINDS.values() or (kind in _FORMS and not _is_type(owner)):
            # Wherever it stands, it belongs to the namespace.
            owner = Owner(self._namespace.replace("\\", "."), owner.depth)
            path = grammar.qualified(self._namespace, text_of(name))
            self._provides |= {namespace_key(self._namespace), declaration_key(_FORMS.get(kind, "class"), path)}
        return self._symbols.add(
            owner, text_of(name), kind, name.start_point, doc_start(node), last_row(node), signature
        )


def _is_type(owner: Owner) -> bool:
    return owner.kind in grammar.TYPE_KINDS.values()
