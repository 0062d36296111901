"""Lowers Swift's expressions.

The grammar reads `a + b.c()` as `(a + b.c)()`, and `.a.b` as `.(a.b)`. So a chain's suffixes are handed down to the
operand that they belong to.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ctxe_index.languages.swift.grammar import labelled, parts
from ctxe_index.languages.swift.scopes.types import TypeBuilder, optional
from ctxe_index.languages.swift.scopes.vocabulary import TRAILING, Literal, Result, implicit_root
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Call, Term, Use
from ctxe_index.syntax.parsing import child, children

if TYPE_CHECKING:
    from tree_sitter import Node

_BOOL = terms.standard("Bool")
_CHAINS = {"call_expression", "navigation_expression", "postfix_expression", "constructor_expression"}
_TESTS = {"equality_expression", "comparison_expression", "conjunction_expression", "disjunction_expression"}
_ARITHMETIC = {"additive_expression", "multiplicative_expression", "bitwise_operation"}
_BINARY = {*_TESTS, *_ARITHMETIC, "nil_coalescing_expression", "range_expression", "infix_expression"}
_PREFIXED = {"prefix_expression", "try_expression", "await_expression"}
_LOOK_BACK = 200


class ExpressionBuilder(TypeBuilder):
    _is_awaited = False

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._ending_at: dict[int, Term] = {}

    def place(self, node: Node) -> terms.Expected:
        """The value that a node's place calls for, once `expect` is told of it."""
        return terms.Expected(self.add_scope("block", node).index)

    def expect(self, term: Term | None, expected: Term | None) -> None:
        if not term or not expected:
            return
        if root := implicit_root(term):
            self.record.scopes[root.scope].expected = expected
        elif isinstance(term, Literal) and term.scope != NOWHERE:
            self.record.scopes[term.scope].expected = expected
        else:
            super().expect(term.call if isinstance(term, Result) else term, expected)

    # Chains

    def chain(self, node: Node | None, suffixes: Sequence[Node] = (), dot: Node | None = None) -> Term | None:
        """`dot` is the leading dot of an implicit member."""
        if node is None:
            return None
        if node.type in _CHAINS:
            head, *rest = (part for part in node.children if not part.is_extra)
            return self.chain(head, [*rest, *suffixes], dot)
        if node.type in _BINARY:
            return self._binary(node, suffixes, dot)
        if node.type in _PREFIXED:
            return self._prefixed(node, suffixes)
        if node.type == "key_path_expression":
            return self._key_path(node, suffixes)
        value = self._implicit_member(node, dot) if dot else self.visit(node)
        if value:
            self._ending_at[node.end_byte] = value
        if suffixes and node.type in ("array_literal", "dictionary_literal") and suffixes[0].text == b"()":
            return self._collection_type(value)
        return self._with_suffixes(value, suffixes)

    on_call_expression = on_navigation_expression = on_postfix_expression = on_constructor_expression = chain
    on_prefix_expression = on_try_expression = on_await_expression = on_key_path_expression = chain
    on_equality_expression = on_comparison_expression = on_conjunction_expression = on_disjunction_expression = chain
    on_additive_expression = on_multiplicative_expression = on_bitwise_operation = chain
    on_nil_coalescing_expression = on_range_expression = on_infix_expression = chain

    def _with_suffixes(self, value: Term | None, suffixes: Iterable[Node]) -> Term | None:
        for suffix in suffixes:
            if suffix.type in ("?", "bang", "!"):
                value = terms.unwrap(value)
            elif suffix.type in ("call_suffix", "constructor_suffix"):
                value = self._call(value, suffix)
            elif suffix.type != "navigation_suffix":
                self.visit(suffix)
            elif (name := suffix.child_by_field_name("suffix")) and name.type == "integer_literal":
                value = terms.item(value, int(self.text(name)) if self.text(name).isdecimal() else 0)
            elif name and name.text not in (b"self", b""):
                value = self._ending_at[name.end_byte] = self.member(value, name, VALUE | TYPE)
        return value

    def _implicit_member(self, name: Node, dot: Node) -> Term | None:
        receiver = terms.static(self.place(name))
        if self.source[dot.start_byte - 1 : dot.start_byte] == b">":
            receiver = self._before_type_arguments(dot.start_byte)
        if name.type != "simple_identifier":
            return receiver if name.type == "self_expression" else self.visit(name)
        return self.member(receiver, name, VALUE | TYPE)

    def _before_type_arguments(self, end: int) -> Term | None:
        """The grammar takes `A<B>.c` for two comparisons."""
        depth = 0
        for at in range(end - 1, max(end - _LOOK_BACK, 0), -1):
            depth += (self.source[at] == ord(">")) - (self.source[at] == ord("<"))
            if not depth:
                return self._ending_at.get(at)
        return None

    def _prefixed(self, node: Node, suffixes: Sequence[Node]) -> Term | None:
        operator, operand = node.children[0], node.children[-1]
        if operator.type == ".":
            return self.chain(operand, suffixes, operator)
        was_awaited, self._is_awaited = self._is_awaited, self._is_awaited or node.type == "await_expression"
        value = self.chain(operand, suffixes)
        self._is_awaited = was_awaited
        return optional(terms.type_of(terms.unwrap(value))) if operator.text == b"try?" else value

    def _binary(self, node: Node, suffixes: Sequence[Node], dot: Node | None) -> Term | None:
        first, last = node.children[0], node.children[-1]
        left, right = self.chain(first, (), dot), self.chain(last, suffixes)
        if node.type == "comparison_expression" and b">." in self.source[first.end_byte : last.end_byte]:
            is_tight = self.source[first.end_byte] in b"<>" and not self.source[first.end_byte + 1 :][:1].isspace()
            return right if is_tight else _BOOL
        if not implicit_root(left):
            self.expect(right, left)
        elif not implicit_root(right):
            self.expect(left, right)
        if node.type == "nil_coalescing_expression":
            return terms.first(terms.unwrap(left), right)
        if node.type in _ARITHMETIC:
            return terms.first(right, left) if isinstance(left, Literal) else left
        if node.type == "range_expression":
            return terms.standard("Range", terms.type_of(left))
        return _BOOL if node.type in _TESTS else None

    def _key_path(self, node: Node, suffixes: Sequence[Node]) -> Term:
        """Lowered as the closure that it can stand for."""
        with self.open("function", node) as scope:
            root = self.implicit_parameter(0, node)
            scope.parameters[0].type = self.visit(next(iter(parts(node)), None))
            scope.returns = terms.type_of(self._with_suffixes(root, suffixes))
        return terms.Function(scope.index)

    def implicit_parameter(self, position: int, node: Node) -> Term:
        closure = self.enclosing("function") or self.scope
        while len(closure.parameters) <= position:
            name, at = f"${len(closure.parameters)}", closure.start
            closure.parameters += (self.bind(Binding(name, "parameter", at, 0, at, at, flags=Flag.HIDDEN), closure),)
        return terms.Name(f"${position}", node.start_byte, self.scope.index, VALUE)

    # Calls

    def _call(self, callee: Term | None, suffix: Node) -> Term | None:
        listed = child(suffix, "value_arguments")
        given: list[tuple[Node | None, Node]] = []
        for argument in children(listed, "value_argument"):
            if specifiers := argument.children_by_field_name("reference_specifier"):
                if isinstance(callee, Use):
                    self.notes.selectors[callee.at] = tuple(self.text(word).strip("_") for word in specifiers)
                return callee
            given.append((argument.child_by_field_name("name"), argument.children[-1]))
        closures = [pair for pair in labelled(suffix.children) if pair[1].type == "lambda_literal"]
        if listed and self.source[listed.start_byte] == ord("["):
            callee = terms.attribute(callee, "subscript")
        return self.called(suffix, callee, given, closures)

    def called(
        self,
        node: Node,
        callee: Term | None,
        given: Sequence[tuple[Node | None, Node]],
        closures: Sequence[tuple[Node | None, Node]] = (),
    ) -> Term | None:
        """Each argument comes with its label."""
        if isinstance(callee, Result) and closures and not given and self.source[node.start_byte] == ord("{"):
            return self._with_late_closures(callee.call, node, closures)
        labels = [self.label(callee, label).name if label else "" for label, _ in given]
        labels += [self.label(callee, label).name if label else TRAILING for label, _ in closures]
        return self._result(node, callee, [self.visit(value) for _, value in [*given, *closures]], labels)

    def _with_late_closures(self, call: Call, node: Node, closures: Sequence[tuple[Node | None, Node]]) -> Term | None:
        """The grammar may read `f(a) { }` as two calls."""
        labels = [self.text(label) if label else TRAILING for label, _ in closures]
        return self._result(
            node, call.callee, [*call.arguments, *(self.visit(value) for _, value in closures)], [*call.labels, *labels]
        )

    def _result(self, node: Node, callee: Term | None, arguments: list[Term | None], labels: list[str]) -> Term | None:
        if not (call := self.call(node, callee, arguments, labels)):
            return None
        for position, argument in enumerate(arguments):
            if implicit_root(argument):
                self.expect(argument, terms.Parameter(call, position))
        if self._is_awaited:
            self.notes.awaited.add(node.end_byte)
        return Result(call)

    def on_macro_invocation(self, node: Node) -> Term | None:
        name, suffix = child(node, "simple_identifier"), child(node, "call_suffix")
        callee = self.name(name, VALUE) if name else None
        return self._call(callee, suffix) if suffix else None

    # Operands

    def on_simple_identifier(self, node: Node) -> Term | None:
        name = self.text(node)
        if name[:1] == "$" and name[1:].isdecimal() and len(name) < len("$100"):
            return self.implicit_parameter(int(name[1:]), node)
        if name == "Self":
            return terms.static(self.this())
        return self.name(node, VALUE | TYPE) if name.strip("_") else None

    def on_self_expression(self, node: Node) -> Term | None:
        return self.this()

    def on_super_expression(self, node: Node) -> Term | None:
        return terms.super_of(self.this())

    def on_as_expression(self, node: Node) -> Term | None:
        value, cast = self.visit_field(node, "expr"), self.type_in(node)
        self.expect(value, terms.typed(cast))
        operator = child(node, "as_operator")
        return terms.typed(optional(cast) if operator and operator.text == b"as?" else cast)

    def on_check_expression(self, node: Node) -> Term | None:
        self.visit_children(node)
        return _BOOL

    def on_ternary_expression(self, node: Node) -> Term | None:
        self.visit_field(node, "condition")
        return terms.first(self.visit_field(node, "if_true"), self.visit_field(node, "if_false"))

    def on_tuple_expression(self, node: Node) -> Term | None:
        items = [(label, self.visit(value)) for label, value in labelled(node.children)]
        if len(items) == 1:
            return items[0][1]
        place = self.place(node)
        for position, (_, value) in enumerate(items):
            self.expect(value, terms.item(terms.unwrap(place), position))
        return Literal("", self.tuple_of(node, [(label, terms.type_of(value)) for label, value in items]), place.scope)

    def on_array_literal(self, node: Node) -> Term | None:
        place, items = self.place(node), self.visit_children(node)
        for item in items:
            self.expect(item, terms.part(place, "listed"))
        return Literal("Array", terms.standard("Array", terms.type_of(items[0] if items else None)), place.scope)

    def on_dictionary_literal(self, node: Node) -> Term | None:
        place, items = self.place(node), self.visit_children(node)
        for position, item in enumerate(items):
            self.expect(item, terms.item(terms.element(terms.unwrap(place)), position % 2))
        return Literal("Dictionary", terms.standard("Dictionary", *map(terms.type_of, items[:2])), place.scope)

    def _collection_type(self, literal: Term | None) -> Term | None:
        """In `[A]()` the items are types."""
        if not isinstance(literal, Literal) or not isinstance(literal.value, terms.Standard):
            return None
        items = [item.value if isinstance(item, terms.TypeOf) else None for item in literal.value.arguments]
        return terms.standard(literal.default_type, *(self._collection_type(item) or item for item in items))

    def on_line_string_literal(self, node: Node) -> Term | None:
        self.visit_children(node)
        return _literal("String")

    on_multi_line_string_literal = on_raw_string_literal = on_line_string_literal

    def on_interpolated_expression(self, node: Node) -> Term | None:
        return self.visit_field(node, "value")

    def on_integer_literal(self, node: Node) -> Term | None:
        return _literal("Int")

    on_hex_literal = on_bin_literal = on_oct_literal = on_integer_literal

    def on_real_literal(self, node: Node) -> Term | None:
        return _literal("Double")

    def on_boolean_literal(self, node: Node) -> Term | None:
        return _literal("Bool")

    def on_nil_literal(self, node: Node) -> Term | None:
        return Literal("Optional", None, NOWHERE)


def _literal(default_type: str) -> Term:
    return Literal(default_type, terms.standard(default_type), NOWHERE)
