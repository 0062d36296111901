"""Lowers Rust's items."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ctxe_index.languages.rust import grammar
from ctxe_index.languages.rust.imports import CRATE
from ctxe_index.languages.rust.scopes.arguments import MacroLowering
from ctxe_index.languages.rust.scopes.vocabulary import FIELD, ITEMS, MACRO, METHOD, CrateRoot, Glob, RustNotes
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.record import Binding, BindingKind, Flag, Scope
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Term

if TYPE_CHECKING:
    from tree_sitter import Node

_PUB = re.compile(rb"pub\b")
_AS_ARGUMENTS = ("Item", "Target", "Output")


class Lowering(MacroLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._inline: tuple[str, ...] = ()
        self.notes = self.record.notes = RustNotes()

    def bind(self, binding: Binding, scope: Scope | None = None) -> Binding:
        if _PUB.match(self.source, binding.start):
            binding.flags |= Flag.PUBLIC
        return super().bind(binding, scope)

    # Modules

    def on_mod_item(self, node: Node) -> None:
        if not (name := node.child_by_field_name("name")):
            return
        flags, body = Flag.MACRO_USE.when(_has_attribute(node, "macro_use")), node.child_by_field_name("body")
        if not body:
            statements = grammar.module_imports(node, grammar.plain_name(name), self._inline)
            module = self.mark(self.spelled(terms.union(map(terms.Module, statements)), name), "import")
            self.declare(name, "import", node, space=TYPE, flags=flags, value=module)
            return
        outer = self.module, self._inline
        with self.open("namespace", node, self.declare(name, "namespace", node, space=TYPE, flags=flags)) as scope:
            scope.parent = NOWHERE  # A module does not see the names around it.
            self.module, self._inline = scope, (*self._inline, grammar.plain_name(name))
            self.visit(body)
        self.module, self._inline = outer

    def on_extern_crate_declaration(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            statement = Import(self.text(name), name.start_point[0] + 1, self._inline, CRATE)
            crate = CrateRoot() if statement.specifier == "self" else terms.Module(statement)
            flags, alias = Flag.MACRO_USE.when(_has_attribute(node, "macro_use")), node.child_by_field_name("alias")
            value = self.mark(self.spelled(crate, name), "import")
            self.declare(alias or name, "import", node, space=TYPE, flags=flags, value=value)

    def on_use_declaration(self, node: Node) -> None:
        self._use_tree(node.child_by_field_name("argument"), None, node)

    def _use_tree(self, node: Node | None, prefix: Term | None, whole: Node) -> None:
        if node is None or node.is_extra:
            return
        if node.type == "use_list":
            for child in node.named_children:
                self._use_tree(child, prefix, whole)
        elif node.type == "scoped_use_list":
            self._use_tree(node.children[-1], self._use_path(node.child_by_field_name("path"), prefix, TYPE), whole)
        elif node.type == "use_wildcard":
            glob = Glob(self._use_path(next(iter(node.named_children), None), prefix, TYPE))
            self.wildcard(glob)
            if _PUB.match(self.source, whole.start_byte):
                self.notes.public_globs.append(glob)
        else:
            alias = node.child_by_field_name("alias")
            value = self._use_path(node.child_by_field_name("path") if alias else node, prefix, ITEMS)
            name = alias or node.child_by_field_name("name") or node
            if name.type != "self":
                self.declare(name, "import", whole, space=ITEMS, value=value)
            elif own_name := terms.last_name(value):
                binding = self.declare_hidden(own_name, "import", whole, value=value)
                binding.at, binding.space = name.start_byte, TYPE

    def _use_path(self, node: Node | None, prefix: Term | None, space: int) -> Term | None:
        if node is None:
            return prefix
        if node.type == "scoped_identifier":
            prefix, node = self._use_path(node.child_by_field_name("path"), prefix, TYPE), node.children[-1]
        return self.mark(self.segment(prefix, node, space) if prefix else self.path(node, space), "import")

    def on_macro_definition(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            self.declare(
                name, "macro", node, space=MACRO, flags=Flag.MACRO_EXPORT.when(_has_attribute(node, "macro_export"))
            )
        for rule in node.named_children[1:]:
            self.visit(rule)

    # Functions and values

    def on_function_item(self, node: Node) -> None:
        name, parameters = node.child_by_field_name("name"), node.child_by_field_name("parameters")
        kind: BindingKind = "method" if self.scope.kind == "type" else "function"
        takes_self = parameters and any(
            one.type == "self_parameter" or one.children[0].type == "self" or self.text(one).startswith("mut self")
            for one in parameters.named_children
            if one.child_count
        )
        space = VALUE | (MACRO if _has_attribute(node, "proc_macro") else 0) | (METHOD if takes_self else 0)
        with self.open("function", node, name and self._item(name, kind, node, space)) as scope:
            self.generics(node)
            for parameter in parameters.named_children if parameters else ():
                if parameter.type == "parameter":
                    self.function_parameter(parameter)
                elif parameter.type == "self_parameter":
                    self.declare(parameter.children[-1], "parameter", parameter, space=VALUE, type=self.this())
                    for lifetime in parameter.named_children[:-1]:
                        self.visit(lifetime)
            scope.returns = self.visit_field(node, "return_type")
            self.expect(self.visit_field(node, "body"), terms.typed(scope.returns))

    on_function_signature_item = on_function_item

    def on_const_item(self, node: Node) -> None:
        written = self.visit_field(node, "type")
        if name := node.child_by_field_name("name"):
            self._item(name, "constant" if node.type == "const_item" else "variable", node, VALUE).type = written
        self.visit_field(node, "value")

    on_static_item = on_const_item

    def on_type_item(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            binding = self._item(name, "type", node, TYPE)
            with self.open("block", node, binding):
                self.generics(node)
                binding.type = self.visit_field(node, "type") or self.visit_field(node, "bounds")

    on_associated_type = on_type_item

    def _item(self, name: Node, kind: BindingKind, node: Node, space: int) -> Binding:
        """In the impl of a trait, its name is also a use of the trait's item."""
        if self.scope.extends and self.scope.bases:
            self.mark(self.member(terms.typed(self.scope.bases[0]), name, space), "key")
        return self.declare(name, kind, node, space=space)

    # Types

    def on_struct_item(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if not name:
            return
        is_value = not body or body.type == "ordered_field_declaration_list"
        binding = self.declare(name, grammar.TYPE_KINDS[node.type], node, space=TYPE | VALUE if is_value else TYPE)
        with self._type_scope(node, name, binding) as scope:
            if supertraits := self.visit_field(node, "bounds"):
                scope.bases = (supertraits,)
            self.visit(body)

    on_union_item = on_enum_item = on_trait_item = on_struct_item

    def on_impl_item(self, node: Node) -> None:
        if not (written := node.child_by_field_name("type")):
            return
        with self._type_scope(node, written, None) as scope:
            extended, trait = self.visit(written), self.visit_field(node, "trait")
            scope.extends = extended or terms.External("")
            # Its parameters take the arguments of the type that it extends, in the order in which that names them.
            given = extended.arguments if isinstance(extended, terms.Apply | terms.Standard) else ()
            scope.type_parameters = tuple(term.name if isinstance(term, terms.Name) else "" for term in given)
            scope.bases = (trait,) if trait else ()
            self.visit_field(node, "body")
            associated = [binding.type for name in _AS_ARGUMENTS for binding in scope.names.get(name, ())]
            if trait and associated:
                generic, arguments = (trait.generic, trait.arguments) if isinstance(trait, terms.Apply) else (trait, ())
                scope.bases = (terms.Apply(generic, (*arguments, *associated)),)

    @contextmanager
    def _type_scope(self, node: Node, own_type: Node, owner: Binding | None) -> Iterator[Scope]:
        with self.open("block", node):
            own = self.declare_hidden("Self", "type", own_type)
            with self.open("type", node, owner) as scope:
                own.type = terms.This(scope.index)
                self.generics(node)
                yield scope

    def on_field_declaration(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            self.declare(name, "field", node, space=FIELD, type=self.visit_field(node, "type"))

    def on_ordered_field_declaration_list(self, node: Node) -> None:
        for position, written in enumerate(node.children_by_field_name("type")):
            field = self.declare_hidden(str(position), "field", written)
            field.space, field.type = FIELD, self.visit(written)

    def on_enum_variant(self, node: Node) -> None:
        name, body, enum = node.child_by_field_name("name"), node.child_by_field_name("body"), self.scope
        self.visit_field(node, "value")
        if not name:
            return
        binding = self.declare(name, "constant", node, space=VALUE | TYPE)
        if body and body.type == "ordered_field_declaration_list":
            with self.open("function", node, binding) as scope:
                for written in body.children_by_field_name("type"):
                    self.positional(written, "", self.visit(written))
            parameters = [terms.Name(own, node.start_byte, enum.index, TYPE) for own in enum.type_parameters]
            scope.returns = terms.apply(terms.Object(enum.index), parameters)
            return
        binding.type = terms.Object(enum.index)
        if body:
            with self.open("type", node, binding):
                self.visit(body)


def _has_attribute(item: Node, name: str) -> bool:
    return any(name in written for written in grammar.attributes(item))
