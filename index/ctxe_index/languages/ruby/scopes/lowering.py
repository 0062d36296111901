"""Lowers variables, literals and the flow of control."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.ruby import grammar
from ctxe_index.languages.ruby.scopes.calls import Calls
from ctxe_index.languages.ruby.scopes.vocabulary import CALLED, CONSTANT, LOCAL, METHOD, NOTHING, SET, SINGLETON, either
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, BindingKind
from ctxe_index.model.terms import UNKNOWN, Term, Use
from ctxe_index.syntax.conditions import Test

if TYPE_CHECKING:
    from tree_sitter import Node

_LITERALS = {
    **dict.fromkeys(["string", "chained_string", "heredoc_beginning"], "::String"),
    **dict.fromkeys(["array", "string_array", "symbol_array"], "::Array"),
    **dict.fromkeys(["simple_symbol", "delimited_symbol"], "::Symbol"),
    "hash": "::Hash",
    "integer": "::Integer",
    "float": "::Float",
    "regex": "::Regexp",
    "range": "::Range",
}
_LISTS = ("left_assignment_list", "destructured_left_assignment", "rest_assignment")
_EXITS = ("return", "next", "break", "redo", "retry")


class Lowering(Calls):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._negated: set[int] = set()

    def visit(self, node: Node | None) -> Term | None:
        """Never None for a node, since an alternative that is unknown must not be dropped."""
        if node and node.type in _LITERALS:
            super().visit(node)
            return terms.External(_LITERALS[node.type])
        return super().visit(node) or (node and UNKNOWN)

    def on_nil(self, node: Node) -> Term:
        return NOTHING

    on_false = on_nil

    # Variables

    def on_instance_variable(self, node: Node) -> Use:
        is_shared = node.type == "class_variable"
        return self.member(terms.This(self.frame.home.index) if is_shared else self.receiver(), node, CALLED)

    on_class_variable = on_instance_variable

    def on_assignment(self, node: Node) -> Term | None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left and right and (maker := grammar.type_maker(right)) and grammar.constant_path(left):
            kind: BindingKind = "namespace" if maker == "Module.new" else "class"
            return self.made_type(right, *self.declare_constant(left, kind, node))
        if left and left.type == "identifier" and self.text(left) not in self.frame.variables:
            # It is a variable from here on, in its own value too.
            variable = self._declare_variable(left, node, None)
            variable.value = self.visit(right)
            return variable.value
        value = self.visit(right)
        self._write(left, node, value)
        return value

    def on_operator_assignment(self, node: Node) -> Term | None:
        left, value = node.child_by_field_name("left"), self.visit_field(node, "right")
        is_default = self._operator(node) == "||="
        if left and left.type == "call":
            return self.mark(self._setter(left, CALLED | SET), "write") and None
        with self.branching(node.end_byte, node.end_byte):
            written = self._write(left, node, value if is_default else None)
        return (written if left and left.type.endswith("_variable") else value) if is_default else None

    def _write(self, target: Node | None, whole: Node, value: Term | None) -> Term | None:
        match target.type if target else "":
            case _ if not target:
                return None
            case "identifier" if self.text(target) in self.frame.variables:
                self.assign(self.name(target, LOCAL), value, whole.end_byte)
            case "identifier" | "hash_key_symbol":
                self._declare_variable(target, whole, value)
            case "instance_variable" | "class_variable":
                return self._set_field(target, whole, value)
            case "constant" | "scope_resolution":
                constant = self.declare_constant(target, "constant", whole)[0]
                constant.value = value
                # In `A = A`, the second is another.
                constant.since = whole.end_byte if isinstance(value, terms.Name) else constant.at
            case "global_variable":
                self._set_global(target, whole)
            case "call":
                self.mark(self._setter(target, SET), "write")
            case "element_reference":
                self.mark(self.subscript(target, SET), "write")
            case written if written in _LISTS:
                for part in grammar.parts_of(target):
                    self._write(part, whole, None)
        return None

    def _declare_variable(self, name: Node, whole: Node, value: Term | None) -> Binding:
        self.frame.variables.add(self.text(name))
        return self.declare(name, "variable", whole, space=LOCAL, value=value or UNKNOWN)

    def _setter(self, call: Node, space: int) -> Term | None:
        receiver, name = self.visit_field(call, "receiver"), call.child_by_field_name("method")
        return self.member(receiver, name, space) if name else None

    def _set_field(self, name: Node, whole: Node, value: Term | None) -> Term | None:
        """The first assignment in a class declares it, and it holds what any of them gives it."""
        frame, use = self.frame, self.on_instance_variable(name)
        space = METHOD * SINGLETON if frame.on_class and name.type == "instance_variable" else METHOD
        if held := next((found for found in frame.home.names.get(use.name, ()) if found.space == space), None):
            held.value = either([held.value, value])
        elif not frame.is_lost:
            self.declare(name, "field", whole, space=space, value=value, scope=frame.home)
        return self.mark(use, "write")

    def _set_global(self, name: Node, whole: Node) -> None:
        self.mark(self.visit(name), "write")
        if self.text(name) not in self.notes.constants:
            variable = self.declare(name, "variable", whole, space=CONSTANT, value=UNKNOWN, scope=self.record.scopes[0])
            variable.since = variable.at
            self.notes.constants[variable.name] = [variable]

    def on_for(self, node: Node) -> None:
        self.visit_field(node, "value")
        pattern = node.child_by_field_name("pattern")
        self._write(pattern, pattern or node, None)
        self.visit_field(node, "body")

    def _pattern(self, node: Node | None) -> None:
        match node.type if node else "":
            case _ if not node:
                pass
            case "identifier":
                self._write(node, node, None)
            case "keyword_pattern":
                value = node.child_by_field_name("value")
                self._pattern(value) if value else self._write(node.child_by_field_name("key"), node, None)
            case "variable_reference_pattern" | "expression_reference_pattern":
                self.visit(node)
            case written if written.endswith(("_pattern", "_parameter")):
                for part in grammar.parts_of(node):
                    self._pattern(part)
            case _:
                self.visit(node)

    def on_match_pattern(self, node: Node) -> None:
        self.visit_field(node, "value")
        self._pattern(node.child_by_field_name("pattern"))

    on_test_pattern = on_match_pattern

    def on_in_clause(self, node: Node) -> None:
        pattern = node.child_by_field_name("pattern")
        with self.branching(node.end_byte, (node.parent or node).end_byte):
            self._pattern(pattern)
            self.visit_members(node, pattern)

    # Bodies

    def on_body_statement(self, node: Node) -> Term:
        last: Term | None = NOTHING
        rescued = []
        for child in node.named_children:
            value = self.visit(child)
            if child.type == "rescue":
                rescued.append(value)
            elif child.type != "ensure" and not child.is_extra:
                last = value
        return either([last, *rescued])

    on_begin = on_then = on_else = on_block_body = on_parenthesized_statements = on_body_statement

    def on_rescue(self, node: Node) -> Term | None:
        caught = [terms.typed(self.visit(part)) for part in grammar.parts_of(node.child_by_field_name("exceptions"))]
        with self.branching(node.end_byte, (node.parent or node).end_byte):
            for variable in grammar.parts_of(node.child_by_field_name("variable")):
                self._write(variable, variable, either(caught) if caught else None)
            return self.visit_field(node, "body") or NOTHING

    def on_return(self, node: Node) -> Term:
        values = [self.visit(part) for arguments in grammar.parts_of(node) for part in grammar.parts_of(arguments)]
        self.frame.results += values if len(values) < 2 else [None]
        return NOTHING

    # Conditions

    def _operator(self, node: Node) -> str:
        operator = node.child_by_field_name("operator")
        return operator.type if operator else ""

    def test(self, node: Node | None) -> Test:
        if node and node.id in self._negated:
            self._negated.remove(node.id)
            return self.test(node).negated()
        while node and node.type == "parenthesized_statements" and node.named_child_count == 1:
            node = node.named_children[0]
        if node and node.type == "unary" and self._operator(node) in ("!", "not"):
            return self.test(node.child_by_field_name("operand")).negated()
        if node and node.type == "binary":
            return self._binary(node)
        if node and node.type == "call" and grammar.called(node) in (".is_a?", ".kind_of?", ".instance_of?"):
            return Test.of_type(
                self.visit_field(node, "receiver"), terms.union(map(self.visit, grammar.arguments_of(node)))
            )
        return super().test(node)

    def _binary(self, node: Node) -> Test:
        left, operator, right = map(node.child_by_field_name, ("left", "operator", "right"))
        match self._operator(node):
            case "&&" | "and":
                return self.both(left, right)
            case "||" | "or":
                test = self.either(left, right)
                alternatives = test.term.alternatives if isinstance(test.term, terms.Union) else ()
                return test._replace(term=either(alternatives) if alternatives else None)
        first, second = self.visit(left), self.visit(right)
        call = self.call(node, self.member(first, operator, CALLED)) if operator else None
        is_type_test = self._operator(node) == "===" and grammar.constant_path(left)
        return Test.of_type(second, first) if is_type_test else Test(call)

    def on_binary(self, node: Node) -> Term | None:
        return self.test(node).term

    def exits(self, body: Node) -> bool:
        last = (grammar.parts_of(body) or [body])[-1] if body.type in ("then", "else") else body
        return last.type in _EXITS or (last.type == "call" and grammar.called(last) in ("raise", "fail"))

    def on_if(self, node: Node) -> Term | None:
        arms: list[tuple[Node | None, Node | None]] = []
        arm: Node | None = node
        while arm and (arm is node or arm.type == "elsif"):
            body = arm.child_by_field_name("consequence") or arm.child_by_field_name("body")
            arms.append((arm.child_by_field_name("condition"), body))
            arm = arm.child_by_field_name("alternative")
        if node.type.startswith(("unless", "until")) and arms[0][0]:
            self._negated.add(arms[0][0].id)
        result = self.arms(node, [*arms, (None, arm)])
        return either(result.alternatives) if isinstance(result, terms.Union) and result.alternatives else result

    on_unless = on_if_modifier = on_unless_modifier = on_conditional = on_while = on_until = on_if

    def on_case(self, node: Node) -> Term:
        value = node.child_by_field_name("value")
        subject, results = self.visit(value), []
        for arm in grammar.parts_of(node)[bool(value) :]:
            patterns = [part for found in arm.children_by_field_name("pattern") for part in grammar.parts_of(found)]
            tested = [self.visit(pattern) for pattern in patterns]
            body = arm.child_by_field_name("body") if arm.type == "when" else arm
            with self.branching(arm.end_byte, node.end_byte):
                if body and patterns and all(map(grammar.constant_path, patterns)):
                    self.assume(subject, terms.Narrow(subject, terms.union(tested)), body.start_byte)
                results.append(self.visit(body) or NOTHING)
        return either(results)
