"""Lowers Go's declarations and statements."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.go import grammar
from ctxe_index.languages.go.scopes.expressions import ExpressionLowering
from ctxe_index.languages.go.scopes.vocabulary import LABELS, NAMES, GoNotes
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import Term

if TYPE_CHECKING:
    from tree_sitter import Node


class Lowering(ExpressionLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.notes = self.record.notes = GoNotes()

    def on_package_clause(self, node: Node) -> None:
        self.notes.package = self.text(node.children[-1])
        self.notes.constraint = grammar.build_constraint(self.source, node)

    def on_import_spec(self, node: Node) -> None:
        name, path = node.child_by_field_name("name"), node.child_by_field_name("path")
        if not path:
            return
        package = terms.Module(grammar.import_of(path))
        if not name:
            start = node.start_byte
            binding = Binding("", "namespace", start, 0, start, node.end_byte, NAMES, Flag.HIDDEN, None, package)
            self.notes.imports.append((package.statement, binding))
        elif name.type == "dot":
            self.wildcard(package)
        elif name.type == "package_identifier":
            self.declare(name, "namespace", node, space=NAMES, value=package)

    # Functions

    def on_function_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        with self.open("function", node, name and self.declare(name, "function", node, space=NAMES)):
            self._function(node)

    def on_func_literal(self, node: Node) -> Term | None:
        with self.open("function", node) as scope:
            self._function(node)
        return terms.Function(scope.index)

    def on_method_declaration(self, node: Node) -> None:
        name, receiver = node.child_by_field_name("name"), grammar.receiver_of(node)
        if not name or not receiver:
            return
        with self.open("type", node) as extension:
            written = grammar.bare_type(receiver.child_by_field_name("type"))
            if written and (arguments := written.child_by_field_name("type_arguments")):
                for argument in arguments.named_children:
                    self.type_parameter(argument)
            extended = self.visit(grammar.type_name(written))
            parameters = [terms.Name(own, node.end_byte, extension.index, NAMES) for own in extension.type_parameters]
            extension.extends = terms.apply(extended, parameters) if parameters else extended
            with self.open("function", node, self.declare(name, "method", node)):
                for own_name in grammar.named(receiver, "name"):
                    self.local_parameter(own_name, receiver, node, terms.This(extension.index))
                self._function(node)

    def _function(self, node: Node) -> None:
        """The parameters and the body's outermost variables share one scope."""
        self.signature(node)
        if body := node.child_by_field_name("body"):
            self.visit_children(body)

    # Variables

    def on_const_declaration(self, node: Node) -> None:
        repeated: Term | None = None
        for spec in node.named_children:
            if spec.type == "const_spec" and (bindings := self._spec(spec)):
                if spec.child_by_field_name("value"):
                    repeated = terms.typed(bindings[0].type) or bindings[0].value
                else:
                    bindings[0].value = repeated

    def on_var_spec(self, node: Node) -> None:
        self._spec(node)

    def _spec(self, node: Node) -> list[Binding]:
        names, written = list(grammar.named(node, "name")), self.visit_field(node, "type")
        values = self._values(node.child_by_field_name("value"), len(names))
        return [
            self.declare(
                name,
                "constant" if node.type == "const_spec" else "variable",
                grammar.with_keyword(node),
                space=NAMES,
                flags=Flag.ORDERED.when(self.scope.index),
                type=written,
                value=None if written else value,
            )
            for name, value in zip(names, values, strict=False)
        ]

    def on_assignment_statement(self, node: Node) -> None:
        left = node.child_by_field_name("left")
        count = left.named_child_count if left else 0
        self._targets(node, self._values(node.child_by_field_name("right"), count))

    on_short_var_declaration = on_receive_statement = on_assignment_statement

    def on_inc_statement(self, node: Node) -> None:
        self.mark(self.visit_last(node), "write")

    on_dec_statement = on_inc_statement

    def on_range_clause(self, node: Node) -> None:
        ranged = self.visit_field(node, "right")
        self._targets(node, [terms.part(ranged, "key"), terms.item(ranged)])

    def _values(self, node: Node | None, count: int) -> list[Term | None]:
        """One for each of so many targets."""
        given = [child for child in node.named_children if not child.is_extra] if node else []
        given = [node] if node and node.type != "expression_list" else given
        values = [self.visit(child) for child in given]
        if count > 1 and len(given) == 1 and given[0].type in ("call_expression", "type_conversion_expression"):
            return [terms.item(values[0], position) for position in range(count)]
        return values + [None] * (count - len(values))

    def _targets(self, statement: Node, values: list[Term | None]) -> None:
        left = statement.child_by_field_name("left")
        declares = left and (operator := left.next_sibling) and operator.type == ":="
        targets = [child for child in left.named_children if not child.is_extra] if left else []
        for target, value in zip(targets, values, strict=False):
            namesakes = self.scope.names.get(self.text(target), ())
            if not declares or any(binding.space & NAMES for binding in namesakes):
                self.mark(self.visit(target), "write")
            elif self.text(target) != "_":
                self.declare(target, "variable", statement, space=NAMES, flags=Flag.ORDERED, value=value)

    # Control

    def on_block(self, node: Node) -> None:
        with self.open("block", node):
            self.visit_children(node)

    on_if_statement = on_for_statement = on_expression_switch_statement = on_block
    on_expression_case = on_default_case = on_communication_case = on_block

    def on_type_switch_statement(self, node: Node) -> None:
        with self.open("block", node) as scope:
            self.visit_field(node, "initializer")
            subject, alias = node.child_by_field_name("value"), node.child_by_field_name("alias")
            value, variable = self.visit(subject), None
            if alias and subject:
                binding = self.declare(alias, "variable", space=NAMES, flags=Flag.ORDERED, value=value)
                binding.since = subject.end_byte + 1
                variable = terms.Name(binding.name, binding.since, scope.index, NAMES)
            for case in node.named_children:
                if case.type in ("type_case", "default_case"):
                    self._type_case(case, variable)

    def _type_case(self, case: Node, variable: Term | None) -> None:
        with self.open("block", case), self.branching(case.end_byte):
            tested = [self.visit(written) for written in grammar.named(case, "type")]
            if len(tested) == 1:
                self.assume(variable, terms.typed(tested[0]), case.start_byte)
            for child in case.named_children:
                if child.type == "statement_list":
                    self.visit(child)

    def on_labeled_statement(self, node: Node) -> None:
        label, *rest = node.named_children
        self.declare(label, "constant", space=LABELS, scope=self.enclosing("function"))
        for statement in rest:
            self.visit(statement)

    def on_label_name(self, node: Node) -> None:
        self.name(node, LABELS)
