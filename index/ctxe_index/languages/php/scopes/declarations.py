"""Lowers classes, their members, and functions."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ctxe_index.languages.php import grammar
from ctxe_index.languages.php.scopes.doc_comments import DocComment, Typed
from ctxe_index.languages.php.scopes.naming import Naming
from ctxe_index.languages.php.scopes.vocabulary import (
    CONSTANT,
    FUNCTION,
    METHOD,
    PROPERTY,
    STATIC_PROPERTY,
    VARIABLE,
    Documented,
)
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import TYPE, Term, Use

if TYPE_CHECKING:
    from tree_sitter import Node


_VAGUE = (None, terms.standard("array"))


@dataclass
class Frame:
    """The function that is being lowered."""

    variables: set[str] = field(default_factory=set)
    results: list[Term | None] = field(default_factory=list)
    yielded: list[Term | None] = field(default_factory=list)


class Declarations(Naming):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.frame = Frame()
        self.properties_set: list[tuple[Node, Node, Term | None]] = []
        """The name, the whole and the value of each `$this->name = value` in the current class."""

    # Classes

    def on_class_declaration(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            kind = grammar.TYPE_KINDS[node.type]
            self._class(node, self.declare(name, kind, node, space=TYPE, scope=self.namespace_scope))

    on_interface_declaration = on_trait_declaration = on_enum_declaration = on_class_declaration

    def on_anonymous_class(self, node: Node) -> Term:
        self.visit(grammar.child_typed(node, "arguments"))
        return terms.Object(self._class(node, None).index)

    def _class(self, node: Node, binding: Binding | None) -> Scope:
        doc, outer = self.doc_of(node), self.properties_set
        self.properties_set = []
        with self.open("type", node, binding) as scope:
            self.visit_field(node, "attributes")
            self._templates(doc)
            extended = self._bases(grammar.child_typed(node, "base_clause"), doc)
            self.parents[scope.index] = extended[0] if extended else None
            implemented = self._bases(grammar.child_typed(node, "class_interface_clause"), doc)
            self.visit_field(node, "body")
            scope.bases += (*extended, *implemented)
            self._documented_members(doc)
            self._assigned_properties()
        self.properties_set = outer
        return scope

    def _bases(self, clause: Node | None, doc: DocComment) -> list[Term]:
        """With the type arguments that the comment gives them."""
        tags = doc.typed("extends", "implements", "use", "template-extends", "template-implements")
        written = [tag.type.type if isinstance(tag.type, Documented) else tag.type for tag in tags if tag.type]
        given = {
            terms.last_name(term): term.arguments for term in written if isinstance(term, terms.Apply | terms.Standard)
        }
        named = [self.global_name(name, TYPE) for name in grammar.parts_of(clause) if name.type in grammar.NAMES]
        return [terms.Apply(base, given[base.name]) if base.name in given else base for base in named]

    def _templates(self, doc: DocComment) -> None:
        for tag in doc.templates():
            if tag.name not in self.scope.type_parameters:
                self._declare_documented(tag, "type parameter", TYPE)
                self.scope.type_parameters += (tag.name,)

    def _documented_members(self, doc: DocComment) -> None:
        for tag in doc.typed("property", "property-read", "property-write"):
            if tag.name and not self._own(tag.name, PROPERTY):
                self._declare_documented(tag, "property", PROPERTY)
        for tag in doc.methods():
            if not self._own(tag.name, METHOD):
                method = self._declare_documented(tag._replace(type=None), "method", METHOD)
                method.inner = len(self.record.scopes)
                inside = Scope("function", method.inner, self.scope.index, method.start, method.end, returns=tag.type)
                self.record.scopes.append(inside)

    def _declare_documented(self, tag: Typed, kind: BindingKind, space: int) -> Binding:
        start, end = self.source.rfind(b"@", 0, tag.at), tag.at + len(tag.name.encode())
        end = max(end, self.source.find(b"\n", end))
        return self.bind(Binding(tag.name, kind, tag.at, 0, start, end, space, type=tag.type))

    def _assigned_properties(self) -> None:
        """A property with no type holds what its class assigns to it."""
        for name, whole, value in self.properties_set:
            held = self._own(self.text(name), PROPERTY)
            held = held or self.declare(name, "field", whole, space=PROPERTY, flags=Flag.FALLBACK)
            held.value = terms.union([held.value, value])

    def _own(self, name: str, space: int) -> Binding | None:
        return next((binding for binding in self.scope.names.get(name, ()) if binding.space == space), None)

    def on_use_declaration(self, node: Node) -> None:
        traits = self._bases(node, self.doc_of(node))
        self.scope.bases += tuple(traits)
        for clause in grammar.parts_of(grammar.child_typed(node, "use_list")):
            first, *rest = grammar.parts_of(clause) or [clause]
            method = self.member(terms.typed(terms.union(traits)), first, METHOD) if first.type == "name" else None
            if len(parts := grammar.parts_of(first)) == 2:
                method = self.member(self.instance_of(parts[0]), parts[1], METHOD)
            for name in (part for part in rest if method and part.type in grammar.NAMES):
                if clause.type == "use_as_clause":
                    self.declare(name, "import", clause, space=METHOD, value=method)
                elif method:
                    self.type_named(name)
                    self.alias(method.name, clause, method)

    def alias(self, name: str, whole: Node, method: Term | None) -> None:
        start, end = whole.byte_range
        self.bind(Binding(name, "import", start, 0, start, end, METHOD, Flag.HIDDEN, value=method))

    # Constants and properties

    def on_const_declaration(self, node: Node) -> None:
        self._elements(node, "constant", CONSTANT)

    def on_property_declaration(self, node: Node) -> None:
        is_static = any(child.type == "static_modifier" for child in node.children)
        self._elements(node, "field", STATIC_PROPERTY if is_static else PROPERTY)

    def _elements(self, node: Node, kind: BindingKind, space: int) -> None:
        documented = list(self.doc_of(node).types("var").values())
        written = terms.first(*documented[-1:], self.visit_field(node, "type"))
        home = self.scope if self.scope.kind == "type" else self.namespace_scope
        for child in grammar.parts_of(node):
            if child.type in ("attribute_list", "property_hook_list"):
                self.visit(child)
            elif child.type.endswith("_element") and (name := grammar.bare_name((parts := grammar.parts_of(child))[0])):
                value = terms.union(map(self.visit, parts[1:]))
                self.declare(name, kind, node, space=space, type=written, value=value, scope=home)

    def on_enum_case(self, node: Node) -> None:
        self.visit_field(node, "attributes")
        self.visit_field(node, "value")
        if name := node.child_by_field_name("name"):
            self.declare(name, "constant", node, space=CONSTANT, value=self.this())

    # Functions

    def on_function_definition(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            self._function(node, self.declare(name, "function", node, space=FUNCTION, scope=self.namespace_scope))

    def on_method_declaration(self, node: Node) -> None:
        if not (name := node.child_by_field_name("name")):
            return
        # A trait's abstract method only asks for one, which the class may inherit.
        asks = self.scope.owner and self.scope.owner.kind == "trait" and not node.child_by_field_name("body")
        kind: BindingKind = "constructor" if self.text(name).lower() == grammar.CONSTRUCTOR else "method"
        method = self.declare(name, kind, node, space=METHOD, flags=Flag.FALLBACK.when(asks))
        scope = self._function(node, method)
        if kind == "constructor":
            return
        # What its own types leave open, the overridden method's comment may say.
        overridden = terms.attribute(terms.super_of(self.this()), method.name, METHOD)
        call = terms.invoke(overridden, *[None] * len(scope.parameters))
        if scope.returns in _VAGUE:
            scope.returns = terms.first(terms.type_of(call), scope.returns)
        for position, parameter in enumerate(scope.parameters):
            if call and parameter.type in _VAGUE:
                parameter.type = terms.first(terms.Parameter(call, position), parameter.type)

    def on_anonymous_function(self, node: Node) -> Term:
        captured = grammar.parts_of(grammar.child_typed(node, "anonymous_function_use_clause"))
        names = {use.name for variable in captured if isinstance(use := self.visit(variable), Use)}
        return terms.Function(self._function(node, None, Frame(names)).index)

    def on_arrow_function(self, node: Node) -> Term:
        return terms.Function(self._function(node, None, Frame(set(self.frame.variables))).index)

    def on_property_hook(self, node: Node) -> None:
        self._function(node, None)

    def _function(self, node: Node, binding: Binding | None, frame: Frame | None = None) -> Scope:
        doc, outer = self.doc_of(node), self.frame
        self.frame = frame = frame or Frame()
        with self.open("function", node, binding) as scope:
            self.visit_field(node, "attributes")
            self._templates(doc)
            documented = doc.types("param")
            for parameter in grammar.parts_of(node.child_by_field_name("parameters")):
                self._parameter(parameter, documented)
            written = terms.first(doc.types("return").get(""), self.visit_field(node, "return_type"))
            frame.results.append(self.visit_field(node, "body"))
            if frame.yielded:
                frame.results = [terms.standard("array", terms.type_of(terms.union(frame.yielded)))]
            scope.returns = written or terms.type_of(terms.union(frame.results))
        self.frame = outer
        return scope

    def _parameter(self, node: Node, documented: dict[str, Term]) -> None:
        if not (name := grammar.bare_name(node.child_by_field_name("name"))):
            return
        self.visit_field(node, "attributes")
        own = self.doc_of(node).types("var").values()
        written = terms.first(*own, documented.get(self.text(name)), self.visit_field(node, "type"))
        flags = Flag.OPTIONAL.when(self.visit_field(node, "default_value"))
        if node.type == "variadic_parameter":
            written, flags = terms.standard("array", written), Flag.REST
        self.frame.variables.add(self.parameter(name, node, type=written, flags=flags, space=VARIABLE).name)
        if node.type == "property_promotion_parameter" and (home := self.enclosing("type")):
            self.declare(name, "field", node, space=PROPERTY, type=written, scope=home)
            self.visit(grammar.child_typed(node, "property_hook_list"))

    def on_return_statement(self, node: Node) -> None:
        self.frame.results += self.visit_children(node)

    def on_yield_expression(self, node: Node) -> None:
        for part in grammar.parts_of(node):
            is_one = part.type == "array_element_initializer"
            self.frame.yielded.append(self.visit_last(part) if is_one else terms.element(self.visit(part)))
