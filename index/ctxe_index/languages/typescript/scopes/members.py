"""Lowers what has members: classes, interfaces, enums, object types and object literals."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.nodes import CLASSES, FUNCTIONS
from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.expressions import constructed
from ctxe_index.languages.typescript.scopes.functions import Functions
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import ANY, NOWHERE, TYPE, VALUE, Term

if TYPE_CHECKING:
    from tree_sitter import Node

_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS = frozenset({"public_field_definition", "field_definition", "property_signature"})


class Members(Functions):
    def initial_value(self, node: Node | None, described: Node, receiver: Term | None = None) -> Term | None:
        """Visit the value of a declaration, passing on the declaration's doc comment."""
        if node is None:
            return None
        if node.type in FUNCTIONS or node.type in CLASSES:
            if doc := self.doc(described):
                self.comments.setdefault(node.start_byte, doc)
            self.next_receiver = receiver if node.type in ("function_expression", "generator_function") else None
        return self.visit(node)

    def adopt(self, binding: Binding) -> Binding:
        """A name that is given a function or a class declares it."""
        value = binding.value
        if isinstance(value, terms.Static) and isinstance(value.instance, terms.Object):
            binding.kind, binding.space, binding.inner = "class", ANY, value.instance.scope
            self.record.scopes[binding.inner].owner = binding
        elif isinstance(value, terms.Function):
            binding.kind = "method" if self.record.scopes[binding.scope].kind == "type" else "function"
            binding.inner = value.scope
        return binding

    # Classes and interfaces

    def on_class_declaration(self, node: Node) -> Term | None:
        name = node.child_by_field_name("name")
        self._class(node, self.declare(name, "class", node) if name else None)
        return None

    on_abstract_class_declaration = on_class_declaration

    def on_class(self, node: Node) -> Term | None:
        with self.open("block", node):
            name = node.child_by_field_name("name")
            scope = self._class(node, self.declare(name, "class", node) if name else None)
        return terms.static(terms.Object(scope.index))

    def _class(self, node: Node, owner: Binding | None) -> Scope:
        doc = self.doc(node)
        with self.open("type", node, owner) as scope:
            self.docs.templates(doc)
            for child in node.named_children:
                if child.type == "class_heritage":
                    self._heritage(child)
                elif child.type == "class_body":
                    self._members(child)
                elif child.type in ("decorator", "type_parameters"):
                    self.visit(child)
            if scope.bases and (documented := self.docs.type_of(doc, "extends")):
                scope.bases = (terms.First((documented, *scope.bases)),)
            scope.interfaces += tuple(filter(None, [self.docs.type_of(doc, "implements")]))
        return scope

    def _heritage(self, node: Node) -> None:
        scope = self.scope
        for clause in node.named_children:
            if clause.type == "implements_clause":
                scope.interfaces += tuple(filter(None, self.visit_children(clause)))
            elif base := self.with_type_arguments(self.visit(clause.child_by_field_name("value") or clause), clause):
                scope.bases += tuple(filter(None, [constructed(base)]))

    def on_interface_declaration(self, node: Node) -> Term | None:
        name = node.child_by_field_name("name")
        with self.open("type", node, self.declare(name, "interface", node, space=TYPE) if name else None) as scope:
            for child in node.named_children:
                if child.type == "extends_type_clause":
                    scope.bases += tuple(filter(None, self.visit_children(child)))
                elif child.type == "type_parameters":
                    self.visit(child)
                elif child.type == "interface_body":
                    self._members(child)
        return None

    def on_object_type(self, node: Node) -> Term | None:
        with self.open("type", node) as scope:
            clause = _mapping_in(node)
            if clause:
                return self._mapped_type(clause)
            self._members(node)
        return terms.Object(scope.index)

    def _mapped_type(self, clause: Node) -> Term | None:
        """`{ [Key in Keys as Name]: Template }`. Over another type's keys, it has that type's members."""
        scope, signature = self.scope, clause.parent or clause
        key = self.declare(clause.children[0], "type parameter", space=TYPE).name
        keys, renamed = self.visit_field(clause, "type"), self.visit_field(clause, "alias")
        template = self.visit_field(signature, "type")
        all_keys = self._bound_of(keys.name) if isinstance(keys, terms.Name) else keys
        source = all_keys.type if isinstance(all_keys, vocabulary.Keys) else None
        is_copy = (
            isinstance(template, vocabulary.Indexed)
            and terms.same_path(template.type, source)
            and terms.last_name(template.key) == key
        )
        if not is_copy:
            self.declare_hidden(vocabulary.INDEX_SIGNATURE, "field", signature).type = template
        if not source:
            return terms.Object(scope.index)
        scope.derived = vocabulary.Mapped(key, None if all_keys is keys else keys, renamed, template)
        return vocabulary.Mapping(scope.index, source)

    def _bound_of(self, name: str) -> Term | None:
        scope = self.scope
        while name not in scope.names and scope.parent != NOWHERE:
            scope = self.record.scopes[scope.parent]
        return next((one.type for one in scope.names.get(name, ()) if one.kind == "type parameter"), None)

    def on_type_alias_declaration(self, node: Node) -> Term | None:
        if name := node.child_by_field_name("name"):
            binding = self.declare(name, "type", node, space=TYPE)
            with self.open("block", node, binding):
                self.visit_field(node, "type_parameters")
                binding.type = self.visit_field(node, "value")
        return None

    def on_enum_declaration(self, node: Node) -> Term | None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name and body:
            # A namespace, since its members see each other.
            with self.open("namespace", node, self.declare(name, "enum", node)):
                for member in body.named_children:
                    if not member.is_extra:
                        binding = self._key(member.child_by_field_name("name") or member, "constant", member)
                        binding.space, binding.value = ANY, terms.External(f"{self.text(name)}.{binding.name}")
                        self.visit_field(member, "value")
        return None

    def _members(self, body: Node) -> None:
        scope, outer = self.scope, self.receiver
        for member in body.named_children:
            form = member.type
            if form == "comment":
                continue
            is_optional = any(word.type == "?" for word in member.children)
            is_static = form == "class_static_block" or any(word.type == "static" for word in member.children[:4])
            self.receiver = terms.static(terms.This(scope.index)) if is_static else terms.This(scope.index)
            if form in _METHODS:
                self._method(member, scope, Flag.STATIC.when(is_static) | Flag.OPTIONAL.when(is_optional))
            elif form in _FIELDS:
                self._field(member, Flag.STATIC.when(is_static) | Flag.OPTIONAL.when(is_optional))
            elif form in ("call_signature", "construct_signature"):
                self.signature(member, self.declare_hidden(vocabulary.CALL_SIGNATURE, "method", member))
            elif form == "index_signature":
                self._index_signature(member)
            else:
                self.visit(member)
        self.receiver = outer

    def _method(self, node: Node, holder: Scope, flags: Flag = Flag.NONE) -> Binding | None:
        if not (name := node.child_by_field_name("name")):
            return None
        before = name.prev_sibling
        is_accessor = before is not None and before.type in ("get", "set")
        kind: BindingKind = (
            "property" if is_accessor else "constructor" if self.text(name) == "constructor" else "method"
        )
        binding = self._key(name, kind, node, holder)
        binding.flags |= flags | Flag.GETTER.when(is_accessor)
        receiver = terms.This(holder.index)
        self.function(node, binding, terms.static(receiver) if Flag.STATIC in flags else receiver)
        if is_accessor:
            binding.type = self.docs.type_of(self.doc(node), "type")
        return binding

    def _field(self, node: Node, flags: Flag) -> None:
        field = node.child_by_field_name
        for decorator in node.children_by_field_name("decorator"):
            self.visit(decorator)
        if name := field("name") or field("property"):
            declared = self.visit(field("type")) or self.docs.type_of(self.doc(node), "type")
            value = self.initial_value(field("value"), node, self.receiver)
            self.adopt(self._key(name, "field", node, type=declared, value=value)).flags |= flags

    def _index_signature(self, node: Node) -> None:
        self.visit_field(node, "index_type")
        self.declare_hidden(vocabulary.INDEX_SIGNATURE, "field", node).type = self.visit_field(node, "type")

    def _key(
        self,
        key: Node,
        kind: BindingKind,
        whole: Node,
        holder: Scope | None = None,
        *,
        type: Term | None = None,
        value: Term | None = None,
    ) -> Binding:
        name, at, flags = self.text(key), key.start_byte, Flag.NONE
        if key.type == "string":
            name, at = self.unquoted(key), at + 1
        elif key.type == "computed_property_name":
            self.visit(key)
            name, flags = "".join(name.split()), Flag.HIDDEN
        end = whole.end_byte
        return self.bind(
            Binding(name, kind, at, 0, whole.start_byte, end, VALUE, flags, type, value, NOWHERE, end), holder
        )

    # Object literals

    def on_object(self, node: Node) -> Term | None:
        scope = self.add_scope("type", node)
        receiver, expected = terms.This(scope.index), terms.Expected(scope.index)
        for member in node.named_children:
            form = member.type
            if form == "pair":
                declared = self.docs.type_of(self.doc(member), "type") if self.comments else None
                value = self.initial_value(member.child_by_field_name("value"), member, receiver)
                binding = self.adopt(self._key(member.children[0], "field", member, scope, type=declared, value=value))
                self.expect(value, self._key_use(binding, expected))
            elif form == "shorthand_property_identifier":
                self._key(member, "field", member, scope, value=self.name(member, VALUE))
                self.member(expected, member, VALUE)
            elif form == "method_definition":
                if method := self._method(member, scope):
                    self.record.scopes[method.inner].expected = self._key_use(method, expected)
            elif form == "spread_element":
                scope.bases = (*filter(None, [terms.type_of(self.visit_last(member))]), *scope.bases)
                scope.derived = vocabulary.SPREAD
            else:
                self.visit(member)
        return terms.Object(scope.index)

    def _key_use(self, key: Binding, expected: Term) -> Term | None:
        """A literal's key also names a member of the type that its place calls for."""
        if Flag.HIDDEN in key.flags:
            return terms.item(expected)
        return self.mark(self.use(terms.Member(key.name, key.at, self.scope.index, VALUE, expected)), "key")


def _mapping_in(object_type: Node) -> Node | None:
    signature = next((child for child in object_type.named_children if not child.is_extra), None)
    parts = signature.named_children if signature and signature.type == "index_signature" else ()
    return next((part for part in parts if part.type == "mapped_type_clause"), None)
