"""Translates between the client's URIs and positions, and the index's paths, lines and bytes."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types as lsp

from ctxe_index.indexing.view import View
from ctxe_index.model.answers import Declaration, Occurrence
from ctxe_index.model.facts import Symbol
from ctxe_server.inputs.paths import parse_path, real
from ctxe_server.lsp.documents import Document, file_of
from ctxe_server.lsp.positions import byte_column, client_column, to_units
from ctxe_server.lsp.server import Server

BOM = "\ufeff"

Cursor = tuple[str, int, int]
"""A position as the index takes it."""


class Spelling(NamedTuple):
    """How the client writes places. It is taken on the event loop, for a request's thread to read."""

    encoding: str
    folder_uris: list[str]
    documents: Mapping[str, Document]

    @classmethod
    def of(cls, ls: Server) -> "Spelling":
        folders = [folder.uri for folder in ls.workspace.folders.values()] or [ls.workspace.root_uri or ""]
        return cls(ls.encoding, folders, dict(ls.documents.by_uri))


class _File(NamedTuple):
    uri: str
    lines: list[str]
    indent: int
    """The units of a byte order mark, which the client counts in its first line and the index does not."""


class Places:
    """For one view. Files keep the URIs by which the client knows them, also behind a symlinked folder."""

    def __init__(self, view: View, spelling: Spelling) -> None:
        self.view = view
        self._encoding = spelling.encoding
        self._open = {document.file: (uri, document) for uri, document in spelling.documents.items()}
        self._root = Path(view.root)
        self._spelled_root = next(
            (
                parse_path(uri, "uri")
                for uri in spelling.folder_uris
                if (folder := file_of(uri)) and real(folder) == self._root
            ),
            self._root,
        )
        self._files: dict[str, _File] = {}

    def cursor(self, path: str, position: lsp.Position) -> Cursor | None:
        """None past the last line."""
        file = self._file(path)
        if position.line >= len(file.lines):
            return None
        units = max(position.character - (0 if position.line else file.indent), 0)
        return path, position.line + 1, byte_column(file.lines[position.line], units, self._encoding)

    def uri(self, path: str) -> str:
        return self._file(path).uri

    def lines(self, path: str) -> list[str]:
        return self._file(path).lines

    def position(self, path: str, line: int, column: int | None) -> lsp.Position:
        """With no column, the end of the line."""
        file = self._file(path)
        text = file.lines[line - 1] if line <= len(file.lines) else ""
        units = to_units(text, self._encoding) if column is None else client_column(text, column, self._encoding)
        return lsp.Position(line - 1, units + (file.indent if line == 1 else 0))

    def span(self, path: str, line: int, column: int, end_column: int | None) -> lsp.Range:
        return lsp.Range(self.position(path, line, column), self.position(path, line, end_column))

    def name_range(self, name: Declaration | Occurrence) -> lsp.Range:
        return self.span(name.path, name.line, name.column, name.end_column)

    def whole_range(self, path: str, declared: Declaration | Symbol) -> lsp.Range:
        """Whole lines, doc comment and decorators included."""
        first, last = min(declared.start_line, declared.line), max(declared.end_line, declared.line)
        return lsp.Range(lsp.Position(first - 1, 0), self.position(path, last, None))

    def location(self, name: Declaration | Occurrence) -> lsp.Location:
        return lsp.Location(self.uri(name.path), self.name_range(name))

    def _file(self, path: str) -> _File:
        self.view.cancellation.check()
        if path not in self._files:
            source = self.view.source(path)
            uri, document = self._open.get(self._root / path) or ((self._spelled_root / path).as_uri(), None)
            indent = to_units(BOM, self._encoding) if document and document.text.startswith(BOM) else 0
            self._files[path] = _File(uri, source.lines if source else [], indent)
        return self._files[path]
