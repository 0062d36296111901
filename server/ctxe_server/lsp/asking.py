"""Takes a standard request off the event loop, to a fresh view of the root that holds its document."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from ctxe_index.base.errors import Cancellation
from ctxe_index.indexing.barrier import PLAIN, Barrier
from ctxe_index.queries.navigation.navigator import Navigator
from ctxe_server.calls.workspace import Workspace, is_too_wide
from ctxe_server.inputs.paths import real, relative_to
from ctxe_server.lsp.documents import file_of
from ctxe_server.lsp.places import Cursor, Places, Spelling
from ctxe_server.lsp.server import Server
from ctxe_server.render.shortfalls import shortfall_lines

T = TypeVar("T")


Json = Any


def in_document(
    project: Workspace,
    spelling: Spelling,
    uri: str,
    answer: Callable[[Places, str], T],
    cancellation: Cancellation,
    barrier: Barrier,
) -> T | None:
    """Blocks. None for a document that is untitled, or in no root that is indexed."""
    file = file_of(uri)
    root = project.root_holding(file) if file else None
    path = relative_to(file, root) if file and root and not is_too_wide(root) else None
    if file and root is None and project.folders and project.settings.is_in_environment(real(file)):
        root, path = project.folders[0], real(file).as_posix()
    if root is None or not path or is_too_wide(root):
        return None
    return project.query(root, lambda view: answer(Places(view, spelling), path), cancellation, barrier)


async def about_document(
    ls: Server, uri: str, answer: Callable[[Places, str], Sequence[object]], barrier: Barrier = PLAIN
) -> list[Json]:
    spelling = Spelling.of(ls)

    def work(cancellation: Cancellation) -> list[Json]:
        return as_json(ls, in_document(ls.project, spelling, uri, answer, cancellation, barrier) or [], cancellation)

    return await ls.work(work)


async def about_position(
    ls: Server,
    uri: str,
    position: lsp.Position,
    answer: Callable[[Navigator, Cursor, Places], Sequence[object]],
    barrier: Barrier = PLAIN,
    *,
    quietly: bool = False,
) -> list[Json]:
    """The protocol cannot mark a list as incomplete, so such a one comes with a warning, and an empty one is an error.

    `quietly` only logs it, for requests that an editor sends unasked.
    """
    left_out: list[str] = []
    logged: list[str] = []

    def at_cursor(places: Places, path: str) -> Sequence[object]:
        cursor, navigator = places.cursor(path, position), Navigator(places.view)
        found = answer(navigator, cursor, places) if cursor else []
        left_out[:] = shortfall_lines(navigator.shortfall, refused=False)
        logged[:] = shortfall_lines(navigator.shortfall)[0 if quietly else len(left_out) :]
        return found

    found = await about_document(ls, uri, at_cursor, barrier)
    message = f"ctxe: {'. '.join(left_out)}"
    if logged:
        ls.window_log_message(lsp.LogMessageParams(lsp.MessageType.Warning, f"ctxe: {'. '.join(logged)}"))
    if left_out and found and not quietly:
        ls.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Warning, message))
    elif left_out and not quietly:
        raise JsonRpcException(message, lsp.LSPErrorCodes.RequestFailed)
    return found


def as_json(ls: Server, items: Sequence[object], cancellation: Cancellation) -> list[Json]:
    """Done on the request's thread, since a large answer would hold up the event loop."""
    converted = []
    for item in items:
        cancellation.check()
        converted.append(ls.protocol.fm.converter.unstructure(item))
    return converted


def declared(ls: Server, capability: str) -> Any:
    """A capability of the client, such as "text_document.hover.content_format"; None where it is silent."""
    value: Any = ls.client_capabilities
    for name in capability.split("."):
        value = value and getattr(value, name)
    return value
