"""Lowers a whole file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.scopes import vocabulary
from ctxe_index.languages.typescript.scopes.lowering import (
    additions,
    assignments,
    conditions,
    expressions,
    functions,
    jsx,
    members,
    modules,
    statements,
    types,
)
from ctxe_index.languages.typescript.scopes.lowering.builder import ScriptBuilder
from ctxe_index.model.record import Record

if TYPE_CHECKING:
    from tree_sitter import Node

PARTS = (types, expressions, jsx, conditions, functions, members, assignments, statements, modules)
_COMMONJS = re.compile(rb"require\(|\bexports(?:\.[\w$]+)?\s*=")


class Lowering(ScriptBuilder, parts=PARTS):
    """A function `on_<node type>` in any of the parts handles that node."""

    test, exits, returns = conditions.test, conditions.exits, conditions.returns

    def lower(self, trees: Sequence[Node], *, is_module: bool = False) -> Record:
        """The first tree holds the statements that parsed, and each of the others a broken one."""
        for doc in self.comments.values():
            self.docs.declare(doc)
        top, root = self.scope, trees[0]
        documented = [name for name, bindings in top.names.items() if bindings[0].kind == "type"]
        is_module |= any(child.type in ("import_statement", "export_statement") for child in root.children)
        is_module |= bool(_COMMONJS.search(self.source)) if self.is_javascript else False
        self.notes.containers[top.index] = vocabulary.Container("" if is_module else vocabulary.GLOBAL)
        for tree in trees:
            self.visit(tree)
        additions.apply(self)
        for name in documented:
            modules.export_name(self, name, name, root)
        return self.record
