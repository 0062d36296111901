"""Lowers Java's imports, types and members."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctxe_index.languages.java import grammar
from ctxe_index.languages.java.scopes.statements import Statements
from ctxe_index.languages.jvm.vocabulary import CALL_MEMBER, CONSTRUCTOR, METHOD, NAMED, jdk
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.parsing import child, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_OF_OBJECT = ("equals", "hashCode", "toString")


class Lowering(Statements):
    def on_package_declaration(self, node: Node) -> None:
        self.enter_package(grammar.path_of(node))
        for annotation in parts(node)[:-1]:
            self.visit(annotation)

    def on_import_declaration(self, node: Node) -> None:
        if not (path := grammar.path_of(node)):
            return
        if child(node, "asterisk"):
            self.wildcard(self.imported(path, TYPE))
        else:
            space = NAMED if child(node, "static") else TYPE
            self.bind_import(path[-1], self.imported(path, space), space)

    def on_uses_module_directive(self, node: Node) -> None:
        for name in parts(node):
            self.qualified(name)

    on_provides_module_directive = on_uses_module_directive

    def on_module_declaration(self, node: Node) -> None:
        self.visit_field(node, "body")

    on_requires_module_directive = on_exports_module_directive = on_opens_module_directive = Statements.skip

    # Types

    def on_class_declaration(self, node: Node) -> None:
        self.visit(child(node, "modifiers"))
        if not (name := node.child_by_field_name("name")):
            return
        binding = self.declare(name, grammar.TYPE_KINDS[node.type], node, space=TYPE, flags=_flags(node))
        # The header sees the type parameters, but not the members.
        with self.open("block", node) as header:
            self.visit_field(node, "type_parameters")
            scope = self.add_scope("type", node, binding)
            scope.type_parameters = header.type_parameters
            scope.bases = self._bases(node, scope)
        with self.inside(scope):
            self.visit(child(node, "permits"))
            self.visit_field(node, "body")
            if node.type == "record_declaration":
                self._components(node, binding)
            elif node.type == "interface_declaration":
                self._functional_method(node)

    on_interface_declaration = on_enum_declaration = on_record_declaration = on_class_declaration
    on_annotation_type_declaration = on_class_declaration

    def _bases(self, node: Node, scope: Scope) -> tuple[Term, ...]:
        listed = child(child(node, "super_interfaces", "extends_interfaces"), "type_list")
        bases = [self.visit(base) for base in parts(child(node, "superclass")) + parts(listed)]
        if node.type == "enum_declaration":
            bases.insert(0, jdk("Enum", terms.Object(scope.index)))
        elif node.type == "annotation_type_declaration":
            bases.append(jdk("Annotation"))
        return tuple(base for base in bases if base)

    def on_type_parameter(self, node: Node) -> None:
        if name := child(node, "type_identifier"):
            self.type_parameter(name, terms.union([self.visit(bound) for bound in parts(child(node, "type_bound"))]))

    def _components(self, node: Node, record: Binding) -> None:
        """Each is a field, an accessor and a parameter of the canonical constructor."""
        parameters = []
        for component in parts(node.child_by_field_name("parameters")):
            if name := grammar.parameter_name(component):
                field = self.declare(name, "field", component, space=VALUE, type=self.parameter_type(component))
                parameters.append(replace(field, flags=Flag.REST.when(component.type == "spread_parameter")))
                if not any(not function.parameters for function in self._functions_named(field.name, METHOD)):
                    self.implied_function(field, "method", METHOD, component).returns = field.type
        self.notes.components[self.scope.index] = [parameter.name for parameter in parameters]
        spelled = [terms.last_name(parameter.type) for parameter in parameters]
        compact = child(node.child_by_field_name("body"), "compact_constructor_declaration")
        for constructor in self._functions_named(record.name, CONSTRUCTOR):
            if compact and constructor.start == compact.start_byte:
                constructor.parameters = tuple(parameters)
            if [terms.last_name(parameter.type) for parameter in constructor.parameters] == spelled:
                return
        self.implied_function(record, "constructor", CONSTRUCTOR, node).parameters = tuple(parameters)

    def _functions_named(self, name: str, space: int) -> list[Scope]:
        return [self.record.scopes[found.inner] for found in self.scope.names.get(name, ()) if found.space == space]

    def _functional_method(self, interface: Node) -> None:
        abstract = {
            member.start_byte
            for member in parts(interface.child_by_field_name("body"))
            if member.type == "method_declaration" and not member.child_by_field_name("body")
        }
        methods = [
            binding
            for name, namesakes in self.scope.names.items()
            for binding in namesakes
            if binding.start in abstract and name not in _OF_OBJECT and Flag.STATIC not in binding.flags
        ]
        if len(methods) == 1:
            self.alias(methods[0], CALL_MEMBER)

    # Members

    def on_method_declaration(self, node: Node) -> None:
        self.visit(child(node, "modifiers"))
        if not (name := node.child_by_field_name("name")):
            return
        if node.type.endswith("constructor_declaration"):
            binding = self.declare(name, "constructor", node, space=CONSTRUCTOR, flags=_flags(node))
        else:
            binding = self.declare(
                name, "method" if self.scope.index else "function", node, space=METHOD, flags=_flags(node)
            )
        with self.open("function", node, binding) as scope:
            self.visit_field(node, "type_parameters")
            scope.returns = self.with_dimensions(self.visit_field(node, "type"), node)
            for part in parts(node):
                if part.type in ("formal_parameters", "throws", "annotation", "marker_annotation"):
                    self.visit(part)
            self.visit(node.child_by_field_name("body") or node.child_by_field_name("value"))

    on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration
    on_annotation_type_element_declaration = on_method_declaration

    def on_field_declaration(self, node: Node) -> None:
        written, kind = self.declared_type(node), grammar.field_kind(node)
        for declarator in node.children_by_field_name("declarator"):
            if name := declarator.child_by_field_name("name"):
                declared = self.with_dimensions(written, declarator)
                self.declare(name, kind, node, space=VALUE, flags=_flags(node), type=declared)
                self.expect(self.visit_field(declarator, "value"), terms.typed(declared))

    on_constant_declaration = on_field_declaration

    def on_enum_constant(self, node: Node) -> None:
        self.visit(child(node, "modifiers"))
        if not (name := node.child_by_field_name("name")):
            return
        enum = terms.Object(self.scope.index)
        binding = self.declare(name, "constant", node, space=VALUE, flags=Flag.STATIC, type=enum)
        self.call(node, terms.static(enum), self.arguments(node), new=True)
        if body := node.child_by_field_name("body"):
            with self.inside(self.anonymous_class(body, [enum])) as scope:
                scope.owner = binding
                self.visit(body)


def _flags(node: Node) -> Flag:
    written = grammar.modifiers(node)
    return Flag.PRIVATE.when("private" in written) | Flag.STATIC.when("static" in written)
