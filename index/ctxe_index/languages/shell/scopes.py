"""Navigation in shell scripts. Functions and variables are global to the scripts that run in one shell."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ctxe_index.languages.shell.grammar import parse_shell
from ctxe_index.languages.shell.paths import Paths
from ctxe_index.model import terms
from ctxe_index.model.naming import Naming
from ctxe_index.model.record import Flag, Record
from ctxe_index.model.terms import Use
from ctxe_index.resolve.rules import Rules
from ctxe_index.resolve.values import Context, Entity
from ctxe_index.syntax.builder import Builder

if TYPE_CHECKING:
    from tree_sitter import Node

    from ctxe_index.resolve.resolver import Resolver

VARIABLE, COMMAND = terms.VALUE, 4


class _Lowering(Builder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._paths = Paths(source)

    def on_function_definition(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        binding = name and self.declare(name, "function", node, space=COMMAND, scope=self.record.scopes[0])
        with self.open("function", node, binding):
            self.visit_children(node)

    def on_command(self, node: Node) -> None:
        if statement := self._paths.sourced(node):
            # The last file to define a name wins.
            top = self.record.scopes[0]
            top.wildcards = (terms.Module(statement), *top.wildcards)
        name, words = node.child_by_field_name("name"), node.children_by_field_name("argument")
        called = self.text(name) if name else ""
        if name and name.children[0].type == "word":
            self.call(node, self.name(name, COMMAND))
        for child in node.named_children:
            # In `A=1 command` only the command sees the variable.
            self.visit(child.child_by_field_name("value") if child.type == "variable_assignment" else child)
        options = [self.text(word) for word in words]
        for index, word in enumerate(words):
            before = options[index - 1] if index else ""
            if called == "read" and options[index].isidentifier() and not before.endswith(("-d", "p", "-n", "-t")):
                self._assign(word, node)
            elif (called == "trap" and not index) or (called == "complete" and before == "-F"):
                inner = word.named_children[0] if word.type == "string" and word.named_child_count == 1 else word
                if inner.type in ("word", "string_content"):
                    self.name(inner, COMMAND)

    def on_declaration_command(self, node: Node) -> None:
        options = "".join(self.text(word) for word in node.named_children if word.type == "word")
        is_local = self.scope.index and node.children[0].type in ("local", "declare", "typeset") and "g" not in options
        for child in node.named_children:
            name = child.child_by_field_name("name") if child.type == "variable_assignment" else child
            if not name or name.type != "variable_name":
                self.visit(child)
            elif "f" in options.lower():
                self.name(name, COMMAND)
            elif is_local:
                self._value(child)
                self.declare(name, "variable", child, space=VARIABLE, flags=Flag.ORDERED)
            else:
                self.visit(child)

    def on_unset_command(self, node: Node) -> None:
        of_functions = any(self.text(word) == "-f" for word in node.named_children)
        for child in node.named_children:
            self.name(child, COMMAND) if of_functions and child.type == "variable_name" else self.visit(child)

    def on_variable_assignment(self, node: Node) -> None:
        self._value(node)
        name = node.child_by_field_name("name")
        if name and name.type == "subscript":
            self.visit_field(name, "index")
            name = name.child_by_field_name("name")
        if name:
            self._assign(name, node)

    def on_for_statement(self, node: Node) -> None:
        variable, *rest = node.named_children
        self._paths.forget(variable)
        self._assign(variable, variable)
        for child in rest:
            self.visit(child)

    def on_variable_name(self, node: Node) -> None:
        if not self.text(node).isdigit():
            self.name(node, VARIABLE)

    def _value(self, assignment: Node) -> None:
        if assignment.type == "variable_assignment":
            self._paths.assign(assignment)
            self.visit_field(assignment, "value")

    def _assign(self, name: Node, whole: Node) -> None:
        if self.scope.index and self.text(name) in self.scope.names:
            self.mark(self.name(name, VARIABLE), "write")
        else:
            self.declare(name, "variable", whole, space=VARIABLE, flags=Flag.ASSIGNED, scope=self.record.scopes[0])


class _ShellRules(Rules):
    naming = Naming(
        keywords=("case coproc do done elif else esac fi for function if in select then time until while"),
        sigils=("$",),
    )

    def lower(self, source: bytes, extension: str) -> Record:
        return _Lowering(source).build(parse_shell(source))

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        """A sourced file sees what the scripts that source it see."""
        if not resolver.declaring(use.name):
            return []
        seen = {context.file.path}
        paths = resolver.project.importers(seen)
        while paths:
            scripts = filter(None, map(resolver.module, sorted(paths)))
            if found := [entity for script in scripts for entity in resolver.names.in_module(script, use)]:
                return list(dict.fromkeys(found))
            seen |= paths
            paths = resolver.project.importers(paths) - seen
        return []

    def may_mean(self, use: Use, found: Sequence[Entity], declared: Entity) -> bool:
        """Scripts also come to share a shell by paths that are computed, and pass names on by `export`."""
        return not found and bool(use.space & declared.binding.space)


RULES = _ShellRules()
