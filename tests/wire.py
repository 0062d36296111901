"""A bare LSP client that shares no code with the server, for malformed messages and for timing."""

import json
import os
import subprocess
from contextlib import suppress

from tests.support import CTXE


class Wire:
    def __init__(self, root, home=None):
        environment = {**os.environ, "CTXE_HOME": str(home)} if home else None
        self.root = root
        self.process = subprocess.Popen(
            [*CTXE, "lsp"], cwd=root, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(OSError):
            self.process.stdin.close()
        self.process.wait(20)
        self.process.stdout.close()

    def send(self, message):
        body = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def reply(self):
        length = 0
        for header in self.process.stdout:
            if header.startswith(b"Content-Length:"):
                length = int(header.partition(b":")[2])
            elif header == b"\r\n":
                body = self.process.stdout.read(length)
                if len(body) == length and "method" not in (message := json.loads(body)):
                    return message
        raise EOFError("the server has gone")

    def notify(self, method, params):
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def ask(self, method, **fields):
        self.send({"jsonrpc": "2.0", "id": 7, "method": method, **fields})
        return self.reply()

    def initialize(self, process_id=None):
        self.ask("initialize", params={"processId": process_id, "rootUri": self.root.as_uri(), "capabilities": {}})
        self.notify("initialized", {})
        return self

    def tool(self, tool, /, **arguments):
        reply = self.ask(f"ctxe/{tool}", params=arguments)
        assert "result" in reply, reply
        return reply["result"]

    def open(self, path, text):
        document = {"uri": (self.root / path).as_uri(), "languageId": "plaintext", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def close(self, path):
        self.notify("textDocument/didClose", {"textDocument": {"uri": (self.root / path).as_uri()}})
