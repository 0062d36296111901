"""Lowers types and subscripts, which look alike, and the constants that they hold."""

import re
from collections.abc import Sequence
from sys import intern

from tree_sitter import Node

from ctxe_index.languages.python.scopes.discriminants import is_literal, literal
from ctxe_index.languages.python.scopes.lowering.builder import PythonBuilder
from ctxe_index.languages.python.scopes.vocabulary import NONE, Subscript
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Scope
from ctxe_index.model.terms import ANY, NOWHERE, Term, Use

STRING = terms.External("str")
_TRANSPARENT = frozenset(
    {"Optional", "Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "InitVar"}
)
_TAKING_TYPES = _TRANSPARENT | {"Union", "Callable", "Type", "List", "Dict", "Set", "Tuple", "Sequence", "Iterable"}
"""Their subscripts are types even where they stand as values, as in an alias."""
_QUOTED_TOKEN = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*|[\[\],|.]")
_CONSTANT = re.compile(r"""("[^"\\]*"|'[^'\\]*'|\d+|True|False)|[\w.]*\w(\.[^\W\d]\w*)""")


def annotated(builder: PythonBuilder, use: Use) -> Term | None:
    if use.name == "Self":
        return builder.this()
    return None if use.name in ("Any", "object") else use


def parameter_type(builder: PythonBuilder, node: Node | None) -> Term | None:
    return NONE if node and builder.text(node) == "None" else builder.annotation(node)


def on_subscript(builder: PythonBuilder, node: Node) -> Term | None:
    subject, *indices = node.named_children
    return _subscript(builder, builder.visit(subject), indices)


def on_generic_type(builder: PythonBuilder, node: Node) -> Term | None:
    children = node.named_children
    return _subscript(builder, builder.visit(children[0]), children[-1].named_children)


def _subscript(builder: PythonBuilder, subject: Term | None, nodes: list[Node]) -> Term | None:
    name = terms.last_name(subject)
    outer = builder.in_annotation
    builder.in_annotation = name != "Literal" and (outer or name in _TAKING_TYPES)
    indices = []
    for node in nodes:
        if not node.is_extra:
            indices.append(builder.visit(node))
            builder.in_annotation &= name != "Annotated"
    builder.in_annotation = outer
    if name == "Literal" and (constants := constants_in(builder, nodes)):
        return literal(constants)
    if len(nodes) == 1 and nodes[0].type == "slice":
        return subject
    is_open = bool(nodes) and builder.source[nodes[-1].start_byte : nodes[-1].end_byte] == b"..."
    index = builder.text(nodes[0]) if len(nodes) == 1 and nodes[0].type in ("integer", "string") else ""
    position = int(index) if index.isdecimal() and len(index) < 4 else index[1:-1] or None
    is_open &= name != "Callable"
    return _generic(builder, subject, indices[:-1] if is_open else indices, is_open=is_open, position=position)


def _generic(
    builder: PythonBuilder,
    subject: Term | None,
    indices: list[Term | None],
    *,
    is_open: bool,
    position: int | str | None = None,
) -> Term | None:
    name = terms.last_name(subject)
    if name in _TRANSPARENT:
        return union_of([*indices[:1], *[None] * (name == "Optional")])
    if name == "Union":
        return union_of(indices)
    if name in ("type", "Type"):
        return terms.static(terms.typed(terms.union(indices)))
    if name in ("tuple", "Tuple"):
        return terms.standard("tuple", *indices) if is_open else terms.tuple_of(indices)
    if name == "Literal":
        return STRING
    if name == "Callable" and len(indices) == 2:
        return _callable(builder, *indices)
    return subject and Subscript(subject, tuple(indices), position)


def _callable(builder: PythonBuilder, parameters: Term | None, result: Term | None) -> Term:
    listed = parameters.items if isinstance(parameters, terms.Tuple) else ()
    if isinstance(parameters, Subscript) and terms.last_name(parameters.subject) == "Concatenate":
        listed = parameters.indices[:-1]
    scope = Scope("function", len(builder.record.scopes), builder.scope.index, 0, 0, returns=result)
    scope.parameters = tuple(Binding("", "parameter", NOWHERE, scope.index, 0, 0, type=each) for each in listed)
    builder.record.scopes.append(scope)
    return terms.Typed(terms.Function(scope.index))


def quoted(builder: PythonBuilder, string: Node) -> Term | None:
    tokens = list(_QUOTED_TOKEN.finditer(builder.source, string.children[0].end_byte, string.end_byte))
    return _next_quoted(builder, tokens[::-1])


def _next_quoted(builder: PythonBuilder, tokens: list[re.Match[bytes]]) -> Term | None:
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
                    arguments.append(_next_quoted(builder, tokens))
            del tokens[-1:]
            generic = current and _generic(builder, current, arguments, is_open=len(arguments) == 1)
            alternatives[-1] = generic if current else terms.tuple_of(arguments)
        elif token[0] not in (b".", b"None"):
            place = (intern(token[0].decode(errors="replace")), token.start(), builder.scope.index, ANY)
            use = builder.use(terms.Member(*place, current) if current else terms.Name(*place))
            alternatives[-1] = annotated(builder, use)
    return terms.union(alternatives)


def on_union_type(builder: PythonBuilder, node: Node) -> Term | None:
    return union_of(builder.visit_children(node))


def constants_in(builder: PythonBuilder, nodes: Sequence[Node]) -> tuple[str, ...]:
    """Each as it is spelled, an enum's member by its last name; or none, if one is no constant."""
    found = [_CONSTANT.fullmatch(builder.text(node)) for node in nodes if not node.is_extra]
    return tuple(one[one.lastindex or 0].replace("'", '"') for one in found if one) if all(found) else ()


def any_of(classes: Term | None) -> Term | None:
    """`isinstance` and `except` take a tuple for a union."""
    return terms.union(classes.items) if isinstance(classes, terms.Tuple) else classes


def union_of(alternatives: list[Term | None]) -> Term | None:
    """Beside None, or a type that is not known, the constants of a `Literal` are not all that it may hold."""
    return terms.union(STRING if is_literal(one) and not all(alternatives) else one for one in alternatives)
