"""Lowers the names inside macro calls and definitions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ctxe_index.languages.rust.macros import MacroArguments
from ctxe_index.languages.rust.scopes.expressions import ExpressionLowering
from ctxe_index.languages.rust.scopes.vocabulary import FIELD, MACRO, METHOD, CrateRoot
from ctxe_index.model import terms
from ctxe_index.model.terms import TYPE, VALUE, Term

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_DEPTH = 12
_CAPTURED_NAME = re.compile(rb"\{\{|\{([A-Za-z_]\w*)(?::[^{}]*)?\}")
_DECLARING_WORDS = (b"fn", b"let", b"mut", b"struct", b"enum", b"const", b"static", b"type", b"mod", b"'")


class MacroLowering(ExpressionLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._arguments = MacroArguments(source)
        self._depth = 0

    def on_macro_invocation(self, node: Node) -> Term | None:
        macro, tokens = self.path(node.child_by_field_name("macro"), MACRO), node.children[-1]
        self.call(node, macro)
        if self._depth == _MAX_DEPTH:
            # Each level parses its text again. The tokens still give the names.
            self._tokens(tokens, in_definition=False)
            return None
        self._depth += 1
        value = self._macro_arguments(node, tokens, terms.last_name(macro))
        self._depth -= 1
        return value

    def _macro_arguments(self, call: Node, tokens: Node, macro: str) -> Term | None:
        code = None if macro.endswith("matches") else self._arguments.as_expression(tokens)
        may_declare = self.scope.kind in ("module", "namespace", "type") and (not code or code.type == "block")
        if may_declare and (items := self._arguments.as_items(call)):
            return self.visit(items)
        if not code:
            self._tokens(tokens, in_definition=False)
            return terms.standard("Vec", None) if macro == "vec" else None
        if code.type == "block":
            self.visit(code)
            return None
        given = [child for child in code.named_children if not child.is_extra]
        # In `format!("{a}", a = b)` the name belongs to the macro.
        labels = {self.text(child.children[0]) for child in given if child.type == "assignment_expression"}
        values = [self.visit(child.children[-1] if child.type == "assignment_expression" else child) for child in given]
        template = next((child for child in given if child.type.endswith("string_literal")), None)
        if template and template in given[:3]:
            self._captured_names(template, labels)
        if macro == "vec":
            return terms.standard("Vec", terms.type_of(values[0]) if values else None)
        return terms.standard("String") if macro == "format" else None

    def _captured_names(self, template: Node, labels: set[str]) -> None:
        for found in _CAPTURED_NAME.finditer(self.source, template.start_byte, template.end_byte):
            if found[1] and (name := found[1].decode()) not in labels:
                self.use(terms.Name(name, found.start(1), self.scope.index, VALUE))

    def on_macro_rule(self, node: Node) -> None:
        if body := node.child_by_field_name("right"):
            self._tokens(body, in_definition=True)

    def _tokens(self, tree: Node, *, in_definition: bool, struct: Term | None = None) -> None:
        """Read paths and chains of members out of what is not code.

        A plain name in a definition means what it does where the macro is called, which is not known here.
        `struct` is the path before the braces, where they may hold its fields.
        """
        tokens = [token for token in tree.children if not token.is_extra]
        texts = [b"", *(self.source[token.start_byte : token.end_byte][:8] for token in tokens), b""]
        chain: Term | None = None
        for token, before, text, after in zip(tokens, texts, texts[1:], texts[2:], strict=False):
            if token.type in ("token_tree", "token_repetition"):
                has_fields = text.startswith(b"{") and terms.last_name(chain)[:1].isupper()
                self._tokens(token, in_definition=in_definition, struct=chain if has_fields else None)
                chain = self.call(token, chain) if text.startswith(b"(") else None
            elif token.type in ("identifier", "self") or text in (b"default", b"union"):
                # Only convention tells a variable from a module, and a macro's own label from a variant.
                is_capital = text[:1].isupper()
                item = VALUE | TYPE if is_capital or before == b"::" else VALUE
                space = TYPE if after == b"::" else MACRO if after == b"!" else item
                if struct and before in (b"{", b",") and after in (b":", b",", b"}"):
                    key, chain = self.member(terms.typed(struct), token, FIELD), None
                    self.mark(key, "key")
                elif before == b".":
                    chain = self.member(chain, token, METHOD if after.startswith((b"(", b"::")) else FIELD)
                elif before == b"::":
                    chain = self.member(chain, token, space) if chain or in_definition else None
                elif token.type == "self" and after == b"::":
                    chain = self.path(token, TYPE)
                elif after == b"=" or (after == b":" and not is_capital) or before in _DECLARING_WORDS:
                    chain = None
                elif in_definition and space != MACRO:
                    self.spelled(None, token)
                    chain = None
                else:
                    chain = self.name(token, space)
            elif text == b"$crate" or (text in (b"crate", b"super") and not in_definition):
                chain = CrateRoot() if text == b"$crate" else self.path(token, TYPE)
            elif text == b"?":
                chain = terms.unwrap(chain)
            elif text not in (b".", b"::"):
                chain = None
