"""Lowers Swift's imports, types, extensions and members."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctxe_index.languages.swift import grammar
from ctxe_index.languages.swift.grammar import code_in, labelled, split
from ctxe_index.languages.swift.scopes.statements import StatementBuilder
from ctxe_index.languages.swift.scopes.types import is_type
from ctxe_index.languages.swift.scopes.vocabulary import OptionalOf
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term
from ctxe_index.syntax.parsing import child, children

if TYPE_CHECKING:
    from tree_sitter import Node

_RAW_TYPES = ("String", "Character", "Int", "UInt", "Double", "Float")
_ACCESS = {"private": Flag.PRIVATE, "fileprivate": Flag.PRIVATE, "internal": Flag.NONE} | dict.fromkeys(
    ("public", "open", "package"), Flag.PUBLIC
)
_ACCESSOR_NAMES = {"computed_setter": "newValue", "willset_clause": "newValue", "didset_clause": "oldValue"}


class Lowering(StatementBuilder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._inherited: dict[Scope, Flag] = {}
        """The flags that a protocol or an extension gives its members."""

    def on_import_declaration(self, node: Node) -> Term | None:
        if statement := grammar.import_of(node):
            text = self.text(node)
            self.notes.imports.append(statement)
            self.notes.reexports += [statement] * ("@_exported" in text)
            self.notes.testable |= {statement.specifier} if "@testable" in text else set()
        return None

    def on_attribute(self, node: Node) -> Term | None:
        """Those that start with a capital are property wrappers, result builders, actors and macros."""
        written = child(node, "user_type")
        if written and self.text(written)[:1].isupper():
            callee = self.visit(written)
            if child(node, "("):
                self.called(node, callee, list(labelled(node.children[2:])))
        return None

    def _flags(self, node: Node) -> Flag:
        listed = child(node, "modifiers")
        self.visit(listed)
        words = [self.text(word) for word in [*(listed.children if listed else ()), *children(node, "class", "async")]]
        inherited = self._inherited.get(self.scope, Flag.NONE)
        access = next((_ACCESS[word] for word in words if word in _ACCESS), inherited & (Flag.PRIVATE | Flag.PUBLIC))
        is_static = "static" in words or "class" in words
        return access | inherited & Flag.REQUIREMENT | Flag.STATIC.when(is_static) | Flag.ASYNC.when("async" in words)

    # Types

    def on_class_declaration(self, node: Node) -> Term | None:
        keyword, name = grammar.keyword_of(node), node.child_by_field_name("name")
        if not name or name.is_missing:
            return self.visit_field(node, "body")
        flags, binding, extended = self._flags(node), None, None
        if keyword == "extension":
            extended = self.visit(name)
        else:
            binding = self.declare(
                name, grammar.TYPE_KINDS.get(keyword, "class"), node, space=TYPE, flags=flags | Flag.STATIC
            )
        # The bases see the type parameters, but no members, which are looked up through the bases.
        with self.open("block", node) as head, self.open("type", node, binding) as scope:
            scope.extends = extended
            if keyword in ("extension", "protocol"):
                self._inherited[scope] = flags | Flag.REQUIREMENT.when(keyword == "protocol")
            head.names = {parameter.name: [parameter] for parameter in self.generics(node)}
            with self.inside(head):
                bases = [base for part in children(node, "inheritance_specifier") if (base := self.visit(part))]
            has_raw_type = keyword == "enum" and bases and terms.last_name(bases[0]).rstrip("123468") in _RAW_TYPES
            scope.bases = tuple(bases[1:] if has_raw_type else bases)
            if keyword == "protocol":
                scope.bases += tuple(self.notes.constraints.get(scope.index, {}).get("Self", ()))
            self.visit_field(node, "body")
            self._implied_members(keyword, name, flags)
        return None

    on_protocol_declaration = on_class_declaration

    def _implied_members(self, keyword: str, name: Node, flags: Flag) -> None:
        holder = self.scope
        if keyword == "enum" and "allCases" not in holder.names:
            self.declare_hidden("allCases", "import", name).type = terms.standard("Array", self.this())
        elif keyword == "struct" and "init" not in holder.names:
            memberwise = self.declare_hidden("init", "constructor", name)
            memberwise.flags |= flags
            scope = self.add_scope("function", name, memberwise)
            scope.parameters, scope.returns = holder.parameters, self.this()
        holder.parameters = ()

    def on_typealias_declaration(self, node: Node) -> Term | None:
        if name := child(node, "type_identifier"):
            binding = self.declare(name, "type", node, space=TYPE, flags=self._flags(node) | Flag.STATIC)
            with self.open("block", node, binding):
                self.generics(node)
                written = [self.visit(part) for part in node.named_children if is_type(part)]
            is_only_a_default = node.type == "associatedtype_declaration" and not child(node, ":")
            binding.type = written[0] if written and not is_only_a_default else None
        return None

    on_associatedtype_declaration = on_typealias_declaration

    def on_enum_entry(self, node: Node) -> Term | None:
        flags = self._flags(node) | Flag.STATIC | Flag.PUBLIC
        for name in node.children_by_field_name("name"):
            binding = self.declare(name, "constant", node, space=VALUE, flags=flags)
            if (payload := name.next_sibling) and payload.type == "enum_type_parameters":
                with self.open("function", payload, binding) as scope:
                    scope.returns = self.this()
                    scope.parameters = tuple(map(self._payload_item, filter(None, split(code_in(payload)[1:-1], ","))))
            else:
                binding.type = self.this()
        return None

    def _payload_item(self, tokens: Sequence[Node]) -> Binding:
        declared, *default = split(tokens, "=")
        label = declared[0] if declared and declared[0].type == "simple_identifier" else None
        written = self.visit(next(filter(is_type, declared), None))
        for value in default[0] if default else ():
            self.expect(self.visit(value), terms.typed(written))
        name, at = (self.text(label), label.start_byte) if label else ("", NOWHERE)
        return Binding(name, "parameter", at, self.scope.index, at, at, VALUE, Flag.OPTIONAL.when(default), written)

    # Variables

    def on_property_declaration(self, node: Node) -> Term | None:
        flags, groups = self._flags(node), split(code_in(node), ",")
        for tokens in groups:
            by_type = {token.type: token for token in tokens}
            declared, *given = split(tokens, "=")
            written = self.visit(by_type.get("type_annotation"))
            value = self.visit(given[0][0]) if given and given[0] else None
            pattern = next((token for token in declared if token.type == "pattern"), None)
            names = list(grammar.pattern_names(pattern)) if pattern else []
            if pattern and child(pattern, "(") and self.scope.kind not in ("type", "module"):
                self.match([pattern], terms.typed(written) or value, node.end_byte, binds=True)
                continue
            for position, name in enumerate(names):
                held = value if len(names) == 1 else terms.item(value, position)
                binding = self._variable(node, name, flags, written if len(names) == 1 else None, held)
                binding.since = tokens[-1].end_byte
                if body := by_type.get("computed_property") or by_type.get("willset_didset_block"):
                    with self.open("function", body) as scope:
                        scope.owner, scope.returns = binding, written or terms.type_of(value)
                        self._accessors(body)
                if self.scope.kind == "type" and "computed_property" not in by_type and Flag.STATIC not in flags:
                    self._stored(node, binding, has_value=bool(given))
        return None

    on_protocol_property_declaration = on_property_declaration

    def _variable(self, node: Node, name: Node, flags: Flag, written: Term | None, value: Term | None) -> Binding:
        kind: BindingKind = "property" if self.scope.kind == "type" else "variable"
        flags |= Flag.ORDERED.when(self.scope.kind not in ("type", "module"))
        return self.declare(name, kind, node, space=VALUE, flags=flags, type=written, value=value)

    def _stored(self, node: Node, binding: Binding, *, has_value: bool) -> None:
        """A parameter of the memberwise initialiser, whose label is a use of the property."""
        keyword, listed = child(node, "value_binding_pattern"), child(node, "modifiers")
        is_constant = bool(keyword and keyword.text == b"let")
        is_optional = not is_constant and isinstance(binding.type, OptionalOf)
        has_default = has_value or is_optional or (listed and child(listed, "attribute"))
        if not (is_constant and has_value):
            written = binding.type or terms.type_of(binding.value)
            self.scope.parameters += (replace(binding, flags=Flag.OPTIONAL.when(has_default), type=written),)

    def _accessors(self, body: Node) -> None:
        held = self.scope.returns
        for accessor in grammar.parts(body):
            with self.open("block", accessor):
                if accessor.type not in _ACCESSOR_NAMES:
                    self.give(self.visit(child(accessor, "statements") or accessor))
                    continue
                if name := child(accessor, "simple_identifier"):
                    self.declare(name, "parameter", space=VALUE, type=held)
                else:
                    self.declare_hidden(_ACCESSOR_NAMES[accessor.type], "import", accessor).type = held
                self.visit(child(accessor, "statements"))

    # Functions

    def on_function_declaration(self, node: Node) -> Term | None:
        if not (name := grammar.declared_name(node)):
            return self.visit_field(node, "body")
        kind: BindingKind = "method" if self.scope.kind == "type" else "function"
        kind = "constructor" if node.type == "init_declaration" else kind
        binding = self.declare(name, kind, node, space=VALUE, flags=self._flags(node))
        with self.open("function", node, binding) as scope:
            self.generics(node)
            scope.parameters = tuple(map(self._parameter, children(node, "parameter")))
            scope.returns = self.this() if kind == "constructor" else self.type_in(node)
            for part in children(node, "attribute", "ERROR"):
                self.visit(part)
            if body := child(node, "function_body"):
                self.give(self.visit_last(body))
            elif accessors := child(node, "computed_property"):
                self._accessors(accessors)
        return None

    on_protocol_function_declaration = on_init_declaration = on_deinit_declaration = on_function_declaration
    on_subscript_declaration = on_macro_declaration = on_function_declaration

    def _parameter(self, node: Node) -> Binding:
        """Declares it by its name, and returns it as callers see it: named by its label."""
        names, written = children(node, "simple_identifier"), self.type_in(node)
        flags = Flag.TAKES_CLOSURE.when(b"->" in (node.text or b""))
        if child(node, "..."):
            written, flags = terms.standard("Array", written), flags | Flag.REST
        if (after := node.next_sibling) and after.type == "=":
            self.expect(self.visit(after.next_sibling), terms.typed(written))
            flags |= Flag.OPTIONAL
        binding = self.declare(names[-1] if names else node, "parameter", node, space=VALUE, flags=flags, type=written)
        is_subscript = self.scope.owner and self.scope.owner.name == "subscript"
        if not names or names[0].text == b"_" or (is_subscript and len(names) == 1):
            return replace(binding, name="")
        return replace(binding, name=self.text(names[0]), at=names[0].start_byte)
