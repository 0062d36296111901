"""Rename. The client makes the edits, so that they join its undo history."""

from collections.abc import Callable
from typing import TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from ctxe_index.base.errors import Cancellation
from ctxe_index.base.notebooks import NOTEBOOK
from ctxe_index.base.paths import extension_of
from ctxe_index.indexing.barrier import EARLY, PLAIN, Barrier
from ctxe_index.queries.navigation.navigator import Navigator
from ctxe_index.queries.rename.plan import plan_rename
from ctxe_index.queries.rename.subject import Refusal, Subject, subject_at
from ctxe_server.lsp.asking import declared, in_document
from ctxe_server.lsp.places import Places, Spelling
from ctxe_server.lsp.server import Server
from ctxe_server.render.rename_text import left_counts, remarks_on
from ctxe_server.render.shortfalls import shortfall_lines

T = TypeVar("T")

NAMED_PLACES = 5


async def prepare_rename(ls: Server, params: lsp.PrepareRenameParams) -> lsp.PrepareRenamePlaceholder | None:
    def answer(places: Places, _: Navigator, subject: Subject) -> lsp.PrepareRenamePlaceholder:
        path, line, column = subject.position
        span = places.span(path, line, column, column + len(subject.name.encode()))
        return lsp.PrepareRenamePlaceholder(span, subject.name)

    return await _about_subject(ls, params.text_document.uri, params.position, answer, EARLY)


async def rename(ls: Server, params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    versions = {uri: document.version for uri, document in ls.documents.by_uri.items()}

    def answer(
        places: Places, navigator: Navigator, subject: Subject
    ) -> tuple[dict[str, list[lsp.TextEdit]], list[str]]:
        plan = plan_rename(places.view, navigator, subject, params.new_name.strip())
        edits: dict[str, list[lsp.TextEdit]] = {}
        for edit in plan.edits:
            if extension_of(edit.path) == NOTEBOOK:  # The index's columns are those of its cells, not of its JSON.
                raise Refusal(f"{plan.old} is used in the notebook {edit.path}:{edit.line}; use ctxe rename")
            span = places.span(edit.path, edit.line, edit.column, edit.end_column)
            edits.setdefault(places.uri(edit.path), []).append(lsp.TextEdit(span, edit.new))
        left = list(dict.fromkeys(f"{each.path}:{each.line}" for each in plan.left))
        more = f"; ctxe refs {plan.old} lists them all" * (len(left) > NAMED_PLACES)
        notes = [f"Not renamed: {left_counts(plan)}, at {', '.join(left[:NAMED_PLACES])}{more}"] if left else []
        navigator.shortfall.unread.clear()  # Such a file was still searched as text.
        return edits, [*notes, *remarks_on(plan), *shortfall_lines(navigator.shortfall)]

    found = await _about_subject(ls, params.text_document.uri, params.position, answer, PLAIN)
    if found is None:
        return None
    edits, notes = found
    if notes:
        ls.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Warning, f"ctxe: {'. '.join(notes)}"))
    if not declared(ls, "workspace.workspace_edit.document_changes"):
        return lsp.WorkspaceEdit(changes=edits)
    documents = {uri: lsp.OptionalVersionedTextDocumentIdentifier(uri, versions.get(uri)) for uri in edits}
    return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(documents[uri], edits[uri]) for uri in edits])


async def _about_subject(
    ls: Server, uri: str, position: lsp.Position, answer: Callable[[Places, Navigator, Subject], T], barrier: Barrier
) -> T | None:
    spelling = Spelling.of(ls)

    def at_cursor(places: Places, path: str) -> T | None:
        cursor, navigator = places.cursor(path, position), Navigator(places.view)
        subject = subject_at(places.view, navigator, cursor) if cursor else None
        return answer(places, navigator, subject) if subject else None

    def work(cancellation: Cancellation) -> T | None:
        try:
            return in_document(ls.project, spelling, uri, at_cursor, cancellation, barrier)
        except Refusal as refusal:
            raise JsonRpcException(str(refusal), lsp.LSPErrorCodes.RequestFailed) from None

    return await ls.work(work)
