"""What the parts of the lowering share."""

from sys import intern

from tree_sitter import Node

from ctxe_index.languages.jvm.lowering import JvmBuilder
from ctxe_index.languages.kotlin import nodes
from ctxe_index.languages.kotlin.grammar import Parsed


class KotlinBuilder(JvmBuilder):
    def __init__(self, source: bytes, parsed: Parsed) -> None:
        super().__init__(source)
        self.parsed = parsed

    def text(self, node: Node) -> str:
        return intern(nodes.name_in(self.source, node))
