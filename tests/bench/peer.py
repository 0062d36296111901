"""Asks any language server about places. Lines count from 0, and columns in UTF-16."""

import os
import shlex
import subprocess
from contextlib import contextmanager
from urllib.parse import urlparse
from urllib.request import url2pathname

from ctxe_index.base.source import decode
from ctxe_index.model.languages import language_of
from tests.bench.projects import scratch
from tests.support import CTXE
from tests.wire import Wire

OUR_SERVER = shlex.join([*CTXE, "lsp"])


class Peer(Wire):
    def __init__(self, root, command, home):
        self.root = root
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        environment = {**os.environ, "CTXE_HOME": str(home)}
        self.process = subprocess.Popen(shlex.split(command), cwd=root, env=environment, **pipes)
        self._opened = set()

    def initialize(self):
        uri = self.root.as_uri()
        folders = [{"uri": uri, "name": self.root.name}]
        self.ask(
            "initialize", params={"processId": None, "rootUri": uri, "workspaceFolders": folders, "capabilities": {}}
        )
        self.notify("initialized", {})
        return self

    def show(self, path):
        if path not in self._opened:
            self._opened.add(path)
            document = {"uri": (self.root / path).as_uri(), "languageId": language_of(path).name, "version": 1}
            self.notify("textDocument/didOpen", {"textDocument": {**document, "text": self.text_of(path)}})

    def text_of(self, path):
        return decode((self.root / path).read_bytes())

    def ask_at(self, method, place, **fields):
        position = {"line": place["line"], "character": place["character"]}
        document = {"uri": (self.root / place["path"]).as_uri()}
        reply = self.ask(f"textDocument/{method}", params={"textDocument": document, "position": position, **fields})
        return reply.get("result")

    def locate(self, method, place, **fields):
        """The places that it answers with. A path outside the root starts with `..`."""
        answer = self.ask_at(method, place, **fields) or []
        places = []
        for location in answer if isinstance(answer, list) else [answer]:
            file = url2pathname(urlparse(location.get("uri") or location["targetUri"]).path)
            start = (location.get("range") or location["targetSelectionRange"])["start"]
            places.append({"path": os.path.relpath(file, self.root), **start})
        return places

    def uses_of(self, place):
        return self.locate("references", place, context={"includeDeclaration": False})


@contextmanager
def serving(root, command=OUR_SERVER):
    """A server whose cache and ledger are thrown away."""
    with scratch() as home, Peer(root, command, home) as server:
        try:
            yield server.initialize()
        finally:
            server.process.terminate()


def lines(places):
    return {(place["path"], place["line"]) for place in places}
