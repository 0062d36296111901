"""Lowers expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.jsdoc import Docs, Tag, comments_in
from ctxe_index.languages.typescript.scopes.type_syntax import TypeSyntax
from ctxe_index.languages.typescript.specifiers import call_form
from ctxe_index.model import terms
from ctxe_index.model.terms import VALUE, Call, Term

if TYPE_CHECKING:
    from tree_sitter import Node


class Expressions(TypeSyntax):
    def __init__(self, source: bytes, *, is_javascript: bool) -> None:
        super().__init__(source)
        self.is_javascript = is_javascript
        self.docs = Docs(self)
        self.comments: dict[int, list[Tag]] = dict(comments_in(source)) if is_javascript else {}
        """By the offset of what they describe."""

    def doc(self, node: Node) -> list[Tag]:
        return self.comments.get(node.start_byte, [])

    def on_identifier(self, node: Node) -> Term | None:
        use = self.name(node, VALUE)
        return vocabulary.OWN_EXPORTS if use.name == "exports" and self.is_javascript else use

    def on_this(self, node: Node) -> Term | None:
        return self.receiver

    def on_super(self, node: Node) -> Term | None:
        return terms.super_of(self.receiver)

    def on_member_expression(self, node: Node) -> Term | None:
        children = node.children
        receiver = self.visit(children[0])
        use = self.member(receiver, children[-1], VALUE)
        if use.name == "prototype":
            return terms.typed(receiver)
        if use.name == "constructor":
            return terms.static(receiver)
        return vocabulary.OWN_EXPORTS if use.name == "exports" and terms.is_name(receiver, "module") else use

    def on_subscript_expression(self, node: Node) -> Term | None:
        subject, index = self.visit_field(node, "object"), node.child_by_field_name("index")
        key = self.visit(index)
        if index and index.type == "number":
            digits = self.text(index)
            return terms.item(subject, int(digits) if digits.isdecimal() and len(digits) < 4 else None)
        return subject and vocabulary.Indexed(terms.type_of(subject), terms.type_of(key))

    def on_call_expression(self, node: Node) -> Term | None:
        children = node.children
        function, listing = children[0], children[-1]
        if (specifier := self.specifier_in(function, listing)) is not None:
            if function.type != "import":
                return vocabulary.required(specifier)
            return vocabulary.Imported(vocabulary.imported(specifier, call_form(self.source, function.start_byte)))
        if len(children) > 2:
            callee = self.with_type_arguments(self._last_operand(function), node)
            call = self.call(node, callee, self.visit_children(listing))
            return terms.unwrap(call) if function.type == "await_expression" else call
        callee, arguments = self.visit(function), self.visit_children(listing)
        if isinstance(callee, terms.Member) and callee.name in ("bind", "call", "apply"):
            borrowed = callee.receiver if callee.name == "bind" else terms.invoke(callee.receiver, *arguments[1:])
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
            return terms.tuple_of(items)
        return vocabulary.array(terms.type_of(terms.union(dict.fromkeys(items))))

    def on_update_expression(self, node: Node) -> Term | None:
        self.mark(self.visit_field(node, "argument"), "write")
        return vocabulary.NUMBER

    on_sequence_expression = on_jsx_expression = on_else_clause = TypeSyntax.visit_last

    # JSX

    def on_jsx_opening_element(self, node: Node) -> Term | None:
        component = self.with_type_arguments(self._component(node), node)
        props = self.add_scope("type", node) if component else None
        for attribute in node.children_by_field_name("attribute"):
            value, name = self.visit_last(attribute), attribute.children[0]
            if props and attribute.type == "jsx_attribute":
                self.expect(value, self.mark(self.member(terms.Expected(props.index), name, VALUE), "key"))
        if props:
            self.call(node, component, [terms.Object(props.index)])
        return None

    on_jsx_self_closing_element = on_jsx_opening_element

    def on_jsx_closing_element(self, node: Node) -> Term | None:
        return self._component(node)

    def _component(self, tag: Node) -> Term | None:
        name = tag.child_by_field_name("name")
        is_intrinsic = name is None or (name.type != "member_expression" and self.text(name)[:1].islower())
        return None if is_intrinsic else self.visit(name)


def constructed(constructor: Term | None) -> Term | None:
    """The type of what `new` makes of a value."""
    return constructor and terms.type_of(Call(constructor, is_new=True))
