"""The symbols of a document, and those of the workspace."""

from collections.abc import Container, Sequence
from contextlib import suppress

from lsprotocol import types as lsp

from ctxe_index.base.errors import Cancellation, InputError
from ctxe_index.indexing.barrier import EARLY, FACTS
from ctxe_index.indexing.view import View
from ctxe_index.model.answers import DeclarationKind
from ctxe_index.model.facts import Symbol
from ctxe_index.queries.symbols import find_symbols, ranked
from ctxe_server.lsp.asking import Json, about_document, as_json, declared
from ctxe_server.lsp.places import Places, Spelling
from ctxe_server.lsp.server import Server

MAX_WORKSPACE_SYMBOLS = 500
MAX_QUERY_LENGTH = 1000
MAX_DEPTH = 50
"""Deeper symbols are listed at this depth, since JSON libraries recurse."""
KINDS: dict[DeclarationKind, lsp.SymbolKind] = {
    "class": lsp.SymbolKind.Class,
    "interface": lsp.SymbolKind.Interface,
    "struct": lsp.SymbolKind.Struct,
    "trait": lsp.SymbolKind.Interface,
    "enum": lsp.SymbolKind.Enum,
    "type": lsp.SymbolKind.Interface,
    "namespace": lsp.SymbolKind.Namespace,
    "function": lsp.SymbolKind.Function,
    "method": lsp.SymbolKind.Method,
    "constructor": lsp.SymbolKind.Constructor,
    "property": lsp.SymbolKind.Property,
    "field": lsp.SymbolKind.Field,
    "variable": lsp.SymbolKind.Variable,
    "constant": lsp.SymbolKind.Constant,
    "macro": lsp.SymbolKind.Function,
    "heading": lsp.SymbolKind.String,
    "table": lsp.SymbolKind.Struct,
    "message": lsp.SymbolKind.Struct,
    "service": lsp.SymbolKind.Interface,
    "key": lsp.SymbolKind.Key,
    "module": lsp.SymbolKind.Module,
    "parameter": lsp.SymbolKind.Variable,
    "type parameter": lsp.SymbolKind.TypeParameter,
}


async def document_symbols(ls: Server, params: lsp.DocumentSymbolParams) -> list[Json]:
    nested = declared(ls, "text_document.document_symbol.hierarchical_document_symbol_support")
    known = declared(ls, "text_document.document_symbol.symbol_kind.value_set") or ()

    def answer(places: Places, path: str) -> Sequence[object]:
        symbols = places.view.symbols_in(path)
        return _tree(places, path, symbols, known) if nested else [_flat(places, path, each, known) for each in symbols]

    return await about_document(ls, params.text_document.uri, answer, EARLY)


async def workspace_symbols(ls: Server, params: lsp.WorkspaceSymbolParams) -> list[Json]:
    spelling, folders = Spelling.of(ls), list(ls.project.folders)
    known = declared(ls, "workspace.symbol.symbol_kind.value_set") or ()

    def in_folder(view: View) -> list[tuple[tuple[int, int], lsp.SymbolInformation]]:
        hits = ranked(view, find_symbols(view, params.query.strip()[:MAX_QUERY_LENGTH], exact=False))
        places = Places(view, spelling)
        return [
            ((hit.closeness, rank), _flat(places, hit.file, hit.symbol, known))
            for rank, hit in enumerate(hits[:MAX_WORKSPACE_SYMBOLS])
        ]

    def work(cancellation: Cancellation) -> list[Json]:
        found = []
        for folder in folders:
            with suppress(InputError):  # A folder that is gone, or is never indexed, hides no other's symbols.
                found += ls.project.query(folder, in_folder, cancellation, FACTS)
        # One folder may lie inside another.
        best = {
            (each.location.uri, str(each.location.range)): each for _, each in sorted(found, key=lambda pair: pair[0])
        }
        return as_json(ls, list(best.values())[:MAX_WORKSPACE_SYMBOLS], cancellation)

    return await ls.work(work)


def _kind(symbol: Symbol, known: Container[lsp.SymbolKind]) -> lsp.SymbolKind:
    """Every client knows the kinds up to Array; later ones only where it says so."""
    kind = KINDS[symbol.kind]
    return kind if kind <= lsp.SymbolKind.Array or kind in known else lsp.SymbolKind.Class


def _name_range(places: Places, path: str, symbol: Symbol) -> lsp.Range:
    return places.span(path, symbol.line, symbol.column, symbol.column + len(symbol.name.encode()))


def _flat(places: Places, path: str, symbol: Symbol, known: Container[lsp.SymbolKind]) -> lsp.SymbolInformation:
    """It starts at the name, so that an agent can ask its next question there."""
    span = lsp.Range(_name_range(places, path, symbol).start, places.whole_range(path, symbol).end)
    return lsp.SymbolInformation(
        location=lsp.Location(places.uri(path), span),
        name=symbol.name,
        kind=_kind(symbol, known),
        container_name=symbol.container or None,
    )


def _tree(
    places: Places, path: str, symbols: Sequence[Symbol], known: Container[lsp.SymbolKind]
) -> list[lsp.DocumentSymbol]:
    levels: list[list[lsp.DocumentSymbol]] = [[]]
    for symbol in symbols:
        del levels[min(symbol.depth, MAX_DEPTH) + 1 :]
        children: list[lsp.DocumentSymbol] = []
        node = lsp.DocumentSymbol(
            name=symbol.name,
            kind=_kind(symbol, known),
            range=places.whole_range(path, symbol),
            selection_range=_name_range(places, path, symbol),
            detail=symbol.signature,
            children=children,
        )
        levels[-1].append(node)
        levels.append(children)
    return levels[0]
