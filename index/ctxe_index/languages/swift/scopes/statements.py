"""Lowers Swift's statements, patterns and closures: all that declares local names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctxe_index.languages.swift.grammar import code_in, parts, split
from ctxe_index.languages.swift.scopes.expressions import ExpressionBuilder
from ctxe_index.languages.swift.scopes.vocabulary import Payload, Spread
from ctxe_index.model import terms
from ctxe_index.model.record import Flag, Scope
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.syntax.parsing import child, children

if TYPE_CHECKING:
    from tree_sitter import Node


class StatementBuilder(ExpressionBuilder):
    def on_statements(self, node: Node) -> Term | None:
        """A lone expression is the value of its body."""
        with self.open("block", node):
            values = self.visit_children(node)
        return values[0] if len(values) == 1 else None

    def on_assignment(self, node: Node) -> Term | None:
        target = self.mark(self.visit_field(node, "target"), "write")
        self.expect(self.visit_field(node, "result"), target)
        return None

    def on_directly_assignable_expression(self, node: Node) -> Term | None:
        return self.visit_last(node)

    def on_control_transfer_statement(self, node: Node) -> Term | None:
        if node.children[0].type == "return":
            self.give(self.visit_last(node))
        elif node.children[0].type not in ("break", "continue"):
            self.visit_children(node)
        return None

    def give(self, result: Term | None) -> None:
        """A result of the current function."""
        if (function := self.enclosing("function")) and result:
            self.expect(result, terms.typed(function.returns) if function.owner else terms.Returned(function.index))
            if not function.owner:
                function.returns = function.returns or terms.type_of(result)

    # Conditions

    def on_if_statement(self, node: Node) -> Term | None:
        head, *otherwise = split(code_in(node)[1:], "else")
        with self.open("block", node):
            value = self._conditions(head)
        return terms.first(value, *(self.visit(part) for rest in otherwise for part in rest if part.is_named))

    on_while_statement = on_if_statement

    def on_guard_statement(self, node: Node) -> Term | None:
        head, *otherwise = split(code_in(node)[1:], "else")
        with self.open("block", node) as conditions:
            self._conditions(head)
        for part in otherwise[0] if otherwise else ():
            self.visit(part)
        for bindings in conditions.names.values():
            # Its value is looked up from where it was written, so the copy may stand in the outer scope.
            self.bind(replace(bindings[-1], since=node.end_byte))
        return None

    def _conditions(self, tokens: Sequence[Node]) -> Term | None:
        """The clauses before a body, and the body. The grammar gives the clauses no nodes of their own."""
        head, *body = split(tokens, "{")
        for clause in filter(None, split(head, ",")):
            if clause[0].type not in ("case", "value_binding_pattern"):
                for part in clause:
                    self.visit(part)
                continue
            pattern, *given = split(clause, "=")
            value = self.visit(given[0][-1]) if given and given[0] else None if given else self._shadowed(pattern)
            self.match(pattern, value if clause[0].type == "case" else terms.unwrap(value), clause[-1].end_byte)
        return terms.first(*(self.visit(part) for rest in body for part in rest if part.is_named))

    def _shadowed(self, pattern: Sequence[Node]) -> Term | None:
        """`if let a` takes the value of the outer `a`."""
        name = next((token for token in pattern if token.type == "simple_identifier"), None)
        return self.visit(name) if name and name.text != b"self" else None

    def on_availability_condition(self, node: Node) -> Term | None:
        return None

    on_statement_label = on_directive = on_availability_condition

    def on_for_statement(self, node: Node) -> Term | None:
        collection = node.child_by_field_name("collection")
        item, pattern = terms.element(self.visit(collection)), node.child_by_field_name("item")
        with self.open("block", node):
            if pattern and collection:
                tokens = [pattern, *children(node, "type_annotation")]
                self.match(tokens, item, collection.end_byte, binds=not child(pattern, "case"))
            for part in children(node, "where_clause", "statements"):
                self.visit(part)
        return None

    def on_switch_statement(self, node: Node) -> Term | None:
        subject, results = self.visit_field(node, "expr"), []
        for entry in children(node, "switch_entry", "ERROR"):
            with self.open("block", entry):
                for part in parts(entry):
                    if part.type == "switch_pattern":
                        self.match(code_in(part), subject, part.end_byte)
                    elif (value := self.visit(part)) and part.type == "statements":
                        results.append(value)
        return terms.first(*results)

    def on_catch_block(self, node: Node) -> Term | None:
        with self.open("block", node):
            if pattern := node.child_by_field_name("error"):
                self.match([pattern], None, pattern.end_byte)
            else:
                self.declare_hidden("error", "import", node).type = terms.standard("Error")
            for part in children(node, "where_clause", "statements"):
                self.visit(part)
        return None

    # Patterns

    def match(self, tokens: Sequence[Node], subject: Term | None, since: int, *, binds: bool = False) -> None:
        """`binds` says whether a plain name is declared, as it is after `let`."""
        while tokens and tokens[0].type in ("case", "value_binding_pattern"):
            tokens, binds = tokens[1:], binds or tokens[0].type != "case"
        match [token.type for token in tokens]:
            case ["pattern"]:
                self.match(code_in(tokens[0]), subject, since, binds=binds)
            case [*_, "type_annotation"] | [*_, "as", _]:
                written = terms.typed(self.visit(tokens[-1]))
                self.expect(subject, written)
                self.match(split(tokens[:-1], "as")[0], written, since, binds=binds)
            case [*_, "?"]:
                self.match(tokens[:-1], terms.unwrap(subject), since, binds=binds)
            case ["simple_identifier"] if binds:
                if tokens[0].text not in (b"self", b"_"):
                    self.declare(tokens[0], "variable", space=VALUE, flags=Flag.ORDERED, value=subject).since = since
            case ["(", *_]:
                items = split(tokens[1:-1], ",")
                for position, item in enumerate(items):
                    part = terms.item(subject, position) if len(items) > 1 else subject
                    self.match(split(item, ":")[-1], part, since, binds=binds)
            case [".", "simple_identifier", *_] | ["user_type", ".", "simple_identifier", *_]:
                self._match_case(tokens, subject, since, binds=binds)
            case ["simple_identifier", "(", *_]:
                self.visit(tokens[0])
                self.match(tokens[1:], None, since, binds=binds)
            case _:
                for token in tokens:
                    self.expect(self.visit(token), subject)

    def _match_case(self, tokens: Sequence[Node], subject: Term | None, since: int, *, binds: bool) -> None:
        start = 1 if tokens[0].type == "." else 2
        case = self.member(terms.static(subject if start == 1 else self.visit(tokens[0])), tokens[start], VALUE)
        for position, item in enumerate(split(tokens[start + 2 : -1], ",")):
            self.match(split(item, ":")[-1], Payload(case, position), since, binds=binds)

    # Closures

    def on_lambda_literal(self, node: Node) -> Term | None:
        captures = node.child_by_field_name("captures")
        captured = [self._capture(item) for item in children(captures, "capture_list_item")]
        with self.open("function", node) as scope:
            for name, value in filter(None, captured):
                self.declare(name, "variable", space=VALUE, value=value)
            if signature := node.child_by_field_name("type"):
                self._closure_signature(signature, scope)
            for part in children(node, "statements", "ERROR"):
                self.give(self.visit(part))
        for position, parameter in enumerate(scope.parameters if len(scope.parameters) > 1 else ()):
            parameter.type = parameter.type or Spread(scope.index, position)
        return terms.Function(scope.index)

    def _capture(self, item: Node) -> tuple[Node, Term | None] | None:
        name, value = item.child_by_field_name("name"), item.child_by_field_name("value")
        if name and value:
            return name, self.visit(value)
        self.visit(name if name and name.text != b"self" else None)
        return None

    def _closure_signature(self, signature: Node, scope: Scope) -> None:
        listed = child(signature, "lambda_function_type_parameters")
        for parameter in children(listed, "lambda_parameter"):
            if names := children(parameter, "simple_identifier"):
                self.parameter(names[-1], parameter, type=self.type_in(parameter), space=VALUE)
        scope.returns = self.type_in(signature)
