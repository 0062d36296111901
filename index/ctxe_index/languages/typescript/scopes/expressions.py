"""Lowers expressions and the tests among them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import tags
from ctxe_index.languages.typescript.scopes.jsdoc import Docs, Tag, comments_in
from ctxe_index.languages.typescript.scopes.type_syntax import TypeSyntax
from ctxe_index.languages.typescript.specifiers import call_form
from ctxe_index.model import terms
from ctxe_index.model.record import Scope
from ctxe_index.model.terms import VALUE, Term
from ctxe_index.syntax.conditions import Test

if TYPE_CHECKING:
    from tree_sitter import Node

_EXITS = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})


class Expressions(TypeSyntax):
    def __init__(self, source: bytes, *, is_javascript: bool) -> None:
        super().__init__(source)
        self.is_javascript = is_javascript
        self.docs = Docs(self)
        self.comments: dict[int, list[Tag]] = dict(comments_in(source)) if is_javascript else {}
        """By the offset of what they describe."""
        self.named_tests: dict[str, tuple[Scope, Test]] = {}
        """Constants that hold the result of a test."""

    def doc(self, node: Node) -> list[Tag]:
        return self.comments.get(node.start_byte, [])

    def on_identifier(self, node: Node) -> Term | None:
        use = self.name(node, VALUE)
        return tags.OWN_EXPORTS if use[1] == "exports" and self.is_javascript else use

    def on_this(self, node: Node) -> Term | None:
        return self.receiver

    def on_super(self, node: Node) -> Term | None:
        return terms.super_of(self.receiver)

    def on_member_expression(self, node: Node) -> Term | None:
        children = node.children
        receiver = self.visit(children[0])
        use = self.member(receiver, children[-1], VALUE)
        if use[1] == "prototype":
            return terms.typed(receiver)
        if use[1] == "constructor":
            return terms.static(receiver)
        return tags.OWN_EXPORTS if use[1] == "exports" and receiver and receiver[:2] == (terms.NAME, "module") else use

    def on_subscript_expression(self, node: Node) -> Term | None:
        subject, index = self.visit_field(node, "object"), node.child_by_field_name("index")
        key = self.visit(index)
        if index and index.type == "number":
            digits = self.text(index)
            return terms.item(subject, int(digits) if digits.isdecimal() and len(digits) < 4 else None)
        return subject and (tags.INDEXED, terms.type_of(subject), terms.type_of(key))

    def on_call_expression(self, node: Node) -> Term | None:
        children = node.children
        function, listing = children[0], children[-1]
        if (specifier := self.specifier_in(function, listing)) is not None:
            if function.type != "import":
                return tags.required(specifier)
            return (tags.IMPORTED, tags.imported(specifier, call_form(self.source, function.start_byte)))
        if len(children) > 2:
            callee = self.with_type_arguments(self._last_operand(function), node)
            call = self.call(node, callee, self.visit_children(listing))
            return terms.unwrap(call) if function.type == "await_expression" else call
        callee, arguments = self.visit(function), self.visit_children(listing)
        if callee and callee[0] == terms.MEMBER and callee[1] in ("bind", "call", "apply"):
            borrowed = callee[5] if callee[1] == "bind" else terms.invoke(callee[5], *arguments[1:])
            return terms.first(self.call(node, callee, arguments), borrowed)
        return self.call(node, callee, arguments)

    def on_non_null_expression(self, node: Node) -> Term | None:
        return self._last_operand(node.children[0])

    def _last_operand(self, node: Node) -> Term | None:
        """The grammar reads `a + b!.c` as `(a + b)!.c`, and `await f<T>()` as `(await f)<T>()`."""
        if node.type not in ("binary_expression", "unary_expression", "await_expression"):
            return self.visit(node)
        operator, last = node.child_by_field_name("operator"), node.children[-1]
        left = self.test(node.child_by_field_name("left"))
        with self.branching(last.end_byte, last.end_byte):
            self.assume_all(left.if_true if operator and operator.type == "&&" else (), last.start_byte)
            return self._last_operand(last)

    def specifier_in(self, function: Node, listing: Node) -> str | None:
        """The module that `require("x")` or `import("x")` names."""
        if not self.source.startswith((b"require", b"import"), function.start_byte, function.end_byte):
            return None
        first = next((child for child in listing.named_children if not child.is_extra), None)
        is_literal = first is not None and first.type in ("string", "template_string")
        return self.unquoted(first) if first and is_literal and self.text(function) in ("require", "import") else None

    def on_new_expression(self, node: Node) -> Term | None:
        callee = self.with_type_arguments(self.visit_field(node, "constructor"), node)
        listing = node.child_by_field_name("arguments")
        return self.call(node, callee, self.visit_children(listing) if listing else (), new=True)

    def on_instantiation_expression(self, node: Node) -> Term | None:
        return self.with_type_arguments(self.visit(node.children[0]), node)

    def on_parenthesized_expression(self, node: Node) -> Term | None:
        value = self.visit_last(node)
        cast = self.docs.type_of(self.doc(node), "type") if self.comments else None
        return terms.first(terms.typed(cast), value)

    def on_as_expression(self, node: Node) -> Term | None:
        value, *types = self.visit_children(node)
        if not types:
            return value
        self.expect(value, terms.typed(types[-1]))
        return value if node.type == "satisfies_expression" else terms.typed(types[-1])

    on_satisfies_expression = on_as_expression

    def on_type_assertion(self, node: Node) -> Term | None:
        children = node.named_children
        self.visit(children[-1])
        return terms.typed(self.visit_last(children[0]))

    def on_await_expression(self, node: Node) -> Term | None:
        return terms.unwrap(self.visit_last(node))

    def on_spread_element(self, node: Node) -> Term | None:
        return terms.element(self.visit_last(node))

    def on_array(self, node: Node) -> Term | None:
        items = self.visit_children(node)
        parent = node.parent
        if parent and parent.type == "as_expression" and self.source.endswith(b"const", 0, parent.end_byte):
            return terms.row(items)
        return tags.array(terms.type_of(terms.union(dict.fromkeys(items))))

    def on_template_string(self, node: Node) -> Term | None:
        self.visit_children(node)
        return tags.STRING

    def on_update_expression(self, node: Node) -> Term | None:
        self.mark(self.visit_field(node, "argument"), "write")
        return tags.NUMBER

    on_sequence_expression = on_jsx_expression = on_else_clause = TypeSyntax.visit_last

    # JSX

    def on_jsx_opening_element(self, node: Node) -> Term | None:
        component = self.with_type_arguments(self._component(node), node)
        props = self.add_scope("type", node) if component else None
        for attribute in node.children_by_field_name("attribute"):
            value, name = self.visit_last(attribute), attribute.children[0]
            if props and attribute.type == "jsx_attribute":
                self.expect(value, self.mark(self.member((terms.EXPECTED, props.index), name, VALUE), "key"))
        if props:
            self.call(node, component, [terms.object_of(props.index)])
        return None

    on_jsx_self_closing_element = on_jsx_opening_element

    def on_jsx_closing_element(self, node: Node) -> Term | None:
        return self._component(node)

    def _component(self, tag: Node) -> Term | None:
        name = tag.child_by_field_name("name")
        is_intrinsic = name is None or (name.type != "member_expression" and self.text(name)[:1].islower())
        return None if is_intrinsic else self.visit(name)

    # Tests

    def on_binary_expression(self, node: Node) -> Term | None:
        return self._binary(node).term

    def on_ternary_expression(self, node: Node) -> Term | None:
        field = node.child_by_field_name
        return self.arms(node, [(field("condition"), field("consequence")), (None, field("alternative"))])

    def test(self, node: Node | None) -> Test:
        if node is None:
            return Test()
        kind = node.type
        if kind == "binary_expression":
            return self._binary(node)
        if kind == "parenthesized_expression" and node.named_child_count == 1 and node.start_byte not in self.comments:
            return self.test(node.named_children[0])
        if kind == "unary_expression" and self.source[node.start_byte] == ord("!"):
            return self.test(node.child_by_field_name("argument")).negated()
        term = self.visit(node)
        if term and term[0] == terms.NAME and term[1] in self.named_tests:
            scope, named = self.named_tests[term[1]]
            return named._replace(term=term) if node.start_byte < scope.end else Test(term)
        if term and term[0] == terms.CALL:
            return Test.of_call(term)
        if term and term[0] == terms.MEMBER and not self.is_javascript:
            return self.having(term, terms.outside("true"))._replace(term=term)
        return Test(term)

    def _binary(self, node: Node) -> Test:
        field = node.child_by_field_name
        left, right, operator = field("left"), field("right"), field("operator")
        symbol = operator.type if operator else ""
        if symbol == "&&":
            return self.both(left, right)
        if symbol in ("||", "??"):
            return self.either(left, right)
        one, other = self.visit(left), self.visit(right)
        if symbol == "instanceof":
            return Test.of_type(one, constructed(other))
        if symbol == "in" and one and one[0] == terms.OUTSIDE:
            return Test.of_term(other, tags.HAVING, one[1].removeprefix('"'), None)
        if symbol in ("===", "==", "!==", "!="):
            is_reversed = bool(one and one[0] == terms.OUTSIDE)
            test = self.having(other, one) if is_reversed else self.having(one, other)
            return test.negated() if symbol[0] == "!" else test
        return Test()

    def having(self, member: Term | None, value: Term | None) -> Test:
        """`subject.tag === value`, which picks among the alternatives of a union."""
        if not (member and value and member[0] == terms.MEMBER and value[0] in (terms.OUTSIDE, *terms.REFERENCES)):
            return Test()
        return Test() if value is tags.NUMBER else Test.of_term(member[5], tags.HAVING, member[1], value)

    def exits(self, body: Node) -> bool:
        while body.type in ("statement_block", "else_clause") and (count := body.named_child_count):
            body = body.named_child(count - 1) or body
        return body.type in _EXITS


def constructed(constructor: Term | None) -> Term | None:
    """The type of what `new` makes of a value."""
    return constructor and terms.type_of((terms.NEW, constructor, (), (), terms.NOWHERE))
