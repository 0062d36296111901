"""A Rust file's symbols and imports."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ctxe_index.languages.rust import grammar, modules
from ctxe_index.languages.rust.imports import CRATE, INCLUDE, MOD, USE
from ctxe_index.languages.rust.macros import MacroArguments
from ctxe_index.model.facts import Facts, Import, Kind
from ctxe_index.resolve.rules import extension_key
from ctxe_index.syntax.parsing import TOP, Collector, Owner, doc_start, header, last_row, short_head, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_MACRO_DEPTH = 8
_ITEM_OR_IMPORT = re.compile(
    rb"\b(?:(?:fn|struct|union|enum|trait|type|mod|static|use|crate|macro_rules!)\s+[\w:{]|impl\b"
    rb"|const\s+\w+\s*:|include(?:_str|_bytes)?!)"
)
_INCLUDED = re.compile(rb'include(?:_str|_bytes)?!\s*\(\s*"([^"\\]+)"\s*,?\s*\)')


class _Around(NamedTuple):
    owner: Owner = TOP
    inline: tuple[str, ...] = ()
    macros: int = 0
    """How many macro calls enclose the code."""


def extract(source: bytes, extension: str) -> Facts:
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._symbols = Collector()
        self._imports: list[tuple[int, Import]] = []
        self._imported: dict[tuple[tuple[str, ...], str], set[str]] = {}
        self._provides: set[str] = set()
        self._macros = MacroArguments(source)
        self._waiting = [(grammar.parse_rust(source), _Around())]

    def read(self) -> Facts:
        while self._waiting:
            group, around = self._waiting.pop()
            for node in group.named_children:
                if not node.is_extra or node.is_error:
                    self._read(node, around)
        imports = [self._in_full(statement) for _, statement in sorted(self._imports, key=lambda pair: pair[0])]
        return Facts(self._symbols.in_order(), imports, sorted(self._provides))

    def _in_full(self, statement: Import) -> Import:
        """After `use a::b`, the path of `use b::c` is `a::b::c`."""
        head, separator, rest = statement.specifier.partition("::")
        meant = self._imported.get((statement.names, head), set())
        is_module = {modules.file_module_key(*statement.names, head), modules.inline_module_key(*statement.names, head)}
        if statement.form != USE or not separator or len(meant) != 1 or is_module & self._provides:
            return statement
        (path,) = meant
        return statement if path.partition("::")[0] == head else statement._replace(specifier=f"{path}::{rest}")

    def _read(self, node: Node, around: _Around) -> None:
        match node.type:
            case "function_item" | "function_signature_item":
                inner = self._add(node, around, "method" if around.owner.kind in ("trait", "type") else "function")
                self._search(node.child_by_field_name("body"), inner)
            case kind if kind in grammar.TYPE_KINDS:
                self._enter(node, self._add(node, around, grammar.TYPE_KINDS[kind]))
            case "enum_variant":
                self._enter(node, self._add(node, around, "constant"))
            case "field_declaration":
                self._add(node, around, "field")
            case "type_item" | "associated_type":
                self._add(node, around, "type")
            case "const_item" | "static_item":
                inner = self._add(node, around, "constant" if node.type == "const_item" else "variable")
                self._search(node, inner)
            case "macro_definition":
                self._add(node, around, "macro")
            case "impl_item":
                self._impl(node, around)
            case "mod_item":
                self._module(node, around)
            case "foreign_mod_item":
                self._enter(node, around)
            case "use_declaration" if argument := node.child_by_field_name("argument"):
                for path, leaf in _use_paths(argument):
                    self._import(leaf, path, around, USE)
                    name = _spelled(leaf.child_by_field_name("alias")) or path.rpartition("::")[2]
                    self._imported.setdefault((around.inline, name), set()).add(path)
            case "extern_crate_declaration" if (crate := node.child_by_field_name("name")) and crate.text != b"self":
                self._import(node, text_of(crate), around, CRATE)
            case "macro_invocation":
                self._macro(node, around)
            case "attribute_item" | "inner_attribute_item":
                self._includes(node, around)
            case _:
                self._search(node, around)

    def _enter(self, node: Node, around: _Around) -> None:
        if body := node.child_by_field_name("body"):
            self._waiting.append((body, around))

    def _search(self, node: Node | None, around: _Around) -> None:
        """Few bodies declare or import anything, and their text tells which."""
        if node and _ITEM_OR_IMPORT.search(self._source, node.start_byte, node.end_byte):
            self._waiting.append((node, around))

    def _impl(self, node: Node, around: _Around) -> None:
        """It is listed as `impl Trait for Type`, so that an outline shows whose methods follow."""
        written = [node.child_by_field_name(field) for field in ("trait", "type")]
        trait, name = map(grammar.type_name, written)
        self._provides.add(extension_key(name))
        spelled = " for ".join(header(self._source, node, *part.byte_range) for part in written if part)
        negation = "!" * any(child.type == "!" for child in node.children)
        inner = self._add(node, around, "namespace", f"impl {negation}{spelled}").owner
        # A type with no name of its own, such as a tuple, leaves its members to the trait.
        own_name = "" if name == grammar.SLICE else name
        container = ".".join(filter(None, (around.owner.container, own_name or trait)))
        self._enter(node, around._replace(owner=Owner(container, inner.depth, "type")))

    def _module(self, node: Node, around: _Around) -> None:
        if not (name := node.child_by_field_name("name")):
            return
        path = (*around.inline, grammar.plain_name(name))
        if node.child_by_field_name("body"):
            self._provides.add(modules.inline_module_key(*path))
            self._enter(node, self._add(node, around, "namespace")._replace(inline=path))
            return
        statements = grammar.module_imports(node, path[-1], around.inline)
        for statement in statements:
            if statement.form == MOD:
                self._provides.add(modules.file_module_key(*path))
            else:
                self._provides |= {modules.placed_module_key(*path), modules.placed_key(statement.specifier)}
        self._imports += [(node.start_byte, statement) for statement in statements]

    def _macro(self, node: Node, around: _Around) -> None:
        """Inside a function, items in a macro's arguments are mostly a template or a test's input."""
        may_declare = around.owner.kind not in ("function", "method", "constant", "variable")
        if may_declare and around.macros < _MAX_MACRO_DEPTH and (items := self._macros.as_items(node)):
            self._waiting.append((items, around._replace(macros=around.macros + 1)))
        else:
            self._includes(node, around)

    def _includes(self, node: Node, around: _Around) -> None:
        for found in _INCLUDED.finditer(self._source, node.start_byte, node.end_byte):
            word = node.descendant_for_byte_range(found.start(), found.start() + 1)
            if word and word.type == "identifier":
                self._import(word, found[1].decode(), around, INCLUDE)

    def _import(self, node: Node, specifier: str, around: _Around, form: str) -> None:
        self._imports.append((node.start_byte, Import(specifier, node.start_point[0] + 1, around.inline, form)))

    def _add(self, node: Node, around: _Around, kind: Kind, title: str = "") -> _Around:
        name, source = node.child(0) if title else node.child_by_field_name("name"), self._source
        if not name or name.type == "metavariable" or name.text in (b"", b"_"):
            return around
        body, value = node.child_by_field_name("body"), node.child_by_field_name("value")
        if title:
            signature = title
        elif value:
            signature = short_head(source, node.start_byte, value.start_byte, value.end_byte)
        else:
            end = body.start_byte if body and body.type != "ordered_field_declaration_list" else node.end_byte
            signature = header(source, node, node.start_byte, name.end_byte if kind == "macro" else end).rstrip(",;")
        point = name.start_point[0], name.start_byte - source.rfind(b"\n", 0, name.start_byte) - 1
        first = doc_start(node, grammar.LEADING)
        inner = self._symbols.add(around.owner, title or text_of(name), kind, point, first, last_row(node), signature)
        return around._replace(owner=inner)


def _use_paths(tree: Node) -> Iterator[tuple[str, Node]]:
    """Each path that a `use` spells, with the node that ends it."""
    waiting = [("", tree)]
    while waiting:
        prefix, node = waiting.pop()
        if node.type == "use_list":
            waiting += [(prefix, child) for child in node.named_children if not child.is_extra]
        elif node.type == "scoped_use_list":
            waiting.append((f"{prefix}{_spelled(node.child_by_field_name('path'))}::", node.named_children[-1]))
        else:
            path = prefix + _spelled(node.child_by_field_name("path") if node.type == "use_as_clause" else node)
            yield path.removesuffix("::self"), node


def _spelled(path: Node | None) -> str:
    return "".join(text_of(path).split()).replace("r#", "") if path else ""
