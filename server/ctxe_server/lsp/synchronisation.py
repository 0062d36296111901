"""Keeps the open documents as the client has them."""

from lsprotocol import types as lsp

from ctxe_server.lsp.diagnostics import Diagnostics
from ctxe_server.lsp.lifecycle import heal_for
from ctxe_server.lsp.server import Server


def did_open(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.documents.open(params.text_document)
    ls.project.kept(Diagnostics).opened(ls, params.text_document.uri)


def did_change(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    ls.documents.change(params, ls.encoding)
    ls.project.kept(Diagnostics).changed(ls, params.text_document.uri)


def did_save(ls: Server, params: lsp.DidSaveTextDocumentParams) -> None:
    ls.documents.save(params.text_document.uri)
    heal_for(ls, [params.text_document.uri], "didSave")
    ls.project.kept(Diagnostics).changed(ls, params.text_document.uri)


def did_close(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.documents.close(params.text_document.uri)
    ls.project.kept(Diagnostics).closed(ls, params.text_document.uri)
