"""Rename, as an editor asks for it."""

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from tests.server.lsp.session import eventually
from tests.support import write_tree

FILES = {"a.ts": "export const old = 1;\n", "b.ts": "import { old } from './a';\n", "notes.md": "Use old.\n"}


def spans(edits):
    return [(e.range.start.line, e.range.start.character, e.range.end.character, e.new_text) for e in edits]


async def test_the_edits_are_of_the_editors_text_and_nothing_is_written(start, root):
    edit = lsp.WorkspaceEditClientCapabilities(document_changes=True)
    capabilities = lsp.ClientCapabilities(workspace=lsp.WorkspaceClientCapabilities(workspace_edit=edit))
    server = await start(write_tree(root, FILES), capabilities=capabilities)
    server.open("b.ts", "import { old } from './a';\r\nf('😀', { old });\r\n")
    document, position = server.document("b.ts"), lsp.Position(1, 11)

    prepared = await server.client.text_document_prepare_rename_async(lsp.PrepareRenameParams(document, position))
    result = await server.client.text_document_rename_async(lsp.RenameParams(document, position, "fresh"))

    assert (prepared.placeholder, prepared.range.start.character, prepared.range.end.character) == ("old", 10, 13)
    assert {each.text_document.uri: spans(each.edits) for each in result.document_changes} == {
        server.uri("a.ts"): [(0, 13, 16, "fresh")],
        server.uri("b.ts"): [(0, 9, 12, "fresh"), (1, 10, 13, "old: fresh")],
    }
    assert [each.text_document.version is None for each in result.document_changes] == [True, False]
    await eventually(lambda: any("1 mention, at notes.md:1" in each.message for each in server.client.messages))
    assert (root / "a.ts").read_text() == FILES["a.ts"]


async def test_a_refusal_is_an_error_and_no_name_is_null(start, root):
    rename = lsp.TextDocumentClientCapabilities(rename=lsp.RenameClientCapabilities(prepare_support=True))
    files = FILES | {"c.py": "from requests import get\n"}
    server = await start(write_tree(root, files), capabilities=lsp.ClientCapabilities(text_document=rename))
    client, document = server.client, server.document("a.ts")

    assert server.capabilities.rename_provider.prepare_provider
    assert (
        await client.text_document_prepare_rename_async(lsp.PrepareRenameParams(document, lsp.Position(0, 2))) is None
    )
    with pytest.raises(JsonRpcException, match="outside the project"):
        await client.text_document_prepare_rename_async(
            lsp.PrepareRenameParams(server.document("c.py"), lsp.Position(0, 22))
        )
    with pytest.raises(JsonRpcException, match="keyword") as refusal:
        await client.text_document_rename_async(lsp.RenameParams(document, lsp.Position(0, 14), "class"))
    assert refusal.value.code == lsp.LSPErrorCodes.RequestFailed
    result = await client.text_document_rename_async(lsp.RenameParams(document, lsp.Position(0, 14), "fresh"))
    assert sorted(result.changes) == [server.uri("a.ts"), server.uri("b.ts")]
