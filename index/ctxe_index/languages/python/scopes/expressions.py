"""Lowers Python's expressions and annotations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from sys import intern
from typing import TYPE_CHECKING

from ctxe_index.languages.python.scopes.discriminants import is_literal, literal
from ctxe_index.languages.python.scopes.vocabulary import NONE, Constant, Having, PythonNotes, Subscript, Text
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Scope
from ctxe_index.model.terms import ANY, NOWHERE, Call, Term, Use
from ctxe_index.syntax.conditions import ConditionBuilder, Test

if TYPE_CHECKING:
    from tree_sitter import Node

_STRING = terms.External("str")
_NUMBER = terms.External("int")
_OPERATORS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "%": "__mod__", "&": "__and__"}
_TRANSPARENT = frozenset(
    {"Optional", "Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "InitVar"}
)
_TAKING_TYPES = _TRANSPARENT | {"Union", "Callable", "Type", "List", "Dict", "Set", "Tuple", "Sequence", "Iterable"}
"""Their subscripts are types even where they stand as values, as in an alias."""
_PLAIN_STRING = re.compile(rb"""(["'])([^"'\\\n]{1,160})\1""")
_QUOTED_TOKEN = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*|[\[\],|.]")


class Expressions(ConditionBuilder):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.notes = self.record.notes = PythonNotes()
        self.texts: list[Text] = []
        self._in_annotation = False

    def on_identifier(self, node: Node) -> Term | None:
        use = self.name(node)
        return self._annotated(use) if self._in_annotation else use

    def _annotated(self, use: Use) -> Term | None:
        if use.name == "Self":
            return self.this()
        return None if use.name in ("Any", "object") else use

    def on_attribute(self, node: Node) -> Term | None:
        children = node.children
        receiver = self.visit(children[0])
        use = self.member(receiver, children[-1])
        if use.name == "__class__":
            return terms.static(receiver)
        return self._annotated(use) if self._in_annotation else use

    on_member_type = on_attribute

    def on_call(self, node: Node) -> Term | None:
        children = node.children
        callee, listing = self.visit(children[0]), children[-1]
        name = terms.last_name(callee)
        if listing.type != "argument_list":
            return self.call(node, callee, [self.visit(listing)])
        arguments: list[Term | None] = []
        labels: list[str] = []
        for argument in listing.named_children:
            if argument.type == "keyword_argument":
                label, *_, value = argument.children
                labels += [""] * (len(arguments) - len(labels)) + [self.label(callee, label).name]
                is_type = name == "TypeVar" and labels[-1] in ("bound", "default")
                arguments.append(self.annotation(value) if is_type else self._argument(value))
            elif argument.type in _SPLATS:
                labels += [""] * (len(arguments) - len(labels)) + [_SPLATS[argument.type]]
                arguments.append(terms.element(self.visit(argument)) if labels[-1] == "*" else self.visit(argument))
            elif not argument.is_extra:
                is_type = name in ("TypeVar", "NewType", "TypeAliasType") if arguments else name == "cast"
                arguments.append(self.annotation(argument) if is_type else self._argument(argument))
        if labels:
            labels += [""] * (len(arguments) - len(labels))
        call = self.call(node, callee, arguments, labels)
        return self._special_call(name, arguments, call) if name in _SPECIAL_CALLS else call

    def _argument(self, node: Node) -> Term | None:
        outer, self._in_annotation = self._in_annotation, False
        term = self.visit(node)
        self._in_annotation = outer
        if node.type in ("true", "false", "none"):
            return Constant(self.text(node))
        if term is _STRING and self.texts and self.texts[-1].at == node.start_byte + 1:
            return Constant(intern(f'"{self.texts[-1].text}"'), node.start_byte + 1)
        return term

    def _special_call(self, name: str, arguments: list[Term | None], call: Call | None) -> Term | None:
        match name, arguments:
            case "super", []:
                return terms.super_of(self.this())
            case "super", [named, _]:
                return terms.super_of(terms.typed(named))
            case "type", [instance]:
                return terms.static(instance)
            case "cast", [wanted, _]:
                return terms.first(
                    terms.typed(wanted), call if call and isinstance(call.callee, terms.Member) else None
                )
            case "__new__", [made, *_]:
                return terms.invoke(made)
        return call

    def on_subscript(self, node: Node) -> Term | None:
        subject, *indices = node.named_children
        return self._subscript(self.visit(subject), indices)

    def on_generic_type(self, node: Node) -> Term | None:
        children = node.named_children
        return self._subscript(self.visit(children[0]), children[-1].named_children)

    def _subscript(self, subject: Term | None, nodes: list[Node]) -> Term | None:
        name = terms.last_name(subject)
        outer = self._in_annotation
        self._in_annotation = name != "Literal" and (outer or name in _TAKING_TYPES)
        indices = []
        for node in nodes:
            if not node.is_extra:
                indices.append(self.visit(node))
                self._in_annotation &= name != "Annotated"
        self._in_annotation = outer
        if name == "Literal" and (constants := self.constants(nodes)):
            return literal(constants)
        if len(nodes) == 1 and nodes[0].type == "slice":
            return subject
        is_open = bool(nodes) and self.source[nodes[-1].start_byte : nodes[-1].end_byte] == b"..."
        index = self.text(nodes[0]) if len(nodes) == 1 and nodes[0].type in ("integer", "string") else ""
        position = int(index) if index.isdecimal() and len(index) < 4 else index[1:-1] or None
        is_open &= name != "Callable"
        return self._generic(subject, indices[:-1] if is_open else indices, is_open=is_open, position=position)

    def _generic(
        self, subject: Term | None, indices: list[Term | None], *, is_open: bool, position: int | str | None = None
    ) -> Term | None:
        name = terms.last_name(subject)
        if name in _TRANSPARENT:
            return _union([*indices[:1], *[None] * (name == "Optional")])
        if name == "Union":
            return _union(indices)
        if name in ("type", "Type"):
            return terms.static(terms.typed(terms.union(indices)))
        if name in ("tuple", "Tuple"):
            return terms.standard("tuple", *indices) if is_open else terms.tuple_of(indices)
        if name == "Literal":
            return _STRING
        if name == "Callable" and len(indices) == 2:
            return self._callable(*indices)
        return subject and Subscript(subject, tuple(indices), position)

    def _callable(self, parameters: Term | None, result: Term | None) -> Term:
        listed = parameters.items if isinstance(parameters, terms.Tuple) else ()
        if isinstance(parameters, Subscript) and terms.last_name(parameters.subject) == "Concatenate":
            listed = parameters.indices[:-1]
        scope = Scope("function", len(self.record.scopes), self.scope.index, 0, 0, returns=result)
        scope.parameters = tuple(Binding("", "parameter", NOWHERE, scope.index, 0, 0, type=each) for each in listed)
        self.record.scopes.append(scope)
        return terms.Typed(terms.Function(scope.index))

    def on_string(self, node: Node) -> Term | None:
        if self._in_annotation:
            tokens = list(_QUOTED_TOKEN.finditer(self.source, node.children[0].end_byte, node.end_byte))
            return self._quoted(tokens[::-1])
        if plain := _PLAIN_STRING.fullmatch(self.source, node.start_byte, node.end_byte):
            self.texts.append(Text(plain[2].decode(errors="replace"), plain.start(2), self.scope.index))
        elif self.source[node.start_byte] not in b"\"'":
            for child in node.named_children:
                if child.type == "interpolation":
                    self.visit_children(child)
        return _STRING

    def _quoted(self, tokens: list[re.Match[bytes]]) -> Term | None:
        """Read one type off the end of the reversed tokens of a quoted annotation."""
        alternatives: list[Term | None] = [None]
        while tokens and tokens[-1][0] not in b",]":
            token, current = tokens.pop(), alternatives[-1]
            if token[0] == b"|":
                alternatives.append(None)
            elif token[0] == b"[":
                is_literal = terms.last_name(current) == "Literal"
                arguments = []
                while tokens and tokens[-1][0] != b"]":
                    if is_literal or tokens[-1][0] == b",":
                        tokens.pop()
                    else:
                        arguments.append(self._quoted(tokens))
                del tokens[-1:]
                generic = current and self._generic(current, arguments, is_open=len(arguments) == 1)
                alternatives[-1] = generic if current else terms.tuple_of(arguments)
            elif token[0] not in (b".", b"None"):
                place = (intern(token[0].decode(errors="replace")), token.start(), self.scope.index, ANY)
                use = self.use(terms.Member(*place, current) if current else terms.Name(*place))
                alternatives[-1] = self._annotated(use)
        return terms.union(alternatives)

    def annotation(self, node: Node | None) -> Term | None:
        if node is None:
            return None
        outer, self._in_annotation = self._in_annotation, True
        term = self.visit(node)
        self._in_annotation = outer
        return term

    def parameter_type(self, node: Node | None) -> Term | None:
        return NONE if node and self.text(node) == "None" else self.annotation(node)

    def on_concatenated_string(self, node: Node) -> Term | None:
        self.visit_children(node)
        return _STRING

    def on_integer(self, node: Node) -> Term | None:
        return _NUMBER

    on_float = on_true = on_false = on_integer
    on_comment = on_none = on_ellipsis = on_pass_statement = ConditionBuilder.skip
    on_type = on_parenthesized_expression = on_list_splat = ConditionBuilder.visit_last

    def on_union_type(self, node: Node) -> Term | None:
        return _union(self.visit_children(node))

    def on_binary_operator(self, node: Node) -> Term | None:
        children = node.children
        left, right = self.visit(children[0]), self.visit(children[-1])
        operator = children[1].type
        if operator == "|":
            return _union([left, right])
        if left is _STRING or left is _NUMBER:
            return left if left is _STRING else None
        return terms.invoke(terms.attribute(left, _OPERATORS[operator]), right) if operator in _OPERATORS else None

    def on_await(self, node: Node) -> Term | None:
        return terms.unwrap(self.visit_last(node))

    def on_tuple(self, node: Node) -> Term | None:
        if any(map(self._is_starred, node.named_children)):
            return self._collection("tuple", node)
        return terms.tuple_of(self.visit_children(node))

    on_expression_list = on_tuple

    def on_list(self, node: Node) -> Term | None:
        return terms.tuple_of(self.visit_children(node)) if self._in_annotation else self._collection("list", node)

    def on_set(self, node: Node) -> Term | None:
        return self._collection("set", node)

    def _collection(self, name: str, node: Node) -> Term:
        items = [
            terms.element(self.visit(child)) if self._is_starred(child) else self.visit(child)
            for child in node.named_children
        ]
        return terms.standard(name, _item_type(items))

    def _is_starred(self, node: Node) -> bool:
        """By the text, since the grammar reads `[*a.b]` as `[(*a).b]`."""
        return self.source.startswith(b"*", node.start_byte)

    def on_dictionary(self, node: Node) -> Term | None:
        pairs = [self.visit_children(child) for child in node.named_children]
        keys, values = ([pair[side] for pair in pairs if len(pair) == 2] for side in (0, 1))
        return terms.standard("dict", _item_type(keys), _item_type(values))

    # Tests

    def on_boolean_operator(self, node: Node) -> Term | None:
        return self.test(node).term

    def on_conditional_expression(self, node: Node) -> Term | None:
        parts = [child for child in node.named_children if not child.is_extra]
        if len(parts) != 3:
            return terms.union(self.visit_children(node))
        return self.arms(node, [(parts[1], parts[0]), (None, parts[2])])

    def test(self, node: Node | None) -> Test:
        if node is None:
            return Test()
        kind = node.type
        if kind == "boolean_operator":
            operator = node.child_by_field_name("operator")
            combine = self.both if operator and operator.type == "and" else self.either
            return combine(node.child_by_field_name("left"), node.child_by_field_name("right"))
        if kind == "not_operator":
            return self.test(node.child_by_field_name("argument")).negated()
        if kind == "parenthesized_expression" and node.named_child_count == 1:
            return self.test(node.named_children[0])
        if kind == "comparison_operator" and node.named_child_count == 2:
            return self._comparison(node)
        term = self.visit(node)
        if kind != "call" or not isinstance(term, Call) or not term.arguments:
            return Test(term)
        name = terms.last_name(term.callee)
        if name not in ("isinstance", "issubclass"):
            return Test.of_call(term)
        tested = any_of(term.arguments[-1])
        return Test.of_type(term.arguments[0], tested if name == "isinstance" else terms.static(tested))

    def _comparison(self, node: Node) -> Test:
        left, right = node.named_children
        subject, other, operator = self.visit(left), self.visit(right), node.children[1].type
        if operator not in ("==", "!=", "is", "is not", "in", "not in"):
            return Test()
        if operator.endswith("in"):
            test = self.equals(subject, right.named_children if right.type in ("tuple", "list", "set") else [])
        elif isinstance(subject, terms.Static):
            test = Test.of_type(subject.instance, other)._replace(if_false=())  # A subclass would fail it too.
        else:
            test = self.equals(subject, [right])
        return test.negated() if operator in ("!=", "is not", "not in") else test

    def equals(self, field: Term | None, values: Sequence[Node]) -> Test:
        """`subject.tag` or `subject["tag"]` is one of the values."""
        if not isinstance(field, terms.Member | Subscript) or not (constants := self.constants(values)):
            return Test()
        subject, name = (field.receiver, field.name) if isinstance(field, terms.Member) else (field.subject, field.key)
        if not isinstance(name, str):
            return Test()
        return Test.of_term(subject, lambda use, holds: Having(use, name, constants, holds))

    def constants(self, nodes: Sequence[Node]) -> tuple[str, ...]:
        """Each as it is spelled, an enum's member by its last name; or none, if one is no constant."""
        found = [_CONSTANT.fullmatch(self.text(node)) for node in nodes if not node.is_extra]
        return tuple(one[one.lastindex or 0].replace("'", '"') for one in found if one) if all(found) else ()

    def exits(self, body: Node) -> bool:
        return self._ends_in(body, (*_RETURNS, "continue_statement", "break_statement"))

    def returns(self, body: Node) -> bool:
        return self._ends_in(body, (*_RETURNS, "continue_statement"))

    def _ends_in(self, body: Node | None, jumps: tuple[str, ...]) -> bool:
        statements = body.named_children if body and body.type == "block" else []
        last = next((statement for statement in reversed(statements) if not statement.is_extra), None)
        if last is None:
            return False
        if last.type == "if_statement":
            arms = [last, *last.children_by_field_name("alternative")]
            bodies = (arm.child_by_field_name("consequence") or arm.child_by_field_name("body") for arm in arms)
            return arms[-1].type == "else_clause" and all(self._ends_in(one, jumps) for one in bodies)
        if last.type == "with_statement":
            return self._ends_in(last.child_by_field_name("body"), ("return_statement",))
        return last.type in jumps or self.source.startswith(_NEVER_RETURNING, last.start_byte)


_SPECIAL_CALLS = frozenset({"super", "type", "cast", "__new__"})
_SPLATS = {"list_splat": "*", "dictionary_splat": "**"}
"""The labels of arguments that stand for any number."""
_RETURNS = ("return_statement", "raise_statement")
_NEVER_RETURNING = (b"sys.exit(", b"assert_never(", b"assert False")
_CONSTANT = re.compile(r"""("[^"\\]*"|'[^'\\]*'|\d+|True|False)|[\w.]*\w(\.[^\W\d]\w*)""")


def any_of(classes: Term | None) -> Term | None:
    """`isinstance` and `except` take a tuple for a union."""
    return terms.union(classes.items) if isinstance(classes, terms.Tuple) else classes


def _union(alternatives: list[Term | None]) -> Term | None:
    """Beside None, or a type that is not known, the constants of a `Literal` are not all that it may hold."""
    return terms.union(_STRING if is_literal(one) and not all(alternatives) else one for one in alternatives)


def _item_type(items: Sequence[Term | None]) -> Term | None:
    return terms.type_of(terms.union(dict.fromkeys(items)))
