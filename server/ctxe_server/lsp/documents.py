"""The documents that the client has open."""

from pathlib import Path
from typing import NamedTuple

from lsprotocol import types as lsp

from ctxe_index.base.errors import InputError
from ctxe_index.indexing.buffers import Buffers
from ctxe_server.inputs.paths import parse_path, real
from ctxe_server.lsp.positions import edited


class Document(NamedTuple):
    file: Path
    text: str
    """As the client holds it, with its line ends and any byte order mark."""
    version: int


def file_of(uri: str) -> Path | None:
    """The path of a `file:` URI, with the symlinks in its folders resolved. None for any other URI."""
    try:
        path = parse_path(uri, "uri")
        return real(path.parent) / path.name if uri.startswith("file:") and path.is_absolute() else None
    except (InputError, ValueError):
        return None


class Documents:
    def __init__(self, buffers: Buffers) -> None:
        self.by_uri: dict[str, Document] = {}
        self._buffers = buffers

    def open(self, item: lsp.TextDocumentItem) -> None:
        if file := file_of(item.uri):
            self._put(item.uri, Document(file, item.text, item.version))

    def change(self, params: lsp.DidChangeTextDocumentParams, encoding: str) -> None:
        uri = params.text_document.uri
        if document := self.by_uri.get(uri):
            text = document.text
            for change in params.content_changes:
                text = edited(text, change, encoding)
            self._put(uri, Document(document.file, text, params.text_document.version))

    def save(self, uri: str) -> None:
        if document := self.by_uri.get(uri):
            self._buffers.drop(str(document.file))

    def close(self, uri: str) -> None:
        if document := self.by_uri.pop(uri, None):
            self._buffers.drop(str(document.file))

    def _put(self, uri: str, document: Document) -> None:
        self.by_uri[uri] = document
        self._buffers.change(str(document.file), document.text)
