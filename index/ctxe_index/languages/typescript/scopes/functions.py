"""Lowers functions, signatures and the patterns that bind names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.conditions import Conditions
from ctxe_index.languages.typescript.scopes.jsdoc import Tag
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope, TypeGuard
from ctxe_index.model.terms import NOWHERE, VALUE, Term
from ctxe_index.syntax.conditions import Test

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_PROPERTY_MODIFIERS = ("accessibility_modifier", "override_modifier", "readonly")


class Functions(Conditions):
    def __init__(self, source: bytes, *, is_javascript: bool) -> None:
        super().__init__(source, is_javascript=is_javascript)
        self.next_receiver: Term | None = None
        """What `this` will be in the function expression that is about to be visited."""
        self._own_receiver: Scope | None = None
        """The plain function that is being read, which is a constructor if it uses `this`."""
        self._returned: list[Term | None] = []
        self._yielded: list[Term | None] = []
        self._expected_result: Term | None = None

    def on_this(self, node: Node) -> Term | None:
        if self.receiver or not self._own_receiver:
            return self.receiver
        constructed = terms.This(self.companion_of(self._own_receiver).index) if self.is_javascript else None
        return terms.first(vocabulary.ExpectedThis(self._own_receiver.index), constructed)

    def companion_of(self, function: Scope) -> Scope:
        """The scope of a function's own properties, and of those of what it constructs."""
        scopes = self.record.scopes
        if function.companion == NOWHERE:
            function.companion = len(scopes)
            scopes.append(
                Scope("type", len(scopes), function.index, function.start, function.start, {}, function.owner)
            )
        return scopes[function.companion]

    def on_function_declaration(self, node: Node) -> Term | None:
        name = node.child_by_field_name("name")
        # In JavaScript a function is also the type of what it constructs.
        space = terms.ANY if self.is_javascript else VALUE
        self.function(node, self.declare(name, "function", node, space=space) if name else None, None)
        return None

    on_generator_function_declaration = on_function_signature = on_function_declaration

    def on_function_expression(self, node: Node) -> Term | None:
        receiver, self.next_receiver = self.next_receiver, None
        scope = self.function(node, None, receiver)
        if (name := node.child_by_field_name("name")) and self.text(name) not in scope.names:
            self.declare(name, "function", node, space=VALUE, scope=scope).inner = scope.index
        return terms.Function(scope.index)

    on_generator_function = on_function_expression

    def on_arrow_function(self, node: Node) -> Term | None:
        return terms.Function(self.signature(node, None).index)

    on_function_type = on_constructor_type = on_arrow_function

    def function(self, node: Node, owner: Binding | None, receiver: Term | None) -> Scope:
        """A function that has a `this` of its own."""
        outer = self.receiver, self._own_receiver
        self.receiver = terms.typed(self.docs.type_of(self.doc(node), "this")) or receiver
        scope = self.signature(node, owner, has_this=True)
        self.receiver, self._own_receiver = outer
        return scope

    def signature(self, node: Node, owner: Binding | None, *, has_this: bool = False) -> Scope:
        field, doc = node.child_by_field_name, self.doc(node)
        outer = self._returned, self._yielded, self._expected_result, self.receiver
        self._returned, self._yielded = [], []
        with self.open("function", node, owner) as scope:
            self._own_receiver = scope if has_this else self._own_receiver
            self.visit(field("type_parameters"))
            self.docs.templates(doc)
            listing = field("parameters")
            for parameter in listing.named_children if listing else node.children_by_field_name("parameter"):
                if not parameter.is_extra:
                    self._parameter(parameter, doc)
            annotation, body = field("return_type") or field("type"), field("body")
            declared = self._result_type(annotation) if annotation else self.docs.type_of(doc, "returns")
            scope.expected = terms.typed(self.docs.type_of(doc, "type"))
            is_async = body is not None and any(child.type == "async" for child in node.children[:4])
            expected = terms.typed(declared) or terms.Returned(scope.index)
            self._expected_result = terms.unwrap(expected) if is_async else expected
            if body and body.type == "statement_block":
                self.visit_children(body)
            elif body:
                test = self.test(body)
                self._return(test.term)
                if not annotation and node.parent and node.parent.type == "arguments":
                    self._infer_predicate(test)
            if body:
                self.record.repeated.append(node.byte_range)
            scope.returns = declared if annotation else terms.first(declared, self._inferred(is_async=is_async))
        self._returned, self._yielded, self._expected_result, self.receiver = outer
        return scope

    def _infer_predicate(self, test: Test) -> None:
        """A callback that only tests its parameter is a type guard, as in `filter(shape => shape.kind === "box")`."""

        for subject, value in test.if_true:
            is_inexact = isinstance(value, vocabulary.Having) and value.compared == "truthy"
            if value and not is_inexact and any(terms.is_name(subject, one.name) for one in self.scope.parameters[:1]):
                self.scope.guard = TypeGuard(0, terms.type_of(value))

    def _inferred(self, *, is_async: bool) -> Term | None:
        if self._yielded:
            return terms.standard("Generator", terms.type_of(terms.union(self._yielded)))
        result = terms.union(self._returned)
        return terms.standard("Promise", terms.type_of(terms.unwrap(result))) if is_async else terms.type_of(result)

    def _result_type(self, annotation: Node) -> Term | None:
        node = annotation
        while node.type in ("type_predicate_annotation", "asserts_annotation", "asserts") and node.named_child_count:
            node = node.named_children[-1]
        if node.type != "type_predicate":
            return self.visit(node)
        name = terms.last_name(self.visit_field(node, "name"))
        position = next((at for at, other in enumerate(self.scope.parameters) if other.name == name), NOWHERE)
        self.scope.guard = TypeGuard(position, self.visit_field(node, "type"))
        return vocabulary.BOOLEAN

    def on_return_statement(self, node: Node) -> Term | None:
        self._return(self.visit_last(node))
        return None

    def _return(self, value: Term | None) -> None:
        self._returned.append(value)
        self.expect(value, self._expected_result)

    def on_yield_expression(self, node: Node) -> Term | None:
        value = self.visit_last(node)
        self._yielded.append(terms.element(value) if node.child_count > 2 else value)
        return None

    def _parameter(self, node: Node, doc: list[Tag]) -> None:
        field, scope = node.child_by_field_name, self.scope
        pattern, declared, default, is_property = node, None, None, False
        if node.type in ("required_parameter", "optional_parameter"):
            pattern, declared, default = field("pattern") or node, self.visit(field("type")), field("value")
            for child in node.children:
                is_property |= child.type in _PROPERTY_MODIFIERS
                if child.type == "decorator":
                    self.visit(child)
        elif node.type == "assignment_pattern":
            pattern, default = field("left") or node, field("right")
        if pattern.type == "this":
            self.receiver = self.notes.receivers[scope.index] = terms.typed(declared)
            return
        flags = Flag.OPTIONAL.when(default or node.type == "optional_parameter" or self.is_javascript)
        if pattern.type == "rest_pattern" and pattern.named_child_count:
            pattern, flags = pattern.named_children[-1], Flag.REST
        is_name = pattern.type == "identifier"
        if self.comments and not declared:
            inline = self.doc(node) if node.start_byte != scope.start else []
            listed = [tag.name for tag in doc if tag.word == "param" and "." not in tag.name]
            name = self.text(pattern) if is_name else "".join(listed[len(scope.parameters) :][:1])
            declared = self.docs.type_of(doc, "param", name) or self.docs.type_of(inline, "type")
        value = self.visit(default)
        if is_name:
            binding = self.declare(pattern, "parameter", node, space=VALUE, flags=flags, type=declared, value=value)
        else:
            binding = self.declare_hidden(f"#{len(scope.parameters)}", "parameter", node, value=value)
            binding.type, binding.flags = declared, binding.flags | flags
            self.destructure(
                pattern, terms.Name(binding.name, node.end_byte, scope.index, VALUE), "parameter", node, scope
            )
        scope.parameters += (binding,)
        if is_property and is_name:
            holder = self.record.scopes[scope.parent]
            self.declare(pattern, "field", node, space=VALUE, type=declared, value=value, scope=holder)

    def destructure(
        self, pattern: Node, value: Term | None, kind: BindingKind | None, whole: Node, scope: Scope
    ) -> None:
        """Bind a pattern's names to the parts of a value. With no kind they are assigned to, not declared."""
        form = pattern.type
        if form in _NAMES and kind:
            self.declare(pattern, kind, whole, space=VALUE if kind != "import" else terms.ANY, value=value, scope=scope)
        elif form in ("assignment_pattern", "object_assignment_pattern"):
            default = self.visit_field(pattern, "right")
            self.expect(default, value)
            value = value if kind == "import" else terms.first(value, default)
            self.destructure(pattern.children[0], value, kind, whole, scope)
        elif form == "object_pattern":
            for part in pattern.named_children:
                self._destructure_property(part, value, kind, whole, scope)
        elif form == "array_pattern":
            position = 0
            for part in pattern.children:
                position += part.type == ","
                if part.is_named and not part.is_extra:
                    taken = value if part.type == "rest_pattern" else terms.element(value, position)
                    self.destructure(part, taken, "variable" if kind == "import" else kind, whole, scope)
        elif form == "rest_pattern" and pattern.named_child_count:
            self.destructure(pattern.named_children[-1], value, "variable" if kind == "import" else kind, whole, scope)
        else:
            self.assign(self.name(pattern, VALUE) if form in _NAMES else self.visit(pattern), value, whole.end_byte)

    def _destructure_property(
        self, part: Node, value: Term | None, kind: BindingKind | None, whole: Node, scope: Scope
    ) -> None:
        if part.is_extra:
            return
        if part.type != "rest_pattern":
            key = part.children[0] if part.child_count else part
            if key.type in ("property_identifier", "shorthand_property_identifier_pattern"):
                value = self.member(value, key, VALUE)
                if kind == "import":
                    self.mark(value, "import")
            else:
                value = vocabulary.Indexed(terms.type_of(value), terms.type_of(self.visit(key)))
        self.destructure(part.children[-1] if part.type == "pair_pattern" else part, value, kind, whole, scope)
