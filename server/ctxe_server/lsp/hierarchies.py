"""The call and type hierarchies. An item is asked about again at its name, so it carries no data."""

from collections.abc import Callable, Container, Sequence
from typing import TypeVar

from lsprotocol import types as lsp

from ctxe_index.indexing.barrier import EARLY
from ctxe_index.model.answers import Calls, Declaration
from ctxe_index.queries.navigation.navigator import Navigator
from ctxe_server.lsp.asking import Json, about_position
from ctxe_server.lsp.places import Cursor, Places
from ctxe_server.lsp.server import Server
from ctxe_server.lsp.symbols import KINDS

Item = TypeVar("Item", lsp.CallHierarchyItem, lsp.TypeHierarchyItem)

TYPE_KINDS = frozenset({"class", "interface", "struct", "trait", "enum", "type"})
# A variable or a field may hold a function.
CALLED_KINDS = frozenset(KINDS) - {"module", "namespace", "interface", "trait", "type", "type parameter", "heading"}


async def prepare_calls(ls: Server, params: lsp.CallHierarchyPrepareParams) -> list[Json]:
    return await _prepare(ls, params.text_document.uri, params.position, lsp.CallHierarchyItem, CALLED_KINDS)


async def prepare_types(ls: Server, params: lsp.TypeHierarchyPrepareParams) -> list[Json]:
    return await _prepare(ls, params.text_document.uri, params.position, lsp.TypeHierarchyItem, TYPE_KINDS)


async def incoming_calls(ls: Server, params: lsp.CallHierarchyIncomingCallsParams) -> list[Json]:
    return await _calls(ls, params.item, Navigator.incoming_calls, lsp.CallHierarchyIncomingCall)


async def outgoing_calls(ls: Server, params: lsp.CallHierarchyOutgoingCallsParams) -> list[Json]:
    return await _calls(ls, params.item, Navigator.outgoing_calls, lsp.CallHierarchyOutgoingCall)


async def supertypes(ls: Server, params: lsp.TypeHierarchySupertypesParams) -> list[Json]:
    return await _types(ls, params.item, Navigator.supertypes)


async def subtypes(ls: Server, params: lsp.TypeHierarchySubtypesParams) -> list[Json]:
    return await _types(ls, params.item, Navigator.subtypes)


async def _prepare(ls: Server, uri: str, position: lsp.Position, item: type[Item], kinds: Container[str]) -> list[Json]:
    def answer(navigator: Navigator, cursor: Cursor, places: Places) -> list[Item]:
        # Overloads are one item, and the last is the one with a body.
        found = {
            (each.path, each.container, each.name): each for each in navigator.definition(*cursor) if each.kind in kinds
        }
        return [_item(item, places, each) for each in found.values()]

    return await about_position(ls, uri, position, answer, EARLY)


async def _calls(
    ls: Server,
    item: lsp.CallHierarchyItem,
    ask: Callable[[Navigator, str, int, int], list[Calls]],
    entry: Callable[[lsp.CallHierarchyItem, Sequence[lsp.Range]], object],
) -> list[Json]:
    def answer(navigator: Navigator, cursor: Cursor, places: Places) -> list[object]:
        return [
            entry(_item(lsp.CallHierarchyItem, places, other), list(map(places.name_range, sites)))
            for other, sites in ask(navigator, *cursor)
        ]

    # A module has no name in its text, and its position would mean whatever stands there.
    is_module = item.kind == lsp.SymbolKind.Module
    return [] if is_module else await about_position(ls, item.uri, item.selection_range.start, answer)


async def _types(
    ls: Server, item: lsp.TypeHierarchyItem, ask: Callable[[Navigator, str, int, int], list[Declaration]]
) -> list[Json]:
    def answer(navigator: Navigator, cursor: Cursor, places: Places) -> list[lsp.TypeHierarchyItem]:
        return [_item(lsp.TypeHierarchyItem, places, each) for each in ask(navigator, *cursor)]

    return await about_position(ls, item.uri, item.selection_range.start, answer)


def _item(item: type[Item], places: Places, found: Declaration) -> Item:
    return item(
        name=found.name,
        kind=KINDS[found.kind],
        uri=places.uri(found.path),
        range=places.whole_range(found.path, found),
        selection_range=places.name_range(found),
        detail=found.container or found.path,
    )
