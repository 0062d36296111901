"""Lowers the names inside macro calls and definitions."""

import re

from tree_sitter import Node

from ctxe_index.languages.rust.scopes.lowering import types
from ctxe_index.languages.rust.scopes.lowering.builder import RustBuilder
from ctxe_index.languages.rust.scopes.vocabulary import FIELD, MACRO, METHOD, CrateRoot
from ctxe_index.model import terms
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.syntax.parsing import parts

_MAX_DEPTH = 12
_BRANCHING = ("source_file", "expression_statement", "if_expression", "else_clause", "block")
_CAPTURED_NAME = re.compile(rb"\{\{|\{([A-Za-z_]\w*)(?::[^{}]*)?\}")
_DECLARING_WORDS = (b"fn", b"let", b"mut", b"struct", b"enum", b"const", b"static", b"type", b"mod", b"'")


def on_macro_invocation(builder: RustBuilder, node: Node) -> Term | None:
    macro, tokens = types.path(builder, node.child_by_field_name("macro"), MACRO), node.children[-1]
    builder.call(node, macro)
    if builder.macro_depth == _MAX_DEPTH:
        # Each level parses its text again. The tokens still give the names.
        _tokens(builder, tokens, in_definition=False)
        return None
    builder.macro_depth += 1
    value = _macro_arguments(builder, node, tokens, terms.last_name(macro))
    builder.macro_depth -= 1
    return value


def _macro_arguments(builder: RustBuilder, call: Node, tokens: Node, macro: str) -> Term | None:
    code = None if macro.endswith("matches") else builder.token_trees.as_expression(tokens)
    may_declare = builder.scope.kind in ("module", "namespace", "type") and (not code or code.type == "block")
    if (may_declare or macro == "cfg_if") and (items := builder.token_trees.as_items(call)):
        return _items(builder, items)
    if not code:
        _tokens(builder, tokens, in_definition=False)
        return terms.standard("Vec", None) if macro == "vec" else None
    if code.type == "block":
        builder.visit(code)
        return None
    given = [child for child in code.named_children if not child.is_extra]
    # In `format!("{a}", a = b)` the name belongs to the macro.
    labels = {builder.text(child.children[0]) for child in given if child.type == "assignment_expression"}
    values = [builder.visit(child.children[-1] if child.type == "assignment_expression" else child) for child in given]
    template = next((child for child in given if child.type.endswith("string_literal")), None)
    if template and template in given[:3]:
        _captured_names(builder, template, labels)
    if macro == "vec":
        return terms.standard("Vec", terms.type_of(values[0]) if values else None)
    return terms.standard("String") if macro == "format" else None


def _items(builder: RustBuilder, node: Node) -> Term | None:
    """The branches of `cfg_if!` are no scopes: what they declare belongs around the call."""
    if node.type not in _BRANCHING:
        return builder.visit(node)
    is_branch = node.type == "block"
    values = [builder.visit(part) if is_branch else _items(builder, part) for part in parts(node)]
    return terms.first(*values[-1:] if is_branch else values)


def _captured_names(builder: RustBuilder, template: Node, labels: set[str]) -> None:
    for found in _CAPTURED_NAME.finditer(builder.source, template.start_byte, template.end_byte):
        if found[1] and (name := found[1].decode()) not in labels:
            builder.use(terms.Name(name, found.start(1), builder.scope.index, VALUE))


def on_macro_rule(builder: RustBuilder, node: Node) -> None:
    if body := node.child_by_field_name("right"):
        _tokens(builder, body, in_definition=True)


def _tokens(builder: RustBuilder, tree: Node, *, in_definition: bool, struct: Term | None = None) -> None:
    """Read paths and chains of members out of what is not code.

    A plain name in a definition means what it does where the macro is called, which is not known here.
    `struct` is the path before the braces, where they may hold its fields.
    """
    tokens = [token for token in tree.children if not token.is_extra]
    texts = [b"", *(builder.source[token.start_byte : token.end_byte][:8] for token in tokens), b""]
    chain: Term | None = None
    for token, before, text, after in zip(tokens, texts, texts[1:], texts[2:], strict=False):
        if token.type in ("token_tree", "token_repetition"):
            has_fields = text.startswith(b"{") and terms.last_name(chain)[:1].isupper()
            _tokens(builder, token, in_definition=in_definition, struct=chain if has_fields else None)
            chain = builder.call(token, chain) if text.startswith(b"(") else None
        elif token.type in ("identifier", "self") or text in (b"default", b"union"):
            # Only convention tells a variable from a module, and a macro's own label from a variant.
            is_capital = text[:1].isupper()
            item = VALUE | TYPE if is_capital or before == b"::" else VALUE
            space = TYPE if after == b"::" else MACRO if after == b"!" else item
            if struct and before in (b"{", b",") and after in (b":", b",", b"}"):
                key, chain = builder.member(terms.typed(struct), token, FIELD), None
                builder.mark(key, "key")
            elif before == b".":
                chain = builder.member(chain, token, METHOD if after.startswith((b"(", b"::")) else FIELD)
            elif before == b"::":
                chain = builder.member(chain, token, space) if chain or in_definition else None
            elif token.type == "self" and after == b"::":
                chain = types.path(builder, token, TYPE)
            elif after == b"=" or (after == b":" and not is_capital) or before in _DECLARING_WORDS:
                chain = None
            elif in_definition and space != MACRO:
                builder.spelled(None, token)
                chain = None
            else:
                chain = builder.name(token, space)
        elif text == b"$crate" or (text in (b"crate", b"super") and not in_definition):
            chain = CrateRoot() if text == b"$crate" else types.path(builder, token, TYPE)
        elif text == b"?":
            chain = terms.unwrap(chain)
        elif text not in (b".", b"::"):
            chain = None
