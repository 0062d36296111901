"""The symbols in a tree. Inside functions, only nodes whose bytes look like a declaration are entered."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.nodes import (
    CLASSES,
    FUNCTIONS,
    LEADING,
    bound_names,
    code_end,
    first_row,
    is_required,
    literal_in,
    unwrapped,
    wrapper_bodies,
)
from ctxe_index.model.facts import Kind
from ctxe_index.syntax.parsing import Collector, Owner, first_part, header, parts, short_head

if TYPE_CHECKING:
    from tree_sitter import Node

    Step = Callable[[Node, Owner], None]

_DECLARED: dict[str, Kind] = {
    "abstract_class_declaration": "class",
    "class_declaration": "class",
    "enum_declaration": "enum",
    "function_declaration": "function",
    "function_signature": "function",
    "generator_function_declaration": "function",
    "interface_declaration": "interface",
    "internal_module": "namespace",
    "module": "namespace",
    "type_alias_declaration": "type",
}
_VARIABLES = frozenset({"lexical_declaration", "variable_declaration", "using_declaration"})
_BLOCKS = frozenset(
    {"ERROR", "catch_clause", "else_clause", "finally_clause", "if_statement", "statement_block", "try_statement"}
)
_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS = frozenset({"public_field_definition", "field_definition", "property_signature"})
_GLOBALS = frozenset({"window", "global", "globalThis", "self"})

_LOOKS_NESTED = re.compile(
    rb"function[\s*]+[^\s(]|class\s|interface\s|enum\s|type\s+[\w$]+\s*[=<]|\.prototype\b"
    rb"|=\s*(?:async\b|function\b|[(<]|[\w$]+\s*=>)|= \{|=>\s*\(\s*\{|return[\s(]*(?:Object\.\w+\()?\{"
)
_PLAIN_PATH = re.compile(r"[\w$]+(?:\.[\w$]+)*")


class Declarations:
    def __init__(self, source: bytes, symbols: Collector, row_shift: int = 0) -> None:
        self._source, self._symbols, self._row_shift = source, symbols, row_shift
        self._hints = [found.start() for found in _LOOKS_NESTED.finditer(source)]
        self._pending: list[tuple[Step, Node, Owner]] = []

    def read(self, step: Step, node: Node, owner: Owner) -> None:
        """Run one of the public steps, and all that it leads to. Trees are too deep for recursion."""
        self._pending.append((step, node, owner))
        seen = set()  # One value may be assigned to several names.
        while self._pending:
            step, node, owner = self._pending.pop()
            if (step, node.id) not in seen:
                seen.add((step, node.id))
                step(node, owner)

    def statements(self, block: Node, owner: Owner) -> None:
        """A module or a namespace, where variables are symbols too."""
        for whole in block.named_children:
            node = whole.child_by_field_name("declaration") or whole
            if node.type in ("ambient_declaration", "expression_statement"):
                node = first_part(node) or node
            form = node.type
            if form in _DECLARED:
                self._declaration(whole, node, owner)
            elif form in _VARIABLES:
                self._variables(whole, node, owner)
            elif form == "export_statement":
                self._default_export(node, owner)
            elif form == "assignment_expression":
                self._assignment(whole, node, owner)
            elif form == "statement_block" and (word := self._global_before(node)):
                inner = self._add(owner, word, "namespace", word if whole == node else whole, "declare global", node)
                self._pending.append((self.statements, node, inner))
            elif form in _BLOCKS:
                self._pending.append((self.statements, node, owner))
            elif form not in ("comment", "import_statement"):
                self._expression(node, owner)

    def members(self, body: Node, owner: Owner) -> None:
        """The body of a class, an interface, an enum or an object type."""
        for node in body.named_children:
            form = node.type
            name = node.child_by_field_name("name") or node.child_by_field_name("property")
            if owner.kind == "enum" and form not in ("comment", "ERROR"):
                self._add(owner, name or node, "constant", node, self._head(node, node.child_by_field_name("value")))
            elif name and form in _METHODS:
                self._method(node, name, owner)
            elif name and form in _FIELDS:
                self._bind(owner, name, "field", node, node.child_by_field_name("value"))
            elif form != "comment":
                self._nested(node, owner)

    def literal(self, node: Node, owner: Owner, *, exported: bool = False) -> None:
        """An object's functions, and the objects that lead to them. Of a module's exports, all that is new."""
        for member in node.named_children:
            name, value = member.child_by_field_name("key"), member.child_by_field_name("value")
            if member.type == "method_definition" and (name := member.child_by_field_name("name")):
                self._method(member, name, owner)
            elif name and value and (self._has_functions(value) or (exported and value.type != "identifier")):
                self._bind(owner, name, "variable" if exported else "field", member, value)
            else:
                self._nested(member, owner)

    def _nested(self, node: Node | None, owner: Owner) -> None:
        if node is not None:
            hint = bisect_left(self._hints, node.start_byte)
            if hint < len(self._hints) and self._hints[hint] < node.end_byte:
                self._pending.append((self.code, node, owner))

    def code(self, node: Node, owner: Owner) -> None:
        """Code that runs. Its symbols are named functions and types, and the methods of objects that it returns."""
        form = node.type
        if form in _DECLARED:
            self._declaration(node, node, owner)
        elif form in _VARIABLES:
            self._variables(node, node, owner, is_local=True)
        elif form == "expression_statement" and (inner := first_part(node)) and inner.type == "assignment_expression":
            self._assignment(node, inner, owner, is_local=True)
        elif (form in FUNCTIONS or form in CLASSES) and (name := node.child_by_field_name("name")):
            if self._text(name) == owner.container.rpartition(".")[2]:
                self._nested(node.child_by_field_name("body"), owner)
            else:
                self._bind(owner, name, "variable", node, node)
        elif form == "return_statement":
            self._result(first_part(node), owner)
        elif form == "arrow_function":
            self._result(node.child_by_field_name("body"), owner)
        else:
            for part in node.named_children:
                self._nested(part, owner)

    def _result(self, node: Node | None, owner: Owner) -> None:
        """A function's body, or a value that it returns."""
        core = node and unwrapped(node)
        is_plain = core and (core.type == "object" or self._source.startswith(b"Object.", core.start_byte))
        if core and is_plain and (members := literal_in(core)):
            self._pending.append((self.literal, members, owner))
        else:
            self._nested(node, owner)

    def _is_returned(self, name: Node, declaration: Node) -> bool:
        statements = parts(declaration.parent)
        returned = first_part(statements[-1]) if statements and statements[-1].type == "return_statement" else None
        return returned is not None and self._text(unwrapped(returned)) == self._text(name)

    def _declaration(self, whole: Node, node: Node, owner: Owner) -> None:
        name, kind = node.child_by_field_name("name"), _DECLARED[node.type]
        if name is None:
            return
        if name.type == "nested_identifier":
            owner = _within(owner, self._text(name).rpartition(".")[0])
            name = name.named_children[-1]
        if kind == "type":
            body = node.child_by_field_name("value")
            signature = self._head(whole, body)
        else:
            body = node.child_by_field_name("body")
            signature = self._header(whole, body)
        inner = self._add(owner, name, kind, whole, signature)
        if kind == "function":
            self._nested(body, inner)
        elif body and (kind != "type" or body.type == "object_type"):
            self._pending.append((self.statements if kind == "namespace" else self.members, body, inner))

    def _variables(self, whole: Node, node: Node, owner: Owner, *, is_local: bool = False) -> None:
        declarators = [part for part in node.named_children if part.type == "variable_declarator"]
        is_constant = self._source.startswith(b"const", node.start_byte)
        for declarator in declarators:
            name, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
            if name is None:
                continue
            if is_local and not (name.type == "identifier" and value and _is_definition(value)):
                is_result = value and unwrapped(value).type == "object" and self._is_returned(name, node)
                (self._result if is_result else self._nested)(value, owner)
                continue
            kind: Kind = "constant" if is_constant and not is_required(self._source, value) else "variable"
            first = whole if declarator == declarators[0] else declarator
            last = whole if len(declarators) == 1 else declarator
            if name.type == "identifier":
                self._bind(owner, name, kind, first, value, last)
            else:
                for bound in bound_names(name):
                    self._add(owner, bound, kind, first, self._head(first, value, last), last)

    def _default_export(self, node: Node, owner: Owner) -> None:
        word = next((part for part in node.children if part.type in ("default", "=")), None)
        value = node.child_by_field_name("value") or (word and word.next_named_sibling)
        if word and value and unwrapped(value).type not in ("identifier", "member_expression"):
            own_name = unwrapped(value).child_by_field_name("name")
            self._bind(owner, own_name or word, "constant", node, value)

    def _assignment(self, whole: Node, node: Node, owner: Owner, *, is_local: bool = False) -> None:
        """`exports.x = `, `module.exports = `, `X.prototype.m = `, and functions put on any other named object."""
        targets = []
        value: Node | None = node
        while value and value.type == "assignment_expression":
            targets.append(value.child_by_field_name("left"))
            value = value.child_by_field_name("right")
        if value is None:
            return
        is_declared = False
        for target in targets:
            name = target and target.child_by_field_name("property")
            if target and name and _PLAIN_PATH.fullmatch(path := self._text(target)):
                is_declared |= self._assigned(whole, path, name, value, owner, is_local)
        if not is_declared:
            (self._nested if is_local else self._expression)(value, owner)

    def _assigned(self, whole: Node, path: str, name: Node, value: Node, owner: Owner, is_local: bool) -> bool:
        receiver, _, member = path.rpartition(".")
        core = unwrapped(value)
        if path == "module.exports" and core.type == "object":
            self.literal(core, owner, exported=True)
        elif path == "module.exports" and _is_definition(core):
            own_name = core.child_by_field_name("name")
            self._bind(owner if own_name else _within(owner, "module"), own_name or name, "variable", whole, core)
        elif member == "prototype" and (members := literal_in(core)):
            self._pending.append((self.literal, members, _holder(owner, receiver)))
        elif receiver in ("exports", "module.exports"):
            # Compilers announce exports with `void 0`, and `exports.x = x` declares nothing new.
            if core.end_byte - core.start_byte < 100 and self._text(core) in ("void 0", "undefined", member):
                return False
            self._bind(owner, name, "variable", whole, value)
        elif receiver.endswith(".prototype") or (_is_definition(core) and (not is_local or receiver == "this")):
            self._bind(_holder(owner, receiver), name, "field", whole, value)
        else:
            return False
        return True

    def _expression(self, node: Node, owner: Owner) -> None:
        """An expression at the top of a module: a wrapper around the module, or a mix-in to a prototype."""
        if bodies := wrapper_bodies(self._source, node):
            self._pending += [(self.statements, body, owner) for body in bodies]
            return
        arguments = node.child_by_field_name("arguments")
        target = arguments and first_part(arguments)
        if target and target.type == "member_expression" and (members := literal_in(node)):
            path = self._text(target)
            if path.endswith(".prototype") and arguments and arguments.named_child_count == 2:
                self._pending.append((self.literal, members, _holder(owner, path)))
                return
        self._nested(node, owner)

    def _bind(
        self, owner: Owner, name: Node, kind: Kind, first: Node, value: Node | None, last: Node | None = None
    ) -> None:
        """A name with its value, which decides the kind. `kind` is for a value that is no function or class."""
        core = value and unwrapped(value)
        if core and _is_definition(core):
            body = core.child_by_field_name("body")
            is_class = core.type in CLASSES
            kind = "class" if is_class else _function_kind(owner) if kind == "field" else "function"
            inner = self._add(owner, name, kind, first, self._header(first, body), last)
            if is_class and body:
                self._pending.append((self.members, body, inner))
            else:
                self._result(body, inner)
            return
        inner = self._add(owner, name, kind, first, self._head(first, value, last), last)
        if core and (members := literal_in(core)):
            self._pending.append((self.literal, members, inner))
        else:
            self._nested(core, inner)

    def _method(self, node: Node, name: Node, owner: Owner) -> None:
        body = node.child_by_field_name("body")
        kind = _function_kind(owner)
        if self._source[node.start_byte : name.start_byte].split()[-1:] in ([b"get"], [b"set"]):
            kind = "property"
        elif owner.kind == "class" and self._text(name) == "constructor":
            kind = "constructor"
        inner = self._add(owner, name, kind, node, self._header(node, body))
        if kind == "constructor":
            for parameter, field in _parameter_fields(node):
                signature = self._head(parameter, parameter.child_by_field_name("value"))
                self._add(owner._replace(depth=inner.depth), field, "field", parameter, signature)
        self._nested(body, inner)

    def _global_before(self, block: Node) -> Node | None:
        word = block.prev_sibling
        if word is None or self._source[word.start_byte : block.start_byte].rstrip() != b"global":
            return None
        return first_part(word) or word

    def _has_functions(self, value: Node) -> bool:
        values = [value]
        for node in map(unwrapped, values):  # The list grows by the values of each object.
            if node.type == "method_definition" or _is_definition(node):
                return True
            if node.type == "object" and self._source.find(b"(", node.start_byte, node.end_byte) >= 0:
                values += [member.child_by_field_name("value") or member for member in node.named_children]
        return False

    def _add(
        self, owner: Owner, name: Node, kind: Kind, first: Node, signature: str, last: Node | None = None
    ) -> Owner:
        text = "default" if name.type == "=" else self._text(name)
        if name.type == "string":
            text = text[1:-1] or text
        elif name.type == "computed_property_name":
            text = "".join(text.split())
        shift = self._row_shift
        row, column = name.start_point
        start, end = first_row(self._source, first), code_end(last or first).end_point[0]
        return self._symbols.add(owner, text, kind, (row + shift, column), start + shift, end + shift, signature)

    def _header(self, node: Node, body: Node | None) -> str:
        end = body.start_byte if body else code_end(node).end_byte
        return header(self._source, node, self._past_decorators(node), end).rstrip(";")

    def _head(self, node: Node, value: Node | None, last: Node | None = None) -> str:
        if value is None:
            return self._header(node, None) if last in (None, node) else self._header(last or node, None)
        return short_head(self._source, self._past_decorators(node), value.start_byte, value.end_byte)

    def _past_decorators(self, node: Node) -> int:
        if self._source.startswith(b"@", node.start_byte):
            return next((part.start_byte for part in node.children if part.type not in LEADING), node.start_byte)
        return node.start_byte

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")


def _is_definition(value: Node) -> bool:
    form = unwrapped(value).type
    return form in FUNCTIONS or form in CLASSES


def _function_kind(owner: Owner) -> Kind:
    return "function" if owner.kind in (None, "namespace") else "method"


def _within(owner: Owner, path: str, kind: Kind | None = None) -> Owner:
    return Owner(f"{owner.container}.{path}" if owner.container else path, owner.depth, kind or owner.kind)


def _holder(owner: Owner, receiver: str) -> Owner:
    """The owner of what is assigned to a property of `receiver`."""
    if receiver in _GLOBALS or receiver in ("exports", "module.exports"):
        return owner
    if receiver == "this":
        is_member = owner.kind in ("constructor", "method")
        return owner._replace(container=owner.container.rpartition(".")[0]) if is_member else owner
    name = receiver.removesuffix(".prototype")
    return owner._replace(kind="class") if name == owner.container else _within(owner, name, "class")


def _parameter_fields(constructor: Node) -> Iterator[tuple[Node, Node]]:
    """The parameters that a modifier makes fields, each with its name."""
    parameters = constructor.child_by_field_name("parameters")
    for parameter in parameters.named_children if parameters else ():
        name = parameter.child_by_field_name("pattern")
        if name and any(part.type in ("accessibility_modifier", "readonly") for part in parameter.children):
            yield parameter, name
