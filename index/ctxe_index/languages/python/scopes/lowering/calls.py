"""Lowers calls and their arguments."""

from sys import intern

from tree_sitter import Node

from ctxe_index.languages.python.scopes.lowering.builder import PythonBuilder
from ctxe_index.languages.python.scopes.lowering.targets import note_exports
from ctxe_index.languages.python.scopes.lowering.types import STRING
from ctxe_index.languages.python.scopes.vocabulary import Constant
from ctxe_index.model import terms
from ctxe_index.model.terms import Call, Term

_SPECIAL_CALLS = frozenset({"super", "type", "cast", "__new__"})
_SPLATS = {"list_splat": "*", "dictionary_splat": "**"}
"""The labels of arguments that stand for any number."""


def on_call(builder: PythonBuilder, node: Node) -> Term | None:
    if builder.source.startswith((b"__all__.append", b"__all__.extend"), node.start_byte):
        method, listing = node.children[0], node.children[-1]
        names = (
            listing.named_child(0) if builder.text(method).endswith("extend") and listing.named_children else listing
        )
        note_exports(builder, method.children[0], names, extends=True)
    children = node.children
    callee, listing = builder.visit(children[0]), children[-1]
    name = terms.last_name(callee)
    if listing.type != "argument_list":
        return builder.call(node, callee, [builder.visit(listing)])
    arguments: list[Term | None] = []
    labels: list[str] = []
    for argument in listing.named_children:
        if argument.type == "keyword_argument":
            label, *_, value = argument.children
            labels += [""] * (len(arguments) - len(labels)) + [builder.label(callee, label).name]
            is_type = name == "TypeVar" and labels[-1] in ("bound", "default")
            arguments.append(builder.annotation(value) if is_type else _argument(builder, value))
        elif argument.type in _SPLATS:
            labels += [""] * (len(arguments) - len(labels)) + [_SPLATS[argument.type]]
            arguments.append(terms.element(builder.visit(argument)) if labels[-1] == "*" else builder.visit(argument))
        elif not argument.is_extra:
            is_type = name in ("TypeVar", "NewType", "TypeAliasType") if arguments else name == "cast"
            arguments.append(builder.annotation(argument) if is_type else _argument(builder, argument))
    if labels:
        labels += [""] * (len(arguments) - len(labels))
    call = builder.call(node, callee, arguments, labels)
    return _special_call(builder, name, arguments, call) if name in _SPECIAL_CALLS else call


def _argument(builder: PythonBuilder, node: Node) -> Term | None:
    outer, builder.in_annotation = builder.in_annotation, False
    term = builder.visit(node)
    builder.in_annotation = outer
    if node.type in ("true", "false", "none"):
        return Constant(builder.text(node))
    if term is STRING and builder.texts and builder.texts[-1].at == node.start_byte + 1:
        return Constant(intern(f'"{builder.texts[-1].text}"'), node.start_byte + 1)
    return term


def _special_call(builder: PythonBuilder, name: str, arguments: list[Term | None], call: Call | None) -> Term | None:
    match name, arguments:
        case "super", []:
            return terms.super_of(builder.this())
        case "super", [named, _]:
            return terms.super_of(terms.typed(named))
        case "type", [instance]:
            return terms.static(instance)
        case "cast", [wanted, _]:
            return terms.first(terms.typed(wanted), call if call and isinstance(call.callee, terms.Member) else None)
        case "__new__", [made, *_]:
            return terms.invoke(made)
    return call
