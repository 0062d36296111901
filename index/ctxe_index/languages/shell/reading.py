"""A script's functions, global variables and sourced files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.languages.shell.grammar import parse_shell
from ctxe_index.languages.shell.paths import Paths
from ctxe_index.model.facts import Facts, Import, Kind
from ctxe_index.syntax.parsing import TOP, Collector, Owner, doc_start, last_row, short_head, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

# Nothing in these is declared for the rest of the script.
_WORDS = frozenset({"heredoc_body", "comment", "test_command", "word", "string", "command_substitution"})


def extract(source: bytes, extension: str) -> Facts:
    symbols, paths = Collector(), Paths(source)
    imports: list[Import] = []
    variables: set[str] = set()
    waiting = [(parse_shell(source), TOP)]
    while waiting:
        node, owner = waiting.pop()
        kind = node.type
        if kind == "command":
            imports += filter(None, [paths.sourced(node)])
        elif kind == "variable_assignment":
            paths.assign(node)
            name = node.child_by_field_name("name")
            if owner is TOP and name and name.type == "variable_name" and text_of(name) not in variables:
                variables.add(text_of(name))
                _add_variable(symbols, source, node, name)
        elif kind not in _WORDS:
            if kind == "function_definition" and (name := node.child_by_field_name("name")):
                owner = _add(symbols, owner, node, name, "function", f"{text_of(name)}()")
            elif kind == "for_statement" and (name := node.child_by_field_name("variable")):
                paths.forget(name)
            waiting += [(child, owner) for child in reversed(node.named_children)]
    return Facts(symbols.in_order(), imports)


def _add_variable(symbols: Collector, source: bytes, assignment: Node, name: Node) -> None:
    whole = assignment.parent if assignment.parent and assignment.parent.type == "declaration_command" else assignment
    words = source[whole.start_byte : whole.named_children[0].end_byte].split() if whole is not assignment else [b""]
    is_constant = words[0] == b"readonly" or any(word.startswith(b"-") and b"r" in word for word in words)
    signature = short_head(source, whole.start_byte, name.end_byte + 1, assignment.end_byte)
    _add(symbols, TOP, whole, name, "constant" if is_constant else "variable", signature)


def _add(symbols: Collector, owner: Owner, whole: Node, name: Node, kind: Kind, signature: str) -> Owner:
    first = doc_start(whole)
    # The `#!` line is no doc comment.
    if not first and whole.start_point[0] and whole.parent and text_of(whole.parent.children[0]).startswith("#!"):
        first = 1
    return symbols.add(owner, text_of(name), kind, name.start_point, first, last_row(whole), signature)
