"""Lowers Kotlin's imports, classes, functions and properties."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctxe_index.languages.jvm.vocabulary import ARRAY, CALL_MEMBER, CONSTRUCTOR, METHOD, NAMED, jdk
from ctxe_index.languages.kotlin import nodes
from ctxe_index.languages.kotlin.grammar import parse_lifted
from ctxe_index.languages.kotlin.scopes.statements import Statements
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Record, Scope
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.parsing import child, children, parts

if TYPE_CHECKING:
    from tree_sitter import Node


class Lowering(Statements):
    def build(self, root: Node) -> Record:
        self.visit(root)
        scopes = self.record.scopes[:]
        for start, end in self.parsed.lifted:
            around = next(scope for scope in reversed(scopes) if scope.start <= start < scope.end or not scope.index)
            with self.inside(around):
                self.visit_children(parse_lifted(self.source, (start, end)))
        return self.record

    def on_package_header(self, node: Node) -> None:
        self.enter_package(nodes.path_of(node))

    def on_import(self, node: Node) -> None:
        if not (path := nodes.path_of(node)):
            return
        if child(node, "*"):
            self.wildcard(self.imported(path, TYPE))
        elif alias := child(node, "identifier"):
            self.declare(alias, "import", node, value=self.imported(path, NAMED))
        else:
            self.bind_import(path[-1], self.imported(path, NAMED))

    def on_type_parameters(self, node: Node) -> None:
        constraints = children(child(node.parent, "type_constraints"), "type_constraint")
        for parameter in children(node, "type_parameter"):
            if name := child(parameter, "identifier"):
                own = [other for other in constraints if self.text(parts(other)[0]) == self.text(name)]
                self.type_parameter(name, terms.union([self.visit(nodes.after(one, ":")) for one in (parameter, *own)]))

    def on_type_alias(self, node: Node) -> None:
        if name := child(node, "identifier"):
            binding = self.declare(name, "type", node, space=TYPE, flags=_flags(node))
            with self.open("block", node, binding):
                self.visit(child(node, "type_parameters"))
                binding.type = self.visit(nodes.after(node, "="))

    # Classes

    def on_class_declaration(self, node: Node) -> None:
        flags = _flags(node) | Flag.SINGLETON.when(node.type != "class_declaration")
        name = node.child_by_field_name("name") or child(node, "companion")
        if not name:
            return
        binding = self.declare(name, nodes.class_kind(node), node, space=TYPE, flags=flags)
        if name.type == "companion":
            self.scope.names["Companion"] = self.scope.names.pop(binding.name)
            binding.name = "Companion"
        outer = self.scope
        with self.open("block", node) as header:
            self.visit(child(node, "type_parameters"))
            scope = self.add_scope("type", node, binding)
            scope.type_parameters = header.type_parameters
            scope.bases = self._bases(node)
        if Flag.PER_PLATFORM in flags or (outer.kind == "type" and outer.key):
            around = outer.key if outer.kind == "type" else self.notes.package
            scope.key = f"{around}.{binding.name}"
        if binding.kind == "enum":
            scope.bases = (jdk("Enum", terms.Object(scope.index)), *scope.bases)
        if node.type == "companion_object":
            outer.companion = scope.index
        with self.inside(scope):
            self._members(node, self._primary_constructor(node, binding))
            if child(node, "fun"):
                self._functional_interface(node, binding)

    on_object_declaration = on_companion_object = on_class_declaration

    def on_object_literal(self, node: Node) -> Term | None:
        bases = self._bases(node)
        self._base_calls(node, bases)
        with self.inside(self.anonymous_class(node, bases)) as scope:
            self._members(node, scope)
        return terms.Object(scope.index)

    def _bases(self, node: Node) -> tuple[Term, ...]:
        bases = (self.visit(child(specifier, *nodes.TYPES)) for specifier in _specifiers(node))
        return tuple(base or terms.External("") for base in bases)

    def _base_calls(self, node: Node, bases: tuple[Term, ...]) -> None:
        for specifier, base in zip(_specifiers(node), bases[-len(_specifiers(node)) :], strict=False):
            if specifier.type == "constructor_invocation":
                values, labels = self.arguments(child(specifier, "value_arguments"))
                self.construct(specifier, base, values, self.labels(base, labels))
            elif specifier.type == "explicit_delegation":
                self.visit(nodes.after(specifier, "by"))

    def _primary_constructor(self, node: Node, owner: Binding) -> Scope:
        """The scope of initializers, which see its parameters."""
        members, initializers = self.scope, self.add_scope("block", node)
        initializers.end = initializers.start
        parameters, fields = [], []
        with self.inside(initializers):
            for written in nodes.class_parameters(node):
                if not (name := child(written, "identifier")):
                    continue
                declared, flags = self._parameter_type(written, "vararg" in nodes.modifiers(written))
                if nodes.is_property(written):
                    flag = _flags(written)
                    binding = self.declare(
                        name, "property", written, space=VALUE, flags=flag, type=declared, scope=members
                    )
                    fields.append(binding.name)
                else:
                    binding = self.declare(name, "parameter", written, space=VALUE, type=declared)
                self.expect(self.visit(nodes.after(written, "=")), terms.typed(declared))
                parameters.append(replace(binding, flags=flags | Flag.OPTIONAL.when(child(written, "="))))
            self._base_calls(node, members.bases)
        has_others = child(child(node, *nodes.BODIES), "secondary_constructor")
        if child(node, "primary_constructor") or (child(node, "class") and not has_others):
            self.implied_function(owner, "constructor", CONSTRUCTOR, node).parameters = tuple(parameters)
        if "data" in nodes.modifiers(node):
            self.notes.components[members.index] = fields
            copy = self.implied_function(replace(owner, name="copy"), "method", METHOD, node)
            copy.parameters = tuple(replace(parameter, flags=Flag.OPTIONAL) for parameter in parameters)
            copy.returns = self.this()
        return initializers

    def _members(self, node: Node, initializers: Scope) -> None:
        for member in parts(child(node, *nodes.BODIES)):
            if member.type == "property_declaration":
                self._property(member, initializers)
            elif member.type == "anonymous_initializer":
                with self.inside(initializers):
                    self.visit(member)
            else:
                self.visit(member)

    def _functional_interface(self, node: Node, owner: Binding) -> None:
        """It can be constructed from a lambda."""
        functions = children(child(node, *nodes.BODIES), "function_declaration")
        abstract = {function.start_byte for function in functions if not child(function, "function_body")}
        for binding in [found for named in self.scope.names.values() for found in named if found.start in abstract][:1]:
            self.alias(binding, CALL_MEMBER)
            parameter = Binding("", "parameter", owner.at, self.scope.index, 0, 0, VALUE, Flag.HIDDEN, self.this())
            self.implied_function(owner, "constructor", CONSTRUCTOR, node).parameters = (parameter,)

    def on_enum_entry(self, node: Node) -> None:
        if name := child(node, "identifier"):
            enum = terms.Object(self.scope.index)
            binding = self.declare(name, "constant", node, space=VALUE, type=enum)
            values, labels = self.arguments(child(node, "value_arguments"))
            self.call(node, terms.static(enum), values, self.labels(terms.static(enum), labels), new=True)
            if body := child(node, "class_body"):
                with self.inside(self.anonymous_class(body, [enum])) as scope:
                    scope.owner = binding
                    self._members(node, scope)

    # Functions

    def on_function_declaration(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            kind: BindingKind = "method" if self.scope.kind == "type" else "function"
            binding = self.declare(name, kind, node, space=METHOD, flags=_flags(node))
            self._function(node, binding)
            if binding.name == "invoke" and kind == "method" and Flag.EXTENSION not in binding.flags:
                self.alias(binding, CALL_MEMBER)

    def on_anonymous_function(self, node: Node) -> Term | None:
        return terms.Function(self._function(node, None).index)

    def on_secondary_constructor(self, node: Node) -> None:
        keyword, members = child(node, "constructor"), self.scope
        if not keyword or not members.owner:
            return
        binding = self.declare(keyword, "constructor", node, space=CONSTRUCTOR, flags=_flags(node))
        with self.inside(self._function(node, binding)):
            call = child(node, "constructor_delegation_call")
            values, labels = self.arguments(child(call, "value_arguments"))
            if target := child(call, "this", "super"):
                made = self.this() if target.type == "this" else next(iter(members.bases), None)
                name = members.owner.name if target.type == "this" else terms.last_name(made)
                self.delegate(target, made, name, values, self.labels(terms.static(terms.typed(made)), labels))
            self.visit(child(node, "block"))
        self.alias(binding, members.owner.name)

    def _function(self, node: Node, binding: Binding | None) -> Scope:
        with self.open("function", node, binding) as scope:
            self.visit(child(node, "type_parameters"))
            self.bind_receiver(node)
            self.visit(child(node, "function_value_parameters"))
            if node.type != "secondary_constructor":
                scope.returns = self.visit(nodes.after(node, ":"))
            self._body(node, scope)
        return scope

    def _body(self, node: Node, function: Scope) -> None:
        body = child(node, "function_body")
        value = self.visit_last(body) if body else None
        if child(body, "="):
            self.expect(value, terms.typed(function.returns))
            function.returns = function.returns or terms.type_of(value)

    def on_function_value_parameters(self, node: Node) -> None:
        is_vararg = False
        for part in parts(node):
            if part.type == "parameter_modifiers":
                is_vararg = "vararg" in self.text(part)
            elif part.type == "parameter" and (name := child(part, "identifier")):
                declared, flags = self._parameter_type(part, is_vararg)
                self.parameter(name, part, type=declared, flags=flags, space=VALUE)
                is_vararg = False
            elif self.scope.parameters:
                self.scope.parameters[-1].flags |= Flag.OPTIONAL
                self.expect(self.visit(part), terms.typed(self.scope.parameters[-1].type))

    def _parameter_type(self, node: Node, is_vararg: bool) -> tuple[Term | None, Flag]:
        declared = self.visit(nodes.after(node, ":"))
        return (jdk(ARRAY, declared), Flag.REST) if is_vararg else (declared, Flag.NONE)

    # Properties

    def on_property_declaration(self, node: Node) -> None:
        if not self.scope.index:
            self._property(node, self.scope)
        elif written := child(node, "variable_declaration", "multi_variable_declaration"):
            self.local(written, self._initial_value(node), node)

    def _initial_value(self, node: Node) -> Term | None:
        if delegate := child(node, "property_delegate"):
            return terms.part(self.visit_last(delegate), "delegate")
        return self.visit(nodes.after(node, "="))

    def _property(self, node: Node, initializers: Scope) -> None:
        variable = child(node, "variable_declaration")
        if not (name := child(variable, "identifier")):
            self.visit(nodes.after(node, "="))
            return
        kind: BindingKind = "property" if self.scope.index else "variable"
        kind = "constant" if "const" in nodes.modifiers(node) else kind
        binding = self.declare(name, kind, node, space=VALUE, flags=_flags(node))
        with self.inside(initializers):
            value = self._initial_value(node)
        if isinstance(value, terms.Object) and Flag.PRIVATE not in binding.flags:
            # Only private code sees an object literal's own type.
            value = terms.typed(next(iter(self.record.scopes[value.scope].bases), None))
        if not (Flag.EXTENSION in binding.flags or child(node, "getter", "setter")):
            binding.type = self.visit(nodes.after(variable, ":"))
            binding.value = None if binding.type else value
            self.expect(value, terms.typed(binding.type))
            return
        binding.flags |= Flag.GETTER
        with self.open("function", node, binding) as scope:
            self.visit(child(node, "type_parameters"))
            self.bind_receiver(node)
            scope.returns = self.visit(nodes.after(variable, ":")) or terms.type_of(value)
            for accessor in children(node, "getter", "setter"):
                self._accessor(accessor, scope)

    def _accessor(self, node: Node, function: Scope) -> None:
        with self.open("block", node):
            self.declare_hidden("field", "variable", node).type = function.returns
            if name := child(node, "identifier"):
                self.declare(
                    name, "variable", space=VALUE, type=self.visit(child(node, *nodes.TYPES)) or function.returns
                )
            self._body(node, function)


def _flags(node: Node) -> Flag:
    words = nodes.modifiers(node)
    flags = Flag.PRIVATE.when("private" in words) | Flag.PER_PLATFORM.when("expect" in words or "actual" in words)
    return flags | Flag.EXTENSION.when(nodes.receiver_of(node))


def _specifiers(node: Node) -> list[Node]:
    """For each base, the node that holds its type."""
    listed = parts(child(node, "delegation_specifiers"))
    return [child(specifier, "constructor_invocation", "explicit_delegation") or specifier for specifier in listed]
