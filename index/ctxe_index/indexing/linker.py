"""Resolves imports as they are stored, and again when something that they looked at changes."""

from ctxe_index.base.errors import Cancellation
from ctxe_index.indexing.link_tree import Answers, LinkTree, group_probe, probe
from ctxe_index.model.scans import Statement, statements_in
from ctxe_index.store.writer import Writer
from ctxe_index.tree.file_types import FileTypes


class Linker:
    def __init__(self, root: str, writer: Writer, types: FileTypes) -> None:
        self._root = root
        self._types = types
        self._writer = writer
        self._tree = LinkTree(root, writer, types, Answers())
        self._stale: set[int] = set()

    def invalidate(self, probes: set[bytes]) -> None:
        """Mark the sources that asked any of these questions, directly or through a group."""
        while probes:
            documents = self._writer.probes.holding_any(probes)
            self._stale.update(document for document in documents if document > 0)
            groups = [document for document in documents if document < 0]
            for group in groups:
                self._writer.probes.put(group, ())
            probes = set(map(group_probe, groups))

    def invalidate_all(self) -> None:
        self._stale.update(row.id for row in self._writer.sources())

    def link(self, source: int, path: str, stored: str, statements: list[Statement]) -> None:
        tree = self._tree
        tree.probes = set()
        self._writer.put_imports(source, path, stored, tree.link_all(path, [written for written, _ in statements]))
        self._writer.probes.put(source, tree.probes)
        self._stale.discard(source)

    def finish(self, cancellation: Cancellation) -> None:
        if self._writer.changed_keys:
            # What was linked so far may have asked for a key before its provider was stored.
            self._store_answers()
            self._tree = LinkTree(self._root, self._writer, self._types, Answers())
            self.invalidate({probe("key", key) for key in self._writer.changed_keys})
        for source, path, stored in self._writer.statements_of(self._stale):
            cancellation.check()
            self.link(source, path, stored, statements_in(stored))
        self._store_answers()

    def _store_answers(self) -> None:
        for found in self._tree.answers.configs.values():
            self._writer.add_input(found)
        for group, probes in sorted(self._tree.answers.groups.items()):
            self._writer.probes.put(group, probes)
