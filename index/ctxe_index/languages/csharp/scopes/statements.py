"""Lowers C#'s statements, patterns, lambdas and queries: all that declares local names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.csharp.grammar import modifiers
from ctxe_index.languages.csharp.scopes.expressions import BOOLEAN, ExpressionBuilder, either
from ctxe_index.languages.csharp.scopes.vocabulary import NonNull
from ctxe_index.model import terms
from ctxe_index.model.record import BindingKind, Flag
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.syntax.parsing import child, children, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_DESTRUCTURED = ("declaration_expression", "tuple_expression", "parenthesized_variable_designation", "tuple_pattern")


class StatementBuilder(ExpressionBuilder):
    _switched: Term | None = None

    def on_block(self, node: Node) -> Term | None:
        with self.open("block", node):
            self.visit_children(node)
        return None

    on_for_statement = on_while_statement = on_using_statement = on_fixed_statement = on_catch_clause = on_block

    def on_labeled_statement(self, node: Node) -> Term | None:
        return self.last(node)

    def on_goto_statement(self, node: Node) -> Term | None:
        return self.visit_last(node) if child(node, "case") else None

    # Variables

    def on_variable_declaration(self, node: Node) -> Term | None:
        self.variables(node, "variable", node)
        return None

    def variables(self, declaration: Node, kind: BindingKind, whole: Node, flags: Flag = Flag.NONE) -> None:
        written = self.type_field(declaration)
        for declarator in children(declaration, "variable_declarator"):
            value = self.initial_value(declarator) if child(declarator, "=") else None
            name = declarator.child_by_field_name("name")
            if name and not name.is_missing:
                binding = self.declare(name, kind, whole, space=VALUE, flags=flags, type=written, value=value)
                binding.since = declarator.end_byte
            elif pattern := child(declarator, *_DESTRUCTURED):
                self._destructure(pattern, value, declares=True)

    def initial_value(self, declarator: Node) -> Term | None:
        return self.last(declarator)

    def local(self, name: Node | None, written: Term | None, value: Term | None) -> None:
        if name and name.type == "identifier" and name.text not in (b"", b"_"):
            self.declare(name, "variable", space=VALUE, type=written, value=value)

    def on_catch_declaration(self, node: Node) -> Term | None:
        self.local(node.child_by_field_name("name"), self.type_field(node), None)
        return None

    def on_declaration_expression(self, node: Node) -> Term | None:
        written = self.type_field(node)
        value = terms.typed(written) or self.target_typed(node)
        self.local(node.child_by_field_name("name"), None, value)
        return value

    def on_assignment_expression(self, node: Node) -> Term | None:
        left = node.child_by_field_name("left")
        if left and left.type in _DESTRUCTURED:
            self._destructure(left, self.visit_field(node, "right"), declares=False)
            return None
        target = self.mark(self.visit(left), "write")
        self.store(target, node.child_by_field_name("right"))
        return target

    def on_foreach_statement(self, node: Node) -> Term | None:
        item = terms.element(self.visit_field(node, "right"))
        with self.open("block", node):
            if (left := node.child_by_field_name("left")) and left.type in _DESTRUCTURED:
                self._destructure(left, item, declares=True)
            else:
                self.local(left, self.type_field(node), item)
            return self.visit_field(node, "body")

    def _destructure(self, target: Node, value: Term | None, *, declares: bool) -> None:
        if target.type == "declaration_expression":
            self._designate(target, self.type_field(target), value)
        elif target.type == "argument":
            self._destructure(target.children[-1], value, declares=declares)
        elif target.type in _DESTRUCTURED:
            for position, part in enumerate(parts(target)):
                self._destructure(part, terms.part(value, "field", position), declares=declares)
        elif declares:
            self.local(target, None, value)
        else:
            self.mark(self.visit(target), "write")

    def _designate(self, node: Node, written: Term | None, value: Term | None) -> None:
        self.local(node.child_by_field_name("name"), written, value)
        if several := child(node, "parenthesized_variable_designation"):
            self._destructure(several, value, declares=True)

    # Patterns

    def on_is_pattern_expression(self, node: Node) -> Term | None:
        self._match(node.child_by_field_name("pattern"), self.visit_field(node, "expression"))
        return BOOLEAN

    def on_switch_statement(self, node: Node) -> Term | None:
        subject = self.visit_field(node, "value")
        if body := node.child_by_field_name("body"):
            with self.open("block", body):
                for section in parts(body):
                    self._section(section, subject)
        return None

    def _section(self, section: Node, subject: Term | None) -> None:
        """A label's variables are the section's own, and a statement's belong to the whole switch."""
        whole = self.scope
        with self.open("block", section) as own:
            for part in parts(section):
                self._match(part, subject)
        for statement in children(section, "local_declaration_statement"):
            for name, bindings in list(own.names.items()):
                if statement.start_byte <= bindings[0].at < statement.end_byte:
                    for binding in own.names.pop(name):
                        self.bind(binding, whole)

    def on_switch_expression(self, node: Node) -> Term | None:
        subject, results = self.visit(node.children[0]), []
        for arm in children(node, "switch_expression_arm"):
            with self.open("block", arm):
                self._match(arm.children[0], subject)
                self.visit(child(arm, "when_clause"))
                results.append(self.last(arm))
        return either(results)

    def _match(self, pattern: Node | None, subject: Term | None) -> None:
        if pattern is None:
            return
        match pattern.type:
            case "declaration_pattern" | "var_pattern":
                self._designate(pattern, self.type_field(pattern), subject)
            case "recursive_pattern":
                matched = terms.typed(self.type_field(pattern)) or (subject and NonNull(subject))
                for clause in children(pattern, "property_pattern_clause", "positional_pattern_clause"):
                    for position, part in enumerate(children(clause, "subpattern")):
                        named = self._path(part.children[0], matched) if child(part, ":") else None
                        self._match(part.children[-1], named or terms.part(matched, "field", position))
                self._designate(pattern, None, matched)
            case "list_pattern":
                name = pattern.child_by_field_name("name")
                self.local(name, None, subject)
                for part in parts(pattern):
                    self._match(None if part == name else part, terms.element(subject))
            case "and_pattern" | "or_pattern" | "negated_pattern" | "parenthesized_pattern":
                for part in parts(pattern):
                    self._match(part, subject)
            case _:
                self.visit(pattern)

    def _path(self, node: Node | None, subject: Term | None) -> Term | None:
        """The `A.B` of `{ A.B: 1 }`."""
        if node and node.type == "member_access_expression":
            subject = self._path(node.child_by_field_name("expression"), subject)
            node = node.child_by_field_name("name")
        return self.simple_name(node, VALUE, subject)

    # Functions

    def parameters(self, listed: Node | None) -> None:
        if listed is None:
            return
        for part in listed.children:
            if part.type == "parameter" and (name := part.child_by_field_name("name")):
                for attributes in children(part, "attribute_list"):
                    self.visit(attributes)
                flags = Flag.BY_REFERENCE.when(modifiers(part) & {"ref", "out"})
                if child(part, "="):
                    self.last(part)
                    flags |= Flag.OPTIONAL
                self.parameter(name, part, type=self.type_field(part), flags=flags, space=VALUE)
        # The grammar has no node for a `params` parameter.
        if name := listed.child_by_field_name("name"):
            self.parameter(name, type=self.type_field(listed), flags=Flag.REST, space=VALUE)

    def on_lambda_expression(self, node: Node) -> Term | None:
        listed = node.child_by_field_name("parameters")
        with self.open("function", node) as scope:
            scope.returns = self.type_field(node)
            if listed and listed.type == "implicit_parameter":
                self.parameter(listed, space=VALUE)
            else:
                self.parameters(listed)
            self.give(self.last(node))
        is_open = listed is None or bool(child(node, "modifier") and "async" in modifiers(node))
        if is_open:
            scope.returns = None
        return terms.Function(scope.index)

    on_anonymous_method_expression = on_lambda_expression

    def on_return_statement(self, node: Node) -> Term | None:
        self.give(self.on_parenthesized_expression(node))
        return None

    def on_yield_statement(self, node: Node) -> Term | None:
        function = self.enclosing("function")
        self.expect(
            self.on_parenthesized_expression(node), terms.element(terms.typed(function.returns if function else None))
        )
        return None

    def give(self, result: Term | None) -> None:
        """A result of the current function."""
        if not (function := self.enclosing("function")):
            return
        if function.owner:
            declared = terms.typed(function.returns)
            self.expect(result, terms.first(terms.unwrap(declared), declared))
        else:
            self.expect(result, terms.Returned(function.index))
            function.returns = function.returns or terms.type_of(either([result]))

    # Queries

    def on_query_expression(self, node: Node) -> Term | None:
        outer, result = self.scope, None
        self.scope = self.add_scope("block", node)
        for clause in parts(node):
            if clause.type == "identifier":  # After `into`, the earlier names are gone.
                self.scope = outer
                self.scope = self.add_scope("block", node)
                self.local(clause, None, result)
            else:
                result = self._clause(clause)
        self.scope = outer
        return terms.standard("IEnumerable", terms.type_of(result))

    def _clause(self, clause: Node) -> Term | None:
        name, written = clause.child_by_field_name("name"), clause.child_by_field_name("type")
        into = child(clause, "join_into_clause")
        values = [self.visit(part) for part in parts(clause) if part not in (name, written, into)] or [None]
        self.local(name, self.type(written), values[0] if clause.type == "let_clause" else terms.element(values[0]))
        if into:
            self.local(into.child_by_field_name("name"), None, values[0])
        if clause.type == "group_clause":
            return terms.standard("IGrouping", terms.type_of(values[-1]), terms.type_of(values[0]))
        return values[0]
