"""A pytest-lsp client on a real server process, with the calls that tests repeat."""

import asyncio
import os

from lsprotocol import types as lsp
from pytest_lsp import LanguageClient, make_test_lsp_client


class Session:
    def __init__(self, client: LanguageClient, root):
        self.client = client
        self.root = root
        self.capabilities = None
        self._version = 0

    def uri(self, path):
        return (self.root / path).as_uri()

    def document(self, path):
        return lsp.TextDocumentIdentifier(self.uri(path))

    async def tool(self, tool, /, **arguments):
        return await self.client.protocol.send_request_async(f"ctxe/{tool}", arguments)

    async def command(self, tool, /, **arguments):
        return await self.client.workspace_execute_command_async(lsp.ExecuteCommandParams(f"ctxe.{tool}", [arguments]))

    def open(self, path, text=None):
        text = (self.root / path).read_bytes().decode() if text is None else text
        item = lsp.TextDocumentItem(self.uri(path), "plaintext", self._next_version(), text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def change(self, path, text, span=None):
        """Replace the whole text, or the span (line, column, line, column)."""
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        if span:
            edges = lsp.Range(lsp.Position(*span[:2]), lsp.Position(*span[2:]))
            change = lsp.TextDocumentContentChangePartial(range=edges, text=text)
        document = lsp.VersionedTextDocumentIdentifier(self._next_version(), self.uri(path))
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))

    def save(self, path):
        self.client.text_document_did_save(lsp.DidSaveTextDocumentParams(self.document(path)))

    def close(self, path):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.document(path)))

    async def initialize(self, folders, settings, capabilities):
        params = lsp.InitializeParams(
            process_id=os.getpid(),
            capabilities=capabilities or lsp.ClientCapabilities(),
            workspace_folders=[lsp.WorkspaceFolder(folder.as_uri(), folder.name) for folder in folders],
            initialization_options=settings,
        )
        self.capabilities = (await self.client.initialize_session(params)).capabilities

    def _next_version(self):
        self._version += 1
        return self._version


def make_client():
    """The stock client turns a custom result into a namedtuple, which renames the key "from"."""
    client = make_test_lsp_client()
    structure = client.protocol.structure_message

    def plain_results(data):
        custom = "result" in data and client.protocol._result_types.get(data.get("id"), "unknown") is None
        message = structure({**data, "result": None} if custom else data)
        if custom:
            message.result = data["result"]
        return message

    client.protocol.structure_message = plain_results
    return client


async def eventually(condition, seconds=30):
    """Wait for what no answer announces, and return it."""
    async with asyncio.timeout(seconds):
        while not (value := condition()):
            await asyncio.sleep(0.02)
    return value
