"""Builds the server."""

import logging
from collections.abc import Callable
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from ctxe_index.workers.pool import WorkerPool
from ctxe_server.inputs.settings import Layer
from ctxe_server.lsp import hierarchies, lifecycle, navigation, renaming, symbols, synchronisation
from ctxe_server.lsp.bridge import serve_tools
from ctxe_server.lsp.server import Server

HANDLERS: dict[str, Callable[..., Any]] = {
    lsp.INITIALIZE: lifecycle.initialize,
    lsp.INITIALIZED: lifecycle.initialized,
    lsp.SHUTDOWN: lifecycle.shutdown,
    lsp.WORKSPACE_DID_CHANGE_CONFIGURATION: lifecycle.did_change_configuration,
    lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lifecycle.did_change_workspace_folders,
    lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: lifecycle.did_change_watched_files,
    lsp.TEXT_DOCUMENT_DID_OPEN: synchronisation.did_open,
    lsp.TEXT_DOCUMENT_DID_CHANGE: synchronisation.did_change,
    lsp.TEXT_DOCUMENT_DID_SAVE: synchronisation.did_save,
    lsp.TEXT_DOCUMENT_DID_CLOSE: synchronisation.did_close,
    lsp.TEXT_DOCUMENT_DEFINITION: navigation.definition,
    lsp.TEXT_DOCUMENT_IMPLEMENTATION: navigation.implementation,
    lsp.TEXT_DOCUMENT_REFERENCES: navigation.references,
    lsp.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: navigation.highlights,
    lsp.TEXT_DOCUMENT_HOVER: navigation.hover,
    lsp.TEXT_DOCUMENT_PREPARE_RENAME: renaming.prepare_rename,
    lsp.TEXT_DOCUMENT_RENAME: renaming.rename,
    lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: symbols.document_symbols,
    lsp.WORKSPACE_SYMBOL: symbols.workspace_symbols,
    lsp.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: hierarchies.prepare_calls,
    lsp.CALL_HIERARCHY_INCOMING_CALLS: hierarchies.incoming_calls,
    lsp.CALL_HIERARCHY_OUTGOING_CALLS: hierarchies.outgoing_calls,
    lsp.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY: hierarchies.prepare_types,
    lsp.TYPE_HIERARCHY_SUPERTYPES: hierarchies.supertypes,
    lsp.TYPE_HIERARCHY_SUBTYPES: hierarchies.subtypes,
}


def create_server(flag_settings: Layer, workers: WorkerPool) -> Server:
    server = Server(flag_settings, workers)
    for method, handler in HANDLERS.items():
        server.feature(method)(handler)
    serve_tools(server)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_our_fault)
    return server


def _is_our_fault(record: logging.LogRecord) -> bool:
    """pygls logs a traceback for a caller's wrong argument too."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcInvalidParams))
