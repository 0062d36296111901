"""Lowers C#'s namespaces, usings, types and members."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctxe_index.languages.csharp import grammar, keys
from ctxe_index.languages.csharp.grammar import modifiers
from ctxe_index.languages.csharp.scopes.statements import StatementBuilder
from ctxe_index.languages.csharp.scopes.vocabulary import CONSTRUCTOR, GENERIC_METHOD, Extension, Usings, type_space
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term, Use
from ctxe_index.syntax.parsing import child, children, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_ACCESS = {"public", "internal", "protected"}


class Lowering(StatementBuilder):
    _extended: Binding | None = None
    """The receiver of the `extension` block that is being read."""

    # Namespaces

    def on_compilation_unit(self, node: Node) -> Term | None:
        # Top-level statements are a method's body, which the types of the file do not see.
        main = self.add_scope("block", node)
        for part in node.named_children:
            with self.inside(main if part.type == "global_statement" else self.scope):
                self.visit(part)
        return None

    def on_namespace_declaration(self, node: Node) -> Term | None:
        outer, name = self.scope, node.child_by_field_name("name")
        for word in grammar.dotted(name).split(".") if name else ():
            full = keys.joined(self._namespace(), word)
            self.scope = self.add_scope("namespace", node, Binding(word, "namespace", NOWHERE, self.scope.index, 0, 0))
            self.notes.namespaces[self.scope.index] = full
        for part in node.named_children:
            self.visit(None if part == name else part)
        self.scope = outer
        return None

    on_file_scoped_namespace_declaration = on_namespace_declaration

    def _namespace(self) -> str:
        return self.notes.namespaces.get((self.enclosing("namespace") or self.record.scopes[0]).index, "")

    def on_using_directive(self, node: Node) -> Term | None:
        if not parts(node):
            return None
        target, alias = parts(node)[-1], node.child_by_field_name("name")
        is_global = child(node, "global")
        usings = self.notes.global_usings if is_global else self.notes.usings.setdefault(self.scope.index, Usings())
        if not alias and not child(node, "static"):
            usings.namespaces.append(grammar.dotted(target))
            return None
        # A directive does not see those beside it, so its names stand in a twin of the namespace that has none.
        twin = self.add_scope("block", node)
        twin.parent, self.notes.namespaces[twin.index] = self.scope.parent, self._namespace()
        with self.inside(twin):
            meant = self.type(target)
        self.mark(terms.unapplied(meant), "import")
        if alias:
            usings.aliases.append(self.declare(alias, "import", node, space=TYPE, value=meant, scope=self._apart(node)))
        elif meant:
            usings.types.append(meant)
        return None

    def _apart(self, node: Node) -> Scope:
        """A scope that no lookup passes through. The rules find what it holds."""
        return self.add_scope("namespace", node)

    def on_attribute(self, node: Node) -> Term | None:
        written = self.type(node.child_by_field_name("name"))
        if isinstance(name := terms.unapplied(written), Use):
            self.notes.attributes.add(name.at)
        listed, given = child(node, "attribute_argument_list"), []
        for argument in parts(listed) if listed else ():
            if child(argument, "=") and (member := argument.child_by_field_name("name")):
                self.mark(self.member(terms.typed(written), member, VALUE), "write")
                self.last(argument)
            else:
                given.append(argument)
        return self.called(node, written, given, new=True)

    def _attributes(self, node: Node) -> None:
        for listed in children(node, "attribute_list"):
            self.visit(listed)

    # Types

    def _declare_type(self, node: Node, name: Node, kind: BindingKind) -> Binding:
        listed = child(node, "type_parameter_list")
        space = type_space(len(parts(listed)) if listed else 0)
        return self.declare(name, kind, node, space=space, flags=self._flags(node))

    def on_class_declaration(self, node: Node) -> Term | None:
        if not (name := node.child_by_field_name("name")):
            return self.visit_field(node, "body")
        binding = self._declare_type(node, name, grammar.type_kind(node))
        outer = self.enclosing("type")
        # The header holds what the list of bases sees: type parameters, and those of a primary constructor.
        with self.open("block", node) as head, self.open("type", node, binding) as scope:
            if Flag.PARTIAL in binding.flags:
                scope.key = f"{outer.key if outer else self._namespace()}.{binding.name}`{binding.space}"
            head.names = {parameter.name: [parameter] for parameter in self.type_parameters(node)}
            self._attributes(node)
            if listed := child(node, "parameter_list"):
                self._primary_constructor(node, name, listed, head)
            with self.inside(head):
                scope.bases = self._bases(node)
            self.visit_field(node, "body")
        return None

    on_struct_declaration = on_interface_declaration = on_class_declaration
    on_record_declaration = on_enum_declaration = on_class_declaration

    def _bases(self, node: Node) -> tuple[Term, ...]:
        bases: list[Term | None] = []
        listed = child(node, "base_list")
        for part in parts(listed) if listed else ():
            is_call = part.type == "primary_constructor_base_type"
            arguments = child(part, "argument_list") if is_call else part if part.type == "argument_list" else None
            if part != arguments:
                bases.append(self.type(part.named_children[0] if is_call else part))
            if arguments and bases:
                self.called(part, bases[-1], parts(arguments), new=True)
        return (terms.standard("Enum"),) if node.type == "enum_declaration" else tuple(filter(None, bases))

    def _primary_constructor(self, node: Node, name: Node, listed: Node, head: Scope) -> None:
        holder = self.scope
        constructor = self.declare_hidden(self.text(name), "constructor", name)
        constructor.space = CONSTRUCTOR
        with self.open("function", listed, constructor) as scope:
            self.parameters(listed)
        head.names |= scope.names
        if node.type == "record_declaration":
            holder.parameters, scope.names = scope.parameters, {}
            for parameter in scope.parameters:
                parameter.kind = "property"
                self.bind(parameter)

    def initial_value(self, declarator: Node) -> Term | None:
        """In a member's initial value, a primary constructor's parameter comes before a member of its name."""
        if self.scope.kind != "type" or not (seen := self.record.scopes[self.scope.parent].names):
            return self.last(declarator)
        with self.open("block", declarator) as scope:
            scope.names = dict(seen)
            return self.last(declarator)

    def on_delegate_declaration(self, node: Node) -> Term | None:
        if name := node.child_by_field_name("name"):
            self._attributes(node)
            binding = self._declare_type(node, name, "type")
            with self.open("block", node, binding):
                self.type_parameters(node)
                with self.open("function", node) as signature:
                    signature.returns = self.type_field(node)
                    self.parameters(node.child_by_field_name("parameters"))
            binding.type = terms.Function(signature.index)
        return None

    def on_enum_member_declaration(self, node: Node) -> Term | None:
        self._attributes(node)
        self.visit_field(node, "value")
        if name := node.child_by_field_name("name"):
            self.declare(name, "constant", node, space=VALUE, flags=Flag.STATIC, type=self.this())
        return None

    # Members

    def _flags(self, node: Node) -> Flag:
        words, owner = modifiers(node), self.scope.owner
        flags = Flag.STATIC.when(words & {"static", "const"}) | Flag.PARTIAL.when("partial" in words)
        if explicit := child(node, "explicit_interface_specifier"):
            self.type(explicit.named_children[0])
            return flags | Flag.EXPLICIT
        is_private = self.scope.kind == "type" and owner and owner.kind != "interface" and not words & _ACCESS
        return flags | Flag.PRIVATE.when(is_private or "file" in words)

    def on_field_declaration(self, node: Node) -> Term | None:
        self._attributes(node)
        if declaration := child(node, "variable_declaration"):
            self.variables(declaration, "constant" if "const" in modifiers(node) else "field", node, self._flags(node))
        return None

    on_event_field_declaration = on_field_declaration

    def on_property_declaration(self, node: Node) -> Term | None:
        if not (name := node.child_by_field_name("name")):
            return None
        binding = self.declare(name, "property", node, space=VALUE, flags=self._flags(node), type=self.type_field(node))
        if child(node, "=") and node.children[-1].type == ";":
            with self.open("block", node) as initial:
                initial.names = dict(self.record.scopes[self.record.scopes[initial.parent].parent].names)
                self.store(terms.typed(binding.type), node.child_by_field_name("value"))
        with self.open("function", node) as scope:
            scope.owner, scope.returns = binding, binding.type
            self._body(node)
        self._note_extension(binding, scope, None)
        return None

    on_event_declaration = on_property_declaration

    def on_accessor_declaration(self, node: Node) -> Term | None:
        function = self.enclosing("function")
        with self.open("block", node):
            for name in ("field",) if child(node, "get") else ("field", "value"):
                if name.encode() in (node.text or b"") and (name == "value" or not self._declares_field()):
                    self.declare_hidden(name, "import", node).type = function.returns if function else None
            self._body(node)
        return None

    def _declares_field(self) -> bool:
        holder = self.enclosing("type")
        return bool(holder and "field" in holder.names)

    def on_method_declaration(self, node: Node) -> Term | None:
        name = node.child_by_field_name("name")
        space = VALUE | (GENERIC_METHOD if child(node, "type_parameter_list") else 0)
        kind: BindingKind = "function" if node.type == "local_function_statement" else "method"
        if node.type in ("constructor_declaration", "destructor_declaration"):
            is_called = node.type == "constructor_declaration" and "static" not in modifiers(node)
            kind, space = ("constructor", CONSTRUCTOR) if is_called else ("method", 0)
        named = None if name else grammar.operator_name(node)
        if not (name := name or (named and named[1])):
            return None
        binding = self.declare(name, kind, node, space=space, flags=self._flags(node))
        if child(node, "implicit") and self.scope.owner:
            self.scope.owner.flags |= Flag.CONVERTS
        listed = node.child_by_field_name("parameters")
        with self.open("function", node, binding) as scope:
            self.type_parameters(node)
            scope.returns = self.type(node.child_by_field_name("returns") or node.child_by_field_name("type"))
            self.parameters(listed)
            self._body(node)
        first = listed and child(listed, "parameter")
        self._note_extension(binding, scope, node if first and "this" in modifiers(first) else None)
        return None

    on_local_function_statement = on_constructor_declaration = on_destructor_declaration = on_method_declaration
    on_operator_declaration = on_conversion_operator_declaration = on_indexer_declaration = on_method_declaration

    def _body(self, node: Node) -> None:
        self._attributes(node)
        for part in children(node, "constructor_initializer", "block", "accessor_list", "ERROR"):
            self.visit(part)
        self.give(self.visit(child(node, "arrow_expression_clause")))

    def on_constructor_initializer(self, node: Node) -> Term | None:
        holder, listed = self.enclosing("type"), child(node, "argument_list")
        base = holder.bases[0] if holder and holder.bases else None
        callee = base if child(node, "base") else terms.static(self.this())
        # The call is of no name, so the base's own name must not be taken for it.
        return self.called(node, callee and terms.First((callee,)), parts(listed) if listed else [], new=True)

    # Extensions

    def on_extension_declaration(self, node: Node) -> Term | None:
        receiver = child(node, "receiver_parameter")
        with self.open("block", node):
            self.type_parameters(node)
            written = receiver and self.type_field(receiver)
            if name := receiver and receiver.child_by_field_name("name"):
                self._extended = self.declare(name, "parameter", receiver, space=VALUE, type=written)
            else:
                self._extended = Binding("", "parameter", NOWHERE, self.scope.index, 0, 0, type=written)
            with self.open("type", node):
                self.visit(child(node, "extension_body"))
        self._extended = None
        return None

    def _note_extension(self, member: Binding, scope: Scope, with_this: Node | None) -> None:
        holder = self.scope
        if with_this and scope.parameters:
            reduced = self.add_scope("function", with_this)
            reduced.parameters, reduced.returns = scope.parameters[1:], scope.returns
            reduced.type_parameters = scope.type_parameters
            found = Extension(
                replace(member, inner=reduced.index), scope.parameters[0], scope.type_parameters, holder.index
            )
        elif self._extended and holder.kind == "type":
            block = self.record.scopes[holder.parent]
            found = Extension(member, self._extended, block.type_parameters, block.parent)
        else:
            return
        self.notes.extensions.setdefault(member.name, []).append(found)
