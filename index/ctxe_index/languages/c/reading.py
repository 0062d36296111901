"""The symbols and includes of a C or C++ file."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate
from typing import TYPE_CHECKING

from ctxe_index.languages.c import grammar
from ctxe_index.languages.c.grammar import CLASS_KINDS, Declarator
from ctxe_index.languages.c.preprocessor import Macro
from ctxe_index.languages.c.signatures import declaration_start, doc_row, signature
from ctxe_index.model.facts import Facts, Kind
from ctxe_index.syntax.parsing import TOP, Collector, Owner, last_row, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_GROUPS = frozenset(
    {"template_declaration", "linkage_specification", "declaration_list", "field_declaration_list", "enumerator_list"}
    | {"ERROR", "compound_statement", "labeled_statement", "if_statement", "else_clause", "for_statement"}
)
_CLASSES = ("class", "struct")
_FUNCTIONS = ("function", "method", "constructor")
_OPENED_NAMESPACE = re.compile(rb"\bnamespace\s+(\w+)[\s\\]*\{")


def using_key(name: str) -> str:
    """For a name that is no symbol: one of `using`, or of `extern` in a function. "" is for `using namespace`."""
    return f"c-using:{name}"


def macro_namespace_key(name: str) -> str:
    """Provided by a file with a macro that opens this namespace."""
    return f"c-macro-namespace:{name}"


def extract(source: bytes, extension: str) -> Facts:
    return _Reader(source, extension).read()


class _Reader:
    def __init__(self, source: bytes, extension: str) -> None:
        self._source = source
        self._parsed = grammar.parse_file(source, extension, skip_bodies=True)
        self._lines = source.split(b"\n")
        self._line_starts = list(accumulate((len(line) + 1 for line in self._lines), initial=0))
        self._symbols = Collector()
        self._provides: set[str] = set()
        self._namespaces: set[str] = set()
        self._waiting = [(self._parsed.root, TOP)]

    def read(self) -> Facts:
        while self._waiting:
            group, owner = self._waiting.pop()
            for node in group.named_children:
                self._read(node, owner)
        for macro in self._parsed.directives.macros:
            self._macro(macro)
        return Facts(self._symbols.in_order(), self._parsed.directives.includes, sorted(self._provides))

    def _read(self, node: Node, owner: Owner) -> None:
        match node.type:
            case "function_definition" | "declaration" | "field_declaration" | "type_definition":
                self._declaration(node, owner)
            case "alias_declaration" | "concept_definition" if name := node.child_by_field_name("name"):
                self._add(node, name, owner, "type", node.end_byte)
            case "enumerator" if name := node.child_by_field_name("name"):
                value = node.child_by_field_name("value")
                text = signature(self._source, node.start_byte, node.end_byte, value and value.start_byte)
                self._put(node, node.start_byte, name, owner, "constant", text)
            case "namespace_definition":
                self._namespace(node, owner)
            case "using_declaration" if owner.kind in (None, "namespace") and node.named_child_count:
                name = grammar.split(node.named_children[-1])[1]
                self._provides.add(
                    using_key("" if grammar.has_word(node, b"namespace") else grammar.spelling(self._source, name))
                )
            case "namespace_alias_definition" if name := node.child_by_field_name("name"):
                self._provides.add(using_key(text_of(name)))
            case "friend_declaration" if node.named_child_count:
                if (friend := node.named_children[-1]).type == "function_definition":
                    self._declaration(friend, owner._replace(kind=None))
            case kind if kind in CLASS_KINDS:
                self._class(node, node, owner)
            case kind if kind in _GROUPS:
                self._waiting.append((node, owner))

    def _namespace(self, node: Node, owner: Owner) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name and body:
            qualifiers = text_of(name).replace("inline ", "").replace(" ", "").split("::")
            self._namespaces.update(qualifiers)
            while name.named_child_count:
                name = name.named_children[-1]
            text = signature(self._source, node.start_byte, body.start_byte)
            owner = self._put(node, node.start_byte, name, _within(owner, qualifiers[:-1]), "namespace", text)
        self._waiting += [(body, owner)] if body else []

    def _class(self, node: Node, whole: Node, owner: Owner, alias: Node | None = None) -> Owner | None:
        """Returns the owner of its members, where it has a name."""
        name, body = node.child_by_field_name("name") or alias, node.child_by_field_name("body")
        if not body:
            return None
        inner = None
        if name:
            qualifiers, last = grammar.split(name)
            tail = f" {text_of(name)}" if name is alias else ""
            inner = self._add(whole, last, _qualified(owner, qualifiers), CLASS_KINDS[node.type], body.start_byte, tail)
        is_local = owner.kind in _FUNCTIONS
        if inner or (not is_local and (node.type == "enum_specifier" or owner.kind in _CLASSES)):
            self._waiting.append((body, inner or owner))
        return inner

    def _declaration(self, node: Node, owner: Owner) -> None:
        declared = [grammar.declarator(part) for part in node.children_by_field_name("declarator")]
        written, is_alias = node.child_by_field_name("type"), node.type == "type_definition"
        if written and written.type in CLASS_KINDS and (body := written.child_by_field_name("body")):
            is_nameless = not written.child_by_field_name("name")
            if is_nameless and is_alias and declared and not declared[0].layers:
                self._class(written, node, owner, declared.pop(0).name)
            elif is_nameless and declared and written.type != "enum_specifier":
                inner = self._declared(node, declared.pop(0), owner)
                self._waiting += [(body, inner._replace(kind="struct"))] if inner else []
            else:
                self._class(written, node, owner)
        for found in declared:
            self._declared(node, found, owner)

    def _declared(self, node: Node, found: Declarator, owner: Owner) -> Owner | None:
        is_definition = node.type == "function_definition"
        if not found.name or found.name.type == "structured_binding_declarator":
            return None
        qualifiers, name = grammar.split(found.name)
        if node.type == "type_definition":
            return self._add(node, name, owner, "type", node.end_byte)
        if owner.kind in _FUNCTIONS:
            self._provides.update([using_key(text_of(name))] * grammar.has_word(node, b"extern"))
            return None
        if found.function or is_definition:
            return self._function(node, found, owner)
        value = found.value or node.child_by_field_name("default_value")
        is_constant = grammar.has_word(node, b"constexpr") or (grammar.has_word(node, b"const") and not found.layers)
        kind: Kind = "field" if owner.kind in _CLASSES or qualifiers else "constant" if is_constant else "variable"
        return self._add(node, name, _qualified(owner, qualifiers), kind, node.end_byte, value=value)

    def _function(self, node: Node, found: Declarator, owner: Owner) -> Owner | None:
        assert found.name
        qualifiers, name = grammar.split(found.name)
        is_member = text_of(qualifiers[-1]) not in self._namespaces if qualifiers else owner.kind in _CLASSES
        owner = _qualified(owner, qualifiers)
        kind: Kind = "method" if is_member else "function"
        if is_member and text_of(name) == owner.container.rpartition(".")[2]:
            kind = "constructor"
        elif name.type == "identifier" and not qualifiers:
            name = grammar.macro_made_name(node, found) or name
        body = node.child_by_field_name("body")
        ends = [part.start_byte for part in node.children if part.type in ("field_initializer_list", "try_statement")]
        inner = self._add(node, name, owner, kind, min([*ends, body.start_byte if body else node.end_byte]))
        self._waiting += [(body, inner)] if body and body.named_child_count else []
        return inner

    def _macro(self, macro: Macro) -> None:
        opened = _OPENED_NAMESPACE.findall(self._source, macro.body, macro.end)
        self._provides.update(macro_namespace_key(name.decode()) for name in opened)
        if not macro.is_guard:
            row, first = self._row(macro.at), doc_row(self._lines, self._row(macro.start))
            text = signature(self._source, macro.start, macro.end, macro.body)
            point = (row, macro.at - self._line_starts[row])
            self._symbols.add(TOP, macro.name, "macro", point, first, self._row(macro.end), text)

    def _add(
        self, node: Node, name: Node, owner: Owner, kind: Kind, end: int, tail: str = "", value: Node | None = None
    ) -> Owner:
        whole = grammar.with_template(node)
        written = node.child_by_field_name("type")
        body = written.child_by_field_name("body") if written and written.type in CLASS_KINDS else None
        shown, start = declaration_start(self._source, whole.start_byte)
        if written and body and name.end_byte <= body.start_byte:
            text = signature(self._source, written.start_byte, end)
        elif body and end > body.end_byte:
            text = f"{signature(self._source, shown, body.start_byte)} {signature(self._source, body.end_byte, end)}"
        else:
            text = signature(self._source, shown, end, value and value.start_byte)
        return self._put(whole, start, name, owner, kind, text + tail)

    def _put(self, node: Node, start: int, name: Node, owner: Owner, kind: Kind, text: str) -> Owner:
        if name.start_byte == name.end_byte:
            return owner
        row = self._row(start)
        first = row if self._source[self._line_starts[row] : start].strip() else doc_row(self._lines, row)
        return self._symbols.add(
            owner, grammar.spelling(self._source, name), kind, name.start_point, first, last_row(node), text
        )

    def _row(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) - 1


def _qualified(owner: Owner, qualifiers: list[Node]) -> Owner:
    return _within(owner, [text_of(grammar.bare(qualifier)) for qualifier in qualifiers])


def _within(owner: Owner, names: list[str]) -> Owner:
    return owner._replace(container=".".join(filter(None, [owner.container, *names]))) if names else owner
